#include "io/output_file.h"

#include <sys/statvfs.h>
#include <sys/xattr.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <climits>
#include <csignal>
#include <cstdio>

#include "base/arithmetic.h"

namespace tensor::io {
namespace {

constexpr int kMostLinks = 40;  // as many as Linux follows
// Drafts are named after the clock, so two rarely collide even once.
constexpr int kMostDraftNames = 100;

// Writing to a closed pipe or past the file size limit raises a signal that kills by default. While
// this lives, the thread holds both back; then it drops those that arrived.
class WriteSignalsHeld {
 public:
  WriteSignalsHeld() {
    sigemptyset(&to_drop_);
    for (const int signal : kSignals) sigaddset(&to_drop_, signal);
    pthread_sigmask(SIG_BLOCK, &to_drop_, &host_mask_);

    sigset_t already_pending;
    sigpending(&already_pending);
    for (const int signal : kSignals) {
      if (sigismember(&already_pending, signal) == 1) sigdelset(&to_drop_, signal);
    }
  }
  ~WriteSignalsHeld() {
    const timespec no_wait{};
    uninterrupted([&] { return sigtimedwait(&to_drop_, nullptr, &no_wait); });
    pthread_sigmask(SIG_SETMASK, &host_mask_, nullptr);
  }
  WriteSignalsHeld(const WriteSignalsHeld&) = delete;
  WriteSignalsHeld& operator=(const WriteSignalsHeld&) = delete;

 private:
  static constexpr std::array<int, 2> kSignals{SIGPIPE, SIGXFSZ};

  sigset_t to_drop_;
  sigset_t host_mask_;
};

// Renaming asks only the folder's permission, so the file's own has to be checked here.
void require_writable(const char* path, const struct stat& existing) {
  if ((existing.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0) {
    fail(TSR_IO_FAILED, "the file is read-only");
  }
  if (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0) fail_system("write");
}

void copy_access_list(Heap& heap, const char* path, int file) {
  constexpr const char* kAttribute = "system.posix_acl_access";
  const ssize_t size = getxattr(path, kAttribute, nullptr, 0);
  if (size <= 0) {
    fremovexattr(file, kAttribute);  // one may have come from the folder
    return;
  }
  HeapVector<char> list(size, HeapAllocator<char>(heap));
  if (getxattr(path, kAttribute, list.data(), list.size()) != size ||
      fsetxattr(file, kAttribute, list.data(), list.size(), 0) != 0) {
    fail_system("keep the file's access control list");
  }
}

}  // namespace

OutputFile::Draft::~Draft() {
  if (exists()) unlinkat(folder.get(), name.data(), 0);
}

OutputFile::OutputFile(Heap& heap, const char* path) : destination_(HeapAllocator<char>(heap)) {
  struct stat existing {};
  if (stat(path, &existing) != 0) {
    if (errno != ENOENT || *path == '\0') fail_system("open");
    find_destination(path);
    create_draft(DEFFILEMODE);
  } else if (S_ISREG(existing.st_mode) && existing.st_nlink > 0) {
    require_writable(path, existing);
    find_destination(path);
    create_draft(S_IRUSR | S_IWUSR);
    inherit_permissions(path, existing);
  } else {
    open_directly(path, existing);
  }
}

void OutputFile::open_directly(const char* path, const struct stat& existing) {
  if (S_ISDIR(existing.st_mode)) fail(TSR_IO_FAILED, "it is a folder, not a file");
  // Without O_NONBLOCK, opening a pipe would wait for a reader.
  Descriptor file = Descriptor::open(AT_FDCWD, path, O_WRONLY | O_TRUNC | O_NONBLOCK);
  if (!file.is_open() && errno == ENXIO && S_ISFIFO(existing.st_mode)) {
    fail(TSR_IO_FAILED, "it is a pipe that nothing is reading");
  }
  if (!file.is_open() || fcntl(file.get(), F_SETFL, 0) != 0) fail_system("open");
  file_ = std::move(file);
}

// Follows symbolic links one by one, because the last may name a file that does not exist yet.
void OutputFile::find_destination(const char* path) {
  std::array<char, PATH_MAX> link;
  std::string_view next = path;
  for (int links = 0; links <= kMostLinks; ++links) {
    const size_t name_start = next.rfind('/') + 1;
    destination_.assign(name_start > 0 ? next.substr(0, name_start) : ".");
    const int base = links > 0 ? draft_.folder.get() : AT_FDCWD;
    Descriptor folder = Descriptor::open(base, destination_.c_str(), O_PATH | O_DIRECTORY);
    if (!folder.is_open()) fail_system("open its folder");
    draft_.folder = std::move(folder);

    destination_.assign(next.substr(name_start));
    const ssize_t length =
        readlinkat(draft_.folder.get(), destination_.c_str(), link.data(), link.size());
    if (length < 0 && (errno == EINVAL || errno == ENOENT)) return;
    if (length < 0) fail_system("open");
    next = {link.data(), static_cast<size_t>(length)};
  }
  fail_system("open", ELOOP);
}

// The draft's name owes nothing to the destination's, which may be as long as a name can be.
void OutputFile::create_draft(mode_t mode) {
  constexpr std::string_view kPrefix = ".libtensor-";
  for (int attempt = 0; attempt < kMostDraftNames; ++attempt) {
    const auto now = std::chrono::system_clock::now().time_since_epoch().count();
    decltype(Draft::name) name{};
    std::to_chars(std::copy(kPrefix.begin(), kPrefix.end(), name.begin()), name.end() - 1,
                  now + attempt, 16);
    Descriptor file =
        Descriptor::open(draft_.folder.get(), name.data(), O_WRONLY | O_CREAT | O_EXCL, mode);
    if (file.is_open()) {
      file_ = std::move(file);
      draft_.name = name;
      return;
    }
    if (errno != EEXIST) break;
  }
  fail_system("create a file in its folder");
}

// Only root may give a file away and some file systems have no modes, so refusals are no errors.
void OutputFile::inherit_permissions(const char* path, const struct stat& existing) {
  constexpr auto kSameOwner = static_cast<uid_t>(-1);
  const bool keeps_group = fchown(file_.get(), existing.st_uid, existing.st_gid) == 0 ||
                           fchown(file_.get(), kSameOwner, existing.st_gid) == 0;
  copy_access_list(*destination_.get_allocator().heap, path, file_.get());
  // Another group must not gain what the old one was allowed; it gets what everyone else does.
  const mode_t group = keeps_group ? existing.st_mode & S_IRWXG : (existing.st_mode & S_IRWXO) << 3;
  fchmod(file_.get(), (existing.st_mode & (S_IRWXU | S_IRWXO)) | group);
}

void OutputFile::require_room(int64_t bytes) const {
  struct statvfs disk {};
  // File systems that keep no count report no blocks at all.
  if (!draft_.exists() || fstatvfs(file_.get(), &disk) != 0 || disk.f_blocks == 0) return;
  if (disk.f_frsize > 0 && ceil_divide<uint64_t>(bytes, disk.f_frsize) > disk.f_bfree) {
    fail(TSR_IO_FAILED, "cannot write ", bytes, " bytes: the file system has ",
         disk.f_bfree * disk.f_frsize, " free");
  }
}

void OutputFile::write(std::span<const std::byte> bytes) {
  const WriteSignalsHeld held;
  while (!bytes.empty()) {
    const ssize_t count =
        uninterrupted([&] { return ::write(file_.get(), bytes.data(), bytes.size()); });
    if (count <= 0) fail_system("write", count < 0 ? errno : ENOSPC);
    bytes = bytes.subspan(count);
  }
}

void OutputFile::overwrite(int64_t offset, std::span<const std::byte> bytes) {
  const off_t end = lseek(file_.get(), 0, SEEK_CUR);
  if (end < 0 || lseek(file_.get(), offset, SEEK_SET) < 0) fail_system("write");
  write(bytes);
  if (lseek(file_.get(), end, SEEK_SET) < 0) fail_system("write");
}

void OutputFile::commit() {
  if (!draft_.exists()) return;
  if (uninterrupted([&] { return fsync(file_.get()); }) != 0) fail_system("write");
  if (close(file_.detach()) != 0 && errno != EINTR) fail_system("write");
  const int folder = draft_.folder.get();
  if (renameat(folder, draft_.name.data(), folder, destination_.c_str()) != 0) {
    fail_system("put the new file in place");
  }
  draft_.name = {};

  // This makes the new name last. The old file is gone, so it is too late to report a failure.
  const Descriptor listing = Descriptor::open(folder, ".", O_RDONLY | O_DIRECTORY);
  if (listing.is_open()) fsync(listing.get());
}

}  // namespace tensor::io
