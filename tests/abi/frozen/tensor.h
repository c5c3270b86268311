/* libtensor: the whole public API, in C99.
 *
 * - A call that can fail returns an error that the caller releases, or NULL on success. On failure,
 *   out-parameters are set to NULL and no argument's data has changed, except that a cancelled call
 *   leaves unspecified values in the tensor or buffer that it was writing to.
 * - Arguments are borrowed. A handle returned through `out` is the caller's to release. Releasing
 *   NULL does nothing, and accessors of NULL give 0, NULL or "".
 * - A NULL context means the default one, which uses the calling thread alone.
 * - Handles may outlive their context. A host allocator must outlive every handle, and every handle
 *   must be released before dlclose.
 * - Strides count elements and may be 0 or negative. A negative axis counts from the last.
 * - `name` allocates a row-major result; `name_into` writes to a tensor of exactly that shape,
 *   which may overlap the operands in any way.
 * - A call with several results skips those whose out-parameter is NULL.
 * - Unknown flag bits are refused.
 */
#ifndef TSR_TENSOR_H
#define TSR_TENSOR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__) && !defined(SWIG)
#pragma GCC visibility push(default)
#endif

typedef struct tsr_context tsr_context;
typedef struct tsr_error tsr_error;
typedef struct tsr_tensor tsr_tensor;
typedef struct tsr_sparse tsr_sparse;
typedef struct tsr_rng tsr_rng;
typedef struct tsr_factor tsr_factor;
typedef struct tsr_program tsr_program;
typedef struct tsr_npz tsr_npz;
typedef struct tsr_string tsr_string;
struct DLManagedTensor;
struct DLManagedTensorVersioned;

/* == The library == */

/** The version of the loaded library, as "major.minor.patch". */
const char* tsr_version(void);

/** The instruction set that kernels use on this CPU: "avx512", "avx2", "neon" or "portable". */
const char* tsr_instruction_set(void);

/** The bytes that the library holds in this process, for handles and in the caches of all contexts.
 * Blocks under 1 KiB and memory that the host lent are left out. It takes a few nanoseconds. */
uint64_t tsr_bytes_held(void);

/* == Errors == */

typedef int32_t tsr_status;
enum {
  TSR_OK = 0,
  TSR_INVALID_ARGUMENT = 1,
  TSR_SHAPE_MISMATCH = 2,
  TSR_UNSUPPORTED_DTYPE = 3,
  TSR_OUT_OF_RANGE = 4,
  TSR_OUT_OF_MEMORY = 5,
  TSR_SINGULAR = 6,
  TSR_NOT_POSITIVE_DEFINITE = 7,
  TSR_NOT_WRITABLE = 8,
  TSR_IO_FAILED = 9,
  TSR_BAD_FORMAT = 10,
  TSR_LIMIT_EXCEEDED = 11,
  TSR_INTERNAL = 12,
  TSR_CANCELLED = 13
};

/** The kind of failure; TSR_OK for NULL. */
tsr_status tsr_error_status(const tsr_error* error);

/** What was wrong, with the shapes or values involved. It lives as long as the error. */
const char* tsr_error_message(const tsr_error* error);

/** Frees an error. */
void tsr_error_release(tsr_error* error);

/* == Contexts == */

enum { TSR_ALL_CORES = -1 };
enum { TSR_NO_CACHE = -1 };

typedef int32_t tsr_backend;
enum {
  TSR_BACKEND_AUTOMATIC = 0, /* oneDNN for large elementwise broadcasts, with the same bits */
  TSR_BACKEND_BUILT_IN = 1,  /* never load oneDNN */
  TSR_BACKEND_ONEDNN = 2     /* oneDNN, at any size, for every call that it gets right */
};

/** Returns `bytes` of memory aligned as malloc's is, or NULL. Any thread may call it. */
typedef void* (*tsr_allocate)(void* state, size_t bytes);

/** Frees a block, given the size that was asked for. Any thread may call it. */
typedef void (*tsr_deallocate)(void* state, void* block, size_t bytes);

/** One share of a parallel call. */
typedef void (*tsr_task)(void* argument, int32_t index);

/** Runs `task(argument, i)` once for each i in [0, count), in any order and on any threads, and
 * returns when all have finished. Tasks never wait for each other. */
typedef void (*tsr_parallel_for)(void* state, int32_t count, tsr_task task, void* argument);

/** Zero selects each option's default. Options are only ever appended; non-zero bytes past those
 * that the loaded library knows are refused. */
typedef struct tsr_context_options {
  uint32_t struct_size;    /* sizeof(tsr_context_options) */
  int32_t threads;         /* 1 (the default) to 1024, the caller's included, or TSR_ALL_CORES */
  tsr_backend backend;     /* default TSR_BACKEND_AUTOMATIC */
  int32_t cache_mebibytes; /* on freed blocks kept, and on FFT plans: default 64, or TSR_NO_CACHE */
  uint64_t memory_limit;   /* bound on bytes in use; default none */
  tsr_allocate allocate;   /* with `deallocate`, replaces the system's memory and the cache */
  tsr_deallocate deallocate;
  void* allocator_state;
  tsr_parallel_for parallel_for; /* replaces the library's workers; `threads` bounds its count */
  void* parallel_state;
} tsr_context_options;

/** Creates a context, which any number of threads may share. NULL options select all defaults.
 * No thread starts before the context's first large call. */
tsr_error* tsr_context_create(const tsr_context_options* options, tsr_context** out);

/** Told about every 10 ms how far a long call has got, on the thread that made the call. `fraction`
 * is an estimate from 0 to 1 that never falls. Return 0 to go on; anything else makes that call
 * fail with TSR_CANCELLED. Calls shorter than 10 ms never report. */
typedef int32_t (*tsr_progress)(void* state, double fraction);

/** Creates a context whose calls report to `progress`, which can cancel them. In all else it is
 * `context`, whose threads, memory and limits it shares, and which may be released first. */
tsr_error* tsr_context_watch(tsr_context* context, tsr_progress progress, void* state,
                             tsr_context** out);

/** Frees a context, which no call may be using. Its workers stop once no other shares them. */
void tsr_context_release(tsr_context* context);

/** The most threads that one call uses; 1 for NULL, the default context. */
int32_t tsr_context_threads(const tsr_context* context);

/** Frees the blocks and FFT plans that the context keeps. NULL trims the default context. */
void tsr_context_trim(tsr_context* context);

/* == Data types == */

typedef int32_t tsr_dtype;
enum {
  TSR_BOOL = 1, /* one byte; any value but 0 is true */
  TSR_INT8 = 2,
  TSR_INT16 = 3,
  TSR_INT32 = 4,
  TSR_INT64 = 5,
  TSR_UINT8 = 6,
  TSR_UINT16 = 7,
  TSR_UINT32 = 8,
  TSR_UINT64 = 9,
  TSR_FLOAT16 = 10,
  TSR_BFLOAT16 = 11,
  TSR_FLOAT32 = 12,
  TSR_FLOAT64 = 13,
  TSR_COMPLEX64 = 14, /* two float32: real, then imaginary */
  TSR_COMPLEX128 = 15
};

/** The bytes in one element, or 0 for an unknown dtype. */
size_t tsr_dtype_size(tsr_dtype dtype);

/** NumPy's name for a dtype, such as "float32", or "" for an unknown one. */
const char* tsr_dtype_name(tsr_dtype dtype);

/** The dtype in which tensors of these two combine, as in NumPy 2, or 0 if either is unknown. */
tsr_dtype tsr_promote_types(tsr_dtype a, tsr_dtype b);

/* == Creating tensors == */

enum { TSR_MAX_RANK = 32 };
enum { TSR_WRAP_READ_ONLY = 1 };

/** Gives wrapped memory back to its owner, on the thread that released its last view. */
typedef void (*tsr_deleter)(void* owner);

/** A tensor whose elements are not initialised. */
tsr_error* tsr_empty(tsr_context* context, tsr_dtype dtype, int32_t rank, const int64_t* shape,
                     tsr_tensor** out);

/** A tensor of zeros. */
tsr_error* tsr_zeros(tsr_context* context, tsr_dtype dtype, int32_t rank, const int64_t* shape,
                     tsr_tensor** out);

/** A tensor of ones. */
tsr_error* tsr_ones(tsr_context* context, tsr_dtype dtype, int32_t rank, const int64_t* shape,
                    tsr_tensor** out);

/** A read-only tensor of rank 0 that holds one value of `dtype` and promotes like a Python number:
 * it has a kind but no width. A float64 number leaves a float32 tensor float32, and an integer that
 * does not fit an integer tensor is TSR_OUT_OF_RANGE. With no tensor beside it, it takes the widest
 * dtype of its kind. Its views and copies are ordinary tensors. */
tsr_error* tsr_number(tsr_context* context, tsr_dtype dtype, const void* value, tsr_tensor** out);

/** A tensor filled with `value`, which is broadcast and cast as by tsr_cast_into. A value that an
 * integer dtype cannot hold, such as NaN, is TSR_OUT_OF_RANGE. */
tsr_error* tsr_full(tsr_context* context, tsr_dtype dtype, int32_t rank, const int64_t* shape,
                    const tsr_tensor* value, tsr_tensor** out);

/** The vector of start + i * step, each rounded once, for as long as that lies before `stop`. */
tsr_error* tsr_arange(tsr_context* context, tsr_dtype dtype, double start, double stop, double step,
                      tsr_tensor** out);

/** tsr_arange in exact integers. A value that does not fit the dtype is TSR_OUT_OF_RANGE. */
tsr_error* tsr_arange_integers(tsr_context* context, tsr_dtype dtype, int64_t start, int64_t stop,
                               int64_t step, tsr_tensor** out);

enum { TSR_LINSPACE_NO_ENDPOINT = 1 };

/** `count` evenly spaced values from `start` to `stop`, or to one step short of it. */
tsr_error* tsr_linspace(tsr_context* context, tsr_dtype dtype, double start, double stop,
                        int64_t count, uint32_t flags, tsr_tensor** out);

/** A matrix of zeros with ones on diagonal k, which lies k places above the main one. */
tsr_error* tsr_eye(tsr_context* context, tsr_dtype dtype, int64_t rows, int64_t columns, int64_t k,
                   tsr_tensor** out);

/** Shares `bytes` of host memory at `base`, with element [0, ..., 0] at `byte_offset`. Every
 * element must lie inside, aligned as its real component is. NULL strides mean row-major.
 * `deleter`, unless NULL, runs once when the last view goes, and not if the call fails. */
tsr_error* tsr_wrap(tsr_context* context, tsr_dtype dtype, int32_t rank, const int64_t* shape,
                    const int64_t* strides, void* base, size_t bytes, size_t byte_offset,
                    uint32_t flags, tsr_deleter deleter, void* owner, tsr_tensor** out);

/** Copies row-major host memory, of any alignment, to a new tensor. `bytes` must match the shape.
 */
tsr_error* tsr_from_buffer(tsr_context* context, tsr_dtype dtype, int32_t rank,
                           const int64_t* shape, const void* data, size_t bytes, tsr_tensor** out);

/** Copies all elements to host memory, in row-major order. `bytes` must match the shape. */
tsr_error* tsr_to_buffer(tsr_context* context, const tsr_tensor* x, void* data, size_t bytes);

/** Copies as many elements as fill `bytes` to host memory, from row-major position `first` on. */
tsr_error* tsr_read_elements(tsr_context* context, const tsr_tensor* x, int64_t first, void* data,
                             size_t bytes);

/** Copies the elements in `bytes` of host memory to `result`, from row-major position `first` on.
 */
tsr_error* tsr_write_elements(tsr_context* context, const void* data, size_t bytes, int64_t first,
                              tsr_tensor* result);

/** Reads one element, cast to `scalar_dtype`, into `scalar`. There is one index for each axis, and
 * a negative one counts from the end. */
tsr_error* tsr_get_element(const tsr_tensor* x, int32_t index_count, const int64_t* index,
                           tsr_dtype scalar_dtype, void* scalar);

/** Writes one element, as tsr_copy_into would write a number. */
tsr_error* tsr_set_element(int32_t index_count, const int64_t* index, tsr_dtype scalar_dtype,
                           const void* scalar, tsr_tensor* result);

/* == Tensor handles ==
 *
 * A handle's dtype, shape and strides never change, so any thread may read them. */

/** Adds a reference, which needs one more tsr_release. */
void tsr_retain(tsr_tensor* x);

/** Drops a reference. Memory is freed when the last tensor that shares it goes. */
void tsr_release(tsr_tensor* x);

/** Releases `count` handles in one call. */
void tsr_release_many(size_t count, tsr_tensor* const* tensors);

/** The type of the elements. */
tsr_dtype tsr_dtype_of(const tsr_tensor* x);

/** The number of axes. */
int32_t tsr_rank(const tsr_tensor* x);

/** The length of each axis. The array lives as long as the handle. */
const int64_t* tsr_shape(const tsr_tensor* x);

/** The step along each axis, in elements. The array lives as long as the handle. */
const int64_t* tsr_strides(const tsr_tensor* x);

/** The number of elements. */
int64_t tsr_size(const tsr_tensor* x);

/** The address of element [0, ..., 0]. */
void* tsr_data(const tsr_tensor* x);

/** 1 if the tensor can take a result; 0 if it is read-only or two indices share an address. */
int32_t tsr_is_writable(const tsr_tensor* x);

/** 1 if the elements lie in row-major order without gaps, else 0. */
int32_t tsr_is_contiguous(const tsr_tensor* x);

/** All that the accessors above tell. This struct never grows. */
typedef struct tsr_description {
  tsr_dtype dtype;
  int32_t rank;
  int32_t is_writable;
  int32_t is_contiguous;
  int64_t size;
  void* data;
  int64_t shape[TSR_MAX_RANK]; /* only the first `rank` entries of these two are written */
  int64_t strides[TSR_MAX_RANK];
} tsr_description;

/** Describes a tensor in one call, for callers that pay for each. */
void tsr_describe(const tsr_tensor* x, tsr_description* description);

/* == Views ==
 *
 * A view shares its source's memory, is read-only if its source is, and costs one allocation. */

/** A complex tensor as real numbers, with a new last axis of length 2. */
tsr_error* tsr_view_as_real(const tsr_tensor* x, tsr_tensor** out);

/** A float32 or float64 tensor as complex numbers. The last axis must have length 2 and stride 1,
 * and every other axis longer than 1 an even stride. */
tsr_error* tsr_view_as_complex(const tsr_tensor* x, tsr_tensor** out);

/** The real parts; of a real tensor, all of it. */
tsr_error* tsr_real(const tsr_tensor* x, tsr_tensor** out);

/** The imaginary parts; of a real tensor, read-only zeros. */
tsr_error* tsr_imag(const tsr_tensor* x, tsr_tensor** out);

/** Python's `start:stop:step` along one axis. Negative bounds count from the end and bounds beyond
 * the axis are clamped, so INT64_MAX and INT64_MIN stand for its two ends. */
tsr_error* tsr_slice(const tsr_tensor* x, int32_t axis, int64_t start, int64_t stop, int64_t step,
                     tsr_tensor** out);

/** One index of an axis, which is dropped. A negative index counts from the end. */
tsr_error* tsr_select(const tsr_tensor* x, int32_t axis, int64_t index, tsr_tensor** out);

enum { TSR_NO_COPY = 1 };

/** The same elements, in row-major order, in another shape; one length may be -1. Where strides
 * cannot express that, the result is a copy or, with TSR_NO_COPY, an error. */
tsr_error* tsr_reshape(tsr_context* context, const tsr_tensor* x, int32_t rank,
                       const int64_t* shape, uint32_t flags, tsr_tensor** out);

enum { TSR_ALL_AXES = -1 }; /* as axis_count */

/** Axis i of the view is axis `axes[i]` of x. TSR_ALL_AXES reverses them. */
tsr_error* tsr_permute(const tsr_tensor* x, int32_t axis_count, const int32_t* axes,
                       tsr_tensor** out);

/** A read-only view of a shape that x broadcasts to. */
tsr_error* tsr_broadcast_to(const tsr_tensor* x, int32_t rank, const int64_t* shape,
                            tsr_tensor** out);

/** Drops the given axes, which must have length 1. TSR_ALL_AXES drops all that do. */
tsr_error* tsr_squeeze(const tsr_tensor* x, int32_t axis_count, const int32_t* axes,
                       tsr_tensor** out);

/** Inserts an axis of length 1, which becomes axis `axis` of the view. */
tsr_error* tsr_unsqueeze(const tsr_tensor* x, int32_t axis, tsr_tensor** out);

/** Reverses the order of the elements along the given axes, or TSR_ALL_AXES. */
tsr_error* tsr_flip(const tsr_tensor* x, int32_t axis_count, const int32_t* axes, tsr_tensor** out);

/** A read-only view of every window of `length` along an axis. That axis counts the windows, and a
 * new last axis runs through each. */
tsr_error* tsr_sliding_window_view(const tsr_tensor* x, int32_t axis, int64_t length,
                                   tsr_tensor** out);

/* == Copies and casts == */

/** A writable, row-major copy. */
tsr_error* tsr_copy(tsr_context* context, const tsr_tensor* x, tsr_tensor** out);

/** Copies x to `result`, broadcasting it and casting within a kind or to a higher one. With a slice
 * as `result` this assigns to the slice, and with a number as x it fills. */
tsr_error* tsr_copy_into(tsr_context* context, const tsr_tensor* x, tsr_tensor* result);

/** A copy in any dtype. Integers wrap. Floats go to integers towards zero and saturate, with NaN as
 * 0. Complex numbers lose their imaginary part, except to bool. */
tsr_error* tsr_cast(tsr_context* context, const tsr_tensor* x, tsr_dtype dtype, tsr_tensor** out);

/** tsr_cast to the dtype of `result`, to which x is broadcast. An integer number must fit. */
tsr_error* tsr_cast_into(tsr_context* context, const tsr_tensor* x, tsr_tensor* result);

/* == Elementwise operations ==
 *
 * Operands broadcast and promote as in NumPy 2. `_into` casts within a kind or to a higher one. */

typedef int32_t tsr_unary_op;
enum {
  TSR_NEGATIVE = 1,
  TSR_ABS = 2,
  TSR_SQRT = 3,
  TSR_EXP = 4,
  TSR_LOG = 5,
  TSR_SIN = 6,
  TSR_COS = 7,
  TSR_TANH = 8,
  TSR_CONJ = 9,
  TSR_POSITIVE = 10,
  TSR_SIGN = 11,
  TSR_SQUARE = 12,
  TSR_RECIPROCAL = 13,
  TSR_CEIL = 14,
  TSR_FLOOR = 15,
  TSR_TRUNC = 16,
  TSR_ROUND = 17, /* halves go to the even neighbour */
  TSR_EXPM1 = 18,
  TSR_LOG1P = 19,
  TSR_LOG2 = 20,
  TSR_LOG10 = 21,
  TSR_TAN = 22,
  TSR_ASIN = 23,
  TSR_ACOS = 24,
  TSR_ATAN = 25,
  TSR_SINH = 26,
  TSR_COSH = 27,
  TSR_ASINH = 28,
  TSR_ACOSH = 29,
  TSR_ATANH = 30,
  TSR_ERF = 31,
  TSR_SIGMOID = 32,
  TSR_ANGLE = 33,
  TSR_ISFINITE = 34,
  TSR_ISINF = 35,
  TSR_ISNAN = 36,
  TSR_SIGNBIT = 37,
  TSR_LOGICAL_NOT = 38,
  TSR_BITWISE_INVERT = 39,
  TSR_ERFC = 40
};

typedef int32_t tsr_binary_op;
enum {
  TSR_ADD = 101,
  TSR_SUBTRACT = 102,
  TSR_MULTIPLY = 103,
  TSR_DIVIDE = 104,
  TSR_MAXIMUM = 105,
  TSR_MINIMUM = 106,
  TSR_FLOOR_DIVIDE = 107,
  TSR_REMAINDER = 108, /* has the sign of the divisor */
  TSR_POW = 109,
  TSR_ATAN2 = 110,
  TSR_HYPOT = 111,
  TSR_LOGADDEXP = 112,
  TSR_COPYSIGN = 113,
  TSR_NEXTAFTER = 114,
  TSR_EQUAL = 115,
  TSR_NOT_EQUAL = 116,
  TSR_LESS = 117,
  TSR_LESS_EQUAL = 118,
  TSR_GREATER = 119,
  TSR_GREATER_EQUAL = 120,
  TSR_LOGICAL_AND = 121,
  TSR_LOGICAL_OR = 122,
  TSR_LOGICAL_XOR = 123,
  TSR_BITWISE_AND = 124,
  TSR_BITWISE_OR = 125,
  TSR_BITWISE_XOR = 126,
  TSR_BITWISE_LEFT_SHIFT = 127,
  TSR_BITWISE_RIGHT_SHIFT = 128
};

/** op(x) for each element. */
tsr_error* tsr_unary(tsr_context* context, tsr_unary_op op, const tsr_tensor* x, tsr_tensor** out);

/** tsr_unary, written to `result`. */
tsr_error* tsr_unary_into(tsr_context* context, tsr_unary_op op, const tsr_tensor* x,
                          tsr_tensor* result);

/** op(a, b) for each pair of elements. */
tsr_error* tsr_binary(tsr_context* context, tsr_binary_op op, const tsr_tensor* a,
                      const tsr_tensor* b, tsr_tensor** out);

/** tsr_binary, written to `result`. */
tsr_error* tsr_binary_into(tsr_context* context, tsr_binary_op op, const tsr_tensor* a,
                           const tsr_tensor* b, tsr_tensor* result);

enum { TSR_SCALAR_FIRST = 1 };

/** op(x, scalar), or op(scalar, x) with TSR_SCALAR_FIRST. `scalar` points to one value of
 * `scalar_dtype`, which promotes as a tsr_number does. */
tsr_error* tsr_binary_scalar(tsr_context* context, tsr_binary_op op, const tsr_tensor* x,
                             tsr_dtype scalar_dtype, const void* scalar, uint32_t flags,
                             tsr_tensor** out);

/** tsr_binary_scalar, written to `result`. */
tsr_error* tsr_binary_scalar_into(tsr_context* context, tsr_binary_op op, const tsr_tensor* x,
                                  tsr_dtype scalar_dtype, const void* scalar, uint32_t flags,
                                  tsr_tensor* result);

/** The backend that tsr_binary_into would use or, with a NULL `result`, tsr_binary: either
 * TSR_BACKEND_BUILT_IN or TSR_BACKEND_ONEDNN. Both give the same bits. */
tsr_error* tsr_binary_backend(tsr_context* context, tsr_binary_op op, const tsr_tensor* a,
                              const tsr_tensor* b, const tsr_tensor* result, tsr_backend* backend);

/** The elements of `a` where `condition` is true or non-zero, and of `b` elsewhere. */
tsr_error* tsr_where(tsr_context* context, const tsr_tensor* condition, const tsr_tensor* a,
                     const tsr_tensor* b, tsr_tensor** out);

/** tsr_where, written to `result`. */
tsr_error* tsr_where_into(tsr_context* context, const tsr_tensor* condition, const tsr_tensor* a,
                          const tsr_tensor* b, tsr_tensor* result);

/** minimum(maximum(x, low), high). A NULL bound is no bound. */
tsr_error* tsr_clip(tsr_context* context, const tsr_tensor* x, const tsr_tensor* low,
                    const tsr_tensor* high, tsr_tensor** out);

/** tsr_clip, written to `result`. */
tsr_error* tsr_clip_into(tsr_context* context, const tsr_tensor* x, const tsr_tensor* low,
                         const tsr_tensor* high, tsr_tensor* result);

/* == Reductions == */

typedef int32_t tsr_reduce_op;
enum {
  TSR_SUM = 201,
  TSR_PROD = 202,
  TSR_MEAN = 203,
  TSR_MAX = 204,
  TSR_MIN = 205,
  TSR_ANY = 206,
  TSR_ALL = 207,
  TSR_COUNT_NONZERO = 208,
  TSR_ARGMAX = 209, /* the first maximum or NaN, counted in row-major order over the reduced axes */
  TSR_ARGMIN = 210
};
enum { TSR_KEEP_DIMS = 1 };

/** Reduces the given axes: none if `axis_count` is 0, all if it is TSR_ALL_AXES. Sums and products
 * of integers are 64-bit and their means float64. TSR_KEEP_DIMS leaves the axes, with length 1. */
tsr_error* tsr_reduce(tsr_context* context, tsr_reduce_op op, const tsr_tensor* x,
                      int32_t axis_count, const int32_t* axes, uint32_t flags, tsr_tensor** out);

/** tsr_reduce, cast within a kind or to a higher one and written to `result`. Sums, products and
 * means accumulate in the dtype of `result` where that is the wider. */
tsr_error* tsr_reduce_into(tsr_context* context, tsr_reduce_op op, const tsr_tensor* x,
                           int32_t axis_count, const int32_t* axes, uint32_t flags,
                           tsr_tensor* result);

/** The variance over axes chosen as for tsr_reduce. The divisor is the count less `correction`. */
tsr_error* tsr_var(tsr_context* context, const tsr_tensor* x, int32_t axis_count,
                   const int32_t* axes, double correction, uint32_t flags, tsr_tensor** out);

/** The square root of tsr_var. */
tsr_error* tsr_std(tsr_context* context, const tsr_tensor* x, int32_t axis_count,
                   const int32_t* axes, double correction, uint32_t flags, tsr_tensor** out);

/** The p-norm over axes chosen as for tsr_reduce, without needless overflow or underflow. `order`
 * may be infinite or negative, and 0 counts the non-zero elements. */
tsr_error* tsr_vector_norm(tsr_context* context, const tsr_tensor* x, int32_t axis_count,
                           const int32_t* axes, double order, uint32_t flags, tsr_tensor** out);

typedef int32_t tsr_norm;
enum {
  TSR_NORM_FROBENIUS = 301,
  TSR_NORM_ONE = 302,     /* the largest sum of magnitudes down a column */
  TSR_NORM_INFINITY = 303 /* the largest along a row */
};

/** A norm of each matrix in the last two axes, which TSR_KEEP_DIMS leaves with length 1. */
tsr_error* tsr_matrix_norm(tsr_context* context, const tsr_tensor* x, tsr_norm norm, uint32_t flags,
                           tsr_tensor** out);

enum { TSR_INCLUDE_INITIAL = 1 };

/** Running sums along an axis, 64-bit for integers. TSR_INCLUDE_INITIAL puts a 0 in front. */
tsr_error* tsr_cumulative_sum(tsr_context* context, const tsr_tensor* x, int32_t axis,
                              uint32_t flags, tsr_tensor** out);

/** Running products along an axis, 64-bit for integers. TSR_INCLUDE_INITIAL puts a 1 in front. */
tsr_error* tsr_cumulative_prod(tsr_context* context, const tsr_tensor* x, int32_t axis,
                               uint32_t flags, tsr_tensor** out);

/** Differences between neighbours along an axis, taken `n` times over. */
tsr_error* tsr_diff(tsr_context* context, const tsr_tensor* x, int64_t n, int32_t axis,
                    tsr_tensor** out);

/** How often each value from 0 on occurs in a vector of integers, as int64, or else the float64 sum
 * of its `weights`, if they are not NULL. The result has at least `min_length` elements. */
tsr_error* tsr_bincount(tsr_context* context, const tsr_tensor* x, const tsr_tensor* weights,
                        int64_t min_length, tsr_tensor** out);

/* == Arranging == */

/** Joins tensors along an axis that they have. Their dtypes promote. */
tsr_error* tsr_concat(tsr_context* context, int32_t tensor_count, const tsr_tensor* const* tensors,
                      int32_t axis, tsr_tensor** out);

/** Joins tensors of one shape along a new axis, which becomes axis `axis` of the result. */
tsr_error* tsr_stack(tsr_context* context, int32_t tensor_count, const tsr_tensor* const* tensors,
                     int32_t axis, tsr_tensor** out);

/** Moves each element `shift` places on along an axis; those past its end return at its start. */
tsr_error* tsr_roll(tsr_context* context, const tsr_tensor* x, int64_t shift, int32_t axis,
                    tsr_tensor** out);

/** Copies of all of x, `repetitions[i]` of them along axis i. The last count goes with the last
 * axis, and missing counts or axes are taken as 1. */
tsr_error* tsr_tile(tsr_context* context, const tsr_tensor* x, int32_t repetition_count,
                    const int64_t* repetitions, tsr_tensor** out);

/** Each element along an axis `repeats` times: one integer for all, or a vector of one for each. */
tsr_error* tsr_repeat(tsr_context* context, const tsr_tensor* x, const tsr_tensor* repeats,
                      int32_t axis, tsr_tensor** out);

typedef int32_t tsr_pad_mode;
enum {
  TSR_PAD_CONSTANT = 1,  /* 0 0 | 1 2 3 */
  TSR_PAD_EDGE = 2,      /* 1 1 | 1 2 3 */
  TSR_PAD_REFLECT = 3,   /* 3 2 | 1 2 3 */
  TSR_PAD_SYMMETRIC = 4, /* 2 1 | 1 2 3 */
  TSR_PAD_WRAP = 5       /* 2 3 | 1 2 3 */
};

/** x with a border. `widths` holds the counts before and after each axis in turn, or one such pair
 * or one count for all. `value`, of rank 0, is for TSR_PAD_CONSTANT alone and must fit as for
 * tsr_full; NULL means 0. */
tsr_error* tsr_pad(tsr_context* context, const tsr_tensor* x, int32_t width_count,
                   const int64_t* widths, tsr_pad_mode mode, const tsr_tensor* value,
                   tsr_tensor** out);

/** A copy with zeros above diagonal k of each matrix in the last two axes. */
tsr_error* tsr_tril(tsr_context* context, const tsr_tensor* x, int64_t k, tsr_tensor** out);

/** A copy with zeros below diagonal k of each matrix in the last two axes. */
tsr_error* tsr_triu(tsr_context* context, const tsr_tensor* x, int64_t k, tsr_tensor** out);

/* == Indices and masks ==
 *
 * Indices may have any integer dtype, and a negative one counts from the end. One beyond the axis
 * is TSR_OUT_OF_RANGE. Values are broadcast and cast as by tsr_copy_into. Where an index repeats,
 * values are written in row-major order, so the last one stays. */

/** The slices at `indices` along an axis, which the axes of `indices` replace. */
tsr_error* tsr_take(tsr_context* context, const tsr_tensor* x, const tsr_tensor* indices,
                    int32_t axis, tsr_tensor** out);

/** Writes `values` to the slices of `result` that tsr_take would read. */
tsr_error* tsr_scatter(tsr_context* context, const tsr_tensor* indices, const tsr_tensor* values,
                       int32_t axis, tsr_tensor* result);

/** Adds `values` to those slices, once for each time that an index occurs, as NumPy's `add.at`.
 * Each total is rounded to the dtype of `result` once. */
tsr_error* tsr_scatter_add(tsr_context* context, const tsr_tensor* indices,
                           const tsr_tensor* values, int32_t axis, tsr_tensor* result);

/** Looks up each lane of `indices` in the same lane of x. They have one rank, and their other axes
 * broadcast. */
tsr_error* tsr_take_along_axis(tsr_context* context, const tsr_tensor* x, const tsr_tensor* indices,
                               int32_t axis, tsr_tensor** out);

/** Writes `values` to the elements of `result` that tsr_take_along_axis would read. */
tsr_error* tsr_put_along_axis(tsr_context* context, const tsr_tensor* indices,
                              const tsr_tensor* values, int32_t axis, tsr_tensor* result);

/** NumPy's `x[mask]`. The bool mask has the shape of x's first axes, which become one. */
tsr_error* tsr_mask_select(tsr_context* context, const tsr_tensor* x, const tsr_tensor* mask,
                           tsr_tensor** out);

/** NumPy's `result[mask] = values`. */
tsr_error* tsr_mask_assign(tsr_context* context, const tsr_tensor* mask, const tsr_tensor* values,
                           tsr_tensor* result);

/** The indices of the non-zero elements, in row-major order, as int64 [rank, count]. */
tsr_error* tsr_nonzero(tsr_context* context, const tsr_tensor* x, tsr_tensor** out);

/* == Sorting and searching ==
 *
 * NaN, and a complex number with one, comes after all others. Complex numbers go by their real and
 * then their imaginary part. Equal elements keep their order. Indices and counts are int64. */

enum { TSR_DESCENDING = 1 };

/** A copy that is sorted along an axis. NaN comes last, with TSR_DESCENDING too. */
tsr_error* tsr_sort(tsr_context* context, const tsr_tensor* x, int32_t axis, uint32_t flags,
                    tsr_tensor** out);

/** The indices with which tsr_take_along_axis gives tsr_sort. */
tsr_error* tsr_argsort(tsr_context* context, const tsr_tensor* x, int32_t axis, uint32_t flags,
                       tsr_tensor** out);

enum { TSR_SMALLEST = 2 };

/** The k largest elements along an axis, or with TSR_SMALLEST the k smallest, and their indices:
 * the first k of the descending or ascending sort, so NaN is chosen last. */
tsr_error* tsr_top_k(tsr_context* context, const tsr_tensor* x, int64_t k, int32_t axis,
                     uint32_t flags, tsr_tensor** values, tsr_tensor** indices);

enum { TSR_SIDE_RIGHT = 1 };

/** For each of `values`, the first place in the ascending vector `sorted` where it could go or,
 * with TSR_SIDE_RIGHT, the last. */
tsr_error* tsr_searchsorted(tsr_context* context, const tsr_tensor* sorted,
                            const tsr_tensor* values, uint32_t flags, tsr_tensor** out);

/** Whether each element of `x` is among `values`. */
tsr_error* tsr_isin(tsr_context* context, const tsr_tensor* x, const tsr_tensor* values,
                    tsr_tensor** out);

/** The distinct elements in ascending order, all NaNs counting as one; the row-major position where
 * each first occurs; for each element of x, its place among them; and how often each occurs. */
tsr_error* tsr_unique(tsr_context* context, const tsr_tensor* x, tsr_tensor** values,
                      tsr_tensor** first_positions, tsr_tensor** inverse, tsr_tensor** counts);

/* == Random numbers ==
 *
 * A value depends only on seed, stream, distribution, dtype and position, where elements count in
 * row-major order. A fill of n elements that succeeds advances the position by n. Threads may
 * share a generator: each fill reserves positions of its own. */

enum { TSR_INCLUSIVE = 1, TSR_UNSIGNED_BOUNDS = 2 };

/** A Philox4x32-10 generator at position 0. The streams of one seed are independent. */
tsr_error* tsr_rng_create(tsr_context* context, uint64_t seed, uint64_t stream, tsr_rng** out);

/** Moves to any position, in constant time. */
tsr_error* tsr_rng_seek(tsr_rng* rng, uint64_t position);

/** The position of the next value. */
uint64_t tsr_rng_position(const tsr_rng* rng);

/** Frees a generator. */
void tsr_rng_release(tsr_rng* rng);

/** Fills a float32 or float64 tensor with normal values. */
tsr_error* tsr_fill_normal(tsr_context* context, tsr_rng* rng, double mean, double stddev,
                           tsr_tensor* result);

/** Fills a float32 or float64 tensor with normal values, conditioned to lie in [low, high]. The
 * bounds are values, not counts of standard deviations, and may be infinite. */
tsr_error* tsr_fill_truncated_normal(tsr_context* context, tsr_rng* rng, double mean, double stddev,
                                     double low, double high, tsr_tensor* result);

/** Fills a float32 or float64 tensor with uniform values in [low, high). */
tsr_error* tsr_fill_uniform(tsr_context* context, tsr_rng* rng, double low, double high,
                            tsr_tensor* result);

/** Fills an integer, bool, float32 or float64 tensor with uniform integers in [low, high), or
 * [low, high] with TSR_INCLUSIVE. The range must fit the dtype. With TSR_UNSIGNED_BOUNDS both
 * bounds are read as uint64. */
tsr_error* tsr_fill_integers(tsr_context* context, tsr_rng* rng, int64_t low, int64_t high,
                             uint32_t flags, tsr_tensor* result);

/** Fills a float32 or float64 tensor with exponential values whose mean is `scale`. */
tsr_error* tsr_fill_exponential(tsr_context* context, tsr_rng* rng, double scale,
                                tsr_tensor* result);

/** Fills a tensor of any dtype with ones, each with the given probability, and otherwise zeros. */
tsr_error* tsr_fill_bernoulli(tsr_context* context, tsr_rng* rng, double probability,
                              tsr_tensor* result);

/** Fills an integer tensor with indices into the vector `weights`, each as likely as its share of
 * their sum. */
tsr_error* tsr_fill_categorical(tsr_context* context, tsr_rng* rng, const tsr_tensor* weights,
                                tsr_tensor* result);

/** Fills each lane along the last axis of an integer tensor with 0 to n - 1, in a random order. */
tsr_error* tsr_fill_permutation(tsr_context* context, tsr_rng* rng, tsr_tensor* result);

/* The next four come from Boost.Random. Their values are fixed only for one version of Boost and of
 * the C library. */

/** Fills a float32 or float64 tensor with gamma values, whose mean is shape * scale. */
tsr_error* tsr_fill_gamma(tsr_context* context, tsr_rng* rng, double shape, double scale,
                          tsr_tensor* result);

/** Fills a float32 or float64 tensor with beta values, whose mean is a / (a + b). */
tsr_error* tsr_fill_beta(tsr_context* context, tsr_rng* rng, double a, double b,
                         tsr_tensor* result);

/** Fills an integer, float32 or float64 tensor with Poisson counts. */
tsr_error* tsr_fill_poisson(tsr_context* context, tsr_rng* rng, double mean, tsr_tensor* result);

/** Fills an integer, float32 or float64 tensor with counts of successes in `trials`. */
tsr_error* tsr_fill_binomial(tsr_context* context, tsr_rng* rng, int64_t trials, double probability,
                             tsr_tensor* result);

/* == Diagonals and triangular solves ==
 *
 * The last two axes hold matrices and the axes before them broadcast. Diagonal k lies k places
 * above the main one. Packed diagonals are [..., K, N], highest first; their padding is never read.
 * A right-hand side is [..., N, M], or a vector if its rank is 1. A zero pivot is TSR_SINGULAR. */

/** Where short diagonals sit in their row: superdiagonals, then subdiagonals. */
typedef int32_t tsr_align;
enum {
  TSR_ALIGN_LEFT_RIGHT = 1,
  TSR_ALIGN_RIGHT_LEFT = 2,
  TSR_ALIGN_LEFT_LEFT = 3,
  TSR_ALIGN_RIGHT_RIGHT = 4
};
enum {
  TSR_BANDS_BY_ROW = 1,   /* column i of the bands holds row i of the matrix, as in TensorFlow */
  TSR_BANDS_BY_COLUMN = 2 /* column j of the bands holds column j, as in LAPACK and SciPy */
};
enum { TSR_LOWER = 0, TSR_UPPER = 1, TSR_ADJOINT = 2, TSR_UNIT_DIAGONAL = 4 };

/** A copy of `matrix` with diagonals k_low to k_high replaced. A single diagonal has no K axis. */
tsr_error* tsr_set_diag(tsr_context* context, const tsr_tensor* matrix, const tsr_tensor* diagonals,
                        int64_t k_low, int64_t k_high, tsr_align align, tsr_tensor** out);

/** Diagonals k_low to k_high of `matrix`, padded with zeros. A single diagonal has no K axis. */
tsr_error* tsr_diag_part(tsr_context* context, const tsr_tensor* matrix, int64_t k_low,
                         int64_t k_high, tsr_align align, tsr_tensor** out);

/** Solves A x = rhs, where A is the lower triangle of `matrix` or, with TSR_UPPER, the upper one.
 * TSR_ADJOINT solves with A's conjugate transpose; TSR_UNIT_DIAGONAL takes A's diagonal as ones. */
tsr_error* tsr_triangular_solve(tsr_context* context, const tsr_tensor* matrix,
                                const tsr_tensor* rhs, uint32_t flags, tsr_tensor** out);

/** tsr_triangular_solve, written to `result`. */
tsr_error* tsr_triangular_solve_into(tsr_context* context, const tsr_tensor* matrix,
                                     const tsr_tensor* rhs, uint32_t flags, tsr_tensor* result);

/** tsr_triangular_solve for a triangle given as its K diagonals nearest the main one. */
tsr_error* tsr_banded_triangular_solve(tsr_context* context, const tsr_tensor* bands,
                                       tsr_align align, const tsr_tensor* rhs, uint32_t flags,
                                       tsr_tensor** out);

/** tsr_banded_triangular_solve, written to `result`. */
tsr_error* tsr_banded_triangular_solve_into(tsr_context* context, const tsr_tensor* bands,
                                            tsr_align align, const tsr_tensor* rhs, uint32_t flags,
                                            tsr_tensor* result);

/* == Matrix products ==
 *
 * TSR_ADJOINT applies to the left operand. */

/** NumPy's `a @ b`: the last two axes hold matrices, the axes before them broadcast, and an operand
 * of rank 1 is a vector. */
tsr_error* tsr_matmul(tsr_context* context, const tsr_tensor* a, const tsr_tensor* b,
                      uint32_t flags, tsr_tensor** out);

/** tsr_matmul, written to `result`. Sums accumulate in its dtype where that is the wider. */
tsr_error* tsr_matmul_into(tsr_context* context, const tsr_tensor* a, const tsr_tensor* b,
                           uint32_t flags, tsr_tensor* result);

/** The backend that tsr_matmul_into would use or, with a NULL `result`, tsr_matmul. The two
 * backends round differently. */
tsr_error* tsr_matmul_backend(tsr_context* context, const tsr_tensor* a, const tsr_tensor* b,
                              uint32_t flags, const tsr_tensor* result, tsr_backend* backend);

/* == Banded matrices ==
 *
 * Bands are packed diagonals, [..., K, N], of which `below` lie under the main one. TSR_ADJOINT
 * uses the matrix's conjugate transpose.
 *
 * Here and for dense systems and factors, a matrix that is singular to working precision is
 * TSR_SINGULAR, or for Cholesky TSR_NOT_POSITIVE_DEFINITE. Every solve, inverse and factoring of
 * a general or positive definite matrix takes two flags that change this. */

enum {
  /* Goes on, as inverse iteration must. LU replaces a pivot of 0 with one of rounding's size. */
  TSR_ALLOW_SINGULAR = 8,
  /* A matrix that would fail gives NaN in all of its results, and the rest of a batch is kept. */
  TSR_NAN_IF_SINGULAR = 16
};

/** The bands of square matrices, padded with zeros. Elements outside them are ignored. */
tsr_error* tsr_banded_from_dense(tsr_context* context, const tsr_tensor* matrix, tsr_align align,
                                 int64_t below, int64_t above, tsr_tensor** out);

/** The [..., N, N] matrices that bands describe. */
tsr_error* tsr_banded_to_dense(tsr_context* context, const tsr_tensor* bands, tsr_align align,
                               int64_t below, tsr_tensor** out);

/** A x, where x is [..., N, M] or a vector. */
tsr_error* tsr_banded_matmul(tsr_context* context, const tsr_tensor* bands, tsr_align align,
                             int64_t below, const tsr_tensor* x, uint32_t flags, tsr_tensor** out);

/** tsr_banded_matmul, written to `result`. Sums accumulate in its dtype where that is the wider. */
tsr_error* tsr_banded_matmul_into(tsr_context* context, const tsr_tensor* bands, tsr_align align,
                                  int64_t below, const tsr_tensor* x, uint32_t flags,
                                  tsr_tensor* result);

/** Solves A x = rhs with partial pivoting. To solve with A again, use tsr_banded_lu. */
tsr_error* tsr_solve_banded(tsr_context* context, const tsr_tensor* bands, tsr_align align,
                            int64_t below, const tsr_tensor* rhs, uint32_t flags, tsr_tensor** out);

/** tsr_solve_banded, written to `result`. */
tsr_error* tsr_solve_banded_into(tsr_context* context, const tsr_tensor* bands, tsr_align align,
                                 int64_t below, const tsr_tensor* rhs, uint32_t flags,
                                 tsr_tensor* result);

/** tsr_solve_banded for three diagonals: [..., N - 1], [..., N] and [..., N - 1]. */
tsr_error* tsr_solve_tridiagonal(tsr_context* context, const tsr_tensor* lower,
                                 const tsr_tensor* diagonal, const tsr_tensor* upper,
                                 const tsr_tensor* rhs, uint32_t flags, tsr_tensor** out);

/** tsr_solve_tridiagonal, written to `result`. */
tsr_error* tsr_solve_tridiagonal_into(tsr_context* context, const tsr_tensor* lower,
                                      const tsr_tensor* diagonal, const tsr_tensor* upper,
                                      const tsr_tensor* rhs, uint32_t flags, tsr_tensor* result);

/* == Dense systems == */

/** Solves A x = rhs with partial pivoting, or with TSR_ADJOINT for A's conjugate transpose. */
tsr_error* tsr_solve(tsr_context* context, const tsr_tensor* matrix, const tsr_tensor* rhs,
                     uint32_t flags, tsr_tensor** out);

/** The inverse of each matrix. */
tsr_error* tsr_inv(tsr_context* context, const tsr_tensor* matrix, tsr_tensor** out);

/** tsr_inv with flags: TSR_ALLOW_SINGULAR or TSR_NAN_IF_SINGULAR. */
tsr_error* tsr_inv_with(tsr_context* context, const tsr_tensor* matrix, uint32_t flags,
                        tsr_tensor** out);

/** The determinant of each matrix, which is 0 for a singular one. */
tsr_error* tsr_det(tsr_context* context, const tsr_tensor* matrix, tsr_tensor** out);

/** Each determinant's sign, or phase, and the logarithm of its magnitude: 0 and -inf if singular.
 */
tsr_error* tsr_slogdet(tsr_context* context, const tsr_tensor* matrix, tsr_tensor** sign,
                       tsr_tensor** log_magnitude);

/* == Factors ==
 *
 * A factor holds a factored matrix, or a batch of them. It is immutable, so any number of threads
 * may use it, and it keeps no reference to its input. Errors name the batch entry and the row. */

/** LU with partial pivoting of bands, `below` of them under the main diagonal. */
tsr_error* tsr_banded_lu(tsr_context* context, const tsr_tensor* bands, tsr_align align,
                         int64_t below, uint32_t flags, tsr_factor** out);

/** Cholesky of a Hermitian positive definite matrix, given the bands of its lower triangle or, with
 * TSR_UPPER, its upper one. Any other matrix is TSR_NOT_POSITIVE_DEFINITE. */
tsr_error* tsr_banded_cholesky(tsr_context* context, const tsr_tensor* bands, tsr_align align,
                               uint32_t flags, tsr_factor** out);

/** LU with partial pivoting of dense matrices. */
tsr_error* tsr_lu(tsr_context* context, const tsr_tensor* matrix, uint32_t flags, tsr_factor** out);

/** Cholesky of dense matrices. Only the lower triangle is read or, with TSR_UPPER, the upper. */
tsr_error* tsr_cholesky(tsr_context* context, const tsr_tensor* matrix, uint32_t flags,
                        tsr_factor** out);

/** Frees a factor. Tensors read from it stay valid. */
void tsr_factor_release(tsr_factor* factor);

/** The dtype that the factors are held in. */
tsr_dtype tsr_factor_dtype(const tsr_factor* factor);

/** The rank of the matrices in dense form, batch axes included. */
int32_t tsr_factor_rank(const tsr_factor* factor);

/** Their shape, [..., N, N]. The array lives as long as the handle. */
const int64_t* tsr_factor_shape(const tsr_factor* factor);

/** Solves A x = rhs, or with TSR_ADJOINT for A's conjugate transpose. */
tsr_error* tsr_factor_solve(tsr_context* context, const tsr_factor* factor, const tsr_tensor* rhs,
                            uint32_t flags, tsr_tensor** out);

/** tsr_factor_solve, written to `result`. */
tsr_error* tsr_factor_solve_into(tsr_context* context, const tsr_factor* factor,
                                 const tsr_tensor* rhs, uint32_t flags, tsr_tensor* result);

/** tsr_inv of the factored matrices. It is dense, even for bands. */
tsr_error* tsr_factor_inv(tsr_context* context, const tsr_factor* factor, tsr_tensor** out);

/** tsr_det of the factored matrices. */
tsr_error* tsr_factor_det(tsr_context* context, const tsr_factor* factor, tsr_tensor** out);

/** tsr_slogdet of the factored matrices. */
tsr_error* tsr_factor_slogdet(tsr_context* context, const tsr_factor* factor, tsr_tensor** sign,
                              tsr_tensor** log_magnitude);

/** An estimate of the reciprocal of each matrix's condition number in the 1-norm. */
tsr_error* tsr_factor_rcond(tsr_context* context, const tsr_factor* factor, tsr_tensor** out);

/** L, in the form that the matrix came in: dense, or bands in the same layout. For banded LU,
 * column j holds the multipliers of step j, which later swaps do not move, as in LAPACK. */
tsr_error* tsr_factor_lower(tsr_context* context, const tsr_factor* factor, tsr_tensor** out);

/** U, in the same form. For Cholesky it is L's conjugate transpose. */
tsr_error* tsr_factor_upper(tsr_context* context, const tsr_factor* factor, tsr_tensor** out);

/** The row that step j swapped with row j, as int64 [..., N]. For Cholesky that is j itself. */
tsr_error* tsr_factor_pivots(tsr_context* context, const tsr_factor* factor, tsr_tensor** out);

/* == Sparse tensors ==
 *
 * A sparse tensor is an immutable list of coordinates and values. Coordinates may come in any order
 * and repeat; every operation takes repeats as their sum. */

/** Copies `indices`, [count, rank] of int64 or int32, and `values`, [count]. */
tsr_error* tsr_sparse_from_coo(tsr_context* context, const tsr_tensor* indices,
                               const tsr_tensor* values, int32_t rank, const int64_t* shape,
                               tsr_sparse** out);

/** Frees a sparse tensor. Its values and indices stay valid where they were read back. */
void tsr_sparse_release(tsr_sparse* sparse);

/** The type of the values. */
tsr_dtype tsr_sparse_dtype(const tsr_sparse* sparse);

/** The number of axes. */
int32_t tsr_sparse_rank(const tsr_sparse* sparse);

/** The length of each axis. The array lives as long as the handle. */
const int64_t* tsr_sparse_shape(const tsr_sparse* sparse);

/** The number of stored entries. */
int64_t tsr_sparse_count(const tsr_sparse* sparse);

/** The coordinates of the stored entries, as read-only int64 [count, rank]. */
tsr_error* tsr_sparse_indices(const tsr_sparse* sparse, tsr_tensor** out);

/** The values of the stored entries, as a read-only [count]. */
tsr_error* tsr_sparse_values(const tsr_sparse* sparse, tsr_tensor** out);

/** The dense form, with zeros wherever nothing is stored. */
tsr_error* tsr_sparse_to_dense(tsr_context* context, const tsr_sparse* sparse, tsr_tensor** out);

/** op(value, dense element) for each stored cell; other cells stay unstored. The result shares the
 * entries' indices, unless repeats had to be added up first. Only the dense side broadcasts. */
tsr_error* tsr_sparse_dense_binary(tsr_context* context, tsr_binary_op op, const tsr_sparse* sparse,
                                   const tsr_tensor* dense, tsr_sparse** out);

/** The ordinary sum of a sparse and a dense tensor, which is dense. Only the dense side
 * broadcasts. */
tsr_error* tsr_sparse_plus_dense(tsr_context* context, const tsr_sparse* sparse,
                                 const tsr_tensor* dense, tsr_tensor** out);

/** The non-zero elements of x, in row-major order. */
tsr_error* tsr_sparse_from_dense(tsr_context* context, const tsr_tensor* x, tsr_sparse** out);

/** A matrix from compressed rows: row i has the `columns` and `values` from position `offsets[i]`
 * to just before `offsets[i + 1]`, and `offsets` runs from 0 to the number of entries. It and
 * `columns` are vectors of int64 or int32. */
tsr_error* tsr_sparse_from_csr(tsr_context* context, const tsr_tensor* offsets,
                               const tsr_tensor* columns, const tsr_tensor* values,
                               int64_t column_count, tsr_sparse** out);

/** The compressed rows of the coalesced matrix, with int64 offsets and columns. */
tsr_error* tsr_sparse_to_csr(tsr_context* context, const tsr_sparse* sparse, tsr_tensor** offsets,
                             tsr_tensor** columns, tsr_tensor** values);

/** The same coordinates, which it shares, with a copy of other `values`, [count]. */
tsr_error* tsr_sparse_with_values(tsr_context* context, const tsr_sparse* sparse,
                                  const tsr_tensor* values, tsr_sparse** out);

/** The entries in row-major order, with repeats added up. Stored zeros stay. */
tsr_error* tsr_sparse_coalesce(tsr_context* context, const tsr_sparse* sparse, tsr_sparse** out);

/** tsr_permute for a sparse tensor; TSR_ALL_AXES transposes. The entries keep their order. */
tsr_error* tsr_sparse_permute(tsr_context* context, const tsr_sparse* sparse, int32_t axis_count,
                              const int32_t* axes, tsr_sparse** out);

/** The dense sums over axes chosen as for tsr_reduce. */
tsr_error* tsr_sparse_sum(tsr_context* context, const tsr_sparse* sparse, int32_t axis_count,
                          const int32_t* axes, uint32_t flags, tsr_tensor** out);

/** A sparse matrix or, with TSR_ADJOINT, its conjugate transpose, times a dense [..., N, M] or a
 * vector. */
tsr_error* tsr_sparse_matmul(tsr_context* context, const tsr_sparse* sparse,
                             const tsr_tensor* dense, uint32_t flags, tsr_tensor** out);

/** tsr_sparse_matmul, written to `result`. Sums accumulate in its dtype where that is the wider. */
tsr_error* tsr_sparse_matmul_into(tsr_context* context, const tsr_sparse* sparse,
                                  const tsr_tensor* dense, uint32_t flags, tsr_tensor* result);

/* == Fourier transforms == */

typedef int32_t tsr_fft_kind;
enum { TSR_FFT = 1, TSR_IFFT = 2, TSR_RFFT = 3, TSR_IRFFT = 4 };
enum { TSR_FFT_SCALE_ORTHO = 1, TSR_FFT_SCALE_FORWARD = 2 };

/** NumPy's transform of that name along one axis, for any length. The input is cut or padded with
 * zeros to a signal length of `n`, or -1 for NumPy's default. The inverse kinds divide by n, unless
 * a flag moves that factor to the forward ones or shares it between both. */
tsr_error* tsr_fft(tsr_context* context, tsr_fft_kind kind, const tsr_tensor* x, int64_t n,
                   int32_t axis, uint32_t flags, tsr_tensor** out);

/** tsr_fft, written to `result`. */
tsr_error* tsr_fft_into(tsr_context* context, tsr_fft_kind kind, const tsr_tensor* x, int64_t n,
                        int32_t axis, uint32_t flags, tsr_tensor* result);

/* == Fused expressions ==
 *
 * A program computes a whole formula in one pass over memory. It is immutable, so any number of
 * threads may run it. */

/** Compiles a NumPy-style expression, such as "mean(maximum(s * exp(z) - k, 0))". `names` lists the
 * inputs in the order in which they are passed. A mistake is TSR_BAD_FORMAT, with its column, and
 * text too long or too deeply nested is TSR_LIMIT_EXCEEDED. */
tsr_error* tsr_program_compile(tsr_context* context, const char* source, int32_t name_count,
                               const char* const* names, tsr_program** out);

/** Runs a program on tensors and numbers of any dtypes, strides and shapes that broadcast. */
tsr_error* tsr_program_run(tsr_context* context, const tsr_program* program, int32_t input_count,
                           const tsr_tensor* const* inputs, tsr_tensor** out);

/** tsr_program_run, written to `result`. */
tsr_error* tsr_program_run_into(tsr_context* context, const tsr_program* program,
                                int32_t input_count, const tsr_tensor* const* inputs,
                                tsr_tensor* result);

/** Frees a program. */
void tsr_program_release(tsr_program* program);

/* == Text == */

enum { TSR_PRINT_REPR = 1, TSR_PRINT_ALL = 2 };

/** A tensor as NumPy's `str` shows it or, with TSR_PRINT_REPR, its `repr`. More than 1000 elements
 * are summarised, unless TSR_PRINT_ALL is set. */
tsr_error* tsr_to_string(tsr_context* context, const tsr_tensor* x, uint32_t flags,
                         tsr_string** out);

/** The text, in UTF-8 and ended by a zero byte. It lives as long as the handle. */
const char* tsr_string_text(const tsr_string* string);

/** Frees a string. */
void tsr_string_release(tsr_string* string);

/* == Files ==
 *
 * Paths are UTF-8, and may name a pipe or a descriptor, such as /dev/stdout. A save that fails
 * leaves the old file whole. */

/** Reads a NumPy .npy file of format version 1, 2 or 3, in either byte order and axis order. */
tsr_error* tsr_load_npy(tsr_context* context, const char* path, tsr_tensor** out);

/** Writes a NumPy .npy file. */
tsr_error* tsr_save_npy(tsr_context* context, const char* path, const tsr_tensor* x);

/** Reads one array from a NumPy .npz archive. Its name leaves out ".npy". */
tsr_error* tsr_load_npz_entry(tsr_context* context, const char* path, const char* name,
                              tsr_tensor** out);

/** Opens an archive to list and read its arrays. Any thread may use the handle. */
tsr_error* tsr_npz_open(tsr_context* context, const char* path, tsr_npz** out);

/** The number of arrays. */
int64_t tsr_npz_count(const tsr_npz* archive);

/** The name of an array, or "" if there is none at `index`. It lives as long as the handle. */
const char* tsr_npz_name(const tsr_npz* archive, int64_t index);

/** Reads an array by its name. */
tsr_error* tsr_npz_load(tsr_context* context, const tsr_npz* archive, const char* name,
                        tsr_tensor** out);

/** Closes an archive. */
void tsr_npz_release(tsr_npz* archive);

/* For Matrix Market, a symmetry writes one triangle, and is refused if the matrix lacks it. */
enum {
  TSR_COMPRESS = 1,
  TSR_MTX_SYMMETRIC = 2,
  TSR_MTX_SKEW_SYMMETRIC = 4,
  TSR_MTX_HERMITIAN = 8,
  TSR_MTX_PATTERN = 16 /* coordinates without values */
};

/** Writes an archive with a name for each tensor. TSR_COMPRESS deflates them. */
tsr_error* tsr_save_npz(tsr_context* context, const char* path, int32_t name_count,
                        const char* const* names, int32_t tensor_count,
                        const tsr_tensor* const* tensors, uint32_t flags);

/** Reads a Matrix Market file, gzipped or not, in either format and with any symmetry filled in.
 * Values are float64, complex128, int64 or uint64, as in SciPy; a pattern's are float64 ones. */
tsr_error* tsr_load_mtx(tsr_context* context, const char* path, tsr_sparse** out);

/** tsr_load_mtx, as a dense matrix. */
tsr_error* tsr_load_mtx_dense(tsr_context* context, const char* path, tsr_tensor** out);

/** Writes a matrix in Matrix Market's coordinate format. TSR_COMPRESS gzips it. */
tsr_error* tsr_save_mtx(tsr_context* context, const char* path, const tsr_sparse* sparse,
                        uint32_t flags);

/** Writes a matrix in Matrix Market's array format, which has no patterns. */
tsr_error* tsr_save_mtx_dense(tsr_context* context, const char* path, const tsr_tensor* x,
                              uint32_t flags);

/* == DLPack ==
 *
 * Both directions share memory. Every export must be deleted before dlclose. */

/** Takes `managed` over, on success only. Its deleter runs when the last view goes. */
tsr_error* tsr_from_dlpack(tsr_context* context, struct DLManagedTensor* managed, tsr_tensor** out);

/** tsr_from_dlpack for DLPack 1, whose read-only flag is honoured. */
tsr_error* tsr_from_dlpack_versioned(tsr_context* context, struct DLManagedTensorVersioned* managed,
                                     tsr_tensor** out);

/** Exports a tensor, whose memory lives until the deleter is called. A read-only one is refused. */
tsr_error* tsr_to_dlpack(const tsr_tensor* x, struct DLManagedTensor** out);

/** tsr_to_dlpack for DLPack 1, which flags a read-only tensor. */
tsr_error* tsr_to_dlpack_versioned(const tsr_tensor* x, struct DLManagedTensorVersioned** out);

/* == The function table == */

/* Generated by cmake/ApiTable.cmake: begin */
/* clang-format off */
enum { TSR_API_VERSION = 203 }; /* the number of entries */
typedef struct tsr_api {
  const char* (*version)(void);
  const char* (*instruction_set)(void);
  tsr_status (*error_status)(const tsr_error* error);
  const char* (*error_message)(const tsr_error* error);
  void (*error_release)(tsr_error* error);
  tsr_error* (*context_create)(const tsr_context_options* options, tsr_context** out);
  void (*context_release)(tsr_context* context);
  int32_t (*context_threads)(const tsr_context* context);
  void (*context_trim)(tsr_context* context);
  size_t (*dtype_size)(tsr_dtype dtype);
  const char* (*dtype_name)(tsr_dtype dtype);
  tsr_error* (*empty)(tsr_context* context, tsr_dtype dtype, int32_t rank, const int64_t* shape, tsr_tensor** out);
  tsr_error* (*zeros)(tsr_context* context, tsr_dtype dtype, int32_t rank, const int64_t* shape, tsr_tensor** out);
  tsr_error* (*wrap)(tsr_context* context, tsr_dtype dtype, int32_t rank, const int64_t* shape, const int64_t* strides, void* base, size_t bytes, size_t byte_offset, uint32_t flags, tsr_deleter deleter, void* owner, tsr_tensor** out);
  tsr_error* (*from_buffer)(tsr_context* context, tsr_dtype dtype, int32_t rank, const int64_t* shape, const void* data, size_t bytes, tsr_tensor** out);
  tsr_error* (*to_buffer)(tsr_context* context, const tsr_tensor* x, void* data, size_t bytes);
  tsr_error* (*read_elements)(tsr_context* context, const tsr_tensor* x, int64_t first, void* data, size_t bytes);
  tsr_error* (*write_elements)(tsr_context* context, const void* data, size_t bytes, int64_t first, tsr_tensor* result);
  void (*retain)(tsr_tensor* x);
  void (*release)(tsr_tensor* x);
  void (*release_many)(size_t count, tsr_tensor* const* tensors);
  tsr_dtype (*dtype_of)(const tsr_tensor* x);
  int32_t (*rank)(const tsr_tensor* x);
  const int64_t* (*shape)(const tsr_tensor* x);
  const int64_t* (*strides)(const tsr_tensor* x);
  int64_t (*size)(const tsr_tensor* x);
  void* (*data)(const tsr_tensor* x);
  int32_t (*is_writable)(const tsr_tensor* x);
  int32_t (*is_contiguous)(const tsr_tensor* x);
  void (*describe)(const tsr_tensor* x, tsr_description* description);
  tsr_error* (*view_as_real)(const tsr_tensor* x, tsr_tensor** out);
  tsr_error* (*view_as_complex)(const tsr_tensor* x, tsr_tensor** out);
  tsr_error* (*real)(const tsr_tensor* x, tsr_tensor** out);
  tsr_error* (*imag)(const tsr_tensor* x, tsr_tensor** out);
  tsr_error* (*slice)(const tsr_tensor* x, int32_t axis, int64_t start, int64_t stop, int64_t step, tsr_tensor** out);
  tsr_error* (*select)(const tsr_tensor* x, int32_t axis, int64_t index, tsr_tensor** out);
  tsr_error* (*reshape)(tsr_context* context, const tsr_tensor* x, int32_t rank, const int64_t* shape, uint32_t flags, tsr_tensor** out);
  tsr_error* (*permute)(const tsr_tensor* x, int32_t axis_count, const int32_t* axes, tsr_tensor** out);
  tsr_error* (*broadcast_to)(const tsr_tensor* x, int32_t rank, const int64_t* shape, tsr_tensor** out);
  tsr_error* (*squeeze)(const tsr_tensor* x, int32_t axis_count, const int32_t* axes, tsr_tensor** out);
  tsr_error* (*unsqueeze)(const tsr_tensor* x, int32_t axis, tsr_tensor** out);
  tsr_error* (*copy)(tsr_context* context, const tsr_tensor* x, tsr_tensor** out);
  tsr_error* (*copy_into)(tsr_context* context, const tsr_tensor* x, tsr_tensor* result);
  tsr_error* (*cast)(tsr_context* context, const tsr_tensor* x, tsr_dtype dtype, tsr_tensor** out);
  tsr_error* (*cast_into)(tsr_context* context, const tsr_tensor* x, tsr_tensor* result);
  tsr_error* (*unary)(tsr_context* context, tsr_unary_op op, const tsr_tensor* x, tsr_tensor** out);
  tsr_error* (*unary_into)(tsr_context* context, tsr_unary_op op, const tsr_tensor* x, tsr_tensor* result);
  tsr_error* (*binary)(tsr_context* context, tsr_binary_op op, const tsr_tensor* a, const tsr_tensor* b, tsr_tensor** out);
  tsr_error* (*binary_into)(tsr_context* context, tsr_binary_op op, const tsr_tensor* a, const tsr_tensor* b, tsr_tensor* result);
  tsr_error* (*binary_scalar)(tsr_context* context, tsr_binary_op op, const tsr_tensor* x, tsr_dtype scalar_dtype, const void* scalar, uint32_t flags, tsr_tensor** out);
  tsr_error* (*binary_scalar_into)(tsr_context* context, tsr_binary_op op, const tsr_tensor* x, tsr_dtype scalar_dtype, const void* scalar, uint32_t flags, tsr_tensor* result);
  tsr_error* (*binary_backend)(tsr_context* context, tsr_binary_op op, const tsr_tensor* a, const tsr_tensor* b, const tsr_tensor* result, tsr_backend* backend);
  tsr_error* (*reduce)(tsr_context* context, tsr_reduce_op op, const tsr_tensor* x, int32_t axis_count, const int32_t* axes, uint32_t flags, tsr_tensor** out);
  tsr_error* (*reduce_into)(tsr_context* context, tsr_reduce_op op, const tsr_tensor* x, int32_t axis_count, const int32_t* axes, uint32_t flags, tsr_tensor* result);
  tsr_error* (*rng_create)(tsr_context* context, uint64_t seed, uint64_t stream, tsr_rng** out);
  tsr_error* (*rng_seek)(tsr_rng* rng, uint64_t position);
  uint64_t (*rng_position)(const tsr_rng* rng);
  void (*rng_release)(tsr_rng* rng);
  tsr_error* (*fill_normal)(tsr_context* context, tsr_rng* rng, double mean, double stddev, tsr_tensor* result);
  tsr_error* (*fill_truncated_normal)(tsr_context* context, tsr_rng* rng, double mean, double stddev, double low, double high, tsr_tensor* result);
  tsr_error* (*fill_uniform)(tsr_context* context, tsr_rng* rng, double low, double high, tsr_tensor* result);
  tsr_error* (*fill_integers)(tsr_context* context, tsr_rng* rng, int64_t low, int64_t high, uint32_t flags, tsr_tensor* result);
  tsr_error* (*set_diag)(tsr_context* context, const tsr_tensor* matrix, const tsr_tensor* diagonals, int64_t k_low, int64_t k_high, tsr_align align, tsr_tensor** out);
  tsr_error* (*diag_part)(tsr_context* context, const tsr_tensor* matrix, int64_t k_low, int64_t k_high, tsr_align align, tsr_tensor** out);
  tsr_error* (*triangular_solve)(tsr_context* context, const tsr_tensor* matrix, const tsr_tensor* rhs, uint32_t flags, tsr_tensor** out);
  tsr_error* (*triangular_solve_into)(tsr_context* context, const tsr_tensor* matrix, const tsr_tensor* rhs, uint32_t flags, tsr_tensor* result);
  tsr_error* (*banded_triangular_solve)(tsr_context* context, const tsr_tensor* bands, tsr_align align, const tsr_tensor* rhs, uint32_t flags, tsr_tensor** out);
  tsr_error* (*banded_triangular_solve_into)(tsr_context* context, const tsr_tensor* bands, tsr_align align, const tsr_tensor* rhs, uint32_t flags, tsr_tensor* result);
  tsr_error* (*sparse_from_coo)(tsr_context* context, const tsr_tensor* indices, const tsr_tensor* values, int32_t rank, const int64_t* shape, tsr_sparse** out);
  void (*sparse_release)(tsr_sparse* sparse);
  tsr_dtype (*sparse_dtype)(const tsr_sparse* sparse);
  int32_t (*sparse_rank)(const tsr_sparse* sparse);
  const int64_t* (*sparse_shape)(const tsr_sparse* sparse);
  int64_t (*sparse_count)(const tsr_sparse* sparse);
  tsr_error* (*sparse_indices)(const tsr_sparse* sparse, tsr_tensor** out);
  tsr_error* (*sparse_values)(const tsr_sparse* sparse, tsr_tensor** out);
  tsr_error* (*sparse_to_dense)(tsr_context* context, const tsr_sparse* sparse, tsr_tensor** out);
  tsr_error* (*sparse_dense_binary)(tsr_context* context, tsr_binary_op op, const tsr_sparse* sparse, const tsr_tensor* dense, tsr_sparse** out);
  tsr_error* (*sparse_plus_dense)(tsr_context* context, const tsr_sparse* sparse, const tsr_tensor* dense, tsr_tensor** out);
  tsr_error* (*to_string)(tsr_context* context, const tsr_tensor* x, uint32_t flags, tsr_string** out);
  const char* (*string_text)(const tsr_string* string);
  void (*string_release)(tsr_string* string);
  tsr_error* (*load_npy)(tsr_context* context, const char* path, tsr_tensor** out);
  tsr_error* (*save_npy)(tsr_context* context, const char* path, const tsr_tensor* x);
  tsr_dtype (*promote_types)(tsr_dtype a, tsr_dtype b);
  tsr_error* (*ones)(tsr_context* context, tsr_dtype dtype, int32_t rank, const int64_t* shape, tsr_tensor** out);
  tsr_error* (*number)(tsr_context* context, tsr_dtype dtype, const void* value, tsr_tensor** out);
  tsr_error* (*full)(tsr_context* context, tsr_dtype dtype, int32_t rank, const int64_t* shape, const tsr_tensor* value, tsr_tensor** out);
  tsr_error* (*arange)(tsr_context* context, tsr_dtype dtype, double start, double stop, double step, tsr_tensor** out);
  tsr_error* (*arange_integers)(tsr_context* context, tsr_dtype dtype, int64_t start, int64_t stop, int64_t step, tsr_tensor** out);
  tsr_error* (*linspace)(tsr_context* context, tsr_dtype dtype, double start, double stop, int64_t count, uint32_t flags, tsr_tensor** out);
  tsr_error* (*eye)(tsr_context* context, tsr_dtype dtype, int64_t rows, int64_t columns, int64_t k, tsr_tensor** out);
  tsr_error* (*get_element)(const tsr_tensor* x, int32_t index_count, const int64_t* index, tsr_dtype scalar_dtype, void* scalar);
  tsr_error* (*set_element)(int32_t index_count, const int64_t* index, tsr_dtype scalar_dtype, const void* scalar, tsr_tensor* result);
  tsr_error* (*flip)(const tsr_tensor* x, int32_t axis_count, const int32_t* axes, tsr_tensor** out);
  tsr_error* (*sliding_window_view)(const tsr_tensor* x, int32_t axis, int64_t length, tsr_tensor** out);
  tsr_error* (*where)(tsr_context* context, const tsr_tensor* condition, const tsr_tensor* a, const tsr_tensor* b, tsr_tensor** out);
  tsr_error* (*where_into)(tsr_context* context, const tsr_tensor* condition, const tsr_tensor* a, const tsr_tensor* b, tsr_tensor* result);
  tsr_error* (*clip)(tsr_context* context, const tsr_tensor* x, const tsr_tensor* low, const tsr_tensor* high, tsr_tensor** out);
  tsr_error* (*clip_into)(tsr_context* context, const tsr_tensor* x, const tsr_tensor* low, const tsr_tensor* high, tsr_tensor* result);
  tsr_error* (*var)(tsr_context* context, const tsr_tensor* x, int32_t axis_count, const int32_t* axes, double correction, uint32_t flags, tsr_tensor** out);
  tsr_error* (*std)(tsr_context* context, const tsr_tensor* x, int32_t axis_count, const int32_t* axes, double correction, uint32_t flags, tsr_tensor** out);
  tsr_error* (*vector_norm)(tsr_context* context, const tsr_tensor* x, int32_t axis_count, const int32_t* axes, double order, uint32_t flags, tsr_tensor** out);
  tsr_error* (*matrix_norm)(tsr_context* context, const tsr_tensor* x, tsr_norm norm, uint32_t flags, tsr_tensor** out);
  tsr_error* (*cumulative_sum)(tsr_context* context, const tsr_tensor* x, int32_t axis, uint32_t flags, tsr_tensor** out);
  tsr_error* (*cumulative_prod)(tsr_context* context, const tsr_tensor* x, int32_t axis, uint32_t flags, tsr_tensor** out);
  tsr_error* (*diff)(tsr_context* context, const tsr_tensor* x, int64_t n, int32_t axis, tsr_tensor** out);
  tsr_error* (*bincount)(tsr_context* context, const tsr_tensor* x, const tsr_tensor* weights, int64_t min_length, tsr_tensor** out);
  tsr_error* (*concat)(tsr_context* context, int32_t tensor_count, const tsr_tensor* const* tensors, int32_t axis, tsr_tensor** out);
  tsr_error* (*stack)(tsr_context* context, int32_t tensor_count, const tsr_tensor* const* tensors, int32_t axis, tsr_tensor** out);
  tsr_error* (*roll)(tsr_context* context, const tsr_tensor* x, int64_t shift, int32_t axis, tsr_tensor** out);
  tsr_error* (*tile)(tsr_context* context, const tsr_tensor* x, int32_t repetition_count, const int64_t* repetitions, tsr_tensor** out);
  tsr_error* (*repeat)(tsr_context* context, const tsr_tensor* x, const tsr_tensor* repeats, int32_t axis, tsr_tensor** out);
  tsr_error* (*pad)(tsr_context* context, const tsr_tensor* x, int32_t width_count, const int64_t* widths, tsr_pad_mode mode, const tsr_tensor* value, tsr_tensor** out);
  tsr_error* (*tril)(tsr_context* context, const tsr_tensor* x, int64_t k, tsr_tensor** out);
  tsr_error* (*triu)(tsr_context* context, const tsr_tensor* x, int64_t k, tsr_tensor** out);
  tsr_error* (*take)(tsr_context* context, const tsr_tensor* x, const tsr_tensor* indices, int32_t axis, tsr_tensor** out);
  tsr_error* (*scatter)(tsr_context* context, const tsr_tensor* indices, const tsr_tensor* values, int32_t axis, tsr_tensor* result);
  tsr_error* (*scatter_add)(tsr_context* context, const tsr_tensor* indices, const tsr_tensor* values, int32_t axis, tsr_tensor* result);
  tsr_error* (*take_along_axis)(tsr_context* context, const tsr_tensor* x, const tsr_tensor* indices, int32_t axis, tsr_tensor** out);
  tsr_error* (*put_along_axis)(tsr_context* context, const tsr_tensor* indices, const tsr_tensor* values, int32_t axis, tsr_tensor* result);
  tsr_error* (*mask_select)(tsr_context* context, const tsr_tensor* x, const tsr_tensor* mask, tsr_tensor** out);
  tsr_error* (*mask_assign)(tsr_context* context, const tsr_tensor* mask, const tsr_tensor* values, tsr_tensor* result);
  tsr_error* (*nonzero)(tsr_context* context, const tsr_tensor* x, tsr_tensor** out);
  tsr_error* (*sort)(tsr_context* context, const tsr_tensor* x, int32_t axis, uint32_t flags, tsr_tensor** out);
  tsr_error* (*argsort)(tsr_context* context, const tsr_tensor* x, int32_t axis, uint32_t flags, tsr_tensor** out);
  tsr_error* (*top_k)(tsr_context* context, const tsr_tensor* x, int64_t k, int32_t axis, uint32_t flags, tsr_tensor** values, tsr_tensor** indices);
  tsr_error* (*searchsorted)(tsr_context* context, const tsr_tensor* sorted, const tsr_tensor* values, uint32_t flags, tsr_tensor** out);
  tsr_error* (*unique)(tsr_context* context, const tsr_tensor* x, tsr_tensor** values, tsr_tensor** first_positions, tsr_tensor** inverse, tsr_tensor** counts);
  tsr_error* (*fill_exponential)(tsr_context* context, tsr_rng* rng, double scale, tsr_tensor* result);
  tsr_error* (*fill_bernoulli)(tsr_context* context, tsr_rng* rng, double probability, tsr_tensor* result);
  tsr_error* (*fill_categorical)(tsr_context* context, tsr_rng* rng, const tsr_tensor* weights, tsr_tensor* result);
  tsr_error* (*fill_permutation)(tsr_context* context, tsr_rng* rng, tsr_tensor* result);
  tsr_error* (*fill_gamma)(tsr_context* context, tsr_rng* rng, double shape, double scale, tsr_tensor* result);
  tsr_error* (*fill_beta)(tsr_context* context, tsr_rng* rng, double a, double b, tsr_tensor* result);
  tsr_error* (*fill_poisson)(tsr_context* context, tsr_rng* rng, double mean, tsr_tensor* result);
  tsr_error* (*fill_binomial)(tsr_context* context, tsr_rng* rng, int64_t trials, double probability, tsr_tensor* result);
  tsr_error* (*matmul)(tsr_context* context, const tsr_tensor* a, const tsr_tensor* b, uint32_t flags, tsr_tensor** out);
  tsr_error* (*matmul_into)(tsr_context* context, const tsr_tensor* a, const tsr_tensor* b, uint32_t flags, tsr_tensor* result);
  tsr_error* (*matmul_backend)(tsr_context* context, const tsr_tensor* a, const tsr_tensor* b, uint32_t flags, const tsr_tensor* result, tsr_backend* backend);
  tsr_error* (*banded_from_dense)(tsr_context* context, const tsr_tensor* matrix, tsr_align align, int64_t below, int64_t above, tsr_tensor** out);
  tsr_error* (*banded_to_dense)(tsr_context* context, const tsr_tensor* bands, tsr_align align, int64_t below, tsr_tensor** out);
  tsr_error* (*banded_matmul)(tsr_context* context, const tsr_tensor* bands, tsr_align align, int64_t below, const tsr_tensor* x, uint32_t flags, tsr_tensor** out);
  tsr_error* (*banded_matmul_into)(tsr_context* context, const tsr_tensor* bands, tsr_align align, int64_t below, const tsr_tensor* x, uint32_t flags, tsr_tensor* result);
  tsr_error* (*solve_banded)(tsr_context* context, const tsr_tensor* bands, tsr_align align, int64_t below, const tsr_tensor* rhs, uint32_t flags, tsr_tensor** out);
  tsr_error* (*solve_banded_into)(tsr_context* context, const tsr_tensor* bands, tsr_align align, int64_t below, const tsr_tensor* rhs, uint32_t flags, tsr_tensor* result);
  tsr_error* (*solve_tridiagonal)(tsr_context* context, const tsr_tensor* lower, const tsr_tensor* diagonal, const tsr_tensor* upper, const tsr_tensor* rhs, uint32_t flags, tsr_tensor** out);
  tsr_error* (*solve_tridiagonal_into)(tsr_context* context, const tsr_tensor* lower, const tsr_tensor* diagonal, const tsr_tensor* upper, const tsr_tensor* rhs, uint32_t flags, tsr_tensor* result);
  tsr_error* (*solve)(tsr_context* context, const tsr_tensor* matrix, const tsr_tensor* rhs, uint32_t flags, tsr_tensor** out);
  tsr_error* (*inv)(tsr_context* context, const tsr_tensor* matrix, tsr_tensor** out);
  tsr_error* (*det)(tsr_context* context, const tsr_tensor* matrix, tsr_tensor** out);
  tsr_error* (*slogdet)(tsr_context* context, const tsr_tensor* matrix, tsr_tensor** sign, tsr_tensor** log_magnitude);
  tsr_error* (*banded_lu)(tsr_context* context, const tsr_tensor* bands, tsr_align align, int64_t below, uint32_t flags, tsr_factor** out);
  tsr_error* (*banded_cholesky)(tsr_context* context, const tsr_tensor* bands, tsr_align align, uint32_t flags, tsr_factor** out);
  tsr_error* (*lu)(tsr_context* context, const tsr_tensor* matrix, uint32_t flags, tsr_factor** out);
  tsr_error* (*cholesky)(tsr_context* context, const tsr_tensor* matrix, uint32_t flags, tsr_factor** out);
  void (*factor_release)(tsr_factor* factor);
  tsr_dtype (*factor_dtype)(const tsr_factor* factor);
  int32_t (*factor_rank)(const tsr_factor* factor);
  const int64_t* (*factor_shape)(const tsr_factor* factor);
  tsr_error* (*factor_solve)(tsr_context* context, const tsr_factor* factor, const tsr_tensor* rhs, uint32_t flags, tsr_tensor** out);
  tsr_error* (*factor_solve_into)(tsr_context* context, const tsr_factor* factor, const tsr_tensor* rhs, uint32_t flags, tsr_tensor* result);
  tsr_error* (*factor_inv)(tsr_context* context, const tsr_factor* factor, tsr_tensor** out);
  tsr_error* (*factor_det)(tsr_context* context, const tsr_factor* factor, tsr_tensor** out);
  tsr_error* (*factor_slogdet)(tsr_context* context, const tsr_factor* factor, tsr_tensor** sign, tsr_tensor** log_magnitude);
  tsr_error* (*factor_rcond)(tsr_context* context, const tsr_factor* factor, tsr_tensor** out);
  tsr_error* (*factor_lower)(tsr_context* context, const tsr_factor* factor, tsr_tensor** out);
  tsr_error* (*factor_upper)(tsr_context* context, const tsr_factor* factor, tsr_tensor** out);
  tsr_error* (*factor_pivots)(tsr_context* context, const tsr_factor* factor, tsr_tensor** out);
  tsr_error* (*sparse_from_dense)(tsr_context* context, const tsr_tensor* x, tsr_sparse** out);
  tsr_error* (*sparse_from_csr)(tsr_context* context, const tsr_tensor* offsets, const tsr_tensor* columns, const tsr_tensor* values, int64_t column_count, tsr_sparse** out);
  tsr_error* (*sparse_to_csr)(tsr_context* context, const tsr_sparse* sparse, tsr_tensor** offsets, tsr_tensor** columns, tsr_tensor** values);
  tsr_error* (*sparse_with_values)(tsr_context* context, const tsr_sparse* sparse, const tsr_tensor* values, tsr_sparse** out);
  tsr_error* (*sparse_coalesce)(tsr_context* context, const tsr_sparse* sparse, tsr_sparse** out);
  tsr_error* (*sparse_permute)(tsr_context* context, const tsr_sparse* sparse, int32_t axis_count, const int32_t* axes, tsr_sparse** out);
  tsr_error* (*sparse_sum)(tsr_context* context, const tsr_sparse* sparse, int32_t axis_count, const int32_t* axes, uint32_t flags, tsr_tensor** out);
  tsr_error* (*sparse_matmul)(tsr_context* context, const tsr_sparse* sparse, const tsr_tensor* dense, uint32_t flags, tsr_tensor** out);
  tsr_error* (*sparse_matmul_into)(tsr_context* context, const tsr_sparse* sparse, const tsr_tensor* dense, uint32_t flags, tsr_tensor* result);
  tsr_error* (*fft)(tsr_context* context, tsr_fft_kind kind, const tsr_tensor* x, int64_t n, int32_t axis, uint32_t flags, tsr_tensor** out);
  tsr_error* (*fft_into)(tsr_context* context, tsr_fft_kind kind, const tsr_tensor* x, int64_t n, int32_t axis, uint32_t flags, tsr_tensor* result);
  tsr_error* (*program_compile)(tsr_context* context, const char* source, int32_t name_count, const char* const* names, tsr_program** out);
  tsr_error* (*program_run)(tsr_context* context, const tsr_program* program, int32_t input_count, const tsr_tensor* const* inputs, tsr_tensor** out);
  tsr_error* (*program_run_into)(tsr_context* context, const tsr_program* program, int32_t input_count, const tsr_tensor* const* inputs, tsr_tensor* result);
  void (*program_release)(tsr_program* program);
  tsr_error* (*load_npz_entry)(tsr_context* context, const char* path, const char* name, tsr_tensor** out);
  tsr_error* (*npz_open)(tsr_context* context, const char* path, tsr_npz** out);
  int64_t (*npz_count)(const tsr_npz* archive);
  const char* (*npz_name)(const tsr_npz* archive, int64_t index);
  tsr_error* (*npz_load)(tsr_context* context, const tsr_npz* archive, const char* name, tsr_tensor** out);
  void (*npz_release)(tsr_npz* archive);
  tsr_error* (*save_npz)(tsr_context* context, const char* path, int32_t name_count, const char* const* names, int32_t tensor_count, const tsr_tensor* const* tensors, uint32_t flags);
  tsr_error* (*load_mtx)(tsr_context* context, const char* path, tsr_sparse** out);
  tsr_error* (*load_mtx_dense)(tsr_context* context, const char* path, tsr_tensor** out);
  tsr_error* (*save_mtx)(tsr_context* context, const char* path, const tsr_sparse* sparse, uint32_t flags);
  tsr_error* (*save_mtx_dense)(tsr_context* context, const char* path, const tsr_tensor* x, uint32_t flags);
  tsr_error* (*from_dlpack)(tsr_context* context, struct DLManagedTensor* managed, tsr_tensor** out);
  tsr_error* (*from_dlpack_versioned)(tsr_context* context, struct DLManagedTensorVersioned* managed, tsr_tensor** out);
  tsr_error* (*to_dlpack)(const tsr_tensor* x, struct DLManagedTensor** out);
  tsr_error* (*to_dlpack_versioned)(const tsr_tensor* x, struct DLManagedTensorVersioned** out);
  tsr_error* (*context_watch)(tsr_context* context, tsr_progress progress, void* state, tsr_context** out);
  uint64_t (*bytes_held)(void);
  tsr_error* (*inv_with)(tsr_context* context, const tsr_tensor* matrix, uint32_t flags, tsr_tensor** out);
  tsr_error* (*isin)(tsr_context* context, const tsr_tensor* x, const tsr_tensor* values, tsr_tensor** out);
} tsr_api;
/* clang-format on */
/* Generated by cmake/ApiTable.cmake: end */

/** Every function above in one table, so that a dlopen user needs one dlsym. Pass TSR_API_VERSION.
 * The table is only ever appended to; the result is NULL if the library is older than `version`. */
const tsr_api* tsr_get_api(uint32_t version);

#if defined(__GNUC__) && !defined(SWIG)
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
