#include "ops/reduce.h"

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "iter/reduction.h"
#include "iter/transfer.h"
#include "kernels/sparse/indexed.h"
#include "ops/copy.h"
#include "ops/index/add_at.h"
#include "runtime/scratch.h"

namespace tensor {
namespace {

constexpr int64_t kChunk = 1024;

// Equal neighbours wait for each other's stores, unless they count in separate tables. That pays
// while the tables stay in the first-level cache, and there is enough to count.
constexpr int64_t kTables = 4;
constexpr int64_t kMostBinsForTables = 1024;

// Reads a vector as T, a chunk at a time.
template <class T>
class Chunks {
 public:
  Chunks(Context& context, const View& x)
      : isa_(context.isa()),
        x_(x),
        mover_(isa_, x.dtype, dtype_of<T>()),
        buffers_(
            context.heap(),
            mover_.only_copies() && x.is_contiguous() ? 0 : std::min(kChunk, x.size()) * sizeof(T),
            2) {}

  const T* at(int64_t first, int64_t count) const {
    return reinterpret_cast<const T*>(
        pack_elements(isa_, x_, {first, first + count}, mover_, {buffers_.of(0), buffers_.of(1)}));
  }

 private:
  Isa isa_;
  const View& x_;
  Mover mover_;
  Scratch buffers_;
};

template <class T>
T extreme_of(Context& context, tsr_binary_op op, const View& x) {
  T extreme = 0;
  const ReduceRecipe recipe{kernels::reduce_kernels(context.isa(), op, x.dtype), x.dtype, x.dtype,
                            false};
  reduce_elements(context, recipe, x, 1, Layout::row_major(&extreme, dtype_of<T>(), Dims{1}));
  return extreme;
}

// Seen as unsigned, negative values are the largest, so one pass finds either.
int64_t bins_for(Context& context, const View& x) {
  const Unreported light_pass(context);
  if (x.size() == 0) return 0;
  View bits = x;
  uint64_t most = std::numeric_limits<uint64_t>::max();
  if (kind_of(x.dtype) == Kind::signed_integer) {
    bits.dtype = dtype_at(index_of(x.dtype) - index_of(DType::int8) + index_of(DType::uint8));
    most >>= 65 - 8 * x.element_size();
  }
  const auto largest = extreme_of<uint64_t>(context, TSR_MAXIMUM, bits);
  if (largest > most) {
    fail(TSR_INVALID_ARGUMENT, "x holds ", extreme_of<int64_t>(context, TSR_MINIMUM, x),
         ", but only values from 0 on can be counted");
  }
  if (largest >= std::numeric_limits<int64_t>::max() / sizeof(int64_t))
    fail(TSR_LIMIT_EXCEEDED, "x holds ", largest, ", and that many bins are more than 2^63 bytes");
  return static_cast<int64_t>(largest) + 1;
}

void count_values(Context& context, const View& x, int64_t bins, int64_t* counts) {
  const int64_t size = x.size();
  const bool spreads = bins <= kMostBinsForTables && size >= 4 * kTables * bins;
  const Scratch spare(context.heap(), spreads ? kTables * bins * sizeof(int64_t) : 0);
  auto* tables = spare.of<int64_t>();
  if (spreads) std::fill_n(tables, kTables * bins, 0);

  const Chunks<int64_t> values(context, x);
  for (int64_t first = 0; first < size; first += kChunk) {
    context.checkpoint(first, size);
    const int64_t count = std::min(kChunk, size - first);
    const int64_t* chunk = values.at(first, count);
    int64_t i = 0;
    for (; spreads && i + kTables <= count; i += kTables) {
      for (int64_t table = 0; table < kTables; ++table)
        ++tables[chunk[i + table] * kTables + table];
    }
    for (; i < count; ++i) ++counts[chunk[i]];
  }
  for (int64_t i = 0; spreads && i < kTables * bins; ++i) counts[i / kTables] += tables[i];
}

void add_weights(Context& context, const View& x, const View& weights, int64_t bins,
                 const View& sums) {
  // An excess for every bin would cost more than the weights do.
  if (bins > x.size()) return add_at(context, *cast(context, x, DType::int64), weights, 0, sums);

  const Scratch excess(context.heap(), bins * sizeof(double));
  std::fill_n(excess.of<double>(), bins, 0);
  const Chunks<int64_t> values(context, x);
  const Chunks<double> terms(context, weights);
  for (int64_t first = 0; first < x.shape[0]; first += kChunk) {
    context.checkpoint(first, x.shape[0]);
    const int64_t count = std::min(kChunk, x.shape[0] - first);
    kernels::scatter_add_compensated<int64_t>(
        DType::float64, reinterpret_cast<const std::byte*>(terms.at(first, count)),
        {sums.data, values.at(first, count), count, count}, excess.of());
  }
  kernels::subtract_excess(excess.of<double>(), bins, sums.as<double>());
}

}  // namespace

Ref<Tensor> bincount(Context& context, const View& x, const View* weights, int64_t min_length) {
  if (x.rank() != 1) fail(TSR_SHAPE_MISMATCH, "x must be a vector, but has shape ", x.shape);
  if (is_inexact(x.dtype)) fail(TSR_UNSUPPORTED_DTYPE, "x must hold integers, not ", x.dtype);
  if (min_length < 0)
    fail(TSR_INVALID_ARGUMENT, "min_length is ", min_length, "; it must not be negative");
  if (weights != nullptr && !same_extents(weights->shape, x.shape))
    fail(TSR_SHAPE_MISMATCH, "weights have shape ", weights->shape, ", but x has ", x.shape);
  if (weights != nullptr && is_complex(weights->dtype))
    fail(TSR_UNSUPPORTED_DTYPE, "weights must be real, not ", weights->dtype);

  const int64_t bins = bins_for(context, x);
  Ref<Tensor> result =
      Tensor::zeros(context.heap(), weights == nullptr ? DType::int64 : DType::float64,
                    Dims{std::max(bins, min_length)});
  if (weights == nullptr) {
    count_values(context, x, bins, result->as<int64_t>());
  } else {
    add_weights(context, x, *weights, bins, *result);
  }
  return result;
}

}  // namespace tensor
