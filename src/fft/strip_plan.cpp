#include "fft/strip_plan.h"

#include <cstring>

#include "runtime/scratch.h"

namespace tensor::fft {

StripPlan::StripPlan(TableWriter& writer, const Problem& problem, int64_t period)
    : rows_(&writer.rows()),
      turns_(&kernels::fft::turn_kernels(writer.context().isa(), writer.precision())),
      problem_(problem),
      precision_(writer.precision()),
      convolves_(period != 0),
      passes_(writer, convolves_ ? period : problem.points(), problem.is_halved() && !convolves_) {
  if (problem.is_paired()) untangling_ = untangling_table(writer, problem.length);
  if (convolves_) write_chirps(writer);
}

void StripPlan::write_chirps(TableWriter& writer) {
  const int64_t points = problem_.points();
  const int64_t period = passes_.length();
  const int64_t size = size_of(precision_);
  chirp_ = writer.complex_table(points, [&](int64_t k) { return chirp_at(k, points); });
  std::byte* response = writer.reserve(2 * period * size);
  response_ = response;
  if (writer.measures()) return;

  // The filter is transformed in the first lane of a strip.
  const Scratch scratch(writer.context().heap(), 2 * period * row_bytes());
  Strips filter = packed(scratch.of(), period);
  filter.form = Form::split;
  std::memset(filter.start, 0, filter.jump);
  write_conjugate_filter(precision_, chirp_, points, problem_.frequencies(),
                         {filter.start, filter.step, filter.imaginary, period});
  passes_.run(filter, filter, 1, {Direction::inverse, 1.0 / period},
              packed(filter.at(1, 0), period));
  for (int64_t part = 0; part < 2 * period; ++part) {
    std::memcpy(response + part * size, filter.start + part * filter.imaginary, size);
  }
}

int64_t StripPlan::scratch_bytes() const {
  int64_t rows = (convolves_ ? 2 : 1) * passes_.length();
  if (problem_.mapping != Mapping::complex) rows += problem_.points();
  if (problem_.mapping == Mapping::to_real && problem_.is_halved()) rows += problem_.frequencies();
  return rows * row_bytes();
}

void StripPlan::run(const Strips& from, const Strips& to, int64_t strips, Sense sense,
                    std::byte* scratch) const {
  if (problem_.mapping == Mapping::complex) return run_complex(from, to, strips, sense, scratch);
  if (problem_.mapping == Mapping::from_real && problem_.is_halved()) {
    return run_halved(from, to, strips, sense.scale, scratch);
  }
  const Strips spectrum = packed(scratch, problem_.frequencies());
  scratch = spectrum.at(strips, 0);
  if (problem_.is_halved()) {
    // The Hartley transform is real and its own inverse, so the forward transform serves.
    const Strips hartley{spectrum.start, spectrum.imaginary, spectrum.jump, 0, Form::real};
    rows_->unfold(from, hartley, strips, problem_.length);
    run_halved(hartley, spectrum, strips, sense.scale, scratch);
    rows_->unfold(spectrum, to, strips, problem_.length);
  } else if (problem_.mapping == Mapping::from_real) {
    run_complex(from.paired(), spectrum, strips, sense, scratch);
    rows_->untangle(spectrum, to, strips, problem_.points(), untangling_, sense.direction);
  } else {
    rows_->untangle(from, spectrum, strips, problem_.points(), untangling_, sense.direction);
    run_complex(spectrum, to.paired(), strips, sense, scratch);
  }
}

void StripPlan::run_halved(const Strips& from, const Strips& to, int64_t strips, double scale,
                           std::byte* scratch) const {
  const Strips spectrum = packed(scratch, problem_.length);
  run_complex(from, spectrum, strips, {Direction::forward, scale}, spectrum.at(strips, 0));
  rows_->mirror(spectrum, to, strips, problem_.length, passes_.halving_radix());
}

void StripPlan::run_complex(const Strips& from, const Strips& to, int64_t strips, Sense sense,
                            std::byte* scratch) const {
  const int64_t period = passes_.length();
  const Strips work = packed(scratch, period);
  if (!convolves_) return passes_.run(from, to, strips, sense, work);

  const int64_t points = problem_.points();
  const Strips padded = work.corner(strips, 0);
  rows_->multiply(from, padded, strips, points, chirp_, sense.direction);
  for (int64_t strip = 0; strip < strips; ++strip) {
    std::memset(padded.at(strip, points), 0, (period - points) * padded.step);
  }
  passes_.run(padded, padded, strips, {sense.direction, 1}, work);
  rows_->multiply(padded, padded, strips, period, response_, opposite(sense.direction));
  passes_.run(padded, padded, strips, {opposite(sense.direction), sense.scale}, work);
  rows_->multiply(padded, to, strips, problem_.frequencies(), chirp_, sense.direction);
}

}  // namespace tensor::fft
