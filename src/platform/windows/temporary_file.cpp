#include <algorithm>
#include <charconv>
#include <chrono>

#include "platform/windows/handles.h"
#include "platform/windows/wide_path.h"

namespace tensor::platform {
namespace {

constexpr int kMostNames = 100;

constinit std::atomic<int64_t> names_made = 0;

// It owes nothing to the destination's, which may be as long as a name can be.
class Name {
 public:
  // The clock keeps processes apart, and the count threads, since it may tick slowly.
  Name() {
    constexpr std::string_view kPrefix = ".libtensor-";
    const int64_t now = std::chrono::system_clock::now().time_since_epoch().count();
    std::to_chars(std::ranges::copy(kPrefix, narrow_.data()).out, &narrow_.back(),
                  now + names_made++, 16);
    std::ranges::copy(narrow_, wide_.begin());
  }
  explicit Name(const std::array<char, 32>& narrow) : narrow_(narrow) {
    std::ranges::copy(narrow_, wide_.begin());
  }

  const std::array<char, 32>& narrow() const { return narrow_; }
  std::wstring_view wide() const { return wide_.data(); }

 private:
  std::array<char, 32> narrow_{};
  std::array<wchar_t, 32> wide_{};
};

bool is_taken(DWORD code) {
  return code == ERROR_ALREADY_EXISTS || code == ERROR_FILE_EXISTS || code == ERROR_DELETE_PENDING;
}

bool busy() {
  SetLastError(ERROR_SHARING_VIOLATION);
  return false;
}

// Some file systems will not replace a file that is open, although it may be renamed and removed.
// Only ERROR_ACCESS_DENIED means that it never can be.
bool replace_in_two_steps(const File& draft, const Name& draft_name, const File& folder,
                          std::wstring_view name) {
  // Not sharing the right to delete keeps out other saves that do the same.
  const File old = open_in(folder, name, DELETE, FILE_SHARE_READ | FILE_SHARE_WRITE);
  if (!old.is_open()) return is_missing(GetLastError()) ? busy() : false;
  if (!rename(old, folder, Name().wide(), IfTaken::refuse)) return busy();
  if (rename(draft, folder, name, IfTaken::refuse)) {
    // A file that is mapped into memory cannot be removed.
    if (remove(old) || !rename(draft, folder, draft_name.wide(), IfTaken::refuse)) return true;
  }
  // If another save has taken the name meanwhile, that one has replaced the old file.
  if (!rename(old, folder, name, IfTaken::refuse) && is_taken(GetLastError())) remove(old);
  return busy();
}

}  // namespace

// The entry's handle can remove the file whatever its permissions become. The other is not shared,
// which keeps out all readers until the file has those of the old one.
std::optional<FileError> TemporaryFile::create(const File& folder, Readers /*readers*/) {
  for (int attempt = 0; attempt < kMostNames; ++attempt) {
    const Name name;
    entry_ = open_in(folder, name.wide(), DELETE, kShareAll, FILE_CREATE);
    if (!entry_.is_open() && is_taken(GetLastError())) continue;
    if (!entry_.is_open()) break;
    name_ = name.narrow();
    folder_ = &folder;
    file = open_patiently([&] {
      return open_in(folder, name.wide(), GENERIC_READ | GENERIC_WRITE, FILE_SHARE_DELETE);
    });
    if (file.is_open()) return std::nullopt;
    const DWORD cause = GetLastError();
    remove_name();
    SetLastError(cause);
    break;
  }
  return FileError("create a file in its folder", static_cast<int>(GetLastError()));
}

// The entry's handle stays open, because some file systems remove the file as soon as that closes.
void TemporaryFile::remove_name() {
  if (std::exchange(folder_, nullptr) != nullptr) remove(entry_);
}

bool TemporaryFile::replace(const PathEnd& destination) {
  constexpr const char* kAction = "put the new file in place";
  const File& folder = *folder_;
  const Name own_name(name_);
  const std::wstring name = widen(destination.name.data());
  file.sync();
  file.close();
  if (!patiently([&] {
        if (rename(entry_, folder, name, IfTaken::replace)) return true;
        return GetLastError() == ERROR_ACCESS_DENIED &&
               replace_in_two_steps(entry_, own_name, folder, name);
      })) {
    if (GetLastError() != ERROR_ACCESS_DENIED) fail(kAction);
    file = open_patiently([&] { return open_in(folder, own_name.wide(), GENERIC_READ); });
    if (!file.is_open()) fail(kAction);
    return false;
  }
  folder_ = nullptr;
  entry_.close();  // at once, since it is in the way of readers that do not share deletion

  // This makes the new name last. The old file is gone, so it is too late to report a failure.
  const File listing = open_in(folder, L"", FILE_ADD_FILE);
  if (listing.is_open()) FlushFileBuffers(native(listing));
  return true;
}

}  // namespace tensor::platform
