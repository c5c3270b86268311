#include "fft/long_plan.h"

#include <algorithm>
#include <cstring>

#include "base/range_watch.h"
#include "fft/rescaling.h"
#include "iter/pace.h"
#include "runtime/scratch.h"

namespace tensor::fft {

LongPlan::LongPlan(TableWriter& writer, const Problem& problem)
    : LongPlan(writer, problem,
               long_method(
                   problem,
                   kernels::fft::row_kernels(writer.context().isa(), writer.precision()).lanes)) {}

LongPlan::LongPlan(TableWriter& writer, const Problem& problem, const LongMethod& method)
    : problem_(problem),
      precision_(writer.precision()),
      convolves_(method.convolves),
      matrix_(writer, method.height, method.width, problem.is_halved() && !convolves_) {
  if (problem.is_paired()) untangling_ = untangling_table(writer, problem.length);
  if (convolves_) write_chirps(writer);
}

void LongPlan::write_chirps(TableWriter& writer) {
  const int64_t points = problem_.points();
  const int64_t period = matrix_.length();
  const int64_t size = 2 * size_of(precision_);
  chirp_ = writer.complex_table(points, [&](int64_t k) { return chirp_at(k, points); });
  std::byte* response = writer.reserve(period * size);
  response_ = response;
  if (writer.measures()) return;

  Context& context = writer.context();
  const MatrixTransform transform(context.isa(), matrix_);
  const int64_t filter_bytes = round_up(period * size, kCacheLine);
  const Scratch scratch(context.heap(), filter_bytes + transform.scratch_bytes());
  std::byte* filter = scratch.of();
  std::memset(filter, 0, filter_bytes);
  write_conjugate_filter(precision_, chirp_, points, problem_.frequencies(),
                         {filter, size, size / 2, period});
  transform.run({context, 1, filter + filter_bytes, 0}, filter, response,
                {Direction::inverse, 1.0 / period});
}

LongTransform::LongTransform(Isa isa, const LongPlan& plan)
    : isa_(isa),
      plan_(plan),
      problem_(plan.problem_),
      kernels_(kernels::fft::run_kernels(isa, plan.precision_)),
      size_(2 * size_of(plan.precision_)),
      matrix_(isa, plan.matrix_) {}

int64_t LongTransform::spectrum_bytes() const {
  return problem_.mapping == Mapping::to_real ? bytes_of(problem_.inputs()) : 0;
}

int64_t LongTransform::spare_bytes() const {
  const int64_t spectrum = spectrum_bytes();
  if (plan_.convolves_) return spectrum + 2 * bytes_of(plan_.matrix_.length());
  return spectrum + (problem_.is_halved() ? matrix_.spare_bytes() : 0);
}

void LongTransform::run(const Crew& crew, std::byte* from, std::byte* to, Sense sense,
                        std::byte* spare) const {
  const RangeWatch watch;
  run_with_gain(crew, from, to, sense, spare, 1);
  if (!watch.tripped()) return;

  const Unreported unforeseen(crew.context);
  const DType dtype =
      problem_.mapping == Mapping::to_real ? plan_.precision_ : complex_of(plan_.precision_);
  const Line outputs = Line::contiguous(dtype, to, problem_.outputs());
  const bool overflowed = watch.overflowed();
  Level level = Level::faint;
  for_stretches_in_order(crew.context, outputs.count, [&](Range samples) {
    level = std::max(level, level_of(outputs.part(samples), overflowed));
  });
  if (level == Level::ordinary) return;
  run_with_gain(crew, from, to, sense, spare, gain_for(level));
  crew.pass_over(outputs.count, [&](Range samples, std::byte* /*scratch*/) {
    remove_gain(outputs.part(samples), gain_for(level));
  });
}

void LongTransform::run_with_gain(const Crew& crew, std::byte* from, std::byte* to, Sense sense,
                                  std::byte* spare, double gain) const {
  if (problem_.mapping == Mapping::to_real) {
    std::byte* spectrum = spare;
    spare += spectrum_bytes();
    from = amplified(crew, from, problem_.is_paired() ? spectrum : spare, problem_.inputs(), gain);
    if (problem_.is_paired()) {
      untangle(crew, from, spectrum, sense.direction);
      run_complex(crew, spectrum, to, sense, spare);
    } else {
      // The Hartley transform is real and its own inverse, so the forward transform serves.
      unfold(crew, from, spectrum);
      run_halved(crew, spectrum, spectrum, sense.scale, spare);
      unfold(crew, spectrum, to);
    }
  } else if (problem_.is_halved()) {
    run_halved(crew, from, to, sense.scale, spare, gain);
  } else {
    run_complex(crew, from, to, sense, spare, gain);
    if (problem_.is_paired()) untangle(crew, to, to, sense.direction);
  }
}

void LongTransform::run_halved(const Crew& crew, std::byte* from, std::byte* to, double scale,
                               std::byte* spare, double gain) const {
  if (plan_.convolves_) {
    move_signal(crew, {isa_, plan_.precision_, complex_of(plan_.precision_)}, {from, 0, size_ / 2},
                {spare, 0, size_}, problem_.length);
    run_complex(crew, spare, to, {Direction::forward, scale}, spare, gain);
  } else {
    matrix_.run_halved(crew, from, to, scale, spare, gain);
  }
  // The sum of a real signal is real.
  std::memset(to + size_ / 2, 0, size_ / 2);
}

void LongTransform::run_complex(const Crew& crew, std::byte* from, std::byte* to, Sense sense,
                                std::byte* spare, double gain) const {
  if (!plan_.convolves_) return matrix_.run(crew, from, to, sense, gain);
  const int64_t points = problem_.points();
  const int64_t period = plan_.matrix_.length();
  std::byte* padded = spare;
  std::byte* spectrum = spare + bytes_of(period);
  multiply(crew, amplified(crew, from, padded, points, gain), padded, points, plan_.chirp_,
           sense.direction);
  std::memset(padded + points * size_, 0, (period - points) * size_);
  crew.in_stage(0, 0.5, [&] { matrix_.run(crew, padded, spectrum, {sense.direction, 1}); });
  multiply(crew, spectrum, spectrum, period, plan_.response_, opposite(sense.direction));
  crew.in_stage(0.5, 1, [&] {
    matrix_.run(crew, spectrum, padded, {opposite(sense.direction), sense.scale});
  });
  multiply(crew, padded, to, problem_.frequencies(), plan_.chirp_, sense.direction);
}

// Where to find `count` complex numbers times the gain: as they are, or in `room`.
std::byte* LongTransform::amplified(const Crew& crew, std::byte* from, std::byte* room,
                                    int64_t count, double gain) const {
  if (gain == 1) return from;
  const Line line = Line::contiguous(complex_of(plan_.precision_), from, count);
  crew.pass_over(count, [&](Range samples, std::byte* /*scratch*/) {
    apply_gain(line.part(samples), room + samples.begin * size_, gain);
  });
  return room;
}

void LongTransform::multiply(const Crew& crew, const std::byte* from, std::byte* to, int64_t count,
                             const std::byte* table, Direction direction) const {
  crew.pass_over(count, [&](Range indices, std::byte* /*scratch*/) {
    kernels_.multiply(from, to, indices, table, direction);
  });
}

void LongTransform::untangle(const Crew& crew, const std::byte* from, std::byte* to,
                             Direction direction) const {
  crew.pass_over(problem_.points() / 2 + 1, [&](Range indices, std::byte* /*scratch*/) {
    kernels_.untangle(from, to, indices, problem_.points(), plan_.untangling_, direction);
  });
}

void LongTransform::unfold(const Crew& crew, const std::byte* from, std::byte* to) const {
  crew.pass_over(problem_.frequencies(), [&](Range indices, std::byte* /*scratch*/) {
    kernels_.unfold(from, to, indices, problem_.length);
  });
}

void move_signal(const Crew& crew, const Mover& mover, const kernels::Tile& from,
                 const kernels::Tile& to, int64_t count) {
  crew.pass_over(count, [&](Range part, std::byte* /*scratch*/) {
    mover.row(from.corner(0, part.begin), to.corner(0, part.begin), part.size());
  });
}

}  // namespace tensor::fft
