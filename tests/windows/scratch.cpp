#include <cstdio>
#include <filesystem>

#include "host.h"

char scratch_folder[SCRATCH_FOLDER_BYTES];

// It becomes the current folder, so the workloads' paths are short, and ASCII whatever the user's.
bool open_scratch_folder() {
  const auto folder =
      std::filesystem::temp_directory_path() /
      ("tensor-" + std::to_string(GetCurrentProcessId()) + "-" + std::to_string(GetTickCount64()));
  scratch_folder[0] = '.';
  return CreateDirectoryW(folder.c_str(), nullptr) != 0 &&
         SetCurrentDirectoryW(folder.c_str()) != 0;
}

void remove_scratch_folder() {
  const std::wstring folder = test::verbatim(L".");
  SetCurrentDirectoryW(L"..");
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

int thread_number() { return static_cast<int>(GetCurrentThreadId()); }

void write_text(const char* path, const char* text) {
  test::write_file(std::filesystem::path(path), text);
}
