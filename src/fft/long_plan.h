#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/range_watch.h"
#include "fft/four_step.h"
#include "fft/in_cache.h"
#include "kernels/fft/runs.h"

namespace tensor::fft {

// Any transform of one contiguous signal: complex or real, and of any length.
class LongPlan {
 public:
  LongPlan(TableWriter& writer, const Problem& problem);

  // Whether threads can share one signal.
  bool can_be_shared() const { return four_step_.has_value(); }

 private:
  friend class LongTransform;

  void write_chirps(TableWriter& writer);

  Problem problem_;
  Isa isa_;
  DType precision_;
  const kernels::fft::RunKernels& kernels_;
  int64_t period_;  // of the complex transform, which is a convolution's if not the points
  bool convolves_;
  const std::byte* untangling_ = nullptr;
  const std::byte* chirp_ = nullptr;
  const std::byte* response_ = nullptr;  // the filter's spectrum, conjugated, over the period
  std::optional<InCachePlan> in_cache_;  // one of these two
  std::optional<FourStepPlan> four_step_;
};

// One call's use of such a plan.
class LongTransform {
 public:
  explicit LongTransform(const LongPlan& plan)
      : plan_(plan), problem_(plan.problem_), size_(2 * size_of(plan.precision_)) {
    if (plan.four_step_) four_step_.emplace(plan.isa_, *plan.four_step_);
  }

  // For each worker, and for each signal.
  int64_t scratch_bytes() const {
    if (plan_.in_cache_) return plan_.in_cache_->scratch_bytes();
    return four_step_ ? four_step_->scratch_bytes() : 0;
  }
  int64_t spare_bytes() const {
    return problem_.mapping == Mapping::complex && !plan_.convolves_ ? 0 : copies_bytes();
  }

  // `from` and `to` do not overlap. A signal that leaves the range is done again.
  void run(const Team& team, std::byte* from, std::byte* to, Sense sense, std::byte* spare) const {
    const RangeWatch watch;
    run_unwatched(team, from, to, sense, spare);
    if (watch.tripped()) redo(team, from, to, sense, spare, watch.overflowed());
  }

  // For a caller that watches the range itself.
  void run_unwatched(const Team& team, std::byte* from, std::byte* to, Sense sense,
                     std::byte* spare) const {
    if (problem_.mapping == Mapping::complex && !plan_.convolves_ && plan_.in_cache_) {
      return plan_.in_cache_->run(from, to, sense, team.scratch);
    }
    run_with_gain(team, from, to, sense, spare, 1);
  }

 private:
  friend class LongPlan;

  int64_t bytes_of(int64_t numbers) const { return round_up(numbers * size_, kCacheLine); }
  int64_t copies_bytes() const;
  int64_t spectrum_bytes() const;
  void redo(const Team& team, std::byte* from, std::byte* to, Sense sense, std::byte* spare,
            bool overflowed) const;
  void run_with_gain(const Team& team, std::byte* from, std::byte* to, Sense sense,
                     std::byte* spare, double gain) const;
  void run_period(const Team& team, std::byte* from, std::byte* to, Sense sense,
                  double gain = 1) const;
  void run_complex(const Team& team, std::byte* from, std::byte* to, Sense sense, std::byte* spare,
                   double gain = 1) const;
  void run_halved(const Team& team, std::byte* from, std::byte* to, double scale, std::byte* spare,
                  double gain = 1) const;
  std::byte* amplified(const Team& team, std::byte* from, std::byte* room, int64_t count,
                       double gain) const;
  void multiply(const Team& team, const std::byte* from, std::byte* to, int64_t count,
                const std::byte* table, Direction direction) const;
  void untangle(const Team& team, const std::byte* from, std::byte* to, Direction direction) const;
  void unfold(const Team& team, const std::byte* from, std::byte* to) const;

  const LongPlan& plan_;
  const Problem& problem_;
  int64_t size_;  // of a complex number
  std::optional<FourStepTransform> four_step_;
};

// Copies and casts `count` elements of a signal, a step apart.
void move_signal(const Team& team, const Mover& mover, const kernels::Tile& from,
                 const kernels::Tile& to, int64_t count);

}  // namespace tensor::fft
