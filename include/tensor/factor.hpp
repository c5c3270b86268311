#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "generated/results.hpp"

namespace tsr {

/// A factored matrix, or a batch of them. It is immutable, so any number of threads may use it.
class Factor : public detail::Handle<Factor, tsr_factor> {
 public:
  Factor() = default;

  /// The dtype that the factors are held in.
  [[nodiscard]] DType dtype() const noexcept { return static_cast<DType>(tsr_factor_dtype(raw_)); }

  /// The rank of the matrices in dense form, batch axes included.
  [[nodiscard]] std::int32_t rank() const noexcept { return tsr_factor_rank(raw_); }

  /// Their shape, [..., N, N].
  [[nodiscard]] Shape shape() const {
    return std::span(tsr_factor_shape(raw_), static_cast<std::size_t>(rank()));
  }

#include "generated/factor_members.inc"
};

}  // namespace tsr
