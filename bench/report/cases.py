"""Joins what C++ and Python measured into cases, by kind of work."""

from typing import NamedTuple

from results import Parts, Row

# The parts that run the same cases, and their names in the report.
RACES = {"cpp": "C++", "python": "Python"}

GRID = "banded grid"

# In the report's order.
WORKS = [
    "float32 normals",
    "float64 normals",
    "gamma and beta",
    "copying in",
    "broadcast",
    "sum",
    "short rows",
    "transposed operand",
    "sum over a short axis",
    "banded triangular solve",
    GRID,
    "wide triangular band",
    "banded LU solve",
    "banded LU factoring",
    "banded Cholesky factoring",
    "dense LU factoring",
    "dense Cholesky factoring",
    "tridiagonal batch",
    "sparse with dense",
    "sparse with dense, few entries",
    "sparse matmul",
    "sparse sum",
    "sparse from COO",
    "view",
    "short call",
    "fused expression",
    "fused, beside a loop",
    "fused layer norm",
    "fused weighted sum",
    "exp, log, sin",
    "erfc",
    "x ** 3",
    "comparison",
    "strided operands",
    "stack on the last axis",
    "max, argmax",
    "cast to integers",
    "integers // 7",
    "matmul",
    "x.T @ x",
    "small matrix by vector",
    "4 x 4 matrix",
    "FFT",
    "FFT, with FFTW",
    "one short FFT, with FFTW",
    "isin",
    "sort",
]


class Case(NamedTuple):
    """One job, as each part that has it measured it."""

    work: str
    name: str
    rows: dict[str, Row]

    @property
    def first(self) -> Row:
        """C++'s row if there is one, since its time includes no interpreter."""
        return next(iter(self.rows.values()))

    @property
    def worst(self) -> Row:
        """The row of the language in which a peer does best."""
        return min(self.rows.values(), key=Row.ratio)

    def ratio(self) -> float:
        return self.worst.ratio()


def merge(parts: Parts) -> dict[str, list[Case]]:
    """The cases of each work that was measured."""
    works: dict[str, dict[str, Case]] = {work: {} for work in WORKS}
    for name in RACES:
        for row in parts[name].rows.values() if name in parts else ():
            works[row.work].setdefault(row.case, Case(row.work, row.case, {})).rows[name] = row
    return {work: list(cases.values()) for work, cases in works.items() if cases}
