"""Writes the declarations that SWIG wraps. They are the header's, with the roles that typemaps need."""

from description import NOTICE, Api, Function, Parameter
from header import enumeration, handles, parameter_list

START = """\
/* A tensor's role, as a type that a language's typemaps may treat in its own way. */
%inline %{
typedef tsr_tensor optional_tensor;
typedef tsr_tensor required_operand;
typedef tsr_tensor optional_operand;
%}"""
TYPES = {
    ("tensor", True): "optional_tensor",
    ("operand", False): "required_operand",
    ("operand", True): "optional_operand",
}

# Bit i of `wanted` asks for result i. The handles of those wanted go to `facts`, in order.
SEVERAL_RESULTS = """\
%inline %{{
static tsr_error* shim_{name}({parameters}, uint32_t wanted, int64_t* facts) {{
  tsr_tensor* made[{count}] = {{NULL}};
  tsr_error* error = tsr_{name}({arguments});
  for (int i = 0; i < {count}; ++i) {{
    if (wanted >> i & 1) *facts++ = (intptr_t)made[i];
  }}
  return error;
}}
%}}"""


def by_role(parameter: Parameter) -> list[tuple[str, str]]:
    kind = TYPES.get((parameter.role, parameter.optional))
    return [(f"const {kind}*", parameter.name)] if kind else parameter.in_c


def wrapped(function: Function) -> str:
    pairs = [pair for parameter in function.parameters for pair in by_role(parameter)]
    if not function.results:
        return f"{function.returns} tsr_{function.name}({parameter_list(pairs + function.outs)});"
    count = len(function.results)
    arguments = [name for _, name in pairs] + [f"wanted & {1 << i} ? &made[{i}] : NULL" for i in range(count)]
    parameters = parameter_list(pairs)
    return SEVERAL_RESULTS.format(
        name=function.name, parameters=parameters, count=count, arguments=", ".join(arguments)
    )


def files(api: Api) -> dict[str, str]:
    lists = {
        f'TENSOR_{"TENSORS" if each.role == "tensors" else "INT64S"}(({parameter_list(each.in_c)}), "{each.name}")'
        for function in api.table
        for each in function.taking("shape", "int64s", "tensors")
    }
    parts = [f"/* {NOTICE} */", handles(api), START, "\n".join(sorted(lists)), *map(enumeration, api.groups.values())]
    parts.append("\n".join(wrapped(function) for function in api.table if not function.bindings))
    return {"bindings/swig/api.i": "\n\n".join(parts) + "\n"}
