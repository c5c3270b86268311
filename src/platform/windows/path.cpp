#include <cstddef>
#include <memory>

#include "platform/windows/handles.h"
#include "platform/windows/wide_path.h"

namespace tensor::platform {
namespace {

constexpr int kMostLinks = 63;  // as many as Windows follows

// REPARSE_DATA_BUFFER, as it is for a symbolic link.
struct Link {
  ULONG tag;
  USHORT data_bytes;
  USHORT reserved;
  USHORT target_offset;
  USHORT target_bytes;
  USHORT shown_offset;
  USHORT shown_bytes;
  ULONG is_relative;
  std::array<wchar_t, MAXIMUM_REPARSE_DATA_BUFFER_SIZE / sizeof(wchar_t)> text;
};

File look_at(const std::wstring& path, DWORD flags = 0) {
  return open_path(path, FILE_READ_ATTRIBUTES, FILE_FLAG_BACKUP_SEMANTICS | flags);
}

// Without any link in it.
std::wstring real_path(const File& file) {
  std::wstring path(GetFinalPathNameByHandleW(native(file), nullptr, 0, 0), L'\0');
  const DWORD length = GetFinalPathNameByHandleW(native(file), path.data(), path.size(), 0);
  if (length == 0 || length >= path.size()) fail("follow the link");
  path.resize(length);
  return path;
}

// Nothing if `path` is not a symbolic link.
std::optional<std::wstring> target_of(const std::wstring& path) {
  const File entry = look_at(path, FILE_FLAG_OPEN_REPARSE_POINT);
  FILE_ATTRIBUTE_TAG_INFO kind{};
  if (!entry.is_open() ||
      GetFileInformationByHandleEx(native(entry), FileAttributeTagInfo, &kind, sizeof(kind)) == 0 ||
      (kind.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0 ||
      kind.ReparseTag != IO_REPARSE_TAG_SYMLINK) {
    return std::nullopt;
  }
  const auto link = std::make_unique<Link>();
  DWORD bytes = 0;
  if (DeviceIoControl(native(entry), FSCTL_GET_REPARSE_POINT, nullptr, 0, link.get(),
                      MAXIMUM_REPARSE_DATA_BUFFER_SIZE, &bytes, nullptr) == 0) {
    fail("follow the link");
  }
  return follow_link(
      link->is_relative != 0 ? real_path(entry) : L"",
      {&link->text[link->target_offset / sizeof(wchar_t)], link->target_bytes / sizeof(wchar_t)});
}

// A file may be asked for in another case or by its short name, and is to keep the one that it has.
std::wstring stored_name(const std::wstring& path, std::wstring_view given) {
  WIN32_FIND_DATAW found{};
  HANDLE search =
      FindFirstFileExW(path.c_str(), FindExInfoBasic, &found, FindExSearchNameMatch, nullptr, 0);
  if (search == INVALID_HANDLE_VALUE) return std::wstring(given);
  FindClose(search);
  return found.cFileName;
}

}  // namespace

std::optional<FileStatus> find_file(const char* path) {
  const std::wstring full = full_path(path);
  if (const auto kind = kind_of_path(full); kind != FileStatus::regular) {
    return FileStatus{kind, false, 0};
  }
  const File file = open_patiently([&] { return look_at(full); });
  if (file.is_open()) return file.status();
  if (!is_missing(GetLastError())) fail("open");
  return std::nullopt;
}

// Permission is checked before sharing. Whether others stand in the way shows later.
void require_write_permission(const char* path) {
  const std::wstring full = full_path(path);
  const File file = open_path(full, FILE_WRITE_DATA);
  if (file.is_open()) return;
  const DWORD code = GetLastError();
  if (code != ERROR_SHARING_VIOLATION && !is_missing(code)) fail("write", code);
}

// Only folders are.
bool is_mount_point(const char* /*path*/) { return false; }

// Links are followed one by one, because the last may name a file that does not exist yet.
PathEnd::PathEnd(const char* path) : name{} {
  std::wstring full = full_path(path);
  if (kind_of_path(full) != FileStatus::regular) return;
  for (int links = 0; const auto target = target_of(full); ++links) {
    if (links == kMostLinks) fail("open", ERROR_CANT_RESOLVE_FILENAME);
    full = *target;
  }

  const size_t name_start = full.rfind(L'\\') + 1;
  const std::wstring folder_path = full.substr(0, name_start);
  folder = look_at(folder_path);
  if (!folder.is_open()) fail("open its folder");

  const std::wstring_view given = std::wstring_view(full).substr(name_start);
  // After a colon comes the name of a hidden stream, which is rarely meant and cannot be replaced.
  if (given.empty() || given.find_first_of(LR"(:*?"<>|)") != std::wstring_view::npos) {
    fail("open", ERROR_INVALID_NAME);
  }
  if (WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, stored_name(full, given).c_str(), -1,
                          name.data(), static_cast<int>(name.size()), nullptr, nullptr) == 0) {
    fail("open", ERROR_INVALID_NAME);
  }
}

// No path stands for an open handle.
File PathEnd::host_file() const { return {}; }

File PathEnd::open_for_writing() const {
  const std::wstring wide = widen(name.data());
  File file = open_patiently([&] { return open_in(folder, wide, FILE_WRITE_DATA); });
  if (!file.is_open()) fail("open");
  return file;
}

}  // namespace tensor::platform
