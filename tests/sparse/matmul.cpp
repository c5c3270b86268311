#include <criterion/criterion.h>
#include <thread>

#include "sparse/support.h"
#include "support/counting_allocator.h"
#include "support/isas.h"
#include "support/system.h"

using namespace test;

namespace {

Tensor product(const tsr_sparse* sparse, const tsr_tensor* dense, tsr_context* context = nullptr,
               uint32_t flags = 0) {
  return make(tsr_sparse_matmul, context, sparse, dense, flags);
}

Sparse random_matrix(Samples& samples, tsr_dtype dtype, const Shape& shape, int64_t entries,
                     tsr_context* context = nullptr) {
  Indices indices = random_indices(samples, shape, entries);
  // A quarter of the entries make one long row.
  for (int64_t i = 0; i < entries; i += 4) indices[i][0] = shape[0] - 1;
  return sparse_of(shape, indices, samples.values(dtype, {entries}), context);
}

// Small whole numbers, whose sums are exact in any order.
Tensor small_values(Samples& samples, tsr_dtype dtype, const Shape& shape) {
  const Tensor parts = zeros(TSR_COMPLEX128, shape);
  auto* part = static_cast<double*>(tsr_data(parts));
  for (int64_t i = 0; i < 2 * tsr_size(parts); ++i)
    part[i] = static_cast<double>(samples.integer(-9, 9));
  return make(tsr_cast, nullptr, parts, dtype);
}

std::vector<std::complex<double>> as_complex(const tsr_tensor* x) {
  return values_of<std::complex<double>>(make(tsr_cast, nullptr, x, TSR_COMPLEX128));
}

constexpr std::array kKernelDTypes{TSR_FLOAT32,    TSR_FLOAT64, TSR_COMPLEX64,
                                   TSR_COMPLEX128, TSR_INT32,   TSR_INT64};

}  // namespace

Test(matmul, every_width_matches_a_plain_loop_on_every_instruction_set) {
  Samples samples(1);
  Indices indices = random_indices(samples, {6, 5}, 150);
  for (int64_t i = 10; i < 150; ++i) indices[i][0] = 3;
  for (const tsr_dtype dtype : kKernelDTypes) {
    const Tensor values = small_values(samples, dtype, {150});
    const Sparse sparse = sparse_of({6, 5}, indices, values);
    const auto factors = as_complex(values);
    for (int64_t width = 1; width <= 131; ++width) {
      const Tensor dense = small_values(samples, dtype, {5, width});
      const auto terms = as_complex(dense);
      std::vector<std::complex<double>> expected(6 * width);
      for (int64_t i = 0; i < 150; ++i) {
        for (int64_t j = 0; j < width; ++j) {
          expected[indices[i][0] * width + j] += factors[i] * terms[indices[i][1] * width + j];
        }
      }
      for (const auto isa : isas()) {
        cr_assert(as_complex(product(sparse, dense, context_for(isa))) == expected, "%s",
                  describe(dense).c_str());
      }
    }
  }
}

Test(matmul, threads_strides_and_instruction_sets_give_the_same_bits) {
  Samples samples(2);
  for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_COMPLEX128}) {
    const Sparse sparse = random_matrix(samples, dtype, {301, 301}, 20'000);
    for (const int64_t width : {1, 5, 33}) {
      const Tensor dense = samples.values(dtype, {3, 301, width});
      for (const uint32_t flags : {0, +TSR_ADJOINT}) {
        const Tensor expected = product(sparse, dense, nullptr, flags);
        for (const auto isa : isas()) {
          expect_same(product(sparse, samples.scattered(dense), context_for(isa, 3), flags),
                      expected);
        }
      }
    }
  }
}

Test(matmul, a_dense_side_too_large_for_the_cache_gives_the_bits_of_its_parts) {
  Samples samples(6);
  const Sparse sparse = random_matrix(samples, TSR_FLOAT64, {500, 2000}, 16'000);
  // Two blocks of 256 columns and a third of 16, and then three and one column more.
  for (const int64_t width : {528, 769}) {
    const Tensor dense = samples.values(TSR_FLOAT64, {2000, width});
    const Tensor whole = product(sparse, dense);
    for (const int64_t first : {int64_t{0}, int64_t{250}, width - 30}) {
      expect_same(make(tsr_slice, whole, 1, first, first + 30, 1),
                  product(sparse, make(tsr_slice, dense, 1, first, first + 30, 1)));
    }
  }
}

Test(matmul, a_dense_side_of_more_than_two_to_the_32_rows_is_read_only_where_entries_are) {
  const Shape shape{(int64_t{1} << 32) + 9};
  const GuardedPages pages(shape[0]);
  *pages.open(8, 1) = std::byte{3};
  *pages.open(shape[0] - 1, 1) = std::byte{5};
  const Tensor dense = make(tsr_wrap, nullptr, TSR_INT8, 1, shape.data(), nullptr, pages.data(),
                            shape[0], 0, 0, nullptr, nullptr);
  const Sparse sparse =
      sparse_of({2, shape[0]}, {{1, 8}, {0, shape[0] - 1}}, vector_of<float>({2, 10}));
  cr_assert(values_of<float>(product(sparse, dense)) == std::vector<float>({50, 6}));
}

Test(matmul, threads_may_race_to_the_first_product) {
  Samples samples(3);
  const Tensor dense = samples.values(TSR_COMPLEX64, {200, 3});
  CountingAllocator allocator;
  const Sparse sparse =
      random_matrix(samples, TSR_COMPLEX64, {200, 200}, 30'000, allocator.context());
  std::array<Tensor, 4> results;
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (Tensor& result : results) {
    threads.emplace_back([&] { result = product(sparse, dense, nullptr, TSR_ADJOINT); });
  }
  for (std::thread& thread : threads) thread.join();
  for (const Tensor& result : results)
    expect_same(result, product(sparse, dense, nullptr, TSR_ADJOINT));
}

Test(matmul, a_matrix_keeps_no_memory_of_the_context_that_multiplied_it) {
  Samples samples(4);
  const Sparse sparse = random_matrix(samples, TSR_FLOAT32, {50, 40}, 300);
  CountingAllocator allocator;
  product(sparse, samples.values(TSR_FLOAT32, {40}), allocator.context());
  cr_assert(allocator.live_bytes == 0);
}

Test(matmul, running_out_of_memory_changes_nothing_and_a_warm_product_allocates_nothing) {
  Samples samples(5);
  for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_FLOAT16, TSR_FLOAT64}) {
    CountingAllocator allocator;
    const Context context = allocator.context();
    const Sparse sparse = random_matrix(samples, TSR_FLOAT32, {90, 80}, 2000, context);
    const Tensor dense = samples.scattered(samples.values(dtype, {80, 32}));
    const Tensor result = zeros(TSR_FLOAT32, {90, 32});
    const auto call = [&] { return tsr_sparse_matmul_into(context, sparse, dense, 0, result); };
    const auto unchanged = [&] { expect_same(result, zeros(TSR_FLOAT32, {90, 32})); };
    cr_assert(allocator.fail_each_allocation(call, unchanged) > 0);
    expect_same(result, make(tsr_cast, nullptr, product(sparse, dense), TSR_FLOAT32));
    ok(call());
    cr_assert(allocator.allocations_in([&] { ok(call()); }) == 0);
  }
}
