#pragma once

// Paths are UTF-8, and contents are bytes.

#include <string>
#include <vector>

namespace test {

using Names = std::vector<std::string>;

// A new folder, removed at the end with all that it holds.
class Folder {
 public:
  Folder();
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

  // Sorted, with hidden ones too.
  Names names() const;

 private:
  std::string path_;
};

void write_file(const std::string& path, const std::string& bytes);
std::string read_file(const std::string& path);

// Does nothing if there is none.
void remove_file(const std::string& path);

}  // namespace test
