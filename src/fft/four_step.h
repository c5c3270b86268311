#pragma once

#include <cstddef>
#include <cstdint>

#include "fft/strip_plan.h"
#include "fft/strip_transform.h"
#include "iter/batch.h"

namespace tensor::fft {

// A pass over one signal that costs little beside its transform. Calls body(Range).
template <class Body>
void light_pass(const Team& team, int64_t count, const Body& body) {
  const Unreported unreported(team.context);
  team.for_each(count, [&](Range items, std::byte* /*scratch*/) { body(items); });
}

// The four-step method takes one contiguous signal as a matrix, which gives it strips to work on
// and visits memory only twice. The columns are transformed, twiddled and written as rows; then the
// columns of that are transformed in place, which leaves the frequencies in order.
class FourStepPlan {
 public:
  // A halved plan takes a real signal of odd length to its first length / 2 + 1 frequencies.
  FourStepPlan(TableWriter& writer, int64_t height, int64_t width, bool halved);

  int64_t height() const { return first_.problem().length; }
  int64_t width() const { return second_.problem().length; }
  int64_t length() const { return height() * width(); }

 private:
  friend class FourStepTransform;

  StripPlan first_;
  StripPlan second_;
  const std::byte* twiddles_by_lane_;
  const std::byte* twiddles_by_strip_;
};

// One call's use of such a plan.
class FourStepTransform {
 public:
  FourStepTransform(Isa isa, const FourStepPlan& plan);

  // For each worker.
  int64_t scratch_bytes() const {
    return std::max(first_.scratch_bytes(), second_.scratch_bytes());
  }

  // `from` and `to` do not overlap. Inputs are multiplied by `gain`.
  void run(const Team& team, std::byte* from, std::byte* to, Sense sense, double gain = 1) const;

  // For a halved plan, with a spare buffer of this size. `from` may be `to`.
  int64_t spare_bytes() const { return plan_.width() * middle_.signal_step; }
  void run_halved(const Team& team, std::byte* from, std::byte* to, double scale, std::byte* spare,
                  double gain) const;

 private:
  Isa isa_;
  const FourStepPlan& plan_;
  Signals middle_;  // as the first step writes it
  StripTransform first_;
  StripTransform second_;
};

}  // namespace tensor::fft
