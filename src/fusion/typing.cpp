#include "fusion/typing.h"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "ops/reduce.h"

namespace tensor::fusion {
namespace {

using Kind = Term::Kind;

bool has_one_value(const View& x) {
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (x.shape[axis] == 0 || (x.shape[axis] > 1 && x.strides[axis] != 0)) return false;
  }
  return true;
}

void set_constant(Typed& typed, const Constant& value) {
  typed.dtype = value.dtype;
  typed.is_constant = true;
  typed.value = value;
}

void type_part(const Typed& whole, bool imaginary, Typed& typed) {
  const DType dtype = typed.dtype = component_of(whole.dtype);
  const bool is_number = whole.value.is_number;
  if (imaginary && !is_complex(whole.dtype)) {
    set_constant(typed, {dtype, Constant().bytes.data(), is_number});
  } else if (whole.is_constant && !is_complex(whole.dtype)) {
    set_constant(typed, whole.value);
  } else if (whole.is_constant) {
    set_constant(typed,
                 {dtype, whole.value.bytes.data() + (imaginary ? size_of(dtype) : 0), is_number});
  }
}

template <class Real>
bool is_two(const MapRecipe& recipe, const std::byte* exponent) {
  return recipe.takes == dtype_of<Real>() && *reinterpret_cast<const Real*>(exponent) == 2;
}

void type_operation(Isa isa, const Term& term, std::span<const Typed> types, Typed& typed) {
  SmallVector<Constant, kernels::kMaxMapInputs> constants;
  SmallVector<MapOperand, kernels::kMaxMapInputs> kinds;
  for (const NodeId id : term.inputs()) {
    const Typed& operand = types[id];
    if (operand.is_constant) constants.push_back(operand.value);
    kinds.push_back(operand.is_constant ? operand.value.operand() : MapOperand{operand.dtype});
  }
  if (constants.size() == kinds.size()) return set_constant(typed, fold(isa, term, constants));

  const ResolvedMap map = resolve(isa, term, kinds);
  MapRecipe& recipe = typed.recipe = map.recipe;
  typed.dtype = recipe.rounds_to;
  for (size_t i = 0; i < kinds.size(); ++i) {
    const Typed& operand = types[term.operands[i]];
    if (!operand.is_constant) continue;
    const DType takes = recipe.takes_at(i);
    std::byte* taken = typed.operands[i].data();
    typed.operands[i] = kinds[i].is_number() ? Constant(takes, map.number(i).data, false).bytes
                                             : operand.value.as(isa, takes).bytes;
    if (i + 1 < kinds.size()) continue;
    if (recipe.check != nullptr) recipe.check(isa, {taken, takes, {}, {}});
    // The kernel would find this out for itself, but the machine has no power.
    if (recipe.operation == TSR_POW &&
        (is_two<float>(recipe, taken) || is_two<double>(recipe, taken))) {
      recipe = unary_recipe(isa, TSR_SQUARE, takes);
      recipe.rounds_to = typed.dtype;
    }
  }
}

void type_node(Isa isa, const Graph& graph, NodeId id, Tensors inputs, std::span<Typed> types) {
  const Node& node = graph.nodes()[id];
  Typed& typed = types[id];
  const Typed& first = types[node.operands[0]];
  switch (node.kind) {
    case Kind::input: {
      const Tensor& x = *inputs[node.code];
      typed.dtype = x.dtype;
      typed.reads_inputs = has_one_value(x);
      if (typed.reads_inputs) set_constant(typed, {x.dtype, x.data, x.is_number()});
      return;
    }
    case Kind::number:
      return set_constant(typed, {static_cast<DType>(node.code), node.number.data(), true});
    case Kind::real:
    case Kind::imag:
      return type_part(first, node.kind == Kind::imag, typed);
    case Kind::cast:
      typed.dtype = static_cast<DType>(node.code);
      if (first.is_constant) set_constant(typed, first.value.as(isa, typed.dtype));
      return;
    case Kind::reduce:
      typed.dtype = reduced_dtype(graph.reduction_of(id).op, first.dtype);
      return;
    default:
      return type_operation(isa, node, types, typed);
  }
}

void type_or_refuse(Isa isa, const Graph& graph, NodeId id, Tensors inputs,
                    std::span<Typed> types) {
  try {
    type_node(isa, graph, id, inputs, types);
  } catch (const Error& error) {
    const Node& node = graph.nodes()[id];
    const bool may_mean_power =
        node.is_operator && node.code == TSR_BITWISE_XOR && error.status() == TSR_UNSUPPORTED_DTYPE;
    fail(error.status(), node.place, ": ", error.what(),
         may_mean_power ? "; a power is written **" : "");
  }
}

// All that a plan takes from a node's type.
auto choices_in(const Typed& typed) {
  const MapRecipe& recipe = typed.recipe;
  return std::tuple(typed.dtype, recipe.operation, recipe.first_takes, recipe.takes, recipe.gives);
}

}  // namespace

void assign_types(Isa isa, const Graph& graph, Tensors inputs, std::span<Typed> types) {
  for (size_t id = 0; id < types.size(); ++id) {
    if (!graph.is_live(id)) continue;
    for (const NodeId input : graph.nodes()[id].inputs())
      types[id].reads_inputs |= types[input].is_constant && types[input].reads_inputs;
    type_or_refuse(isa, graph, id, inputs, types);
  }
}

bool has_same_numbers(const Graph& graph, Tensors inputs, std::span<const Typed> types) {
  for (size_t id = 0; id < types.size(); ++id) {
    const Node& node = graph.nodes()[id];
    if (!types[id].reads_inputs || node.kind != Kind::input) continue;
    const Tensor& x = *inputs[node.code];
    if (std::memcmp(x.data, types[id].value.bytes.data(), x.element_size()) != 0) return false;
  }
  return true;
}

bool update_numbers(Isa isa, const Graph& graph, Tensors inputs, std::span<Typed> types) {
  for (size_t id = 0; id < types.size(); ++id) {
    if (!types[id].reads_inputs) continue;
    const auto planned = choices_in(types[id]);
    type_or_refuse(isa, graph, id, inputs, types);
    if (choices_in(types[id]) != planned) return false;
  }
  return true;
}

}  // namespace tensor::fusion
