#include <complex>
#include <functional>

#include "support/calls.h"
#include "support/counting_allocator.h"
#include "support/operations.h"
#include "support/samples.h"

using namespace test;
using Floats = std::vector<float>;
using Numbers = std::vector<std::complex<float>>;
using Axes = std::vector<int32_t>;

namespace {

tsr_error* try_reshape(const tsr_tensor* x, const Shape& shape, uint32_t flags = 0) {
  return attempt(tsr_reshape, nullptr, x, count(shape), shape.data(), flags);
}

// Whether some strides give x's elements in this shape: those of one step along each axis must.
bool is_viewable_as(const tsr_tensor* x, const Shape& shape) {
  for (int64_t position = 0; position < tsr_size(x); ++position) {
    const std::byte* expected = address_of(x, 0);
    int64_t unit = 1;
    for (size_t axis = shape.size(); axis-- > 0; unit *= shape[axis]) {
      if (shape[axis] > 1)
        expected += position / unit % shape[axis] * (address_of(x, unit) - address_of(x, 0));
    }
    if (expected != address_of(x, position)) return false;
  }
  return true;
}

Shape random_factors(Samples& samples, int64_t size) {
  Shape shape;
  while (size > 1) {
    const int64_t length = samples.integer(1, size);
    if (size % length != 0) continue;
    shape.push_back(length);
    size /= length;
  }
  return shape;
}

}  // namespace

Test(views, each_is_one_allocation_and_shares_memory) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  for (const size_t ones : {0, 27}) {
    Shape shape(ones, 1);
    shape.insert(shape.end(), {40'000, 1, 2});
    const Tensor x = counting(shape, context);
    const Tensor z = make(tsr_view_as_complex, x);
    const std::vector<std::function<Tensor()>> views{
        [&] { return make(tsr_view_as_complex, x); },
        [&] { return make(tsr_view_as_real, z); },
        [&] { return make(tsr_real, z); },
        [&] { return make(tsr_imag, z); },
        [&] { return make(tsr_slice, x, -3, 0, 100, 3); },
        [&] { return make(tsr_select, x, -3, 0); },
        [&] {
          return make(tsr_reshape, context, x, 2, Shape{4, -1}.data(), 0U);
        },
        [&] { return transposed(x); },
        [&] { return broadcast(x, shape); },
        [&] { return make(tsr_squeeze, x, TSR_ALL_AXES, nullptr); },
        [&] { return make(tsr_unsqueeze, x, 1); }};
    for (const auto& view : views) {
      cr_assert_eq(allocator.allocations_in(view), 1);
      const auto offset = static_cast<float*>(tsr_data(view())) - static_cast<float*>(tsr_data(x));
      cr_assert(offset == 0 || offset == 1);
    }
  }
}

Test(views, a_long_chain_of_views_holds_only_its_ends) {
  CountingAllocator allocator;
  Tensor x = counting({4}, allocator.context());
  const auto chain = [&] {
    for (int link = 0; link < 10'000; ++link) x = transposed(x);
  };
  cr_assert_lt(allocator.peak_bytes_in(chain), 1000);
}

Test(complex_views, see_writes_to_their_source) {
  const Tensor pairs = tensor_of<float>({2, 2}, {1, 2, 3, 4});
  const Tensor z = make(tsr_view_as_complex, pairs);
  static_cast<float*>(tsr_data(pairs))[3] = 9;
  cr_assert(values_of<std::complex<float>>(z) == Numbers({{1, 2}, {3, 9}}));
  cr_assert(values_of<float>(make(tsr_real, z)) == Floats({1, 3}));
  cr_assert(values_of<float>(make(tsr_imag, z)) == Floats({2, 9}));
  expect_same(make(tsr_view_as_real, z), pairs);
  cr_assert(values_of<float>(make(tsr_view_as_real, make(tsr_unary, nullptr, TSR_CONJ, z))) ==
            Floats({1, -2, 3, -9}));
}

Test(complex_views, work_at_an_odd_offset) {
  const Tensor z = make(tsr_view_as_complex, reshaped(sliced(counting({5}), 1, 5), {2, 2}));
  cr_assert(values_of<std::complex<float>>(make(tsr_binary, nullptr, TSR_ADD, z, z)) ==
            Numbers({{2, 4}, {6, 8}}));
}

Test(complex_views, need_pairs_side_by_side) {
  refused(attempt(tsr_view_as_complex, counting({2, 3})), TSR_SHAPE_MISMATCH, "[2, 3]");
  refused(attempt(tsr_view_as_complex, counting({})), TSR_SHAPE_MISMATCH);
  refused(attempt(tsr_view_as_complex, transposed(counting({2, 2}))), TSR_INVALID_ARGUMENT,
          "stride 1");
  refused(attempt(tsr_view_as_complex, counting<int32_t>({2})), TSR_UNSUPPORTED_DTYPE, "int32");
  refused(attempt(tsr_view_as_real, counting({2})), TSR_UNSUPPORTED_DTYPE, "float32");
  refused(attempt(tsr_view_as_real, zeros(TSR_COMPLEX64, Shape(32, 1))), TSR_LIMIT_EXCEEDED);
}

Test(complex_views, allow_an_odd_stride_only_where_it_is_never_used) {
  const Tensor pairs = sliced(counting({3, 3}), 0, 2, 1, 1);
  refused(attempt(tsr_view_as_complex, pairs), TSR_INVALID_ARGUMENT, "even stride on axis 0");
  cr_assert(values_of<std::complex<float>>(make(tsr_view_as_complex, sliced(pairs, 1, 2))) ==
            Numbers({{3, 4}}));
  cr_assert(shape_of(make(tsr_view_as_complex, sliced(pairs, 0, 0))) == Shape({0}));
}

Test(complex_views, of_a_real_tensor_are_itself_and_read_only_zeros) {
  const Tensor x = counting<int64_t>({2, 2});
  cr_assert_eq(tsr_data(make(tsr_real, x)), tsr_data(x));
  expect_same(make(tsr_imag, x), zeros(TSR_INT64, {2, 2}));
  cr_assert_eq(tsr_is_writable(make(tsr_imag, counting({}))), 0);
}

Test(slice, follows_python) {
  const Tensor x = counting({5});
  cr_assert(values_of<float>(sliced(x, 1, -1)) == Floats({1, 2, 3}));
  cr_assert(values_of<float>(sliced(x, -100, 100, 2)) == Floats({0, 2, 4}));
  cr_assert(values_of<float>(sliced(x, INT64_MAX, INT64_MIN, -1)) == Floats({4, 3, 2, 1, 0}));
  cr_assert(values_of<float>(sliced(x, 3, 0, -2)) == Floats({3, 1}));
  cr_assert(values_of<float>(sliced(x, 2, 5, INT64_MAX)) == Floats({2}));
  cr_assert(values_of<float>(sliced(x, 2, INT64_MIN, INT64_MIN)) == Floats({2}));
  cr_assert(values_of<float>(sliced(x, 3, 1)).empty());
  cr_assert(values_of<float>(sliced(x, -100, 3, -1)).empty());
  refused(attempt(tsr_slice, x, 0, 0, 5, 0), TSR_INVALID_ARGUMENT, "step");
  refused(attempt(tsr_slice, x, 1, 0, 5, 1), TSR_OUT_OF_RANGE, "axis 1");
}

Test(select, drops_its_axis) {
  const Tensor x = counting({2, 3});
  expect_same(make(tsr_select, x, 1, -1), vector_of<float>({2, 5}));
  refused(attempt(tsr_select, x, 0, 2), TSR_OUT_OF_RANGE, "index 2");
  refused(attempt(tsr_select, x, 0, -3), TSR_OUT_OF_RANGE);
}

Test(permute, names_every_axis_once) {
  const Tensor x = counting({2, 3, 4});
  const Tensor moved = make(tsr_permute, x, 3, Axes{-1, 0, 1}.data());
  cr_assert(shape_of(moved) == Shape({4, 2, 3}) && strides_of(moved) == Shape({1, 12, 4}));
  refused(attempt(tsr_permute, x, 3, Axes{0, 2, -1}.data()), TSR_INVALID_ARGUMENT, "twice");
  refused(attempt(tsr_permute, x, 2, Axes{0, 1}.data()), TSR_INVALID_ARGUMENT, "2 axes");
}

Test(broadcast_to, gives_a_read_only_view_of_any_size) {
  const Tensor huge = broadcast(counting({3, 1}), {int64_t{1} << 40, 3, 1000});
  cr_assert(strides_of(huge) == Shape({0, 1, 0}) && tsr_is_writable(huge) == 0);
  refused(attempt(tsr_broadcast_to, counting({3}), 1, Shape{1}.data()), TSR_SHAPE_MISMATCH, "[3]");
  refused(attempt(tsr_broadcast_to, counting({1}), 1, Shape{-1}.data()), TSR_INVALID_ARGUMENT);
}

Test(squeeze, and_unsqueeze_move_only_axes_of_length_one) {
  const Tensor x = counting({1, 3, 1});
  cr_assert(shape_of(make(tsr_squeeze, x, TSR_ALL_AXES, nullptr)) == Shape({3}));
  cr_assert(shape_of(make(tsr_squeeze, x, 1, Axes{-1}.data())) == Shape({1, 3}));
  cr_assert(shape_of(make(tsr_squeeze, x, 0, nullptr)) == Shape({1, 3, 1}));
  cr_assert(shape_of(make(tsr_unsqueeze, counting({2, 3}), -2)) == Shape({2, 1, 3}));
  refused(attempt(tsr_squeeze, x, 1, Axes{1}.data()), TSR_SHAPE_MISMATCH, "axis 1");
  refused(attempt(tsr_unsqueeze, x, 4), TSR_OUT_OF_RANGE);
  refused(attempt(tsr_unsqueeze, counting(Shape(32, 1)), 0), TSR_LIMIT_EXCEEDED);
}

Test(reshape, works_out_one_length) {
  cr_assert(shape_of(reshaped(counting({2, 6}), {3, -1})) == Shape({3, 4}));
  cr_assert(shape_of(reshaped(counting({0, 6}), {-1, 2})) == Shape({0, 2}));
  refused(try_reshape(counting({6}), {4, -1}), TSR_SHAPE_MISMATCH, "[4, -1]");
  refused(try_reshape(counting({6}), {-1, -1}), TSR_INVALID_ARGUMENT, "one -1");
  refused(try_reshape(counting({0}), {0, -1}), TSR_SHAPE_MISMATCH);
  refused(try_reshape(counting({6}), {6}, 2), TSR_INVALID_ARGUMENT, "flag");
}

Test(reshape, is_a_view_whenever_strides_can_express_it) {
  Samples samples(4);
  for (int trial = 0; trial < 2000; ++trial) {
    const Shape before = random_factors(samples, samples.pick<int64_t>({1, 12, 24, 36}));
    const Tensor x = broadcast(
        samples.scattered(counting(samples.one_in(4) ? samples.broadcastable_to(before) : before)),
        before);
    const Shape after = random_factors(samples, tsr_size(x));
    const Tensor result = reshaped(x, after);
    cr_assert(shape_of(result) == after && values_of<float>(result) == values_of<float>(x));
    cr_assert_eq(tsr_data(result) == tsr_data(x), is_viewable_as(x, after), "%s",
                 describe(x).c_str());
    if (!is_viewable_as(x, after))
      refused(try_reshape(x, after, TSR_NO_COPY), TSR_INVALID_ARGUMENT, "without a copy");
  }
}
