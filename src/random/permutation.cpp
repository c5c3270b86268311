// The inside-out shuffle of Fisher and Yates. Element i of a lane is first filled with a uniform
// index of at most i, as any fill would be, and then the lane is shuffled where it lies.

#include <algorithm>
#include <cstdint>

#include "iter/plan.h"
#include "random/fills.h"
#include "random/indices.h"

namespace tensor {
namespace {

constexpr double kNanosecondsPerSwap = 1.5;
constexpr int64_t kSwapsPerCheckpoint = 1 << 16;

// In elements: more than the cache misses that a core can have in flight.
constexpr int64_t kPrefetchDistance = 32;

class PartnerSampler final : public IndexSampler {
 public:
  PartnerSampler(Isa isa, const Rng& rng, DType dtype, uint64_t start, uint64_t length)
      : IndexSampler(isa, rng, Distribution::permutation, dtype), start_(start), length_(length) {}

 private:
  void choose(const Positions& positions, uint64_t* words) const override {
    const Range wanted = positions.wanted;
    const uint64_t length = length_;
    uint64_t index = (positions.first + wanted.begin - start_) % length;
    for (int64_t slot = wanted.begin; slot < wanted.end; ++slot) {
      words[slot] = uniform_below(index + 1, words[slot], [&](uint32_t attempt) {
        uint64_t word = 0;
        source().draw_one(positions.first + slot, attempt, &word);
        return word;
      });
      index = index + 1 < length ? index + 1 : 0;
    }
  }

  uint64_t start_;
  uint64_t length_;
};

// Indices are never negative, so both signs share a loop.
template <class Index>
void shuffle(std::byte* start, Range steps, int64_t length, int64_t stride) {
  auto* lane = reinterpret_cast<Index*>(start);
  const auto at = [&](auto index) -> Index& { return lane[static_cast<int64_t>(index) * stride]; };
  for (int64_t i = steps.begin; i < steps.end; ++i) {
    if (i + kPrefetchDistance < length) __builtin_prefetch(&at(at(i + kPrefetchDistance)));
    Index& partner = at(at(i));
    at(i) = partner;
    partner = static_cast<Index>(i);
  }
}

void shuffle_lanes(Context& context, const View& x) {
  const int64_t size = x.element_size();
  const auto shuffle_lane = size == 1   ? shuffle<uint8_t>
                            : size == 2 ? shuffle<uint16_t>
                            : size == 4 ? shuffle<uint32_t>
                                        : shuffle<uint64_t>;
  const int64_t length = x.shape.back();
  const double nanoseconds = kNanosecondsPerSwap * static_cast<double>(x.size());
  const LoopPlan outer(x.shape, ~AxisSet().set(x.rank() - 1));
  context.parallel_for(context.split(outer.iterations(), nanoseconds), [&](Range lanes, int) {
    Cursor<1> at(outer, lanes.begin, {&x});
    for (int64_t left = lanes.size(); left > 0; --left, at.advance()) {
      for (Range steps{0, 0}; steps.end < length;) {
        if (steps.end > 0) context.checkpoint(steps.end, length);
        steps = {steps.end, std::min(steps.end + kSwapsPerCheckpoint, length)};
        shuffle_lane(x.data + at.offset(0), steps, length, x.strides.back());
      }
    }
  });
}

}  // namespace

void fill_permutation(Context& context, Rng& rng, Tensor& result) {
  if (result.rank() == 0)
    fail(TSR_SHAPE_MISMATCH, "result has rank 0, so it has no axis to permute");
  const int64_t length = result.shape.back();
  require_holds_indices(result.dtype, length);
  result.require_writable();
  if (result.size() == 0) return;
  Reservation positions(rng, result.size());
  const PartnerSampler partners(context.isa(), rng, result.dtype, positions.start(), length);
  {
    const Unreported drawing(context);
    fill_tiles_from(context, positions.start(), partners, result);
  }
  shuffle_lanes(context, result);
  positions.keep();
}

}  // namespace tensor
