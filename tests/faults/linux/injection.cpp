// The linker's -wrap sends the library's requests here.

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "faults/requests.h"

extern "C" {
decltype(malloc) __real_malloc;
decltype(aligned_alloc) __real_aligned_alloc;
decltype(free) __real_free;
decltype(mmap) __real_mmap;
decltype(munmap) __real_munmap;
decltype(pthread_create) __real_pthread_create;
decltype(openat) __real_openat;
decltype(pread) __real_pread;
decltype(write) __real_write;
decltype(close) __real_close;
decltype(renameat) __real_renameat;
}

namespace test {
namespace {

bool refuses(Resource resource, int cause) {
  if (!test::refuses(resource)) return false;
  errno = cause;
  return true;
}

// A file system that allocates late finds out only now that it has no room for what was written.
bool loses_data(int file) {
  if (!refuses(Resource::disk, ENOSPC)) return false;
  [[maybe_unused]] const int fails_if_only_read = ftruncate(file, 0);
  errno = ENOSPC;
  return true;
}

}  // namespace

const bool kPathsAreConverted = false;

void* real_malloc(size_t bytes) { return __real_malloc(bytes); }
void real_free(void* block) { __real_free(block); }

void limit_file_size(uint64_t bytes) {
  const rlimit limit{bytes, bytes};
  setrlimit(RLIMIT_FSIZE, &limit);
}

extern "C" {

void* __wrap_malloc(size_t bytes) { return watched_malloc(bytes); }
void __wrap_free(void* block) { watched_free(block); }

// libc++ takes its exceptions from here.
void* __wrap_aligned_alloc(size_t alignment, size_t bytes) {
  if (refuses(Resource::system_memory, ENOMEM)) return nullptr;
  ++held;
  return __real_aligned_alloc(alignment, bytes);
}

void* __wrap_mmap(void* address, size_t bytes, int protection, int flags, int file, off_t offset) {
  if (refuses(Resource::system_memory, ENOMEM)) return MAP_FAILED;
  void* pages = __real_mmap(address, bytes, protection, flags, file, offset);
  if (pages != MAP_FAILED) held += static_cast<int64_t>(bytes);
  return pages;
}

int __wrap_munmap(void* pages, size_t bytes) {
  held -= static_cast<int64_t>(bytes);
  return __real_munmap(pages, bytes);
}

int __wrap_pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                          void* argument) {
  if (refuses(Resource::system_memory, EAGAIN)) return EAGAIN;
  return __real_pthread_create(thread, attributes, body, argument);
}

int __wrap_openat(int folder, const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  if (refuses(Resource::disk, ENOSPC)) return -1;
  const int file = __real_openat(folder, path, flags, mode);
  if (file >= 0) ++held;
  return file;
}

ssize_t __wrap_pread(int file, void* bytes, size_t count, off_t offset) {
  return refuses(Resource::disk, EIO) ? -1 : __real_pread(file, bytes, count, offset);
}

// Two requests: the disk is full at the start, or fills up half way.
ssize_t __wrap_write(int file, const void* bytes, size_t count) {
  if (refuses(Resource::disk, ENOSPC)) return -1;
  return __real_write(file, bytes, refuses(Resource::disk, 0) ? (count + 1) / 2 : count);
}

// Waiting for the real disk would only slow the tests.
int __wrap_fsync(int file) { return loses_data(file) ? -1 : 0; }

int __wrap_close(int file) {
  --held;
  const bool fails = loses_data(file);
  return __real_close(file) != 0 || fails ? -1 : 0;
}

int __wrap_renameat(int old_folder, const char* old_name, int new_folder, const char* new_name) {
  if (refuses(Resource::disk, ENOSPC)) return -1;
  return __real_renameat(old_folder, old_name, new_folder, new_name);
}

}  // extern "C"
}  // namespace test
