#include <cstring>

#include "platform/platform.h"
#include "platform/windows/win32.h"

namespace tensor::platform {

// Windows never promises more memory than it has, so a page must be committed before its first
// touch.
std::byte* map_pages(size_t bytes, Commitment /*commitment*/) {
  return static_cast<std::byte*>(
      VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE));
}

// Large pages need a privilege, and are locked in memory.
void advise_huge_pages(std::byte* /*pages*/, size_t /*bytes*/, bool /*wanted*/) {}

// They stay committed, since committing them again could be refused. Unlocking pages that are not
// locked takes them out of the working set.
void discard_pages(std::byte* pages, size_t bytes) {
  std::memset(pages, 0, bytes);
  VirtualUnlock(pages, bytes);
}

void unmap_pages(std::byte* pages, size_t /*bytes*/) { VirtualFree(pages, 0, MEM_RELEASE); }

// Releasing a whole allocation is never refused.
void retry_refused_unmaps() {}

}  // namespace tensor::platform
