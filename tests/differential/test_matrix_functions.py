"""Powers and exponentials of matrices, and what every decomposition does with NaN and with each dtype."""

import numpy as np
import pytest
import scipy.linalg

from library import lib
from samples import DTYPES, assert_same, widened
from spectra import assert_refused, assert_small, blas_dtypes, eps

CALLS = {
    "qr": lambda a: lib.qr(a, 0)[1],
    "qr_pivoted": lambda a: lib.qr_pivoted(a, 0)[1],
    "qr_factor": lambda a: lib.factor_upper(lib.qr_factor(a, 0)),
    "svd": lambda a: lib.svd(a, 0)[0],
    "svdvals": lib.svdvals,
    "lstsq": lambda a: lib.lstsq(a, np.ones(a.shape[-1], bool), -1, 0)[0],
    "pinv": lambda a: lib.pinv(a, -1),
    "matrix_rank": lambda a: lib.matrix_rank(a, -1),
    "cond": lambda a: lib.cond(a, lib.NORM_ONE),
    "eigh": lambda a: lib.eigh(a, 0)[1],
    "generalized_a": lambda a: lib.eigvalsh_generalized(a, np.eye(a.shape[-1], dtype=bool), 0, -1, 0),
    "banded": lambda a: lib.eigvalsh_banded(a[..., :3, :], lib.BANDS_BY_COLUMN, 0, 1, 0),
    "tridiagonal": lambda a: lib.eigvalsh_tridiagonal(a[..., 0], a[..., 1:, 0], 0, -1),
    "eig": lambda a: lib.eig(a, 0)[0],
    "expm": lib.expm,
}


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("order", [3, 40])
def test_the_first_matrix_that_is_not_finite_is_named(samples, name, order):
    for bad in np.nan, np.inf, complex(1, -np.inf):
        a = samples.array(np.result_type(bad), (3, 20, order, order))
        a[1, 17, 1, 0] = a[2, 1, 1, 0] = bad
        assert_refused(lib.INVALID_ARGUMENT, r"matrix \[1, 17\] of the batch holds NaN or infinity", CALLS[name], a)


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_other_dtypes_are_widened(samples, name, dtype):
    computed = np.result_type(dtype, np.float32) if dtype.kind in "fc" else np.float64
    for order in 3, 18:
        a = samples.array(dtype, (5, order, order))
        assert_same(CALLS[name](a), CALLS[name](a.astype(computed)))


@pytest.mark.parametrize("dtype", ["i8", "f8", "c16", "?"])
def test_powers(samples, dtype):
    a = samples.array(dtype, (2, 5, 5))
    for exponent in 0, 1, 2, 7, 20:
        assert_same(lib.matrix_power(a, exponent), np.linalg.matrix_power(a, exponent), rtol=1e-9)
    a = a + 50 * np.eye(5, dtype="i1")
    assert_same(lib.matrix_power(a, -3), np.linalg.matrix_power(a, -3), rtol=1e-9, atol=1e-20)


def test_extreme_and_impossible_powers():
    swap = np.array([[0, 1], [1, 0]], "f2")
    assert_same(lib.matrix_power(swap, -(2**63)), np.eye(2, dtype="f2"))
    assert_same(lib.matrix_power(swap, 2**63 - 1), swap)
    assert_refused(lib.SINGULAR, "singular", lib.matrix_power, np.ones((2, 2)), -1)


def long_exponential(a):
    small = a.astype(np.result_type(a, np.longdouble)) / 64
    total = term = np.eye(a.shape[-1]) + 0 * small
    for k in range(1, 20):
        term = term @ small / k
        total = total + term
    return np.linalg.matrix_power(total, 64)


@blas_dtypes
@pytest.mark.parametrize("shape", [(1, 1), (9, 3, 3), (40, 40), (0, 0)], ids=str)
def test_exponentials_are_scipys(samples, dtype, shape):
    for scale in 0, 1e-20, 1e-3, 0.1, 1:
        a = samples.array(dtype, shape) * np.float32(scale)
        got, expected = lib.expm(a), long_exponential(a)
        assert got.dtype == dtype
        assert_small(got - expected, expected, a, 2)
        # SciPy's own errors reach 4,000 epsilons.
        assert_small(got - (scipy.linalg.expm(widened(a)) if a.size else a), expected, a, 1000)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_exponentials_keep_slow_modes_beside_fast_ones(dtype):
    slack = 100 * np.finfo(dtype).eps
    for large in 1e3, 1e10, 1e30:
        expected = [[np.e, large * np.sinh(1)], [0, 1 / np.e]]
        assert_same(lib.expm(np.array([[1, large], [0, -1]], dtype)), np.array(expected, dtype), rtol=slack)
        # A fast decay that feeds a slow one.
        expected = [[0, 0], [large / (large - 2) * np.exp(-2), np.exp(-2)]]
        assert_same(lib.expm(np.array([[-large, 0], [large, -2]], dtype)), np.array(expected, dtype), rtol=slack)
    far = float(np.finfo(dtype).max) ** 0.75
    expected = [[np.cos(1), far * np.sin(1)], [-np.sin(1) / far, np.cos(1)]]
    assert_same(lib.expm(np.array([[0, far], [-1 / far, 0]], dtype)), np.array(expected, dtype), rtol=slack)
    decayed = lib.expm(np.diag([-70, 1e-9, 60]).astype(dtype))
    assert_same(decayed, np.diag(np.exp([-70, 1e-9, 60])).astype(dtype), rtol=2 * slack)
    turned = lib.expm(np.array([[0, -100], [100, 0]], dtype))
    assert_same(turned[0], np.array([np.cos(100), -np.sin(100)], dtype), atol=300 * eps(turned))


def test_an_exponential_that_overflows_is_an_error():
    assert_refused(lib.OUT_OF_RANGE, r"matrix \[1\] .* overflows", lib.expm, np.array([[[80]], [[90]]], "f4"))
