#include "capi/boundary.h"
#include "io/npy.h"
#include "io/print.h"
#include "io/text.h"

using namespace tensor;
using namespace tensor::capi;

tsr_error* tsr_to_string(tsr_context* context, const tsr_tensor* x, uint32_t flags,
                         tsr_string** out) {
  return produce(out, [&] { return io::print(unwrap(context).heap(), unwrap(x, "x"), flags); });
}

const char* tsr_string_text(const tsr_string* string) {
  return string != nullptr ? object_of(string)->c_str() : "";
}

void tsr_string_release(tsr_string* string) { release(string); }

tsr_error* tsr_load_npy(tsr_context* context, const char* path, tsr_tensor** out) {
  return produce(out, [&] { return io::load_npy(unwrap(context), required(path, "path")); });
}

tsr_error* tsr_save_npy(tsr_context* context, const char* path, const tsr_tensor* x) {
  return perform([&] { io::save_npy(unwrap(context), required(path, "path"), unwrap(x, "x")); });
}
