#include "fft/strip_packer.h"

#include <cstdlib>
#include <cstring>

#include "base/machine.h"

namespace tensor::fft {
namespace {

// A strip that needs a cache this large is gone from it before the kernels are done with it.
constexpr int64_t kFarBytes = kL3BytesPerCore / 2;

// A copy of a panel with more rows would not stay in the second-level cache either.
constexpr int64_t kMostCachedRows = 1024;

int64_t rows_needed(const StripPlan& plan, StripPacker::Side side) {
  return side == StripPacker::Side::input ? plan.problem().inputs() : plan.problem().outputs();
}

// Whether these are whole rows of the plan's complex numbers, or of real ones that it takes in
// pairs, and long enough to be transposed in registers.
bool suits_turns(const StripPlan& plan, const Signals& signals, StripPacker::Side side) {
  const Problem& problem = plan.problem();
  if (plan.turns().pack == nullptr || !signals.are_rows() ||
      signals.samples != rows_needed(plan, side))
    return false;
  if (problem.mapping ==
      (side == StripPacker::Side::input ? Mapping::from_real : Mapping::to_real)) {
    return signals.dtype == plan.precision() && problem.is_paired() &&
           problem.points() >= plan.lanes();
  }
  return signals.dtype == complex_of(plan.precision()) && signals.samples >= plan.lanes();
}

Signals as_complex(const Signals& rows) {
  if (is_complex(rows.dtype)) return rows;
  return {complex_of(rows.dtype), rows.samples / 2, 2 * rows.sample_step, rows.signal_step};
}

Form form_for(const StripPlan& plan, const Signals& signals, StripPacker::Side side) {
  const bool real = side == StripPacker::Side::input ? !is_complex(signals.dtype)
                                                     : plan.problem().mapping == Mapping::to_real;
  if (real) return Form::real;
  // Complex rows are transposed as a matrix of their parts, which splits them at no cost.
  return signals.are_rows() ? Form::split : Form::interleaved;
}

Mover mover_for(Isa isa, DType precision, DType dtype, Form form, StripPacker::Side side) {
  const DType inside = form == Form::interleaved ? complex_of(precision) : precision;
  const DType outside = form == Form::split ? component_of(dtype) : dtype;
  return side == StripPacker::Side::input ? Mover(isa, outside, inside)
                                          : Mover(isa, inside, outside);
}

}  // namespace

StripPacker::StripPacker(Isa isa, const StripPlan& plan, const Signals& signals, Side side)
    : kernels_(plan.kernels()),
      turns_(suits_turns(plan, signals, side) ? &plan.turns() : nullptr),
      signals_(turns_ != nullptr ? as_complex(signals) : signals),
      precision_(plan.precision()),
      lanes_(plan.lanes()),
      size_(size_of(plan.precision())),
      rows_(turns_ != nullptr ? signals_.samples : rows_needed(plan, side)),
      form_(turns_ != nullptr ? Form::interleaved : form_for(plan, signals, side)) {
  if (turns_ != nullptr) return;
  mover_ = mover_for(isa, precision_, signals.dtype, form_, side);
  direct_ = signals.are_columns() && signals.samples == rows_ && mover_.only_copies();
}

bool StripPacker::is_far() const {
  if (!signals_.are_columns()) return false;
  const int64_t step = std::abs(signals_.sample_step);
  // Rows that lie a large power of two apart compete for a few of each cache's sets. Otherwise
  // kernels fetch complex columns ahead in time.
  const int64_t crowding = signals_.samples * (step & -step);
  if (crowding >= kL2Bytes && signals_.samples <= kMostCachedRows) return true;
  return (form_ == Form::interleaved ? crowding : signals_.samples * step) >= kFarBytes;
}

int64_t StripPacker::ld(int64_t count) const {
  const int64_t bytes = round_up(count, lanes_) * element_size();
  return parts() * (bytes > 2 * static_cast<int64_t>(kCacheLine) ? spread_over_sets(bytes) : bytes);
}

Strips StripPacker::strips(std::byte* start, int64_t step) const {
  return {start, step, lanes_ * element_size(), step / 2, form_};
}

void StripPacker::pack(std::byte* buffer, std::byte* start, int64_t count) const {
  if (turns_ != nullptr) return repack(buffered(buffer, count), start, count);
  // Unused lanes are cleared as well: stale values could be denormal, and so slow.
  const int64_t kept = count % lanes_ == 0 ? signals_.samples : 0;
  if (kept < rows_) std::memset(buffer + kept * ld(count), 0, (rows_ - kept) * ld(count));
  move(outside(start), inside(buffer, count), count);
}

void StripPacker::unpack(std::byte* buffer, std::byte* start, int64_t count) const {
  if (turns_ != nullptr) {
    return turns_->unpack(buffered(buffer, count), start, signals_.signal_step, count, rows_);
  }
  move(inside(buffer, count), outside(start), count);
}

void StripPacker::repack(const Strips& strips, std::byte* start, int64_t count) const {
  if (turns_ != nullptr) return turns_->pack(start, signals_.signal_step, strips, count, rows_);
  const kernels::Tile rows{strips.start, strips.step / parts(), element_size()};
  for (int64_t row = 0; row < parts() * rows_; ++row)
    std::memset(rows.at(row, 0), 0, round_up(count, lanes_) * element_size());
  move(outside(start), rows, count);
}

Line StripPacker::line(const Strips& strips, int64_t index) const {
  const int64_t imaginary = form_ == Form::split         ? strips.imaginary
                            : form_ == Form::interleaved ? size_
                                                         : 0;
  return {precision_, strips.start + index * element_size(), rows_, strips.step, imaginary};
}

void StripPacker::move(const kernels::Tile& from, const kernels::Tile& to, int64_t count) const {
  if (signals_.are_columns() && mover_.only_copies() && count % lanes_ == 0) {
    kernels_.carry(from, to, signals_.samples, count * element_size());
  } else {
    mover_(from, to, parts() * signals_.samples, count);
  }
}

}  // namespace tensor::fft
