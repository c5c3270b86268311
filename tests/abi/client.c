/* A program built from the frozen header, as one shipped earlier was, meets today's library. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "frozen/tensor.h"

#define CHECK(condition) check(condition, #condition)

static void check(int holds, const char* condition) {
  if (holds) return;
  fprintf(stderr, "false: %s\n", condition);
  exit(1);
}

static void* allocate(void* bytes_in_use, size_t bytes) {
  *(size_t*)bytes_in_use += bytes;
  return malloc(bytes);
}

static void deallocate(void* bytes_in_use, void* block, size_t bytes) {
  *(size_t*)bytes_in_use -= bytes;
  free(block);
}

static void the_table_has_each_function_in_its_place(const tsr_api* tsr) {
#define ENTRY(name) CHECK(tsr->name == tsr_##name);
#include "frozen_entries.inc"
}

static void a_description_fills_its_struct_and_no_more(const tsr_tensor* x) {
  tsr_description descriptions[2];
  memset(descriptions, 1, sizeof(descriptions));
  tsr_describe(x, descriptions);
  const tsr_description* it = descriptions;
  CHECK(it->dtype == TSR_FLOAT64 && it->rank == 2 && it->size == 6 && it->data == tsr_data(x));
  CHECK(it->is_writable == 1 && it->is_contiguous == 1);
  CHECK(it->shape[0] == 2 && it->shape[1] == 3 && it->strides[0] == 3 && it->strides[1] == 1);
  CHECK(descriptions[1].dtype == 0x01010101);
}

static void calls_mean_what_they_meant(const tsr_api* tsr, tsr_context* context) {
  const double values[] = {1, 2, 3, 4, 5, 6};
  double sums[2];
  tsr_tensor* x;
  tsr_tensor* totals;
  CHECK(!tsr->from_buffer(context, TSR_FLOAT64, 2, (int64_t[]){2, 3}, values, sizeof(values), &x));
  a_description_fills_its_struct_and_no_more(x);
  CHECK(!tsr->binary_into(context, TSR_MULTIPLY, x, x, x));
  CHECK(!tsr->reduce(context, TSR_SUM, x, 1, (int32_t[]){1}, TSR_KEEP_DIMS, &totals));
  CHECK(!tsr->to_buffer(context, totals, sums, sizeof(sums)));
  CHECK(tsr->rank(totals) == 2 && sums[0] == 14 && sums[1] == 77);
  tsr->release(totals);
  tsr->release(x);

  tsr_error* error = tsr->zeros(context, TSR_UINT8, 1, (int64_t[]){2 << 20}, &x);
  CHECK(tsr->error_status(error) == TSR_OUT_OF_MEMORY && x == NULL);
  tsr->error_release(error);
}

int main(void) {
  const tsr_api* tsr = tsr_get_api(TSR_API_VERSION);
  CHECK(tsr != NULL);
  the_table_has_each_function_in_its_place(tsr);

  /* Rubbish follows the options, where a later header has more of them. */
  size_t bytes_in_use = 0;
  tsr_context_options options[2];
  memset(options, 0xFF, sizeof(options));
  options[0] = (tsr_context_options){.struct_size = sizeof(options[0]),
                                     .threads = 3,
                                     .memory_limit = 1 << 20,
                                     .allocate = allocate,
                                     .deallocate = deallocate,
                                     .allocator_state = &bytes_in_use};
  tsr_context* context;
  CHECK(!tsr->context_create(options, &context));
  CHECK(tsr->context_threads(context) == 3 && bytes_in_use > 0);
  calls_mean_what_they_meant(tsr, context);
  tsr->context_release(context);
  CHECK(bytes_in_use == 0);
  return 0;
}
