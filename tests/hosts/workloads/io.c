/* The workloads whose results leave the library: as text, files, exports and errors. */
#include <dlpack/dlpack.h>
#include <stdio.h>

#include "families.h"

typedef struct Path {
  char text[sizeof(scratch_folder) + 16];
} Path;

static Path path_for_this_thread(void) {
  Path path;
  snprintf(path.text, sizeof(path.text), "%s/%d", scratch_folder, thread_number());
  return path;
}

static void hash_as_text(Run* run, const tsr_tensor* x, uint32_t flags) {
  tsr_string* string = NULL;
  CALL(to_string, x, flags, &string);
  hash_text(run, run->tsr->string_text(string));
  run->tsr->string_release(string);
}

void texts(Run* run) {
  hash_as_text(run, run->in->matrix, 0);
  for (tsr_dtype dtype = TSR_FLOAT16; dtype <= TSR_COMPLEX128; ++dtype) {
    hash_as_text(run, VIEW(cast, run->context, run->in->awkward, dtype), TSR_PRINT_REPR);
  }
  tsr_tensor* deepest = run->in->awkward;
  for (int rank = 2; rank < TSR_MAX_RANK; ++rank) deepest = VIEW(unsqueeze, deepest, 1);
  hash_as_text(run, deepest, 0);
}

void plain_files(Run* run) {
  const Operands* in = run->in;
  const Path path = path_for_this_thread();
  CALL(save_npy, path.text, VIEW(permute, in->singles, ALL_AXES));
  MAKE(copy, VIEW(load_npy, run->context, path.text));
  CALL(save_mtx_dense, path.text, in->awkward, TSR_COMPRESS);
  MAKE(load_mtx_dense, path.text);

  tsr_sparse* sparse = NULL;
  CALL(save_mtx, path.text, in->sparse, 0);
  CALL(load_mtx, path.text, &sparse);
  hash_and_release_sparse(run, sparse);

  /* Turkish has other rules for the letter I, and the C library parses these numbers. */
  write_text(path.text,
             "%%MatrixMarket MATRIX ARRAY REAL GENERAL\n5 1\n"
             "0x1.00000000000008p0\n+1.5e-400\n1.5e400\n-INFINITY\n+0.1\n");
  MAKE(load_mtx_dense, path.text);
  remove(path.text);
}

void archives(Run* run) {
  const Path path = path_for_this_thread();
  const tsr_tensor* tensors[] = {run->in->bands, run->in->awkward};
  for (uint32_t flags = 0; flags <= TSR_COMPRESS; ++flags) {
    CALL(save_npz, path.text, 2, (const char*[]){"bands", "awkward"}, 2, tensors, flags);
    tsr_npz* archive = NULL;
    CALL(npz_open, path.text, &archive);
    MAKE(npz_load, archive, run->tsr->npz_name(archive, 0));
    run->tsr->npz_release(archive);
  }
  remove(path.text);
}

void exchange(Run* run) {
  DLManagedTensor* exported = NULL;
  if (!note(run, run->tsr->to_dlpack(run->in->bands, &exported))) return;
  if (MAKE(from_dlpack, exported) == NULL) exported->deleter(exported);
}

static void hash_error(Run* run, tsr_error* error, tsr_status expected) {
  if (run->tsr->error_status(error) != expected) {
    note(run, error);
    return;
  }
  hash_text(run, run->tsr->error_message(error));
  run->tsr->error_release(error);
}

void errors(Run* run) {
  const tsr_api* tsr = run->tsr;
  tsr_context* context = run->context;
  tsr_tensor* zeros = MAKE(zeros, TSR_FLOAT64, SHAPE(3, 3));
  hash_error(run, tsr->inv(context, zeros, &run->out), TSR_SINGULAR);
  hash_error(run, tsr->matmul(context, zeros, run->in->matrix, 0, &run->out), TSR_SHAPE_MISMATCH);
  hash_error(run, tsr->arange(context, TSR_FLOAT64, 0.5, 1.5, 0, &run->out), TSR_INVALID_ARGUMENT);
  hash_error(run, tsr->load_npy(context, "", &run->out), TSR_IO_FAILED);
}
