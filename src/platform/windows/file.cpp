#include <algorithm>

#include "platform/windows/handles.h"
#include "platform/windows/transfer.h"
#include "platform/windows/wide_path.h"

namespace tensor::platform {
namespace {

bool is_end_of_pipe(DWORD code) {
  return code == ERROR_BROKEN_PIPE || code == ERROR_PIPE_NOT_CONNECTED;
}

bool move_to(const File& file, int64_t offset) {
  return SetFilePointerEx(native(file), {.QuadPart = offset}, nullptr, FILE_BEGIN) != 0;
}

}  // namespace

// A cancelled write does not tell how much of it was read, so one that has to wait is left running.
// It has a copy of its bytes, because the caller may give up meanwhile.
struct File::PipeWrite {
  explicit PipeWrite(const File& pipe) : transfer(pipe) {}

  std::optional<size_t> advance(std::span<const std::byte> bytes) {
    if (!std::exchange(is_running, true)) {
      const std::span piece = std::span(copy).first(std::min(bytes.size(), copy.size()));
      std::ranges::copy(bytes.first(piece.size()), piece.begin());
      transfer.start_writing(piece);
    }
    if (!transfer.wait(0)) return std::nullopt;
    is_running = false;
    const auto [count, error] = transfer.finish();
    if (error != ERROR_SUCCESS) fail("write", error);
    return count;
  }

  std::array<std::byte, size_t{64} << 10> copy;
  Transfer transfer;
  bool is_running = false;
};

// The cause of a failure outlives the handles that are closed on the way to reporting it.
File::~File() {
  if (!is_open() || !owned_) return;
  const DWORD cause = GetLastError();
  delete pipe_write_;
  CloseHandle(native(*this));
  SetLastError(cause);
}

File File::open(const char* path, FileAccess access) {
  const std::wstring full = full_path(path);
  const FileStatus::Kind kind = kind_of_path(full);
  const DWORD rights = access == FileAccess::read    ? GENERIC_READ
                       : access == FileAccess::write ? GENERIC_WRITE
                                                     : FILE_APPEND_DATA;
  // Without overlapping, a wait could not be cancelled, and threads would take turns to read. A
  // pipe's server may learn who we are, but not act as us.
  const DWORD flags = kind == FileStatus::pipe
                          ? FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION
                      : access == FileAccess::read
                          ? FILE_FLAG_OVERLAPPED | FILE_FLAG_BACKUP_SEMANTICS
                          : 0;
  File file = open_patiently([&] { return open_path(full, rights, flags); });
  if (!file.is_open()) fail("open");
  if (kind == FileStatus::pipe && access != FileAccess::read) {
    file.pipe_write_ = new PipeWrite(file);
  }
  return file;
}

File File::temporary_folder() {
  std::array<wchar_t, MAX_PATH + 2> path{};
  const DWORD length = GetTempPathW(path.size(), path.data());
  if (length == 0 || length >= path.size()) return {};
  return open_path(full_path(path.data()), FILE_READ_ATTRIBUTES, FILE_FLAG_BACKUP_SEMANTICS);
}

// Windows has no such files, so a draft that no folder will take has nowhere to go.
File File::in_memory() { fail("create a draft in any folder", ERROR_DISK_FULL); }

bool File::allows(FileAccess access) const {
  ACCESS_MASK rights = 0;
  IO_STATUS_BLOCK outcome{};
  NtQueryInformationFile(native(*this), &outcome, &rights, sizeof(rights), FileAccessInformation);
  if (access == FileAccess::read) return (rights & FILE_READ_DATA) != 0;
  rights &= FILE_WRITE_DATA | FILE_APPEND_DATA;
  return access == FileAccess::write ? rights != 0 : rights == FILE_APPEND_DATA;
}

FileStatus File::status() const {
  const DWORD type = GetFileType(native(*this));
  if (type != FILE_TYPE_DISK) {
    return {type == FILE_TYPE_PIPE ? FileStatus::pipe : FileStatus::device, false, 0};
  }
  BY_HANDLE_FILE_INFORMATION found{};
  if (GetFileInformationByHandle(native(*this), &found) == 0) fail("open");
  const auto has = [&](DWORD attribute) { return (found.dwFileAttributes & attribute) != 0; };
  return {has(FILE_ATTRIBUTE_DIRECTORY) ? FileStatus::folder : FileStatus::regular,
          has(FILE_ATTRIBUTE_READONLY), int64_t{found.nFileSizeHigh} << 32 | found.nFileSizeLow};
}

int64_t File::free_bytes() const {
  FILE_FS_SIZE_INFORMATION disk{};
  IO_STATUS_BLOCK outcome{};
  int64_t bytes = 0;
  const bool is_counted =
      NT_SUCCESS(NtQueryVolumeInformationFile(native(*this), &outcome, &disk, sizeof(disk),
                                              FileFsSizeInformation)) &&
      disk.TotalAllocationUnits.QuadPart != 0 &&
      !__builtin_mul_overflow(disk.AvailableAllocationUnits.QuadPart,
                              int64_t{disk.SectorsPerAllocationUnit} * disk.BytesPerSector, &bytes);
  return is_counted ? bytes : INT64_MAX;
}

// Seeking in a pipe or a device is not refused, but does nothing.
std::optional<int64_t> File::position() const {
  LARGE_INTEGER offset{};
  const bool can_seek = GetFileType(native(*this)) == FILE_TYPE_DISK &&
                        SetFilePointerEx(native(*this), {}, &offset, FILE_CURRENT) != 0;
  return can_seek ? std::optional(offset.QuadPart) : std::nullopt;
}

// A read of no bytes lasts until there are some.
bool File::wait_until_ready(FileAccess access, int milliseconds) const {
  if (access != FileAccess::read) {
    return pipe_write_ == nullptr || pipe_write_->transfer.wait(milliseconds);
  }
  std::byte unused{};
  Transfer probe(*this);
  probe.start_reading({&unused, 0});
  return probe.wait(milliseconds);
}

std::optional<size_t> File::read_some(std::span<std::byte> bytes) const {
  Transfer transfer(*this);
  transfer.start_reading(bytes);
  transfer.cancel();
  const auto [count, error] = transfer.finish();
  if (count > 0 || is_end_of_pipe(error)) return count;
  // The other end may have written no bytes, which does not end a pipe.
  if (error != ERROR_SUCCESS && error != ERROR_OPERATION_ABORTED) fail("read", error);
  return std::nullopt;
}

std::optional<size_t> File::write_some(std::span<const std::byte> bytes) const {
  if (pipe_write_ != nullptr) return pipe_write_->advance(bytes);
  DWORD count = 0;
  const auto wanted = static_cast<DWORD>(std::min(bytes.size(), kMostBytesInOneTransfer));
  if (WriteFile(native(*this), bytes.data(), wanted, &count, nullptr) == 0) fail("write");
  if (count == 0) fail("write", ERROR_DISK_FULL);
  return count;
}

bool File::read_at(int64_t offset, std::span<std::byte> bytes) const {
  for (Transfer transfer(*this); !bytes.empty();) {
    transfer.start_reading(bytes, offset);
    const auto [count, error] = transfer.finish();
    if (error != ERROR_SUCCESS && error != ERROR_HANDLE_EOF) fail("read", error);
    if (count == 0) return false;
    bytes = bytes.subspan(count);
    offset += static_cast<int64_t>(count);
  }
  return true;
}

// Any write moves the position, so it is put back.
void File::write_at(int64_t offset, std::span<const std::byte> bytes) const {
  const std::optional<int64_t> before = position();
  if (!before || !move_to(*this, offset)) fail("write");
  while (!bytes.empty()) bytes = bytes.subspan(write_some(bytes).value_or(0));
  if (!move_to(*this, *before)) fail("write");
}

// Only a sparse file has holes, and it fills them when it is told to stop being one.
void File::reserve(int64_t /*bytes*/) const {
  FILE_SET_SPARSE_BUFFER sparse{FALSE};
  DWORD unused = 0;
  if (DeviceIoControl(native(*this), FSCTL_SET_SPARSE, &sparse, sizeof(sparse), nullptr, 0, &unused,
                      nullptr) == 0 &&
      GetLastError() == ERROR_DISK_FULL) {
    fail("write");
  }
}

void File::set_size(int64_t bytes) const {
  if (!move_to(*this, bytes) || SetEndOfFile(native(*this)) == 0) fail("write");
}

void File::sync() const {
  if (FlushFileBuffers(native(*this)) == 0) fail("write");
}

// Closing reports no failed write here. Only `sync` does.
void File::close() { *this = File(); }

}  // namespace tensor::platform
