// Eigen knows two things at compile time that no other contender does: formulas, and rows of three.
#include <benchmark/benchmark.h>

#include <Eigen/Core>
#include <Eigen/LU>

#include "peers.h"

namespace bench::eigen {
namespace {

constexpr const char* kName = "Eigen";

template <class T = float>
auto flat(const Array& x) {
  return Eigen::Map<Eigen::ArrayX<T>>(elements<T>(x), size_of(x));
}

// Eigen prefers columns, so it sees the transpose of every matrix.
template <class T = float>
auto columns(const Array& x) {
  return Eigen::Map<Eigen::ArrayXX<T>>(elements<T>(x), length(x, 1), length(x, 0));
}

auto triples(const Array& x) {
  return Eigen::Map<Eigen::Array3Xf>(elements<float>(x), 3, length(x, 0));
}

auto order_4(const Array& x) {
  return Eigen::Map<Eigen::Matrix<double, 4, 4, Eigen::RowMajor>>(elements<double>(x));
}

Call sum_of_triples(const Array& x, int32_t axis, const Array& result) {
  if (axis == 1) return [=] { flat(result) = triples(x).colwise().sum().transpose(); };
  return [=] {
    const auto in = triples(x);
    Eigen::Array3f total = Eigen::Array3f::Zero();
    for (const auto& triple : in.colwise()) total += triple;
    flat(result).head<3>() = total;
  };
}

}  // namespace

std::string version() {
  return std::to_string(EIGEN_WORLD_VERSION) + "." + std::to_string(EIGEN_MAJOR_VERSION) + "." +
         std::to_string(EIGEN_MINOR_VERSION);
}

Peer add(const Array& a, const Array& b, const Array& result) {
  if (size_of(b) == 1) return {kName, [=] { flat(result) = flat(a) + *elements<float>(b); }};
  if (size_of(a) < size_of(result)) {
    return {kName, [=] {
              auto out = columns(result);
              const auto row = flat(b);
              const float* column = elements<float>(a);
              for (int64_t i = 0; i < out.cols(); ++i) out.col(i) = row + column[i];
            }};
  }
  if (size_of(b) == 3) {
    return {kName, [=] { triples(result) = triples(a).colwise() + Eigen::Array3f(flat(b)); }};
  }
  if (length(b, 0) == 1) return {kName, [=] { columns(result) = columns(a).colwise() + flat(b); }};
  if (length(b, 1) == 1) {
    return {kName, [=] {
              auto out = columns(result);
              const auto in = columns(a);
              const float* column = elements<float>(b);
              for (int64_t i = 0; i < out.cols(); ++i) out.col(i) = in.col(i) + column[i];
            }};
  }
  if (tsr_is_contiguous(b.get()) != 0) return {kName, [=] { flat(result) = flat(a) + flat(b); }};
  return {kName, [=, stored = transposed(b)] {
            columns(result) = columns(a) + columns(stored).transpose();
          }};
}

Peer add_allocating(const Array& a, const Array& b, const Array& result) {
  const auto sum = [x = flat(a), y = flat(b), a, b] {
    Eigen::ArrayXf answer = x + y;
    benchmark::DoNotOptimize(answer.data());
    return answer;
  };
  return {kName, sum, [=] { flat(result) = sum(); }};
}

Peer sum(const Array& x, int32_t axis, const Array& result) {
  if (length(x, 1) == 3) return {kName, sum_of_triples(x, axis, result)};
  if (axis == 1) return {kName, [=] { flat(result) = columns(x).colwise().sum().transpose(); }};
  // A product reads memory in order, which rowwise().sum() does not.
  return {kName, [=, ones = Eigen::VectorXf::Ones(length(x, 0)).eval()] {
            flat(result).matrix().noalias() = columns(x).matrix() * ones;
          }};
}

Peer function(tsr_unary_op op, const Array& x, const Array& result) {
  return with_real_type(x, [&]<class T>(T) -> Peer {
    if (op == TSR_EXP) return {kName, [=] { flat<T>(result) = flat<T>(x).exp(); }};
    if (op == TSR_LOG) return {kName, [=] { flat<T>(result) = flat<T>(x).log(); }};
    return {kName, [=] { flat<T>(result) = flat<T>(x).sin(); }};
  });
}

Peer formula(Formula formula, const Array& x, const Array& y, const Array& z, const Array& result) {
  return {kName, [=] {
            const auto a = flat(x), b = flat(y), c = flat(z);
            if (formula == Formula::arithmetic) {
              flat(result) = a * b + c * (a - b);
            } else {
              flat(result) = (-a * a).exp() * b.sqrt() + c;
            }
          }};
}

Peer matmul(const Array& a, const Array& b, const Array& result) {
  return with_real_type(a, [&]<class T>(T) -> Peer {
    return {kName, [=] {
              columns<T>(result).matrix().noalias() =
                  columns<T>(b).matrix() * columns<T>(a).matrix();
            }};
  });
}

Peer matmul_of_order_4(const Array& a, const Array& b, const Array& result) {
  return {kName, [left = order_4(a), right = order_4(b), out = order_4(result), a, b]() mutable {
            out.noalias() = left * right;
          }};
}

Peer solve_of_order_4(const Array& a, const Array& rhs, const Array& result) {
  using Vector = Eigen::Map<Eigen::Vector4d>;
  return {kName, [matrix = order_4(a), b = Vector(elements<double>(rhs)),
                  x = Vector(elements<double>(result)), a,
                  rhs]() mutable { x = matrix.partialPivLu().solve(b); }};
}

}  // namespace bench::eigen
