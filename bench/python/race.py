"""A row of the comparison: how its answers are checked, and how its contenders are timed."""

import math
import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]

# These have the values, and the reasons, of their namesakes in bench/cpp.
TURN_SECONDS = 0.002
LONG_CALL_SECONDS = 0.01
SETTLING_SECONDS = 0.0015
STANDARD_ERRORS = 5


class Contender(NamedTuple):
    call: Callable[[], Any]
    # Turns what the call returned into an array.
    read: Callable[[Any], Array] = np.asarray


@dataclass
class Race:
    ours: Contender
    peers: dict[str, Contender]
    # The array that all contenders write to, if they do not make their own.
    result: Array | None = None
    # Generators cannot agree on values, so each must give the moments of a standard normal.
    draws_normals: bool = False
    # For other distributions, the function that makes their values standard normal.
    normalise: Callable[[Array], Array] = np.asarray

    @property
    def field(self) -> dict[str, Contender]:
        return {"libtensor": self.ours, **self.peers}

    def check(self) -> None:
        expected = self._answer(self.ours)
        for name, contender in self.field.items():
            answer = self._answer(contender)
            if self.draws_normals and not looks_normal(self.normalise(answer)):
                raise ValueError(f"{name}'s values do not follow the distribution")
            if not self.draws_normals and not agree(expected, answer):
                raise ValueError(f"{name} and libtensor give different answers")

    def best_seconds(self, rounds: int, threads: int) -> dict[str, float]:
        """The contenders take short turns, in a new order each round, and each keeps its best time."""
        best = {name: seconds_each(contender.call, 1) for name, contender in self.field.items()}
        field, order = list(self.field.items()), random.Random(0)
        for _ in range(rounds):
            for name, (call, _read) in order.sample(field, len(field)):
                if threads > 1:
                    time.sleep(SETTLING_SECONDS)
                repeats = math.ceil(TURN_SECONDS / best[name])
                if best[name] < LONG_CALL_SECONDS:
                    seconds_each(call, repeats + 1)
                best[name] = min(best[name], seconds_each(call, repeats))
        return best

    def _answer(self, contender: Contender) -> Array:
        if self.result is not None:
            self.result.fill(np.nan)
        return np.array(contender.read(contender.call()))


class Row(NamedTuple):
    """`work` is listed in bench/report/cases.py. The report joins rows of one name from C++ and Python."""

    work: str
    name: str
    prepare: Callable[[], Race]


def seconds_each(call: Callable[[], object], repeats: int) -> float:
    start = time.perf_counter()
    for _ in range(repeats):
        call()
    return (time.perf_counter() - start) / repeats


def agree(ours: Array, theirs: Array) -> bool:
    if (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype) or not np.isfinite(ours).all():
        return False
    if ours.dtype.kind in "biu":
        return bool((ours == theirs).all())
    tolerance = 1e-11 if ours.dtype == np.float64 else 1e-4
    return bool(np.abs(ours - theirs).max() <= tolerance * np.abs(ours).max())


def looks_normal(values: Array) -> bool:
    x = values.astype(np.float64)
    squares = x * x
    return all(
        abs(sample.mean() - expected) <= STANDARD_ERRORS * math.sqrt(variance / x.size)
        for sample, expected, variance in ((x, 0, 1), (squares, 1, 2), (squares * squares, 3, 96))
    )


def drawn(dtype: str, shape: list[int], stream: int = 0, low: float = -1) -> Array:
    """Values in [low, low + 2), the same on every run. Operands of one shape need different streams."""
    return np.random.default_rng(stream).uniform(low, low + 2, shape).astype(dtype)
