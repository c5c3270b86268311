#pragma once

// Between injection.cpp and the file for each system, which intercepts the library's requests.

#include <atomic>
#include <cstddef>

#include "injection.h"

namespace test {

// Counts a request, and says whether the plan is that it fails.
bool refuses(Resource resource);

// What resources_held returns.
extern std::atomic<int64_t> held;

// The C library's own.
void* real_malloc(size_t bytes);
void real_free(void* block);

// What stands in for them.
void* watched_malloc(size_t bytes);
void watched_free(void* block);

}  // namespace test
