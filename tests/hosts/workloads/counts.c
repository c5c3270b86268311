#include "counts.h"

#include <stdlib.h>

static void* allocate(void* state, size_t bytes) {
  Counts* counts = state;
  ++counts->allocations;
  const long live = counts->live_bytes += (long)bytes;
  for (long peak = counts->peak_bytes; live > peak;) {
    if (atomic_compare_exchange_weak(&counts->peak_bytes, &peak, live)) break;
  }
  return malloc(bytes);
}

static void deallocate(void* state, void* block, size_t bytes) {
  ((Counts*)state)->live_bytes -= (long)bytes;
  free(block);
}

tsr_context_options counted_in(Counts* counts, tsr_context_options options) {
  options.allocate = allocate;
  options.deallocate = deallocate;
  options.allocator_state = counts;
  return options;
}
