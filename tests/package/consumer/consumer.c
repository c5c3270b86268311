/* Prints the library's version, a sum, the backend that serves it and the file that was loaded. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <tensor.h>

static void must(tsr_error* error) {
  if (error == NULL) return;
  fprintf(stderr, "%s\n", tsr_error_message(error));
  exit(1);
}

int main(void) {
  const tsr_context_options options = {.struct_size = sizeof(options),
                                       .backend = TSR_BACKEND_ONEDNN};
  tsr_context* context;
  tsr_tensor* x;
  tsr_backend backend;
  Dl_info library;
  must(tsr_context_create(&options, &context));
  must(tsr_arange(context, TSR_FLOAT32, 0, 64, 1, &x));
  must(tsr_binary_backend(context, TSR_ADD, x, x, x, &backend));
  must(tsr_binary_into(context, TSR_ADD, x, x, x));
  if (dladdr(tsr_version(), &library) == 0) return 1;
  char* path = realpath(library.dli_fname, NULL);
  printf("%s %g %s %s\n", tsr_version(), ((const float*)tsr_data(x))[21],
         backend == TSR_BACKEND_ONEDNN ? "onednn" : "built-in", path);
  free(path);
  tsr_release(x);
  tsr_context_release(context);
  return 0;
}
