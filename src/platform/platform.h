#pragma once

// All that the library asks of the operating system. Each system implements it in a folder of its
// own, which the build chooses. Only mechanism belongs here; what to do, and when, is up to
// callers.

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <utility>

namespace tensor::platform {

// Memory

// The largest base page of our architectures. Every length here is a multiple of it.
inline constexpr size_t kLargestPage = size_t{64} << 10;
inline constexpr size_t kHugePage = size_t{2} << 20;

// Whether a process may have only so many mappings.
#if defined(_WIN32)
inline constexpr bool kMappingsAreLimited = false;
#else
inline constexpr bool kMappingsAreLimited = true;
#endif

// Whether the system is to weigh all of a mapping against the memory that it has. Windows always
// does.
enum class Commitment : bool { at_once, when_touched };

// Zeros, or null if the system refuses. From kHugePage on, they start on a huge page, if the system
// takes advice on those.
std::byte* map_pages(size_t bytes, Commitment commitment);

void advise_huge_pages(std::byte* pages, size_t bytes, bool wanted);

// Gives the memory back and keeps the addresses, which read as zeros again.
void discard_pages(std::byte* pages, size_t bytes);

// Takes all that one map_pages gave. If the system refuses for now, the pages are discarded, and
// unmapped at a later call of either function.
void unmap_pages(std::byte* pages, size_t bytes);
void retry_refused_unmaps();

// Threads

// Never 0, and shared with no other living thread. It makes no call to the kernel.
uintptr_t this_thread();

// A forked child gets a different one, and so learns that it has none of its parent's threads. So
// does a process on Windows once it is exiting, which ends them before libraries are told.
int32_t this_process();

// The cores that this process may keep busy, under its affinity mask and any quota.
int available_cores();

// The cores that the calling thread may run on.
using CoreSet = std::array<uint64_t, 128>;
CoreSet allowed_cores();

// The core that the calling thread is on just now, or -1. It makes no call to the kernel.
int this_core();

// Moves the calling thread to another of its cores, if it has at least `fewest`. It keeps them all.
bool leave_core(int core, int fewest);

// What some threads are to do, and where. It must outlive them.
struct ThreadTask {
  void (*run)(void* argument);
  void* argument;
  CoreSet cores;
};
enum class Thread : uintptr_t {};

// Nothing if the system refuses. The thread takes none of the host's signals.
std::optional<Thread> start_thread(const ThreadTask& task);
// Waits until it is out of our code for good. A task that has not begun may be dropped.
void join_thread(Thread thread);

// Sleeps if `word` still holds `seen`, until it is woken or for no reason. Unlike
// std::atomic::wait, these keep no table of waiters in the process, which a fork would break.
void wait_on(std::atomic<uint32_t>& word, uint32_t seen);
void wake(std::atomic<uint32_t>& word, int most_threads);

void sleep_microseconds(int count);

// While it lives, a pthread_cancel of this thread waits for the host's next cancellation point.
// Acting on it in one of our system calls would unwind into noexcept code and abort the process.
class CancellationHeld {
 public:
  CancellationHeld();
  ~CancellationHeld();
  CancellationHeld(const CancellationHeld&) = delete;
  CancellationHeld& operator=(const CancellationHeld&) = delete;

 private:
  int host_state_ = 0;
};

// The process

// The x86-64 levels that both the CPU and the system support. avx2 includes FMA, F16C and BMI1 and
// 2; avx512 is F, DQ, CD, BW and VL.
struct CpuFeatures {
  bool avx2 = false;
  bool avx512 = false;
};
CpuFeatures cpu_features();

// Strings of the form NAME=value, in UTF-8.
std::span<const char* const> environment();

// As strtod in the C locale, whatever the host's. It neither allocates nor fails.
double parse_double(const char* text, char** end);

// Both are forgotten when the library is unloaded, at which an exit handler runs. Otherwise it runs
// before every exit handler that exists by now. False if the system refuses.
bool on_fork(void (*before)(), void (*in_parent)(), void (*in_child)());
void on_exit(void (*handler)(void*));

// Loads the shared library of this name, less the system's prefix and suffix, from our own folder
// and for good. Null if it or the symbol is not there. The calling thread keeps its cores.
void* find_in_module(const char* name, const char* symbol);

// Keeps the host from finding the message of a search that failed on this thread.
void clear_loader_error();

bool is_openmp_loaded();

// Files. Paths are UTF-8. A failure throws a FileError, unless the comment says otherwise.

// Reads as "cannot `action`: `what()`". Both are static, and in English whatever the locale.
class FileError : public std::exception {
 public:
  FileError(const char* action, int code) : action_(action), code_(code) {}

  const char* action() const { return action_; }
  const char* what() const noexcept override;

  // Whether the folder may not be changed so, although a file in it may be.
  bool forbids_replacing() const;

 private:
  const char* action_;
  int code_;
};

enum class FileAccess : uint8_t { read, write, append };

struct FileStatus {
  enum Kind : uint8_t { regular, folder, pipe, device } kind;  // a socket counts as a pipe
  bool is_read_only;                                           // for everyone
  int64_t size;
};

// Follows links. Nothing if there is no such file.
std::optional<FileStatus> find_file(const char* path);
void require_write_permission(const char* path);
bool is_mount_point(const char* path);

// An open file or folder. The host's child programs do not inherit those that we open, and no
// write raises a signal.
class File {
 public:
  File() = default;
  // A handle of the host's is not owned. Nor is it duplicated: closing a copy would drop its locks.
  explicit File(intptr_t handle, bool owned = true) : handle_(handle), owned_(owned) {}
  File(File&& other) noexcept { *this = std::move(other); }
  ~File();

  File& operator=(File&& other) noexcept {
    std::swap(handle_, other.handle_);
    std::swap(owned_, other.owned_);
    std::swap(pipe_write_, other.pipe_write_);
    return *this;
  }

  // Does not wait for a pipe's other end. The result is not open if a pipe to write has no reader.
  static File open(const char* path, FileAccess access);
  // Not open if there is none.
  static File temporary_folder();
  static File in_memory();

  bool is_open() const { return handle_ != -1; }
  intptr_t handle() const { return handle_; }

  bool allows(FileAccess access) const;  // `append` if it writes nowhere else
  FileStatus status() const;
  int64_t free_bytes() const;               // on its file system, or INT64_MAX if that is unknown
  std::optional<int64_t> position() const;  // nothing if it cannot seek

  // Whether a read or a write would no longer wait. A negative time has no limit.
  bool wait_until_ready(FileAccess access, int milliseconds) const;

  // From the position on. These return how many bytes they moved, or nothing if they would wait.
  // Only pipes are read so. A write that would wait must be repeated with the same bytes.
  std::optional<size_t> read_some(std::span<std::byte> bytes) const;
  std::optional<size_t> write_some(std::span<const std::byte> bytes) const;

  // Threads may read at once. False if the file ends before `bytes` are full.
  [[nodiscard]] bool read_at(int64_t offset, std::span<std::byte> bytes) const;
  void write_at(int64_t offset, std::span<const std::byte> bytes) const;

  // Fills the holes in the first `bytes`, if the file system can.
  void reserve(int64_t bytes) const;
  // Also moves the position there.
  void set_size(int64_t bytes) const;
  void sync() const;
  // Reports the failed writes that the destructor would hide.
  void close();

 private:
  struct PipeWrite;

  intptr_t handle_ = -1;
  bool owned_ = true;
  PipeWrite* pipe_write_ = nullptr;  // on Windows, where a write goes on while its caller waits
};

// Where a path leads once its symbolic links are followed: a name in a folder, which need not
// exist.
struct PathEnd {
  explicit PathEnd(const char* path);

  // For a descriptor, borrows it if it is this process's. Otherwise the result is not open.
  File host_file() const;
  File open_for_writing() const;

  File folder;
  std::array<char, 4096> name;

  // Whether the name stands for an open file, as /dev/stdout does. That has a position and perhaps
  // no name, and is not followed.
  bool is_descriptor = false;
};

// A new file under a name of its own making, which is removed unless it replaces another.
class TemporaryFile {
 public:
  TemporaryFile() = default;
  ~TemporaryFile() { remove_name(); }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  // Returns its failure. The folder must stay open for as long as the file has a name.
  enum class Readers : bool { owner, as_usual };
  std::optional<FileError> create(const File& folder, Readers readers);

  // The file lives on until it is closed.
  void remove_name();

  // Gives it what the file at `path` has besides its contents: owner, permissions and extended
  // attributes. It may be repeated with a larger buffer.
  enum class Copied : uint8_t { all, not_permitted, needs_larger_buffer };
  Copied copy_metadata(const char* path, std::span<char> buffer) const;

  // Renames it within its folder, atomically and durably. False if the folder forbids that, and
  // then `file` is open for reading.
  bool replace(const PathEnd& destination);

  File file;

 private:
  const File* folder_ = nullptr;
  std::array<char, 32> name_{};
  File entry_;  // on Windows, which renames and removes through a handle
};

}  // namespace tensor::platform
