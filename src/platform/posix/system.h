#pragma once

// What POSIX leaves out or open, which each system that shares this folder supplies.

#include <fcntl.h>
#include <sys/types.h>

#include "platform/platform.h"

namespace tensor::platform {

// Opens a folder for use in other calls, with no need to be allowed to list it.
#if defined(O_PATH)
inline constexpr int kFolderOnly = O_PATH | O_DIRECTORY;
#else
inline constexpr int kFolderOnly = O_SEARCH;
#endif

// As write, or as pwrite if there is an offset, but raises no signal and is not interrupted.
ssize_t write_quietly(int file, std::span<const std::byte> bytes, std::optional<int64_t> offset);

// As fsync, through the drive's own cache.
int flush_to_disk(int file);

// As poll, for one file.
int await_file(int file, FileAccess access, int milliseconds);

// That of the file's file system, or zeros.
struct Capacity {
  uint64_t blocks = 0;
  uint64_t free_blocks = 0;
  uint64_t block_bytes = 0;
};
Capacity capacity_of(int file);

// Whether a number in this folder names an open file, and whether that is this process's.
bool lists_descriptors(const File& folder);
bool is_own_descriptor(const File& folder, const char* name, int descriptor);

// The extended attributes and the access control list.
TemporaryFile::Copied copy_attributes(const char* path, int file, std::span<char> buffer);

// Gives a new thread its name and its cores.
void settle_thread(const char* name, const CoreSet& cores);

}  // namespace tensor::platform
