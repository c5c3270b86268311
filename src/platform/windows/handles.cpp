// Only ntdll takes a name within an open folder.

#include "platform/windows/handles.h"

#include <algorithm>
#include <memory>
#include <new>

extern "C" NTSTATUS NTAPI RtlGetLastNtStatus();

namespace tensor::platform {
namespace {

constexpr int kFileRenameInformationEx = 65;
constexpr ULONG kReplaceIfExists = 1;
constexpr ULONG kEvenIfOpen = 2;  // FILE_RENAME_POSIX_SEMANTICS

// Win32 would report it as a lack of permission.
constexpr auto kStatusDeletePending = static_cast<NTSTATUS>(0xC0000056);

// FILE_RENAME_INFORMATION, with room for so many characters.
template <size_t kRoom>
struct Renaming {
  ULONG flags;
  HANDLE folder;
  ULONG name_bytes;
  std::array<wchar_t, kRoom> name;
};

bool succeeded(NTSTATUS status) {
  if (NT_SUCCESS(status)) return true;
  SetLastError(status == kStatusDeletePending ? ERROR_DELETE_PENDING
                                              : RtlNtStatusToDosError(status));
  return false;
}

template <size_t kRoom>
bool submit(const File& file, Renaming<kRoom>& renaming, IfTaken if_taken) {
  const auto bytes = static_cast<ULONG>(sizeof(Renaming<1>) + renaming.name_bytes);
  const auto attempt = [&](int request, ULONG flags) {
    renaming.flags = flags;
    IO_STATUS_BLOCK outcome{};
    return succeeded(NtSetInformationFile(native(file), &outcome, &renaming,
                                          std::min<ULONG>(bytes, sizeof(renaming)),
                                          static_cast<FILE_INFORMATION_CLASS>(request)));
  };
  if (if_taken == IfTaken::refuse) return attempt(FileRenameInformation, 0);
  // FAT, many servers and early versions of Windows 10 know only the second.
  return attempt(kFileRenameInformationEx, kReplaceIfExists | kEvenIfOpen) ||
         attempt(FileRenameInformation, kReplaceIfExists);
}

// It does not throw, since the old file may have been moved aside by now.
bool rename_by_path(const File& file, const File& folder, std::wstring_view name,
                    IfTaken if_taken) {
  constexpr DWORD kRoom = 32'768;
  const std::unique_ptr<Renaming<kRoom>> renaming(new (std::nothrow) Renaming<kRoom>{});
  if (renaming == nullptr) {
    SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    return false;
  }
  wchar_t* path = renaming->name.data();
  size_t length = GetFinalPathNameByHandleW(native(folder), path, kRoom, FILE_NAME_OPENED);
  if (length == 0) return false;
  if (length + 1 + name.size() >= kRoom) {
    SetLastError(ERROR_FILENAME_EXCED_RANGE);
    return false;
  }
  path[1] = L'?';  // the kernel's form of the prefix
  if (path[length - 1] != L'\\') path[length++] = L'\\';
  std::ranges::copy(name, path + length);
  renaming->name_bytes = static_cast<ULONG>((length + name.size()) * sizeof(wchar_t));
  return submit(file, *renaming, if_taken);
}

}  // namespace

File open_path(const std::wstring& path, DWORD access, DWORD flags) {
  File file(std::bit_cast<intptr_t>(
      CreateFileW(path.c_str(), access, kShareAll, nullptr, OPEN_EXISTING, flags, nullptr)));
  if (!file.is_open() && GetLastError() == ERROR_ACCESS_DENIED &&
      RtlGetLastNtStatus() == kStatusDeletePending) {
    SetLastError(ERROR_DELETE_PENDING);
  }
  return file;
}

File open_in(const File& parent, std::wstring_view name, DWORD access, DWORD sharing,
             ULONG disposition) {
  const auto bytes = static_cast<USHORT>(name.size() * sizeof(wchar_t));
  UNICODE_STRING counted{bytes, bytes, const_cast<wchar_t*>(std::to_address(name.begin()))};
  OBJECT_ATTRIBUTES object{.Length = sizeof(object),
                           .RootDirectory = native(parent),
                           .ObjectName = &counted,
                           .Attributes = OBJ_CASE_INSENSITIVE};
  IO_STATUS_BLOCK outcome{};
  HANDLE handle = nullptr;
  const NTSTATUS status = NtCreateFile(&handle, access | FILE_READ_ATTRIBUTES | SYNCHRONIZE,
                                       &object, &outcome, nullptr, FILE_ATTRIBUTE_NORMAL, sharing,
                                       disposition, FILE_SYNCHRONOUS_IO_NONALERT, nullptr, 0);
  return succeeded(status) ? File(std::bit_cast<intptr_t>(handle)) : File();
}

bool rename(const File& file, const File& folder, std::wstring_view name, IfTaken if_taken) {
  Renaming<MAX_PATH> renaming{
      0, native(folder), static_cast<ULONG>(name.size() * sizeof(wchar_t)), {}};
  if (name.size() > renaming.name.size()) {
    SetLastError(ERROR_FILENAME_EXCED_RANGE);
    return false;
  }
  std::ranges::copy(name, renaming.name.begin());
  if (submit(file, renaming, if_taken)) return true;
  // SMB has no way to rename within an open folder.
  return GetLastError() == ERROR_INVALID_PARAMETER && rename_by_path(file, folder, name, if_taken);
}

bool remove(const File& file) {
  FILE_DISPOSITION_INFO removal{TRUE};
  return SetFileInformationByHandle(native(file), FileDispositionInfo, &removal, sizeof(removal)) !=
         0;
}

}  // namespace tensor::platform
