#include <algorithm>
#include <charconv>
#include <string_view>

#include "platform/windows/handles.h"

namespace tensor::platform {
namespace {

// The system's own texts are in the user's language. Where other systems have the same cause, these
// use their words.
const char* text_of(DWORD code) {
  switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_DELETE_PENDING:
      return "No such file or directory";
    case ERROR_ACCESS_DENIED:
    case ERROR_NETWORK_ACCESS_DENIED:
    case ERROR_PRIVILEGE_NOT_HELD:
      return "Permission denied";
    case ERROR_DIRECTORY:
      return "Not a directory";
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
      return "File exists";
    case ERROR_FILENAME_EXCED_RANGE:
      return "File name too long";
    case ERROR_CANT_RESOLVE_FILENAME:
      return "Too many levels of symbolic links";
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
      return "No space left on device";
    case ERROR_DISK_QUOTA_EXCEEDED:
      return "Disk quota exceeded";
    case ERROR_FILE_TOO_LARGE:
      return "File too large";
    case ERROR_WRITE_PROTECT:
      return "Read-only file system";
    case ERROR_TOO_MANY_OPEN_FILES:
      return "Too many open files";
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_NO_SYSTEM_RESOURCES:
    case ERROR_COMMITMENT_LIMIT:
      return "Cannot allocate memory";
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
      return "Broken pipe";
    case ERROR_CRC:
    case ERROR_READ_FAULT:
    case ERROR_WRITE_FAULT:
    case ERROR_IO_DEVICE:
      return "Input/output error";
    case ERROR_INVALID_FUNCTION:
    case ERROR_NOT_SUPPORTED:
      return "Operation not supported";
    case ERROR_NO_UNICODE_TRANSLATION:
      return "The path is not valid UTF-8";
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
      return "A name is too long, or has a character that Windows forbids";
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
      return "The file is in use";
    case ERROR_PIPE_BUSY:
      return "The pipe is in use";
    case ERROR_NOT_READY:
      return "The drive is not ready";
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
      return "No such server or share";
    case ERROR_NETNAME_DELETED:
    case ERROR_UNEXP_NET_ERR:
      return "The connection to the server was lost";
    case ERROR_LOGON_FAILURE:
      return "The server refused the user's name or password";
    default:
      return nullptr;
  }
}

}  // namespace

const char* FileError::what() const noexcept {
  if (const char* text = text_of(code_)) return text;
  constexpr std::string_view kPrefix = "Windows error ";
  thread_local std::array<char, 32> numbered;
  char* digits = std::ranges::copy(kPrefix, numbered.data()).out;
  *std::to_chars(digits, &numbered.back(), static_cast<DWORD>(code_)).ptr = '\0';
  return numbered.data();
}

bool FileError::forbids_replacing() const { return code_ == ERROR_ACCESS_DENIED; }

}  // namespace tensor::platform
