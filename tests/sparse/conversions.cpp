#include <criterion/criterion.h>

#include <functional>

#include "sparse/support.h"
#include "support/counting_allocator.h"
#include "support/isas.h"

using namespace test;

Test(conversions, offsets_that_are_declined_cost_nothing) {
  const Sparse sparse =
      sparse_of({INT64_MAX, 9}, {{INT64_MAX - 1, 2}, {0, 7}}, vector_of<float>({1, 2}));
  tsr_tensor* columns = nullptr;
  ok(tsr_sparse_to_csr(nullptr, sparse, nullptr, &columns, nullptr));
  cr_assert(values_of<int64_t>(Tensor(columns)) == Shape({7, 2}));
  tsr_tensor* offsets = nullptr;
  refused(tsr_sparse_to_csr(nullptr, sparse, &offsets, &columns, nullptr), TSR_LIMIT_EXCEEDED);
  cr_assert(offsets == nullptr && columns == nullptr);
}

Test(conversions, sums_of_distinct_entries_give_the_same_bits_on_threads) {
  Samples samples(1);
  const Shape shape{3, 40'000};
  const Indices indices = sorted_and_distinct(random_indices(samples, shape, 60'000));
  const Sparse sparse = sparse_of(shape, indices, samples.values(TSR_FLOAT64, {count(indices)}));
  const Context threaded = context_for(tensor::best_isa(), 3);
  const int32_t axis = 1;
  for (const int32_t axes : {0, 1}) {
    expect_same(make(tsr_sparse_sum, threaded, sparse, axes, &axis, 0),
                make(tsr_sparse_sum, nullptr, sparse, axes, &axis, 0));
  }
}

Test(conversions, long_rows_sum_to_the_same_bits_as_when_their_entries_alternate) {
  constexpr int64_t kRows = 7;
  constexpr int64_t kColumns = 300;
  Indices by_rows;
  Indices by_columns;
  for (int64_t i = 0; i < kRows * kColumns; ++i) {
    by_rows.push_back({i / kColumns, i % kColumns});
    by_columns.push_back({i % kRows, i / kRows});
  }
  const Shape shape{kRows, kColumns};
  const int32_t axis = 1;
  const auto row_sums = [&](const Indices& indices, const Tensor& matrix) {
    const int64_t all = kRows * kColumns;
    const Tensor values = make(tsr_reshape, nullptr, matrix, 1, &all, 0);
    return make(tsr_sparse_sum, nullptr, sparse_of(shape, indices, values), 1, &axis, 0);
  };
  const int32_t order[] = {1, 0};
  for (const tsr_dtype dtype : {TSR_INT16, TSR_FLOAT32, TSR_FLOAT64, TSR_COMPLEX128}) {
    const Tensor matrix = Samples(3).values(dtype, shape);
    expect_same(row_sums(by_rows, matrix),
                row_sums(by_columns, make(tsr_permute, matrix, 2, order)));
  }
}

// Rows in reverse keep the order within each, but are not coalesced, and so take the general route.
Test(conversions, rows_side_by_side_sum_to_the_bits_of_one_entry_after_another) {
  Samples samples(7);
  for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_FLOAT64, TSR_INT32, TSR_UINT64}) {
    for (const int64_t longest : {1, 5, 70}) {
      const Shape shape{203, 900};
      Indices indices;
      for (int64_t row = 0; row < shape[0]; ++row) {
        const int64_t length = samples.one_in(40) ? shape[1] : samples.integer(0, longest);
        for (int64_t column = 0; column < length; ++column) indices.push_back({row, column});
      }
      Indices flipped = indices;
      for (Shape& index : flipped) index[0] = shape[0] - 1 - index[0];
      const int32_t axis = 1;
      for (const Tensor& values : {samples.values(dtype, {count(indices)}),
                                   samples.awkward_values(dtype, {count(indices)})}) {
        const Tensor upside_down =
            make(tsr_sparse_sum, nullptr, sparse_of(shape, flipped, values), 1, &axis, 0U);
        for (const tensor::Isa isa : isas()) {
          expect_same(make(tsr_sparse_sum, context_for(isa, 3), sparse_of(shape, indices, values),
                           1, &axis, 0U),
                      make(tsr_flip, upside_down, TSR_ALL_AXES, nullptr));
        }
      }
    }
  }
}

Test(conversions, sums_of_a_shape_past_two_to_the_32_cells_are_those_of_its_corner) {
  Samples samples(8);
  const Shape corner{40, 50, 60};
  const Indices indices = random_indices(samples, corner, 3000);
  for (const tsr_dtype dtype : {TSR_INT16, TSR_FLOAT64, TSR_COMPLEX128}) {
    const Tensor values = samples.awkward_values(dtype, {count(indices)});
    const Sparse wide = sparse_of({70'000, 70'000, 70'000}, indices, values);
    for (const int32_t kept : {0, 2, 1, 0}) {
      const std::array axes{(kept + 1) % 3, (kept + 2) % 3};
      const Tensor sums = make(tsr_sparse_sum, nullptr, wide, 2, axes.data(), 0U);
      expect_same(
          make(tsr_slice, sums, 0, 0, corner[kept], 1),
          make(tsr_sparse_sum, nullptr, sparse_of(corner, indices, values), 2, axes.data(), 0U));
    }
  }
}

Test(conversions, running_out_of_memory_anywhere_is_an_error_without_a_leak) {
  Samples samples(2);
  const Shape shape{30, 40};
  const Tensor values = samples.values(TSR_FLOAT64, {2000});
  const Sparse sparse = sparse_of(shape, random_indices(samples, shape, 2000), values);
  const Tensor dense = make(tsr_broadcast_to, samples.values(TSR_FLOAT32, {40}), 2, shape.data());
  const Tensor offsets = vector_of<int32_t>({0, 1, 2});
  const int32_t axis = 0;

  CountingAllocator allocator;
  const Context context = allocator.context();
  tsr_sparse* made = nullptr;
  std::array<tsr_tensor*, 3> outs{};
  for (const auto& call : std::vector<std::function<tsr_error*()>>{
           [&] { return tsr_sparse_from_dense(context, dense, &made); },
           [&] {
             return tsr_sparse_from_csr(context, offsets, vector_of<int32_t>({4, 1}), number(1.0),
                                        5, &made);
           },
           [&] { return tsr_sparse_with_values(context, sparse, values, &made); },
           [&] { return tsr_sparse_coalesce(context, sparse, &made); },
           [&] { return tsr_sparse_permute(context, sparse, TSR_ALL_AXES, nullptr, &made); },
           [&] { return tsr_sparse_sum(context, sparse, 1, &axis, 0, outs.data()); },
           [&] { return tsr_sparse_to_csr(context, sparse, outs.data(), &outs[1], &outs[2]); }}) {
    cr_assert(allocator.fail_each_allocation(
                  call, [&] { cr_assert(made == nullptr && outs[0] == nullptr); }) > 0);
    tsr_sparse_release(std::exchange(made, nullptr));
    for (tsr_tensor*& out : outs) tsr_release(std::exchange(out, nullptr));
  }
}
