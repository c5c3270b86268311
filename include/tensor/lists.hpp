// Shapes, axes and other short lists. They are values, so they neither allocate nor dangle.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <utility>

#include "checked.hpp"

namespace tsr {
namespace detail {

template <class Range>
concept Integers =
    Integer<std::remove_cvref_t<decltype(*std::begin(std::declval<const Range&>()))>>;

}  // namespace detail

/// Up to `kCapacity` integers: from one, from a list in braces or from a range, of any types.
template <class T, std::size_t kCapacity>
class List {
 public:
  using value_type = T;

  constexpr List() = default;

  constexpr List(std::initializer_list<Checked<T>> items) {
    for (const Checked<T> item : items) push_back(item);
  }

  template <detail::Integer Item>
  constexpr List(Item item) {
    push_back(item);
  }

  template <detail::Integers Range>
  constexpr List(const Range& items) {
    for (const auto item : items) push_back(item);
  }

  constexpr void push_back(Checked<T> item) {
    if (size_ == kCapacity) {
      detail::fail(Status::invalid_argument,
                   "a list has more than " + std::to_string(kCapacity) + " integers");
    }
    items_[size_++] = item;
  }

  /// A negative position counts from the end, and one beyond it throws Status::out_of_range.
  [[nodiscard]] constexpr T operator[](Int64 position) const& { return items_[locate(position)]; }
  [[nodiscard]] constexpr T& operator[](Int64 position) & { return items_[locate(position)]; }

  [[nodiscard]] constexpr const T* data() const noexcept { return items_; }
  [[nodiscard]] constexpr const T* begin() const noexcept { return items_; }
  [[nodiscard]] constexpr const T* end() const noexcept { return items_ + size_; }
  [[nodiscard]] constexpr std::size_t size() const noexcept { return size_; }
  [[nodiscard]] constexpr bool empty() const noexcept { return size_ == 0; }

  /// The size, as C takes it.
  [[nodiscard]] constexpr std::int32_t count() const noexcept {
    return static_cast<std::int32_t>(size_);
  }

  [[nodiscard]] bool operator==(const List&) const = default;

 private:
  constexpr std::size_t locate(std::int64_t position) const {
    if (position < -count() || position >= count()) {
      detail::fail(Status::out_of_range, "a list of " + std::to_string(size_) +
                                             " has no position " + std::to_string(position));
    }
    return static_cast<std::size_t>(position < 0 ? position + count() : position);
  }

  std::size_t size_ = 0;
  T items_[kCapacity] = {};
};

inline constexpr std::size_t max_rank = TSR_MAX_RANK;

/// A length for each axis. `{}` is the shape of rank 0.
using Shape = List<std::int64_t, max_rank>;
using Strides = Shape;
using Index = Shape;

/// Up to two counts for each axis.
using Counts = List<std::int64_t, 2 * max_rank>;

/// One axis, a list in braces or a range. `{}` is the default, all axes; an empty range is none.
class Axes {
 public:
  constexpr Axes() noexcept : is_all_(true) {}
  constexpr Axes(std::initializer_list<Int32> axes) : axes_(axes) {}

  template <class T>
  requires detail::Integer<T> || detail::Integers<T>
  constexpr Axes(const T& axes) : axes_(axes) {}

  /// The two arguments that C takes.
  [[nodiscard]] constexpr std::int32_t count() const noexcept {
    return is_all_ ? std::int32_t{TSR_ALL_AXES} : axes_.count();
  }
  [[nodiscard]] constexpr const std::int32_t* data() const noexcept { return axes_.data(); }

 private:
  List<std::int32_t, max_rank> axes_;
  bool is_all_ = false;
};

constexpr Axes all_axes;

}  // namespace tsr
