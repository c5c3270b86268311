#include "capi/boundary.h"
#include "fusion/program.h"

using namespace tensor;
using namespace tensor::capi;

tsr_error* tsr_program_compile(tsr_context* context, const char* source, int32_t name_count,
                               const char* const* names, tsr_program** out) {
  return produce(out, [&] {
    Heap& heap = unwrap(context).heap();
    return Program::create(heap, heap, required(source, "source"),
                           pointers_of(name_count, names, "name_count", "names"));
  });
}

tsr_error* tsr_program_run(tsr_context* context, const tsr_program* program, int32_t input_count,
                           const tsr_tensor* const* inputs, tsr_tensor** out) {
  return produce(out, [&] {
    return unwrap(program, "program")
        .run(unwrap(context), tensors_of(input_count, inputs, "input_count", "inputs"));
  });
}

tsr_error* tsr_program_run_into(tsr_context* context, const tsr_program* program,
                                int32_t input_count, const tsr_tensor* const* inputs,
                                tsr_tensor* result) {
  return perform([&] {
    unwrap(program, "program")
        .run_into(unwrap(context), tensors_of(input_count, inputs, "input_count", "inputs"),
                  unwrap(result, "result"));
  });
}

void tsr_program_release(tsr_program* program) { release(program); }
