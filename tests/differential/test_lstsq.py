"""Least squares, against LAPACK and against exact rational answers."""

from fractions import Fraction

import numpy as np
import pytest

from library import lib
from samples import assert_same, widened
from solvers import adjoint
from spectra import assert_refused, blas_dtypes, eps, gaussian, orthonormal


def exactly(x):
    return np.vectorize(Fraction, [object])(widened(x))


def solved_exactly(a, b):
    """For a positive definite matrix of fractions."""
    rows = np.c_[a, b]
    for k in range(len(a)):
        rows[k] /= rows[k, k]
        rows -= np.outer(rows[:, k] * (np.arange(len(a)) != k), rows[k])
    return rows[:, -1]


@blas_dtypes
@pytest.mark.parametrize("shape", [(1, 1), (5, 3), (3, 5), (4, 20, 20), (150, 110), (60, 140), (2, 1500, 12)], ids=str)
def test_solutions_are_the_shortest_fits(samples, dtype, shape):
    *batch, rows, columns = shape
    for rank in 0, min(rows, columns) // 2, min(rows, columns):
        u, v = (orthonormal(samples, dtype, (*batch, side, rank)) for side in (rows, columns))
        values = np.geomspace(1, 0.1, rank) * samples.pick([1, 1e30, 1e-30])
        a = samples.scattered((u * values @ adjoint(v)).astype(dtype))
        for side in (rows,), (rows, 3), (2, *[1] * len(batch), rows, 400 if rows == 5 else 2):
            b = samples.array(dtype, side)
            expected = v / values @ adjoint(u) @ b
            for solution, ranks in lib.lstsq(a, b, -1, 0), lib.lstsq(adjoint(a), b, -1, lib.ADJOINT):
                assert_same(ranks, np.full(batch, rank))
                assert_same(solution, expected.astype(dtype), atol=1000 * eps(a) * np.abs(expected).max())


def test_a_polynomial_like_filips_keeps_six_digits():
    x = np.linspace(-8.8, -3.1, 82)
    a, y = np.vander(x, 11), 0.85 + 0.05 * np.tanh(x + 6.3) + 0.003 * np.sin(40 * x)
    solution, rank = lib.lstsq(a, y, -1, 0)
    assert rank == 11 > np.linalg.lstsq(a, y)[2]
    assert_same(solution, solved_exactly(exactly(a).T @ exactly(a), exactly(a).T @ exactly(y)).astype("f8"), rtol=1e-6)


def test_a_million_rows_do_not_lower_the_rank(samples):
    a = samples.array("f4", (1_000_000, 2)) @ np.array([[1, 1], [0, 0.01]], "f4")
    solution, rank = lib.lstsq(a, a @ np.array([1, 2], "f4"), -1, 0)
    assert rank == lib.matrix_rank(a, -1) == 2
    assert_same(solution, np.array([1, 2], "f4"), rtol=1e-4)


@pytest.mark.parametrize(("dtype", "widest"), [("f4", 10), ("f4", 55), ("f8", 20), ("f8", 240)])
def test_the_shortest_solution_is_in_the_callers_units(samples, dtype, widest):
    """Each column repeats one of a few, in its own units, or is zero."""
    for rows, distinct, columns in (30, 3, 8), (4, 4, 9), (700, 5, 7), (3, 2, 6):
        for _ in range(10):
            basis, b = samples.array(dtype, (rows, distinct)), samples.array(dtype, (rows,))
            sources = np.r_[np.arange(distinct), samples.random.integers(0, distinct + 1, columns - distinct)]
            mixing = np.eye(distinct + 1)[:distinct, sources] * 2.0 ** samples.random.integers(-widest, widest, columns)
            fit = np.linalg.lstsq(widened(basis), widened(b))[0]
            expected = fit / (mixing**2).sum(1) @ mixing
            a = (basis @ mixing).astype(dtype)
            solution, rank = lib.lstsq(a, b, -1, 0)
            assert rank == distinct
            slack = 100 * eps(a) * np.linalg.cond(basis) ** 2
            assert np.abs(mixing @ solution - fit).max() <= slack * np.abs(b).max()
            assert np.abs(solution - expected).max() <= slack * np.abs(b).max() / np.abs(mixing).max(1).min()


def test_a_tolerance_cuts_the_scaled_singular_values(samples):
    a = orthonormal(samples, "f8", (50, 8)) * np.geomspace(1, 1e-7, 8) @ orthonormal(samples, "f8", (8, 8))
    a /= np.linalg.norm(a, axis=0)
    b = gaussian(samples, "f8", 50)
    for tolerance in 0, 3e-4, 0.5, 1:
        solution, rank = lib.lstsq(a, b, tolerance, 0)
        assert (
            rank == np.linalg.matrix_rank(a, rtol=tolerance) == lib.lstsq(a * 10.0 ** np.arange(8), b, tolerance, 0)[1]
        )
        assert_same(solution, np.linalg.pinv(a, tolerance) @ b, atol=1e-7 * np.abs(solution).max())


def shortest_exactly(a, b):
    return (exactly(a).T @ solved_exactly(exactly(a) @ exactly(a).T, exactly(b))).astype("f8")


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_small_coefficients_of_a_wide_system_count(dtype):
    for a, b in (
        ([[1e-4, 0, 0, 0, 1e-4], [0, 1, 0, 0, 1], [0, 0, 1, 1, 0], [0, 0, 0, 1e-4, 0]], [0, 1, 0, 0]),
        ([[1e30, 0, 0], [0, 1, 1e-30]], [1, 1]),
        ([[1e15, 0, 0], [0, 1e-10, 1e-15]], [1, 1]),
        ([[1e30, 0], [0, 1e-30]], [1e30, 1e-30]),
    ):
        a, b = np.array(a, dtype), np.array(b, dtype)
        assert_same(
            lib.lstsq(a, b, -1, 0)[0], shortest_exactly(a, b).astype(dtype), rtol=1e-6, atol=1e-37 if b[0] else 1e-9
        )

    points = np.linspace(1, 10, 7)
    a, b = np.vander(points, 10).astype(dtype), np.sin(points).astype(dtype)
    solution, expected = lib.lstsq(a, b, -1, 0)[0], shortest_exactly(a, b)
    assert np.abs(widened(a) @ solution - b).max() <= 10 * eps(a) * (np.abs(a) @ np.abs(expected)).max()
    assert np.linalg.norm(solution) <= 1.001 * np.linalg.norm(expected)


def test_the_tolerance_is_that_of_the_coarser_operand():
    a, b = np.arange(1, 10).reshape(3, 3), np.array([1, 0, 0])
    for matrix, rhs in (a.astype("i1"), b.astype("f4")), ((a / 7).astype("f4"), b / 7):
        solution, rank = lib.lstsq(matrix, rhs, -1, 0)
        assert rank == 2
        np.testing.assert_allclose(solution, np.linalg.pinv(a) @ b, rtol=1e-5)


def test_a_singular_triangle_is_singular_without_a_tolerance(samples):
    a = np.triu(samples.random.integers(1, 5, (300, 3, 3))) * (1 - np.diag([0, 1, 0]))
    solution, ranks = lib.lstsq(a, np.ones(3), 0, 0)
    assert_same(ranks, np.full(300, 2))
    assert_same(solution, np.linalg.pinv(a) @ np.ones(3), atol=1e-12)


def test_empty_systems():
    for a, b in ((0, 3), (0,)), ((3, 0), (3, 2)), ((3, 2), (3, 0)):
        solution, _, rank, _ = np.linalg.lstsq(np.eye(*a), np.ones(b))
        got = lib.lstsq(np.eye(*a), np.ones(b), -1, 0)
        assert_same(got[0], solution)
        assert got[1] == (rank if b[-1] else min(a))


def test_errors_name_their_cause():
    a = np.eye(3, 2, dtype="f4") * np.ones((4, 1, 1), "f4")
    b = np.where(np.arange(4)[:, None, None] == 2, np.inf, np.ones((3, 1)))
    assert_refused(lib.INVALID_ARGUMENT, r"right-hand side for matrix \[2\]", lib.lstsq, a, b, -1, 0)
    assert_refused(lib.INVALID_ARGUMENT, "tolerance is NaN", lib.lstsq, a, b, np.nan, 0)
    assert_refused(lib.SHAPE_MISMATCH, "must have 3 rows", lib.lstsq, a, np.ones(2), -1, 0)
    assert_refused(lib.OUT_OF_RANGE, "overflows", lib.lstsq, a * np.float32(1e-30), np.full(3, 1e30, "f4"), -1, 0)
