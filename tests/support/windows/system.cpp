#include "support/system.h"

#include <criterion/criterion.h>
#include <windows.h>

// It needs <windows.h> first.
#include <tlhelp32.h>

#include <bit>
#include <string_view>

namespace test {

const char* const kDevice = "NUL";

GuardedPages::GuardedPages(int64_t bytes)
    : data_(static_cast<std::byte*>(VirtualAlloc(nullptr, bytes, MEM_RESERVE, PAGE_NOACCESS))),
      bytes_(bytes) {
  cr_assert_not_null(data_);
}

GuardedPages::~GuardedPages() { VirtualFree(data_, 0, MEM_RELEASE); }

std::byte* GuardedPages::open(int64_t offset, int64_t bytes) const {
  cr_assert(offset + bytes <= bytes_ &&
            VirtualAlloc(data_ + offset, bytes, MEM_COMMIT, PAGE_READWRITE) != nullptr);
  return data_ + offset;
}

int64_t page_size() {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  return system.dwPageSize;
}

bool is_mapped(void* page) {
  MEMORY_BASIC_INFORMATION region;
  cr_assert_neq(VirtualQuery(page, &region, sizeof(region)), 0U);
  return region.State != MEM_FREE;
}

int count_allowed_cores() {
  GROUP_AFFINITY cores;
  cr_assert(GetThreadGroupAffinity(GetCurrentThread(), &cores));
  return std::popcount(cores.Mask);
}

int current_core() { return static_cast<int>(GetCurrentProcessorNumber()); }

void stay_on_this_core() {
  cr_assert_neq(SetThreadAffinityMask(GetCurrentThread(), DWORD_PTR{1} << current_core()), 0U);
}

int count_worker_threads() {
  HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
  THREADENTRY32 entry{.dwSize = sizeof(entry)};
  int found = 0;
  for (BOOL more = Thread32First(snapshot, &entry); more; more = Thread32Next(snapshot, &entry)) {
    if (entry.th32OwnerProcessID != GetCurrentProcessId()) continue;
    HANDLE thread = OpenThread(THREAD_QUERY_LIMITED_INFORMATION, FALSE, entry.th32ThreadID);
    wchar_t* name = nullptr;
    if (SUCCEEDED(GetThreadDescription(thread, &name))) {
      found += std::wstring_view(name) == L"libtensor" ? 1 : 0;
      LocalFree(name);
    }
    CloseHandle(thread);
  }
  CloseHandle(snapshot);
  return found;
}

bool holds_after_fork(const std::function<bool()>& condition) { return condition(); }

}  // namespace test
