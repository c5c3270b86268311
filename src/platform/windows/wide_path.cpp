#include "platform/windows/wide_path.h"

#include <algorithm>

#include "platform/windows/handles.h"

namespace tensor::platform {
namespace {

constexpr std::wstring_view kVerbatim = LR"(\\?\)";
constexpr std::wstring_view kDevice = LR"(\\.\)";
constexpr size_t kLongestPath = 32'767;
constexpr size_t kLongestName = 255;

// Drops the first name of a path and the backslash after it, and returns that name.
std::wstring_view take_name(std::wstring_view& path) {
  const std::wstring_view name = path.substr(0, path.find(L'\\'));
  path.remove_prefix(std::min(name.size() + 1, path.size()));
  return name;
}

bool is_named(std::wstring_view name, const wchar_t* wanted) {
  return CompareStringOrdinal(std::to_address(name.begin()), static_cast<int>(name.size()), wanted,
                              -1, /*bIgnoreCase=*/TRUE) == CSTR_EQUAL;
}

}  // namespace

std::wstring widen(std::string_view text) {
  if (text.empty()) fail("open", ERROR_FILE_NOT_FOUND);
  if (text.size() > 3 * kLongestPath) fail("open", ERROR_FILENAME_EXCED_RANGE);
  std::wstring wide(text.size(), L'\0');

  wide.resize(MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text.data(),
                                  static_cast<int>(text.size()), wide.data(),
                                  static_cast<int>(wide.size())));
  if (wide.empty()) fail("open", ERROR_NO_UNICODE_TRANSLATION);
  return wide;
}

std::wstring full_path(const std::wstring& path) {
  if (path.size() > kLongestPath) fail("open", ERROR_FILENAME_EXCED_RANGE);
  if (path.starts_with(kVerbatim)) return path;
  // The length that is asked for can change with the current folder.
  std::wstring full;
  for (size_t length = path.size() + MAX_PATH; length > full.size();) {
    full.resize(length);
    length = GetFullPathNameW(path.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr);
    if (length == 0) fail("open");
    if (length < full.size()) full.resize(length);
  }
  for (std::wstring_view rest = full; !rest.empty();) {
    if (take_name(rest).size() > kLongestName) fail("open", ERROR_FILENAME_EXCED_RANGE);
  }
  if (full.starts_with(kVerbatim) || full.starts_with(kDevice)) return full;
  return full.starts_with(LR"(\\)") ? full.replace(0, 1, LR"(\\?\UNC)") : full.insert(0, kVerbatim);
}

std::wstring follow_link(std::wstring link, std::wstring_view target) {
  // An absolute target is in the kernel's form.
  if (link.empty()) {
    return target.starts_with(LR"(\??\)") ? std::wstring(kVerbatim).append(target.substr(4))
                                          : std::wstring(LR"(\\?\GLOBALROOT)").append(target);
  }
  std::wstring_view below_root = std::wstring_view(link).substr(kVerbatim.size());
  if (is_named(take_name(below_root), L"UNC")) {
    take_name(below_root);
    take_name(below_root);
  }
  const size_t root_end = link.size() - below_root.size() - 1;
  link.resize(target.starts_with(L'\\') ? root_end : link.rfind(L'\\'));
  while (!target.empty()) {
    const std::wstring_view name = take_name(target);
    if (name == L"..") {
      link.resize(std::max(link.rfind(L'\\'), root_end));
    } else if (!name.empty() && name != L".") {
      link.append(1, L'\\').append(name);
    }
  }
  return link;
}

FileStatus::Kind kind_of_path(std::wstring_view full) {
  full.remove_prefix(kVerbatim.size());
  if (full.find(L'\\') == std::wstring_view::npos) return FileStatus::device;
  std::wstring_view root = take_name(full);
  if (is_named(root, L"UNC")) {
    take_name(full);
    root = take_name(full);
  }
  return is_named(root, L"pipe") ? FileStatus::pipe : FileStatus::regular;
}

}  // namespace tensor::platform
