#include "io/input_file.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace tensor::io {
namespace {

constexpr int64_t kSpooledPiece = int64_t{256} << 10;

// The host's own descriptor is used if the path names one: a socket or another user's pipe cannot
// be opened again. Opening does not wait for a writer, because that could not be cancelled.
File open_input(const char* path) {
  if (const auto found = platform::find_file(path); found && found->kind == FileStatus::pipe) {
    File borrowed = platform::PathEnd(path).host_file();
    if (borrowed.is_open()) {
      if (!borrowed.allows(FileAccess::read)) fail(TSR_IO_FAILED, "it is not open for reading");
      return borrowed;
    }
  }
  return File::open(path, FileAccess::read);
}

}  // namespace

InputFile::InputFile(Heap& heap, const char* path)
    : file_(open_input(path)), spooled_(HeapAllocator<std::byte>(heap)) {
  const FileStatus status = file_.status();
  is_pipe_ = status.kind == FileStatus::pipe;
  if (is_pipe_) return;
  if (status.kind != FileStatus::regular) {
    fail(TSR_IO_FAILED, "it is a ", status.kind == FileStatus::folder ? "folder" : "device",
         ", not a file or a pipe");
  }
  size_ = status.size;
}

// Waiting comes first: a named pipe reads as ended until its writer arrives.
size_t InputFile::read_pipe(const Context& context, std::span<std::byte> bytes) const {
  size_t filled = 0;
  while (filled < bytes.size()) {
    wait_for_pipe(context, file_, FileAccess::read);
    const std::optional<size_t> count = file_.read_some(bytes.subspan(filled));
    if (count == 0U) break;
    filled += count.value_or(0);
  }
  return filled;
}

void InputFile::spool(const Context& context) {
  if (!is_pipe_) return;
  while (size_ == std::ssize(spooled_) * kSpooledPiece) {
    spooled_.emplace_back(kSpooledPiece, spooled_.get_allocator());
    size_ += static_cast<int64_t>(read_pipe(context, spooled_.back()));
  }
  file_ = File();
  is_pipe_ = false;
}

void InputFile::read_at(int64_t offset, std::span<std::byte> bytes) const {
  if (file_.is_open()) return read_exactly(file_, offset, bytes);
  while (!bytes.empty()) {
    const auto rest = std::span(spooled_[offset / kSpooledPiece]).subspan(offset % kSpooledPiece);
    const size_t count = std::min(rest.size(), bytes.size());
    std::memcpy(bytes.data(), rest.data(), count);
    bytes = bytes.subspan(count);
    offset += static_cast<int64_t>(count);
  }
}

bool InputFile::starts_with(std::string_view magic) const {
  if (std::ssize(magic) > size_) return false;
  std::array<char, 8> start{};
  read_at(0, std::as_writable_bytes(std::span(start).first(magic.size())));
  return magic == std::string_view(start.data(), magic.size());
}

size_t FilePart::read(std::span<std::byte> bytes) {
  const int64_t count = std::min<int64_t>(std::ssize(bytes), unread_.size());
  file_.read_at(unread_.begin, bytes.first(count));
  unread_.begin += count;
  return count;
}

}  // namespace tensor::io
