"""Hermitian eigenproblems: dense, banded, tridiagonal and generalised."""

import numpy as np
import pytest
import scipy.linalg

from library import lib
from samples import assert_same, widened
from solvers import adjoint, pack
from spectra import (
    assert_orthonormal,
    assert_refused,
    assert_signs_follow_the_rule,
    assert_small,
    blas_dtypes,
    eps,
    gaussian,
    hermitian_matrices,
    size,
)


def ranges(samples, order):
    """All, most, and few enough to bisect."""
    few = max(order // 32, 1)
    return [(0, order), (order // 3, order - order // 3), (samples.pick([0, order - few, (order - few) // 2]), few)]


def assert_eigenpairs(a, first, count, values, vectors):
    assert (values.dtype, vectors.dtype, vectors.shape) == (a.real.dtype, a.dtype, (*a.shape[:-1], count))
    assert np.all(np.diff(values) >= 0)
    assert_orthonormal(vectors)
    assert_signs_follow_the_rule(vectors)
    a, values = a / size(a), values[..., None, :] / size(a)
    assert_small(a @ vectors - vectors * values, a, vectors, 2)
    assert_small(values - np.linalg.eigvalsh(a)[..., None, first : first + count], a, vectors)


def one_triangle(a, flags):
    lower = np.tri(a.shape[-1], dtype=bool)
    return np.where(lower.T if flags else lower, a, np.nan)


@blas_dtypes
@pytest.mark.parametrize("shape", [(1, 1), (2, 2), (37, 3, 3), (2, 9, 8, 8), (5, 5), (2, 33, 33), (210, 210)], ids=str)
def test_dense_matrices(samples, dtype, shape):
    for a in hermitian_matrices(samples, dtype, shape):
        flags = samples.pick([0, lib.UPPER])
        given = one_triangle(a, flags)
        for first, count in ranges(samples, shape[-1]):
            values, vectors = lib.eigh_range(given, first, count, flags)
            assert_eigenpairs(a, first, count, values, vectors)
            assert_same(lib.eigvalsh(given, first, count, flags), values)
        assert_same(lib.eigh(given, flags)[0], lib.eigvalsh(given, 0, -1, flags))


@blas_dtypes
@pytest.mark.parametrize(
    ("shape", "width"),
    [((1, 1), 0), ((9, 9), 0), ((3, 20, 20), 1), ((130, 130), 1), ((2, 70, 70), 2), ((200, 200), 6), ((12, 12), 11)],
    ids=str,
)
def test_bands(samples, dtype, shape, width):
    for dense in hermitian_matrices(samples, dtype, shape):
        a = np.triu(np.tril(dense, width), -width)
        flags = samples.pick([0, lib.UPPER])
        bands = pack(a, 0, width) if flags else pack(a, width, 0)
        for first, count in ranges(samples, shape[-1]):
            assert_eigenpairs(a, first, count, *lib.eigh_banded(bands, lib.BANDS_BY_COLUMN, first, count, flags))
            values = lib.eigvalsh_banded(bands, lib.BANDS_BY_COLUMN, first, count, flags)[..., None, :] / size(a)
            assert_small(values - np.linalg.eigvalsh(a / size(a))[..., None, first : first + count], a / size(a), a)
            if width == 1:
                diagonals = np.diagonal(a, 0, -2, -1), np.diagonal(a, -1, -2, -1)
                pairs = lib.eigh_tridiagonal(*diagonals, first, count)
                assert_eigenpairs(a, first, count, *pairs)
                assert_same(lib.eigvalsh_tridiagonal(*diagonals, first, count), pairs[0])


def test_roots_between_poles_of_unlike_weights(samples):
    beside = np.r_[[[2e-5, 1, 2e-5, 3e-13]], 10.0 ** samples.random.uniform(-16, 0, (3000, 4))]
    a = beside[:, None] * np.eye(5, 4) @ np.eye(4, 5, 1)
    assert_eigenpairs(a + adjoint(a), 0, 5, *lib.eigh_tridiagonal(np.zeros(5), beside, 0, -1))


def test_a_cluster_as_narrow_as_the_errors_of_its_values(samples):
    for diagonal in np.ones(1280), np.sign(np.arange(1280) - 99.5):
        for _ in range(2):
            beside = np.diag(10 ** samples.random.uniform(-18, -12, 1278), -2)
            a = np.diag(diagonal) + beside + beside.T
            assert_eigenpairs(a, 1240, 40, *lib.eigh_banded(pack(a, 2, 0), lib.BANDS_BY_COLUMN, -40, -1, 0))


def test_the_lowest_modes_of_a_long_string():
    order = 100_000
    values, vectors = lib.eigh_tridiagonal(np.full(order, 2.0), np.full(order - 1, -1.0), 0, 3)
    angles = np.pi * np.arange(1, 4) / (order + 1)
    assert_same(values, 4 * np.sin(angles / 2) ** 2, atol=1e-15)
    assert_same(vectors, np.sin(np.arange(1, order + 1)[:, None] * angles) * np.sqrt(2 / (order + 1)), atol=1e-8)


@blas_dtypes
@pytest.mark.parametrize("shape", [(1, 1), (7, 3, 3), (40, 40), (150, 150)], ids=str)
def test_the_generalised_problem(samples, dtype, shape):
    order = shape[-1]
    root = gaussian(samples, dtype, (order, 2 * order))
    for a in list(hermitian_matrices(samples, dtype, shape))[:5]:
        units = (2.0 ** samples.random.integers(-25, 25, order)).astype(a.real.dtype)
        b = (root @ adjoint(root) + np.eye(order)).astype(dtype)
        flags = samples.pick([0, lib.UPPER])
        given = [one_triangle(x * units * units[:, None], flags) for x in (a, b)]
        for first, count in ranges(samples, order):
            values, vectors = lib.eigh_generalized(*given, first, count, flags)
            assert_same(lib.eigvalsh_generalized(*given, first, count, flags), values)
            assert_signs_follow_the_rule(vectors)
            x = widened(vectors) * units[:, None]
            assert_small(adjoint(x) @ b @ x - np.eye(count), np.eye(count), a, 10)
            assert_small(a @ x - b @ x * values[..., None, :], a * size(x), a, 10)
            expected = scipy.linalg.eigvalsh(widened(a).reshape(-1, order, order)[0], widened(b))
            slack = 50 * eps(a) * np.abs(expected).max()
            assert_same(values.reshape(-1, count)[0], expected[first : first + count].astype(values.dtype), atol=slack)


def test_ranges_count_from_either_end():
    a = np.diag([3, 1, 2, 4])
    for first, count, expected in (-2, -1, [3, 4]), (-4, 1, [1]), (4, -1, []), (1, 0, []):
        assert_same(lib.eigvalsh(a, first, count, 0), np.array(expected, "f8"))
    for first, count in (-5, 1), (5, 0), (3, 2), (0, -2):
        assert_refused(lib.OUT_OF_RANGE, "there are 4 eigenvalues", lib.eigvalsh, a, first, count, 0)
    for got, expected in zip(lib.eigh(np.ones((2, 0, 0)), 0), np.linalg.eigh(np.ones((2, 0, 0))), strict=True):
        assert_same(got, expected)


@pytest.mark.parametrize("order", [2, 40])
def test_b_must_be_definite(order):
    for bad in -np.eye(order), np.zeros((order, order)), np.full((order, order), 0.1), 1 - np.eye(order):
        b = np.stack([np.eye(order), bad])
        assert_refused(lib.NOT_POSITIVE_DEFINITE, r"b for matrix \[1\]", lib.eigh_generalized, b[0], b, 0, -1, 0)
