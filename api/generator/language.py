"""The rules that the bindings share, from a function to the methods and types of one language."""

import html
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from description import ROLES, VIEWS, Api, Constant, DescriptionError, Function, Group, Parameter, listed
from methods import Argument, Method, Type
from spelling import SpelledArgument, Spelling

REGULAR_ROLES = {*ROLES, "enum"} - {"program", "npz", "text"}
REGULAR_RESULTS = ("", "tensor", "tensors", "sparse", "factor", "rng", *VIEWS)

# A method's name, with {} for that of its function, and its arguments.
Form = tuple[str, list[str]]


class Language(ABC):
    """One binding's rules, and the exceptions to them that api/bindings has."""

    title: str
    key: str
    null = "null"
    returns_result = False  # whether a method that writes to a tensor returns it
    has_this = True  # whether a receiver goes without a name

    def __init__(self, api: Api) -> None:
        self.api = api
        self.table = api.read(f"bindings/{self.key}")
        self.spellings = {name: listed(texts) for key, texts in self.table["methods"].items() for name in key.split()}
        try:
            for name in [*self.spellings, *self.table["written"], *self.table["via"]]:
                if name not in [*api.functions, *api.groups, *api.constants]:
                    raise DescriptionError(f"it spells {name}, which is in no family")
            self.methods = [method for function in api.functions.values() for method in self.methods_of(function)]
        except DescriptionError as error:
            raise DescriptionError(f"bindings/{self.key}.toml: {error}") from error

    @abstractmethod
    def files(self) -> dict[str, str]: ...

    @abstractmethod
    def forms(self, function: Function, parameters: list[Parameter]) -> list[Form]:
        """The methods that take these parameters, unless the table says otherwise."""

    @abstractmethod
    def member_name(self, group: Group, constant: Constant) -> str: ...

    @abstractmethod
    def in_prose(self, name: str) -> str:
        """An identifier, marked up for a comment."""

    def method_name(self, name: str) -> str:
        return self.pascal(name)

    def escape(self, text: str) -> str:
        return html.escape(text, quote=False)

    def pascal(self, name: str) -> str:
        return "".join(self.table["words"].get(word, word.capitalize()) for word in name.lower().split("_"))

    def camel(self, name: str) -> str:
        first, *rest = name.lower().split("_")
        return first + self.pascal("_".join(rest))

    def class_of(self, role: str) -> str:
        handle = "tensor" if role in ("operand", "result", "tensors", *VIEWS) else role
        return str(self.table["handles"].get(handle, self.pascal(handle)))

    @cached_property
    def types(self) -> dict[str, Type]:
        """Every type that could be needed. Emitters write those that are."""
        types = {}
        renamed = {entry.get("of") for entry in self.table["types"].values()}
        by_rule = {self.pascal(name): {"of": name} for name in self.api.groups if name not in renamed}
        for name, entry in (by_rule | self.table["types"]).items():
            group = self.api.groups.get(entry.get("of", ""))
            # A member that is no constant has the value 0, and its text is its comment.
            members = {k: self.api.constants.get(v, Constant("", 0, v)) for k, v in entry.get("members", {}).items()}
            if group and not members:
                members = {self.member_name(group, constant): constant for constant in group.constants}
            doc = entry.get("doc") or group and group.doc or "What adjusts a call."
            types[name] = Type(name, doc, members, group, entry.get("parameter", ""))
        return types

    def type_of(self, group: Group | None) -> Type:
        return next(each for each in self.types.values() if each.group is group)

    def choice_of(self, flag: Constant) -> Type | None:
        return next((each for each in self.types.values() if each.parameter and each.member(flag.name)), None)

    def used_types(self) -> list[Type]:
        arguments = [each for method in self.methods for each in method.declared if not each.type and not each.flag]
        used = {self.type_of(each.parameter.group).name for each in arguments if each.parameter.group}
        written = {name for name, entry in self.table["types"].items() if entry.get("written")}
        return [each for name, each in self.types.items() if name in {*used, *self.table["types"]} - written]

    def flag_argument(self, flag: Constant) -> str:
        """A bool for the flag, or the type that chooses between it and others."""
        choice = self.choice_of(flag)
        return f"flags as {choice.parameter}: {choice.name} = {next(iter(choice.members))}" if choice else flag.name

    def methods_of(self, function: Function) -> Iterator[Method]:
        is_twin = any(other.into is function for other in self.api.functions.values())
        if not is_regular(function) or is_twin or function.bindings or function.name in self.table["written"]:
            return
        # A function that runs operations is offered as each of those, and as itself only if the table asks.
        group = next((each for each in self.api.groups.values() if each.of == function.name), None)
        by_rule = self.spellings.get(group.name, ["{}"]) if group else ["{}"]
        entries: list[Function | Constant] = [*group.constants] if group else []
        if not group or function.name in self.spellings:
            entries.append(function)
        for entry in entries:
            spellings = map(Spelling.read, self.spellings.get(entry.name, by_rule))
            methods = [method for spelling in spellings for method in self.spell(function, entry, spelling)]
            yield from methods
            if function.into:
                yield from self.writing(methods[-1], function.into)

    def writing(self, method: Method, into: Function) -> list[Method]:
        """The forms that write to a result, from the last that makes one."""
        result = Argument(into.parameters[-1], "result")
        name = method.name.removesuffix("With") + "Into"
        return [replace(method, function=into, name=name, arguments=[*method.arguments, result])]

    def owner_by_rule(self, function: Function, parameters: list[Parameter]) -> str:
        home = self.table["homes"].get(function.family)
        if parameters[0].role in ("sparse", "factor", "rng"):
            return parameters[0].name
        if home is not None:
            return str(home)
        if function.taking("result"):
            return "result"
        is_constructor = parameters[0].role != "tensor" or function.gives == "sparse"
        return self.class_of(function.gives) if is_constructor else parameters[0].name

    def spell(self, function: Function, entry: Function | Constant, spelling: Spelling) -> Iterator[Method]:
        """The methods that a spelling stands for. Rules supply what it leaves out."""
        operation = function.taking("enum")[:1] if isinstance(entry, Constant) else []
        parameters = [each for each in function.parameters if each.role != "context" and each not in operation]
        owner = spelling.owner or self.owner_by_rule(function, parameters)
        receiver = next((each for each in parameters if each.name == owner), None)
        owner = self.class_of(receiver.role) if receiver else owner
        # A class need not be named again in its methods.
        is_of_class = receiver or owner == self.class_of("sparse")
        stem = re.sub("^(sparse|factor|fill)_", "", entry.name) if is_of_class else entry.name
        results = spelling.results or dict.fromkeys(function.results, "")
        results = {result: public or self.camel(result) for result, public in results.items()}
        offered = [each for each in parameters if each is not receiver and (each.role != "flags" or each.flags)]
        forms = self.forms(function, offered)
        for pattern, texts in forms if spelling.arguments is None else [("{}", spelling.arguments)]:
            name = pattern.format(spelling.name)
            name = name.format(self.method_name(stem) if name.startswith("{}") else self.pascal(stem))
            spelled = list(map(SpelledArgument.read, texts))
            called = function.into if function.into and any(each.source == "result" for each in spelled) else function
            arguments = [self.argument(called, each) for each in spelled]
            arguments += [Argument(each, "", default=entry.name, is_fixed=True) for each in operation]
            supplied = [argument.parameter for argument in arguments]
            arguments += [left_out(function, each, receiver) for each in parameters if each not in supplied]
            record = spelling.record or self.pascal(stem)
            yield Method(called, function, entry, owner, name, receiver, arguments, record, results, spelling.note)

    def argument(self, function: Function, spelled: SpelledArgument) -> Argument:
        sources = {each.name: each for each in function.parameters}
        sources |= {flag.name: each for each in function.parameters for flag in each.flags}
        if function.taking("result"):
            # With these in place of `result`, a method makes the tensor that it fills.
            sources.setdefault("dtype", Parameter("dtype", "enum", group=self.api.groups["dtype"]))
            sources.setdefault("shape", Parameter("shape", "shape"))
        source = spelled.source
        if source not in sources:
            raise DescriptionError(f"'{source}' is no argument of tsr_{function.name}")
        name = spelled.name or self.table["parameters"].get(source, self.camel(source))
        default, flag = spelled.default or sources[source].default, self.api.constants.get(source)
        argument = Argument(sources[source], name, spelled.member, spelled.type, default, spelled.is_fixed, flag)
        return replace(argument, is_negated=spelled.prefix == "not", is_required=spelled.prefix == "required")

    def names(self, entry: Function | Constant) -> list[str]:
        """How users call it: the fullest form of each name, but for those that write to a result."""
        calls = {}
        for method in sorted(self.methods, key=lambda method: len(method.declared)):
            if method.entry is entry and not method.is_into_form:
                name = ".".join(filter(None, [method.receiver.name if method.receiver else method.owner, method.name]))
                calls[name] = f"{name}({', '.join(self.call_arguments(method))})"
        return [*calls.values(), *listed(self.table["written"].get(entry.name, []))]

    def call_arguments(self, method: Method) -> list[str]:
        return [each.name for each in method.declared]

    def constant_name(self, name: str) -> str:
        if name in [status.name for status in self.api.groups["status"].constants]:
            return str(self.table["error"].format(self.pascal(name)))
        kind = next(each for each in self.types.values() if each.member(name))
        return f"{kind.name}.{kind.member(name)}"


def is_regular(function: Function) -> bool:
    """Otherwise each binding offers it by hand."""
    if function.gives == "factor" and not function.taking("tensor"):
        return False  # collectors judge a factor's size by its input's
    has_plain_roles = all(each.role in REGULAR_ROLES for each in function.parameters)
    return has_plain_roles and function.gives in REGULAR_RESULTS and len(function.taking("result")) <= 1


def left_out(function: Function, parameter: Parameter, receiver: Parameter | None) -> Argument:
    if parameter is receiver:
        return Argument(parameter, parameter.name)
    if not (parameter.optional or parameter.default or parameter.role in ("axes", "flags", "result")):
        raise DescriptionError(f"tsr_{function.name} needs `{parameter.name}`")
    return Argument(parameter, parameter.name, default=parameter.default, is_fixed=True)


def without_prefix(group: Group, constant: Constant) -> str:
    """The constant's name without the words that all of its group start with."""
    names = [each.name.split("_")[:-1] for each in group.constants]
    return constant.name.split("_", len(os.path.commonprefix(names)))[-1]
