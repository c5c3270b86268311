#include "capi/boundary.h"
#include "io/mtx.h"
#include "io/npy.h"
#include "io/npz.h"
#include "io/print.h"
#include "io/text.h"
#include "platform/platform.h"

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

tsr_error* tsr_load_npz_entry(tsr_context* context, const char* path, const char* name,
                              tsr_tensor** out) {
  const platform::CancellationHeld held;  // closing the archive is a cancellation point too
  return produce(out, [&] {
    required(name, "name");
    return NpzArchive::open(unwrap(context), required(path, "path"))->load(unwrap(context), name);
  });
}

tsr_error* tsr_npz_open(tsr_context* context, const char* path, tsr_npz** out) {
  return produce_handle(out,
                        [&] { return NpzArchive::open(unwrap(context), required(path, "path")); });
}

int64_t tsr_npz_count(const tsr_npz* archive) {
  return archive != nullptr ? object_of(archive)->count() : 0;
}

const char* tsr_npz_name(const tsr_npz* archive, int64_t index) {
  return index >= 0 && index < tsr_npz_count(archive) ? object_of(archive)->name(index) : "";
}

tsr_error* tsr_npz_load(tsr_context* context, const tsr_npz* archive, const char* name,
                        tsr_tensor** out) {
  return produce(out, [&] {
    return unwrap(archive, "archive").load(unwrap(context), required(name, "name"));
  });
}

void tsr_npz_release(tsr_npz* archive) {
  const platform::CancellationHeld held;
  release(archive);
}

tsr_error* tsr_save_npz(tsr_context* context, const char* path, int32_t name_count,
                        const char* const* names, int32_t tensor_count,
                        const tsr_tensor* const* tensors, uint32_t flags) {
  return perform([&] {
    io::save_npz(unwrap(context), required(path, "path"),
                 pointers_of(name_count, names, "name_count", "names"),
                 tensors_of(tensor_count, tensors, "tensor_count", "tensors"), flags);
  });
}

tsr_error* tsr_load_mtx(tsr_context* context, const char* path, tsr_sparse** out) {
  return produce(out, [&] { return io::load_mtx(unwrap(context), required(path, "path")); });
}

tsr_error* tsr_load_mtx_dense(tsr_context* context, const char* path, tsr_tensor** out) {
  return produce(out, [&] { return io::load_mtx_dense(unwrap(context), required(path, "path")); });
}

tsr_error* tsr_save_mtx(tsr_context* context, const char* path, const tsr_sparse* sparse,
                        uint32_t flags) {
  return perform([&] {
    io::save_mtx(unwrap(context), required(path, "path"), unwrap(sparse, "sparse"), flags);
  });
}

tsr_error* tsr_save_mtx_dense(tsr_context* context, const char* path, const tsr_tensor* x,
                              uint32_t flags) {
  return perform(
      [&] { io::save_mtx_dense(unwrap(context), required(path, "path"), unwrap(x, "x"), flags); });
}
