// What may stand in `x(...)`, beside an integer.
#pragma once

#include <cstdint>
#include <type_traits>

#include "checked.hpp"

namespace tsr {

/// Python's `start:stop:step`. `Slice{}` is `:`, `Slice{2}` is `2:` and `Slice{.step = -1}` is
/// `::-1`.
struct Slice {
  /// An integer, or `{}` for the end of the axis.
  class Bound {
   public:
    constexpr Bound() noexcept : is_given_(false) {}

    template <detail::Integer T>
    constexpr Bound(T position) : position_(Int64(position)) {}

    [[nodiscard]] constexpr std::int64_t value_or(std::int64_t end) const noexcept {
      return is_given_ ? position_ : end;
    }

   private:
    std::int64_t position_ = 0;
    bool is_given_ = true;
  };

  // Without these initialisers, compilers warn of a Slice that leaves a member out.
  Bound start = {};  // NOLINT(readability-redundant-member-init)
  Bound stop = {};   // NOLINT(readability-redundant-member-init)
  Int64 step = 1;
};

struct NewAxis {};
struct Ellipsis {};

/// Inserts an axis of length 1.
constexpr NewAxis new_axis{};

/// Stands for all the axes that the other subscripts leave.
constexpr Ellipsis ellipsis{};

template <class T>
concept Subscript = detail::Integer<T> || detail::OneOf<T, Slice, NewAxis, Ellipsis>;

}  // namespace tsr
