#include "fft/long_plan.h"

#include <algorithm>
#include <cstring>

#include "fft/rescaling.h"
#include "iter/pace.h"
#include "runtime/scratch.h"

namespace tensor::fft {

LongPlan::LongPlan(TableWriter& writer, const Problem& problem)
    : problem_(problem),
      isa_(writer.context().isa()),
      precision_(writer.precision()),
      kernels_(kernels::fft::run_kernels(isa_, precision_)) {
  const LongMethod method = long_method(problem, writer.rows().lanes);
  period_ = method.height * method.width;
  convolves_ = method.convolves;
  const bool halved = problem.is_halved() && !convolves_;
  if (suits_cache(period_, halved, size_of(precision_), writer.rows().lanes)) {
    in_cache_.emplace(writer, period_);
  } else {
    four_step_.emplace(writer, method.height, method.width, halved);
  }
  if (problem.is_paired()) untangling_ = untangling_table(writer, problem.length);
  if (convolves_) write_chirps(writer);
}

void LongPlan::write_chirps(TableWriter& writer) {
  const int64_t points = problem_.points();
  const int64_t period = period_;
  const int64_t size = 2 * size_of(precision_);
  chirp_ = writer.complex_table(points, [&](int64_t k) { return chirp_at(k, points); });
  std::byte* response = writer.reserve(period * size);
  response_ = response;
  if (writer.measures()) return;

  Context& context = writer.context();
  const LongTransform transform(*this);
  const int64_t filter_bytes = round_up(period * size, kCacheLine);
  const Scratch scratch(context.heap(), filter_bytes + transform.scratch_bytes());
  std::byte* filter = scratch.of();
  std::memset(filter, 0, filter_bytes);
  write_conjugate_filter(precision_, chirp_, points, problem_.frequencies(),
                         {filter, size, size / 2, period});
  transform.run_period({context, 1, filter + filter_bytes, 0}, filter, response,
                       {Direction::inverse, 1.0 / period});
}

int64_t LongTransform::spectrum_bytes() const {
  return problem_.mapping == Mapping::to_real ? bytes_of(problem_.inputs()) : 0;
}

int64_t LongTransform::copies_bytes() const {
  const int64_t spectrum = spectrum_bytes();
  if (plan_.convolves_) return spectrum + 2 * bytes_of(plan_.period_);
  if (!problem_.is_halved()) return spectrum;
  return spectrum + (four_step_ ? four_step_->spare_bytes() : bytes_of(plan_.period_));
}

void LongTransform::redo(const Team& team, std::byte* from, std::byte* to, Sense sense,
                         std::byte* spare, bool overflowed) const {
  const Unreported unforeseen(team.context);
  const DType dtype =
      problem_.mapping == Mapping::to_real ? plan_.precision_ : complex_of(plan_.precision_);
  const Line outputs = Line::contiguous(dtype, to, problem_.outputs());
  Level level = Level::faint;
  for_stretches_in_order(team.context, outputs.count, [&](Range samples) {
    level = std::max(level, level_of(outputs.part(samples), overflowed));
  });
  if (level == Level::ordinary) return;
  run_with_gain(team, from, to, sense, spare, gain_for(level));
  light_pass(team, outputs.count,
             [&](Range samples) { remove_gain(outputs.part(samples), gain_for(level)); });
}

void LongTransform::run_with_gain(const Team& team, std::byte* from, std::byte* to, Sense sense,
                                  std::byte* spare, double gain) const {
  if (problem_.mapping == Mapping::to_real) {
    std::byte* spectrum = spare;
    spare += spectrum_bytes();
    from = amplified(team, from, problem_.is_paired() ? spectrum : spare, problem_.inputs(), gain);
    if (problem_.is_paired()) {
      untangle(team, from, spectrum, sense.direction);
      run_complex(team, spectrum, to, sense, spare);
    } else {
      // The Hartley transform is real and its own inverse, so the forward transform serves.
      unfold(team, from, spectrum);
      run_halved(team, spectrum, spectrum, sense.scale, spare);
      unfold(team, spectrum, to);
    }
  } else if (problem_.is_halved()) {
    run_halved(team, from, to, sense.scale, spare, gain);
  } else {
    run_complex(team, from, to, sense, spare, gain);
    if (problem_.is_paired()) untangle(team, to, to, sense.direction);
  }
}

void LongTransform::run_halved(const Team& team, std::byte* from, std::byte* to, double scale,
                               std::byte* spare, double gain) const {
  if (four_step_ && !plan_.convolves_) {
    four_step_->run_halved(team, from, to, scale, spare, gain);
  } else {
    move_signal(team, {plan_.isa_, plan_.precision_, complex_of(plan_.precision_)},
                {from, 0, size_ / 2}, {spare, 0, size_}, problem_.length);
    run_complex(team, spare, plan_.convolves_ ? to : spare, {Direction::forward, scale}, spare,
                gain);
    if (!plan_.convolves_) std::memcpy(to, spare, problem_.frequencies() * size_);
  }
  // The sum of a real signal is real.
  std::memset(to + size_ / 2, 0, size_ / 2);
}

void LongTransform::run_period(const Team& team, std::byte* from, std::byte* to, Sense sense,
                               double gain) const {
  if (four_step_) {
    four_step_->run(team, from, to, sense, gain);
  } else if (const auto& in_cache = plan_.in_cache_) {
    in_cache->run(amplified(team, from, to, plan_.period_, gain), to, sense, team.scratch);
  }
}

void LongTransform::run_complex(const Team& team, std::byte* from, std::byte* to, Sense sense,
                                std::byte* spare, double gain) const {
  if (!plan_.convolves_) return run_period(team, from, to, sense, gain);
  const int64_t points = problem_.points();
  const int64_t period = plan_.period_;
  std::byte* padded = spare;
  std::byte* spectrum = spare + bytes_of(period);
  multiply(team, amplified(team, from, padded, points, gain), padded, points, plan_.chirp_,
           sense.direction);
  std::memset(padded + points * size_, 0, (period - points) * size_);
  {
    const Unreported unreported(team.context);
    run_period(team, padded, spectrum, {sense.direction, 1});
  }
  multiply(team, spectrum, spectrum, period, plan_.response_, opposite(sense.direction));
  run_period(team, spectrum, padded, {opposite(sense.direction), sense.scale});
  multiply(team, padded, to, problem_.frequencies(), plan_.chirp_, sense.direction);
}

// Where to find `count` complex numbers times the gain: as they are, or in `room`.
std::byte* LongTransform::amplified(const Team& team, std::byte* from, std::byte* room,
                                    int64_t count, double gain) const {
  if (gain == 1) return from;
  const Line line = Line::contiguous(complex_of(plan_.precision_), from, count);
  light_pass(team, count, [&](Range samples) {
    apply_gain(line.part(samples), room + samples.begin * size_, gain);
  });
  return room;
}

void LongTransform::multiply(const Team& team, const std::byte* from, std::byte* to, int64_t count,
                             const std::byte* table, Direction direction) const {
  light_pass(team, count,
             [&](Range indices) { plan_.kernels_.multiply(from, to, indices, table, direction); });
}

void LongTransform::untangle(const Team& team, const std::byte* from, std::byte* to,
                             Direction direction) const {
  light_pass(team, problem_.points() / 2 + 1, [&](Range indices) {
    plan_.kernels_.untangle(from, to, indices, problem_.points(), plan_.untangling_, direction);
  });
}

void LongTransform::unfold(const Team& team, const std::byte* from, std::byte* to) const {
  light_pass(team, problem_.frequencies(),
             [&](Range indices) { plan_.kernels_.unfold(from, to, indices, problem_.length); });
}

void move_signal(const Team& team, const Mover& mover, const kernels::Tile& from,
                 const kernels::Tile& to, int64_t count) {
  light_pass(team, count, [&](Range part) {
    mover.row(from.corner(0, part.begin), to.corner(0, part.begin), part.size());
  });
}

}  // namespace tensor::fft
