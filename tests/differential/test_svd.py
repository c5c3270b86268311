"""The SVD, and the ranks, norms, condition numbers and pseudoinverses that come from it."""

import numpy as np
import pytest

from library import lib
from samples import DTYPES, assert_rounded, assert_same, precise, real_dtype, widened
from solvers import adjoint
from spectra import (
    assert_orthonormal,
    assert_refused,
    assert_signs_follow_the_rule,
    assert_small,
    blas_dtypes,
    eps,
    gaussian,
    general_matrices,
    size,
)

SHAPES = [
    (1, 1),
    (1, 40),
    (3, 3),
    (37, 5, 3),
    (2, 19, 4, 8),
    (9, 8, 8),
    (5, 5),
    (17, 33),
    (2, 50, 41),
    (230, 210),
    (1100, 7),
]
ORDERS = {
    lib.NORM_TWO: 2,
    lib.NORM_NUCLEAR: "nuc",
    lib.NORM_FROBENIUS: "fro",
    lib.NORM_ONE: 1,
    lib.NORM_INFINITY: np.inf,
}


def assert_decomposes(a, flags):
    count = min(a.shape[-2:])
    u, s, vh = lib.svd(a, flags)
    assert (u.dtype, s.dtype, vh.dtype) == (a.dtype, a.real.dtype, a.dtype)
    assert (u.shape[-1], vh.shape[-2]) == (a.shape[-2:] if flags else (count, count))
    assert np.all(s >= 0)
    assert np.all(np.diff(s) <= 0)
    assert_same(lib.svdvals(a), s)
    assert_orthonormal(u)
    assert_orthonormal(adjoint(vh))
    assert_signs_follow_the_rule(u if a.shape[-2] < a.shape[-1] else adjoint(vh))
    assert_small(u[..., :count] * (s[..., None, :] / size(a)) @ vh[..., :count, :] - a / size(a), a / size(a), a, 2)


@blas_dtypes
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_factors_reproduce_the_matrix(samples, dtype, shape):
    for a in general_matrices(samples, dtype, shape):
        assert_decomposes(a, lib.FULL_MATRICES if shape[-2] < 1000 and samples.integer(0, 1) else 0)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_bidiagonal_matrices_with_zeros_and_wild_scales(samples, dtype):
    for order in (*range(5, 40), 150):
        for exponents in 0, samples.random.uniform(-30, 0, (2, order)):
            d, e = samples.random.integers(-2, 3, (2, order)) * 10.0**exponents
            assert_decomposes((np.diag(d) + np.diag(e[1:], 1)).astype(dtype), 0)


def test_graded_bidiagonal_matrices(samples):
    d, e = 10.0 ** samples.random.integers(-16, 1, (2, 10_000, 1, 14))
    assert_decomposes(d * np.eye(14) + e * np.eye(14, k=1), 0)
    assert_decomposes(np.diag([1e-5, 1e-14, 1e-9, 1, 1e-15]) + np.diag([1e-15, 1e-14, 1e-10, 1e-9], 1), 0)


def test_signs_ignore_those_of_zeros_and_the_rest_of_the_batch(samples):
    a = samples.random.integers(-1, 2, (200, 3, 3)) * samples.random.choice([-1.0, -0.0, 0.0, 1.0], (200, 3, 3))
    for function in lib.qr, lib.svd, lib.eigh:
        for together, alone in zip(function(a, 0), zip(*(function(x + 0, 0) for x in a), strict=True), strict=True):
            assert_same(together, np.stack(alone))


def test_exact_values_stay_exact():
    for order in 3, 30:
        diagonal = np.r_[np.geomspace(1, 1e-20, order - 1), 0]
        assert_same(lib.svdvals(np.diag(diagonal)), diagonal)
        assert_same(lib.svdvals(np.diag(diagonal**1.5).astype("f4")), (diagonal**1.5).astype("f4"))
        assert_same(lib.svdvals(np.eye(order, k=1)), np.r_[np.ones(order - 1), 0])


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (0, 4, 2), (2, 40, 0)], ids=str)
def test_empty_matrices(shape):
    a = np.ones(shape, "i4")
    for flags in 0, lib.FULL_MATRICES:
        for got, expected in zip(lib.svd(a, flags), np.linalg.svd(a, flags != 0), strict=True):
            assert_same(got, expected)
    assert_same(lib.pinv(a, -1), adjoint(a).astype("f8"))
    assert_same(lib.matrix_rank(a, -1), np.zeros(shape[:-2], "i8"))
    assert_same(lib.matrix_norm(a, lib.NORM_TWO, 0), np.zeros(shape[:-2]))


@blas_dtypes
@pytest.mark.parametrize("shape", [(40, 3, 3), (9, 3, 7), (9, 20, 4), (30, 45), (130, 100), (3000, 10)], ids=str)
def test_ranks_and_pseudoinverses(samples, dtype, shape):
    *batch, rows, columns = shape
    for rank in 0, 1, min(rows, columns) // 2, min(rows, columns):
        u, v = (np.linalg.qr(gaussian(samples, dtype, (*batch, side, rank))).Q for side in (rows, columns))
        values = np.geomspace(1, 0.01, rank) * samples.pick([1, 1e30, 1e-30])
        a = samples.scattered((u * values @ adjoint(v)).astype(dtype))
        for tolerance, kept in (-1, rank), (0.15, np.sum(values > 0.15 * values[:1].sum())):
            assert_same(lib.matrix_rank(a, tolerance), np.full(batch, kept))
            expected = v[..., :kept] / values[:kept] @ adjoint(u[..., :kept])
            assert_same(lib.pinv(a, tolerance), expected.astype(dtype), atol=2000 * eps(a) * size(expected).max())


@blas_dtypes
@pytest.mark.parametrize(
    "shape", [(2, 2), (30, 2), (1000, 2), (300_000, 3), (100, 100), (700, 150), (400, 400)], ids=str
)
def test_equal_elements_have_rank_one(samples, dtype, shape):
    for value in 1, 0.1, 1 / 3, samples.random.random():
        a = np.full(shape, value, dtype)
        assert lib.matrix_rank(a, -1) == lib.lstsq(a, a[:, 0], -1, 0)[1] == 1


@blas_dtypes
@pytest.mark.parametrize("shape", [(3, 3), (2, 9, 6, 6), (40, 40)], ids=str)
def test_norms_and_condition_numbers(samples, dtype, shape):
    plain = samples.array(dtype, shape) + 30 * np.eye(shape[-1], dtype=dtype)
    for a in plain, plain * np.finfo(dtype).tiny * 16, plain * np.float32(1e30):
        for norm, order in ORDERS.items():
            assert_same(lib.cond(a, norm), np.linalg.cond(a / size(a), order).astype(a.real.dtype), rtol=100 * eps(a))
            expected = np.linalg.matrix_norm(a / size(a), ord=order, keepdims=True) * size(a)
            assert_same(lib.matrix_norm(a, norm, lib.KEEP_DIMS), expected.astype(a.real.dtype), rtol=100 * eps(a))
    tall = plain[..., :2]
    assert_same(lib.cond(tall, lib.NORM_TWO), np.linalg.cond(widened(tall)).astype(tall.real.dtype), rtol=100 * eps(a))


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_norms_of_any_dtype(samples, dtype):
    for _ in range(40):
        x, keep = samples.array(dtype, samples.shape(lowest_rank=1)), samples.integer(0, 1)
        norm, order = samples.pick([(lib.NORM_FROBENIUS, "fro"), (lib.NORM_ONE, 1), (lib.NORM_INFINITY, np.inf)])
        assert_rounded(
            lambda: lib.matrix_norm(x, norm, keep),
            lambda: np.linalg.matrix_norm(precise(x), ord=order, keepdims=bool(keep)),
            real_dtype(dtype),
        )
    assert_refused(lib.SHAPE_MISMATCH, r"\[2\]", lib.matrix_norm, np.ones(2, dtype), lib.NORM_ONE, 0)
    assert_refused(lib.INVALID_ARGUMENT, "norm 4", lib.matrix_norm, np.ones((2, 2), dtype), 4, 0)


def test_a_singular_matrix_has_an_infinite_condition_number():
    for norm in ORDERS:
        assert_same(lib.cond(np.array([np.zeros((2, 2)), [[1, 2], [0, 0]]]), norm), np.full(2, np.inf))
    assert_refused(lib.SHAPE_MISMATCH, "square", lib.cond, np.ones((2, 3)), lib.NORM_ONE)
    assert_refused(lib.SHAPE_MISMATCH, "empty", lib.cond, np.ones((0, 0)), lib.NORM_TWO)


@pytest.mark.parametrize("order", [2, 20])
def test_a_rank_does_not_overflow_and_an_inverse_says_when_it_does(order):
    assert lib.matrix_rank(np.tri(order, dtype="f4") * np.float32(3e38), -1) == order
    assert_refused(lib.OUT_OF_RANGE, "overflows", lib.pinv, np.tri(order, dtype="f4") * np.float32(1e-40), -1)
    tiny = np.full((order, order), 1e-38 / order**2, "f4")
    assert_same(lib.pinv(tiny, -1), (1 / widened(tiny) / order**2).astype("f4"), rtol=1e-5)
