"""Reads a spelling: how one language names a method and arranges its arguments. ../README.md has examples."""

import re
from dataclasses import dataclass

from description import DescriptionError

SPELLING = re.compile(r"(?:(\w+)\.)?([\w{}]+)(?:\((.*?)\))?(?: -> (\w*)\((.*?)\))?(?: # (.*))?")
ARGUMENT = re.compile(r"(not |required )?(\w+)(?: as (\w+)(\.\S+?)?)?(?:: (\S+))?(?: (:?)= (\S+))?")


@dataclass
class Spelling:
    """`[owner.]name[(arguments)][ -> [Record](result[ as name], ...)][ # note]`, where {} is the name by rule."""

    owner: str | None
    name: str
    arguments: list[str] | None
    record: str
    results: dict[str, str]
    note: str

    @classmethod
    def read(cls, text: str) -> "Spelling":
        parts = SPELLING.fullmatch(text)
        if not parts:
            raise DescriptionError(f"cannot read '{text}'")
        owner, name, arguments, record, results, note = parts.groups()
        listed = None if arguments is None else arguments.split(", ") if arguments else []
        named = dict(re.findall(r"(\w+)(?: as (\w+))?", results or ""))
        return cls(owner, name, listed, record or "", named, note or "")


@dataclass
class SpelledArgument:
    """`[not |required ]source[ as name[.member]][: Type][ = default | := value]`, of a parameter or a flag."""

    prefix: str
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
        prefix, source, name, member, kind, fixed, default = parts.groups("")
        return cls(prefix.strip(), source, name, member, kind, bool(fixed), default)
