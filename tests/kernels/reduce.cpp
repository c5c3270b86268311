#include "kernels/reduce.h"

#include "support/isas.h"
#include "support/operations.h"
#include "support/reference.h"
#include "support/samples.h"

using namespace test;
using tensor::DType;

namespace {

// Values whose sums and products are exact in any order.
Tensor exact_values(Samples& samples, tsr_binary_op op, tsr_dtype dtype, const Shape& shape) {
  if (op == TSR_MAXIMUM || op == TSR_MINIMUM || !reference::is_inexact(dtype))
    return samples.values(dtype, shape);
  using Z = std::complex<double>;
  std::vector<Z> values(shape[0] * shape[1]);
  for (Z& value : values) {
    value = op == TSR_ADD ? Z(samples.integer(1, 99), samples.integer(1, 99))
                          : samples.pick<Z>({1, -1, 1, -1, 2, 0.5});
  }
  return reference::cast(tensor_of(shape, values), dtype);
}

// Element i is the total of the first i + 1 rows of x.
std::vector<Tensor> running_totals(tsr_binary_op op, const tsr_tensor* x) {
  const Tensor first = make(tsr_select, x, 0, 0);
  std::vector<Tensor> totals{op >= TSR_MAXIMUM ? reference::binary(op, first, first) : first};
  for (int64_t row = 1; row < tsr_shape(x)[0]; ++row) {
    totals.push_back(reference::binary(op, totals.back(), make(tsr_select, x, 0, row)));
  }
  return totals;
}

// The sign of a zero part of a product depends on the order.
void expect_kernel_gives(tensor::kernels::ReduceKernel kernel, const tsr_tensor* runs,
                         const tsr_tensor* expected) {
  const std::vector<std::byte> packed = bytes_of(runs);
  const Shape shape = shape_of(runs);
  const Tensor got = zeros(tsr_dtype_of(runs), shape_of(expected));
  kernel(packed.data(), count(packed) / shape[0], shape[0], shape[1],
         static_cast<std::byte*>(tsr_data(got)));
  for (int64_t i = 0; i < tsr_size(got); ++i) {
    cr_assert(reference::element(got, i) == reference::element(expected, i), "%s",
              describe(runs).c_str());
  }
}

template <class Check>
void for_each_kernel(const Check& check) {
  int checked = 0;
  for (const tensor::Isa isa : isas()) {
    for (const tsr_binary_op op : {TSR_ADD, TSR_MULTIPLY, TSR_MAXIMUM, TSR_MINIMUM}) {
      for (const tsr_dtype dtype : all_dtypes()) {
        const auto kernels = tensor::kernels::reduce_kernels(isa, op, static_cast<DType>(dtype));
        if (kernels.along == nullptr) continue;
        check(kernels, op, dtype, 128 / size_of(component_of(static_cast<DType>(dtype))));
        ++checked;
      }
    }
  }
  cr_assert_eq(checked, 2 * (6 + 13) * count(isas()));
}

}  // namespace

Test(reduce_kernels, along_matches_the_reference_at_every_length) {
  Samples samples(1);
  for_each_kernel([&](auto kernels, tsr_binary_op op, tsr_dtype dtype, int64_t width) {
    const Tensor x = exact_values(samples, op, dtype, {2, (width > 32 ? 2 : 6) * width + 1});
    const std::vector<Tensor> totals = running_totals(op, transposed(x));
    for (int64_t length = 1; length <= count(totals); ++length) {
      expect_kernel_gives(kernels.along, sliced(x, 0, length, 1, 1), totals[length - 1]);
    }
  });
}

Test(reduce_kernels, across_matches_the_reference_at_every_length) {
  Samples samples(2);
  for_each_kernel([&](auto kernels, tsr_binary_op op, tsr_dtype dtype, int64_t width) {
    const Tensor x = exact_values(samples, op, dtype, {11, 2 * width + width / 2 + 1});
    const std::vector<Tensor> totals = running_totals(op, x);
    for (int64_t length = 1; length <= tsr_shape(x)[1]; ++length) {
      const int64_t rows = 1 + length % count(totals);
      expect_kernel_gives(kernels.across, sliced(sliced(x, 0, rows), 0, length, 1, 1),
                          sliced(totals[rows - 1], 0, length));
    }
  });
}
