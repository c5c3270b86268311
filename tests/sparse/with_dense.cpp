#include <limits>
#include <numeric>
#include <thread>

#include "sparse/support.h"
#include "support/counting_allocator.h"
#include "support/isas.h"
#include "support/system.h"

using namespace test;

namespace {

Tensor elements_at(const tsr_tensor* dense, const Indices& indices) {
  Tensor packed = zeros(tsr_dtype_of(dense), {count(indices)});
  for (int64_t i = 0; i < count(indices); ++i) {
    std::memcpy(address_of(packed, i), element_at(dense, indices[i]),
                tsr_dtype_size(tsr_dtype_of(dense)));
  }
  return packed;
}

// The answer, or the refusal, must be tsr_binary's for the values and the elements opposite them.
void expect_as_binary(tsr_context* context, tsr_binary_op op, const Shape& shape,
                      const Indices& indices, const Tensor& values, const Tensor& dense) {
  const Sparse sparse = sparse_of(shape, indices, values, context);
  tsr_tensor* expected = nullptr;
  if (tsr_error* error = tsr_binary(context, op, values, elements_at(dense, indices), &expected)) {
    refused(error, TSR_UNSUPPORTED_DTYPE);
    return refused(attempt<tsr_sparse>(tsr_sparse_dense_binary, context, op, sparse, dense),
                   TSR_UNSUPPORTED_DTYPE);
  }
  expect_same(make(tsr_sparse_values, combine(op, sparse, dense, context)), Tensor(expected),
              describe(values) + " with " + describe(dense));
}

Sparse small_example() {
  return sparse_of({3, 2}, {{0, 1}, {1, 0}, {2, 0}, {2, 1}}, vector_of<float>({1, 2, 3, 4}));
}

}  // namespace

Test(with_dense, the_dense_side_broadcasts) {
  const Sparse sparse = small_example();
  const auto divided_by = [&](const Shape& shape, const std::vector<float>& divisors) {
    return make(tsr_sparse_values, combine(TSR_DIVIDE, sparse, tensor_of(shape, divisors)));
  };
  expect_same(divided_by({3, 2}, {9, 1, 2, 9, 3, 4}), vector_of<float>({1, 1, 1, 1}));
  expect_same(divided_by({3, 1}, {1, 2, 4}), vector_of<float>({1, 1, 0.75, 1}));
  expect_same(divided_by({2}, {0.5, 2}), vector_of<float>({0.5, 4, 6, 2}));
  expect_same(divided_by({}, {2}), vector_of<float>({0.5, 1, 1.5, 2}));
}

Test(with_dense, an_entry_that_becomes_zero_stays_stored) {
  const Sparse product = combine(TSR_MULTIPLY, small_example(), vector_of<float>({0.5, 0}));
  cr_assert(stored_values<float>(product) == (std::vector<float>{0, 1, 1.5, 0}));
}

Test(with_dense, nan_and_infinity_opposite_unstored_cells_are_ignored) {
  using Limits = std::numeric_limits<float>;
  const Tensor holes =
      tensor_of<float>({3, 2}, {Limits::quiet_NaN(), 1, 1, Limits::infinity(), 1, 1});
  expect_same(make(tsr_sparse_to_dense, nullptr, combine(TSR_MULTIPLY, small_example(), holes)),
              tensor_of<float>({3, 2}, {0, 1, 2, 0, 3, 4}));
}

Test(with_dense, the_sparse_side_is_never_broadcast) {
  const Tensor dense = tensor_of<float>({2, 1}, {17, 19});
  for (const Shape& shape : {Shape{1}, Shape{1, 1}, Shape{3, 1}}) {
    const Sparse sparse = sparse_of(shape, {Shape(shape.size())}, vector_of<float>({1618}));
    refused(attempt<tsr_sparse>(tsr_sparse_dense_binary, nullptr, TSR_DIVIDE, sparse, dense),
            TSR_SHAPE_MISMATCH, "broadcasts dense to sparse only");
    refused(attempt(tsr_sparse_plus_dense, nullptr, sparse, dense), TSR_SHAPE_MISMATCH,
            "dense shape [2, 1] does not broadcast to sparse shape [");
  }
}

Test(with_dense, an_unknown_operation_is_refused) {
  refused(attempt<tsr_sparse>(tsr_sparse_dense_binary, nullptr, 0, small_example(),
                              zeros(TSR_FLOAT32, {2})),
          TSR_INVALID_ARGUMENT);
}

Test(with_dense, every_operation_and_pair_of_dtypes_gives_the_bits_of_binary) {
  Samples samples(3);
  const Shape shape{5, 7};
  const Indices indices = distinct(random_indices(samples, shape, 200));
  for (const tensor::Isa isa : isas()) {
    const Context context = context_for(isa);
    for (const tsr_dtype left : all_dtypes()) {
      for (const tsr_dtype right : all_dtypes()) {
        const Tensor values = samples.awkward_values(left, {count(indices)});
        const Tensor dense = samples.awkward_values(right, shape);
        for (tsr_binary_op op = TSR_ADD; op <= TSR_MINIMUM; ++op) {
          expect_as_binary(context, op, shape, indices, values, dense);
        }
      }
    }
  }
}

Test(with_dense, any_shape_strides_and_count_give_the_bits_of_binary) {
  Samples samples(4);
  for (int round = 0; round < 400; ++round) {
    const Shape shape = samples.shape(3000);
    const Indices indices =
        distinct(random_indices(samples, shape, round < 140 ? round : samples.integer(0, 1600)));
    const Tensor values = samples.awkward_values(samples.pick(all_dtypes()), {count(indices)});
    Tensor dense =
        samples.awkward_values(samples.pick(all_dtypes()), samples.broadcastable_to(shape));
    if (!samples.one_in(4)) dense = samples.scattered(dense);
    if (samples.one_in(4)) dense = make(tsr_broadcast_to, dense, count(shape), shape.data());
    const auto op = static_cast<tsr_binary_op>(samples.integer(TSR_ADD, TSR_MINIMUM));
    expect_as_binary(nullptr, op, shape, indices, values, dense);
  }
}

Test(with_dense, shapes_around_two_to_the_32_and_beyond_int64_find_their_cells) {
  Samples samples(5);
  const int64_t limit = int64_t{1} << 32;
  for (const Shape& shape :
       {Shape{4, limit / 32, 8}, Shape{3, limit / 15, 5}, Shape{3, limit / 15 + 1, 5},
        Shape{7, INT64_MAX, 3}, Shape{INT64_MAX, 2, INT64_MAX, 3}}) {
    Indices indices = random_indices(samples, shape, 600);
    std::transform(shape.begin(), shape.end(), indices[0].begin(), [](int64_t n) { return n - 1; });
    Shape small = shape;
    std::replace_if(
        small.begin(), small.end(), [](int64_t length) { return length > 8; }, 1);
    expect_as_binary(nullptr, TSR_SUBTRACT, shape, indices, samples.values(TSR_FLOAT64, {600}),
                     samples.scattered(samples.values(TSR_FLOAT64, small)));
  }
}

Test(with_dense, a_dense_side_that_spans_more_than_two_to_the_32_elements_finds_its_cells) {
  constexpr int64_t kFar = int64_t{1} << 32;
  constexpr size_t kBytes = kFar + 2;
  const GuardedPages pages(kBytes);
  auto* memory = reinterpret_cast<int8_t*>(pages.open(0, 2));
  pages.open(kFar - 2, 4);
  std::iota(memory, memory + 2, 1);
  std::iota(memory + kFar - 2, memory + kBytes, 3);
  const Shape shape{2, 2};
  for (const int64_t stride : {kFar - 2, kFar - 1, kFar, 2 - kFar, 1 - kFar, -kFar}) {
    const Shape strides{stride, 1};
    const Tensor dense = make(tsr_wrap, nullptr, TSR_INT8, 2, shape.data(), strides.data(), memory,
                              kBytes, std::max<int64_t>(-stride, 0), 0U, nullptr, nullptr);
    expect_as_binary(nullptr, TSR_ADD, shape, {{1, 1}, {0, 0}, {0, 1}, {1, 0}},
                     zeros(TSR_INT8, {4}), dense);
  }
}

Test(with_dense, rank_32_finds_its_cells) {
  Samples samples(6);
  Shape small(TSR_MAX_RANK, 1);
  for (size_t axis = 0; axis < small.size(); axis += 3) small[axis] = 2;
  const Shape shape(TSR_MAX_RANK, 2);
  expect_as_binary(nullptr, TSR_ADD, shape, random_indices(samples, shape, 99),
                   samples.values(TSR_INT32, {99}),
                   samples.scattered(samples.values(TSR_INT32, small)));
}

Test(with_dense, threads_give_the_same_bits) {
  Samples samples(7);
  const Shape shape{300, 500};
  const Indices indices = distinct(random_indices(samples, shape, 90'001));
  const Tensor values = samples.values(TSR_FLOAT16, {count(indices)});
  const Tensor dense = samples.values(TSR_INT8, shape);
  const Context context = context_for(tensor::best_isa(), 3);
  expect_as_binary(context, TSR_DIVIDE, shape, indices, values, dense);
  expect_as_binary(context, TSR_DIVIDE, shape, indices, values,
                   samples.values(TSR_FLOAT32, {300, 1}));
}

Test(with_dense, a_result_shares_its_indices_and_outlives_its_source) {
  Sparse source = small_example();
  const void* indices = tsr_data(make(tsr_sparse_indices, source));
  const Sparse sum = combine(TSR_ADD, source, vector_of<float>({10, 20}));
  source = {};
  cr_assert(tsr_data(make(tsr_sparse_indices, sum)) == indices);
  expect_same(make(tsr_sparse_to_dense, nullptr, sum),
              tensor_of<float>({3, 2}, {0, 21, 12, 0, 13, 24}));
}

Test(with_dense, a_warm_call_allocates_only_its_handle_and_its_values) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  Samples samples(8);
  const Shape shape{40, 50};
  const Tensor dense = samples.values(TSR_FLOAT32, shape);
  for (const int64_t entries : {32, 1024}) {
    const Sparse sparse = sparse_of(shape, random_indices(samples, shape, entries),
                                    samples.values(TSR_FLOAT32, {entries}));
    const auto call = [&] { combine(TSR_MULTIPLY, sparse, dense, context); };
    call();
    cr_assert(allocator.allocations_in(call) == 2);
  }
}

Test(with_dense, threads_may_share_one_sparse_tensor) {
  CountingAllocator allocator;
  const Sparse shared = sparse_of({2}, {{1}, {0}}, vector_of<float>({3, 4}), allocator.context());
  std::vector<std::thread> threads;
  for (const float factor : {1.0F, 2.0F, 3.0F, 4.0F}) {
    threads.emplace_back([&shared, factor] {
      const Tensor dense = vector_of<float>({1, factor});
      std::vector<Sparse> products(2000);
      for (Sparse& product : products) product = combine(TSR_MULTIPLY, shared, dense);
      cr_expect(stored_values<float>(products.back()) == (std::vector<float>{3 * factor, 4}));
    });
  }
  for (std::thread& thread : threads) thread.join();
}
