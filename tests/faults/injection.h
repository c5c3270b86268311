#pragma once

// Makes the Nth request for a resource fail.

#include <tensor.h>

#include <cstdint>

namespace test {

enum class Resource : uint8_t {
  host_memory,    // the allocator of kInjectedOptions
  system_memory,  // malloc, operator new, pages and a thread's stack
  disk,           // opening, reading, writing, syncing, closing and renaming
};

struct Fault {
  static constexpr int64_t kNever = INT64_MAX;

  Resource resource;
  int64_t first = kNever;  // counting from 0
  bool lasts = false;      // whether all later requests fail too
};

void start(const Fault& fault);

// Returns how many requests there were since the start.
int64_t stop();

// The bytes of host memory and of pages, plus the blocks and descriptors, that have not been given
// back.
int64_t resources_held();

// From now on, no file can grow beyond this.
void limit_file_size(uint64_t bytes);

// Whether the system wants paths in another encoding, which takes memory that is not the host's.
extern const bool kPathsAreConverted;

// Four threads, and the allocator.
extern const tsr_context_options kInjectedOptions;

// The same, but threads take turns, which makes each run's requests the same.
tsr_context_options host_options(int32_t threads);

}  // namespace test
