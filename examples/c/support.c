#include "support.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_KEPT = 64 };

const tsr_api* tsr;

static void* library;
static tsr_tensor* kept_tensors[MOST_KEPT];
static size_t kept_count;

static void quit(const char* message) {
  fprintf(stderr, "error: %s\n", message);
  exit(EXIT_FAILURE);
}

void load_library(const char* path) {
  const tsr_api* (*get_api)(uint32_t) = NULL;
  library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (library == NULL) quit(dlerror());
  *(void**)&get_api = dlsym(library, "tsr_get_api");
  if (get_api == NULL) quit(dlerror());
  tsr = get_api(TSR_API_VERSION);
  if (tsr == NULL) quit("the library is older than the header that this program was built with");
}

void unload_library(void) {
  tsr->release_many(kept_count, kept_tensors);
  dlclose(library);
}

void must(tsr_error* error) {
  if (error != NULL) quit(tsr->error_message(error));
}

tsr_tensor* keep(tsr_tensor* x) {
  if (kept_count == MOST_KEPT) quit("too many tensors are kept");
  return kept_tensors[kept_count++] = x;
}

tsr_tensor* new_matrix(tsr_dtype dtype, int64_t rows, int64_t columns) {
  tsr_tensor* x = NULL;
  must(tsr->zeros(NULL, dtype, 2, (int64_t[]){rows, columns}, &x));
  return keep(x);
}

double microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}
