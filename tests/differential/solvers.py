"""Every way to solve a general system, and matrices that reach each of their routes."""

from typing import NamedTuple

import numpy as np

from library import lib

BY_COLUMN = lib.BANDS_BY_COLUMN


class Route(NamedTuple):
    batch: tuple
    order: int
    half_width: int

    def __str__(self):
        return f"{self.batch}x{self.order}w{self.half_width}"


# Alone and in lanes; tridiagonal, narrow, in panels, wide and full.
ROUTES = [
    Route((), 2, 1),
    Route((), 40, 1),
    Route((2, 45), 12, 1),
    Route((), 40, 2),
    Route((2, 19), 5, 4),
    Route((3,), 40, 6),
    Route((), 90, 24),
    Route((2,), 70, 69),
]


def adjoint(x):
    return x.conj().swapaxes(-1, -2)


def pack(matrix, below, above):
    order = matrix.shape[-1]
    bands = np.full((*matrix.shape[:-2], above + 1 + below, order), np.nan, matrix.dtype)
    for k in range(-below, above + 1):
        bands[..., above - k, max(k, 0) : order + min(k, 0)] = matrix.diagonal(k, -2, -1)
    return bands


def digits(samples, dtype, shape):
    """Whole numbers but for 0, whose sums and products are exact."""

    def draw():
        return samples.random.integers(1, 10, shape) * samples.random.choice([-1, 1], shape)

    return (draw() + 1j * draw() if dtype.kind == "c" else draw()).astype(dtype)


def dominant(samples, dtype, route):
    dense = digits(samples, dtype, (*route.batch, route.order, route.order))
    matrix = np.triu(np.tril(dense, route.half_width), -route.half_width)
    rows = np.arange(route.order)
    matrix[..., rows, rows] = np.ceil(np.abs(matrix).sum(-1) + np.abs(matrix).sum(-2))
    return matrix


def in_place(solve_into, rhs):
    result = rhs.copy()
    solve_into(result, result)
    return result


def factors(matrix, half, flags=0):
    """Functions that each factor the matrix in one way."""
    return [
        lambda: lib.lu(matrix, flags),
        lambda: lib.banded_lu(pack(matrix, half, half), BY_COLUMN, half, flags),
    ]


def solvers(matrix, half, flags=0):
    """Functions that each solve for a right-hand side in one way."""
    bands, turned = pack(matrix, half, half), adjoint(matrix)
    ways = [
        lambda b: lib.solve(matrix, b, flags),
        lambda b: lib.solve(turned, b, flags | lib.ADJOINT),
        lambda b: in_place(lambda b, x: lib.solve_into(matrix, b, flags, x), b),
        lambda b: lib.solve_banded(bands, BY_COLUMN, half, b, flags),
        lambda b: lib.solve_banded(pack(turned, half, half), BY_COLUMN, half, b, flags | lib.ADJOINT),
        lambda b: in_place(lambda b, x: lib.solve_banded_into(bands, BY_COLUMN, half, b, flags, x), b),
    ]
    for plain, other in zip(factors(matrix, half, flags), factors(turned, half, flags), strict=True):
        ways += [
            lambda b, f=plain: lib.factor_solve(f(), b, 0),
            lambda b, f=plain: in_place(lambda b, x: lib.factor_solve_into(f(), b, 0, x), b),
            lambda b, f=other: lib.factor_solve(f(), b, lib.ADJOINT),
        ]
    if half == 1:
        diagonals = [matrix.diagonal(k, -2, -1).copy() for k in (-1, 0, 1)]
        ways += [
            lambda b: lib.solve_tridiagonal(*diagonals, b, flags),
            lambda b: in_place(lambda b, x: lib.solve_tridiagonal_into(*diagonals, b, flags, x), b),
        ]
    return ways
