/* How a workload calls the library. After a failure it goes on with NULL handles, which are errors
 * too, and only the first is noted. The macros need a `Run* run` in scope. */
#pragma once

#include "workloads.h"

struct Run {
  const tsr_api* tsr;
  tsr_context* context;
  const Operands* in;
  WarmCallHook hook;
  Outcome outcome;
  tsr_tensor* out;
  tsr_tensor* held[MOST_TENSORS];
  int held_count;
};

/* Notes and releases an error. Returns whether there was none. */
bool note(Run* run, tsr_error* error);

void hash_text(Run* run, const char* text);

/* Holds `run->out` until the run ends or MOST_TENSORS later ones have been made. */
tsr_tensor* hold(Run* run, tsr_error* error);

/* Both need a contiguous tensor. */
tsr_tensor* hash_tensor(Run* run, tsr_tensor* x);
void hash_and_release_sparse(Run* run, tsr_sparse* sparse);

#define CALL(function, ...) note(run, run->tsr->function(run->context, __VA_ARGS__))
#define VIEW(function, ...) hold(run, run->tsr->function(__VA_ARGS__, &run->out))
#define MAKE(function, ...) hash_tensor(run, VIEW(function, run->context, __VA_ARGS__))

/* A function that writes to `result`, and for a hook once more. */
#define WRITE(result, function, ...)     \
  do {                                   \
    CALL(function, __VA_ARGS__, result); \
    hash_tensor(run, result);            \
    if (run->hook == NULL) break;        \
    run->hook(#function, true);          \
    CALL(function, __VA_ARGS__, result); \
    run->hook(#function, false);         \
  } while (false)

/* A function, and then its `_into` form. */
#define BOTH(function, ...)                         \
  do {                                              \
    tsr_tensor* made = MAKE(function, __VA_ARGS__); \
    WRITE(made, function##_into, __VA_ARGS__);      \
  } while (false)

#define SHAPE(...) sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t), ((int64_t[]){__VA_ARGS__})
#define AXIS(axis) 1, ((int32_t[]){axis})
#define ALL_AXES TSR_ALL_AXES, NULL
