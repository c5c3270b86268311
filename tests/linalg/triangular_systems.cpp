#include "linalg/triangular_systems.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

namespace test {
namespace {

// Wide enough for no product of doubles to overflow or underflow.
using Wide = std::complex<long double>;

int64_t product(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

Shape joined(Shape shape, const Shape& more) {
  shape.insert(shape.end(), more.begin(), more.end());
  return shape;
}

// Where a matrix's elements are stored, by the definition of each layout.
struct Storage {
  Storage(const Shape& shape, tsr_align layout, uint32_t flags)
      : rows(shape[shape.size() - 2]),
        order(shape.back()),
        align(layout),
        upper((flags & TSR_UPPER) != 0) {}

  // The columns of the triangle in a row.
  int64_t first(int64_t i) const { return upper ? i : std::max<int64_t>(i - rows + 1, 0); }
  int64_t last(int64_t i) const { return upper ? std::min(i + rows, order) - 1 : i; }

  int64_t position(int64_t matrix, int64_t i, int64_t j) const {
    if (align == kDense) return (matrix * order + i) * order + j;
    const tsr_align one_sided = upper ? TSR_ALIGN_RIGHT_LEFT : TSR_ALIGN_LEFT_RIGHT;
    const bool right = align == TSR_ALIGN_RIGHT_RIGHT || align == one_sided;
    const int64_t band = upper ? rows - 1 - (j - i) : i - j;
    return (matrix * rows + band) * order + (right ? std::max(i, j) : std::min(i, j));
  }

  int64_t rows;
  int64_t order;
  tsr_align align;
  bool upper;
};

std::vector<Number> broadcast_numbers(const tsr_tensor* x, const Shape& shape) {
  return numbers_of(make(tsr_broadcast_to, x, count(shape), shape.data()));
}

void substitute(const Storage& storage, uint32_t flags, const Number* matrix, Number* x,
                int64_t columns) {
  const bool adjoint = (flags & TSR_ADJOINT) != 0;
  Storage solved = storage;
  solved.upper = storage.upper != adjoint;
  const auto element = [&](int64_t i, int64_t j) {
    return adjoint ? std::conj(matrix[storage.position(0, j, i)])
                   : matrix[storage.position(0, i, j)];
  };
  for (int64_t step = 0; step < storage.order; ++step) {
    const int64_t i = solved.upper ? storage.order - 1 - step : step;
    Number* row = x + i * columns;
    for (int64_t j = solved.first(i); j <= solved.last(i); ++j) {
      if (j == i) continue;
      const Number factor = element(i, j);
      for (int64_t c = 0; c < columns; ++c) row[c] -= factor * x[j * columns + c];
    }
    if ((flags & TSR_UNIT_DIAGONAL) != 0) continue;
    for (int64_t c = 0; c < columns; ++c) row[c] = Number(Wide(row[c]) / Wide(element(i, i)));
  }
}

double tolerance_of(tsr_dtype dtype) {
  if (dtype == TSR_FLOAT16 || dtype == TSR_BFLOAT16) return 1e-2;
  return dtype == TSR_FLOAT32 || dtype == TSR_COMPLEX64 ? 1e-5 : 1e-13;
}

bool is_finite(Number x) { return std::isfinite(x.real()) && std::isfinite(x.imag()); }
double size_of(Number x) { return std::max(std::abs(x.real()), std::abs(x.imag())); }

}  // namespace

std::vector<tsr_dtype> solved_dtypes() {
  return {TSR_FLOAT32, TSR_FLOAT64, TSR_COMPLEX64, TSR_COMPLEX128};
}

std::vector<Number> numbers_of(const tsr_tensor* x) {
  const Tensor wide = make(tsr_cast, nullptr, x, TSR_COMPLEX128);
  const auto* first = static_cast<const Number*>(tsr_data(wide));
  return {first, first + tsr_size(wide)};
}

Tensor from_numbers(tsr_dtype dtype, const Shape& shape, const std::vector<Number>& numbers) {
  return make(tsr_cast, nullptr, tensor_of(shape, numbers), dtype);
}

System System::random(Samples& samples, tsr_dtype dtype, const Sizes& sizes, tsr_align align,
                      uint32_t flags) {
  const auto draw = [&] { return Number{samples.real(-1, 1), samples.real(-1, 1)}; };
  const Shape shape =
      joined(sizes.matrix_batch, {align == kDense ? sizes.order : sizes.bands, sizes.order});
  const Storage storage(shape, align, flags);
  const double shrink = 0.6 / static_cast<double>(storage.rows);
  const double nan = std::numeric_limits<double>::quiet_NaN();
  std::vector<Number> elements(product(shape), {nan, nan});
  for (int64_t matrix = 0; matrix < product(sizes.matrix_batch); ++matrix) {
    for (int64_t i = 0; i < sizes.order; ++i) {
      for (int64_t j = storage.first(i); j <= storage.last(i); ++j) {
        if (i == j && (flags & TSR_UNIT_DIAGONAL) != 0) continue;
        elements[storage.position(matrix, i, j)] =
            i == j ? 2.0 * draw() + (samples.one_in(2) ? 3.0 : -3.0) : draw() * shrink;
      }
    }
  }
  const Shape rhs_shape = joined(sizes.rhs_batch, {sizes.order, sizes.columns});
  return {from_numbers(dtype, shape, elements), samples.values(dtype, rhs_shape), align, flags};
}

Tensor System::solve(tsr_context* context) const {
  return align == kDense ? make(tsr_triangular_solve, context, matrix, rhs, flags)
                         : make(tsr_banded_triangular_solve, context, matrix, align, rhs, flags);
}

tsr_error* System::attempt_solve() const {
  return align == kDense ? attempt(tsr_triangular_solve, nullptr, matrix, rhs, flags)
                         : attempt(tsr_banded_triangular_solve, nullptr, matrix, align, rhs, flags);
}

tsr_error* System::solve_into(tsr_context* context, tsr_tensor* result) const {
  return align == kDense
             ? tsr_triangular_solve_into(context, matrix, rhs, flags, result)
             : tsr_banded_triangular_solve_into(context, matrix, align, rhs, flags, result);
}

void System::set(int64_t batch_position, int64_t row, int64_t column, Number value) const {
  const tsr_dtype dtype = tsr_dtype_of(matrix);
  const Storage storage(shape_of(matrix), align, flags);
  std::memcpy(address_of(matrix, storage.position(batch_position, row, column)),
              tsr_data(from_numbers(dtype, {}, {value})), tsr_dtype_size(dtype));
}

void System::expect_solved_by(const tsr_tensor* solution) const {
  if (tsr_size(solution) == 0) return;
  const Shape shape = shape_of(solution);
  const bool is_vector = tsr_rank(rhs) == 1;
  const Shape batch(shape.begin(), shape.end() - (is_vector ? 1 : 2));
  const Storage storage(shape_of(matrix), align, flags);
  const int64_t columns = is_vector ? 1 : shape.back();
  const auto elements = broadcast_numbers(matrix, joined(batch, {storage.rows, storage.order}));
  std::vector<Number> expected = broadcast_numbers(rhs, shape);
  for (int64_t position = 0; position < product(batch); ++position) {
    substitute(storage, flags, &elements[position * storage.rows * storage.order],
               &expected[position * storage.order * columns], columns);
  }

  double largest = 0;
  for (const Number x : expected) largest = is_finite(x) ? std::max(largest, size_of(x)) : largest;
  const double bound = largest * tolerance_of(tsr_dtype_of(solution));
  const std::vector<Number> got = numbers_of(solution);
  for (size_t i = 0; i < got.size(); ++i) {
    if (is_finite(expected[i]) == is_finite(got[i]) &&
        (!is_finite(got[i]) || size_of(got[i] - expected[i]) <= bound)) {
      continue;
    }
    cr_assert_fail("%s, rhs %s, align %d, flags %u: element %zu is %g%+gi, not %g%+gi",
                   describe(matrix).c_str(), describe(rhs).c_str(), align, flags, i, got[i].real(),
                   got[i].imag(), expected[i].real(), expected[i].imag());
  }
}

std::vector<System> system_for_each_path(Samples& samples, tsr_dtype dtype, uint32_t flags) {
  std::vector<System> systems;
  for (const Sizes& sizes : std::vector<Sizes>{{2, 2100, 1},
                                               {4, 40, 1},
                                               {5, 600, 1},
                                               {13, 2100, 1},
                                               {50, 700, 2},
                                               {3, 300, 53},
                                               {11, 300, 5},
                                               {3, 150, 1, {19}, {19}}}) {
    systems.push_back(System::random(samples, dtype, sizes, samples.integer(1, 4), flags));
  }
  systems.push_back(System::random(samples, dtype, {0, 120, 1}, kDense, flags));
  systems.push_back(System::random(samples, dtype, {0, 203, 9}, kDense, flags));
  return systems;
}

}  // namespace test
