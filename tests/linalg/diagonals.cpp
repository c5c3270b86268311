#include <algorithm>
#include <cstring>

#include "support/calls.h"
#include "support/counting_allocator.h"
#include "support/isas.h"
#include "support/samples.h"

using namespace test;

namespace {

// Diagonals `low` to `high` of a rows x columns matrix, by their definition.
struct Packed {
  int64_t rows, columns, low, high;
  tsr_align align;

  int64_t length(int64_t k) const {
    int64_t cells = 0;
    for (int64_t i = 0; i < rows; ++i) cells += i + k >= 0 && i + k < columns ? 1 : 0;
    return cells;
  }

  int64_t longest() const {
    int64_t most = 0;
    for (int64_t k = low; k <= high; ++k) most = std::max(most, length(k));
    return most;
  }

  Shape matrix_shape(Shape batch) const {
    batch.insert(batch.end(), {rows, columns});
    return batch;
  }

  Shape shape(Shape batch) const {
    if (high > low) batch.push_back(high - low + 1);
    batch.push_back(longest());
    return batch;
  }

  // Calls visit(element of the matrix, packed element) for each one on the diagonals.
  template <class Visit>
  void pair_up(const tsr_tensor* matrix, const tsr_tensor* packed, const Visit& visit) const {
    const int64_t width = longest();
    for (int64_t k = low; k <= high && tsr_size(matrix) > 0; ++k) {
      const tsr_align one_sided = k > 0 ? TSR_ALIGN_RIGHT_LEFT : TSR_ALIGN_LEFT_RIGHT;
      const bool right = align == TSR_ALIGN_RIGHT_RIGHT || align == one_sided;
      const int64_t cells = length(k);
      for (int64_t m = 0; m < tsr_size(matrix) / (rows * columns); ++m) {
        const int64_t start =
            (m * (high - low + 1) + high - k) * width + (right ? width - cells : 0);
        for (int64_t n = 0; n < cells; ++n) {
          const int64_t i = n + std::max<int64_t>(-k, 0);
          visit(address_of(matrix, (m * rows + i) * columns + i + k),
                address_of(packed, start + n));
        }
      }
    }
  }
};

Packed random_packing(Samples& samples, int64_t largest) {
  const int64_t rows = samples.integer(0, largest);
  const int64_t columns = samples.integer(0, largest);
  const auto diagonal = [&] {
    return samples.integer(std::min<int64_t>(1 - rows, 0), std::max<int64_t>(columns - 1, 0));
  };
  const int64_t one = diagonal();
  const int64_t other = samples.one_in(4) ? one : diagonal();
  return {rows, columns, std::min(one, other), std::max(one, other),
          static_cast<tsr_align>(samples.integer(1, 4))};
}

Shape random_batch(Samples& samples, bool large_matrices) {
  if (large_matrices) return samples.pick<Shape>({{}, {2}});
  return samples.pick<Shape>({{}, {1}, {3}, {2, 3}, {0}, {150}});
}

Tensor expanded(const tsr_tensor* x, const Shape& shape) {
  return make(tsr_copy, nullptr, make(tsr_broadcast_to, x, count(shape), shape.data()));
}

}  // namespace

Test(diagonals, each_alignment_pads_its_own_ends) {
  const Tensor packed = tensor_of<double>({3, 3}, {1, 2, 3, 4, 5, 6, 7, 8, 9});
  const auto expect = [&](tsr_align align, const std::vector<double>& matrix) {
    expect_same(make(tsr_set_diag, nullptr, zeros(TSR_FLOAT64, {3, 3}), packed, -1, 1, align),
                tensor_of({3, 3}, matrix));
  };
  expect(TSR_ALIGN_LEFT_RIGHT, {4, 1, 0, 8, 5, 2, 0, 9, 6});
  expect(TSR_ALIGN_RIGHT_LEFT, {4, 2, 0, 7, 5, 3, 0, 8, 6});
  expect(TSR_ALIGN_LEFT_LEFT, {4, 1, 0, 7, 5, 2, 0, 8, 6});
  expect(TSR_ALIGN_RIGHT_RIGHT, {4, 2, 0, 8, 5, 3, 0, 9, 6});
}

Test(diagonals, diag_part_packs_any_matrix_and_pads_with_zeros) {
  Samples samples(20);
  for (int trial = 0; trial < 300; ++trial) {
    const bool large = trial % 30 == 0;
    const Packed packed = random_packing(samples, large ? 280 : 9);
    const Shape batch = random_batch(samples, large);
    const tsr_dtype dtype = samples.pick(all_dtypes());
    const Tensor matrix = samples.scattered(samples.values(dtype, packed.matrix_shape(batch)));
    const Tensor expected = zeros(dtype, packed.shape(batch));
    packed.pair_up(matrix, expected, [&](const std::byte* element, std::byte* place) {
      std::memcpy(place, element, tsr_dtype_size(dtype));
    });
    expect_same(make(tsr_diag_part, context_for(samples.pick(isas()), samples.integer(1, 3)),
                     matrix, packed.low, packed.high, packed.align),
                expected);
  }
}

Test(diagonals, set_diag_replaces_only_its_diagonals_and_broadcasts_both_operands) {
  Samples samples(21);
  for (int trial = 0; trial < 300; ++trial) {
    const bool large = trial % 30 == 0;
    const Packed packed = random_packing(samples, large ? 280 : 9);
    const Shape batch = random_batch(samples, large);
    const Shape smaller = samples.broadcastable_to(batch);
    const bool shared_matrix = samples.one_in(2);
    const tsr_dtype dtype = samples.pick(all_dtypes());
    const Tensor matrix = samples.scattered(
        samples.values(dtype, packed.matrix_shape(shared_matrix ? smaller : batch)));
    const Tensor diagonals =
        samples.scattered(samples.values(dtype, packed.shape(shared_matrix ? batch : smaller)));
    const Tensor expected = expanded(matrix, packed.matrix_shape(batch));
    packed.pair_up(expected, expanded(diagonals, packed.shape(batch)),
                   [&](std::byte* element, const std::byte* place) {
                     std::memcpy(element, place, tsr_dtype_size(dtype));
                   });
    expect_same(make(tsr_set_diag, context_for(samples.pick(isas()), samples.integer(1, 3)), matrix,
                     diagonals, packed.low, packed.high, packed.align),
                expected);
  }
}

Test(diagonals, set_diag_promotes_its_operands) {
  expect_same(make(tsr_set_diag, nullptr, tensor_of<int8_t>({2, 2}, {1, 2, 3, 4}),
                   vector_of<float>({0.5}), 1, 1, TSR_ALIGN_RIGHT_LEFT),
              tensor_of<float>({2, 2}, {1, 0.5, 3, 4}));
  expect_same(make(tsr_set_diag, nullptr, zeros(TSR_FLOAT64, {2, 2}), vector_of<int32_t>({7, 8}), 0,
                   0, TSR_ALIGN_LEFT_LEFT),
              tensor_of<double>({2, 2}, {7, 0, 0, 8}));
}

Test(diagonals, bad_arguments_are_refused_with_their_cause) {
  const Tensor matrix = zeros(TSR_FLOAT32, {2, 3, 4});
  const auto part = [](const Tensor& x, int64_t low, int64_t high, tsr_align align = 1) {
    return attempt(tsr_diag_part, nullptr, x, low, high, align);
  };
  refused(part(matrix, 1, 0), TSR_INVALID_ARGUMENT, "k_low 1 is above k_high 0");
  refused(part(matrix, -3, 0), TSR_OUT_OF_RANGE, "matrix [2, 3, 4] has no diagonal -3");
  refused(part(matrix, 0, 4), TSR_OUT_OF_RANGE, "no diagonal 4");
  refused(part(matrix, INT64_MIN, INT64_MAX), TSR_OUT_OF_RANGE);
  refused(part(matrix, 0, 0, 7), TSR_INVALID_ARGUMENT, "unknown alignment 7");
  refused(part(zeros(TSR_FLOAT32, {3}), 0, 0), TSR_SHAPE_MISMATCH, "not [3]");

  const auto set = [&](const Shape& shape, int64_t low) {
    return attempt(tsr_set_diag, nullptr, matrix, zeros(TSR_FLOAT32, shape), low, 0, 1);
  };
  refused(set({2, 4}, -1), TSR_SHAPE_MISMATCH, "pack into [2, 3], but diagonals has shape [2, 4]");
  refused(set({3}, -1), TSR_SHAPE_MISMATCH, "pack into [2, 3]");
  refused(set({5, 3}, 0), TSR_SHAPE_MISMATCH, "do not broadcast");
  Shape deep(TSR_MAX_RANK, 1);
  deep.back() = 3;
  refused(set(deep, 0), TSR_LIMIT_EXCEEDED, "33");
}

Test(diagonals, running_out_of_memory_is_an_error_and_leaks_nothing) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  const Tensor matrix = zeros(TSR_INT32, {300, 300});
  const Tensor diagonal = zeros(TSR_FLOAT64, {300});
  tsr_tensor* out = nullptr;
  const auto nothing_made = [&] { cr_assert(out == nullptr); };
  cr_assert(allocator.fail_each_allocation(
                [&] { return tsr_set_diag(context, matrix, diagonal, 0, 0, 1, &out); },
                nothing_made) > 0);
  tsr_release(out);
  cr_assert(allocator.fail_each_allocation(
                [&] { return tsr_diag_part(context, matrix, -99, 99, 1, &out); }, nothing_made) >
            0);
  tsr_release(out);
}
