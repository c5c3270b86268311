#pragma once

// The dtype of each node, its kernels, and its value if that is the same for every element.

#include <array>
#include <cstddef>
#include <span>

#include "core/tensor.h"
#include "fusion/constant.h"
#include "fusion/graph.h"

namespace tensor::fusion {

struct Typed {
  DType dtype = DType::boolean;
  bool is_constant = false;
  bool reads_inputs = false;  // whether the values here depend on those of inputs
  Constant value;
  // For an operation that is not constant, with those of its operands that are, as it takes them.
  MapRecipe recipe{{}, DType::boolean, DType::boolean, DType::boolean, 0};
  alignas(double) std::array<decltype(Constant::bytes), kernels::kMaxMapInputs> operands{};
};

// Refuses dtypes and numbers as the operations do one by one.
void assign_types(Isa isa, const Graph& graph, Tensors inputs, std::span<Typed> types);

// For types that were assigned to inputs of the same dtypes and layouts: whether they also had the
// same numbers.
bool has_same_numbers(const Graph& graph, Tensors inputs, std::span<const Typed> types);

// Brings such types up to date. Returns false if the numbers call for other kernels.
bool update_numbers(Isa isa, const Graph& graph, Tensors inputs, std::span<Typed> types);

}  // namespace tensor::fusion
