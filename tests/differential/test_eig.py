"""General eigenproblems."""

import numpy as np
import pytest
import scipy.linalg

from library import lib
from samples import assert_same, widened
from spectra import (
    assert_signs_follow_the_rule,
    assert_small,
    blas_dtypes,
    eps,
    gaussian,
    general_matrices,
    orthonormal,
    size,
)


def assert_eigenpairs(a, flags, has_same_values_alone=True):
    values, vectors = lib.eig(a, flags)
    assert values.dtype == vectors.dtype == np.result_type(a, np.complex64)
    assert_same(values, np.sort(values))
    if has_same_values_alone:
        assert_same(lib.eigvals(a, flags), values)
    if a.dtype.kind == "f":
        assert_same(np.sort(values.conj()), values)
    assert np.all(abs(np.linalg.norm(widened(vectors), axis=-2) - 1) < (a.shape[-1] + 8) * eps(a))
    assert_signs_follow_the_rule(vectors)
    scaled, values = a / size(a), values[..., None, :] / size(a)
    assert_small(scaled @ vectors - vectors * values, scaled, a, 10)
    assert_small(values.sum(-1, keepdims=True) - np.trace(scaled, 0, -2, -1)[..., None, None], scaled, a, 4)


def assert_same_set(got, expected, slack):
    distances = np.abs(got[:, None] - expected)
    assert np.all(distances.min(0) <= slack)
    assert np.all(distances.min(1) <= np.max(slack))


@blas_dtypes
@pytest.mark.parametrize("shape", [(1, 1), (9, 2, 2), (20, 3, 3), (2, 3, 6, 6), (45, 45), (160, 160)], ids=str)
def test_residuals_are_small(samples, dtype, shape):
    for a in general_matrices(samples, dtype, shape):
        for flags in 0, lib.NO_BALANCE:
            assert_eigenpairs(a, flags)


@blas_dtypes
@pytest.mark.parametrize("order", [4, 8, 30, 155])
def test_defective_and_stubborn_matrices(samples, dtype, order):
    q = orthonormal(samples, dtype, (order, order))
    jordan = 2 * np.eye(order) + np.eye(order, k=1)
    beside = np.eye(order, k=1) * (np.arange(order) % 2)
    coupling = np.roll(np.eye(order), 1, 0) * (np.arange(order) % 2)
    for a in (
        jordan,
        jordan.T,
        q @ jordan @ q.conj().T,
        q,
        np.eye(order, k=1) - np.eye(order, k=-1),
        np.kron(np.eye(order // 2), [[0, 1], [-1, 0]]) + np.eye(order // 2 * 2, k=2),
        # Day's matrices, on which Francis's shifts stall.
        *(beside + beside.T + small * (coupling - coupling.T) for small in (1e-3, 1e-6, 1e-9)),
        np.triu(np.ones((order, order))) + np.eye(order, k=1 - order) * 1e-30,
        scipy.linalg.companion(gaussian(samples, dtype, order + 1)),
    ):
        assert_eigenpairs(a.astype(dtype), 0)


@blas_dtypes
@pytest.mark.parametrize("order", [30, 155])
def test_balancing_gives_way_where_it_harms(samples, dtype, order):
    """Watkins's example, on which LAPACK's residuals are thousands of times too large."""
    a = scipy.linalg.hessenberg(gaussian(samples, dtype, (order, order)) * np.geomspace(1, 1e-8, order))
    assert_eigenpairs(a.astype(dtype), 0, has_same_values_alone=False)


@blas_dtypes
@pytest.mark.parametrize("order", [2, 3, 6, 64, 300])
def test_cyclic_shifts_have_the_roots_of_unity(dtype, order):
    a = np.roll(np.eye(order, dtype=dtype), 1, 0)
    assert_same_set(lib.eigvals(a, 0), np.exp(2j * np.pi * np.arange(order) / order), (order + 8) * eps(a))


@blas_dtypes
@pytest.mark.parametrize("order", [2, 12, 110])
def test_balancing_undoes_a_change_of_units(samples, dtype, order):
    plain = samples.array(dtype, (order, order))
    units = (2.0 ** samples.random.integers(-55, 55, order)).astype(plain.real.dtype)
    values, vectors = lib.eig(plain * (units / units[:, None]), 0)
    assert_same_set(values, np.linalg.eigvals(widened(plain)), 2000 * order * eps(plain))
    x = widened(vectors) * units[:, None]
    x /= np.abs(x).max(0)
    assert_small(plain @ x - x * values, plain * order**0.5, plain, 30)


def test_blocks_whose_elements_underflow_together():
    assert_eigenpairs(np.array([[1, 1, 1], [1, 0, 0], [0, 1, 1e-320]], "c16"), 0)
    assert_eigenpairs(np.array([[1e-20, 0], [1e300, 0]]), lib.NO_BALANCE)


def test_a_repeated_value_of_a_normal_matrix_has_independent_vectors(samples):
    half = np.triu(samples.random.integers(-1, 2, (3000, 4, 4)), 1)
    for a in half - half.swapaxes(1, 2), half + half.swapaxes(1, 2):
        assert np.all(np.linalg.matrix_rank(lib.eig(a, 0)[1]) == 4)


def test_a_permuted_triangle_gives_its_diagonal_exactly(samples):
    triangle, order = np.triu(samples.array("f8", (50, 50))), samples.random.permutation(50)
    assert_same(lib.eigvals(triangle[order][:, order], 0), np.sort(np.diag(triangle)).astype("c16"))


def test_empty_matrices():
    for shape in (0, 0), (0, 3, 3), (2, 0, 0):
        values, vectors = lib.eig(np.ones(shape, "f4"), 0)
        assert (values.shape, vectors.shape, vectors.dtype) == (shape[:-1], shape, np.complex64)
