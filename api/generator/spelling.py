"""Reads a spelling: how one language names a method and arranges its arguments. ../README.md has examples."""

import re
from dataclasses import dataclass

from description import DescriptionError

SPELLING = re.compile(r"(?:(\w+)\.)?([\w{}]+)(?:\((.*?)\))?(?: -> (\w*)\((.*)\))?")
ARGUMENT = re.compile(r"(not )?(\w+)(?: as (\w+)(\.\S+?)?)?(?:: (\S+))?(?: (:?)= (\S+))?")


@dataclass
class Spelling:
    """`[owner.]name[(arguments)][ -> [Record](result[ as name], ...)]`, where {} is the name by rule."""

    owner: str | None
    name: str
    arguments: list[str] | None
    record: str
    results: dict[str, str]

    @classmethod
    def read(cls, text: str) -> "Spelling":
        parts = SPELLING.fullmatch(text)
        if not parts:
            raise DescriptionError(f"cannot read '{text}'")
        owner, name, arguments, record, results = parts.groups()
        listed = None if arguments is None else arguments.split(", ") if arguments else []
        return cls(owner, name, listed, record or "", dict(re.findall(r"(\w+)(?: as (\w+))?", results or "")))


@dataclass
class SpelledArgument:
    """`[not ]source[ as name[.member]][: Type][ = default | := value]`, where the source is a parameter or a flag."""

    is_negated: bool
    source: str
    name: str
    member: str
    type: str
    is_fixed: bool
    default: str

    @classmethod
    def read(cls, text: str) -> "SpelledArgument":
        parts = ARGUMENT.fullmatch(text)
        if not parts:
            raise DescriptionError(f"cannot read the argument '{text}'")
        negated, source, name, member, kind, fixed, default = parts.groups("")
        return cls(bool(negated), source, name, member, kind, bool(fixed), default)
