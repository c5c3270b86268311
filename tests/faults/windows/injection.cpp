// The program's table of imports sends the library's requests here.

#include <windows.h>
#include <winternl.h>

#include <cstdlib>
#include <utility>

#include "faults/requests.h"

// What malloc and free call.
extern "C" void* _malloc_base(size_t bytes);
extern "C" void _free_base(void* block);

namespace test {
namespace {

template <class Function>
Function* replace_import(Function*& entry, Function* replacement) noexcept {
  DWORD before = 0;
  if (VirtualProtect(static_cast<void*>(&entry), sizeof(entry), PAGE_READWRITE, &before) == 0)
    std::abort();
  return std::exchange(entry, replacement);
}

constexpr auto kStatusDiskFull = static_cast<NTSTATUS>(0xC000007F);

uint64_t largest_file = UINT64_MAX;

bool refuses(Resource resource, DWORD cause) {
  if (!test::refuses(resource)) return false;
  SetLastError(cause);
  return true;
}

bool refuses_memory() { return refuses(Resource::system_memory, ERROR_NOT_ENOUGH_MEMORY); }
bool disk_is_full() { return refuses(Resource::disk, ERROR_DISK_FULL); }

template <class Handle>
Handle hold(Handle handle) {
  if (handle != nullptr && handle != INVALID_HANDLE_VALUE) ++held;
  return handle;
}

}  // namespace

const bool kPathsAreConverted = true;

void* real_malloc(size_t bytes) { return _malloc_base(bytes); }
void real_free(void* block) { _free_base(block); }

void limit_file_size(uint64_t bytes) { largest_file = bytes; }

// Calls of `name` go to watched_`name`, which finds the system's in system_`name`.
#define INTERCEPT(name)                    \
  extern "C" decltype(name)* __imp_##name; \
  decltype(name) watched_##name;           \
  [[maybe_unused]] const auto system_##name = replace_import(__imp_##name, watched_##name)

INTERCEPT(malloc);
INTERCEPT(free);

// libc++ takes its exceptions from here.
INTERCEPT(_aligned_malloc);
void* watched__aligned_malloc(size_t bytes, size_t alignment) {
  return refuses_memory() ? nullptr : system__aligned_malloc(bytes, alignment);
}

INTERCEPT(VirtualAlloc);
void* watched_VirtualAlloc(void* address, SIZE_T bytes, DWORD kind, DWORD protection) {
  return refuses_memory() ? nullptr : hold(system_VirtualAlloc(address, bytes, kind, protection));
}

INTERCEPT(VirtualFree);
BOOL watched_VirtualFree(void* pages, SIZE_T bytes, DWORD kind) {
  const BOOL is_freed = system_VirtualFree(pages, bytes, kind);
  if (is_freed != 0) --held;
  return is_freed;
}

INTERCEPT(CreateThreadpool);
PTP_POOL watched_CreateThreadpool(void* reserved) {
  return refuses_memory() ? nullptr : hold(system_CreateThreadpool(reserved));
}

INTERCEPT(CloseThreadpool);
void watched_CloseThreadpool(PTP_POOL pool) {
  --held;
  system_CloseThreadpool(pool);
}

// This is what starts a thread.
INTERCEPT(SetThreadpoolThreadMinimum);
BOOL watched_SetThreadpoolThreadMinimum(PTP_POOL pool, DWORD threads) {
  return refuses_memory() ? FALSE : system_SetThreadpoolThreadMinimum(pool, threads);
}

INTERCEPT(CreateThreadpoolWork);
PTP_WORK watched_CreateThreadpoolWork(PTP_WORK_CALLBACK body, void* argument,
                                      PTP_CALLBACK_ENVIRON environment) {
  return refuses_memory() ? nullptr
                          : hold(system_CreateThreadpoolWork(body, argument, environment));
}

INTERCEPT(CloseThreadpoolWork);
void watched_CloseThreadpoolWork(PTP_WORK work) {
  --held;
  system_CloseThreadpoolWork(work);
}

INTERCEPT(CreateEventW);
HANDLE watched_CreateEventW(SECURITY_ATTRIBUTES* security, BOOL is_manual, BOOL is_set,
                            const wchar_t* name) {
  return hold(system_CreateEventW(security, is_manual, is_set, name));
}

INTERCEPT(CreateFileW);
HANDLE watched_CreateFileW(const wchar_t* path, DWORD access, DWORD sharing,
                           SECURITY_ATTRIBUTES* security, DWORD disposition, DWORD flags,
                           HANDLE model) {
  if (disk_is_full()) return INVALID_HANDLE_VALUE;
  return hold(system_CreateFileW(path, access, sharing, security, disposition, flags, model));
}

INTERCEPT(NtCreateFile);
NTSTATUS watched_NtCreateFile(HANDLE* file, ACCESS_MASK access, OBJECT_ATTRIBUTES* name,
                              IO_STATUS_BLOCK* outcome, LARGE_INTEGER* size, ULONG attributes,
                              ULONG sharing, ULONG disposition, ULONG options, void* extras,
                              ULONG extra_bytes) {
  if (disk_is_full()) return kStatusDiskFull;
  const NTSTATUS status = system_NtCreateFile(file, access, name, outcome, size, attributes,
                                              sharing, disposition, options, extras, extra_bytes);
  if (NT_SUCCESS(status)) ++held;
  return status;
}

INTERCEPT(CloseHandle);
BOOL watched_CloseHandle(HANDLE handle) {
  --held;
  return system_CloseHandle(handle);
}

INTERCEPT(ReadFile);
BOOL watched_ReadFile(HANDLE file, void* bytes, DWORD count, DWORD* done, OVERLAPPED* state) {
  if (refuses(Resource::disk, ERROR_IO_DEVICE)) return FALSE;
  return system_ReadFile(file, bytes, count, done, state);
}

// Two requests: the disk is full at the start, or fills up half way.
INTERCEPT(WriteFile);
BOOL watched_WriteFile(HANDLE file, const void* bytes, DWORD count, DWORD* done,
                       OVERLAPPED* state) {
  LARGE_INTEGER size{};
  if (GetFileSizeEx(file, &size) != 0 && uint64_t{count} + size.QuadPart > largest_file) {
    SetLastError(ERROR_FILE_TOO_LARGE);
    return FALSE;
  }
  if (disk_is_full()) return FALSE;
  return system_WriteFile(file, bytes, disk_is_full() ? (count + 1) / 2 : count, done, state);
}

// A server may find out only now that it has no room for what was written. Waiting for the real
// disk would only slow the tests.
INTERCEPT(FlushFileBuffers);
BOOL watched_FlushFileBuffers(HANDLE file) {
  if (!disk_is_full()) return TRUE;
  FILE_END_OF_FILE_INFO empty{};
  SetFileInformationByHandle(file, FileEndOfFileInfo, &empty, sizeof(empty));
  SetLastError(ERROR_DISK_FULL);
  return FALSE;
}

// This is what renames.
INTERCEPT(NtSetInformationFile);
NTSTATUS watched_NtSetInformationFile(HANDLE file, IO_STATUS_BLOCK* outcome, void* change,
                                      ULONG bytes, FILE_INFORMATION_CLASS kind) {
  if (disk_is_full()) return kStatusDiskFull;
  return system_NtSetInformationFile(file, outcome, change, bytes, kind);
}

}  // namespace test
