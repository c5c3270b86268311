"""Writes calls as a user of each binding would. It takes signatures from the generator, and nothing of the bodies."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cpp import Cpp, default
from csharp import CSharp
from description import Function, Parameter
from golang import Go
from java import Java
from library import API
from methods import Argument, Method
from notation import Fixture, Operand, Values

# The bools that are true when their flag is off.
OPPOSITES = {("allowCopy", "NO_COPY"), ("endpoint", "LINSPACE_NO_ENDPOINT")}


class Inexpressible(Exception):
    """The method has no way to take these values."""


class Dialect(ABC):
    """`inputs` collects what a call reads, so that its text has only `load(i)` and serves for every filling."""

    rules: Any
    source: str  # the program, which has a line for the calls
    call: str
    variable = "var {} = {}"
    rng: str
    long = "{}L"

    def __init__(self) -> None:
        self.language = language = self.rules(API)
        self.types = [*language.used_types(), language.type_of(API.groups["dtype"])]
        self.methods = [form for method in language.methods for form in self.forms(method)]
        self.inputs: list[Operand | Fixture] = []

    def forms(self, method: Method) -> Iterator[Method]:
        yield method

    @abstractmethod
    def arguments(self, method: Method, values: Values) -> list[str]: ...

    @abstractmethod
    def shown(self, method: Method, call: str) -> str:
        """Statements that show what the call returns."""

    def returns_result(self, method: Method) -> bool:
        return method.allocates

    def takes_numbers(self, method: Method, argument: Argument) -> bool:
        """Whether a number can stand for this operand, in the same method."""
        return not argument.type and argument.parameter is not method.receiver

    def meaning(self, argument: Argument, function: Function) -> str:
        """The parameter that a user takes an argument for: that of its name, whatever the spelling says."""
        named = (each for each in function.parameters if each.name.replace("_", "") == argument.name.lower())
        return str(next(named, argument.parameter).name)

    def flags_of(self, argument: Argument) -> set[str]:
        """Those that it can set."""
        choice = self.language.types.get(argument.type)
        flags = [argument.flag] if argument.flag else argument.parameter.flags
        return {flag.name for flag in flags if not choice or choice.member(flag.name)}

    def constant(self, name: str) -> str:
        kind = next(each for each in self.types if each.member(name))
        return f"{kind.name}.{kind.member(name)}"

    def value(self, method: Method, argument: Argument, values: Values) -> str:
        """A single value or, with commas between them, the items of a list."""
        value = values[self.meaning(argument, method.function)]
        if argument.flag:
            return str((argument.flag.name in value) != ((argument.name, argument.flag.name) in OPPOSITES)).lower()
        if argument.role == "flags":
            flags = sorted(value & self.flags_of(argument))
            if choice := self.language.types.get(argument.type):
                if len(flags) > 1:
                    raise Inexpressible
                none = next(name for name, each in choice.members.items() if not each.name)
                return f"{choice.name}.{choice.member(flags[0]) if flags else none}"
            return ", ".join(map(self.constant, flags))
        if argument.role == "enum":
            # Java has one member for constants of equal value.
            members = self.language.type_of(argument.parameter.group).members.values()
            same = [each.name for each in members if each.value == API.constants[value].value]
            return self.constant(value if value in same else same[0])
        if argument.role == "axes" or isinstance(value, list):
            return ", ".join(self.item(argument, each) for each in value or [])
        return self.item(argument, value)

    def item(self, argument: Argument, value: Any) -> str:
        if value is None:
            return str(self.language.null)
        if isinstance(value, Operand) or isinstance(value, Fixture) and argument.role == "path":
            self.inputs.append(value)
            return f"{'file' if argument.role == 'path' else 'load'}({len(self.inputs) - 1})"
        if isinstance(value, Fixture):
            if value.function.name == "rng_create":
                return self.rng.format(**value.values)
            makers = [each for each in self.methods if each.function is value.function]
            return self.expression(max(makers, key=lambda each: len(each.declared)), value.values)
        if isinstance(value, str):
            return "saved" if argument.role == "path" else value
        if argument.role == "double" or isinstance(value, float):
            return str(float(value))
        if argument.type == "ulong" or argument.role == "uint64":
            return str(value % 2**64)
        return str(value) if argument.role in ("axis", "axes", "int32") else self.long.format(value)

    def expression(self, method: Method, values: Values) -> str:
        owner = self.value(method, method.supplying(method.receiver)[0], values) if method.receiver else method.owner
        return f"{owner}{'.' * bool(owner)}{method.name}({', '.join(filter(None, self.arguments(method, values)))})"

    def statements(self, method: Method, values: Values) -> str:
        """Makes the call, and shows first what it returns and then what it changes."""
        self.inputs = []
        named = {each.name: method.supplying(each)[0] for each in changed_by(method, values)}
        before = [self.variable.format(name, self.item(each, values[name])) for name, each in named.items()]
        call = self.shown(method, self.expression(method, values | {name: name for name in named}))
        return "; ".join([*before, call, *(f"show({name})" for name in named)])


def changed_by(method: Method, values: Values) -> list[Parameter]:
    """What a call writes to."""
    roles = ["rng", *["result"] * (not method.allocates), *["path"] * (not method.function.gives)]
    return [each for each in method.function.taking(*roles) if values[each.name] is not None]


class CppDialect(Dialect):
    rules, source, call, rng = (
        Cpp,
        "examples.cpp",
        "case __LINE__ - kFirstCall: {{ {}; }} break;",
        "Rng({seed}, {stream})",
    )
    variable, long = "auto {} = {}", "{}"

    def forms(self, method: Method) -> Iterator[Method]:
        """The whole call, and those that leave out default arguments."""
        yield method
        if method.declared and default(last := method.declared[-1]):
            arguments = [each for each in method.arguments if each is not last]
            yield from self.forms(replace(method, arguments=arguments))

    def constant(self, name: str) -> str:
        return f"tsr::{self.language.constant_name(name)}"

    def arguments(self, method: Method, values: Values) -> list[str]:
        return [self.argument(method, each, values) for each in method.declared]

    def argument(self, method: Method, argument: Argument, values: Values) -> str:
        text, value = self.value(method, argument, values), values[self.meaning(argument, method.function)]
        if argument.role == "flags":
            return text.replace(", ", " | ") or f"{self.language.kind(argument)}{{}}"
        if argument.type == "UInt64":
            return f"{value % 2**64}U"
        if argument.role == "axes" and value == []:
            return "std::span<int>()"
        return f"{{{text}}}" if isinstance(value, list) else "{}" if value is None else text

    def expression(self, method: Method, values: Values) -> str:
        call = super().expression(method, values)
        return call if method.receiver else f"tsr::{call.replace('.', '::', bool(method.owner))}"

    def shown(self, method: Method, call: str) -> str:
        if len(method.results) > 1:
            return "; ".join([f"auto made = {call}", *(f"show(made.{name})" for name in method.results.values())])
        return f"show({call})" if method.function.gives or method.allocates else call


class JavaDialect(Dialect):
    rules, source, call, rng = Java, "Examples.java", "() -> {{ {}; }},", "Rng.seeded({seed}, {stream})"

    def forms(self, method: Method) -> Iterator[Method]:
        yield from self.language.overloads(method)

    def returns_result(self, method: Method) -> bool:
        return bool(method.function.taking("result"))

    def takes_numbers(self, method: Method, argument: Argument) -> bool:
        return False

    def arguments(self, method: Method, values: Values) -> list[str]:
        signature = self.language.signature(method)
        return [self.argument(method, each, values, each is signature[-1]) for each in signature]

    def argument(self, method: Method, argument: Argument, values: Values, is_last: bool) -> str:
        flags = values.get("flags", ())
        if argument.type == "SortOrder":
            is_descending = "SMALLEST" not in flags if method.plain.name == "top_k" else "DESCENDING" in flags
            return f"SortOrder.{'DE' if is_descending else 'A'}SCENDING"
        text, kind = (
            self.value(method, argument, values),
            self.language.declaration(argument, is_last).rpartition(" ")[0],
        )
        if kind == "Axes":
            axes = "Axes.all()" if values[argument.parameter.name] is None else f"Axes.of({text})"
            return axes + "".join(f".{self.language.camel(flag)}()" for flag in sorted(flags))
        if text == "null":
            return f"({kind}) null"
        if kind.endswith("[]"):
            return f"new {kind} {{{text}}}"
        return f"{kind.partition('<')[0]}.of({text})" if kind.startswith(("List", "Path")) else text

    def shown(self, method: Method, call: str) -> str:
        if len(method.results) > 1:
            return "; ".join([f"var made = {call}", *(f"show(made.{name}())" for name in method.results.values())])
        return f"show({call})" if method.function.gives or self.returns_result(method) else call


class CSharpDialect(Dialect):
    rules, source, call, rng = CSharp, "Examples.cs", "() => {{ {}; }},", "new Rng({seed}, {stream})"

    def forms(self, method: Method) -> Iterator[Method]:
        """The whole call, and those that leave out optional arguments."""
        yield method
        if method.takes_into:
            arguments = [each for each in method.arguments if each.name != "into"]
            yield from self.forms(replace(method, function=method.plain, arguments=arguments))
        elif method.declared and self.language.default(last := method.declared[-1]) is not None:
            yield from self.forms(replace(method, arguments=[each for each in method.arguments if each is not last]))

    def returns_result(self, method: Method) -> bool:
        return method.allocates or method.takes_into

    def arguments(self, method: Method, values: Values) -> list[str]:
        return [self.argument(method, each, values) for each in method.declared]

    def argument(self, method: Method, argument: Argument, values: Values) -> str:
        text, value = self.value(method, argument, values), values[argument.parameter.name]
        if argument.role == "flags":
            return f"{argument.name}: {text}"  # it may follow an `into` that is left out
        if argument.role == "axes":
            return "Axes.All" if value is None else f"Axes.Of([{text}])"
        return f"[{text}]" if isinstance(value, list) else text + "UL" * (self.language.kind(argument) == "ulong")

    def shown(self, method: Method, call: str) -> str:
        if len(method.results) > 1:
            names = [name[0].upper() + name[1:] for name in method.results.values()]
            return "; ".join([f"var made = {call}", *(f"show(made.{name})" for name in names)])
        return f"show({call})" if method.function.gives or self.returns_result(method) else call


class GoDialect(Dialect):
    rules, source, call, rng = Go, "examples.go", "func() {{ {} }},", "NewRngStream(scope, {seed}, {stream})"
    variable, long = "{} := {}", "{}"

    def constant(self, name: str) -> str:
        return super().constant(name).partition(".")[2]

    def arguments(self, method: Method, values: Values) -> list[str]:
        return [self.argument(method, name, kind, values) for name, kind in self.language.signature(method)]

    def argument(self, method: Method, name: str, kind: str, values: Values) -> str:
        parts = [each for each in method.arguments if each.name == name and not each.is_fixed]
        if not parts:
            return "scope"
        if kind == "Interval":
            bounds, flags = [values["low"], values["high"]], values["flags"]
            bounds = [f"uint64({each % 2**64})" if "UNSIGNED_BOUNDS" in flags else str(each) for each in bounds]
            return f"{'Inclusive' if 'INCLUSIVE' in flags else 'HalfOpen'}({', '.join(bounds)})"
        if parts[0].member:
            return f"{kind}{{{', '.join(filter(None, (self.field(method, each, values) for each in parts)))}}}"
        return self.value(method, parts[0], values)

    def field(self, method: Method, argument: Argument, values: Values) -> str:
        """A struct leaves out a field that has its default, unless that is a bool."""
        text, value = self.value(method, argument, values), values[argument.parameter.name]
        if argument.role == "flags" and not argument.flag and len(value) > 1:
            raise Inexpressible
        if value is None or not text or text == argument.parameter.default:
            return ""
        name = argument.member.strip(".()")
        return f"{name[0].upper()}{name[1:]}: " + (f"[]int{{{text}}}" if isinstance(value, list) else text)

    def shown(self, method: Method, call: str) -> str:
        return f"show({call})"


DIALECTS: dict[str, type[Dialect]] = {"cpp": CppDialect, "java": JavaDialect, "csharp": CSharpDialect, "go": GoDialect}
