#include "linalg/banded_systems.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "linalg/triangular_systems.h"

namespace test {

BandedProblem::BandedProblem(tsr_dtype dtype, BandSizes sizes, bool dominant) : sizes_(sizes) {
  const auto [systems, below, order, columns, above] = sizes;
  std::minstd_rand engine(static_cast<unsigned>(order + below));
  const auto draw = [&] { return static_cast<double>(engine()) * 0x1p-30 - 1; };
  const auto value = [&] { return Number{draw(), draw()}; };
  const double weight = dominant ? 1.5 * static_cast<double>(above + below + 2) : 0;
  std::vector<Number> elements(systems * (above + 1 + below) * order, std::nan(""));
  for (int64_t system = 0; system < systems; ++system) {
    for (int64_t j = 0; j < order; ++j) {
      for (int64_t i = std::max<int64_t>(j - above, 0); i < j; ++i) {
        elements[place(system, i, j)] =
            above == below ? std::conj(elements[place(system, j, i)]) : value();
      }
      elements[place(system, j, j)] = draw() + weight;
      for (int64_t i = j + 1; i <= std::min(j + below, order - 1); ++i) {
        elements[place(system, i, j)] = value();
      }
    }
  }
  std::vector<Number> values(systems * order * columns);
  std::ranges::generate(values, value);
  bands = from_numbers(dtype, {systems, above + 1 + below, order}, elements);
  rhs = from_numbers(dtype, {systems, order, columns}, values);
}

BandedProblem::Factor BandedProblem::lu(tsr_context* context) const {
  return make<tsr_factor>(tsr_banded_lu, context, bands, kLayout, sizes_.below, 0);
}

BandedProblem::Factor BandedProblem::cholesky(tsr_context* context, uint32_t flags) const {
  return make<tsr_factor>(tsr_banded_cholesky, context, triangle(flags), kLayout, flags);
}

Tensor BandedProblem::solve(tsr_context* context) const {
  return make(tsr_solve_banded, context, bands, kLayout, sizes_.below, rhs, 0);
}

Tensor BandedProblem::triangle(uint32_t flags) const {
  const int64_t first = flags == TSR_UPPER ? 0 : sizes_.above;
  return make(tsr_slice, bands, 1, first, first + sizes_.below + 1, 1);
}

void BandedProblem::set(int64_t system, int64_t row, int64_t column, double value) const {
  const std::vector<std::byte> bytes = bytes_of(from_numbers(tsr_dtype_of(bands), {}, {value}));
  std::memcpy(address_of(bands, place(system, row, column)), bytes.data(), bytes.size());
}

void BandedProblem::clear_column(int64_t system, int64_t column) const {
  const int64_t last = std::min(column + sizes_.below, sizes_.order - 1);
  for (int64_t row = std::max<int64_t>(column - sizes_.above, 0); row <= last; ++row) {
    set(system, row, column, 0);
  }
}

double BandedProblem::residual(const Tensor& x, const Tensor& y, uint32_t flags) const {
  const auto [systems, below, order, columns, above] = sizes_;
  const bool adjoint = flags == TSR_ADJOINT;
  const std::vector<Number> elements = numbers_of(bands);
  const std::vector<Number> given = numbers_of(x);
  const std::vector<Number> wanted = numbers_of(y);
  const bool single = tsr_dtype_of(bands) == TSR_FLOAT32 || tsr_dtype_of(bands) == TSR_COMPLEX64;
  double worst = 0;
  for (int64_t each = 0; each < systems * columns; ++each) {
    const int64_t system = each / columns;
    const int64_t first = system * order * columns + each % columns;
    double error = 0;
    double norm = 0;
    double size = 0;
    for (int64_t i = 0; i < order; ++i) {
      Number sum = -wanted[first + i * columns];
      double row = 0;
      const int64_t last = std::min(i + (adjoint ? below : above), order - 1);
      for (int64_t j = std::max<int64_t>(i - (adjoint ? above : below), 0); j <= last; ++j) {
        const Number element =
            adjoint ? std::conj(elements[place(system, j, i)]) : elements[place(system, i, j)];
        sum += element * given[first + j * columns];
        row += std::sqrt(std::norm(element));
      }
      if (!std::isfinite(std::norm(sum))) return HUGE_VAL;
      error = std::max(error, std::norm(sum));
      norm = std::max(norm, row);
      size = std::max(size, std::norm(given[first + i * columns]));
    }
    worst = std::max(worst, std::sqrt(error / size) / norm / (single ? 0x1p-23 : 0x1p-52));
  }
  return worst;
}

}  // namespace test
