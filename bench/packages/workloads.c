/* workloads LIBRARY prints the best time of each core workload. It is plain C, to run under musl
 * too. */
#include <stdio.h>
#include <stdlib.h>

#include "support.h"

enum { SIDE = 500, SIZE = SIDE * SIDE, BANDS = 4, ENTRIES = SIZE / 10, MICROSECONDS_EACH = 30000 };

static tsr_rng* rng;
static tsr_tensor *square, *row, *tall, *short_row, *result, *tall_result;
static tsr_tensor *bands, *long_bands, *column, *pairs;
static tsr_sparse* sparse;

/* An error is checked before `made` is read. */
static void drop(tsr_error* error, tsr_tensor** made) {
  must(error);
  tsr->release(*made);
}

static void create_and_draw(void) {
  tsr_tensor* x = NULL;
  must(tsr->from_buffer(NULL, TSR_FLOAT32, 2, tsr->shape(square), tsr->data(square),
                        SIZE * sizeof(float), &x));
  drop(tsr->fill_normal(NULL, rng, 0, 1, x), &x);
}

static void broadcast_and_reduce(void) {
  tsr_tensor* x = NULL;
  must(tsr->binary_into(NULL, TSR_ADD, square, row, result));
  must(tsr->binary_into(NULL, TSR_ADD, tall, short_row, tall_result));
  for (int32_t axis = 0; axis < 2; ++axis) {
    drop(tsr->reduce(NULL, TSR_SUM, square, 1, &axis, 0, &x), &x);
    drop(tsr->reduce(NULL, TSR_SUM, tall, 1, &axis, 0, &x), &x);
  }
}

static void solve_banded(void) {
  tsr_tensor* x = NULL;
  drop(tsr->banded_triangular_solve(NULL, bands, TSR_BANDS_BY_ROW, square, TSR_LOWER, &x), &x);
  drop(tsr->banded_triangular_solve(NULL, long_bands, TSR_BANDS_BY_ROW, column, TSR_LOWER, &x), &x);
}

static void multiply_sparse(void) {
  tsr_sparse* product = NULL;
  must(tsr->sparse_dense_binary(NULL, TSR_MULTIPLY, sparse, square, &product));
  tsr->sparse_release(product);
}

static void view_as_complex(void) {
  for (int i = 0; i < 1000; ++i) {
    tsr_tensor* numbers = NULL;
    tsr_tensor* x = NULL;
    must(tsr->view_as_complex(pairs, &numbers));
    drop(tsr->imag(numbers, &x), &x);
    tsr->release(numbers);
  }
}

static tsr_tensor* noise(int64_t rows, int64_t columns) {
  tsr_tensor* x = new_matrix(TSR_FLOAT32, rows, columns);
  must(tsr->fill_normal(NULL, rng, 0, 0.1, x));
  return x;
}

static tsr_tensor* dominant_bands(int64_t order) {
  tsr_tensor* x = noise(BANDS, order);
  for (int64_t i = 0; i < order; ++i) ((float*)tsr->data(x))[i] = 1;
  return x;
}

static void make_operands(void) {
  must(tsr->rng_create(NULL, 1, 0, &rng));
  square = noise(SIDE, SIDE);
  result = noise(SIDE, SIDE);
  row = noise(1, SIDE);
  tall = noise(SIZE / 3, 3);
  tall_result = noise(SIZE / 3, 3);
  short_row = noise(1, 3);
  bands = dominant_bands(SIDE);
  long_bands = dominant_bands(ENTRIES);
  column = noise(ENTRIES, 1);
  pairs = noise(SIDE, 2);

  tsr_tensor* indices = new_matrix(TSR_INT64, ENTRIES, 2);
  int64_t* at = tsr->data(indices);
  for (int64_t i = 0; i < ENTRIES; ++i) {
    const int64_t place = 10 * i + i * i % 7;
    at[2 * i] = place / SIDE;
    at[2 * i + 1] = place % SIDE;
  }
  tsr_tensor* values = NULL;
  must(tsr->reshape(NULL, column, 1, (int64_t[]){-1}, 0, &values));
  must(tsr->sparse_from_coo(NULL, indices, keep(values), 2, tsr->shape(square), &sparse));
}

static void measure(const char* name, void (*work)(void)) {
  double best = 0;
  double now = microseconds();
  for (const double end = now + MICROSECONDS_EACH; now < end;) {
    const double start = now;
    work();
    now = microseconds();
    if (best == 0 || now - start < best) best = now - start;
  }
  printf("%s\t%.2f\n", name, best);
}

int main(int argc, char** argv) {
  if (argc != 2) return EXIT_FAILURE;
  load_library(argv[1]);
  make_operands();
  measure("creation and random numbers", create_and_draw);
  measure("broadcasting and reducing", broadcast_and_reduce);
  measure("banded solves", solve_banded);
  measure("sparse with dense", multiply_sparse);
  measure("complex views", view_as_complex);
  tsr->sparse_release(sparse);
  tsr->rng_release(rng);
  unload_library();
  return EXIT_SUCCESS;
}
