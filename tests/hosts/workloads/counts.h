/* A host's allocator, which counts what it hands out. */
#pragma once

#include <stdatomic.h>
#include <tensor.h>

typedef struct Counts {
  atomic_long allocations;
  atomic_long live_bytes;
  atomic_long peak_bytes;
} Counts;

/* `options`, with that allocator. */
tsr_context_options counted_in(Counts* counts, tsr_context_options options);
