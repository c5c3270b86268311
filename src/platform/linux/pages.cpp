#include <sys/mman.h>

#include <cstring>

#include "platform/linux/kernel.h"
#include "platform/platform.h"

namespace tensor::platform {

void advise_huge_pages(std::byte* pages, size_t bytes, bool wanted) {
  madvise(pages, bytes, wanted ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

// A host may have locked all of its memory.
void discard_pages(std::byte* pages, size_t bytes) {
  if (madvise(pages, bytes, MADV_DONTNEED) != 0 && madvise(pages, bytes, kDiscardLocked) != 0) {
    std::memset(pages, 0, bytes);
  }
}

}  // namespace tensor::platform
