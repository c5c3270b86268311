#include <tensor.h>

namespace {

constexpr tsr_api kApi{
#include "api_entries.inc"
};

}  // namespace

const tsr_api* tsr_get_api(uint32_t version) {
  return version >= 1 && version <= TSR_API_VERSION ? &kApi : nullptr;
}
