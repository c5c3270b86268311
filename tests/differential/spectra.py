"""Matrices that try decompositions, and LAPACK's scaled measures of their errors."""

import numpy as np
import pytest

from library import Refused
from samples import BLAS_DTYPES, widened
from solvers import adjoint

blas_dtypes = pytest.mark.parametrize("dtype", BLAS_DTYPES, ids=str)


def eps(x):
    return float(np.finfo(x.dtype).eps)


def gaussian(samples, dtype, shape):
    real = samples.random.standard_normal(shape)
    return real + 1j * samples.random.standard_normal(shape) if np.dtype(dtype).kind == "c" else real


def orthonormal(samples, dtype, shape):
    return np.linalg.qr(gaussian(samples, dtype, shape)).Q


def spectra(samples, dtype, count):
    """Graded, clustered, repeated and deficient."""
    small = float(np.finfo(dtype).eps)
    places = np.arange(count)
    yield np.geomspace(1, small**1.5, count)
    yield 1 + 3 * small * samples.random.random(count)
    yield np.where(places == 0, 1, small)
    yield 1.0 + places % 3
    yield np.where(places < count // 2, samples.random.random(count), 0)


def extreme_scales(dtype):
    limits = np.finfo(dtype)
    return [1e30, 1e-30, float(limits.max) / 2**14, float(limits.tiny) * 2**4]


def general_matrices(samples, dtype, shape):
    *batch, rows, columns = shape
    count = min(rows, columns)
    plain = gaussian(samples, dtype, shape)
    u, v = (orthonormal(samples, dtype, (*batch, side, count)) for side in (rows, columns))
    grading = np.finfo(dtype).eps ** 2
    for matrix in (
        plain,
        *(u * values @ adjoint(v) for values in spectra(samples, dtype, count)),
        *(plain * scale for scale in extreme_scales(dtype)),
        plain * np.geomspace(1, grading, columns),
        plain * np.geomspace(grading, 1, rows)[:, None],
        plain * (samples.random.random(columns) < 0.6),
        plain * (samples.random.random(shape) < 0.1),
        np.zeros(shape),
        np.ones(shape) / 3,
        np.ones(shape) * np.eye(rows, columns, 1),
        np.ones(shape) * np.roll(np.eye(rows, columns), 1, 0),
        np.triu(plain),
    ):
        yield samples.scattered(matrix.astype(dtype))


def hermitian_matrices(samples, dtype, shape):
    order = shape[-1]
    plain, q = gaussian(samples, dtype, shape), orthonormal(samples, dtype, shape)
    grades = np.geomspace(1, np.finfo(dtype).eps, order)
    beside = np.eye(order, k=1) * np.ones(shape)
    # Wilkinson's matrices, glued by tiny elements.
    glued = np.diag(abs(np.arange(order) % 21 - 10.0)) / 2 + beside * np.where(np.arange(order) % 21, 1, 1e-7)
    for half in (
        plain,
        *(q * values @ adjoint(q) for values in spectra(samples, dtype, order)),
        *(plain * scale for scale in extreme_scales(dtype)),
        plain * grades * grades[:, None],
        plain * (samples.random.random(shape) < 0.05),
        glued,
        beside,
        np.zeros(shape),
        np.ones(shape) / 3,
    ):
        yield samples.scattered((half + adjoint(half)).astype(dtype))


def size(x):
    """The largest magnitude in each matrix, or 1 for zeros."""
    largest = np.abs(widened(x)).max((-2, -1), keepdims=True, initial=0)
    return np.where(largest > 0, largest, 1)


def assert_small(residual, scale, like, threshold=1.0):
    """In the 1-norm, against LAPACK's bound of n eps |scale|, of which its tests accept 30 times."""
    error, norm = (np.abs(x).sum(-2).max(-1, initial=0) for x in (residual, scale))
    bound = (max(like.shape[-2:]) + 16) * eps(like) * norm
    assert np.all(error <= threshold * bound), f"{np.max(error / bound):.3g} times the bound"


def assert_orthonormal(columns):
    identity = np.eye(columns.shape[-1])
    assert_small(adjoint(widened(columns)) @ widened(columns) - identity, identity, columns, 8)


def assert_signs_follow_the_rule(columns):
    if columns.size == 0:
        return
    squares = np.abs(widened(columns) / size(columns)) ** 2
    most = squares.max(-2, keepdims=True)
    is_positive = (columns.real > 0) & (columns.imag == 0)
    before_any_sure_one = np.cumsum(squares > 0.9981 * most, -2) - (squares > 0.9981 * most) == 0
    assert np.all(np.any(is_positive & (squares > 0.9979 * most) & before_any_sure_one, -2))


def assert_refused(status, words, call, *arguments):
    with pytest.raises(Refused, match=words) as refusal:
        call(*arguments)
    assert refusal.value.status == status
