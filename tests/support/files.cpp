#include "support/files.h"

#include <criterion/criterion.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

namespace test {
namespace {

namespace fs = std::filesystem;

fs::path path_from(const std::string& text) { return std::u8string(text.begin(), text.end()); }

std::string text_of(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace

Folder::Folder() {
  fs::path path;
  do {
    path = fs::temp_directory_path() / ("libtensor-test-" + std::to_string(std::random_device()()));
  } while (!fs::create_directory(path));
  path_ = text_of(path);
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path_from(path_), ignored);
}

Names Folder::names() const {
  Names found;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_from(path_))) {
    found.push_back(text_of(entry.path().filename()));
  }
  std::sort(found.begin(), found.end());
  return found;
}

void write_file(const std::string& path, const std::string& bytes) {
  std::ofstream file(path_from(path), std::ios::binary);
  cr_assert((file << bytes).flush().good(), "cannot write %s", path.c_str());
}

std::string read_file(const std::string& path) {
  const std::ifstream file(path_from(path), std::ios::binary);
  cr_assert(file.is_open(), "cannot open %s", path.c_str());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

void remove_file(const std::string& path) {
  std::error_code ignored;
  if (fs::is_regular_file(path_from(path), ignored)) fs::remove(path_from(path));
}

}  // namespace test
