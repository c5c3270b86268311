#pragma once

#include <string>
#include <string_view>

#include "platform/platform.h"

namespace tensor::platform {

// Throws if the text is not UTF-8.
std::wstring widen(std::string_view text);

// The absolute path, with the prefix that lifts the limit of 260 characters whatever the program's
// manifest says.
std::wstring full_path(const std::wstring& path);
inline std::wstring full_path(const char* path) { return full_path(widen(path)); }

// The full path that a symbolic link leads to. `link` is its own full path if `target` is relative,
// and otherwise empty.
std::wstring follow_link(std::wstring link, std::wstring_view target);

// Tells pipes and devices by their full path alone, since opening a pipe connects to it. Anything
// else counts as regular.
FileStatus::Kind kind_of_path(std::wstring_view full);

}  // namespace tensor::platform
