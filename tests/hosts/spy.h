/* The test program stands in for the C library's allocators and locks, for everything that it
 * loads, and counts the calling thread's use of them. Sanitizers want to do the same. */
#pragma once

#include <stdbool.h>

typedef struct Sightings {
  long allocations; /* from malloc and its kin */
  long frees;
  long mappings; /* made or removed */
  long locks;    /* and waits, new threads and raw system calls, such as futex */
} Sightings;

/* What this thread has done since it last asked. */
Sightings take_sightings(void);

/* Makes malloc, calloc and realloc fail on this thread, or work again. */
void starve(bool starving);

static inline long total_of(Sightings seen) {
  return seen.allocations + seen.frees + seen.mappings + seen.locks;
}
