/* Loads the C# wrapper and calls it as .NET would: a sum on two threads, and a call that fails. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <tensor.h>

typedef struct {
  const void* items;
  int32_t count;
} counted_array;

typedef int64_t create_function(int32_t, tsr_backend, int32_t, int64_t);
typedef int64_t ones_function(int64_t, tsr_dtype, counted_array);
typedef int64_t reduce_function(int64_t, tsr_reduce_op, int64_t, counted_array, uint32_t);
typedef int64_t to_buffer_function(int64_t, int64_t, void*, int64_t);

static void* loaded(void* address) {
  if (address != NULL) return address;
  fprintf(stderr, "%s\n", dlerror());
  exit(1);
}

#define IMPORT(wrapper, name) loaded(dlsym(wrapper, "CSharp_LibTensorfInterop_" #name "___"))

int main(int count, char** arguments) {
  if (count != 2) return 2;
  void* wrapper = loaded(dlopen(arguments[1], RTLD_NOW));
  create_function* create = (create_function*)IMPORT(wrapper, shim_context_create);
  ones_function* ones = (ones_function*)IMPORT(wrapper, tsr_ones);
  reduce_function* reduce = (reduce_function*)IMPORT(wrapper, tsr_reduce);
  to_buffer_function* to_buffer = (to_buffer_function*)IMPORT(wrapper, tsr_to_buffer);

  const int64_t shape[] = {1000, 2000};
  const int64_t negative = -1;
  const int64_t context = create(2, TSR_BACKEND_AUTOMATIC, 0, 0);
  const int64_t x = ones(context, TSR_FLOAT64, (counted_array){shape, 2});
  const int64_t sum = reduce(context, TSR_SUM, x, (counted_array){NULL, TSR_ALL_AXES}, 0);
  double value = 0;
  to_buffer(context, sum, &value, sizeof(value));
  const int refused = (int)(ones(context, TSR_FLOAT64, (counted_array){&negative, 1}) & 1);
  printf("the sum is %.0f, and a negative length is %s\n", value, refused ? "refused" : "taken");
  return value == 2e6 && refused ? 0 : 1;
}
