// Inversion of the weights' running sums, which are integers so that no rounding can reach a zero
// weight. A guide table, after Chen and Asau, starts each search beside its answer.

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "base/error.h"
#include "base/machine.h"
#include "iter/transfer.h"
#include "random/fills.h"
#include "random/indices.h"
#include "runtime/scratch.h"

namespace tensor {
namespace {

// The guide numbers them in 32 bits.
constexpr int64_t kMostWeights = int64_t{1} << 32;

// Most draws need no search once there are many more buckets than weights, which is worth having
// while the guide fits in the L2 cache.
constexpr int64_t kBucketsPerWeight = 16;
constexpr int64_t kCachedBuckets = kL2Bytes / 16;

// Replaces each weight by the sum of the shares up to it, which add up to about 2^63.
void accumulate_shares(std::span<double> weights) {
  double largest = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    if (!std::isfinite(weights[i]) || weights[i] < 0) {
      fail(TSR_INVALID_ARGUMENT, "weights[", i, "] is ", weights[i],
           "; it must be finite and not negative");
    }
    largest = std::max(largest, weights[i]);
  }
  if (largest == 0)
    fail(TSR_INVALID_ARGUMENT, "none of the ", weights.size(), " weights is positive");
  double sum = 0;
  for (double& weight : weights) sum += weight /= largest;
  const double factor = 0x1p63 / sum;
  uint64_t running = 0;
  for (double& weight : weights) {
    running += static_cast<uint64_t>(weight * factor);
    new (&weight) uint64_t(running);
  }
}

// No more buckets than draws, since each costs as much to set up as it saves one of them.
int guide_bits(int64_t weights, int64_t draws) {
  const int64_t useful = std::max(weights, std::min(weights * kBucketsPerWeight, kCachedBuckets));
  const auto buckets = static_cast<uint64_t>(std::max<int64_t>(std::min(useful, draws), 2));
  return static_cast<int>(std::bit_width(buckets)) - 1;
}

class CategoricalSampler final : public IndexSampler {
 public:
  CategoricalSampler(Context& context, const Rng& rng, const View& weights, const View& result)
      : IndexSampler(context.isa(), rng, Distribution::categorical, result.dtype),
        shift_(64 - guide_bits(weights.size(), result.size())),
        sums_(context.heap(), weights.size() * sizeof(uint64_t)),
        guide_(context.heap(), (buckets() + 1) * sizeof(uint32_t)) {
    const auto count = static_cast<size_t>(weights.size());
    transfer(context, weights, Layout::row_major(sums_.of(), DType::float64, weights.shape));
    accumulate_shares({sums_.of<double>(), count});
    const uint64_t* sums = sums_.of<uint64_t>();
    total_ = sums[count - 1];

    auto* guide = guide_.of<uint32_t>();
    uint32_t index = 0;
    for (uint64_t bucket = 0; bucket < buckets(); ++bucket) {
      const uint64_t target = scaled_down(bucket << shift_, total_);
      while (sums[index] <= target) ++index;
      guide[bucket] = index;
    }
    guide[buckets()] = static_cast<uint32_t>(count - 1);
  }

 private:
  uint64_t buckets() const { return uint64_t{1} << (64 - shift_); }

  // The answer lies between those for the first words of this bucket and of the next.
  void choose(const Positions& positions, uint64_t* words) const override {
    const uint64_t* sums = sums_.of<uint64_t>();
    const uint32_t* guide = guide_.of<uint32_t>();
    const uint64_t total = total_;
    const int shift = shift_;
    for (uint64_t& word : std::span(words + positions.wanted.begin, words + positions.wanted.end)) {
      const uint64_t target = scaled_down(word, total);
      const uint32_t* bounds = guide + (word >> shift);
      // Two steps without a branch settle nearly every draw.
      uint64_t index = bounds[0];
      index += sums[index] <= target ? 1 : 0;
      index += sums[index] <= target ? 1 : 0;
      if (sums[index] <= target)
        index = std::upper_bound(sums + index, sums + bounds[1], target) - sums;
      word = index;
    }
  }

  int shift_;
  Scratch sums_;
  Scratch guide_;
  uint64_t total_;
};

}  // namespace

void fill_categorical(Context& context, Rng& rng, const View& weights, Tensor& result) {
  if (weights.rank() != 1) {
    fail(TSR_SHAPE_MISMATCH, "weights have shape ", weights.shape, "; they must have one axis");
  }
  if (is_complex(weights.dtype)) {
    fail(TSR_UNSUPPORTED_DTYPE, "weights are ", weights.dtype, "; they must be real");
  }
  if (weights.size() > kMostWeights) {
    fail(TSR_LIMIT_EXCEEDED, "there are ", weights.size(), " weights; the most is ", kMostWeights);
  }
  require_holds_indices(result.dtype, weights.size());
  fill_tiles(context, rng, CategoricalSampler(context, rng, weights, result), result);
}

}  // namespace tensor
