#include "linalg/eig/francis.h"

#include <algorithm>
#include <cmath>

#include "kernels/scalar/arithmetic.h"
#include "linalg/qr/reflectors.h"

namespace tensor::linalg {
namespace {

// A block takes two or three sweeps as a rule. After so many without a split, the shifts are
// exceptional, the test for one is lenient, or the search has failed.
constexpr int kSweepsPerException = 10;
constexpr int kSweepsBeforeLenient = 45;
constexpr int kMostSweeps = 600;

// Of a number whose parts are near 1 or less.
Eigenvalue square_root(Eigenvalue z) {
  const double size = z.imag() == 0 ? std::abs(z.real()) : scalar::abs(z);
  const double major = std::sqrt((std::abs(z.real()) + size) / 2);
  const double minor = major > 0 ? z.imag() / (2 * major) : 0;
  return z.real() >= 0 ? Eigenvalue(major, minor) : Eigenvalue(minor, major);
}

// The reflector that takes x to its first axis, where it leaves `beta`.
template <class T>
kernels::ShortReflector<T> reflector_for(std::array<WideOf<T>, 3> x, int64_t length, double& beta) {
  const Reflection<WideOf<T>> h = make_short_reflector(x.data(), 3);
  beta = h.beta;
  return {narrow<T>(h.tau), narrow<T>(x[1]), narrow<T>(x[2]), length};
}

}  // namespace

BlockSpectrum::BlockSpectrum(Eigenvalue a, Eigenvalue b, Eigenvalue c, Eigenvalue d) {
  // Balancing b and c keeps their product from underflowing beside the diagonal's.
  Eigenvalue half = (a - d) * 0.5;
  const int of_b = exponent_of<double>(rough_abs(b));
  const int of_c = exponent_of<double>(rough_abs(c));
  const bool is_triangle = b == 0.0 || c == 0.0;
  int exponent = exponent_of<double>(rough_abs(half));
  if (!is_triangle) exponent = std::max(exponent, (of_b + of_c) / 2);
  half *= power_of_two(-exponent);
  const Eigenvalue product =
      is_triangle ? 0 : shifted(shifted(b, -of_b) * shifted(c, -of_c), of_b + of_c - 2 * exponent);
  const Eigenvalue root = square_root(half * half + product);
  const Eigenvalue sum = (conjugate(half) * root).real() >= 0 ? half + root : half - root;
  const Eigenvalue other = sum != 0.0 ? product * reciprocal_of_moderate(sum) : 0;
  lead = sum * power_of_two(exponent);
  values = {d + lead, d - other * power_of_two(exponent)};
}

template <class T>
std::array<T, 4> solve_tiny(std::array<std::array<T, 5>, 4>& system, int order,
                            double least_pivot) {
  std::array<int, 4> unknowns{0, 1, 2, 3};
  for (int k = 0; k < order; ++k) {
    int row = k;
    int column = k;
    for (int i = k; i < order; ++i) {
      for (int j = k; j < order; ++j) {
        if (rough_abs(system[i][j]) > rough_abs(system[row][column])) row = i, column = j;
      }
    }
    std::swap(system[k], system[row]);
    std::swap(unknowns[k], unknowns[column]);
    for (int i = 0; i < order; ++i) std::swap(system[i][k], system[i][column]);
    const T pivot = system[k][k];
    system[k][k] = reciprocal_of_moderate(rough_abs(pivot) < least_pivot ? least_pivot : pivot);
    for (int i = k + 1; i < order; ++i) {
      const T multiplier = system[i][k] * system[k][k];
      for (int j = k + 1; j <= order; ++j) system[i][j] -= multiplier * system[k][j];
    }
  }
  std::array<T, 4> x{};
  for (int k = order; k-- > 0;) {
    T sum = system[k][order];
    for (int j = k + 1; j < order; ++j) sum -= system[k][j] * x[unknowns[j]];
    x[unknowns[k]] = sum * system[k][k];
  }
  return x;
}

template <class T>
BlockSpectrum Francis<T>::block_at(int64_t row) const {
  BlockSpectrum block(h(row, row), h(row, row + 1), h(row + 1, row), h(row + 1, row + 1));
  if (!kIsComplex<T> && block.lead.imag() != 0) block.values[1] = conjugate(block.values[0]);
  return block;
}

template <class T>
int64_t Francis<T>::find_split(int64_t end, bool lenient) const {
  constexpr double kLeast = LimitsOf<T>::min() / kEpsilon<T>;
  for (int64_t k = end - 1; k > 0; --k) {
    const double below = rough_abs(h(k, k - 1));
    if (below > (lenient ? kEpsilon<T> : kLeast)) {
      double scale = rough_abs(h(k - 1, k - 1)) + rough_abs(h(k, k));
      if (scale == 0)
        scale =
            (k > 1 ? rough_abs(h(k - 1, k - 2)) : 0) + (k + 1 < end ? rough_abs(h(k + 1, k)) : 0);
      if (below > kEpsilon<T> * scale) continue;

      // Ahues and Tisseur's test, which keeps the small eigenvalues of graded matrices.
      const double above = rough_abs(h(k - 1, k));
      const double last = rough_abs(h(k, k));
      const double gap = rough_abs(h(k - 1, k - 1) - h(k, k));
      const double sum = std::max(below, above) + std::max(last, gap);
      if (below * (above / sum) > std::max(kLeast, kEpsilon<T> * last * (gap / sum))) continue;
    }
    h(k, k - 1) = 0;
    return k;
  }
  return 0;
}

template <class T>
ShiftPair Francis<T>::exceptional_shifts(int64_t end, int64_t begin) const {
  const double size =
      rough_abs(h(end - 1, end - 2)) + (end - 2 > begin ? rough_abs(h(end - 2, end - 3)) : 0);
  const Eigenvalue centre = Eigenvalue(h(end - 1, end - 1)) + 0.75 * size;
  return {centre + Eigenvalue(0, 0.66 * size), centre - Eigenvalue(0, 0.66 * size)};
}

template <class T>
void Francis<T>::apply(const kernels::ShortReflector<T>& reflector, int64_t row,
                       int64_t first_column, int64_t rows_end, Range z_rows) const {
  if (reflector.tau == T(0)) return;
  kernels.reflect_rows(h.part({row, row}, {first_column, window.end}), reflector);
  kernels.reflect_columns(h.part({window.begin, rows_end}, {row, row}), reflector);
  if (z.rows > 0)
    kernels.reflect_columns(z.part(z_rows, {row - z_offset, row - z_offset}), reflector);
}

template <class T>
void Francis<T>::chase(Range active, int64_t row, const ShiftPair& shifts, Range z_rows) const {
  using Wide = WideOf<T>;
  const int64_t length = std::min<int64_t>(3, active.end - row);
  std::array<Wide, 3> x{};
  double beta = 0;
  if (row == active.begin) {
    // The first column of (H - s)(H - t), scaled against underflow.
    const Eigenvalue first = Eigenvalue(h(row, row)) - shifts[0];
    const Eigenvalue second = Eigenvalue(h(row, row)) - shifts[1];
    const double size = rough_abs(second) + rough_abs(h(row + 1, row));
    if (size == 0) return;
    const Wide below = Wide(h(row + 1, row)) / size;
    x = {narrow<Wide>(first * (second / size)) + below * Wide(h(row, row + 1)),
         below * narrow<Wide>(first + (Eigenvalue(h(row + 1, row + 1)) - shifts[1])),
         length > 2 ? below * Wide(h(row + 2, row + 1)) : 0};
  } else {
    for (int64_t i = 0; i < length; ++i) x[i] = std::exchange(h(row + i, row - 1), 0);
  }
  const kernels::ShortReflector<T> reflector = reflector_for<T>(x, length, beta);
  if (row > active.begin) h(row, row - 1) = narrow<T>(beta);
  apply(reflector, row, row, std::min(row + 4, active.end), z_rows);
}

template <class T>
void Francis<T>::split_block(int64_t row) const {
  const BlockSpectrum block = block_at(row);
  if (!kIsComplex<T> && block.lead.imag() != 0) return;
  double beta = 0;
  apply(reflector_for<T>({narrow<WideOf<T>>(block.lead), h(row + 1, row), 0}, 2, beta), row, row,
        row + 2, z.all_rows());
  h(row, row) = narrow<T>(block.values[0]);
  h(row + 1, row) = 0;
  h(row + 1, row + 1) = narrow<T>(block.values[1]);
}

// Bai and Demmel's method: if A X - X B = C for blocks [A C; 0 B], then [-X; I] spans B's space.
template <class T>
bool Francis<T>::swap_blocks(int64_t row, int64_t upper, int64_t lower) const {
  using Wide = WideOf<T>;
  const int64_t order = upper + lower;
  const Matrix<T> both = h.block({row, row + order}, {row, row + order});
  double beta = 0;
  if (order == 2) {
    const T first = both(0, 0);
    const T second = both(1, 1);
    apply(reflector_for<T>({both(0, 1), Wide(second) - Wide(first), 0}, 2, beta), row, row, row + 2,
          z.all_rows());
    both(0, 0) = second;
    both(1, 0) = 0;
    both(1, 1) = first;
    return true;
  }
  if constexpr (!kIsComplex<T>) {
    alignas(kCacheLine) T elements[4][padded<T>(4)] = {};
    const Matrix<T> trial{elements[0], order, order, padded<T>(4)};
    double size = 0;
    for (int64_t j = 0; j < order; ++j) {
      for (int64_t i = 0; i < order; ++i)
        size = std::max(size, rough_abs(trial(i, j) = both(i, j)));
    }
    std::array<std::array<double, 5>, 4> system{};
    for (int64_t j = 0; j < lower; ++j) {
      for (int64_t i = 0; i < upper; ++i) {
        auto& equation = system[j * upper + i];
        for (int64_t k = 0; k < upper; ++k) equation[j * upper + k] += both(i, k) / size;
        for (int64_t k = 0; k < lower; ++k)
          equation[k * upper + i] -= both(upper + k, upper + j) / size;
        equation[upper * lower] = -both(i, upper + j) / size;
      }
    }
    const std::array<double, 4> x =
        solve_tiny(system, static_cast<int>(upper * lower), kEpsilon<T>);

    std::array<kernels::ShortReflector<T>, 2> reflectors{};
    reflectors[0] = upper == 2 ? reflector_for<T>({x[0], x[1], 1}, 3, beta)
                               : reflector_for<T>({x[0], 1, 0}, 2, beta);
    if (lower == 2) {
      const auto& [tau, second, third, length] = reflectors[0];
      const double next = upper == 2 ? x[3] : 0;
      const double weight = tau * (x[upper] + second * next);
      reflectors[1] = reflector_for<T>(
          {next - weight * second, upper == 2 ? -weight * third : 1, upper == 2 ? 1.0 : 0}, length,
          beta);
    }
    const auto apply_both = [&](const Francis& to, int64_t at) {
      for (int64_t k = 0; k < lower; ++k)
        to.apply(reflectors[k], at + k, at, at + order, to.z.all_rows());
    };
    apply_both({kernels, trial, {0, order}, {}}, 0);
    for (int64_t j = 0; j < lower; ++j) {
      for (int64_t i = lower; i < order; ++i) {
        if (!(rough_abs(trial(i, j)) <= 10 * kEpsilon<T> * size)) return false;
      }
    }
    apply_both(*this, row);
    for (int64_t j = 0; j < lower; ++j) clear(both.column(j), {lower, order});
  }
  return true;
}

template <class T>
bool Francis<T>::reduce(const Context& context) {
  for (int64_t end = h.rows, sweeps = 0; end > 0;) {
    const Range active{find_split(end, sweeps > kSweepsBeforeLenient), end};
    if (z.rows == 0) window = active;
    if (active.size() <= 2) {
      if (active.size() == 2) split_block(active.begin);
      end = active.begin;
      sweeps = 0;
      context.checkpoint(h.rows * h.rows - end * end, h.rows * h.rows);
      continue;
    }
    if (++sweeps > kMostSweeps) return false;
    ShiftPair shifts = block_at(end - 2).values;
    if (kIsComplex<T> || shifts[0].imag() == 0) shifts[0] = shifts[1];
    if (sweeps % kSweepsPerException == 0)
      shifts = exceptional_shifts(sweeps % (2 * kSweepsPerException) == 0 ? active.begin + 3 : end,
                                  active.begin);
    for (int64_t row = active.begin; row + 1 < end; ++row) chase(active, row, shifts, z.all_rows());
  }
  return true;
}

template std::array<Eigenvalue, 4> solve_tiny(std::array<std::array<Eigenvalue, 5>, 4>&, int,
                                              double);
#define INSTANTIATE(T) template struct Francis<T>;
TENSOR_FOR_EACH_COMPUTED(INSTANTIATE)

}  // namespace tensor::linalg
