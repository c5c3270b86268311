#include "fft/strip_transform.h"

#include <algorithm>
#include <array>
#include <complex>

#include "base/range_watch.h"

namespace tensor::fft {
namespace {

// Short signals are taken several strips at a time, up to this much scratch, to spread the cost of
// calling kernels.
constexpr int64_t kGroupBytes = int64_t{8} << 10;

// A group has no more signals than this, since each needs scratch for a complex number at least.
constexpr int64_t kLargestGroup = kGroupBytes / sizeof(std::complex<float>);

// Far columns are copied this many strips at a time, so that memory delivers runs of cache lines.
// Those up to kShortColumn points leave room in the cache for twice as many.
constexpr int64_t kPanelStrips = 4;
constexpr int64_t kShortColumn = 256;

}  // namespace

StripTransform::StripTransform(Isa isa, const StripPlan& plan, const Signals& from,
                               const Signals& to, int64_t count, Role role)
    : plan_(plan),
      watches_range_(role == Role::whole),
      input_(isa, plan, from, StripPacker::Side::input),
      output_(isa, plan, to, StripPacker::Side::output),
      count_(count) {
  const int64_t strips = ceil_divide(count, plan.lanes());
  const int64_t group_strips = std::clamp<int64_t>(kGroupBytes / plan.scratch_bytes(), 1, strips);
  const int64_t panel_strips =
      std::min(kPanelStrips * (plan.problem().points() <= kShortColumn ? 2 : 1), strips);
  input_by_panel_ = group_strips < panel_strips && input_.is_far();
  output_by_panel_ = group_strips < panel_strips && output_.is_far();
  group_ = group_strips * plan.lanes();
  panel_ = input_by_panel_ || output_by_panel_ ? panel_strips * plan.lanes() : group_;

  // A plan reads a strip before it writes it, so both packers can use one buffer unless one group's
  // output would land on another's input.
  const bool shares =
      panel_ == group_ || (input_by_panel_ && output_by_panel_ && is_complex(from.dtype) &&
                           plan.problem().mapping == Mapping::complex);
  const int64_t input_bytes = input_.buffer_bytes(input_by_panel_ ? panel_ : group_);
  const int64_t output_bytes = output_.buffer_bytes(output_by_panel_ ? panel_ : group_);
  output_offset_ = shares ? 0 : round_up(input_bytes, kCacheLine);
  work_offset_ = round_up(std::max(input_bytes, output_offset_ + output_bytes), kCacheLine);
}

void StripTransform::run(std::byte* from, std::byte* to, int64_t panel, Sense sense,
                         std::byte* scratch, const kernels::fft::Twiddles* twiddles,
                         double gain) const {
  const int64_t lanes = plan_.lanes();
  const int64_t first = panel * panel_;
  const int64_t width = std::min(panel_, count_ - first);
  std::byte* output_buffer = scratch + output_offset_;
  std::byte* work = scratch + work_offset_;
  from = input_.after(from, first);
  to = output_.after(to, first);

  if (input_by_panel_) input_.pack(scratch, from, width);
  for (int64_t done = 0, count = 0; done < width; done += count) {
    // A strip that is not full goes alone, so that the others need no buffer.
    count = std::min(group_, width - done);
    if (count > lanes) count -= count % lanes;
    const int64_t strips = ceil_divide(count, lanes);
    std::byte* source = input_.after(from, done);
    const bool reads_directly = !input_by_panel_ && input_.is_direct(count) && gain == 1;
    const bool writes_directly = !output_by_panel_ && output_.is_direct(count) &&
                                 (from != to || may_overwrite(source, count));
    const auto buffered = [&](const StripPacker& packer, bool by_panel, std::byte* buffer) {
      return by_panel ? packer.buffered(buffer, width).corner(done / lanes, 0)
                      : packer.buffered(buffer, count);
    };
    const auto input_buffer = [&] { return buffered(input_, input_by_panel_, scratch); };
    const Strips input = reads_directly ? input_.direct(source) : input_buffer();
    const Strips output = twiddles != nullptr ? plan_.packed_outputs(output_buffer)
                          : writes_directly   ? output_.direct(output_.after(to, done))
                                              : buffered(output_, output_by_panel_, output_buffer);

    if (gain != 1) {
      amplify({source, count, input, output}, gain);
    } else if (!input_by_panel_ && !reads_directly) {
      input_.pack(scratch, source, count);
    }
    if (watches_range_) {
      const RangeWatch watch;
      plan_.run(input, output, strips, sense, work);
      if (watch.tripped())
        redo({source, count, input_buffer(), output}, watch.overflowed(), sense, work);
    } else {
      plan_.run(input, output, strips, sense, work);
    }
    if (twiddles != nullptr) {
      plan_.turns().turn_out(output_buffer, output_.after(to, done),
                             {first + done, first + done + count}, plan_.problem().outputs(),
                             *twiddles);
    } else if (!output_by_panel_ && !writes_directly) {
      output_.unpack(output_buffer, output_.after(to, done), count);
    }
  }
  if (output_by_panel_) output_.unpack(output_buffer, to, width);
}

// Inputs that might be needed for a second go must last until the outputs have been looked at.
bool StripTransform::may_overwrite(std::byte* source, int64_t count) const {
  if (!watches_range_) return true;
  const Strips inputs = input_.direct(source);
  return input_.is_direct(count) && inputs.form == Form::interleaved &&
         plan_.kernels().are_moderate(inputs, count / plan_.lanes(), plan_.problem().inputs());
}

void StripTransform::amplify(const Group& group, double gain) const {
  input_.repack(group.buffer, group.source, group.count);
  for (int64_t i = 0; i < group.count; ++i) {
    const Line line = input_.line(group.buffer, i);
    apply_gain(line, line.start, gain);
  }
}

void StripTransform::redo(const Group& group, bool overflowed, Sense sense, std::byte* work) const {
  std::array<Level, kLargestGroup> levels;
  for (int64_t i = 0; i < group.count; ++i)
    levels[i] = level_of(output_.line(group.output, i), overflowed);
  if (std::count(levels.begin(), levels.begin() + group.count, Level::ordinary) == group.count)
    return;

  input_.repack(group.buffer, group.source, group.count);
  for (int64_t i = 0; i < group.count; ++i) {
    const Line line = input_.line(group.buffer, i);
    if (levels[i] != Level::ordinary) apply_gain(line, line.start, gain_for(levels[i]));
  }
  plan_.run(group.buffer, group.output, ceil_divide(group.count, plan_.lanes()), sense, work);
  for (int64_t i = 0; i < group.count; ++i) {
    if (levels[i] != Level::ordinary)
      remove_gain(output_.line(group.output, i), gain_for(levels[i]));
  }
}

}  // namespace tensor::fft
