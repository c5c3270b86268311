#include <array>
#include <new>
#include <utility>

#include "base/error.h"
#include "kernels/random/distributions.h"
#include "random/fills.h"
#include "random/parameters.h"
#include "random/rejection.h"
#include "random/source.h"
#include "random/tiles.h"

namespace tensor {
namespace {

// Part of the stored format. Where 32-bit words would be rejected once in 32 times or more, 64-bit
// words cost less than the retries.
constexpr uint32_t kNarrowThresholdLimit = uint32_t{1} << 27;

// One less than the number of integers in the range.
template <class Bound>
uint64_t checked_span(Bound low, Bound high, bool inclusive, DType dtype) {
  const Limits limits = limits_of(dtype);
  const char* bracket = inclusive ? "]" : ")";
  if (inclusive ? low > high : low >= high) {
    fail(TSR_INVALID_ARGUMENT, "the range [", low, ", ", high, bracket, " is empty");
  }
  const Bound last = inclusive ? high : high - 1;
  if (std::cmp_less(low, limits.least) || std::cmp_greater(last, limits.most)) {
    fail(TSR_OUT_OF_RANGE, "the range [", low, ", ", high, bracket, " does not fit ", dtype,
         ", which holds every integer in [", limits.least, ", ", limits.most, "]");
  }
  return static_cast<uint64_t>(last) - static_cast<uint64_t>(low);
}

// The threshold is the number of words left over when each choice has had an equal share.
template <class Word>
kernels::IntegerPlan<Word> plan_integers(Word span) {
  const Word choices = span + 1;
  return {span, choices == 0 ? 0 : (0 - choices) % choices};
}

template <class Word>
class IntegerSampler final : public Sampler {
 public:
  IntegerSampler(Isa isa, const Rng& rng, DType dtype, uint64_t low, Word span)
      : Sampler(kNanosecondsPerByte * sizeof(Word), sizeof(Workspace)),
        source_(isa, rng, Distribution::integers, dtype),
        kernels_(kernels::integer_kernels<Word>(isa, dtype)),
        plan_(plan_integers(span)),
        low_(low) {}

  void sample(const Positions& positions, void* values, void* workspace) const override {
    auto* work = new (workspace) Workspace;
    const auto attempt = [&](auto... arguments) { kernels_.offsets(plan_, arguments...); };
    work->rejection.sample(source_, positions, attempt, work->offsets.data());
    kernels_.place(low_, work->offsets.data(), positions.count, values);
  }

 private:
  struct Workspace {
    Rejection<Word, Word> rejection;
    std::array<Word, kRandomTile> offsets;
  };
  static constexpr double kNanosecondsPerByte = 0.2;

  Source<sizeof(Word)> source_;
  kernels::IntegerKernels<Word> kernels_;
  kernels::IntegerPlan<Word> plan_;
  uint64_t low_;
};

}  // namespace

void fill_integers(Context& context, Rng& rng, int64_t low, int64_t high, uint32_t flags,
                   Tensor& result) {
  require_known_flags(flags, TSR_INCLUSIVE | TSR_UNSIGNED_BOUNDS);
  const bool inclusive = (flags & TSR_INCLUSIVE) != 0;
  const uint64_t span = (flags & TSR_UNSIGNED_BOUNDS) != 0
                            ? checked_span<uint64_t>(low, high, inclusive, result.dtype)
                            : checked_span<int64_t>(low, high, inclusive, result.dtype);
  const auto fill = [&]<class Word>(Word word_span) {
    const IntegerSampler<Word> sampler(context.isa(), rng, result.dtype, low, word_span);
    fill_tiles(context, rng, sampler, result);
  };
  const auto narrow_span = static_cast<uint32_t>(span);
  if (narrow_span == span && plan_integers(narrow_span).threshold < kNarrowThresholdLimit) {
    fill(narrow_span);
  } else {
    fill(span);
  }
}

}  // namespace tensor
