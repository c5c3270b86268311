#include "kernels/elementwise/families.h"

// These families have no kernels yet, so their operations are refused.
namespace tensor::kernels {

const FewKernels& rounding_kernels(Isa, int32_t, DType) { return kNoKernels; }
const FewKernels& exponential_kernels(Isa, int32_t, DType) { return kNoKernels; }
const FewKernels& logarithmic_kernels(Isa, int32_t, DType) { return kNoKernels; }
const FewKernels& power_kernels(Isa, int32_t, DType) { return kNoKernels; }
const FewKernels& trigonometric_kernels(Isa, int32_t, DType) { return kNoKernels; }

}  // namespace tensor::kernels
