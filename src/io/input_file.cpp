#include "io/input_file.h"

#include <sys/stat.h>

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
  remaining_ = status.st_size;
}

void InputFile::read(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count =
        uninterrupted([&] { return ::read(file_.get(), bytes.data(), bytes.size()); });
    if (count < 0) fail_system("read");
    if (count == 0) fail(TSR_IO_FAILED, "the file became shorter while it was being read");
    bytes = bytes.subspan(count);
    remaining_ -= count;
  }
}

}  // namespace tensor::io
