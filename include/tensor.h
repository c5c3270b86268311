/* libtensor: the whole public API, in C99.
 *
 * - A call that can fail returns an error that the caller releases, or NULL on success. On failure,
 *   out-parameters are set to NULL and no argument's data has changed.
 * - Arguments are borrowed. A handle returned through `out` is the caller's to release. Releasing
 *   NULL does nothing, and accessors of NULL give 0, NULL or "".
 * - A NULL context means the default one, which uses the calling thread alone.
 * - Handles may outlive their context. A host allocator must outlive every handle, and every handle
 *   must be released before dlclose.
 * - Strides count elements and may be 0 or negative. A negative axis counts from the last.
 * - `name` allocates a row-major result; `name_into` writes to a tensor of exactly that shape,
 * which may overlap the operands in any way.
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
typedef struct tsr_string tsr_string;

/* == The library == */

/** The version of the loaded library, as "major.minor.patch". */
const char* tsr_version(void);

/** The instruction set that kernels use on this CPU: "avx512", "avx2", "neon" or "portable". */
const char* tsr_instruction_set(void);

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
  TSR_BACKEND_AUTOMATIC = 0, /* oneDNN for large calls of the shapes that it runs well */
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
  int32_t cache_mebibytes; /* bound on large freed blocks kept: default 64, or TSR_NO_CACHE */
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

/** Stops the context's workers and frees it. No call may be using it. */
void tsr_context_release(tsr_context* context);

/** The most threads that one call uses; 1 for NULL, the default context. */
int32_t tsr_context_threads(const tsr_context* context);

/** Frees the blocks that the context keeps for reuse. NULL trims the default context. */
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

/* == Copies and casts == */

/** A writable, row-major copy. */
tsr_error* tsr_copy(tsr_context* context, const tsr_tensor* x, tsr_tensor** out);

/** Copies x to `result`, casting within a kind or to a higher one. */
tsr_error* tsr_copy_into(tsr_context* context, const tsr_tensor* x, tsr_tensor* result);

/** A copy in any dtype. Integers wrap. Floats go to integers towards zero and saturate, with NaN as
 * 0. Complex numbers lose their imaginary part, except to bool. */
tsr_error* tsr_cast(tsr_context* context, const tsr_tensor* x, tsr_dtype dtype, tsr_tensor** out);

/** tsr_cast to the dtype of `result`. */
tsr_error* tsr_cast_into(tsr_context* context, const tsr_tensor* x, tsr_tensor* result);

/* == Elementwise operations ==
 *
 * Operands broadcast and promote as in NumPy 2. `_into` casts within a kind or to a higher one. */

typedef int32_t tsr_unary_op;
enum { TSR_NEGATIVE = 1, TSR_ABS = 2, TSR_SQRT = 3, TSR_CONJ = 9 };

typedef int32_t tsr_binary_op;
enum {
  TSR_ADD = 101,
  TSR_SUBTRACT = 102,
  TSR_MULTIPLY = 103,
  TSR_DIVIDE = 104,
  TSR_MAXIMUM = 105,
  TSR_MINIMUM = 106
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
 * `scalar_dtype`. Like a Python number it has a kind but no width: a float64 scalar leaves a
 * float32 tensor float32, and an integer that does not fit an integer tensor is TSR_OUT_OF_RANGE.
 */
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

/* == Reductions == */

typedef int32_t tsr_reduce_op;
enum { TSR_SUM = 201, TSR_PROD = 202, TSR_MEAN = 203, TSR_MAX = 204, TSR_MIN = 205 };
enum { TSR_KEEP_DIMS = 1 };

/** Reduces the given axes: none if `axis_count` is 0, all if it is TSR_ALL_AXES. Sums and products
 * of integers are 64-bit and their means float64. TSR_KEEP_DIMS leaves the axes, with length 1. */
tsr_error* tsr_reduce(tsr_context* context, tsr_reduce_op op, const tsr_tensor* x,
                      int32_t axis_count, const int32_t* axes, uint32_t flags, tsr_tensor** out);

/** tsr_reduce, cast within a kind or to a higher one and written to `result`. */
tsr_error* tsr_reduce_into(tsr_context* context, tsr_reduce_op op, const tsr_tensor* x,
                           int32_t axis_count, const int32_t* axes, uint32_t flags,
                           tsr_tensor* result);

/* == Random numbers ==
 *
 * A value depends only on seed, stream, distribution, dtype and position, where elements count in
 * row-major order. A fill of n elements that succeeds advances the position by n. One thread uses a
 * generator at a time. */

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

/** Fills a tensor with uniform integers in [low, high), or [low, high] with TSR_INCLUSIVE. The
 * range must fit the dtype. With TSR_UNSIGNED_BOUNDS both bounds are read as uint64. */
tsr_error* tsr_fill_integers(tsr_context* context, tsr_rng* rng, int64_t low, int64_t high,
                             uint32_t flags, tsr_tensor* result);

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

/* == Sparse tensors ==
 *
 * A sparse tensor is an immutable list of coordinates and values. Coordinates may come in any order
 * and repeat; repeats add up in the dense form. */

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

/** op(value, dense element) for each stored entry; other cells stay unstored. The result keeps the
 * entries' order and shares their indices. Only the dense side broadcasts. */
tsr_error* tsr_sparse_dense_binary(tsr_context* context, tsr_binary_op op, const tsr_sparse* sparse,
                                   const tsr_tensor* dense, tsr_sparse** out);

/** The ordinary sum of a sparse and a dense tensor, which is dense. Only the dense side
 * broadcasts. */
tsr_error* tsr_sparse_plus_dense(tsr_context* context, const tsr_sparse* sparse,
                                 const tsr_tensor* dense, tsr_tensor** out);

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
 * Paths are UTF-8. A save that fails leaves the old file whole. */

/** Reads a NumPy .npy file of format version 1, 2 or 3, in either byte order and axis order. */
tsr_error* tsr_load_npy(tsr_context* context, const char* path, tsr_tensor** out);

/** Writes a NumPy .npy file. */
tsr_error* tsr_save_npy(tsr_context* context, const char* path, const tsr_tensor* x);

/* == The function table == */

/* Generated by cmake/ApiTable.cmake: begin */
/* clang-format off */
enum { TSR_API_VERSION = 84 }; /* the number of entries */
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
