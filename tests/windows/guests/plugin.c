#include "plugin.h"

#include <stdio.h>
#include <tensor.h>

static tsr_context* kept;
static char witness_path[MAX_PATH];

static tsr_context* with_workers(void) {
  const tsr_context_options options = {.struct_size = sizeof(options), .threads = 4};
  tsr_context* context = NULL;
  tsr_error_release(tsr_context_create(&options, &context));
  return context;
}

static BOOL work(tsr_context* context) {
  enum { COUNT = 1 << 20 };
  tsr_tensor* x = NULL;
  const BOOL is_right = context != NULL &&
                        !tsr_arange_integers(context, TSR_INT64, 0, COUNT, 1, &x) &&
                        !tsr_unary_into(context, TSR_SQUARE, x, x) &&
                        ((int64_t*)tsr_data(x))[COUNT - 1] == (COUNT - 1LL) * (COUNT - 1);
  tsr_release(x);
  return is_right;
}

__declspec(dllexport) BOOL use(const char* witness) {
  if (witness != NULL) snprintf(witness_path, sizeof(witness_path), "%s", witness);
  return work(kept);
}

static void finish(void) {
  tsr_context* late = with_workers();
  const BOOL is_right = work(kept) && work(late);
  tsr_context_release(late);
  tsr_context_release(kept);
  tsr_tensor* x = NULL;
  if (is_right && !tsr_arange_integers(NULL, TSR_INT32, 0, 1, 1, &x)) {
    tsr_error_release(tsr_save_npy(NULL, witness_path, x));
  }
  tsr_release(x);
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* is_exiting) {
  (void)self, (void)is_exiting;
  if (reason == DLL_PROCESS_ATTACH) return work(kept = with_workers());
  if (reason == DLL_PROCESS_DETACH) finish();
  return TRUE;
}
