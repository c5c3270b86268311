#include <sys/mman.h>

#include <cstring>

#include "platform/platform.h"

namespace tensor::platform {

void advise_huge_pages(std::byte*, size_t, bool) {}

// madvise would leave the old contents readable.
void discard_pages(std::byte* pages, size_t bytes) {
  constexpr int kInPlace = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
  if (mmap(pages, bytes, PROT_READ | PROT_WRITE, kInPlace, -1, 0) == MAP_FAILED) {
    std::memset(pages, 0, bytes);
  }
}

}  // namespace tensor::platform
