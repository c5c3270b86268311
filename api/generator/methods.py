"""A binding's public methods and types, as plain records."""

from dataclasses import dataclass, replace
from typing import Any

from description import Constant, Function, Group, Parameter

HANDLES = ("tensor", "operand", "result", "sparse", "factor", "rng")


@dataclass
class Argument:
    """How a method supplies a parameter of its function or, with `flag`, one flag."""

    parameter: Parameter
    name: str
    member: str = ""  # such as ".flags", where one argument of a written type supplies several parameters
    type: str = ""  # unless the role's own
    default: str | None = None
    is_fixed: bool = False  # to `default` or, if that is None, to nothing: no tensor, no flags, all axes
    flag: Constant | None = None
    is_negated: bool = False
    is_required: bool = False  # although its parameter is optional

    @property
    def role(self) -> str:
        return self.parameter.role

    @property
    def is_optional(self) -> bool:
        return self.parameter.optional and not self.is_required


@dataclass
class Method:
    function: Function  # what it calls: `plain`, or its `_into` twin
    plain: Function
    entry: Function | Constant  # what it offers: the function, or one of its operations
    owner: str
    name: str
    receiver: Parameter | None
    arguments: list[Argument]
    record: str  # the type of several results
    results: dict[str, str]  # the public names of those wanted
    note: str  # what its comment adds to its function's

    @property
    def declared(self) -> list[Argument]:
        """The arguments in its signature."""
        given = [each for each in self.arguments if not each.is_fixed and each.parameter is not self.receiver]
        return [each for i, each in enumerate(given) if each.name not in [other.name for other in given[:i]]]

    @property
    def takes_into(self) -> bool:
        """Whether writing to a result is an option, as in C#."""
        return any(each.name == "into" for each in self.declared)

    @property
    def is_into_form(self) -> bool:
        return self.function is self.plain.into and not self.takes_into

    @property
    def allocates(self) -> bool:
        """Whether it makes the tensor that its function fills."""
        return any(each.role == "result" and each.is_fixed for each in self.arguments)

    @property
    def fill_rows(self) -> str:
        """How many rows a factor may have beyond its input's, for a collector to reckon with."""
        return "below" if any(each.name == "below" for each in self.declared) else "0"

    @property
    def wanted(self) -> int:
        return sum(1 << i for i, name in enumerate(self.function.results) if name in self.results)

    @property
    def native(self) -> str:
        return f"{'shim' if self.results else 'tsr'}_{self.function.name}"

    def changed(self, chosen: list[Argument], **changes: Any) -> "Method":
        names = [each.name for each in chosen]
        return replace(self, arguments=[replace(a, **changes) if a.name in names else a for a in self.arguments])

    def supplying(self, parameter: Parameter) -> list[Argument]:
        return [each for each in self.arguments if each.parameter is parameter]

    def first(self, *roles: str) -> Argument:
        return self.supplying(self.function.taking(*roles)[0])[0]


@dataclass
class Type:
    """An enum of the language: a group's constants, or a choice between flags."""

    name: str
    doc: str
    members: dict[str, Constant]
    group: Group | None
    parameter: str = ""  # what an argument of a choice is called

    def member(self, constant: str) -> str:
        return next((name for name, each in self.members.items() if each.name == constant), "")
