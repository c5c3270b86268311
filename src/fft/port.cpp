#include "fft/port.h"

#include <cstdlib>
#include <cstring>

namespace tensor::fft {
namespace {

// Columns that reach no further than this stay in the second-level cache between strips.
constexpr int64_t kNearBytes = int64_t{256} << 10;

Form form_for(const StripPlan& plan, const Signals& signals, Port::Side side) {
  const bool real = side == Port::Side::input ? !is_complex(signals.dtype)
                                              : plan.problem().mapping == Mapping::to_real;
  if (real) return Form::real;
  // Complex rows are transposed as a matrix of their parts, which splits them at no cost.
  return signals.are_rows() ? Form::split : Form::interleaved;
}

linalg::Mover mover_for(Isa isa, DType precision, DType dtype, Form form, Port::Side side) {
  const DType inside = form == Form::interleaved ? complex_of(precision) : precision;
  const DType outside = form == Form::split ? component_of(dtype) : dtype;
  return side == Port::Side::input ? linalg::Mover(isa, outside, inside)
                                   : linalg::Mover(isa, inside, outside);
}

}  // namespace

Port::Port(Isa isa, const StripPlan& plan, const Signals& signals, Side side)
    : signals_(signals),
      lanes_(plan.lanes()),
      size_(size_of(plan.precision())),
      rows_(side == Side::input ? plan.problem().inputs() : plan.problem().outputs()),
      form_(form_for(plan, signals, side)),
      mover_(mover_for(isa, plan.precision(), signals.dtype, form_, side)) {
  direct_ = signals.are_columns() && signals.samples == rows_ && mover_.only_copies();
}

bool Port::is_far() const {
  return signals_.are_columns() && signals_.samples * std::abs(signals_.sample_step) > kNearBytes;
}

int64_t Port::pitch(int64_t count) const {
  const int64_t bytes = round_up(count, lanes_) * element_size();
  return parts() *
         (bytes > 2 * static_cast<int64_t>(kCacheLine) ? linalg::spread_over_sets(bytes) : bytes);
}

Strips Port::strips(std::byte* start, int64_t step) const {
  return {start, step, lanes_ * element_size(), step / 2, form_};
}

void Port::fill(std::byte* buffer, std::byte* start, int64_t count) const {
  // Unused lanes are cleared as well: stale values could be denormal, and so slow.
  const int64_t kept = count % lanes_ == 0 ? signals_.samples : 0;
  if (kept < rows_) std::memset(buffer + kept * pitch(count), 0, (rows_ - kept) * pitch(count));
  mover_(outside(start), inside(buffer, count), parts() * signals_.samples, count);
}

void Port::drain(std::byte* buffer, std::byte* start, int64_t count) const {
  mover_(inside(buffer, count), outside(start), parts() * rows_, count);
}

}  // namespace tensor::fft
