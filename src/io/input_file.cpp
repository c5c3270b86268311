#include "io/input_file.h"

#include <sys/stat.h>

#include <array>

namespace tensor::io {
namespace {

const char* kind_of_file(mode_t mode) {
  if (S_ISDIR(mode)) return "folder";
  return S_ISFIFO(mode) ? "pipe" : "device";
}

}  // namespace

// Without O_NONBLOCK, opening a pipe would wait for a writer.
InputFile::InputFile(const char* path)
    : file_(Descriptor::open(AT_FDCWD, path, O_RDONLY | O_NONBLOCK)) {
  struct stat status {};
  if (!file_.is_open() || fstat(file_.get(), &status) != 0) fail_system("open");
  if (!S_ISREG(status.st_mode)) {
    fail(TSR_IO_FAILED, "it is a ", kind_of_file(status.st_mode), ", not a regular file");
  }
  size_ = status.st_size;
}

void InputFile::read_at(int64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        uninterrupted([&] { return pread(file_.get(), bytes.data(), bytes.size(), offset); });
    if (count < 0) fail_system("read");
    if (count == 0) fail(TSR_IO_FAILED, "the file became shorter while it was being read");
    bytes = bytes.subspan(count);
    offset += count;
  }
}

bool InputFile::starts_with(std::string_view magic) const {
  if (std::ssize(magic) > size_) return false;
  std::array<char, 8> start{};
  read_at(0, std::as_writable_bytes(std::span(start).first(magic.size())));
  return magic == std::string_view(start.data(), magic.size());
}

}  // namespace tensor::io
