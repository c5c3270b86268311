#pragma once

#include "base/arithmetic.h"
#include "io/file_access.h"
#include "io/stream.h"
#include "runtime/context.h"
#include "runtime/owned.h"

namespace tensor::io {

// A regular file, which any number of threads may read, or a pipe or socket.
class InputFile {
 public:
  InputFile(Heap& heap, const char* path);

  bool is_pipe() const { return is_pipe_; }

  // Takes no more from a pipe than `bytes`, and fewer only at its end. Returns how many.
  size_t read_pipe(const Context& context, std::span<std::byte> bytes) const;

  // Reads all of a pipe into memory, after which it is as a regular file.
  void spool(const Context& context);

  // The rest is not for pipes.

  int64_t size() const { return size_; }

  // Fills `bytes`, which lie inside the file, or throws.
  void read_at(int64_t offset, std::span<std::byte> bytes) const;

  // Whether the first bytes are `magic`, of which there are at most eight.
  bool starts_with(std::string_view magic) const;

 private:
  File file_;
  bool is_pipe_ = false;
  int64_t size_ = 0;
  HeapVector<HeapVector<std::byte>> spooled_;  // in pieces, so that growing copies nothing
};

// A stretch of a file, read in order.
class FilePart final : public Source {
 public:
  FilePart(const InputFile& file, Range bytes) : file_(file), unread_(bytes) {}

  std::optional<int64_t> remaining() const override { return unread_.size(); }
  size_t read(std::span<std::byte> bytes) override;

 private:
  const InputFile& file_;
  Range unread_;
};

// A file from its start, or a pipe from where it stands.
class FileStream final : public Source {
 public:
  FileStream(const Context& context, const InputFile& file)
      : context_(context), file_(file), whole_(file, {0, file.size()}) {}

  std::optional<int64_t> remaining() const override {
    return file_.is_pipe() ? std::nullopt : whole_.remaining();
  }
  size_t read(std::span<std::byte> bytes) override {
    return file_.is_pipe() ? file_.read_pipe(context_, bytes) : whole_.read(bytes);
  }

 private:
  const Context& context_;
  const InputFile& file_;
  FilePart whole_;
};

}  // namespace tensor::io
