#pragma once

#include <cstddef>
#include <cstdint>

#include "fft/port.h"
#include "fft/strip_plan.h"

namespace tensor::fft {

// Transforms evenly spaced signals. They are cut into panels, which are the units of work for
// threads and of copying for far columns, and those into groups, which stay in the nearest cache.
class Sweep {
 public:
  Sweep(Isa isa, const StripPlan& plan, const Signals& from, const Signals& to, int64_t count);

  int64_t panels() const { return ceil_divide(count_, panel_); }
  int64_t scratch_bytes() const {
    return work_offset_ + group_ / plan_.lanes() * plan_.scratch_bytes();
  }

  // Each input may be exactly where its output is. `turns` needs outputs that are complex rows.
  void run(std::byte* from, std::byte* to, int64_t panel, Sense sense, std::byte* scratch,
           const kernels::fft::Turns* turns = nullptr) const;

 private:
  const StripPlan& plan_;
  Port input_;
  Port output_;
  int64_t count_;
  int64_t group_;
  int64_t panel_;
  bool input_by_panel_;
  bool output_by_panel_;
  int64_t output_offset_;
  int64_t work_offset_;
};

}  // namespace tensor::fft
