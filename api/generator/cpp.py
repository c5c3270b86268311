"""Writes the C++ enums, result structs and functions, and the members that the written classes include."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from comments import describe, translate
from description import LISTS, NOTICE, Constant, Function, Group, Parameter
from header import WIDTH, wrap
from language import Form, Language, without_prefix
from methods import HANDLES, Argument, Method, Type
from spelling import Spelling

GENERATED = "include/tensor/generated"

TYPES = {"axis": "Int32", "int32": "Int32", "int64": "Int64", "uint64": "UInt64", "double": "Double"}
TYPES |= {"shape": "const Shape&", "int64s": "const Counts&", "axes": "const Axes&", "path": "const Text&"}
TYPES |= {"operand": "Operand", "tensors": "Tensors"}

COMBINE = """\
[[nodiscard]] constexpr {0} operator|({0} a, {0} b) noexcept {{
  return static_cast<{0}>(static_cast<std::uint32_t>(a) | static_cast<std::uint32_t>(b));
}}"""


class Cpp(Language):
    title, key = "C++", "cpp"
    null = "`{}`"

    def method_name(self, name: str) -> str:
        return name.lower()

    def camel(self, name: str) -> str:
        return name.lower()

    def member_name(self, group: Group, constant: Constant) -> str:
        # Flags are used without their type, so they keep their prefixes.
        name = (constant.name if group.kind == "flags" else without_prefix(group, constant)).lower()
        return name + "_" * (name == "bool")

    def in_prose(self, name: str) -> str:
        return f"`{name}`"

    def escape(self, text: str) -> str:
        return text

    def constant_name(self, name: str) -> str:
        kind = next(each for each in self.types.values() if each.member(name))
        return f"{kind.name}::" * (not is_unscoped(kind)) + kind.member(name)

    def owner_by_rule(self, function: Function, parameters: list[Parameter]) -> str:
        if function.family in self.table["homes"]:
            return super().owner_by_rule(function, parameters)
        if function.taking("path"):
            return ""
        owner = super().owner_by_rule(function, parameters)
        return owner if owner in ("sparse", "factor", "rng", "result", "Sparse") else ""

    def forms(self, function: Function, parameters: list[Parameter]) -> list[Form]:
        names = [each.name for each in parameters]
        if function.taking("rng") and names[-1:] == ["result"]:
            return [("{}", ["dtype", "shape", *names[:-1]]), ("fill_{}", ["result", *names[:-1]])]
        return [("{}", names)]

    def spell(self, function: Function, entry: Function | Constant, spelling: Spelling) -> Iterator[Method]:
        """The rule capitalises a name after a prefix."""
        return (replace(each, name=each.name.lower()) for each in super().spell(function, entry, spelling))

    def writing(self, method: Method, into: Function) -> list[Method]:
        """The result follows the operands, and what has a default may follow it."""
        arguments = [replace(each, is_required=False) for each in method.arguments]
        leading = [
            i for i, each in enumerate(arguments) if not each.is_fixed and (each.role in HANDLES or not default(each))
        ]
        after = max((i + 1 for i in leading if arguments[i].parameter is not method.receiver), default=0)
        arguments.insert(after, Argument(into.parameters[-1], "result"))
        return [replace(method, function=into, name=f"{method.name}_into", arguments=arguments)]

    def kind(self, argument: Argument) -> str:
        if argument.type or argument.parameter.group:
            return argument.type or self.type_of(argument.parameter.group).name
        if argument.role == "tensor" and argument.is_optional:
            return "OptionalTensor"
        return TYPES.get(argument.role) or f"const {self.class_of(argument.role)}&"

    def signature(self, method: Method) -> list[str]:
        declared = ["ContextRef context = {}"] if method.function.taking("context") else []
        has_default = True
        for each in reversed(method.declared):
            value = default(each)
            has_default = has_default and bool(value)
            value = self.constant_name(value) if value in self.api.constants else value
            declared.insert(0, f"{self.kind(each)} {each.name}" + f" = {value}" * has_default)
        return declared

    def value(self, method: Method, argument: Argument) -> str:
        name, role = argument.name, argument.role
        if argument.parameter is method.receiver:
            return "raw_"
        if argument.is_fixed and role != "result":
            return f"std::uint32_t{{TSR_{argument.default}}}" if role == "flags" else f"TSR_{argument.default}"
        if role in LISTS:
            return f"{name}.count(), {name}.data()"
        if role in ("enum", "flags") or argument.type:
            kind = argument.parameter.in_c[0][0]
            return f"static_cast<{'std::' * kind.endswith('_t')}{kind}>({name})"
        if role == "operand":
            return name if method.function.name in self.table["via"] else f"{name}.get(context.get())"
        return f"{name}.get()" if role in HANDLES else f"{name}.c_str()" if role == "path" else name

    def passed(self, method: Method, parameter: Parameter) -> str:
        if parameter.role == "context":
            return "context.get()"
        if parameter.role == "flags" and not parameter.flags:
            return "0"
        return " | ".join(self.value(method, each) for each in method.supplying(parameter))

    def returned(self, method: Method) -> str:
        if len(method.results) > 1:
            return method.record
        return self.class_of(method.function.gives or "tensor") if method.function.gives or method.allocates else "void"

    def body(self, method: Method, indent: str) -> list[str]:
        function, kind = method.function, self.returned(method)
        passed = [self.passed(method, each) for each in function.parameters]
        outs = {name: pointer for pointer, name in function.outs if name == "out" or name in method.results}
        passed += [f"&{name}" if name in outs else "nullptr" for _, name in function.outs]
        callee = self.table["via"].get(function.name, f"tsr_{function.name}")
        lines = [f"{indent}{pointer[:-1]} {name} = nullptr;" for name, pointer in outs.items()]
        lines += [f"{indent}Tensor result = empty(dtype, shape, context.get());"] * method.allocates
        lines.append(listing(f"{indent}check({callee}(", passed, "));"))
        if len(outs) > 1:
            return [*lines, listing(f"{indent}return {{", [f"Tensor::adopt({name})" for name in outs], "};")]
        returns = [f"{kind}::adopt({name})" for name in outs] + ["result"] * method.allocates
        return lines + [f"{indent}return {each};" for each in returns]

    def function(self, method: Method) -> str:
        indent, kind = "  " * bool(method.owner), self.returned(method)
        storage = "" if method.receiver else "static " if method.owner else "inline "
        start = f"{indent}{'[[nodiscard]] ' * (kind != 'void')}{storage}{kind} {method.name}("
        is_const = method.receiver is not None and method.receiver.role != "rng"
        head = listing(start, self.signature(method), f"){' const' * is_const} {{")
        return "\n".join(
            [comment(describe(self, method), indent), head, *self.body(method, indent + "  "), f"{indent}}}"]
        )

    def enumeration(self, kind: Type) -> str:
        is_flags = kind.group is not None and not kind.group.has_type
        lines = [comment(translate(self, kind.doc), "")]
        lines.append(f"enum class {kind.name} : std::{'u' * is_flags}int32_t {{  // NOLINT(performance-enum-size)")
        lines += ["  none = 0,"] * is_unscoped(kind)
        for name, each in kind.members.items():
            lines += [comment(translate(self, each.doc), "  ")] * bool(each.doc) + [f"  {name} = TSR_{each.name},"]
        lines += ["};", *[f"using {kind.name}::{name};" for name in kind.members] * is_unscoped(kind)]
        return "\n\n".join(["\n".join(lines), *[COMBINE.format(kind.name)] * (is_flags and len(kind.members) > 1)])

    def structs(self) -> list[str]:
        several = {method.record: method for method in reversed(self.methods) if len(method.results) > 1}
        return [
            "\n".join(
                [f"/// What `{method.name}` returns.", f"struct {record} {{"]
                + [f"  Tensor {name};" for name in method.results.values()]
                + ["};"]
            )
            for record, method in sorted(several.items())
        ]

    def files(self) -> dict[str, str]:
        functions = defaultdict(list)
        for method in self.methods:
            functions[method.owner].append(self.function(method))
        enums = list(map(self.enumeration, self.used_types()))
        needed = ["../factor.hpp", "../sparse.hpp", "../tensors.hpp", "../text.hpp"]
        sources = {
            "enums.hpp": header_file(["../../tensor.h"], enums),
            "results.hpp": header_file(["../dense.hpp"], self.structs()),
            "functions.hpp": header_file(needed, functions.pop("")),
        }
        for owner, members in functions.items():
            sources[f"{'dense' if owner == 'Tensor' else owner.lower()}_members.inc"] = "\n\n".join(members)
        return {f"{GENERATED}/{name}": f"// {NOTICE}\n\n{text}\n" for name, text in sources.items()}


def is_unscoped(kind: Type) -> bool:
    """Whether its members are also names of the namespace."""
    return kind.group is not None and (kind.group.kind == "flags" or kind.group.name == "dtype")


def default(argument: Argument) -> str:
    if argument.is_required:
        return ""
    return argument.default or "{}" * (argument.is_optional or argument.role in ("axes", "flags"))


def comment(text: str, indent: str) -> str:
    return wrap(text, f"{indent}/// ", f"{indent}/// ")


def listing(start: str, items: list[str], end: str) -> str:
    """Items between brackets, on one line or else on lines of their own that break between them."""
    whole = f"{start}{', '.join(items)}{end}"
    if len(whole) <= WIDTH:
        return whole
    indent = " " * (len(start) - len(start.lstrip()) + 4)
    unbroken = ", ".join(item.replace(" ", "\0") for item in items) + end.replace(" ", "\0")
    return f"{start}\n" + wrap(unbroken, indent, indent).replace("\0", " ")


def header_file(includes: list[str], parts: list[str]) -> str:
    included = "\n".join(f'#include "{name}"' for name in includes)
    return "\n\n".join(
        ["#pragma once", "#include <cstdint>", included, "namespace tsr {", *parts, "}  // namespace tsr"]
    )
