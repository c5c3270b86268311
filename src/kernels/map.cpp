#include "kernels/map.h"

#include <array>
#include <cstring>

#include "kernels/elementwise/families.h"

namespace tensor::kernels {
namespace {

// A complex operand is two of AVX-512's vectors.
constexpr size_t kWidestVector = 64;
using VectorBuffer = std::array<std::byte, 2 * kWidestVector>;

using Finder = const FewKernels& (*)(Isa isa, int32_t op, DType dtype);

// Each constant's family.
constexpr auto kFinders = [] {
  std::array<Finder, kOperationCodes> finders{};
#define TENSOR_ENTER(code, name, Op, inputs, typing, cost) finders[code] = family;
#define TENSOR_ENTER_FAMILY(find, OPS) \
  {                                    \
    const Finder family = find;        \
    OPS(TENSOR_ENTER)                  \
  }
  TENSOR_FAMILIES(TENSOR_ENTER_FAMILY)
#undef TENSOR_ENTER_FAMILY
#undef TENSOR_ENTER
  return finders;
}();

MapKernels find_kernels(Isa isa, int32_t op, DType dtype) {
  const Finder find = static_cast<size_t>(op) < kFinders.size() ? kFinders[op] : nullptr;
  if (find == nullptr) return {};
  const FewKernels& own = find(isa, op, dtype);
  const FewKernels& found = own[0] != nullptr ? own : find(Isa::baseline, op, dtype);
  return {found[0], found[1], found[2]};
}

}  // namespace

MapKernels unary_kernels(Isa isa, tsr_unary_op op, DType dtype) {
  return find_kernels(isa, op, dtype);
}

MapKernels binary_kernels(Isa isa, tsr_binary_op op, DType dtype) {
  return find_kernels(isa, op, dtype);
}

void map_short(MapKernel kernel, Signature signature, const std::byte* const* inputs,
               std::byte* result, int64_t count) {
  if (count == 0) return;
  alignas(kWidestVector) std::array<VectorBuffer, kMaxMapInputs> padded;
  alignas(kWidestVector) VectorBuffer answers;
  std::array<const std::byte*, kMaxMapInputs> sources{};
  for (size_t i = 0; i < signature.inputs; ++i) {
    sources[i] = inputs[i];
    if ((signature.singles >> i & 1U) != 0) continue;
    // As floats these bytes are near 1, so that the idle lanes take no slow path.
    constexpr uint32_t kOrdinary = 0x3FF03FF0;
    for (size_t at = 0; at < sizeof(VectorBuffer); at += sizeof(kOrdinary)) {
      std::memcpy(&padded[i][at], &kOrdinary, sizeof(kOrdinary));
    }
    sources[i] = padded[i].data();
    std::memcpy(padded[i].data(), inputs[i], count * signature.input_size);
  }
  kernel(sources.data(), answers.data(), signature.lanes);
  std::memcpy(result, answers.data(), count * signature.result_size);
}

}  // namespace tensor::kernels
