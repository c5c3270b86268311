#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "generated/results.hpp"

namespace tsr {

/// An immutable list of coordinates and values. Every operation takes repeats as their sum.
class Sparse : public detail::Handle<Sparse, tsr_sparse> {
 public:
  Sparse() = default;

  [[nodiscard]] DType dtype() const noexcept { return static_cast<DType>(tsr_sparse_dtype(raw_)); }
  [[nodiscard]] std::int32_t rank() const noexcept { return tsr_sparse_rank(raw_); }

  [[nodiscard]] Shape shape() const {
    return std::span(tsr_sparse_shape(raw_), static_cast<std::size_t>(rank()));
  }

  /// The number of stored entries.
  [[nodiscard]] std::int64_t count() const noexcept { return tsr_sparse_count(raw_); }

#include "generated/sparse_members.inc"

  // A product or quotient keeps the stored entries, and a sum is dense.
  [[nodiscard]] friend Sparse operator*(const Sparse& a, Operand b) {
    return a.apply(BinaryOp::multiply, held(b));
  }
  [[nodiscard]] friend Sparse operator*(Operand a, const Sparse& b) { return b * held(a); }
  [[nodiscard]] friend Sparse operator/(const Sparse& a, Operand b) {
    return a.apply(BinaryOp::divide, held(b));
  }
  [[nodiscard]] friend Tensor operator+(const Sparse& a, Operand b) {
    return a.plus_dense(held(b));
  }
  [[nodiscard]] friend Tensor operator+(Operand a, const Sparse& b) { return b + held(a); }

 private:
  static Tensor held(const Operand& dense) { return Tensor::share(dense.get(ContextRef().get())); }
};

}  // namespace tsr
