/* The plumbing of the C examples: loading the library, errors, clean-up and timing. */
#ifndef EXAMPLES_SUPPORT_H
#define EXAMPLES_SUPPORT_H

#include <tensor.h>

/* Every function of the library, once it is loaded. */
extern const tsr_api* tsr;

void load_library(const char* path);

/* Releases every tensor that went through `keep`, and unloads the library. */
void unload_library(void);

/* Ends the program with the error's message, unless it is NULL. */
void must(tsr_error* error);

/* Returns x, which is released when the library is unloaded. */
tsr_tensor* keep(tsr_tensor* x);

/* A matrix of zeros, which is kept. */
tsr_tensor* new_matrix(tsr_dtype dtype, int64_t rows, int64_t columns);

double microseconds(void);

#endif
