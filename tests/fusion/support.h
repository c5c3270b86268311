#pragma once

#include <string>
#include <vector>

#include "support/calls.h"

namespace test {

using Program = Owned<tsr_program>;
using Names = std::vector<const char*>;
using Inputs = std::vector<const tsr_tensor*>;

inline Program compiled(const std::string& source, const Names& names = {"x", "y"},
                        tsr_context* context = nullptr) {
  return make<tsr_program>(tsr_program_compile, context, source.c_str(), count(names),
                           names.data());
}

inline tsr_error* compiling(const std::string& source, const Names& names = {"x", "y"}) {
  return attempt<tsr_program>(tsr_program_compile, nullptr, source.c_str(), count(names),
                              names.data());
}

inline Tensor run(const tsr_program* program, const Inputs& inputs,
                  tsr_context* context = nullptr) {
  return make(tsr_program_run, context, program, count(inputs), inputs.data());
}

inline tsr_error* run_into(const tsr_program* program, const Inputs& inputs, tsr_tensor* result,
                           tsr_context* context = nullptr) {
  return tsr_program_run_into(context, program, count(inputs), inputs.data(), result);
}

inline tsr_error* run_all_into(const tsr_program* program, const Inputs& inputs,
                               const std::vector<tsr_tensor*>& results,
                               tsr_context* context = nullptr) {
  return tsr_program_run_all_into(context, program, count(inputs), inputs.data(), count(results),
                                  results.data());
}

}  // namespace test
