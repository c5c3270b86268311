#include "spy.h"

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

static _Thread_local Sightings seen;
static _Thread_local bool starved;

Sightings take_sightings(void) {
  const Sightings taken = seen;
  seen = (Sightings){0};
  return taken;
}

void starve(bool starving) { starved = starving; }

static bool grant(void) {
  ++seen.allocations;
  return !starved;
}

#pragma GCC visibility push(default)

/* dlsym may allocate, so these go to glibc's own names for them. */
void* __libc_malloc(size_t bytes);
void* __libc_calloc(size_t count, size_t bytes);
void* __libc_realloc(void* block, size_t bytes);
void __libc_free(void* block);

void* malloc(size_t bytes) { return grant() ? __libc_malloc(bytes) : NULL; }
void* calloc(size_t count, size_t bytes) { return grant() ? __libc_calloc(count, bytes) : NULL; }
void* realloc(void* block, size_t bytes) { return grant() ? __libc_realloc(block, bytes) : NULL; }

void free(void* block) {
  seen.frees += block != NULL;
  __libc_free(block);
}

/* Each of these takes at most seven integers or pointers and returns one, so on both of our
 * architectures one signature can pass any of them on. It is given the symbol's name by a label,
 * because compilers know some of the real signatures. */
typedef intptr_t Word;
typedef Word Function(Word, Word, Word, Word, Word, Word, Word);

#define COUNT(counter, name)                                                    \
  Function counted_##name __asm__(#name);                                       \
  Word counted_##name(Word a, Word b, Word c, Word d, Word e, Word f, Word g) { \
    static _Thread_local Function* next;                                        \
    if (next == NULL) *(void**)&next = dlsym(RTLD_NEXT, #name);                 \
    ++seen.counter;                                                             \
    return next(a, b, c, d, e, f, g);                                           \
  }

COUNT(allocations, aligned_alloc)
COUNT(allocations, memalign)
COUNT(allocations, posix_memalign)
COUNT(mappings, mmap)
COUNT(mappings, mmap64)
COUNT(mappings, mremap)
COUNT(mappings, munmap)
COUNT(mappings, madvise)
COUNT(locks, pthread_mutex_lock)
COUNT(locks, pthread_mutex_trylock)
COUNT(locks, pthread_mutex_timedlock)
COUNT(locks, pthread_rwlock_rdlock)
COUNT(locks, pthread_rwlock_wrlock)
COUNT(locks, pthread_spin_lock)
COUNT(locks, pthread_once)
COUNT(locks, pthread_create)
COUNT(locks, sem_wait)
COUNT(locks, sched_yield)
COUNT(locks, nanosleep)
COUNT(locks, syscall)

#pragma GCC visibility pop
