#pragma once

#include <cstddef>
#include <cstdint>

#include "fft/strip_packer.h"
#include "fft/strip_plan.h"

namespace tensor::fft {

// Transforms evenly spaced signals. They are cut into panels, which are the units of work for
// threads and of copying for far columns, and those into groups, which stay in the nearest cache.
class StripTransform {
 public:
  // A whole transform does a signal again if it left the range. For a step of the four-step
  // method, that is up to the caller.
  enum class Role : bool { step, whole };

  StripTransform(Isa isa, const StripPlan& plan, const Signals& from, const Signals& to,
                 int64_t count, Role role = Role::step);

  int64_t panels() const { return ceil_divide(count_, panel_); }
  int64_t scratch_bytes() const {
    return work_offset_ + group_ / plan_.lanes() * plan_.scratch_bytes();
  }

  // Each input may be exactly where its output is. `twiddles` needs outputs that are complex rows
  // without gaps. Inputs are multiplied by `gain`.
  void run(std::byte* from, std::byte* to, int64_t panel, Sense sense, std::byte* scratch,
           const kernels::fft::Twiddles* twiddles = nullptr, double gain = 1) const;

 private:
  // Signals that are transformed at once.
  struct Group {
    std::byte* source;
    int64_t count;
    Strips buffer;  // for the input, whether or not that goes through it
    Strips output;
  };

  bool may_overwrite(std::byte* source, int64_t count) const;
  void amplify(const Group& group, double gain) const;
  void redo(const Group& group, bool overflowed, Sense sense, std::byte* work) const;

  const StripPlan& plan_;
  bool watches_range_;
  StripPacker input_;
  StripPacker output_;
  int64_t count_;
  int64_t group_;
  int64_t panel_;
  bool input_by_panel_;
  bool output_by_panel_;
  int64_t output_offset_;
  int64_t work_offset_;
};

}  // namespace tensor::fft
