#pragma once

#include <cstddef>
#include <cstdint>

#include "fft/four_step.h"
#include "kernels/fft/runs.h"

namespace tensor::fft {

// Any transform of one contiguous signal: complex or real, and of any length.
class LongPlan {
 public:
  LongPlan(TableWriter& writer, const Problem& problem);

 private:
  friend class LongTransform;

  LongPlan(TableWriter& writer, const Problem& problem, const LongMethod& method);
  void write_chirps(TableWriter& writer);

  Problem problem_;
  DType precision_;
  bool convolves_;
  const std::byte* untangling_ = nullptr;
  const std::byte* chirp_ = nullptr;
  const std::byte* response_ = nullptr;  // the filter's spectrum, conjugated, over the period
  FourStepPlan four_step_;
};

// One call's use of such a plan.
class LongTransform {
 public:
  LongTransform(Isa isa, const LongPlan& plan);

  // For each worker, and for each signal.
  int64_t scratch_bytes() const { return four_step_.scratch_bytes(); }
  int64_t spare_bytes() const;

  // `from` and `to` do not overlap. A signal that leaves the range is done again.
  void run(const Team& team, std::byte* from, std::byte* to, Sense sense, std::byte* spare) const;

 private:
  int64_t bytes_of(int64_t numbers) const { return round_up(numbers * size_, kCacheLine); }
  int64_t spectrum_bytes() const;
  void run_with_gain(const Team& team, std::byte* from, std::byte* to, Sense sense,
                     std::byte* spare, double gain) const;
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

  Isa isa_;
  const LongPlan& plan_;
  const Problem& problem_;
  const kernels::fft::RunKernels& kernels_;
  int64_t size_;  // of a complex number
  FourStepTransform four_step_;
};

// Copies and casts `count` elements of a signal, a step apart.
void move_signal(const Team& team, const Mover& mover, const kernels::Tile& from,
                 const kernels::Tile& to, int64_t count);

}  // namespace tensor::fft
