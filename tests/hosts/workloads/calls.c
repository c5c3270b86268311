#include "calls.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15;
  return hash ^ hash >> 32;
}

bool note(Run* run, tsr_error* error) {
  if (error == NULL) return true;
  if (run->outcome.status == TSR_OK) {
    run->outcome.status = run->tsr->error_status(error);
    snprintf(run->outcome.message, sizeof(run->outcome.message), "%s",
             run->tsr->error_message(error));
  }
  run->tsr->error_release(error);
  return false;
}

void hash_text(Run* run, const char* text) {
  for (; *text != '\0'; ++text) run->outcome.hash = mix(run->outcome.hash, (uint8_t)*text);
}

tsr_tensor* hold(Run* run, tsr_error* error) {
  if (!note(run, error)) return NULL;
  tsr_tensor** slot = &run->held[run->held_count++ % MOST_TENSORS];
  run->tsr->release(*slot);
  return *slot = run->out;
}

/* Every NaN counts as the same one, since its sign and payload are not promised. Sanitizers need
 * not watch this: most of their time would go here. */
__attribute__((no_sanitize("thread"))) tsr_tensor* hash_tensor(Run* run, tsr_tensor* x) {
  const tsr_dtype dtype = run->tsr->dtype_of(x);
  const size_t bytes = run->tsr->size(x) * run->tsr->dtype_size(dtype);
  const void* data = run->tsr->data(x);
  uint64_t sum = 0;
  if (dtype == TSR_FLOAT64 || dtype == TSR_COMPLEX128 || dtype == TSR_INT64) {
    for (size_t i = 0; i < bytes / 8; ++i) {
      const uint64_t word = ((const uint64_t*)data)[i];
      sum += mix(i, dtype != TSR_INT64 && word << 1 > 0xFFE0000000000000 ? UINT64_MAX : word);
    }
  } else if (dtype == TSR_FLOAT32 || dtype == TSR_COMPLEX64) {
    for (size_t i = 0; i < bytes / 4; ++i) {
      const uint32_t word = ((const uint32_t*)data)[i];
      sum += mix(i << 32, word << 1 > 0xFF000000 ? UINT32_MAX : word);
    }
  } else {
    for (size_t i = 0; i < bytes; ++i) sum += mix(i << 8, ((const uint8_t*)data)[i]);
  }
  run->outcome.hash = mix(mix(run->outcome.hash, bytes), sum);
  return x;
}

void hash_and_release_sparse(Run* run, tsr_sparse* sparse) {
  hash_tensor(run, VIEW(sparse_values, sparse));
  MAKE(copy, VIEW(sparse_indices, sparse));
  run->tsr->sparse_release(sparse);
}

Outcome run_family(const Family* family, const Operands* operands, tsr_context* context,
                   WarmCallHook hook) {
  Run run = {.tsr = operands->tsr, .context = context, .in = operands, .hook = hook};
  family->workload(&run);
  run.tsr->release_many(MOST_TENSORS, run.held);
  return run.outcome;
}

bool is_same(const Outcome* got, const Outcome* usual) {
  return got->status == TSR_OK && usual->status == TSR_OK && got->hash == usual->hash;
}

const char* difference(const Outcome* got, const Outcome* usual) {
  if (got->status != TSR_OK) return got->message;
  return usual->status != TSR_OK ? usual->message : "the results differ";
}

static void make_tensors(Run* run, Operands* in) {
  static const double AWKWARD[] = {
      0.0, -0.0, DBL_TRUE_MIN, -DBL_MIN, FLT_TRUE_MIN, 1e-20,    0.1,      -1,        1,
      2.5, -800, 1e22,         3e38,     1e300,        -DBL_MAX, INFINITY, -INFINITY, NAN};
  const int64_t n = in->side;
  in->awkward = MAKE(from_buffer, TSR_FLOAT64, SHAPE(sizeof(AWKWARD) / sizeof(double), 1), AWKWARD,
                     sizeof(AWKWARD));
  in->matrix = MAKE(zeros, TSR_FLOAT64, SHAPE(n, n));
  in->singles = MAKE(zeros, TSR_FLOAT32, SHAPE(n, n));
  in->indices = MAKE(zeros, TSR_INT64, SHAPE(n, n));

  tsr_rng* rng = NULL;
  CALL(rng_create, 1, 0, &rng);
  CALL(fill_uniform, rng, -1, 1, in->matrix);
  CALL(fill_integers, rng, 1, 8, 0, in->singles);
  CALL(fill_integers, rng, 0, n, 0, in->indices);
  run->tsr->rng_release(rng);

  in->vector = MAKE(reshape, in->matrix, SHAPE(-1), 0);
  tsr_tensor* diagonal = VIEW(slice, in->vector, 0, 0, n * n, n + 1);
  CALL(binary_scalar_into, TSR_ADD, diagonal, TSR_INT64, &n, 0, diagonal);
  in->bands = MAKE(banded_from_dense, in->matrix, TSR_BANDS_BY_ROW, 2, 2);
}

void operands_create(Operands* in, const tsr_api* tsr, tsr_context* context, int64_t side) {
  *in = (Operands){.tsr = tsr, .side = side};
  Run* run = &(Run){.tsr = tsr, .context = context};
  make_tensors(run, in);

  const int64_t entries = side * side / 4;
  tsr_tensor* pairs = MAKE(reshape, in->indices, SHAPE(-1, 2), 0);
  pairs = VIEW(slice, pairs, 0, 0, entries, 1);
  CALL(sparse_from_coo, pairs, VIEW(slice, in->vector, 0, 0, entries, 1), SHAPE(side, side),
       &in->sparse);
  CALL(lu, in->matrix, 0, &in->lu);
  CALL(banded_lu, in->bands, TSR_BANDS_BY_ROW, 2, 0, &in->banded_lu);
  CALL(program_compile, "mean(maximum(1.5 * exp(x / 3e2) - y, 0.1), axis=0)", 2,
       (const char*[]){"x", "y"}, &in->program);

  for (int i = 0; i < MOST_TENSORS; ++i) in->held[i] = run->held[i];
  in->outcome = run->outcome;
}

void operands_release(Operands* in) {
  in->tsr->release_many(MOST_TENSORS, in->held);
  in->tsr->sparse_release(in->sparse);
  in->tsr->factor_release(in->lu);
  in->tsr->factor_release(in->banded_lu);
  in->tsr->program_release(in->program);
}
