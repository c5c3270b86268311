#pragma once

#include "base/arithmetic.h"
#include "io/descriptor.h"
#include "io/stream.h"

namespace tensor::io {

// A regular file, which any number of threads may read. Anything else has no length to check a
// header against, and is refused.
class InputFile {
 public:
  explicit InputFile(const char* path);

  int64_t size() const { return size_; }

  // Fills `bytes`, which lie inside the file, or throws.
  void read_at(int64_t offset, std::span<std::byte> bytes) const;

  // Whether the first bytes are `magic`, of which there are at most eight.
  bool starts_with(std::string_view magic) const;

 private:
  Descriptor file_;
  int64_t size_ = 0;
};

// A stretch of a file, read in order.
class FilePart final : public Source {
 public:
  explicit FilePart(const InputFile& file) : FilePart(file, {0, file.size()}) {}
  FilePart(const InputFile& file, Range bytes) : file_(file), unread_(bytes) {}

  int64_t remaining() const override { return unread_.size(); }

  void read(std::span<std::byte> bytes) override {
    file_.read_at(unread_.begin, bytes);
    unread_.begin += std::ssize(bytes);
  }

 private:
  const InputFile& file_;
  Range unread_;
};

}  // namespace tensor::io
