/* One workload for each family of operations, for every kind of host to run. They reach the library
 * through its table, do no floating-point arithmetic of their own, and may run on any thread. */
#pragma once

#include <stdbool.h>
#include <tensor.h>

#include "scratch.h"

/* The side of the workloads' matrices. At THREADED, each family that can use workers does. */
enum { SMALL = 24, THREADED = 256, LARGE = 1030 };

typedef struct Outcome {
  uint64_t hash;     /* of every result */
  tsr_status status; /* of the first call that failed */
  char message[256];
} Outcome;

/* Whether both succeeded, with the same results, and if not, why. */
bool is_same(const Outcome* got, const Outcome* usual);
const char* difference(const Outcome* got, const Outcome* usual);

enum { MOST_TENSORS = 64 };

/* What the workloads read. They never change it, so threads may share it. */
typedef struct Operands {
  const tsr_api* tsr;
  int64_t side;
  tsr_tensor* matrix;  /* float64 [side, side], with a dominant diagonal */
  tsr_tensor* vector;  /* the same elements */
  tsr_tensor* singles; /* float32 [side, side] of small integers, which any backend sums exactly */
  tsr_tensor* indices; /* int64 [side, side], each below `side` */
  tsr_tensor* bands;   /* the matrix's five, by row */
  tsr_tensor* awkward; /* a column of zeros, denormals, huge values, infinities and NaN */
  tsr_sparse* sparse;
  tsr_factor* lu;
  tsr_factor* banded_lu;
  tsr_program* program;
  tsr_tensor* held[MOST_TENSORS];
  Outcome outcome; /* of making them */
} Operands;

void operands_create(Operands* in, const tsr_api* tsr, tsr_context* context, int64_t side);
void operands_release(Operands* in);

typedef struct Run Run;

enum { USES_WORKERS = 1, USES_MALLOC = 2 };

typedef struct Family {
  const char* name;
  void (*workload)(Run* run);
  unsigned traits;
} Family;

enum { FAMILY_COUNT = 22 };
extern const Family FAMILIES[FAMILY_COUNT];

/* Called just before and just after each `_into` call that has already run once. */
typedef void (*WarmCallHook)(const char* function, bool starting);

/* `hook` may be NULL. */
Outcome run_family(const Family* family, const Operands* operands, tsr_context* context,
                   WarmCallHook hook);
