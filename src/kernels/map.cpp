#include "kernels/map.h"

#include <array>

#include "kernels/elementwise/families.h"

namespace tensor::kernels {
namespace {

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
  if (dtype == DType::float16) {
    if (const MapKernels found = float16_arithmetic(isa, op); found[0] != nullptr) return found;
  }
  return find_kernels(isa, op, dtype);
}

}  // namespace tensor::kernels
