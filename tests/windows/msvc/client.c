/* Compiled as C and as C++. It returns the number of the first step that fails. */
#include <tensor.h>

/* MSVC's C library would define this. */
#ifdef __cplusplus
extern "C"
#endif
    const int _fltused = 0;

static tsr_context_options options;
static tsr_description description;

static void run_in_order(void* state, int32_t count, tsr_task task, void* argument) {
  ++*(int*)state;
  for (int32_t i = 0; i < count; ++i) task(argument, i);
}

int main(void) {
  int schedules = 0;
  options.struct_size = sizeof(options);
  options.threads = 2;
  options.parallel_for = run_in_order;
  options.parallel_state = &schedules;
  tsr_context* context;
  if (tsr_context_create(&options, &context)) return 1;

  /* Doubles in a register and on the stack, and a callback. */
  tsr_tensor* x;
  if (tsr_arange(context, TSR_FLOAT64, 0.5, 1e6, 0.25, &x)) return 2;
  if (tsr_unary_into(context, TSR_SQUARE, x, x) || schedules == 0) return 3;

  tsr_get_api(TSR_API_VERSION)->describe(x, &description);
  if (description.rank != 1 || description.shape[0] != 3999998) return 4;
  if (description.strides[0] != 1 || ((const double*)description.data)[4] != 2.25) return 5;

  /* The library throws and catches below this frame. */
  tsr_tensor* missing;
  tsr_error* error = tsr_load_npy(context, "", &missing);
  if (tsr_error_status(error) != TSR_IO_FAILED) return 6;
  tsr_error_release(error);
  tsr_release(x);
  tsr_context_release(context);
  return 0;
}
