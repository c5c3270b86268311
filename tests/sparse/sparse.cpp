#include "sparse/support.h"
#include "support/counting_allocator.h"
#include "support/isas.h"

using namespace test;

namespace {

tsr_error* try_coo(const tsr_tensor* indices, const tsr_tensor* values, const Shape& shape,
                   tsr_context* context = nullptr) {
  return attempt<tsr_sparse>(tsr_sparse_from_coo, context, indices, values, count(shape),
                             shape.data());
}

}  // namespace

Test(sparse, entries_read_back_as_given_from_any_strides_and_either_index_width) {
  Samples samples(1);
  for (int round = 0; round < 150; ++round) {
    const Shape shape = samples.shape(100'000);
    const Indices chosen =
        random_indices(samples, shape, samples.integer(0, round < 130 ? 40 : 2000));
    const Tensor indices = index_tensor(chosen, count(shape));
    const Tensor given = make(tsr_cast, nullptr, indices, round % 2 == 0 ? TSR_INT32 : TSR_INT64);
    const Tensor values = samples.values(samples.pick(all_dtypes()), {count(chosen)});
    const Sparse sparse = make<tsr_sparse>(tsr_sparse_from_coo, nullptr, samples.scattered(given),
                                           samples.scattered(values), count(shape), shape.data());

    const int64_t* lengths = tsr_sparse_shape(sparse);
    cr_assert(Shape(lengths, lengths + tsr_sparse_rank(sparse)) == shape);
    cr_assert(tsr_sparse_count(sparse) == count(chosen));
    cr_assert(tsr_sparse_dtype(sparse) == tsr_dtype_of(values));
    expect_same(make(tsr_sparse_indices, sparse), indices);
    expect_same(make(tsr_sparse_values, sparse), values);
  }
}

Test(sparse, later_changes_to_the_inputs_do_not_reach_it) {
  const Tensor indices = index_tensor({{1}}, 1);
  const Tensor values = vector_of<float>({5});
  const Shape shape{2};
  const Sparse sparse =
      make<tsr_sparse>(tsr_sparse_from_coo, nullptr, indices, values, 1, shape.data());
  *static_cast<int64_t*>(tsr_data(indices)) = 0;
  *static_cast<float*>(tsr_data(values)) = 7;
  cr_assert(values_of<int64_t>(make(tsr_sparse_indices, sparse)) == Shape{1});
  expect_same(make(tsr_sparse_to_dense, nullptr, sparse), vector_of<float>({0, 5}));
}

Test(sparse, what_is_read_back_is_read_only_and_outlives_the_handle_and_its_context) {
  CountingAllocator allocator;
  Tensor indices;
  Tensor values;
  {
    const Sparse sparse = sparse_of({4}, {{3}, {1}}, vector_of<float>({5, 6}), allocator.context());
    indices = make(tsr_sparse_indices, sparse);
    values = make(tsr_sparse_values, sparse);
  }
  cr_assert(values_of<int64_t>(indices) == (Shape{3, 1}));
  expect_same(values, vector_of<float>({5, 6}));
  refused(tsr_copy_into(nullptr, values, values), TSR_NOT_WRITABLE);
  refused(tsr_copy_into(nullptr, indices, indices), TSR_NOT_WRITABLE);
}

Test(sparse, an_index_outside_the_shape_is_refused_by_name) {
  const Tensor values = vector_of<float>({1, 2});
  refused(try_coo(index_tensor({{2, 1}, {3, 0}}, 2), values, {3, 2}), TSR_OUT_OF_RANGE,
          "entry 1 has index [3, 0], outside shape [3, 2]");
  for (const int64_t bad : Shape{-1, 2, int64_t{1} << 32, INT64_MAX, INT64_MIN}) {
    refused(try_coo(index_tensor({{0, bad}, {0, 0}}, 2), values, {3, 2}), TSR_OUT_OF_RANGE);
  }
  refused(try_coo(index_tensor({{0, 0}, {0, 0}}, 2), values, {3, 0}), TSR_OUT_OF_RANGE);
  refused(try_coo(index_tensor({{0, 0}, {-1, 0}}, 2), values, {INT64_MAX, 9}), TSR_OUT_OF_RANGE);
}

Test(sparse, threads_name_the_first_index_outside_the_shape) {
  Shape indices(200'000);
  indices[120'000] = indices.back() = 9;
  refused(try_coo(tensor_of({count(indices), 1}, indices), zeros(TSR_INT8, {count(indices)}), {9},
                  context_for(tensor::best_isa(), 4)),
          TSR_OUT_OF_RANGE, "entry 120000 ");
}

// One entry at a time is put out of order or outside, around the ends of vectors and of blocks.
Test(sparse, one_wrong_entry_is_found_at_any_place_and_rank) {
  constexpr int64_t kCount = 1100;
  const Tensor values = zeros(TSR_INT8, {kCount});
  Samples samples(3);
  for (const tensor::Isa isa : isas()) {
    const Context context = context_for(isa);
    for (size_t rank = 1; rank <= 5; ++rank) {
      for (const int64_t first_length : {int64_t{50'000}, INT64_MAX}) {
        Shape shape(rank, 3);
        shape[0] = first_length;
        Indices good = sorted_and_distinct(random_indices(samples, shape, 2 * kCount));
        good.resize(kCount);
        // Only a tensor that is known to be coalesced shares its values with its coalesced form.
        const auto is_coalesced = [&](const Indices& indices) {
          const Sparse sparse = sparse_of(shape, indices, values, context);
          const Sparse merged = make<tsr_sparse>(tsr_sparse_coalesce, context, sparse);
          return tsr_data(make(tsr_sparse_values, merged)) ==
                 tsr_data(make(tsr_sparse_values, sparse));
        };
        cr_assert(is_coalesced(good));
        for (const int64_t place : {1, 17, 192, 256, 336, 511, 512, 1024, 1099}) {
          Indices bad = good;
          bad[place] = bad[place - 1];
          cr_assert(!is_coalesced(bad));
          bad[place - 1] = good[place];
          cr_assert(!is_coalesced(bad));
          const size_t axis = place % rank;
          bad[place][axis] = samples.pick<int64_t>({-1, shape[axis], INT64_MIN});
          refused(try_coo(index_tensor(bad, count(shape)), values, shape, context),
                  TSR_OUT_OF_RANGE, "entry " + std::to_string(place) + " ");
        }
      }
    }
  }
}

Test(sparse, malformed_arguments_are_refused) {
  const Tensor indices = zeros(TSR_INT64, {2, 1});
  const Tensor values = zeros(TSR_FLOAT32, {2});
  refused(try_coo(zeros(TSR_FLOAT64, {2, 1}), values, {3}), TSR_UNSUPPORTED_DTYPE, "float64");
  refused(try_coo(zeros(TSR_INT64, {2}), values, {3}), TSR_SHAPE_MISMATCH, "need indices [2, 1]");
  refused(try_coo(indices, values, {3, 3}), TSR_SHAPE_MISMATCH, "need indices [2, 2]");
  refused(try_coo(indices, zeros(TSR_FLOAT32, {3}), {3}), TSR_SHAPE_MISMATCH, "[3, 1]");
  refused(try_coo(indices, zeros(TSR_FLOAT32, {}), {3}), TSR_SHAPE_MISMATCH, "one axis");
  refused(try_coo(indices, values, {-3}), TSR_INVALID_ARGUMENT, "negative");
  refused(try_coo(indices, values, Shape(33, 1)), TSR_LIMIT_EXCEEDED, "rank 33");
  refused(try_coo(nullptr, values, {3}), TSR_INVALID_ARGUMENT, "indices is NULL");
  refused(try_coo(indices, nullptr, {3}), TSR_INVALID_ARGUMENT, "values is NULL");
}

Test(sparse, a_broadcast_count_beyond_memory_is_refused_at_once) {
  const Shape many{int64_t{1} << 55};
  const Tensor values = make(tsr_broadcast_to, zeros(TSR_INT8, {}), 1, many.data());
  const Context limited = context_with({.memory_limit = 1 << 20});
  refused(try_coo(zeros(TSR_INT64, {many[0], 0}), values, {}, limited), TSR_OUT_OF_MEMORY);
}

Test(sparse, null_handles_give_zeros_or_errors) {
  tsr_sparse_release(nullptr);
  cr_assert(tsr_sparse_dtype(nullptr) == 0 && tsr_sparse_rank(nullptr) == 0);
  cr_assert(tsr_sparse_shape(nullptr) == nullptr && tsr_sparse_count(nullptr) == 0);
  const Tensor dense = zeros(TSR_FLOAT32, {});
  for (tsr_error* error :
       {attempt(tsr_sparse_indices, nullptr), attempt(tsr_sparse_values, nullptr),
        attempt(tsr_sparse_to_dense, nullptr, nullptr),
        attempt(tsr_sparse_plus_dense, nullptr, nullptr, dense),
        attempt<tsr_sparse>(tsr_sparse_dense_binary, nullptr, TSR_ADD, nullptr, dense)}) {
    refused(error, TSR_INVALID_ARGUMENT, "sparse is NULL");
  }
}

Test(sparse, running_out_of_memory_anywhere_is_an_error_without_a_leak) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  Samples samples(2);
  const Shape shape{50, 60};
  const Tensor indices = index_tensor(random_indices(samples, shape, 2000), 2);
  const Tensor values = samples.values(TSR_INT16, {2000});
  const Tensor dense = samples.values(TSR_FLOAT64, {60});
  const auto fail_each = [&](const auto& call) {
    tsr_context_trim(context);
    cr_assert(allocator.fail_each_allocation(call, [] {}) >= 2);
  };

  tsr_sparse* sparse = nullptr;
  fail_each(
      [&] { return tsr_sparse_from_coo(context, indices, values, 2, shape.data(), &sparse); });
  const Sparse owned(sparse);
  tsr_sparse* product = nullptr;
  fail_each(
      [&] { return tsr_sparse_dense_binary(context, TSR_MULTIPLY, sparse, dense, &product); });
  cr_assert(tsr_sparse_count(Sparse(product)) == 2000);
  tsr_tensor* sum = nullptr;
  fail_each([&] { return tsr_sparse_plus_dense(context, sparse, dense, &sum); });
  expect_same(Tensor(sum), make(tsr_sparse_plus_dense, nullptr, sparse, dense));
}
