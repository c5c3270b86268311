"""QR, as tensors and as a factor."""

import numpy as np
import pytest
import scipy.linalg

from library import lib
from samples import assert_same, widened
from solvers import adjoint
from spectra import assert_orthonormal, assert_refused, assert_small, blas_dtypes, eps, general_matrices, size

# In lanes; by columns; in blocks; in leaves, on two levels and on three.
SHAPES = [
    (1, 1),
    (3, 3),
    (37, 5, 3),
    (2, 19, 4, 8),
    (17, 33),
    (2, 50, 50),
    (210, 190),
    (70, 230),
    (1100, 7),
    (33000, 9),
]


@blas_dtypes
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_factors_reproduce_the_matrix(samples, dtype, shape):
    for a in general_matrices(samples, dtype, shape):
        flags = lib.FULL_MATRICES if shape[-2] < 1000 and samples.integer(0, 1) else 0
        for q, r, order in (*lib.qr(a, flags), np.arange(shape[-1])), lib.qr_pivoted(a, flags):
            assert q.dtype == r.dtype == dtype
            assert q.shape[-1] == (shape[-2] if flags else min(shape[-2:]))
            assert_same(r, np.triu(r))
            diagonal = np.diagonal(r, 0, -2, -1)
            assert np.all((diagonal.real >= 0) & (diagonal.imag == 0))
            assert_orthonormal(q)
            permuted = np.take_along_axis(a, np.broadcast_to(order[..., None, :], a.shape), -1) / size(a)
            assert_small(widened(q) @ (r / size(a)) - permuted, permuted, a)
        assert np.all(diagonal.real[..., 1:] <= diagonal.real[..., :-1] * (1 + 10 * eps(a) ** 0.5))


@blas_dtypes
@pytest.mark.parametrize("shape", [(3, 2), (60, 40), (2000, 6)], ids=str)
def test_each_column_keeps_its_own_digits(samples, dtype, shape):
    plain = samples.array(dtype, shape)
    units = (2.0 ** samples.random.integers(-100, 100, shape[1])).astype(plain.real.dtype)
    (q, r), (expected_q, expected_r) = lib.qr(plain * units, 0), lib.qr(plain, 0)
    assert_same(q, expected_q)
    assert_same(r, expected_r * units)
    assert_same(
        lib.qr_pivoted(plain * units, 0)[2][:1], np.argmax(np.linalg.norm(widened(plain) * units, axis=0))[None]
    )


def test_they_are_scipys_but_for_signs(samples):
    a = samples.array("f8", (90, 60))
    q, r, order = scipy.linalg.qr(a, mode="economic", pivoting=True)
    signs = np.sign(np.diag(r))
    for got, expected in zip(lib.qr_pivoted(a, 0), (q * signs, r * signs[:, None], order.astype("i8")), strict=True):
        assert_same(got, expected, atol=1e-12)


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (0, 4, 2), (2, 40, 0)], ids=str)
def test_empty_matrices(shape):
    a = np.ones(shape, "i4")
    for flags, mode in ((0, "reduced"), (lib.FULL_MATRICES, "complete")):
        expected = np.linalg.qr(a, mode)
        factor = lib.qr_factor(a, lib.PIVOT)
        for q in lib.qr(a, flags)[0], lib.qr_pivoted(a, flags)[0], lib.factor_q(factor, flags):
            assert_same(q, expected.Q)
        assert_same(lib.qr(a, flags)[1], expected.R)


@blas_dtypes
@pytest.mark.parametrize("shape", [(4, 4), (3, 30, 7), (200, 130), (2, 1200, 5)], ids=str)
@pytest.mark.parametrize("flags", [0, lib.PIVOT])
def test_a_factor_solves_and_multiplies(samples, dtype, shape, flags):
    *batch, rows, columns = shape
    a = samples.array(dtype, shape) * (2.0 ** samples.random.integers(-3, 3, columns)).astype(dtype)
    factor = lib.qr_factor(a, flags)
    q, r, order = lib.factor_q(factor, lib.FULL_MATRICES), lib.factor_upper(factor), lib.factor_pivots(factor)
    assert_orthonormal(q)
    assert_small(widened(q[..., :columns]) @ r - np.take_along_axis(a, order[..., None, :], -1), a, a)
    assert_same(lib.factor_rcond(factor), (1 / np.linalg.cond(widened(r), 1)).astype(a.real.dtype), rtol=1e-3)

    inverse = np.linalg.pinv(widened(a))
    for side_dtype, inner in (dtype, (400,) if rows == 30 else (3,)), ("c16", ()), ("f8", (2,)), ("i1", (1,)):
        leading = samples.pick([(), (2, *batch), (2, *[1] * len(batch))]) if inner else ()
        tall, short = (samples.array(side_dtype, (*leading, length, *inner)) for length in (rows, columns))
        for got, matrix, x in (
            (lib.factor_apply_q(factor, tall, 0), q, tall),
            (lib.factor_apply_q(factor, tall, lib.ADJOINT), adjoint(q), tall),
            (lib.factor_solve(factor, tall, 0), inverse, tall),
            (lib.factor_solve(factor, short, lib.ADJOINT), adjoint(inverse), short),
        ):
            expected = widened(matrix) @ x
            slack = 20 * eps(a) * np.linalg.cond(a).max() * np.abs(expected).max()
            assert_same(got, expected.astype(np.result_type(dtype, side_dtype)), atol=slack)


def test_a_float32_factor_takes_right_hand_sides_beyond_its_range():
    factor = lib.qr_factor(np.array([[2, 0], [0, 4], [0, 0]], "f4"), 0)
    rhs = np.array([[2e200, 2e-200, 0], [4e200, 8e-200, 0], [1, 0, 0]])
    assert_same(lib.factor_solve(factor, rhs, 0), np.array([[1e200, 1e-200, 0], [1e200, 2e-200, 0]]), rtol=1e-6)


def test_a_factor_refuses_what_it_cannot_do(samples):
    a = samples.array("f8", (3, 9, 4))
    a[2, :, 3] = 1e-9 * (a[2, :, 0] + a[2, :, 1])
    factor = lib.qr_factor(a, 0)
    assert_refused(lib.SINGULAR, r"matrix \[2\] of the batch are dependent", lib.factor_solve, factor, np.ones(9), 0)
    assert_refused(lib.SINGULAR, "more columns", lib.factor_solve, lib.qr_factor(np.ones((1, 2)), 0), np.ones(1), 0)
    assert_refused(lib.SHAPE_MISMATCH, "must have 9 rows", lib.factor_apply_q, factor, np.ones(4), 0)
    for read in lib.factor_det, lib.factor_slogdet, lib.factor_inv, lib.factor_lower:
        assert_refused(lib.INVALID_ARGUMENT, "needs LU or Cholesky", read, factor)
    assert_refused(lib.INVALID_ARGUMENT, "has no Q", lib.factor_q, lib.lu(np.eye(2), 0), 0)
