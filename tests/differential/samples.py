"""Seeded inputs, and the comparison with NumPy's answer."""

import math
import warnings

import numpy as np
import pytest

from library import Refused

INTEGERS = [np.dtype(f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)]
FLOATS = [np.dtype(name) for name in ("float16", "float32", "float64")]
COMPLEXES = [np.dtype("complex64"), np.dtype("complex128")]
DTYPES = [np.dtype(bool), *INTEGERS, *FLOATS, *COMPLEXES]
BLAS_DTYPES = [*FLOATS[1:], *COMPLEXES]


class Samples:
    def __init__(self, seed):
        self.random = np.random.default_rng(seed)

    def integer(self, low, high):
        """Both bounds included."""
        return int(self.random.integers(low, high, endpoint=True))

    def pick(self, choices):
        return choices[self.integer(0, len(choices) - 1)]

    def shape(self, lowest_rank=0, most_elements=3000):
        """Axes that are short, long, of length 1 and, rarely, empty."""
        lengths = [0, 1, 1, 1, 2, 2, 3, 3, 4, 5, 7, 8, 9, 16, 17, 31, 33, 64, 67, 130, 515]
        while True:
            shape = tuple(self.pick(lengths) for _ in range(self.integer(lowest_rank, 4)))
            if math.prod(max(length, 1) for length in shape) <= most_elements:
                return shape

    def broadcastable_to(self, shape):
        return tuple(self.pick([length, length, 1]) for length in shape[self.pick([0, 0, 1, 2]) :])

    def axes(self, rank):
        """Some axes in any order and of either sign, or None for all."""
        chosen = self.random.permutation(rank)[: self.integer(0, rank)]
        return self.pick([None] + 3 * [tuple(int(axis) - self.pick([0, rank]) for axis in chosen)])

    def array(self, dtype, shape, special=False):
        """Any strides. Floats lie in (-4, 4); `special` mixes in the dtype's awkward values."""
        dtype = np.dtype(dtype)
        values = np.empty(shape, dtype)
        for part in (values.real, values.imag) if dtype.kind == "c" else (values,):
            part[...] = self.ordinary_values(part.dtype, shape)
            if special:
                awkward = self.random.choice(special_values(part.dtype), shape)
                np.copyto(part, awkward, where=self.random.random(shape) < 0.25)
        return self.scattered(values)

    def ordinary_values(self, dtype, shape):
        if dtype.kind == "f":
            return self.random.uniform(-4, 4, shape)
        return self.random.integers(-20 if dtype.kind == "i" else 0, 2 if dtype.kind == "b" else 21, shape)

    def scattered(self, x):
        """An equal array whose axes may be permuted, reversed or spaced out."""
        if x.ndim == 0 or self.integer(0, 2) == 0:
            return x.copy()
        order = self.random.permutation(x.ndim)
        steps = [self.pick([1, 1, 1, -1, 2, -3]) for _ in order]
        room = np.zeros([x.shape[axis] * abs(step) for axis, step in zip(order, steps, strict=True)], x.dtype)
        view = room[tuple(slice(None, None, step) for step in steps)].transpose(np.argsort(order))
        view[...] = x
        return view


def special_values(dtype):
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return np.array([0, 1, limits.min, limits.min + 1, limits.max - 1, limits.max], dtype)
    limits = np.finfo(dtype)
    sizes = [0, limits.smallest_subnormal, limits.tiny, limits.eps, 0.5, 1, 2.5, limits.max, np.inf]
    return np.array([*sizes, *(-float(size) for size in sizes), np.nan], dtype)


def widened(x):
    """Floats in the dtype that their long sums are kept in."""
    return x.astype({"f": "f8", "c": "c16"}.get(x.dtype.kind, x.dtype))


def added_at(x, where, values):
    """x after `add.at` with each total rounded once, for values whose sums a long double holds."""
    wide = (
        np.result_type(x, np.longdouble) if x.dtype.kind in "fc" and x.dtype == widened(x).dtype else widened(x).dtype
    )
    totals = x.astype(wide)
    with np.errstate(all="ignore"):
        np.add.at(totals, where, np.asarray(values).astype(wide))
        return totals.astype(x.dtype)


def last_digit(dtype):
    """What a long double's own rounding may cost a sum of float64."""
    return 2**-52 if dtype in (np.float64, np.complex128) else 0


def assert_same(got, expected, rtol=0, atol=0):
    """Equal dtype, shape and values, where NaN equals NaN."""
    expected = np.asarray(expected)
    assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
    if (rtol or atol) and expected.dtype.kind in "fc":
        np.testing.assert_allclose(got, expected, rtol=rtol, atol=atol)
    else:
        np.testing.assert_array_equal(got, expected)


def assert_agree(ours, theirs, rtol=0, atol=0):
    """Two calls give the same answer, or both refuse."""
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            expected = theirs()
    except (TypeError, ValueError, IndexError, OverflowError):
        with pytest.raises(Refused):
            ours()
    else:
        with np.errstate(all="ignore"):
            assert_same(ours(), expected, rtol, atol)


def precise(x):
    return x.astype(np.clongdouble if x.dtype.kind == "c" else np.longdouble)


def real_dtype(dtype):
    return np.finfo(dtype).dtype if dtype.kind in "fc" else np.dtype(float)


def assert_rounded(ours, theirs, dtype, ulps=16):
    limits = np.finfo(dtype)
    tolerance = float(limits.eps) * (1 if dtype == np.float16 else ulps)
    assert_agree(ours, lambda: np.asarray(theirs()).astype(dtype), tolerance, 4 * float(limits.smallest_subnormal))
