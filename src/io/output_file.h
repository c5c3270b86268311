#pragma once

#include <sys/stat.h>

#include <array>

#include "io/descriptor.h"
#include "io/stream.h"
#include "runtime/heap.h"
#include "runtime/owned.h"

namespace tensor::io {

// New contents for a path. They go to a draft beside it, which takes its place on `commit` and is
// removed otherwise. What cannot be replaced by name, such as a device or pipe, is written
// directly.
class OutputFile final : public Sink {
 public:
  OutputFile(Heap& heap, const char* path);

  // Refuses at once to write more than the file system has free.
  void require_room(int64_t bytes) const;

  void write(std::span<const std::byte> bytes) override;
  void commit();

  // Changes bytes that are already written, which only a seekable file allows.
  void overwrite(int64_t offset, std::span<const std::byte> bytes);
  bool is_seekable() const { return lseek(file_.get(), 0, SEEK_CUR) >= 0; }

 private:
  // A name in `folder`, removed on the way out unless it is empty.
  struct Draft {
    ~Draft();
    bool exists() const { return name[0] != '\0'; }

    Descriptor folder;
    std::array<char, 32> name{};
  };

  void open_directly(const char* path, const struct stat& existing);
  void find_destination(const char* path);
  void create_draft(mode_t mode);
  void inherit_permissions(const char* path, const struct stat& existing);

  HeapString destination_;  // a name in the draft's folder
  Draft draft_;
  Descriptor file_;
};

}  // namespace tensor::io
