"""Writes Java's public classes. Where a class has members that are written by hand, they are in its base, XBase."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from comments import describe, translate, uncapitalised
from description import NOTICE, ROOT, VIEWS, Constant, Function, Group, Parameter
from header import comment
from language import Form, Language, without_prefix
from methods import HANDLES, Argument, Method, Type

WRITTEN = ROOT / "bindings/java/src/main/java/libtensor"
GENERATED = "bindings/java/src/main/generated/libtensor"

TYPES = {"operand": "Operand", "tensors": "List<? extends Operand>", "axis": "int", "int32": "int", "double": "double"}
TYPES |= {"int64": "long", "uint64": "long", "shape": "long[]", "int64s": "long[]", "axes": "int[]"}
IMPORTS = {"List": "java.util.List", "Objects": "java.util.Objects", "Path": "java.nio.file.Path"}
NUMBERS = ("double", "long")
COMMENT = r"/\*\*(?:(?!\*/).)*\*/"
STATIC_METHOD = re.compile(rf"^(  {COMMENT}\n  public static \S+) (\w+)\(([^)]*)\)([^{{]*)", re.M | re.S)

CODE = """\
  final int code;

  {0}(int code) {{
    this.code = code;
  }}"""

FLAGS = """\
  static int flags({0}[] options) {{
    int flags = 0;
    for ({0} option : options) {{
      flags |= option.code;
    }}
    return flags;
  }}"""

INTO_BODY = """\
try ({held}) {{
      Call.check({direct});
    }} catch (TensorException.OutOfMemory e) {{
      Call.run({call});
    }}
    return {result};"""


class Java(Language):
    title, key = "Java", "java"
    returns_result = True

    def method_name(self, name: str) -> str:
        return uncapitalised(self.pascal(name))

    def member_name(self, group: Group, constant: Constant) -> str:
        return without_prefix(group, constant)

    def in_prose(self, name: str) -> str:
        return f"{{@code {name}}}"

    def forms(self, function: Function, parameters: list[Parameter]) -> list[Form]:
        plain = [each.name for each in parameters if each.role not in ("axes", "flags")]
        flags = [self.flags_by_rule(each) for each in parameters if each.role == "flags"]
        if function.taking("rng") and "result" in plain:
            return [("{}", [*plain[:-1], "dtype", "shape"]), ("{}Into", plain + flags)]
        if not function.taking("axes"):
            return [("{}", plain + flags)]
        required = [each.name for each in parameters if each.name in plain and each.default is None]
        optional = [name for name in plain if name not in required]
        bundled = ["axes as axes.indices: Axes = all()", "flags as axes.flags", *optional] if flags else []
        others = [flag for each in parameters for flag in each.flags if flag.name != "KEEP_DIMS"]
        bundled += [f"{flag.name} = false" for flag in others]
        return [("{}", [*required, "axes"]), ("{}", required + bundled)]

    def flags_by_rule(self, parameter: Parameter) -> str:
        """A choice, a boolean for a flag that stands alone, or else a list of options."""
        if self.choice_of(parameter.flags[0]):
            return self.flag_argument(parameter.flags[0])
        is_alone = len(parameter.flags) == 1 and self.type_of(parameter.group).name not in self.table["types"]
        return f"{parameter.flags[0].name} = false" if is_alone else "flags"

    def is_options(self, argument: Argument) -> bool:
        return argument.role == "flags" and not (argument.type or argument.flag)

    def signature(self, method: Method) -> list[Argument]:
        return sorted(method.declared, key=self.is_options)

    def call_arguments(self, method: Method) -> list[str]:
        return [each.name for each in self.signature(method)]

    def overloads(self, method: Method) -> Iterator[Method]:
        """Java has no defaults, and no type for both a number and a tensor, or a String and a Path."""
        declared = method.declared
        # No form ends just short of an axis, where its last number would be taken for one.
        count = 2 if len(declared) > 1 and declared[-1].role in ("axis", "axes") and declared[-2].default else 1
        if declared and declared[-1].default is not None:
            shorter = method
            for each in declared[-count:]:
                shorter = shorter.changed([each], is_fixed=True, type=each.type, default=each.default)
            yield from self.overloads(shorter)
        if paths := [each for each in method.declared if each.role == "path"]:
            yield from (method.changed(paths, type=kind) for kind in ("String", "Path"))
            return
        operands = [each for each in method.declared if each.role == "operand" and each.type in ("", "long")]
        yield method.changed(operands, type="")
        if method.is_into_form:
            return
        for numbers in (each for count in range(len(operands)) for each in combinations(operands, count + 1)):
            kinds = ["long"] if any(each.type for each in numbers) else NUMBERS
            yield from (method.changed(list(numbers), type=kind) for kind in kinds)

    def declaration(self, argument: Argument, is_last: bool) -> str:
        if argument.type or argument.flag:
            kind = argument.type or "boolean"
        elif argument.parameter.group:
            kind = self.type_of(argument.parameter.group).name + "[]" * (argument.role == "flags")
        else:
            kind = TYPES.get(argument.role) or self.class_of(argument.role)
        return f"{kind.replace('[]', '...') if is_last else kind} {argument.name}"

    def given(self, method: Method, argument: Argument) -> str:
        """The argument's value in Java; an enum's is its code."""
        if argument.is_fixed and argument.default in self.api.constants and not argument.type:
            return f"Native.TSR_{argument.default}"
        if argument.is_fixed:
            value = ".".join(filter(None, [argument.type, argument.default])) or "null"
            value = "result" if argument.role == "result" else value
        else:
            value = "this" if argument.parameter is method.receiver else argument.name
        if argument.member or argument.flag:
            return value + argument.member
        if argument.parameter.group:
            return f"{value}.code"
        return f"Scalar.of({value})" if argument.role == "operand" and argument.type in NUMBERS else value

    def flags(self, method: Method, argument: Argument) -> str:
        if argument.flag:
            flag = f"Native.TSR_{argument.flag.name}"
            if_true, if_false = ("0", flag) if argument.is_negated else (flag, "0")
            if argument.is_fixed:
                return if_true if argument.default == "true" else if_false
            return f"({self.given(method, argument)} ? {if_true} : {if_false})"
        if argument.is_fixed and not argument.default:
            return "0"
        if self.is_options(argument) and not argument.is_fixed and not argument.member:
            return f"{self.type_of(argument.parameter.group).name}.flags({argument.name})"
        return self.given(method, argument)

    def passed(self, method: Method, parameter: Parameter) -> str:
        if parameter.role == "context":
            return "c.context()"
        if parameter.role == "flags":
            return " | ".join(self.flags(method, each) for each in method.supplying(parameter))
        argument = method.supplying(parameter)[0]
        value = self.given(method, argument)
        if parameter.role == "path":
            return f"c.source(FileName.of({value}))" if method.function.gives else f"FileName.of({value}).bytes"
        if parameter.role in (*HANDLES, "tensors"):
            holder = {"operand": "operand", "tensors": "operands"}.get(parameter.role, "use")
            return f"c.{'optional' if argument.is_optional else holder}({value})"
        # Null would stand for all axes.
        is_bare_list = parameter.role == "axes" and not argument.is_fixed and not argument.member
        return f"Objects.requireNonNull({value})" if is_bare_list else value

    def body(self, method: Method) -> tuple[str, str]:
        """The type that it returns, and its statements."""
        function = method.function
        if helper := self.table["via"].get(function.name):
            values = [self.given(method, method.supplying(each)[0]) for each in function.parameters[1:]]
            return "Tensor", f"return {helper}({', '.join(values)});"
        passed = [self.passed(method, each) for each in function.parameters]
        if method.results:
            call = f"Native.{method.native}({', '.join(passed)}, {method.wanted}, out)"
            count = len(method.results)
            start = f"Tensor[] made = Call.tensors({count}, (c, out) -> {call});\n    return"
            made = ", ".join(f"made[{i}]" for i in range(count))
            return (
                ("Tensor", f"{start} {made};")
                if count == 1
                else (method.record, f"{start} new {method.record}({made});")
            )
        call = f"c -> Native.{method.native}({', '.join(passed)})"
        if method.allocates:
            return "Tensor", f"return Tensor.filled(dtype, shape, result -> Call.run({call}));"
        if function.taking("result"):
            return "Tensor", self.into_body(method, passed, call)
        if not function.gives:
            return "void", f"Call.run({call});"
        kind = self.class_of(function.gives)
        if function.gives == "tensor":
            return kind, f"return Call.tensor({call});"
        if function.gives in VIEWS:
            return (
                kind,
                f"return Call.{self.camel(function.gives)}({self.given(method, method.first(*HANDLES))}, {call});",
            )
        if function.gives == "factor":
            return kind, f"return Factor.make({method.first('tensor').name}, {method.fill_rows}, {call});"
        return kind, f"return {kind}.make({call});"

    def into_body(self, method: Method, passed: list[str], call: str) -> str:
        """Where no handle may be a number or null, the first attempt holds them itself and allocates nothing."""
        result = self.given(method, method.first("result"))
        resources, direct = [], []
        for parameter, each in zip(method.function.parameters, passed, strict=True):
            if each == "c.context()":
                begun = "Context.current().beginCall()"
            elif used := re.fullmatch(r"c\.use\((\w+)\)|c\.operand\((this)\)", each):
                begun = f"{used[1] or used[2]}.use()"
            elif each.startswith("c."):
                return f"return Call.into({result}, {call});"
            else:
                direct.append(each)
                continue
            name = f"held{self.pascal(parameter.name)}"
            resources.append(f"Handle {name} = {begun}")
            direct.append(f"{name}.address")
        held = ";\n        ".join(resources)
        return INTO_BODY.format(
            held=held, direct=f"Native.{method.native}({', '.join(direct)})", call=call, result=result
        )

    def method(self, method: Method, owner: str) -> str:
        kind, body = self.body(method)
        arguments = self.signature(method)
        declared = ", ".join(self.declaration(each, each is arguments[-1]) for each in arguments)
        modifiers = "default" if owner == "Operand" else "public" if method.receiver else "public static"
        doc = comment(describe(self, method), indent="  ")
        return f"{doc}\n  {modifiers} {kind} {method.name}({declared}) {{\n    {body}\n  }}"

    def enumeration(self, kind: Type, members: list[str]) -> str:
        constants = []
        for name, each in kind.members.items():
            code = f"Native.TSR_{each.name}" if each.name else "0"
            constants.append(f"{self.javadoc(each.doc or name, '  ')}\n  {name}({code})")
        body = [",\n".join(constants) + ";", CODE.format(kind.name)]
        if kind.group and kind.group.kind == "flags":
            body.append(FLAGS.format(kind.name))
        return block(f"{self.javadoc(kind.doc)}\npublic enum {kind.name}", body + members)

    def javadoc(self, doc: str, indent: str = "") -> str:
        return comment(translate(self, doc), indent=indent)

    def record(self, method: Method) -> str:
        names = method.results.values()
        closes = "".join(f"    {name}.close();\n" for name in names)
        start = (
            f"public record {method.record}({', '.join(f'Tensor {name}' for name in names)}) implements AutoCloseable"
        )
        close = f"  /** Closes each tensor. */\n  @Override\n  public void close() {{\n{closes}  }}"
        return block(f"{comment(describe(self, method).replace('Returns', 'Holds', 1))}\n{start}", [close])

    def class_with_base(self, name: str, entry: dict[str, Any], members: list[str]) -> str:
        """Scala and reflection do not see a base's static methods through its subclass, so they are declared again."""
        base = f"{name}Base"
        sources = {each: (WRITTEN / f"{each}.java").read_text("utf-8") for each in [base, *entry.get("statics", [])]}
        again = [
            f"  {name}({declared}) {{\n    super({names_in(declared)});\n  }}"
            for declared in re.findall(rf"^  {base}\(([^)]*)\)", sources[base], re.M)
        ]
        for owner, source in sources.items():
            for start, called, declared, throws in STATIC_METHOD.findall(source):
                call = f"return {owner}.{called}({names_in(declared)});"
                again.append(f"{start} {called}({declared}){throws}{{\n    {call}\n  }}")
        start = re.findall(rf"^{COMMENT}", sources[base], re.M | re.S)[0]
        start += f'\n@SuppressWarnings("serial")\npublic final class {name} extends {base}'
        start += f" implements {entry['implements']}" if "implements" in entry else ""
        imports = sorted(set(re.findall(r"^import .*\.(?:nio\.\w*Buffer|io\.\w+);\n", "".join(sources.values()), re.M)))
        return "".join([*imports, "\n", block(start, again + members)])

    def owner_class(self, name: str, members: list[str]) -> str:
        entry = self.table["classes"][name]
        if "doc" not in entry:
            return self.class_with_base(name, entry, members)
        doc = self.javadoc(entry["doc"])
        if "permits" in entry:
            return block(f"{doc}\npublic sealed interface {name} permits {entry['permits']}", members)
        fields = [
            f"{self.javadoc(about, '  ')}\n  public static final long {constant} = {value};"
            for constant, value, about in entry.get("constants", [])
        ]
        return block(f"{doc}\npublic final class {name}", [*fields, f"  private {name}() {{}}", *members])

    def files(self) -> dict[str, str]:
        members: dict[str, list[str]] = defaultdict(list)
        sources: dict[str, str] = {}
        for method in self.methods:
            receiver, owner = method.receiver, method.owner
            if receiver and receiver.group:
                owner = self.type_of(receiver.group).name
            elif receiver and receiver.role == "operand" and not method.supplying(receiver)[0].type:
                owner = "Operand"
            members[owner] += [self.method(each, owner) for each in self.overloads(method)]
            if len(method.results) > 1:
                sources.setdefault(method.record, self.record(method))
        sources |= {kind.name: self.enumeration(kind, members.pop(kind.name, [])) for kind in self.used_types()}
        sources |= {name: self.owner_class(name, texts) for name, texts in members.items()}
        return {f"{GENERATED}/{name}.java": source_file(text) for name, text in sources.items()}


def names_in(declared: str) -> str:
    return ", ".join(re.findall(r"(\w+)(?:,|$)", declared))


def block(start: str, members: list[str]) -> str:
    return f"{start} {{\n" + "\n\n".join(members) + "\n}\n"


def source_file(text: str) -> str:
    imports = "".join(f"import {path};\n" for name, path in IMPORTS.items() if re.search(rf"\b{name}[ <.]", text))
    return f"// {NOTICE}\n\npackage libtensor;\n\n{imports}{text}"
