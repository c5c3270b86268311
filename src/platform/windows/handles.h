#pragma once

// Opening, renaming and removing. What fails here leaves its cause in GetLastError.

#include <bit>
#include <string>
#include <string_view>

#include "platform/platform.h"
#include "platform/windows/win32.h"

namespace tensor::platform {

// As on other systems, our having a file open keeps nobody from anything.
inline constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

[[noreturn]] inline void fail(const char* action, DWORD code = GetLastError()) {
  throw FileError(action, static_cast<int>(code));
}

inline HANDLE native(const File& file) { return std::bit_cast<HANDLE>(file.handle()); }

inline bool is_missing(DWORD code) {
  return code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND ||
         code == ERROR_DELETE_PENDING;
}

// Virus scanners hold new files for a moment, a file that is being replaced takes one to go, and a
// pipe's server needs one between clients. This repeats an attempt that fails so, for about a
// second.
template <class Attempt>
bool patiently(const Attempt& attempt) {
  constexpr DWORD kLongestPause = 512;
  for (DWORD milliseconds = 1; !attempt(); milliseconds *= 2) {
    const DWORD code = GetLastError();
    const bool is_busy =
        code == ERROR_SHARING_VIOLATION || code == ERROR_DELETE_PENDING || code == ERROR_PIPE_BUSY;
    if (!is_busy || milliseconds > kLongestPause) return false;
    Sleep(milliseconds);
  }
  return true;
}

template <class Open>
File open_patiently(const Open& open) {
  File file;
  patiently([&] { return (file = open()).is_open(); });
  return file;
}

// An existing file, folder, pipe or device.
File open_path(const std::wstring& path, DWORD access, DWORD flags = 0);

// A file in a folder, or a stream of a file. An empty name opens `parent` itself again.
File open_in(const File& parent, std::wstring_view name, DWORD access, DWORD sharing = kShareAll,
             ULONG disposition = FILE_OPEN);

// Both need the right to delete. A removed file goes when its last handle is closed.
enum class IfTaken : bool { refuse, replace };
bool rename(const File& file, const File& folder, std::wstring_view name, IfTaken if_taken);
bool remove(const File& file);

}  // namespace tensor::platform
