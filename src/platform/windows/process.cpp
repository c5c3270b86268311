#include "platform/platform.h"
#include "platform/x86.h"

namespace tensor::platform {

CpuFeatures cpu_features() { return features_from_cpuid(); }

}  // namespace tensor::platform
