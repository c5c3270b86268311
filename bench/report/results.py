"""Reads what the parts of scripts/bench print. Each line has fields between tabs:

time     WORK  CASE  CONTENDER  SECONDS
cliff    SERIES  POINT  DESCRIPTION
unmeasured  FUNCTION
version  LIBRARY  VERSION
fact     NAME  VALUE

A contender is libtensor, a peer, or "limit: KIND". Times are only compared within a part.
"""

from dataclasses import dataclass, field
from pathlib import Path

LIMIT_PREFIX = "limit: "


@dataclass
class Row:
    work: str
    case: str
    seconds: dict[str, float] = field(default_factory=dict)

    @property
    def ours(self) -> float:
        return self.seconds["libtensor"]

    @property
    def fastest_peer(self) -> str:
        peers = (name for name in self.seconds if name != "libtensor" and not name.startswith(LIMIT_PREFIX))
        return min(peers, key=self.seconds.__getitem__)

    def ratio(self, peer: str | None = None) -> float:
        """How many times faster we are than a peer, by default the fastest."""
        return self.seconds[peer or self.fastest_peer] / self.ours

    @property
    def limit(self) -> tuple[str, float] | None:
        """The limit's kind, and the share of its speed that we reach."""
        for name in self.seconds:
            if name.startswith(LIMIT_PREFIX):
                return name.removeprefix(LIMIT_PREFIX), self.ratio(name)
        return None


@dataclass
class Part:
    rows: dict[tuple[str, str], Row] = field(default_factory=dict)
    cliffs: list[tuple[str, str, str]] = field(default_factory=list)
    unmeasured: list[str] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)
    facts: dict[str, str] = field(default_factory=dict)

    def of(self, work: str) -> list[Row]:
        return [row for row in self.rows.values() if row.work == work]


Parts = dict[str, Part]


def read(path: Path) -> Part:
    part = Part()
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        match line.split("\t"):
            case ["time", work, case, contender, seconds] if float(seconds) > 0:
                part.rows.setdefault((work, case), Row(work, case)).seconds[contender] = float(seconds)
            case ["cliff", series, point, description]:
                part.cliffs.append((series, point, description))
            case ["unmeasured", function]:
                part.unmeasured.append(function)
            case ["version", library, version]:
                part.versions[library] = version
            case ["fact", name, value]:
                part.facts[name] = value
            case _:
                raise ValueError(f"line {number} of {path} is not a result: {line!r}")
    return part
