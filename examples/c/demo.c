/* The five workloads of libtensor, from plain C through dlopen. Each is checked by a plain loop.
 *
 * Usage: demo PATH/libtensor.so [FILE.npy]
 */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

/* A row-major float64 tensor. */
typedef struct {
  tsr_tensor* tensor;
  const double* values;
  int64_t rows;
  int64_t columns;
} Matrix;

static Matrix matrix_of(tsr_tensor* x) {
  return (Matrix){x, tsr->data(x), tsr->shape(x)[0], tsr->shape(x)[1]};
}

static bool close_to(double got, double expected, double tolerance) {
  return got == expected || fabs(got - expected) <= tolerance || (isnan(got) && isnan(expected));
}

/* Ends a job's line, whose result is already printed. */
static bool verdict(bool passed, double time) {
  printf("\n    check: %s, time: %.1f us\n", passed ? "ok" : "FAILED", time);
  return passed;
}

static tsr_tensor* normals(tsr_dtype dtype, int64_t rows, int64_t columns, uint64_t stream) {
  tsr_rng* rng = NULL;
  tsr_tensor* x = new_matrix(dtype, rows, columns);
  must(tsr->rng_create(NULL, 42, stream, &rng));
  must(tsr->fill_normal(NULL, rng, 0, 1, x));
  tsr->rng_release(rng);
  return x;
}

/* Any array as a matrix: its first axis gives the rows, and complex numbers take two columns. */
static Matrix load_matrix(const char* path) {
  tsr_tensor* x = NULL;
  must(tsr->load_npy(NULL, path, &x));
  if (tsr->size(keep(x)) == 0) {
    fprintf(stderr, "error: %s holds no elements\n", path);
    exit(EXIT_FAILURE);
  }
  const int64_t shape[] = {tsr->rank(x) > 0 ? tsr->shape(x)[0] : 1, -1};
  must(tsr->reshape(NULL, x, 2, shape, 0, &x));
  keep(x);
  if (tsr->dtype_of(x) == TSR_COMPLEX64 || tsr->dtype_of(x) == TSR_COMPLEX128) {
    must(tsr->view_as_real(x, &x));
    keep(x);
  }
  must(tsr->cast(NULL, x, TSR_FLOAT64, &x));
  must(tsr->reshape(NULL, keep(x), 2, shape, 0, &x));
  return matrix_of(keep(x));
}

static bool create_and_draw(Matrix x) {
  const int64_t size = x.rows * x.columns;
  const size_t bytes = (size_t)size * sizeof(double);
  tsr_tensor* copy = NULL;
  const double start = microseconds();
  must(tsr->from_buffer(NULL, TSR_FLOAT64, 2, tsr->shape(x.tensor), x.values, bytes, &copy));
  const Matrix noise = matrix_of(normals(TSR_FLOAT64, x.rows, x.columns, 1));
  const double time = microseconds() - start;

  double squares = 0;
  for (int64_t i = 0; i < size; ++i) squares += noise.values[i] * noise.values[i];
  const double variance = squares / (double)size;
  printf("1. creation and random numbers: a copy, and %" PRId64 " normals of variance %.4f", size,
         variance);
  const bool copied = memcmp(tsr->data(keep(copy)), x.values, bytes) == 0;
  return verdict(copied && close_to(variance, 1, 6 * sqrt(2 / (double)size)), time);
}

static bool centre_columns(Matrix x) {
  tsr_tensor* means = NULL;
  tsr_tensor* centred = NULL;
  const double start = microseconds();
  must(tsr->reduce(NULL, TSR_MEAN, x.tensor, 1, (int32_t[]){0}, 0, &means));
  must(tsr->binary(NULL, TSR_SUBTRACT, x.tensor, means, &centred));
  const double time = microseconds() - start;

  const double* mean = tsr->data(keep(means));
  const double* result = tsr->data(keep(centred));
  bool passed = true;
  for (int64_t column = 0; column < x.columns; ++column) {
    double sum = 0;
    double magnitude = 0;
    for (int64_t i = column; i < x.rows * x.columns; i += x.columns) {
      sum += x.values[i];
      magnitude += fabs(x.values[i]);
      passed &= close_to(result[i], x.values[i] - mean[column], 0);
    }
    passed &=
        isinf(magnitude) || close_to(mean[column], sum / (double)x.rows, magnitude * DBL_EPSILON);
  }
  printf("2. broadcasting and reducing: each column less its mean, the first being %.6g", mean[0]);
  return verdict(passed, time);
}

/* The filter 4 y[i] - 2 y[i-1] + y[i-2] = x[i], run down every column, is a banded solve. */
static bool filter_columns(Matrix x) {
  double taps[] = {4, -2, 1};
  tsr_tensor* bands = NULL;
  tsr_tensor* solution = NULL;
  must(tsr->wrap(NULL, TSR_FLOAT64, 2, (int64_t[]){3, x.rows}, (int64_t[]){1, 0}, taps,
                 sizeof(taps), 0, TSR_WRAP_READ_ONLY, NULL, NULL, &bands));
  const double start = microseconds();
  must(tsr->banded_triangular_solve(NULL, bands, TSR_BANDS_BY_ROW, x.tensor, TSR_LOWER, &solution));
  const double time = microseconds() - start;
  tsr->release(bands);

  const double* y = tsr->data(keep(solution));
  bool passed = true;
  for (int64_t i = 0; i < x.rows * x.columns; ++i) {
    const double above = i >= x.columns ? taps[1] * y[i - x.columns] : 0;
    const double further = i >= 2 * x.columns ? taps[2] * y[i - 2 * x.columns] : 0;
    const double tolerance = 1e-14 * (fabs(x.values[i]) + fabs(above) + fabs(further)) + DBL_MIN;
    /* Where a term overflows, the order of the operations decides what comes out. */
    passed &= !isfinite(tolerance) ||
              close_to(y[i], (x.values[i] - above - further) / taps[0], tolerance);
  }
  printf("3. banded solve: 3 bands, %" PRId64 " right-hand sides, last value %.6g", x.columns,
         y[x.rows * x.columns - 1]);
  return verdict(passed, time);
}

/* One stored entry in each row, of weight 2. */
static bool weigh_entries(Matrix x) {
  tsr_tensor* indices = new_matrix(TSR_INT64, x.rows, 2);
  int64_t* at = tsr->data(indices);
  for (int64_t row = 0; row < x.rows; ++row) {
    at[2 * row] = row;
    at[2 * row + 1] = row * 7 % x.columns;
  }
  tsr_tensor* weights = NULL;
  tsr_sparse* sparse = NULL;
  must(tsr->from_buffer(NULL, TSR_FLOAT64, 0, NULL, (double[]){2}, sizeof(double), &weights));
  must(tsr->broadcast_to(keep(weights), 1, &x.rows, &weights));
  must(tsr->sparse_from_coo(NULL, indices, keep(weights), 2, tsr->shape(x.tensor), &sparse));

  tsr_sparse* product = NULL;
  tsr_tensor* values = NULL;
  const double start = microseconds();
  must(tsr->sparse_dense_binary(NULL, TSR_MULTIPLY, sparse, x.tensor, &product));
  const double time = microseconds() - start;
  must(tsr->sparse_values(product, &values));
  tsr->sparse_release(product);
  tsr->sparse_release(sparse);

  const double* weighed = tsr->data(keep(values));
  bool passed = true;
  for (int64_t row = 0; row < x.rows; ++row) {
    passed &= close_to(weighed[row], 2 * x.values[row * x.columns + at[2 * row + 1]], 0);
  }
  printf("4. sparse times dense: %" PRId64 " stored entries, the first being %.6g", x.rows,
         weighed[0]);
  return verdict(passed, time);
}

static bool pair_up_elements(Matrix x) {
  const int64_t count = x.rows * x.columns / 2;
  tsr_tensor* view = NULL;
  tsr_tensor* numbers = NULL;
  const double start = microseconds();
  must(tsr->reshape(NULL, x.tensor, 1, (int64_t[]){-1}, TSR_NO_COPY, &view));
  must(tsr->slice(keep(view), 0, 0, 2 * count, 1, &view));
  must(tsr->reshape(NULL, keep(view), 2, (int64_t[]){count, 2}, TSR_NO_COPY, &view));
  must(tsr->view_as_complex(keep(view), &numbers));
  must(tsr->imag(keep(numbers), &view));
  const double time = microseconds() - start;

  const bool shared =
      tsr->size(keep(view)) == count && (count == 0 || tsr->data(view) == x.values + 1);
  tsr_string* text = NULL;
  must(tsr->slice(numbers, 0, 0, 2, 1, &view));
  must(tsr->to_string(NULL, keep(view), 0, &text));
  printf("5. views: five of them give %" PRId64 " complex numbers, from %s", count,
         tsr->string_text(text));
  tsr->string_release(text);
  return verdict(shared, time);
}

/* FNV-1a over a seeded fill, a broadcast add and a sum. It is the same on every machine. */
static uint64_t checksum(void) {
  tsr_tensor* steps[3] = {normals(TSR_FLOAT32, 512, 1000, 0)};
  must(tsr->binary(NULL, TSR_ADD, steps[0], normals(TSR_FLOAT32, 1, 1000, 1), &steps[1]));
  must(tsr->reduce(NULL, TSR_SUM, keep(steps[1]), 1, (int32_t[]){1}, 0, &steps[2]));
  keep(steps[2]);

  uint64_t hash = UINT64_C(0xcbf29ce484222325);
  for (int step = 0; step < 3; ++step) {
    const unsigned char* bytes = tsr->data(steps[step]);
    for (size_t i = 0; i < (size_t)tsr->size(steps[step]) * sizeof(float); ++i) {
      hash = (hash ^ bytes[i]) * UINT64_C(0x100000001b3);
    }
  }
  return hash;
}

int main(int argc, char** argv) {
  if (argc < 2 || argc > 3) {
    fprintf(stderr, "usage: %s PATH/libtensor.so [FILE.npy]\n", argv[0]);
    return EXIT_FAILURE;
  }
  load_library(argv[1]);
  const double start = microseconds();
  normals(TSR_FLOAT32, 1, 1000, 0);
  const double time = microseconds() - start;
  printf("libtensor %s on %s; the first 1000 normals after dlopen took %.1f us\n", tsr->version(),
         tsr->instruction_set(), time);

  const Matrix x =
      argc == 3 ? load_matrix(argv[2]) : matrix_of(normals(TSR_FLOAT64, 1000, 1000, 0));
  printf("working on %s, as %" PRId64 " x %" PRId64 " float64\n",
         argc == 3 ? argv[2] : "seeded normals", x.rows, x.columns);

  bool passed = create_and_draw(x);
  passed &= centre_columns(x);
  passed &= filter_columns(x);
  passed &= weigh_entries(x);
  passed &= pair_up_elements(x);
  printf("checksum: %016" PRIx64 "\n", checksum());
  unload_library();
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
