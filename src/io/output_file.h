#pragma once

#include <optional>

#include "io/draft.h"
#include "io/file_access.h"
#include "io/stream.h"
#include "runtime/context.h"

namespace tensor::io {

// Where a save goes. A file gets its new contents through a draft, on `commit`. A device, a pipe or
// a descriptor of the host's is written directly, as the host itself would write to it.
class OutputFile final : public Sink {
 public:
  // Refuses at once if `fewest_bytes` are more than the file system has free.
  OutputFile(const Context& context, const char* path, int64_t fewest_bytes);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::span<const std::byte> bytes) override;
  void commit();

  // Changes bytes that are already written, counting from the first of them. Pipes and files that
  // are open for appending do not allow it.
  void overwrite(int64_t offset, std::span<const std::byte> bytes);
  bool can_overwrite() const { return start_.has_value(); }

 private:
  void open_directly(const char* path, const FileStatus& existing, int64_t fewest_bytes);
  const File& file() const { return draft_ ? draft_->file() : direct_; }

  const Context& context_;
  std::optional<FileStatus> existing_;
  platform::PathEnd destination_;
  std::optional<Draft> draft_;
  File direct_;
  std::optional<int64_t> start_;
  std::optional<int64_t> old_end_;  // of a file that is being added to, until the commit
  int64_t written_ = 0;
};

}  // namespace tensor::io
