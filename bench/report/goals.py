"""Each kind of work, in the report's order, and how many times faster than its peers it aims to be."""

from typing import NamedTuple

from results import Parts, Row

# The parts that goals apply to, and their names in the report.
RACES = {"cpp": "C++", "python": "Python"}

# Its goal is for the geometric mean, and no cell may lose.
GRID = "banded grid"


class Goal(NamedTuple):
    ratio: float
    # The peer that the ratio is to, if not the fastest.
    peer: str | None = None
    # The least share of the hardware's limit.
    share: float = 0


GRID_GOAL = Goal(3)
GOALS: dict[str, Goal | None] = {
    "float32 normals": Goal(4),
    "float64 normals": Goal(3),
    "copying in": None,
    "broadcast": Goal(1, share=0.9),
    "sum": Goal(1, share=0.9),
    "short rows": Goal(4),
    "transposed operand": Goal(3),
    "sum over a short axis": Goal(8),
    "banded triangular solve": Goal(2.5),
    GRID: GRID_GOAL,
    "wide triangular band": None,
    "banded LU solve": Goal(4),
    "banded LU factoring": Goal(1),
    "banded Cholesky factoring": Goal(1),
    "dense Cholesky factoring": None,
    "tridiagonal batch": Goal(5),
    "sparse with dense": Goal(3),
    "sparse with dense, few entries": Goal(10, "libtorch"),
    "sparse matmul": None,
    "sparse sum": None,
    "view": Goal(3, "libtorch"),
    "16-element add": Goal(5, "libtorch"),
    "fused expression": Goal(2.5),
    "exp, log, sin": Goal(1.1),
    "matmul": Goal(1),
    "FFT": Goal(1.2),
}


class Case(NamedTuple):
    """One job, as each part that has it measured it."""

    work: str
    name: str
    rows: dict[str, Row]

    def ratio(self, peer: str | None = None) -> float:
        """The lesser of C++'s and Python's."""
        return min(row.ratio(peer) for row in self.rows.values())

    def meets(self, goal: Goal) -> bool:
        """Judges the figures as the report prints them."""
        shares = [row.limit[1] for row in self.rows.values() if row.limit]
        return round(self.ratio(goal.peer), 2) >= goal.ratio and all(round(share, 2) >= goal.share for share in shares)


def merge(parts: Parts) -> dict[str, list[Case]]:
    """The cases of each work that was measured."""
    works: dict[str, dict[str, Case]] = {work: {} for work in GOALS}
    for name in RACES:
        for row in parts[name].rows.values() if name in parts else ():
            works[row.work].setdefault(row.case, Case(row.work, row.case, {})).rows[name] = row
    return {work: list(cases.values()) for work, cases in works.items() if cases}
