#include "kernels/map.h"

#include <algorithm>

#include "support/isas.h"
#include "support/operations.h"
#include "support/reference.h"
#include "support/samples.h"

using namespace test;
using tensor::DType;

namespace {

// Past the unrolled loop of the widest vectors, so every remainder occurs.
int64_t longest_run(tsr_dtype dtype) {
  return 4 * 64 / size_of(component_of(static_cast<DType>(dtype))) + 3;
}

// Runs a kernel at every length, each time on memory that ends where the run does and into a result
// whose neighbours must stay as they are.
void check_every_length(tensor::kernels::MapKernel kernel, const std::vector<Tensor>& inputs,
                        const tsr_tensor* expected, const std::string& label) {
  const int64_t longest = tsr_size(expected);
  const tsr_dtype dtype = tsr_dtype_of(expected);
  for (int64_t length = 1; length <= longest; ++length) {
    std::vector<std::vector<std::byte>> copies;
    std::vector<const std::byte*> sources;
    for (const Tensor& input : inputs) {
      const auto* start = static_cast<const std::byte*>(tsr_data(input));
      const size_t bytes = std::min(length, tsr_size(input)) * tsr_dtype_size(tsr_dtype_of(input));
      sources.push_back(copies.emplace_back(start, start + bytes).data());
    }
    const int64_t margin = 1 + length % 7;
    const Tensor padded = zeros(dtype, {margin + length + 64});
    const Tensor result = sliced(padded, margin, margin + length);
    kernel(sources.data(), static_cast<std::byte*>(tsr_data(result)), length);
    expect_same(result, sliced(expected, 0, length), label);
    std::memset(tsr_data(result), 0, length * tsr_dtype_size(dtype));
    cr_assert(std::memcmp(tsr_data(padded), tsr_data(zeros(dtype, shape_of(padded))),
                          tsr_size(padded) * tsr_dtype_size(dtype)) == 0,
              "%s wrote outside its run", label.c_str());
  }
}

std::string label_of(tensor::Isa isa, int32_t op, tsr_dtype dtype) {
  return tensor::concatenate(isa_name(isa), " op ", op, " on ", tsr_dtype_name(dtype));
}

// For these the reference is only close, which complex.cpp checks. Here all targets must agree.
bool is_approximate(int32_t op, tsr_dtype dtype) {
  return reference::is_complex(dtype) && (op == TSR_DIVIDE || op == TSR_SQRT || op == TSR_ABS);
}

}  // namespace

Test(map_kernels, unary_ones_match_the_reference_at_every_length) {
  Samples samples(1);
  const Context baseline = context_for(tensor::Isa::baseline);
  int checked = 0;
  for (const tsr_dtype dtype : all_dtypes()) {
    const Tensor x = samples.awkward_values(dtype, {longest_run(dtype)});
    for (const tsr_unary_op op : unary_ops()) {
      for (const tensor::Isa isa : isas()) {
        const auto kernel = tensor::kernels::unary_kernels(isa, op, static_cast<DType>(dtype))[0];
        if (kernel == nullptr) continue;
        const Tensor expected =
            is_approximate(op, dtype) ? make(tsr_unary, baseline, op, x) : reference::unary(op, x);
        check_every_length(kernel, {x}, expected, label_of(isa, op, dtype));
        ++checked;
      }
    }
  }
  cr_assert_eq(checked, (12 + 13 + 4 + 12) * count(isas()));
}

Test(map_kernels, binary_ones_match_the_reference_at_every_length) {
  Samples samples(2);
  const Context baseline = context_for(tensor::Isa::baseline);
  int checked = 0;
  for (const tsr_dtype dtype : all_dtypes()) {
    const Shape shape{longest_run(dtype)};
    for (const tsr_binary_op op : binary_ops()) {
      for (size_t singles = 0; singles < 3; ++singles) {
        const Tensor a = samples.awkward_values(dtype, singles == 1 ? Shape{} : shape);
        const Tensor b = samples.awkward_values(dtype, singles == 2 ? Shape{} : shape);
        for (const tensor::Isa isa : isas()) {
          const auto kernel =
              tensor::kernels::binary_kernels(isa, op, static_cast<DType>(dtype))[singles];
          if (kernel == nullptr) continue;
          const Tensor expected =
              is_approximate(op, dtype)
                  ? make(tsr_binary, baseline, op, a, b)
                  : reference::binary(op, broadcast(a, shape), broadcast(b, shape));
          check_every_length(kernel, {a, b}, expected, label_of(isa, op, dtype));
          // Only targets with vectors have kernels for float16.
          checked += dtype == TSR_FLOAT16 ? 0 : 1;
        }
      }
    }
  }
  cr_assert_eq(checked, 3 * (4 * 13 + 12 + 4) * count(isas()));
}

Test(map_kernels, casts_match_the_reference_at_every_length) {
  Samples samples(3);
  for (const tsr_dtype from : all_dtypes()) {
    const Tensor x = samples.awkward_values(from, {131});
    for (const tsr_dtype to : all_dtypes()) {
      const Tensor expected = reference::cast(x, to);
      for (const tensor::Isa isa : isas()) {
        check_every_length(
            tensor::kernels::cast_kernel(isa, static_cast<DType>(from), static_cast<DType>(to)),
            {x}, expected, tensor::concatenate(isa_name(isa), " cast from ", tsr_dtype_name(from)));
      }
    }
  }
}

Test(map_kernels, work_in_place_at_every_length_and_offset) {
  for (const tensor::Isa isa : isas()) {
    const Context context = context_for(isa);
    for (int64_t length = 1; length < 70; ++length) {
      for (int64_t offset = 0; offset < 16; ++offset) {
        const Tensor x = sliced(counting({100}), offset, offset + length);
        const Tensor expected = reference::binary(TSR_ADD, x, x);
        ok(tsr_binary_into(context, TSR_ADD, x, x, x));
        expect_same(x, expected);
        // A costly function has another loop.
        const Tensor sines = make(tsr_unary, context, TSR_SIN, x);
        ok(tsr_unary_into(context, TSR_SIN, x, x));
        expect_same(x, sines);
      }
    }
  }
}
