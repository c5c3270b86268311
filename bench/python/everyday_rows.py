"""Single calls that most programs make. Everyone makes a new result. functions.py has many more, in less depth."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import torch

from ours import Ours
from race import Array, Contender, Race, Row, drawn

SQUARE = [1024, 1024]

# Takes NumPy or PyTorch, and its operands.
Formula = Callable[..., Any]


def race(ours: Ours, call: tuple[Any, ...], formula: Formula, *operands: Array) -> Race:
    peers = {
        "NumPy": Contender(partial(formula, np, *operands)),
        "PyTorch": Contender(partial(formula, torch, *map(torch.from_numpy, operands))),
    }
    return Race(ours.allocating(*call), peers)


def rows(ours: Ours) -> Iterator[Row]:
    def row(work: str, name: str, call: tuple[Any, ...], formula: Formula, *operands: Array) -> Row:
        return Row(work, f"{name} {SQUARE}", partial(race, ours, call, formula, *operands))

    for dtype in ("float32", "float64"):
        x = drawn(dtype, SQUARE)
        yield row("x ** 3", dtype, ("binary", "POW", x, np.array(3, dtype)), lambda _, a: a**3, x)

    x, y = drawn("float32", SQUARE), drawn("float32", SQUARE, 1)
    yield row("comparison", "x < y", ("binary", "LESS", x, y), lambda _, a, b: a < b, x, y)
    halves = x[:, ::2], y[:, ::2]
    yield row("strided operands", "every other of", ("binary", "ADD", *halves), lambda _, a, b: a + b, *halves)
    for parts in ([x, y], [x, y, x]):
        call = "stack", len(parts), parts, -1
        yield row("stack on the last axis", f"{len(parts)} of", call, lambda module, *a: module.stack(a, -1), *parts)

    for name, method in (("MAX", "amax"), ("ARGMAX", "argmax")):
        for axis in (None, 0, 1):
            axes = (ours.lib.ALL_AXES, None) if axis is None else (1, (ctypes.c_int32 * 1)(axis))
            case = f"{name.lower()} {'of' if axis is None else f'along {axis} of'}"
            formula = partial(lambda method, axis, module, a: getattr(module, method)(a, axis), method, axis)
            yield row("max, argmax", case, ("reduce", name, x, *axes, 0), formula, x)

    for source, target in (("float64", "int32"), ("float32", "uint8")):
        wide = 100 * drawn(source, SQUARE, low=0)
        formula = partial(lambda target, module, a: module.asarray(a, dtype=getattr(module, target)), target)
        yield row("cast to integers", f"{source} to {target}", ("cast", wide, target.upper()), formula, wide)

    for dtype in ("int32", "int64"):
        whole = (1e6 * x).astype(dtype)
        division = "binary", "FLOOR_DIVIDE", whole, np.array(7, dtype)
        yield row("integers // 7", dtype, division, lambda _, a: a // 7, whole)
