#include "random/covariance_root.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "iter/batch.h"
#include "iter/transfer.h"
#include "kernels/random/mix.h"
#include "runtime/scratch.h"

namespace tensor {
namespace {

constexpr int64_t kMixed = kernels::kMixed<double>;

double epsilon_of(DType dtype) {
  if (dtype == DType::bfloat16) return 0x1p-7;
  if (dtype == DType::float16) return 0x1p-10;
  return dtype == DType::float32 ? 0x1p-23 : 0x1p-52;
}

enum class Fault : uint8_t { none, not_finite, asymmetric, indefinite };

class Rooter {
 public:
  Rooter(Context& context, int64_t order, DType given)
      : context_(context),
        mix_(kernels::mix_kernel<double>(context.isa())),
        n_(order),
        ld_(round_up(order, kMixed)),
        epsilon_(epsilon_of(given)),
        memory_(context.heap(),
                checked_multiply(ld_, (order + 4) * static_cast<int64_t>(sizeof(double)))),
        units_(memory_.of<double>()),
        left_(units_ + ld_),
        weights_(left_ + ld_),
        columns_(weights_ + ld_) {}

  // Replaces a row-major covariance with its root. A computed one is symmetric and semidefinite
  // only to rounding: that of each variable's own variance or, after a subtraction, of the largest.
  Fault run(double* c) const {
    if (!std::all_of(c, c + n_ * n_, [](double x) { return std::isfinite(x); }))
      return Fault::not_finite;
    for (int64_t i = 0; i < n_; ++i) units_[i] = std::sqrt(std::abs(c[i * n_ + i]));
    const double slack = std::sqrt(epsilon_);
    if (factor(c, slack) == Fault::none) return Fault::none;
    std::fill_n(units_, n_, *std::max_element(units_, units_ + n_));
    return factor(c, std::min(slack, 64 * static_cast<double>(n_) * epsilon_));
  }

 private:
  static constexpr double kChosen = -std::numeric_limits<double>::infinity();

  double scaled(const double* c, int64_t i, int64_t j) const {
    return c[i * n_ + j] == 0 ? 0 : c[i * n_ + j] / units_[i] / units_[j];
  }

  bool is_within(const double* column, double bound) const {
    return std::all_of(column, column + n_, [&](double x) { return std::abs(x) <= bound; });
  }

  Fault factor(double* c, double slack) const {
    for (int64_t i = 0; i < n_; ++i) {
      left_[i] = scaled(c, i, i);
      for (int64_t j = 0; j < i; ++j) {
        if (std::abs(scaled(c, i, j) - scaled(c, j, i)) > slack) return Fault::asymmetric;
      }
      context_.checkpoint();
    }
    // No element of a semidefinite remainder exceeds its pivot, so one that does is noise.
    const double least = epsilon_ + 4 * static_cast<double>(n_) * epsilon_of(DType::float64);
    int64_t rank = 0;
    for (; rank < n_; ++rank) {
      const int64_t pivot = std::max_element(left_, left_ + n_) - left_;
      if (left_[pivot] <= least) break;
      double* column = remainder(c, pivot, rank);
      if (!is_within(column, 2 * left_[pivot])) break;
      const double root = std::sqrt(left_[pivot]);
      for (int64_t i = 0; i < n_; ++i) {
        column[i] /= root;
        left_[i] -= column[i] * column[i];
      }
      column[pivot] = root;
      left_[pivot] = kChosen;
    }
    for (int64_t j = 0; j < n_; ++j) {
      if (left_[j] != kChosen && !is_within(remainder(c, j, rank), slack)) return Fault::indefinite;
    }
    for (int64_t i = 0; i < n_; ++i) {
      for (int64_t k = 0; k < n_; ++k)
        c[i * n_ + k] = k < rank ? columns_[k * ld_ + i] * units_[i] : 0;
    }
    return Fault::none;
  }

  // What the first `rank` columns leave of column j, in the next one.
  double* remainder(const double* c, int64_t j, int64_t rank) const {
    double* column = columns_ + rank * ld_;
    for (int64_t i = 0; i < ld_; ++i)
      column[i] = i < n_ ? scaled(c, std::max(i, j), std::min(i, j)) : 0;
    for (int64_t k = 0; k < rank; ++k) weights_[k] = -columns_[k * ld_ + j];
    for (int64_t i = 0; i < n_; i += kMixed) mix_(columns_ + i, ld_, weights_, rank, column + i);
    for (int64_t i = 0; i < n_; ++i) column[i] = left_[i] == kChosen ? 0 : column[i];
    context_.checkpoint(rank * rank, n_ * n_);
    return column;
  }

  const Context& context_;
  kernels::MixKernel<double> mix_;
  int64_t n_;
  int64_t ld_;
  double epsilon_;
  SideScratch memory_;
  double* units_;
  double* left_;  // of each variance, in its unit
  double* weights_;
  double* columns_;
};

}  // namespace

void find_roots(Context& context, const View& covariance, const View& roots) {
  if (roots.size() == 0) return;
  {
    const Unreported unreported(context);
    transfer(context, covariance, roots);
  }
  const int64_t order = covariance.shape.back();
  const int64_t count = roots.size() / (order * order);
  const Rooter rooter(context, order, covariance.dtype);
  for (int64_t position = 0; position < count; ++position) {
    const auto share = [&](int64_t done) {
      return static_cast<double>(done) / static_cast<double>(count);
    };
    const Phase phase(context, share(position), share(position + 1));
    const Fault fault = rooter.run(roots.as<double>() + position * order * order);
    if (fault == Fault::none) continue;
    const std::string name =
        "as a covariance, " + matrix_name(batch_axes(covariance, 2).shape, position);
    if (fault == Fault::indefinite) {
      fail(TSR_NOT_POSITIVE_DEFINITE, name,
           " is not positive semidefinite; if rounding is the cause, add a little to its diagonal");
    }
    fail(TSR_INVALID_ARGUMENT, name,
         fault == Fault::asymmetric ? " is not symmetric" : " holds NaN or infinity");
  }
}

}  // namespace tensor
