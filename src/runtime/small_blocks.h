#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdlib>

namespace tensor {

// Stands before malloc, and keeps a few freed blocks of each size. It takes no lock, so a fork
// cannot catch it held.
class SmallBlockCache {
 public:
  static constexpr size_t kLargestBlock = size_t{128} << 10;
  static constexpr size_t kKeptOfEachSize = 8;

  // Returns null when malloc does.
  void* allocate(size_t bytes);
  void deallocate(void* block, size_t bytes);
  void trim();

 private:
  // Four sizes to each power of two, from 64 bytes.
  static constexpr size_t kSizes = 45;

  struct alignas(64) Shelf : std::array<std::atomic<void*>, kKeptOfEachSize> {};
  std::array<Shelf, kSizes> shelves_{};
};

// musl's malloc gives pages back to the system as soon as they are free, and takes a lock. Calls
// that make small results ran up to 4 times slower on it. Others have caches of their own.
#if defined(__linux__) && !defined(__GLIBC__)
inline constinit SmallBlockCache small_blocks;
inline void* allocate_small(size_t bytes) { return small_blocks.allocate(bytes); }
inline void deallocate_small(void* block, size_t bytes) { small_blocks.deallocate(block, bytes); }
inline void trim_small_blocks() { small_blocks.trim(); }
#else
inline void* allocate_small(size_t bytes) { return std::malloc(bytes); }
inline void deallocate_small(void* block, size_t /*bytes*/) { std::free(block); }
inline void trim_small_blocks() {}
#endif

}  // namespace tensor
