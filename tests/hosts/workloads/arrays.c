/* The table of families, and the workloads on plain arrays. */
#include <string.h>

#include "families.h"

static void creation(Run* run) {
  const int64_t n = run->in->side;
  MAKE(ones, TSR_FLOAT16, SHAPE(n, n));
  MAKE(eye, TSR_COMPLEX64, n, n, 1);
  MAKE(arange, TSR_FLOAT32, 0.1, 70.3, 0.7);
  MAKE(linspace, TSR_FLOAT64, 0.1, 0.3, 4 * n * n, 0);
  MAKE(linspace, TSR_FLOAT64, 1e-310, 1e-308, n, 0);
  tsr_tensor* third = MAKE(number, TSR_FLOAT64, &(double){0.3});
  tsr_tensor* full = MAKE(full, TSR_FLOAT32, SHAPE(3), third);
  note(run, run->tsr->set_element(SHAPE(1), TSR_FLOAT64, &(double){1e-40}, full));
  hash_tensor(run, full);
}

static void copies(Run* run) {
  const Operands* in = run->in;
  tsr_tensor* turned = VIEW(permute, in->matrix, ALL_AXES);
  BOTH(copy, turned);
  MAKE(copy, VIEW(broadcast_to, in->matrix, SHAPE(3, in->side, in->side)));
  for (tsr_dtype dtype = TSR_BOOL; dtype <= TSR_COMPLEX128; ++dtype) {
    tsr_tensor* cast = MAKE(cast, VIEW(slice, in->awkward, 0, 0, -1, 1), dtype);
    tsr_tensor* back = MAKE(cast, cast, TSR_COMPLEX64);
    WRITE(back, cast_into, cast);
  }
}

static void arithmetic(Run* run) {
  const Operands* in = run->in;
  tsr_tensor* row = VIEW(select, in->singles, 0, 1);
  tsr_tensor* turned = VIEW(permute, in->singles, ALL_AXES);
  BOTH(binary, TSR_DIVIDE, in->singles, row);
  BOTH(binary, TSR_ADD, turned, in->matrix);
  BOTH(binary_scalar, TSR_MULTIPLY, in->singles, TSR_FLOAT64, &(double){1e-40}, 0);
  BOTH(unary, TSR_TANH, in->singles);
  BOTH(where, in->indices, in->singles, row);
  BOTH(clip, turned, row, NULL);
}

/* Every operation that a dtype has, on the values that raise floating-point exceptions. */
static void special_values(Run* run) {
  for (tsr_dtype dtype = TSR_FLOAT32; dtype <= TSR_COMPLEX128; ++dtype) {
    const bool is_complex = dtype >= TSR_COMPLEX64;
    for (int32_t op = TSR_NEGATIVE; op <= TSR_LOGICAL_XOR; ++op) {
      if (op == TSR_BITWISE_INVERT) op = TSR_ADD;
      tsr_tensor* x = MAKE(cast, run->in->awkward, dtype);
      if (is_complex) CALL(copy_into, VIEW(flip, run->in->awkward, ALL_AXES), VIEW(imag, x));
      tsr_tensor* y = VIEW(permute, x, ALL_AXES);
      tsr_error* error = op < TSR_ADD ? run->tsr->unary(run->context, op, x, &run->out)
                                      : run->tsr->binary(run->context, op, x, y, &run->out);
      if (is_complex && run->tsr->error_status(error) == TSR_UNSUPPORTED_DTYPE) {
        run->tsr->error_release(error);
      } else {
        hash_tensor(run, hold(run, error));
      }
    }
  }
}

static void reductions(Run* run) {
  const Operands* in = run->in;
  for (tsr_reduce_op op = TSR_SUM; op <= TSR_ARGMIN; ++op) {
    BOTH(reduce, op, in->matrix, AXIS(op % 2), 0);
    BOTH(reduce, op, in->awkward, ALL_AXES, 0);
  }
  MAKE(cumulative_prod, in->matrix, 1, 0);
  MAKE(std, in->singles, AXIS(0), 1, 0);
  MAKE(vector_norm, in->matrix, ALL_AXES, 2.5, 0);
  MAKE(matrix_norm, in->matrix, TSR_NORM_FROBENIUS, 0);
  MAKE(cumulative_sum, in->matrix, 0, 0);
  MAKE(diff, in->singles, 2, 1);
  MAKE(bincount, MAKE(reshape, in->indices, SHAPE(-1), 0), in->vector, 0);
}

static void arranging(Run* run) {
  const Operands* in = run->in;
  MAKE(concat, 2, (const tsr_tensor*[]){in->matrix, in->singles}, 1);
  MAKE(roll, in->singles, 5, 1);
  MAKE(tile, in->bands, SHAPE(3, 2));
  MAKE(repeat, in->bands, VIEW(select, in->indices, 0, 0), 1);
  MAKE(pad, in->singles, SHAPE(3), TSR_PAD_REFLECT, NULL);
  MAKE(tril, in->singles, 1);
}

static void indexing(Run* run) {
  const Operands* in = run->in;
  tsr_tensor* order = VIEW(select, in->indices, 0, 0);
  tsr_tensor* taken = MAKE(take, in->matrix, order, 1);
  CALL(scatter_add, order, in->singles, 0, taken);
  CALL(put_along_axis, in->indices, MAKE(take_along_axis, in->matrix, in->indices, 0), 1, taken);
  tsr_tensor* mask = MAKE(binary, TSR_LESS, in->matrix, taken);
  CALL(mask_assign, mask, MAKE(mask_select, in->singles, mask), taken);
  MAKE(nonzero, mask);
  hash_tensor(run, taken);
}

static void sorting(Run* run) {
  const Operands* in = run->in;
  MAKE(searchsorted, MAKE(sort, in->vector, 0, 0), in->singles, 0);
  MAKE(argsort, in->singles, 0, TSR_DESCENDING);
  MAKE(sort, in->awkward, 0, 0);
  MAKE(top_k, in->matrix, 3, 1, 0, NULL);
  MAKE(unique, in->indices, NULL, NULL, NULL);
}

static void random_numbers(Run* run) {
  tsr_tensor* many = MAKE(copy, run->in->matrix);
  tsr_tensor* few = VIEW(select, many, 0, 0);
  tsr_tensor* counts = MAKE(zeros, TSR_INT32, SHAPE(run->in->side));
  tsr_rng* rng = NULL;
  CALL(rng_create, 7, 1, &rng);
  WRITE(many, fill_normal, rng, 0, 1e-306); /* some are denormal */
  WRITE(few, fill_uniform, rng, 1e-310, 1e-308);
  WRITE(few, fill_truncated_normal, rng, 0, 1, 4, 40);
  WRITE(few, fill_exponential, rng, 0.3);
  WRITE(few, fill_bernoulli, rng, 0.3);
  WRITE(few, fill_gamma, rng, 1e-3, 2);
  WRITE(few, fill_beta, rng, 0.3, 7);
  tsr_tensor* pairs = MAKE(zeros, TSR_FLOAT32, SHAPE(run->in->side, 2));
  tsr_tensor* identity = MAKE(eye, TSR_FLOAT64, 2, 2, 0);
  tsr_tensor* centre = VIEW(select, identity, 0, 0);
  WRITE(pairs, fill_multivariate_normal, rng, centre, identity);
  WRITE(counts, fill_poisson, rng, 123.4);
  WRITE(counts, fill_binomial, rng, 1000, 0.3);
  WRITE(counts, fill_integers, rng, -5, 1000, 0);
  WRITE(counts, fill_permutation, rng);
  tsr_tensor* weights = VIEW(select, run->in->singles, 0, 0);
  WRITE(counts, fill_categorical, rng, weights);
  run->tsr->rng_release(rng);
}

static void programs(Run* run) {
  const tsr_tensor* inputs[] = {run->in->matrix, run->in->singles};
  BOTH(program_run, run->in->program, 2, inputs);

  enum { NESTING = 60 };
  char source[256] = "";
  for (int level = 0; level < NESTING; ++level) strcat(source, "-(");
  strcat(source, "x * 0.1 + 2 ** 0.5 / 3 + 1e-320");
  memset(source + strlen(source), ')', NESTING);
  tsr_program* nested = NULL;
  CALL(program_compile, source, 1, (const char*[]){"x"}, &nested);
  BOTH(program_run, nested, 1, inputs);
  run->tsr->program_release(nested);
}

const Family FAMILIES[FAMILY_COUNT] = {{"creation", creation, USES_WORKERS},
                                       {"copies", copies, USES_WORKERS},
                                       {"arithmetic", arithmetic, USES_WORKERS},
                                       {"special values", special_values, USES_MALLOC},
                                       {"reductions", reductions, USES_WORKERS},
                                       {"arranging", arranging, USES_WORKERS},
                                       {"indexing", indexing, USES_WORKERS},
                                       {"sorting", sorting, USES_WORKERS},
                                       {"random numbers", random_numbers, USES_WORKERS},
                                       {"programs", programs, USES_WORKERS},
                                       {"products", products, USES_WORKERS},
                                       {"triangular systems", triangular_systems, USES_WORKERS},
                                       {"banded systems", banded_systems, USES_WORKERS},
                                       {"dense systems", dense_systems, USES_WORKERS},
                                       {"decompositions", decompositions, USES_WORKERS},
                                       {"sparse tensors", sparse_tensors, USES_WORKERS},
                                       {"transforms", transforms, USES_WORKERS},
                                       {"texts", texts, 0},
                                       {"plain files", plain_files, 0},
                                       {"archives", archives, 0},
                                       {"exchange", exchange, USES_MALLOC},
                                       {"errors", errors, USES_MALLOC}};
