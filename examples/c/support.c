#include "support.h"

#include <stdio.h>
#include <stdlib.h>

#include "system.h"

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
  library = open_library(path);
  if (library == NULL) quit(loader_error());
  *(void**)&get_api = find_symbol(library, "tsr_get_api");
  if (get_api == NULL) quit(loader_error());
  tsr = get_api(TSR_API_VERSION);
  if (tsr == NULL) quit("the library is older than the header that this program was built with");
}

void unload_library(void) {
  tsr->release_many(kept_count, kept_tensors);
  close_library(library);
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

double microseconds(void) { return monotonic_seconds() * 1e6; }
