/* Uses what a library could lack on another system: threads, exceptions, files and zlib. */
#include <stdio.h>
#include <stdlib.h>
#include <tensor.h>

static void must(tsr_error* error) {
  if (error == NULL) return;
  fprintf(stderr, "%s\n", tsr_error_message(error));
  exit(1);
}

int main(void) {
  const tsr_context_options options = {.struct_size = sizeof(options), .threads = 3};
  const char* path = "r\xC3\xA9sultat.npz";
  const char* name = "x";
  tsr_context* context = NULL;
  tsr_tensor* x = NULL;
  tsr_tensor* loaded = NULL;
  tsr_tensor* sum = NULL;
  tsr_npz* archive = NULL;
  must(tsr_context_create(&options, &context));
  must(tsr_ones(context, TSR_FLOAT64, 1, (int64_t[]){1 << 20}, &x));
  must(tsr_binary_into(context, TSR_ADD, x, x, x));
  must(tsr_save_npz(context, path, 1, &name, 1, (const tsr_tensor*[]){x}, TSR_COMPRESS));
  must(tsr_npz_open(context, path, &archive));
  must(tsr_npz_load(context, archive, name, &loaded));
  must(tsr_reduce(context, TSR_SUM, loaded, TSR_ALL_AXES, NULL, 0, &sum));

  tsr_tensor* missing = NULL;
  tsr_error* error = tsr_load_npy(context, "missing.npy", &missing);
  printf("%.0f %d\n", *(const double*)tsr_data(sum), tsr_error_status(error) == TSR_IO_FAILED);
  tsr_error_release(error);
  tsr_npz_release(archive);
  tsr_release_many(3, (tsr_tensor*[]){x, loaded, sum});
  tsr_context_release(context);
  return 0;
}
