#pragma once

#include <dirent.h>
#include <ftw.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "support/calls.h"

namespace test {

using Names = std::vector<std::string>;

// A new folder, removed at the end with all that it holds.
class Folder {
 public:
  Folder() {
    const char* parent = std::getenv("TMPDIR");
    path_ = std::string(parent != nullptr ? parent : P_tmpdir) + "/libtensor-test-XXXXXX";
    cr_assert_not_null(mkdtemp(path_.data()));
  }
  ~Folder() {
    const auto remove_one = [](const char* path, const struct stat*, int, FTW*) {
      return std::remove(path);
    };
    nftw(path_.c_str(), remove_one, 8, FTW_DEPTH | FTW_PHYS);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

  // Sorted, with hidden ones too.
  Names names() const {
    Names found;
    DIR* listing = opendir(path_.c_str());
    while (const dirent* entry = readdir(listing)) {
      const std::string name = entry->d_name;
      if (name != "." && name != "..") found.push_back(name);
    }
    closedir(listing);
    std::sort(found.begin(), found.end());
    return found;
  }

 private:
  std::string path_;
};

inline void write_file(const std::string& path, const std::string& bytes) {
  FILE* file = std::fopen(path.c_str(), "wb");
  cr_assert(file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size());
  std::fclose(file);
}

inline std::string read_file(const std::string& path) {
  FILE* file = std::fopen(path.c_str(), "rb");
  cr_assert_not_null(file, "cannot open %s", path.c_str());
  std::string bytes;
  for (int byte = 0; (byte = getc_unlocked(file)) != EOF;) bytes += static_cast<char>(byte);
  std::fclose(file);
  return bytes;
}

inline std::string raw_elements(const tsr_tensor* x) {
  const std::vector<std::byte> bytes = bytes_of(x);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// A .npy file with exactly this header.
inline std::string npy_file(const std::string& header, const std::string& data, char version = 1) {
  std::string bytes = std::string("\x93NUMPY") + version + '\0';
  for (int i = 0; i < (version == 1 ? 2 : 4); ++i)
    bytes += static_cast<char>(header.size() >> 8 * i);
  return bytes + header + data;
}

inline Tensor load(const std::string& path) { return make(tsr_load_npy, nullptr, path.c_str()); }

inline tsr_error* save(const std::string& path, const tsr_tensor* x) {
  return tsr_save_npy(nullptr, path.c_str(), x);
}

}  // namespace test
