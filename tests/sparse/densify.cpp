#include <map>

#include "sparse/support.h"
#include "support/counting_allocator.h"
#include "support/isas.h"

using namespace test;

namespace {

// Each cell is the last of a running sum that starts from zero.
Tensor summed_by_cell(const Shape& shape, const Indices& indices, const Tensor& values,
                      tsr_dtype dtype) {
  std::map<Shape, std::vector<int64_t>> entries;
  for (int64_t i = 0; i < count(indices); ++i) entries[indices[i]].push_back(i);
  const Tensor terms = make(tsr_cast, nullptr, values, dtype);
  Tensor dense = zeros(dtype, shape);
  for (const auto& [index, of_cell] : entries) {
    const Tensor taken = make(tsr_take, nullptr, terms, vector_of(of_cell), 0);
    const Tensor padded =
        make(tsr_pad, nullptr, taken, 2, Shape{1, 0}.data(), TSR_PAD_CONSTANT, nullptr);
    const Tensor sums = make(tsr_cumulative_sum, nullptr, padded, 0, 0U);
    ok(tsr_get_element(sums, 1, Shape{-1}.data(), dtype, element_at(dense, index)));
  }
  return dense;
}

void expect_as_dense_sum(tsr_context* context, const Shape& shape, const Indices& indices,
                         const Tensor& values, const Tensor& dense) {
  const Sparse sparse = sparse_of(shape, indices, values, context);
  const std::string label = describe(values) + " plus " + describe(dense);
  expect_same(make(tsr_sparse_to_dense, context, sparse),
              summed_by_cell(shape, indices, values, tsr_dtype_of(values)), label);
  const tsr_dtype dtype =
      tsr_dtype_of(make(tsr_binary, context, TSR_ADD, zeros(tsr_dtype_of(values), {}), dense));
  expect_same(
      make(tsr_sparse_plus_dense, context, sparse, dense),
      make(tsr_binary, context, TSR_ADD, summed_by_cell(shape, indices, values, dtype), dense),
      label);
}

}  // namespace

Test(densify, repeats_are_rounded_once) {
  const Sparse sparse = sparse_of({2}, {{0}, {1}, {0}, {1}, {0}, {1}},
                                  vector_of<float>({1e8, 1e8, 1, -1e8, -1e8, 1}));
  expect_same(make(tsr_sparse_to_dense, nullptr, sparse), vector_of<float>({1, 1}));
}

Test(densify, repeats_add_up_before_they_meet_the_dense_side) {
  const Sparse floats = sparse_of({}, {{}, {}}, vector_of<float>({1e8, -1e8}));
  expect_same(make(tsr_sparse_plus_dense, nullptr, floats, tensor_of<float>({}, {1})),
              tensor_of<float>({}, {1}));
  const Sparse bytes = sparse_of({2}, {{1}, {1}}, vector_of<int8_t>({100, 100}));
  expect_same(make(tsr_sparse_plus_dense, nullptr, bytes, vector_of<double>({0.5})),
              vector_of<double>({0.5, 200.5}));
}

Test(densify, negative_zeros_add_as_they_do_in_dense_tensors) {
  const Sparse sparse = sparse_of({2}, {{1}}, vector_of<float>({-0.0F}));
  expect_same(make(tsr_sparse_plus_dense, nullptr, sparse, vector_of<float>({-0.0F, -0.0F})),
              vector_of<float>({0, 0}));
}

Test(densify, every_pair_of_dtypes_gives_the_bits_of_the_dense_sum) {
  Samples samples(9);
  const Shape shape{5, 7};
  const Indices repeating = random_indices(samples, shape, 50);
  for (const tensor::Isa isa : isas()) {
    const Context context = context_for(isa);
    for (const Indices& indices : {repeating, sorted_and_distinct(repeating)}) {
      for (const tsr_dtype left : all_dtypes()) {
        for (const tsr_dtype right : all_dtypes()) {
          expect_as_dense_sum(context, shape, indices,
                              samples.awkward_values(left, {count(indices)}),
                              samples.awkward_values(right, shape));
        }
      }
    }
  }
}

Test(densify, any_shape_and_strides_give_the_bits_of_the_dense_sum) {
  Samples samples(10);
  for (int round = 0; round < 200; ++round) {
    const Shape shape = samples.shape(3000);
    Indices indices =
        random_indices(samples, shape, samples.one_in(9) ? 0 : samples.integer(1, 1200));
    if (samples.one_in(2)) indices = sorted_and_distinct(indices);
    const Tensor values = samples.awkward_values(samples.pick(all_dtypes()), {count(indices)});
    const Tensor dense =
        samples.awkward_values(samples.pick(all_dtypes()), samples.broadcastable_to(shape));
    expect_as_dense_sum(nullptr, shape, indices, values, samples.scattered(dense));
  }
}

Test(densify, threads_give_the_same_bits) {
  Samples samples(11);
  const Shape shape{400, 300};
  const Context context = context_for(tensor::best_isa(), 4);
  const Indices repeating = random_indices(samples, shape, 80'000);
  for (const Indices& indices : {repeating, sorted_and_distinct(repeating)}) {
    expect_as_dense_sum(context, shape, indices, samples.values(TSR_FLOAT32, {count(indices)}),
                        samples.values(TSR_FLOAT64, {300}));
  }
}

Test(densify, a_sum_of_coalesced_entries_needs_no_memory_beyond_its_result_and_a_small_scratch) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  Samples samples(12);
  const Shape shape{500, 500};
  const Indices indices = sorted_and_distinct(random_indices(samples, shape, 100'000));
  const Sparse sparse = sparse_of(shape, indices, samples.values(TSR_FLOAT32, {count(indices)}));
  const Tensor dense = samples.values(TSR_FLOAT64, {500});
  const int64_t peak =
      allocator.peak_bytes_in([&] { make(tsr_sparse_plus_dense, context, sparse, dense); });
  cr_assert(peak < 500 * 500 * 8 + 100'000, "%jd bytes", peak);
}

Test(densify, a_shape_too_large_to_be_dense_is_refused) {
  const Sparse sparse = sparse_of({INT64_MAX, INT64_MAX}, {{5, 6}}, vector_of<float>({1}));
  refused(attempt(tsr_sparse_to_dense, nullptr, sparse), TSR_LIMIT_EXCEEDED, "2^63 bytes");
  refused(attempt(tsr_sparse_plus_dense, nullptr, sparse, zeros(TSR_FLOAT32, {})),
          TSR_LIMIT_EXCEEDED);
}
