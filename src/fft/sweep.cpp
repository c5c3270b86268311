#include "fft/sweep.h"

#include <algorithm>

namespace tensor::fft {
namespace {

// Short signals are taken several strips at a time, up to this much scratch, to spread the cost of
// calling kernels.
constexpr int64_t kGroupBytes = int64_t{8} << 10;

// Far columns are copied this many strips at a time, so that memory delivers runs of cache lines.
constexpr int64_t kPanelStrips = 4;

}  // namespace

Sweep::Sweep(Isa isa, const StripPlan& plan, const Signals& from, const Signals& to, int64_t count)
    : plan_(plan),
      input_(isa, plan, from, Port::Side::input),
      output_(isa, plan, to, Port::Side::output),
      count_(count) {
  const int64_t strips = ceil_divide(count, plan.lanes());
  const int64_t group_strips = std::clamp<int64_t>(kGroupBytes / plan.scratch_bytes(), 1, strips);
  const int64_t panel_strips = std::min(kPanelStrips, strips);
  input_by_panel_ = group_strips < panel_strips && input_.is_far();
  output_by_panel_ = group_strips < panel_strips && output_.is_far();
  group_ = group_strips * plan.lanes();
  panel_ = input_by_panel_ || output_by_panel_ ? panel_strips * plan.lanes() : group_;

  // A plan reads a strip before it writes it, so both ports can use one buffer unless one group's
  // output would land on another's input.
  const bool shares =
      panel_ == group_ || (input_by_panel_ && output_by_panel_ && is_complex(from.dtype) &&
                           plan.problem().mapping == Mapping::complex);
  const int64_t input_bytes = input_.buffer_bytes(input_by_panel_ ? panel_ : group_);
  const int64_t output_bytes = output_.buffer_bytes(output_by_panel_ ? panel_ : group_);
  output_offset_ = shares ? 0 : round_up(input_bytes, kCacheLine);
  work_offset_ = round_up(std::max(input_bytes, output_offset_ + output_bytes), kCacheLine);
}

void Sweep::run(std::byte* from, std::byte* to, int64_t panel, Sense sense, std::byte* scratch,
                const kernels::fft::Turns* turns) const {
  const int64_t lanes = plan_.lanes();
  const int64_t first = panel * panel_;
  const int64_t width = std::min(panel_, count_ - first);
  std::byte* output_buffer = scratch + output_offset_;
  from = input_.after(from, first);
  to = output_.after(to, first);

  if (input_by_panel_) input_.fill(scratch, from, width);
  for (int64_t done = 0, count = 0; done < width; done += count) {
    // A strip that is not full goes alone, so that the others need no buffer.
    count = std::min(group_, width - done);
    if (count > lanes) count -= count % lanes;
    const auto strips_of = [&](const Port& port, bool by_panel, std::byte* start,
                               std::byte* buffer) {
      if (by_panel) return port.buffered(buffer, width).corner(done / lanes, 0);
      return port.is_direct(count) ? port.direct(port.after(start, done))
                                   : port.buffered(buffer, count);
    };
    const Strips input = strips_of(input_, input_by_panel_, from, scratch);
    const Strips output = strips_of(output_, output_by_panel_, to, output_buffer);
    const int64_t strips = ceil_divide(count, lanes);

    if (!input_by_panel_ && !input_.is_direct(count)) {
      input_.fill(scratch, input_.after(from, done), count);
    }
    plan_.run(input, output, strips, sense, scratch + work_offset_);
    if (turns != nullptr) {
      plan_.kernels().turn(output, strips, plan_.problem().outputs(), *turns,
                           (first + done) / lanes);
    }
    if (!output_by_panel_ && !output_.is_direct(count)) {
      output_.drain(output_buffer, output_.after(to, done), count);
    }
  }
  if (output_by_panel_) output_.drain(output_buffer, to, width);
}

}  // namespace tensor::fft
