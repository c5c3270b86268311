#include <sys/mman.h>

#include <cstring>

#include "platform/linux/kernel.h"
#include "platform/platform.h"

namespace tensor::platform {

void advise_huge_pages(std::byte* pages, size_t bytes, bool wanted) {
  madvise(pages, bytes, wanted ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

// A host may have locked all of its memory. The advice for that is too new to trust for zeros:
// emulators accept it and do nothing.
void discard_pages(std::byte* pages, size_t bytes) {
  if (madvise(pages, bytes, MADV_DONTNEED) == 0) return;
  std::memset(pages, 0, bytes);
  madvise(pages, bytes, kDiscardLocked);
}

}  // namespace tensor::platform
