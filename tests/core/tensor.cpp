#include <array>
#include <set>

#include "support/calls.h"
#include "support/counting_allocator.h"
#include "support/operations.h"
#include "support/samples.h"

using namespace test;

namespace {

// Twelve floats, of which a test wraps some.
struct Host {
  std::array<float, 12> values{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  int deletions = 0;

  tsr_error* wrap(const Shape& shape, const Shape& strides, size_t byte_offset, tsr_tensor** out,
                  uint32_t flags = 0, tsr_context* context = nullptr) {
    const auto deleter = [](void* host) { ++static_cast<Host*>(host)->deletions; };
    return tsr_wrap(context, TSR_FLOAT32, count(shape), shape.data(),
                    strides.empty() ? nullptr : strides.data(), values.data(), sizeof(values),
                    byte_offset, flags, deleter, this, out);
  }

  Tensor wrapped(const Shape& shape, const Shape& strides = {}, size_t byte_offset = 0,
                 uint32_t flags = 0) {
    return make([&](tsr_tensor** out) { return wrap(shape, strides, byte_offset, out, flags); });
  }

  tsr_error* try_wrap(const Shape& shape, const Shape& strides, size_t byte_offset) {
    return attempt([&](tsr_tensor** out) { return wrap(shape, strides, byte_offset, out); });
  }
};

tsr_error* try_empty(tsr_dtype dtype, const Shape& shape) {
  return attempt(tsr_empty, nullptr, dtype, count(shape), shape.data());
}

}  // namespace

Test(creation, any_rank_up_to_32_and_any_empty_axis_works) {
  cr_assert_eq(tsr_size(zeros(TSR_INT8, {})), 1);
  cr_assert_eq(tsr_rank(zeros(TSR_INT8, Shape(32, 1))), 32);
  cr_assert_eq(tsr_size(zeros(TSR_INT8, {int64_t{1} << 40, 0, 3})), 0);
  cr_assert(strides_of(zeros(TSR_INT8, {2, 3, 4})) == Shape({12, 4, 1}));
}

Test(creation, impossible_requests_are_refused) {
  refused(try_empty(TSR_INT8, Shape(33, 1)), TSR_LIMIT_EXCEEDED, "rank 33");
  refused(try_empty(TSR_INT8, {2, -1}), TSR_INVALID_ARGUMENT, "[2, -1]");
  refused(try_empty(TSR_INT16, {int64_t{1} << 31, int64_t{1} << 31}), TSR_LIMIT_EXCEEDED);
  refused(try_empty(TSR_INT8, {INT64_MAX, 0, INT64_MAX}), TSR_LIMIT_EXCEEDED);
  refused(try_empty(0, {1}), TSR_UNSUPPORTED_DTYPE, "empty: unknown dtype 0");
  refused(try_empty(256 + TSR_INT8, {1}), TSR_UNSUPPORTED_DTYPE);
  refused(attempt(tsr_empty, nullptr, TSR_INT8, -1, nullptr), TSR_INVALID_ARGUMENT, "negative");
  refused(attempt(tsr_empty, nullptr, TSR_INT8, 1, nullptr), TSR_INVALID_ARGUMENT, "shape is NULL");
  refused(tsr_empty(nullptr, TSR_INT8, 0, nullptr, nullptr), TSR_INVALID_ARGUMENT, "out is NULL");
}

Test(wrap, shares_the_hosts_memory) {
  Host host;
  const Tensor x = host.wrapped({2, 2}, {-6, 2}, 7 * sizeof(float));
  host.values[3] = 30;
  cr_assert(values_of<float>(x) == std::vector<float>({7, 9, 1, 30}));
}

Test(wrap, every_element_must_lie_inside) {
  Host host;
  refused(host.try_wrap({13}, {}, 0), TSR_OUT_OF_RANGE, "48 bytes");
  refused(host.try_wrap({12}, {}, 4), TSR_OUT_OF_RANGE);
  refused(host.try_wrap({3}, {-1}, 4), TSR_OUT_OF_RANGE);
  refused(host.try_wrap({}, {}, 48), TSR_OUT_OF_RANGE);
  refused(host.try_wrap({0}, {}, 52), TSR_OUT_OF_RANGE);
  refused(host.try_wrap({1}, {}, SIZE_MAX - 3), TSR_OUT_OF_RANGE);
  refused(host.try_wrap({2}, {int64_t{1} << 62}, 0), TSR_OUT_OF_RANGE);
  refused(host.try_wrap({2}, {INT64_MIN}, 0), TSR_OUT_OF_RANGE);
  refused(host.try_wrap({2}, {}, 2), TSR_INVALID_ARGUMENT, "aligned");
  cr_assert_eq(host.deletions, 0);
}

Test(wrap, strides_that_are_never_used_may_be_anything) {
  Host host;
  const Tensor x = host.wrapped({1, 2}, {INT64_MIN, 1});
  cr_assert(values_of<float>(make(tsr_binary, nullptr, TSR_ADD, x, transposed(x))) ==
            std::vector<float>({0, 1, 1, 2}));
  cr_assert_eq(tsr_size(sliced(host.wrapped({0, 9}, {INT64_MAX, INT64_MAX}, 48), 3, 8, 2, 1)), 0);
}

Test(wrap, the_deleter_runs_once_when_the_last_view_goes) {
  Host host;
  Tensor view = transposed(sliced(host.wrapped({3, 4}), 1, 3));
  tsr_retain(view);
  tsr_tensor* const extra = view;
  view = Tensor();
  cr_assert_eq(host.deletions, 0);
  const std::array<tsr_tensor*, 2> handles{nullptr, extra};
  tsr_release_many(handles.size(), handles.data());
  cr_assert_eq(host.deletions, 1);
}

Test(wrap, the_deleter_does_not_run_when_memory_runs_out) {
  Host host;
  CountingAllocator allocator;
  const Context context = allocator.context();
  tsr_tensor* x = nullptr;
  cr_assert_eq(
      allocator.fail_each_allocation([&] { return host.wrap({12}, {}, 0, &x, 0, context); },
                                     [&] { cr_assert_eq(host.deletions, 0); }),
      1);
  tsr_release(x);
}

Test(writability, views_of_read_only_memory_are_read_only) {
  Host host;
  const Tensor view = transposed(host.wrapped({3, 4}, {}, 0, TSR_WRAP_READ_ONLY));
  cr_assert_eq(tsr_is_writable(view), 0);
  refused(tsr_unary_into(nullptr, TSR_NEGATIVE, view, view), TSR_NOT_WRITABLE, "read-only");
  cr_assert_eq(tsr_is_writable(make(tsr_copy, nullptr, view)), 1);
}

Test(writability, holds_exactly_when_no_two_indices_share_an_address) {
  Samples samples(3);
  std::vector<uint8_t> memory(1000);
  int writable = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    Shape shape(samples.integer(1, 4));
    Shape strides(shape.size());
    for (int64_t& length : shape) length = samples.integer(1, 4);
    for (int64_t& stride : strides) stride = samples.integer(-20, 20);
    const Tensor x = make(tsr_wrap, nullptr, TSR_UINT8, count(shape), shape.data(), strides.data(),
                          memory.data(), memory.size(), 500U, 0U, nullptr, nullptr);
    std::set<std::byte*> addresses;
    for (int64_t i = 0; i < tsr_size(x); ++i) addresses.insert(address_of(x, i));
    cr_assert_eq(tsr_is_writable(x), count(addresses) == tsr_size(x), "%s", describe(x).c_str());
    writable += tsr_is_writable(x);
  }
  cr_assert(writable > 500 && writable < 2700);
}

Test(accessors, one_call_describes_a_tensor) {
  const Tensor x = transposed(counting({2, 3}));
  tsr_description seen{};
  tsr_describe(x, &seen);
  cr_assert(seen.dtype == TSR_FLOAT32 && seen.rank == 2 && seen.size == 6 &&
            seen.data == tsr_data(x));
  cr_assert(seen.is_writable == 1 && seen.is_contiguous == 0);
  cr_assert(seen.shape[0] == 3 && seen.shape[1] == 2 && seen.strides[0] == 1 &&
            seen.strides[1] == 3);
}

Test(accessors, null_gives_nothing) {
  tsr_description seen{.dtype = TSR_INT8, .rank = 1};
  tsr_describe(nullptr, &seen);
  cr_assert(seen.dtype == 0 && seen.rank == 0 && seen.size == 0 && seen.data == nullptr);
  cr_assert(tsr_shape(nullptr) == nullptr && tsr_strides(nullptr) == nullptr);
  cr_assert(tsr_error_status(nullptr) == TSR_OK && *tsr_error_message(nullptr) == '\0');
  cr_assert(tsr_dtype_size(0) == 0 && *tsr_dtype_name(99) == '\0');
  tsr_retain(nullptr);
  tsr_release(nullptr);
  tsr_release_many(3, nullptr);
  tsr_error_release(nullptr);
  tsr_context_release(nullptr);
}
