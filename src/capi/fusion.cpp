#include <algorithm>
#include <array>
#include <span>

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

int32_t tsr_program_result_count(const tsr_program* program) {
  return program != nullptr ? static_cast<int32_t>(object_of(program)->result_count()) : 0;
}

tsr_error* tsr_program_run(tsr_context* context, const tsr_program* program, int32_t input_count,
                           const tsr_tensor* const* inputs, tsr_tensor** out) {
  return produce(out, [&] {
    Ref<Tensor> result;
    unwrap(program, "program")
        .run(unwrap(context), tensors_of(input_count, inputs, "input_count", "inputs"),
             {&result, 1});
    return result;
  });
}

tsr_error* tsr_program_run_into(tsr_context* context, const tsr_program* program,
                                int32_t input_count, const tsr_tensor* const* inputs,
                                tsr_tensor* result) {
  return perform([&] {
    unwrap(program, "program")
        .run_into(unwrap(context), tensors_of(input_count, inputs, "input_count", "inputs"),
                  std::array<const Tensor*, 1>{&unwrap(result, "result")});
  });
}

tsr_error* tsr_program_run_all(tsr_context* context, const tsr_program* program,
                               int32_t input_count, const tsr_tensor* const* inputs,
                               int32_t out_count, tsr_tensor** outs) {
  return perform([&] {
    const std::span<tsr_tensor*> handles = list_of(out_count, outs, "out_count", "outs");
    std::ranges::fill(handles.first(std::min(handles.size(), fusion::kMostResults)), nullptr);
    const Program& compiled = unwrap(program, "program");
    compiled.require_results(handles.size());
    std::array<Ref<Tensor>, fusion::kMostResults> results;
    compiled.run(unwrap(context), tensors_of(input_count, inputs, "input_count", "inputs"),
                 std::span(results).first(handles.size()));
    for (size_t i = 0; i < handles.size(); ++i)
      handles[i] = reinterpret_cast<tsr_tensor*>(results[i].detach());
  });
}

tsr_error* tsr_program_run_all_into(tsr_context* context, const tsr_program* program,
                                    int32_t input_count, const tsr_tensor* const* inputs,
                                    int32_t result_count, tsr_tensor* const* results) {
  return perform([&] {
    unwrap(program, "program")
        .run_into(unwrap(context), tensors_of(input_count, inputs, "input_count", "inputs"),
                  tensors_of(result_count, results, "result_count", "results"));
  });
}

void tsr_program_release(tsr_program* program) { release(program); }
