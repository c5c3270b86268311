"""Writes the C# methods, as parts of partial classes, the enums, and the words that a fused lambda may use."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from comments import describe, translate
from description import NOTICE, VIEWS, Constant, Function, Group, Parameter
from header import wrap
from language import Form, Language, without_prefix
from methods import HANDLES, Argument, Method, Type

GENERATED = "bindings/csharp/src/Generated"

TYPES = {"operand": "Operand", "tensors": "IEnumerable<Tensor>", "axis": "int", "int32": "int", "double": "double"}
TYPES |= {"int64": "long", "uint64": "ulong", "axes": "Axes", "path": "string"}
TYPES |= {"shape": "ReadOnlySpan<long>", "int64s": "ReadOnlySpan<long>"}

CHOICE = """\
internal static class {0}Choice
{{
    // Any other value could set another flag.
    public static int Flags(this {0} choice, string name) => choice is {1}
        ? (int)choice
        : throw new InvalidArgumentException($"{{name}} is {{choice}}; it must be one of {2}");
}}"""

VOCABULARY = """\
internal static partial class Vocabulary
{{
    // The name in a program's text of each method of Tensor.
    private static readonly Dictionary<string, string> TensorFunctions = new()
    {{
{0}    }};

    private static readonly Dictionary<string, string> Reductions = new()
    {{
{1}    }};
}}"""


class CSharp(Language):
    title, key = "C#", "csharp"

    def member_name(self, group: Group, constant: Constant) -> str:
        return self.pascal(without_prefix(group, constant))

    def in_prose(self, name: str) -> str:
        return f"<c>{name}</c>"

    def forms(self, function: Function, parameters: list[Parameter]) -> list[Form]:
        spelled = [text for each in parameters for text in list(map(self.flag_argument, each.flags)) or [each.name]]
        spelled = list(dict.fromkeys(spelled))
        if function.taking("rng") and spelled[-1:] == ["result"]:
            return [("{}", ["dtype", "shape", *spelled[:-1]]), ("Fill{}", ["result", *spelled[:-1]])]
        return [("{}", [*spelled, "result as into"] if function.into else spelled)]

    def writing(self, method: Method, into: Function) -> list[Method]:
        return []  # `into` is an argument

    def is_fused(self, method: Method) -> bool:
        groups = [group.name for group in self.api.groups.values() if method.entry in group.constants]
        return any(name in self.api.root["fused"] for name in [method.entry.name, *groups])

    def kind(self, argument: Argument) -> str:
        if argument.type or argument.flag:
            return argument.type or "bool"
        if argument.parameter.group:
            return self.type_of(argument.parameter.group).name
        is_optional = argument.parameter.optional or argument.name == "into"
        return (TYPES.get(argument.role) or self.class_of(argument.role)) + "?" * is_optional

    def default(self, argument: Argument) -> str | None:
        if argument.flag:
            return str(argument.is_negated).lower()
        if self.kind(argument).endswith("?") or argument.role == "axes":
            return "default" if argument.role == "axes" else "null"
        if argument.default and argument.parameter.group:
            kind = self.types[self.kind(argument)]
            return f"{kind.name}.{kind.member(argument.default) or argument.default}"
        return argument.default

    def signature(self, arguments: list[Argument], with_defaults: bool) -> str:
        declared: list[str] = []
        for each in reversed(arguments):
            with_defaults = with_defaults and self.default(each) is not None
            declared.insert(0, f"{self.kind(each)} {each.name}" + f" = {self.default(each)}" * with_defaults)
        return ", ".join(declared)

    def value(self, method: Method, argument: Argument) -> str:
        name, role = "this" if argument.parameter is method.receiver else argument.name, argument.role
        if argument.is_fixed and role != "result":
            fixed = f"TSR_{argument.default}" if argument.default in self.api.constants else argument.default
            return fixed or ("0" if role == "flags" else "default")
        if argument.flag:
            return f"Argument.Flag({'!' * argument.is_negated}{name}, TSR_{argument.flag.name})"
        if role == "flags":
            return f"{name}.Flags(nameof({name}))"
        if role == "tensors":
            return f"Operand.Each({name}, nameof({name}))"
        if self.kind(argument) == "Operand?":
            return f"{name}.GetValueOrDefault()"
        if self.kind(argument) == "long?":
            return f"{name} ?? {argument.default}"
        is_code = role == "enum" and self.kind(argument) != "DType"
        return f"(int){name}" if is_code else f"(long){name}" if self.kind(argument) == "ulong" else name

    def passed(self, method: Method, parameters: list[Parameter]) -> list[str]:
        values = [" | ".join(self.value(method, each) for each in method.supplying(p)) for p in parameters]
        return [value or "Scope.Current" for value in values]

    def body(self, method: Method) -> tuple[str, str]:
        """The type that it returns, and what follows its parameters."""
        function = method.function
        passed = self.passed(method, function.parameters)
        if helper := self.table["via"].get(function.name):
            return "Tensor", f" => {helper}({', '.join(passed[1:])});"
        call = f"{method.native}({', '.join(passed)})"
        if method.results:
            count = len(method.results)
            lines = [f"long* made = stackalloc long[{count}];", f"{call[:-1]}, {method.wanted}, made);"]
            lines.append(f"return ({', '.join(f'new(made[{i}])' for i in range(count))});")
            named = ", ".join(f"Tensor {name[0].upper()}{name[1:]}" for name in method.results.values())
            statements = "".join(f"        {line}\n" for line in lines)
            return f"unsafe ({named})" if count > 1 else "unsafe Tensor", f"\n    {{\n{statements}    }}"
        if method.allocates:
            return "Tensor", f" =>\n        Tensor.Empty(dtype, shape).FilledBy(result => {call});"
        if method.takes_into:
            made = f"tsr_{method.plain.name}({', '.join(passed[:-1])})"
            return "Tensor", f" =>\n        into?.Written({call})\n        ?? new({made});"
        if not function.gives:
            return "void", f" =>\n        {call};"
        if function.gives in (*VIEWS, "factor"):
            more = {"view_or_copy": ", mayBeCopy: true", "factor": f", fillRows: {method.fill_rows}"}
            call += f", {self.value(method, method.first(*HANDLES))}{more.get(function.gives, '')}"
        return self.class_of(function.gives), f" =>\n        new({call});"

    def members(self, method: Method) -> Iterator[str]:
        kind, body = self.body(method)
        start = f"    public {'static ' * (not method.receiver)}{kind} {method.name}"
        arguments, doc = method.declared, self.summary(describe(self, method), "    ")
        if not self.is_fused(method) or not arguments:
            yield f"{doc}\n{start}({self.signature(arguments, True)}){body}"
            return
        # An expression tree cannot leave an argument out, so each shorter call is an overload.
        has_defaults = any(self.default(each) for each in arguments[:-1])
        yield f"{doc}\n{start}({self.signature(arguments, has_defaults)}){body}"
        for count in range(len(arguments) - 1, -1, -1):
            if self.default(arguments[count]) is None or arguments[count].parameter.optional:
                break
            kept, dropped = arguments[:count], arguments[count:]
            values = ", ".join([each.name for each in kept] + [self.default(each) or "" for each in dropped])
            shorter = replace(
                method, function=method.plain, arguments=[a for a in method.arguments if a.name != "into"]
            )
            shorter = shorter.changed(dropped, is_fixed=True)
            doc = self.summary(describe(self, shorter), "    ")
            yield f"{doc}\n{start}({self.signature(kept, False)}) => {method.name}({values});"

    def summary(self, doc: str, indent: str) -> str:
        return wrap(f"<summary>{doc.strip()}</summary>", indent + "/// ", indent + "/// ", 120)

    def enumeration(self, kind: Type) -> Iterator[str]:
        members = []
        for name, each in kind.members.items():
            code = f"TSR_{each.name}" if each.name else "0"
            members.append(f"{self.summary(translate(self, each.doc or name), '    ')}\n    {name} = {code},")
        yield block(f"{self.summary(translate(self, kind.doc), '')}\npublic enum {kind.name}", members)
        if kind.parameter:
            *most, last = kind.members
            pattern = " or ".join(f"{kind.name}.{name}" for name in kind.members)
            yield CHOICE.format(kind.name, pattern, f"{', '.join(most)} and {last}")

    def vocabulary(self) -> str:
        functions: list[str] = []
        reductions: list[str] = []
        for method in filter(self.is_fused, self.methods):
            rows = reductions if method.function.taking("axes") else functions
            rows.append(f'        ["{method.name}"] = "{method.entry.name.lower()}",\n')
        return VOCABULARY.format("".join(functions), "".join(reductions))

    def files(self) -> dict[str, str]:
        members: dict[tuple[str, str], list[str]] = defaultdict(list)
        for method in self.methods:
            members[method.function.family, method.owner] += self.members(method)
        parts = defaultdict(list)
        for (family, owner), texts in members.items():
            parts[self.pascal(family)].append(block(f"partial class {owner}", texts))
        parts["Enums"] = [text for kind in self.used_types() for text in self.enumeration(kind)]
        sources = {name: source_file("LibTensor", texts) for name, texts in parts.items()}
        sources["Vocabulary"] = source_file("LibTensor.Lambdas", [self.vocabulary()])
        return {f"{GENERATED}/{name}.g.cs": text for name, text in sources.items()}


def block(start: str, members: list[str]) -> str:
    return f"{start}\n{{\n" + "\n\n".join(members) + "\n}"


def source_file(namespace: str, parts: list[str]) -> str:
    start = f"// <auto-generated/>\n// {NOTICE}\n\n#nullable enable\n\nnamespace {namespace};"
    return "\n\n".join([start, *parts]) + "\n"
