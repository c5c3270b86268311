/* What every kind of host does. The tests are in C, and load the library with dlopen, so that it
 * finds nothing in the process that a plain host would lack. Each test is a fresh process. */
#pragma once

#include <criterion/criterion.h>

#include "workloads/counts.h"
#include "workloads/workloads.h"

/* For TestSuite: gives each test a scratch folder, and turns a hang into a failure. */
#define HOST_SUITE .init = make_scratch_folder, .fini = remove_scratch_folder, .timeout = 600
void make_scratch_folder(void);

typedef struct Library {
  void* handle;
  const tsr_api* tsr;
} Library;

/* `scope` is RTLD_LOCAL or RTLD_GLOBAL. */
Library load_from(const char* file, int scope);
const tsr_api* load(void);

/* The one that was built with the tests, unless TENSOR_LIBRARY names another. */
const char* library_file(void);

/* A function of a loaded library, as a pointer of the type of `variable`. */
#define LOOK_UP(variable, handle, name) cr_assert((*(void**)&(variable) = dlsym(handle, name)))

tsr_context* context_with(const tsr_api* tsr, tsr_context_options options);

/* Four threads, and oneDNN wherever it can be used: the most that a call can involve. */
tsr_context* busiest_context(const tsr_api* tsr);

/* Whether the context sends both sums and products to oneDNN. */
bool uses_onednn(const tsr_api* tsr, tsr_context* context);

typedef struct Results {
  Outcome of[FAMILY_COUNT];
} Results;

/* Makes operands and runs every family. Any thread may call it. */
void run_all(const tsr_api* tsr, tsr_context* context, int64_t side, Results* results);

/* Those of one thread and the built-in kernels. Call it before changing the host. */
Results usual_results(const tsr_api* tsr, int64_t side);

void expect_same(const Results* got, const Results* usual);

/* Runs every family on the calling thread alone, and then in the busiest context. */
void expect_usual_results(const tsr_api* tsr, int64_t side, const Results* usual);

/* A host's scheduler: runs the tasks backwards, and counts its calls in the int at `state`. */
void run_backwards(void* state, int32_t count, tsr_task task, void* argument);

/* The entries of a folder, such as /proc/self/task. */
int count_entries(const char* folder);

/* The lines of /proc/self/maps that hold `text`. */
int count_mappings(const char* text);

/* Whether the process comes to have this many threads: a joined one leaves /proc a moment later. */
bool threads_become(int count);

/* Runs a command, given as for printf, which must succeed. */
void shell(const char* format, ...) __attribute__((format(printf, 1, 2)));
