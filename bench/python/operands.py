"""The operands that the rows of function_rows.py name. Each is made when a row first asks for it."""

from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse

from race import Array


class Operands:
    def __init__(self, dtype: str, m: int, n: int) -> None:
        self.dtype = np.dtype(dtype)
        self.m, self.n, self.size = m, n, m * n
        self.rng = np.random.default_rng(1)

    def values(self, low: float, high: float) -> Array:
        """[m, n] of them. Integers are 1 to 99 instead, which every dtype holds and can divide by."""
        shape = self.m, self.n
        if self.dtype.kind == "b":
            return self.rng.random(shape) < 0.5
        if self.dtype.kind in "iu":
            return self.rng.integers(1, 100, shape).astype(self.dtype)
        real = self.rng.uniform(low, high, shape)
        return (real + 1j * self.rng.permutation(real) if self.dtype.kind == "c" else real).astype(self.dtype)

    @cached_property
    def x(self) -> Array:
        return self.values(0.1, 0.9)

    @cached_property
    def y(self) -> Array:
        return self.values(0.1, 0.9)

    @cached_property
    def large(self) -> Array:
        return self.values(1, 100)

    @cached_property
    def near_one(self) -> Array:
        return self.values(0.9999, 1.0001) if self.dtype.kind != "c" else np.exp(1j * self.x.real).astype(self.dtype)

    @cached_property
    def few(self) -> Array:
        """Exponents and counts of bits."""
        return self.y % 7 if self.dtype.kind in "iu" else self.y

    @cached_property
    def nothing(self) -> Array:
        """`any` must read all of this, as `all` must of `everything`."""
        return np.full((self.m, self.n), 0, self.dtype)

    @cached_property
    def everything(self) -> Array:
        return np.ones((self.m, self.n), self.dtype)

    @cached_property
    def keys(self) -> Array:
        """Distinct, as far as the dtype allows."""
        return self.rng.permutation(self.size).reshape(self.m, self.n).astype(self.dtype)

    @cached_property
    def ordered(self) -> Array:
        return np.sort(self.keys[0])

    @cached_property
    def out(self) -> Array:
        return np.empty((self.m, self.n), self.dtype)

    @cached_property
    def mask(self) -> Array:
        return self.rng.random((self.m, self.n)) < 0.5

    @cached_property
    def anywhere(self) -> Array:
        """Every position in a flattened operand, once."""
        return self.rng.permutation(self.size)

    @cached_property
    def rows(self) -> Array:
        return self.rng.permutation(self.m)

    @cached_property
    def columns(self) -> Array:
        return self.rng.permutation(self.n)

    @cached_property
    def lanes(self) -> Array:
        return self.rng.permuted(np.tile(np.arange(self.n), (self.m, 1)), axis=1)

    @cached_property
    def bins(self) -> Array:
        return self.rng.integers(0, self.n, self.size)

    @cached_property
    def counts(self) -> Array:
        return self.rng.integers(0, 3, self.size)

    @cached_property
    def weights(self) -> Array:
        return np.full(10, 0.1)

    @cached_property
    def thin(self) -> Array:
        """Mostly zeros."""
        return np.where(self.rng.random((self.m, self.n)) < 0.1, self.x, self.nothing)

    @cached_property
    def csr(self) -> Any:
        return scipy.sparse.csr_array(self.thin)

    @cached_property
    def coo(self) -> Any:
        return self.csr.tocoo()

    @cached_property
    def coordinates(self) -> Array:
        return np.stack(self.coo.coords, 1)
