"""Writes Go's functions, methods and typed constants, in the form that gofmt gives."""

from collections import defaultdict

from comments import describe, translate, uncapitalised
from description import NOTICE, Constant, Function, Group, Parameter
from header import wrap
from language import Form, Language
from methods import HANDLES, Argument, Method, Type

TYPES = {"operand": "Operand", "tensors": "[]*Tensor", "axis": "int", "int32": "int", "int64": "int", "path": "string"}
TYPES |= {"uint64": "uint64", "double": "float64", "shape": "[]int", "int64s": "[]int", "axes": "[]int"}
SCOPE = ("s", "*Scope")
START = f'// Code {uncapitalised(NOTICE)}\n\npackage tensor\n\nimport "libtensor/tensor/internal/native"'

# For each role, the statement that converts an argument, and what is then passed.
PREPARED = {"tensors": "held, addresses := tensorList({0})", "axes": "axisCount, axisArray := axisList({0})"}
PASSED = {"tensors": "len(addresses), addresses", "axes": "axisCount, axisArray[:]", "enum": "int({0})"}
PASSED |= {"shape": "len({0}), {0}", "int64s": "len({0}), {0}", "int64": "int64({0})", "uint64": "int64({0})"}


class Go(Language):
    title, key = "Go", "go"
    null, has_this = "nil", False

    def member_name(self, group: Group, constant: Constant) -> str:
        return "Op" * (group.kind == "operations") + self.pascal(constant.name)

    def in_prose(self, name: str) -> str:
        return name

    def escape(self, text: str) -> str:
        return text

    def constant_name(self, name: str) -> str:
        return super().constant_name(name).rpartition(".")[2]

    def owner_by_rule(self, function: Function, parameters: list[Parameter]) -> str:
        owner = super().owner_by_rule(function, parameters)
        return owner if owner.islower() else ""

    def forms(self, function: Function, parameters: list[Parameter]) -> list[Form]:
        names = [each.name for each in parameters]
        if function.taking("rng") and names[-1:] == ["result"]:
            return [("{}", ["dtype", *names[:-1], "shape"]), ("{}Into", names)]
        if function.taking("axes") and function.taking("flags"):
            plain = [each for each in parameters if each.role not in ("axes", "flags")]
            options = ["axes as options.Axes: ReduceOptions"]
            options += [f"{flag.name} as options.{self.pascal(flag.name)}" for p in parameters for flag in p.flags]
            required = [each.name for each in plain if each.default is None]
            return [("{}", [*required, "axes"]), ("{}With", [each.name for each in plain] + options)]
        return [("{}", names)]

    def kind(self, argument: Argument) -> str:
        if argument.type or argument.parameter.group:
            return argument.type or "[]" * (argument.role == "flags") + self.type_of(argument.parameter.group).name
        return TYPES.get(argument.role) or f"*{self.class_of(argument.role)}"

    def signature(self, method: Method) -> list[tuple[str, str]]:
        """A list goes last, as a variadic parameter. A call with no operand to take a scope from is given one."""
        pairs = sorted(((each.name, self.kind(each)) for each in method.declared), key=lambda pair: "[]" in pair[1])
        has_scope = method.receiver or any("*" in kind for _, kind in pairs)
        return pairs if has_scope else [SCOPE, *pairs]

    def call_arguments(self, method: Method) -> list[str]:
        return [name for name, _ in self.signature(method)]

    def given(self, argument: Argument) -> str:
        if not argument.is_fixed or argument.role == "result":
            return argument.name + argument.member
        return f"native.TSR_{argument.default}" if argument.default in self.api.constants else argument.default or "nil"

    def flags(self, argument: Argument) -> str:
        value = self.given(argument)
        if argument.flag:
            return f"flagIf({value}, native.TSR_{argument.flag.name})"
        if argument.is_fixed:
            return value if argument.default else "0"
        return f"int({value})" if argument.member else f"combined({value})"

    def passed(self, method: Method, parameter: Parameter) -> str:
        """What the low layer is given for a parameter that is not a handle."""
        if parameter.role == "flags":
            return "|".join(map(self.flags, method.supplying(parameter)))
        value = "context" if parameter.role == "context" else self.given(method.supplying(parameter)[0])
        return PASSED.get(parameter.role, "{0}").format(value)

    def operand(self, argument: Argument) -> str:
        """A handle of a call that may be given numbers, or nothing."""
        value = self.given(argument)
        if argument.is_optional:
            return f"optional({value})" if argument.role == "operand" else f"optionalTensor({value})"
        return value if argument.role in ("tensor", "operand", "result") else f"{value}.ref()"

    def body(self, method: Method) -> list[str]:
        function = method.function
        if helper := self.table["via"].get(function.name):
            values = [self.given(method.supplying(each)[0]) for each in function.parameters[1:]]
            return [f"return {helper}({', '.join(values)})"]
        lists = [method.supplying(each)[0] for each in function.taking(*PREPARED)]
        lines = [PREPARED[each.role].format(self.given(each)) for each in lists]
        handles = {each: method.supplying(each)[0] for each in function.taking(*HANDLES)}
        may_be_numbers = [each for each in method.declared if self.kind(each) == "Operand"]
        if may_be_numbers or any(each.optional for each in handles):
            lines += [f"given := taking({', '.join(map(self.operand, handles.values()))})"]
            lines += ["held, heldCount := given.handles()"]
            operands, addresses = "operands(held[:heldCount])", {each: f"at[{i}]" for i, each in enumerate(handles)}
        else:
            references = [f"{each.name}.ref()" for each in handles.values()]
            operands = f"on({', '.join(references)})"
            if function.taking("tensors"):
                operands = f"append({', '.join(['held', *references])})" if references else "held"
            addresses = {parameter: f"{each.name}.address()" for parameter, each in handles.items()}
        passed = [addresses.get(each) or self.passed(method, each) for each in function.parameters]
        if method.results:
            passed.append(f"{method.wanted}, made[:]")
        call = [f"return native.{method.native.capitalize()}({', '.join(passed)})"]
        if operands.startswith("operands"):
            call = calling("return given.call(context, func(context int64, at addresses) int64", call)
        return lines + self.run(method, operands, call)

    def run(self, method: Method, operands: str, call: list[str]) -> list[str]:
        """Hands the call to the written function that holds its operands and takes over what it makes."""
        function, body = method.function, "func(context int64) int64"
        if method.results:
            results = ", ".join(f"results[{i}]" for i in range(len(method.results)))
            run = calling(f"results := {operands}.tensors(made[:], {body}", call)
            return [f"var made [{len(method.results)}]int", *run, f"return {results}"]
        if function.taking("rng"):
            fill = calling(f"return rng.advance({operands}, {body}", call)
            making = f"return {operands.replace(', result.ref()', '')}.filled(dtype, shape, func(result *Tensor) error"
            return calling(making, fill) if method.allocates else fill
        if function.taking("path"):
            runner = f"s.load{self.class_of(function.gives)}" if function.gives else f"{operands}.save"
            return calling(f"return {runner}(path, {body}", call)
        if function.gives in ("factor", "view_or_copy"):
            return calling(f"return {method.first('tensor').name}.{self.camel(function.gives)}({body}", call)
        if SCOPE in self.signature(method):
            return calling(f"return s.makeTensor({operands}, {body}", call, ", chargeFor")
        return calling(f"return {operands}.{function.gives or 'write'}({body}", call)

    def result(self, method: Method) -> str:
        if len(method.results) > 1:
            return f"({', '.join(method.results.values())} *Tensor)"
        return (
            f"*{self.class_of(method.function.gives or 'tensor')}"
            if method.function.gives or method.allocates
            else "error"
        )

    def function(self, method: Method) -> str:
        declared = [f"{name} {kind}" for name, kind in self.signature(method)]
        declared[-1:] = [last.replace("[]", "...") for last in declared[-1:]]
        receiver = f"({method.receiver.name} *{method.owner}) " if method.receiver else ""
        doc = describe(self, method)
        start = f"func {receiver}{method.name}({', '.join(declared)}) {self.result(method)} {{"
        return "\n".join([comment(f"{method.name} {uncapitalised(doc)}"), start, *indented(self.body(method)), "}"])

    def constants(self, kind: Type) -> str:
        base = "int32" if kind.group and kind.group.has_type else "uint32"
        doc = translate(self, kind.doc)
        parts = [f"{comment(f'{kind.name}: {uncapitalised(doc)}')}\ntype {kind.name} {base}"]
        for name, each in kind.members.items():
            about = comment(f"{name}: {translate(self, each.doc)}") + "\n" if each.doc else ""
            parts.append(f"{about}const {name} {kind.name} = {'native.TSR_' + each.name if each.name else 0}")
        return "\n\n".join(parts)

    def files(self) -> dict[str, str]:
        parts = defaultdict(list, constants=[self.constants(kind) for kind in self.used_types()])
        for method in self.methods:
            parts[method.function.family].append(self.function(method))
        return {f"bindings/go/{name}.gen.go": "\n\n".join([START, *texts]) + "\n" for name, texts in parts.items()}


def comment(text: str) -> str:
    return wrap(text, "// ", "// ")


def indented(lines: list[str]) -> list[str]:
    return [f"\t{line}" for line in lines]


def calling(start: str, body: list[str], rest: str = "") -> list[str]:
    """A call with a function literal among its arguments."""
    return [f"{start} {{", *indented(body), f"}}{rest})"]
