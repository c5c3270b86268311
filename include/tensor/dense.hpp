#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "lists.hpp"
#include "operators.hpp"
#include "reading.hpp"
#include "subscripts.hpp"

namespace tsr {

/// A shared reference to a tensor, as shared_ptr is to an object: a copy or a view has the same
/// elements, `=` changes what it refers to, and const does not protect the elements. `copy` makes
/// new ones, and `assign` writes to them.
class Tensor : public detail::Operators<Tensor> {
 public:
  Tensor() = default;
  Tensor(const Tensor& other) noexcept : Tensor(share(other.raw_)) {}
  Tensor(Tensor&&) noexcept = default;
  ~Tensor() = default;

  /// A temporary refuses it, since `x[0] = y` would leave x as it was. Write `x[0].assign(y)`.
  Tensor& operator=(Tensor other) & noexcept {
    reset(other.release());
    return *this;
  }

  /// Adds a reference to a handle that stays the caller's.
  [[nodiscard]] static Tensor share(const tsr_tensor* raw) noexcept {
    auto* shared = const_cast<tsr_tensor*>(raw);
    if (shared != nullptr) tsr_retain(shared);
    return adopt(shared);
  }

  [[nodiscard]] DType dtype() const noexcept { return static_cast<DType>(tsr_dtype_of(raw_)); }
  [[nodiscard]] std::int32_t rank() const noexcept { return tsr_rank(raw_); }
  [[nodiscard]] Shape shape() const { return for_each_axis(tsr_shape(raw_)); }

  /// The step along each axis, in elements.
  [[nodiscard]] Strides strides() const { return for_each_axis(tsr_strides(raw_)); }

  /// The number of elements.
  [[nodiscard]] std::int64_t size() const noexcept { return tsr_size(raw_); }

  /// Whether it can take a result: it is not read-only, and no two indices share an address.
  [[nodiscard]] bool is_writable() const noexcept { return tsr_is_writable(raw_) != 0; }

  /// Whether the elements lie in row-major order without gaps.
  [[nodiscard]] bool is_contiguous() const noexcept { return tsr_is_contiguous(raw_) != 0; }

  /// The address of element [0, ..., 0]. T must match the dtype, and be const unless the tensor is
  /// writable. A temporary refuses it, since it may hold the last reference.
  template <Element T>
  [[nodiscard]] T* data() const& {
    detail::require_dtype<T>(raw_);
    if (!std::is_const_v<T> && !is_writable()) {
      detail::fail(Status::not_writable, "the tensor is not writable; ask for const elements");
    }
    return static_cast<T*>(tsr_data(raw_));
  }
  template <Element T>
  T* data() const&& = delete;

  /// The elements of a contiguous tensor in place, on the same terms as `data`.
  template <Element T>
  [[nodiscard]] std::span<T> span() const& {
    tsr_description description;
    T* first = data<T>();
    tsr_describe(raw_, &description);
    if (description.is_contiguous == 0) {
      detail::fail(Status::invalid_argument, "the tensor is not contiguous; copy it first");
    }
    return {first, static_cast<std::size_t>(description.size)};
  }
  template <Element T>
  std::span<T> span() const&& = delete;

  /// A copy of the elements in row-major order. T must match the dtype.
  template <Element T>
  [[nodiscard]] std::vector<T> to_vector(ContextRef context = {}) const {
    detail::require_dtype<T>(raw_);
    // A vector of bool is packed.
    constexpr bool is_bool = std::is_same_v<T, bool>;
    std::vector<std::conditional_t<is_bool, unsigned char, T>> values(
        static_cast<std::size_t>(size()));
    to_bytes(std::as_writable_bytes(std::span(values)), context.get());
    if constexpr (is_bool) {
      return std::vector<bool>(values.begin(), values.end());
    } else {
      return values;
    }
  }

  /// Copies all elements to a range of their type and number, in row-major order.
  template <WritableElements Range>
  void to_buffer(Range&& values, ContextRef context = {}) const {
    detail::require_dtype<detail::ItemOf<Range>>(raw_);
    to_bytes(std::as_writable_bytes(std::span(values)), context.get());
  }

  /// The same, for any dtype.
  void to_bytes(std::span<std::byte> bytes, ContextRef context = {}) const {
    check(tsr_to_buffer(context.get(), raw_, bytes.data(), bytes.size()));
  }

  /// Fills a range with the elements from row-major position `first` on.
  template <WritableElements Range>
  void read_elements(Int64 first, Range&& values, ContextRef context = {}) const {
    detail::require_dtype<detail::ItemOf<Range>>(raw_);
    const std::span items(values);
    check(tsr_read_elements(context.get(), raw_, first, items.data(), items.size_bytes()));
  }

  /// Copies a range to the elements from row-major position `first` on.
  template <Elements Range>
  void write_elements(Int64 first, const Range& values, ContextRef context = {}) const {
    detail::require_dtype<detail::ItemOf<Range>>(raw_);
    const std::span items(values);
    check(tsr_write_elements(context.get(), items.data(), items.size_bytes(), first, raw_));
  }

  /// One element, of any dtype. A floating T rounds it; otherwise, a value that T cannot hold
  /// throws Status::out_of_range. A negative index counts from the end.
  template <Element T>
  [[nodiscard]] T at(const Index& index) const {
    return detail::element_at<T>(raw_, index);
  }

  /// The only element, as `at` reads it.
  template <Element T>
  [[nodiscard]] T item() const {
    if (has_value() && size() != 1) {
      detail::fail(Status::shape_mismatch,
                   "item: the tensor has " + std::to_string(size()) + " elements, not 1");
    }
    Index origin;
    while (origin.count() < rank()) origin.push_back(0);
    return at<T>(origin);
  }

  /// Writes one element, as `assign` would.
  template <Element T>
  void set(const Index& index, T value) const {
    check(tsr_set_element(index.count(), index.data(), detail::c_dtype_of<T>, &value, raw_));
  }

  /// A view, as NumPy's `x[...]` gives for integers, slices, new axes and an ellipsis.
  template <Subscript... Subscripts>
  [[nodiscard]] Tensor operator()(const Subscripts&... subscripts) const {
    static_assert((int{std::is_same_v<Subscripts, Ellipsis>} + ... + 0) <= 1,
                  "only one subscript can be an ellipsis");
    constexpr int used = (int{!detail::OneOf<Subscripts, NewAxis, Ellipsis>} + ... + 0);
    if (!has_value()) detail::fail(Status::invalid_argument, "the Tensor is null");
    if (used > rank()) {
      detail::fail(Status::out_of_range, std::to_string(used) + " subscripts are too many for " +
                                             std::to_string(rank()) + " axes");
    }
    Tensor view = *this;
    [[maybe_unused]] std::int32_t axis = 0;
    (view.narrow(subscripts, axis, rank() - used), ...);
    return view;
  }

  /// The same, for the first axis.
  template <Subscript T>
  [[nodiscard]] Tensor operator[](const T& subscript) const {
    return (*this)(subscript);
  }

#include "generated/dense_members.inc"

 private:
  Shape for_each_axis(const std::int64_t* values) const {
    return std::span(values, static_cast<std::size_t>(rank()));
  }

  // Applies one subscript at `axis`, and moves that on. An ellipsis stands for `spare` axes.
  template <class T>
  void narrow(const T& subscript, std::int32_t& axis, [[maybe_unused]] std::int32_t spare) {
    if constexpr (std::is_same_v<T, Slice>) {
      const bool is_forward = subscript.step > 0;
      *this = slice(axis++, subscript.start.value_or(is_forward ? 0 : INT64_MAX),
                    subscript.stop.value_or(is_forward ? INT64_MAX : INT64_MIN), subscript.step);
    } else if constexpr (std::is_same_v<T, NewAxis>) {
      *this = unsqueeze(axis++);
    } else if constexpr (std::is_same_v<T, Ellipsis>) {
      axis += spare;
    } else {
      *this = select(axis, subscript);
    }
  }
};

/// A read-only tensor of rank 0 that promotes as the number does. Where a call would make one each
/// time, passing this saves the allocation.
template <Element T>
[[nodiscard]] Tensor number(T value, ContextRef context = {}) {
  return Tensor::share(Operand(value).get(context.get()));
}

}  // namespace tsr
