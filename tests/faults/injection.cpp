#include "injection.h"

#include <new>

#include "requests.h"

namespace test {
namespace {

Fault planned;
std::atomic<bool> started = false;
std::atomic<int64_t> requests = 0;

void* allocate(void*, size_t bytes) {
  if (refuses(Resource::host_memory)) return nullptr;
  held += static_cast<int64_t>(bytes);
  return real_malloc(bytes);
}

void deallocate(void*, void* block, size_t bytes) {
  held -= static_cast<int64_t>(bytes);
  real_free(block);
}

}  // namespace

std::atomic<int64_t> held = 0;

const tsr_context_options kInjectedOptions{.struct_size = sizeof(tsr_context_options),
                                           .threads = 4,
                                           .backend = TSR_BACKEND_BUILT_IN,
                                           .allocate = allocate,
                                           .deallocate = deallocate};

tsr_context_options host_options(int32_t threads) {
  tsr_context_options options = kInjectedOptions;
  options.threads = threads;
  options.parallel_for = [](void*, int32_t count, tsr_task task, void* argument) {
    for (int32_t index = 0; index < count; ++index) task(argument, index);
  };
  return options;
}

void start(const Fault& fault) {
  planned = fault;
  requests = 0;
  started = true;
}

int64_t stop() {
  started = false;
  return requests;
}

int64_t resources_held() {
  tsr_context_trim(nullptr);
  return held;
}

bool refuses(Resource resource) {
  if (!started || resource != planned.resource) return false;
  const int64_t request = requests++;
  return request == planned.first || (request > planned.first && planned.lasts);
}

void* watched_malloc(size_t bytes) {
  if (refuses(Resource::system_memory)) return nullptr;
  void* block = real_malloc(bytes);
  if (block != nullptr) ++held;
  return block;
}

void watched_free(void* block) {
  if (block != nullptr) --held;
  real_free(block);
}

}  // namespace test

void* operator new(size_t bytes, const std::nothrow_t&) noexcept {
  return test::watched_malloc(bytes);
}

void* operator new(size_t bytes) {
  void* block = test::watched_malloc(bytes);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept { test::watched_free(block); }
void operator delete(void* block, size_t) noexcept { test::watched_free(block); }
