#include "io/dlpack.h"

#include "capi/boundary.h"

using namespace tensor;
using namespace tensor::capi;

tsr_error* tsr_from_dlpack(tsr_context* context, DLManagedTensor* managed, tsr_tensor** out) {
  return produce_handle(
      out, [&] { return io::from_dlpack(unwrap(context).heap(), *required(managed, "managed")); });
}

tsr_error* tsr_from_dlpack_versioned(tsr_context* context, DLManagedTensorVersioned* managed,
                                     tsr_tensor** out) {
  return produce_handle(
      out, [&] { return io::from_dlpack(unwrap(context).heap(), *required(managed, "managed")); });
}

tsr_error* tsr_to_dlpack(const tsr_tensor* x, DLManagedTensor** out) {
  return guard([&] {
    *required(out, "out") = nullptr;
    *out = io::to_dlpack(unwrap(x, "x"));
  });
}

tsr_error* tsr_to_dlpack_versioned(const tsr_tensor* x, DLManagedTensorVersioned** out) {
  return guard([&] {
    *required(out, "out") = nullptr;
    *out = io::to_dlpack_versioned(unwrap(x, "x"));
  });
}
