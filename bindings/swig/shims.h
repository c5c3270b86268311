/* Forms of the C functions that take structs, callbacks or pointers to scalars, with plain
 * arguments in their place. They are compiled into each binding, so libtensor.so does not export
 * them. */
#ifndef TENSOR_SHIMS_H
#define TENSOR_SHIMS_H

#include <string.h>
#include <tensor.h>

static inline tsr_error* shim_context_create(int32_t threads, tsr_backend backend,
                                             int32_t cache_mebibytes, uint64_t memory_limit,
                                             tsr_context** out) {
  const tsr_context_options options = {sizeof(options), threads, backend, cache_mebibytes,
                                       memory_limit};
  return tsr_context_create(&options, out);
}

/* A monitor lets any thread follow and cancel long calls. They report to two atomic words, so that
 * C never calls into a runtime. It owns the watching context, which therefore cannot outlive those
 * words: hold the monitor in use during a call, as any other handle. */
typedef struct shim_monitor shim_monitor;

#ifndef SWIG
struct shim_monitor {
  int32_t cancelled;
  double fraction;
  tsr_context* context;
  tsr_tensor* storage; /* holds this struct, so that running out of memory is an ordinary error */
};

static inline int32_t shim_report(void* state, double fraction) {
  shim_monitor* monitor = (shim_monitor*)state;
  __atomic_store(&monitor->fraction, &fraction, __ATOMIC_RELAXED);
  return __atomic_load_n(&monitor->cancelled, __ATOMIC_RELAXED);
}
#endif

static inline void shim_monitor_release(shim_monitor* monitor) {
  tsr_context_release(monitor->context);
  tsr_release(monitor->storage);
}

static inline tsr_error* shim_monitor_create(tsr_context* context, shim_monitor** out) {
  const int64_t bytes = sizeof(shim_monitor);
  tsr_tensor* storage = NULL;
  tsr_error* error = tsr_zeros(NULL, TSR_UINT8, 1, &bytes, &storage);
  if (error != NULL) return error;
  shim_monitor* monitor = (shim_monitor*)tsr_data(storage);
  monitor->storage = storage;
  error = tsr_context_watch(context, shim_report, monitor, &monitor->context);
  if (error != NULL) tsr_release(storage);
  *out = error == NULL ? monitor : NULL;
  return error;
}

/* The handle to pass as a call's context. It is the monitor's to release. */
static inline int64_t shim_monitor_context(const shim_monitor* monitor) {
  return (intptr_t)monitor->context;
}

/* While this is not 0, each call fails at its next report. */
static inline void shim_monitor_set_cancelled(shim_monitor* monitor, int32_t cancelled) {
  __atomic_store_n(&monitor->cancelled, cancelled, __ATOMIC_RELAXED);
}

/* What the latest report said, or 0 before the first. */
static inline double shim_monitor_fraction(const shim_monitor* monitor) {
  double fraction = 0;
  __atomic_load(&monitor->fraction, &fraction, __ATOMIC_RELAXED);
  return fraction;
}

/* Where shim_describe puts each fact. The shape starts at SHIM_SHAPE, and the strides follow it. */
enum {
  SHIM_DTYPE,
  SHIM_RANK,
  SHIM_IS_WRITABLE,
  SHIM_IS_CONTIGUOUS,
  SHIM_SIZE,
  SHIM_DATA,
  SHIM_SHAPE,
  SHIM_MOST_FACTS = SHIM_SHAPE + 2 * TSR_MAX_RANK
};

static inline void shim_describe(const tsr_tensor* x, int64_t* facts) {
  tsr_description description;
  tsr_describe(x, &description);
  facts[SHIM_DTYPE] = description.dtype;
  facts[SHIM_RANK] = description.rank;
  facts[SHIM_IS_WRITABLE] = description.is_writable;
  facts[SHIM_IS_CONTIGUOUS] = description.is_contiguous;
  facts[SHIM_SIZE] = description.size;
  facts[SHIM_DATA] = (intptr_t)description.data;
  for (int32_t axis = 0; axis < description.rank; ++axis) {
    facts[SHIM_SHAPE + axis] = description.shape[axis];
    facts[SHIM_SHAPE + description.rank + axis] = description.strides[axis];
  }
}

/* Fills SHIM_DTYPE, SHIM_RANK, the count of entries as SHIM_SIZE, and the shape. */
static inline void shim_sparse_describe(const tsr_sparse* sparse, int64_t* facts) {
  const int64_t* shape = tsr_sparse_shape(sparse);
  facts[SHIM_DTYPE] = tsr_sparse_dtype(sparse);
  facts[SHIM_RANK] = tsr_sparse_rank(sparse);
  facts[SHIM_SIZE] = tsr_sparse_count(sparse);
  for (int64_t axis = 0; axis < facts[SHIM_RANK]; ++axis) facts[SHIM_SHAPE + axis] = shape[axis];
}

/* Fills SHIM_DTYPE, SHIM_RANK and the shape. */
static inline void shim_factor_describe(const tsr_factor* factor, int64_t* facts) {
  const int64_t* shape = tsr_factor_shape(factor);
  facts[SHIM_DTYPE] = tsr_factor_dtype(factor);
  facts[SHIM_RANK] = tsr_factor_rank(factor);
  for (int64_t axis = 0; axis < facts[SHIM_RANK]; ++axis) facts[SHIM_SHAPE + axis] = shape[axis];
}

/* These two write the backend to facts[0]. */
static inline tsr_error* shim_binary_backend(tsr_context* context, tsr_binary_op op,
                                             const tsr_tensor* a, const tsr_tensor* b,
                                             const tsr_tensor* result, int64_t* facts) {
  tsr_backend backend = 0;
  tsr_error* error = tsr_binary_backend(context, op, a, b, result, &backend);
  facts[0] = backend;
  return error;
}

static inline tsr_error* shim_matmul_backend(tsr_context* context, const tsr_tensor* a,
                                             const tsr_tensor* b, uint32_t flags,
                                             const tsr_tensor* result, int64_t* facts) {
  tsr_backend backend = 0;
  tsr_error* error = tsr_matmul_backend(context, a, b, flags, result, &backend);
  facts[0] = backend;
  return error;
}

/* A scalar crosses as its dtype and its bytes, in two little-endian words. */
static inline tsr_error* shim_binary_scalar(tsr_context* context, tsr_binary_op op,
                                            const tsr_tensor* x, tsr_dtype scalar_dtype,
                                            int64_t low_word, int64_t high_word, uint32_t flags,
                                            tsr_tensor** out) {
  const int64_t words[] = {low_word, high_word};
  return tsr_binary_scalar(context, op, x, scalar_dtype, words, flags, out);
}

static inline tsr_error* shim_binary_scalar_into(tsr_context* context, tsr_binary_op op,
                                                 const tsr_tensor* x, tsr_dtype scalar_dtype,
                                                 int64_t low_word, int64_t high_word,
                                                 uint32_t flags, tsr_tensor* result) {
  const int64_t words[] = {low_word, high_word};
  return tsr_binary_scalar_into(context, op, x, scalar_dtype, words, flags, result);
}

static inline tsr_error* shim_number(tsr_context* context, tsr_dtype scalar_dtype, int64_t low_word,
                                     int64_t high_word, tsr_tensor** out) {
  const int64_t words[] = {low_word, high_word};
  return tsr_number(context, scalar_dtype, words, out);
}

static inline tsr_error* shim_set_element(int32_t index_count, const int64_t* index,
                                          tsr_dtype scalar_dtype, int64_t low_word,
                                          int64_t high_word, tsr_tensor* target) {
  const int64_t words[] = {low_word, high_word};
  return tsr_set_element(index_count, index, scalar_dtype, words, target);
}

/* Writes the words to facts[0] and facts[1]. */
static inline tsr_error* shim_get_element(const tsr_tensor* x, int32_t index_count,
                                          const int64_t* index, tsr_dtype scalar_dtype,
                                          int64_t* facts) {
  facts[0] = facts[1] = 0;
  return tsr_get_element(x, index_count, index, scalar_dtype, facts);
}

/* A list of names crosses as a new uint8 vector of their UTF-8, each ended by a zero byte. */
#ifndef SWIG
typedef struct shim_names {
  int32_t count;
  const char** starts;
  tsr_tensor* storage; /* holds `starts`; the caller releases it */
} shim_names;

static inline tsr_error* shim_split_names(const tsr_tensor* packed, shim_names* names) {
  const char* text = (const char*)tsr_data(packed);
  const int64_t size = tsr_size(packed);
  int64_t count = 0;
  for (int64_t i = 0; i < size; ++i) count += text[i] == 0;
  tsr_error* error = tsr_empty(NULL, TSR_UINT64, 1, &count, &names->storage);
  if (error != NULL) return error;
  names->count = (int32_t)count;
  names->starts = (const char**)tsr_data(names->storage);
  for (int64_t i = 0; i < count; ++i, text += strlen(text) + 1) names->starts[i] = text;
  return NULL;
}
#endif

static inline tsr_error* shim_program_compile(tsr_context* context, const char* source,
                                              const tsr_tensor* packed_names, tsr_program** out) {
  shim_names names;
  tsr_error* error = shim_split_names(packed_names, &names);
  if (error == NULL) error = tsr_program_compile(context, source, names.count, names.starts, out);
  tsr_release(names.storage);
  return error;
}

/* Writes the handles to `facts`, which holds as many as a program can have results. */
static inline tsr_error* shim_program_run_all(tsr_context* context, const tsr_program* program,
                                              int32_t input_count, const tsr_tensor* const* inputs,
                                              int64_t* facts) {
  tsr_tensor* made[SHIM_MOST_FACTS];
  const int32_t count = tsr_program_result_count(program);
  tsr_error* error = tsr_program_run_all(context, program, input_count, inputs, count, made);
  for (int32_t i = 0; i < count; ++i) facts[i] = (intptr_t)made[i];
  return error;
}

static inline tsr_error* shim_program_run_all_into(tsr_context* context, const tsr_program* program,
                                                   int32_t input_count,
                                                   const tsr_tensor* const* inputs,
                                                   int32_t tensor_count,
                                                   const tsr_tensor* const* tensors) {
  return tsr_program_run_all_into(context, program, input_count, inputs, tensor_count,
                                  (tsr_tensor* const*)tensors);
}

static inline tsr_error* shim_save_npz(tsr_context* context, const char* path,
                                       const tsr_tensor* packed_names, int32_t tensor_count,
                                       const tsr_tensor* const* tensors, uint32_t flags) {
  shim_names names;
  tsr_error* error = shim_split_names(packed_names, &names);
  if (error == NULL) {
    error = tsr_save_npz(context, path, names.count, names.starts, tensor_count, tensors, flags);
  }
  tsr_release(names.storage);
  return error;
}

/* Memory that a runtime lends stays pinned until its last view goes, which may be on any thread and
 * long after the first handle is closed. Calling back into a runtime from there is unsafe, so the
 * loan's number joins a list that the binding empties when it suits it. */
#ifndef SWIG
typedef struct shim_loan {
  struct shim_loan* next;
  int64_t number;
  tsr_tensor* storage; /* holds this struct, so that running out of memory is an ordinary error */
} shim_loan;

static inline shim_loan** shim_returned_loans(void) {
  static shim_loan* newest;
  return &newest;
}

static inline void shim_return_loan(void* owner) {
  shim_loan* loan = (shim_loan*)owner;
  loan->next = __atomic_load_n(shim_returned_loans(), __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(shim_returned_loans(), &loan->next, loan, 1, __ATOMIC_RELEASE,
                                      __ATOMIC_RELAXED)) {
  }
}
#endif

/* Wraps pinned memory under a positive number. If this fails, the loan never began. */
static inline tsr_error* shim_lend(tsr_context* context, tsr_dtype dtype, int32_t rank,
                                   const int64_t* shape, const int64_t* strides, void* base,
                                   size_t bytes, size_t byte_offset, uint32_t flags,
                                   int64_t loan_number, tsr_tensor** out) {
  const int64_t loan_bytes = sizeof(shim_loan);
  tsr_tensor* storage = NULL;
  tsr_error* error = tsr_empty(NULL, TSR_UINT8, 1, &loan_bytes, &storage);
  if (error != NULL) return error;
  shim_loan* loan = (shim_loan*)tsr_data(storage);
  loan->number = loan_number;
  loan->storage = storage;
  error = tsr_wrap(context, dtype, rank, shape, strides, base, bytes, byte_offset, flags,
                   shim_return_loan, loan, out);
  if (error != NULL) tsr_release(storage);
  return error;
}

/* The number of a loan whose memory may be unpinned, or 0. One thread at a time may call this. */
static inline int64_t shim_take_returned_loan(void) {
  shim_loan* loan = __atomic_load_n(shim_returned_loans(), __ATOMIC_ACQUIRE);
  while (loan != NULL && !__atomic_compare_exchange_n(shim_returned_loans(), &loan, loan->next, 1,
                                                      __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE)) {
  }
  if (loan == NULL) return 0;
  const int64_t number = loan->number;
  tsr_release(loan->storage);
  return number;
}

#endif
