#include <pthread.h>
#include <unistd.h>

#include <algorithm>

#include "platform/posix/system.h"

// From <os/os_sync_wait_on_address.h>, which is public since macOS 14.4 and which zig leaves out.
extern "C" {
int os_sync_wait_on_address(void* address, uint64_t value, size_t size, uint32_t flags);
int os_sync_wake_by_address_any(void* address, size_t size, uint32_t flags);
int os_sync_wake_by_address_all(void* address, size_t size, uint32_t flags);
}

namespace tensor::platform {

uintptr_t this_thread() { return reinterpret_cast<uintptr_t>(pthread_self()); }

// macOS alone decides where threads run.
int available_cores() { return std::max(static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)), 1); }
CoreSet allowed_cores() { return {}; }
int this_core() { return -1; }
bool leave_core(int, int) { return false; }

void settle_thread(const char* name, const CoreSet&) { pthread_setname_np(name); }

void wait_on(std::atomic<uint32_t>& word, uint32_t seen) {
  os_sync_wait_on_address(&word, seen, sizeof(word), 0);
}

// Waking too many is harmless, and cheaper than a call for each.
void wake(std::atomic<uint32_t>& word, int most_threads) {
  (most_threads == 1 ? os_sync_wake_by_address_any : os_sync_wake_by_address_all)(&word,
                                                                                  sizeof(word), 0);
}

}  // namespace tensor::platform
