#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <new>

#include "platform/platform.h"

namespace tensor::platform {
namespace {

// Linux refuses to split a mapping once the process has as many as it may. This lies at the start
// of the pages that it describes, since no other memory may be had just then.
struct Refusal {
  size_t bytes;
  Refusal* next;
};

// It is only ever added to or taken whole, which needs no lock.
constinit std::atomic<Refusal*> refusals = nullptr;

void remember(Refusal* refusal) {
  refusal->next = refusals.load();
  while (!refusals.compare_exchange_weak(refusal->next, refusal)) continue;
}

}  // namespace

std::byte* map_pages(size_t bytes, Commitment commitment) {
  const size_t slack = bytes >= kHugePage ? kHugePage : 0;
  const int flags =
      MAP_PRIVATE | MAP_ANONYMOUS | (commitment == Commitment::at_once ? 0 : MAP_NORESERVE);
  void* mapping = mmap(nullptr, bytes + slack, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  auto* start = static_cast<std::byte*>(mapping);
  if (slack == 0) return start;

  const size_t head = -reinterpret_cast<uintptr_t>(start) % kHugePage;
  if (head != 0) unmap_pages(start, head);
  unmap_pages(start + head + bytes, slack - head);
  return start + head;
}

void unmap_pages(std::byte* pages, size_t bytes) {
  if (munmap(pages, bytes) == 0) return retry_refused_unmaps();
  // Written first, because that may bring in a whole huge page.
  auto* refusal = new (pages) Refusal{bytes, nullptr};
  const auto page = static_cast<size_t>(getpagesize());
  discard_pages(pages + page, bytes - page);
  remember(refusal);
}

void retry_refused_unmaps() {
  if (refusals.load(std::memory_order_relaxed) == nullptr) return;
  for (Refusal* refusal = refusals.exchange(nullptr); refusal != nullptr;) {
    Refusal* next = refusal->next;
    if (munmap(refusal, refusal->bytes) != 0) remember(refusal);
    refusal = next;
  }
}

}  // namespace tensor::platform
