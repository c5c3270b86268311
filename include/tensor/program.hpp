#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "tensors.hpp"
#include "text.hpp"

namespace tsr {

/// Tensors and numbers in braces, or a contiguous range of tensors.
class Inputs : detail::Borrowed {
 public:
  Inputs(std::initializer_list<Operand> operands) noexcept : operands_(operands) {}

  template <detail::TensorRange Range>
  Inputs(const Range& tensors) : tensors_(tensors) {}

  /// The two arguments that C takes.
  [[nodiscard]] std::int32_t count() const { return Int32(operands_.size() + tensors_.size()); }
  [[nodiscard]] const tsr_tensor* const* data(tsr_context* context) {
    if (operands_.empty()) return detail::handles(tensors_.data());
    if (operands_.size() > kMost) {
      detail::fail(Status::invalid_argument,
                   "no program has " + std::to_string(operands_.size()) + " inputs");
    }
    for (std::size_t i = 0; i < operands_.size(); ++i) handles_[i] = operands_[i].get(context);
    return handles_;
  }

 private:
  // The library compiles no program with more.
  static constexpr std::size_t kMost = 64;

  std::span<const Operand> operands_;
  std::span<const Tensor> tensors_;
  const tsr_tensor* handles_[kMost];
};

/// Formulas that run in as few passes over memory as their reductions allow. It is immutable, so
/// any number of threads may run it.
class Program : public detail::Handle<Program, tsr_program> {
 public:
  Program() = default;

  /// Compiles a NumPy-style expression, such as "mean(maximum(s * exp(z) - k, 0))", or assignments
  /// and several results. `names` lists the inputs in the order in which they are passed.
  Program(const Text& source, std::initializer_list<Text> names, ContextRef context = {})
      : Program(source, std::span(names), context.get()) {}

  template <detail::Texts Range>
  Program(const Text& source, const Range& names, ContextRef context = {}) {
    const std::vector<Text> texts(std::begin(names), std::end(names));
    check(tsr_program_compile(context.get(), source.c_str(), Int32(texts.size()),
                              detail::c_strings(texts).data(), &raw_));
  }

  [[nodiscard]] std::int32_t result_count() const noexcept {
    return tsr_program_result_count(raw_);
  }

  /// Runs a program that has one result, on inputs of any dtypes and of shapes that broadcast.
  [[nodiscard]] Tensor run(Inputs inputs, ContextRef context = {}) const {
    tsr_tensor* out = nullptr;
    check(tsr_program_run(context.get(), raw_, inputs.count(), inputs.data(context.get()), &out));
    return Tensor::adopt(out);
  }

  /// Writes `run` to `result`.
  void run_into(Inputs inputs, const Tensor& result, ContextRef context = {}) const {
    check(tsr_program_run_into(context.get(), raw_, inputs.count(), inputs.data(context.get()),
                               result.get()));
  }

  /// Returns a new tensor for each result.
  [[nodiscard]] std::vector<Tensor> run_all(Inputs inputs, ContextRef context = {}) const {
    std::vector<tsr_tensor*> outs(static_cast<std::size_t>(result_count()));
    std::vector<Tensor> results(outs.size());
    check(tsr_program_run_all(context.get(), raw_, inputs.count(), inputs.data(context.get()),
                              result_count(), outs.data()));
    for (std::size_t i = 0; i < outs.size(); ++i) results[i].reset(outs[i]);
    return results;
  }

  /// Writes each result as if all inputs were read first, so a result may be an input.
  void run_all_into(Inputs inputs, Tensors results, ContextRef context = {}) const {
    check(tsr_program_run_all_into(context.get(), raw_, inputs.count(), inputs.data(context.get()),
                                   results.count(), results.data()));
  }
};

}  // namespace tsr
