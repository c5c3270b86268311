#include <algorithm>

#include "support/isas.h"
#include "support/operations.h"
#include "support/reference.h"
#include "support/samples.h"

using namespace test;

Test(copies, casts_between_any_layouts_match_the_reference) {
  Samples samples(1);
  for (int trial = 0; trial < 600; ++trial) {
    const Context context = context_for(samples.pick(isas()));
    const Shape shape = samples.shape(6000);
    const tsr_dtype from = samples.pick(all_dtypes());
    const tsr_dtype to = samples.one_in(2) ? from : samples.pick(all_dtypes());
    const Tensor x = broadcast(
        samples.scattered(samples.awkward_values(from, samples.broadcastable_to(shape))), shape);
    const Tensor expected = reference::cast(x, to);
    expect_same(make(tsr_cast, context, x, to), expected, describe(x));
    const Tensor result = samples.scattered(zeros(to, shape));
    ok(tsr_cast_into(context, x, result));
    expect_same(result, expected, describe(x));
  }
}

Test(copies, large_ones_are_whole_on_any_number_of_threads) {
  const Tensor x = counting<int32_t>({701, 513});
  for (const Tensor& source : {x, transposed(x), sliced(x, 0, 3, 1, 1)}) {
    expect_same(make(tsr_copy, context_with({.threads = 3}), source), source);
  }
}

Test(copies, into_an_overlapping_result_read_the_old_values) {
  const Tensor x = counting({5});
  ok(tsr_copy_into(nullptr, sliced(x, 0, 4), sliced(x, 1, 5)));
  ok(tsr_copy_into(nullptr, sliced(x, INT64_MAX, INT64_MIN, -1), x));
  expect_same(x, vector_of<float>({3, 2, 1, 0, 0}));
}

Test(copies, only_a_cast_may_lose_a_kind) {
  const Tensor result = zeros(TSR_INT32, {2});
  refused(tsr_copy_into(nullptr, vector_of<float>({1.5, -2.5}), result), TSR_UNSUPPORTED_DTYPE,
          "float32");
  refused(tsr_copy_into(nullptr, vector_of<int32_t>({1, 2, 3}), result), TSR_SHAPE_MISMATCH, "[2]");
  ok(tsr_cast_into(nullptr, vector_of<float>({1.5, -2.5}), result));
  expect_same(result, vector_of<int32_t>({1, -2}));
}

Test(host_buffers, integers_past_two_to_the_53_stay_exact_in_logical_order) {
  constexpr int64_t kBase = int64_t{1} << 53;
  const Tensor x = tensor_of<int64_t>({2, 2}, {kBase, kBase + 1, kBase + 2, kBase + 3});
  std::vector<int64_t> out(4);
  ok(tsr_to_buffer(nullptr, transposed(x), out.data(), 32));
  cr_assert(out == std::vector<int64_t>({kBase, kBase + 2, kBase + 1, kBase + 3}));
}

Test(host_buffers, must_match_the_shape) {
  const Tensor x = counting({3});
  std::vector<float> host(4, 7);
  refused(attempt(tsr_from_buffer, nullptr, TSR_FLOAT32, 1, tsr_shape(x), host.data(), 16U),
          TSR_SHAPE_MISMATCH, "takes 12 bytes");
  refused(tsr_to_buffer(nullptr, x, host.data(), 16), TSR_SHAPE_MISMATCH);
  refused(tsr_to_buffer(nullptr, x, nullptr, 12), TSR_INVALID_ARGUMENT, "data is NULL");
  refused(tsr_read_elements(nullptr, x, 2, host.data(), 8), TSR_OUT_OF_RANGE, "position 2");
  refused(tsr_read_elements(nullptr, x, -1, host.data(), 4), TSR_OUT_OF_RANGE);
  refused(tsr_write_elements(nullptr, host.data(), 5, 0, x), TSR_SHAPE_MISMATCH, "whole number");
  refused(tsr_write_elements(nullptr, host.data(), 4, 0, broadcast(x, {3})), TSR_NOT_WRITABLE);
  cr_assert(host == std::vector<float>(4, 7));
  ok(tsr_to_buffer(nullptr, counting({0}), nullptr, 0));
}

Test(host_buffers, any_range_of_any_layout_is_read_and_written_at_any_alignment) {
  Samples samples(2);
  for (int trial = 0; trial < 1000; ++trial) {
    const Context context = context_for(samples.pick(isas()));
    const tsr_dtype dtype = samples.pick(all_dtypes());
    const Tensor x = samples.scattered(samples.values(dtype, samples.shape(2000)));
    const int64_t first = samples.integer(0, tsr_size(x));
    const size_t bytes = samples.integer(0, tsr_size(x) - first) * tsr_dtype_size(dtype);
    std::vector<std::byte> expected = bytes_of(x);
    std::byte* part = expected.data() + first * tsr_dtype_size(dtype);

    std::vector<std::byte> host(1 + bytes);
    ok(tsr_read_elements(context, x, first, host.data() + 1, bytes));
    cr_assert(std::equal(part, part + bytes, host.data() + 1), "%s", describe(x).c_str());

    std::reverse(host.begin() + 1, host.end());
    std::reverse(part, part + bytes);
    ok(tsr_write_elements(context, host.data() + 1, bytes, first, x));
    cr_assert(bytes_of(x) == expected, "%s", describe(x).c_str());
  }
}

Test(host_buffers, may_be_the_tensors_own_memory) {
  const Tensor x = counting({2, 2});
  ok(tsr_to_buffer(nullptr, transposed(x), tsr_data(x), 16));
  cr_assert(values_of<float>(x) == std::vector<float>({0, 2, 1, 3}));
  ok(tsr_write_elements(nullptr, tsr_data(x), 12, 1, x));
  cr_assert(values_of<float>(x) == std::vector<float>({0, 0, 2, 1}));
  ok(tsr_read_elements(nullptr, transposed(x), 1, tsr_data(x), 12));
  cr_assert(values_of<float>(x) == std::vector<float>({2, 0, 1, 1}));
}
