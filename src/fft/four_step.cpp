#include "fft/four_step.h"

#include <cstring>

#include "kernels/fft/runs.h"

namespace tensor::fft {
namespace {

Signals columns_of(DType dtype, int64_t height, int64_t width) {
  return {dtype, height, width * size_of(dtype), size_of(dtype)};
}

Signals rows_of(DType dtype, int64_t width) {
  return {dtype, width, size_of(dtype), width * size_of(dtype)};
}

DType input_dtype(const StripPlan& plan) {
  return plan.problem().is_halved() ? plan.precision() : complex_of(plan.precision());
}

}  // namespace

FourStepPlan::FourStepPlan(TableWriter& writer, int64_t height, int64_t width, bool halved)
    : first_(writer, {halved ? Mapping::from_real : Mapping::complex, height}),
      second_(writer, {Mapping::complex, width}) {
  const int64_t rows = first_.problem().outputs();
  const int64_t lanes = first_.lanes();
  twiddles_by_lane_ = writer.packed_table(rows, [&](int64_t row, int64_t lane) {
    return root_of_unity(row * lane % length(), length());
  });
  twiddles_by_strip_ = writer.complex_table(ceil_divide(width, lanes) * rows, [&](int64_t index) {
    return root_of_unity(index / rows * lanes * (index % rows), length());
  });
}

FourStepTransform::FourStepTransform(Isa isa, const FourStepPlan& plan)
    : isa_(isa),
      plan_(plan),
      middle_(rows_of(complex_of(plan.first_.precision()), plan.first_.problem().outputs())),
      first_(isa, plan.first_, columns_of(input_dtype(plan.first_), plan.height(), plan.width()),
             middle_, plan.width()),
      second_(isa, plan.second_, columns_of(middle_.dtype, plan.width(), middle_.samples),
              columns_of(middle_.dtype, plan.width(), middle_.samples), middle_.samples) {}

void FourStepTransform::run(const Team& team, std::byte* from, std::byte* to, Sense sense,
                            double gain) const {
  const kernels::fft::Twiddles twiddles{plan_.twiddles_by_lane_, plan_.twiddles_by_strip_,
                                        sense.direction};
  const auto first_step = [&](Range panels, std::byte* scratch) {
    for (int64_t panel = panels.begin; panel < panels.end; ++panel) {
      first_.run(from, to, panel, {sense.direction, 1}, scratch, &twiddles, gain);
    }
  };
  const auto second_step = [&](Range panels, std::byte* scratch) {
    for (int64_t panel = panels.begin; panel < panels.end; ++panel) {
      second_.run(to, to, panel, sense, scratch);
    }
  };
  // Neither step dominates, so they report as the two items of one serial loop.
  team.context.parallel_for({2, 1}, [&](Range steps, int /*worker*/) {
    if (steps.begin == 0) team.for_each(first_.panels(), first_step);
    if (steps.end == 2) team.for_each(second_.panels(), second_step);
  });
}

// The two steps yield the left half of the spectrum as a matrix, and the top half is wanted. What
// that lacks is the conjugate of the bottom left quarter, turned about.
void FourStepTransform::run_halved(const Team& team, std::byte* from, std::byte* to, double scale,
                                   std::byte* spare, double gain) const {
  run(team, from, spare, {Direction::forward, scale}, gain);
  const auto mirror = kernels::fft::run_kernels(isa_, plan_.first_.precision()).mirror;
  const int64_t columns = middle_.samples;
  const int64_t last_row = plan_.width() / 2;
  const kernels::Tile left{spare, middle_.signal_step, middle_.sample_step};
  const kernels::Tile spectrum{to, plan_.height() * left.column_step, left.column_step};
  light_pass(team, last_row + 1, [&](Range rows) {
    for (int64_t row = rows.begin; row < rows.end; ++row) {
      std::memcpy(spectrum.at(row, 0), left.at(row, 0), left.row_step);
      if (row == last_row) break;
      mirror(left.at(plan_.width() - 1 - row, 1), spectrum.at(row, columns), columns - 1);
    }
  });
}

}  // namespace tensor::fft
