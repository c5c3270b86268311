"""Dense LU, Cholesky and the systems on them: LAPACK's backward-error ratios, and NumPy's answers."""

import numpy as np
import pytest
import scipy.linalg

from library import Refused, lib
from samples import BLAS_DTYPES, assert_same

# LAPACK's own tests accept ratios up to 30.
THRESHOLD = 5
ALONE_AND_IN_GROUPS = [(), (2, 19)]
blas_dtypes = pytest.mark.parametrize("dtype", BLAS_DTYPES, ids=str)


def adjoint(x):
    return x.swapaxes(-1, -2).conj()


def wide(x):
    return x.astype(np.result_type(x, np.float64))


def norm(x):
    return np.abs(wide(x)).sum(-2).max(-1)


def assert_small(residual, scale, dtype):
    assert np.all(norm(residual) <= THRESHOLD * residual.shape[-2] * np.finfo(dtype).eps * scale)


def assert_solves(a, x, b):
    assert_small(wide(a) @ wide(x) - b, norm(a) * norm(x), x.dtype)


def conditioned(samples, dtype, shape, condition, hermitian=False):
    """Matrices whose singular values fall evenly from 1 to 1 / condition."""
    u, v = (np.linalg.qr(wide(samples.array(dtype, shape))).Q for _ in range(2))
    return (u * np.geomspace(1, 1 / condition, shape[-1]) @ adjoint(u if hermitian else v)).astype(dtype)


def general_matrices(samples, dtype, shape):
    limits = np.finfo(dtype)
    yield samples.array(dtype, shape)
    yield conditioned(samples, dtype, shape, 0.01 / limits.eps)
    # Nearly every step swaps, and without swaps the first pivot would be 0.
    heavy = np.roll(np.eye(shape[-1]), 1, 0) + limits.eps * np.triu(samples.array(dtype, shape), 1)
    yield heavy.astype(dtype)
    yield samples.array(dtype, shape) * samples.pick([limits.tiny / limits.eps**2, limits.max * limits.eps**2])


def shapes():
    for order in (1, 2, 3, 4, 6, 7, 12, 13, 16, 17, 33):
        yield from ((*batch, order, order) for batch in (ALONE_AND_IN_GROUPS if order < 16 else [(2,)]))
    yield (150, 150)


def swapped(a, pivots):
    result = a.copy()
    for index in np.ndindex(a.shape[:-2]):
        rows = list(range(a.shape[-1]))
        for step, other in enumerate(pivots[index]):
            rows[step], rows[other] = rows[other], rows[step]
        result[index] = a[index][rows]
    return result


def assert_factor_solves(samples, factor, a):
    columns = samples.pick([1, 2, 5, 20])
    b = samples.array(a.dtype, (*samples.broadcastable_to(a.shape[:-2]), a.shape[-1], columns))
    b *= np.sqrt(np.abs(a).max())
    assert_solves(a, lib.factor_solve(factor, b, 0), b)
    x = samples.array(a.dtype, (*a.shape[:-1], columns))
    x[...] = b
    lib.factor_solve_into(factor, x, lib.ADJOINT, x)
    assert_solves(adjoint(a), x, b)


@blas_dtypes
def test_lu_is_backward_stable(samples, dtype):
    for shape in shapes():
        for a in general_matrices(samples, dtype, shape):
            given = samples.scattered(a)
            factor = lib.lu(given, 0)
            assert_same(given, a)
            lower, upper = lib.factor_lower(factor), lib.factor_upper(factor)
            assert np.abs(lower).max() <= (1.4143 if dtype.kind == "c" else 1)
            assert_small(wide(lower) @ wide(upper) - swapped(a, lib.factor_pivots(factor)), norm(a), dtype)
            assert_factor_solves(samples, factor, a)


@blas_dtypes
def test_cholesky_is_backward_stable_and_reads_one_triangle(samples, dtype):
    for shape in shapes():
        for flags, condition in [(0, 10), (lib.UPPER, 10), (0, 0.01 / np.finfo(dtype).eps)]:
            a = conditioned(samples, dtype, shape, condition, hermitian=True)
            below = np.tri(shape[-1], dtype=bool)
            factor = lib.cholesky(samples.scattered(np.where(below.T if flags else below, a, np.nan)), flags)
            lower = lib.factor_lower(factor)
            assert_same(lib.factor_upper(factor), adjoint(lower))
            assert_small(wide(lower) @ adjoint(wide(lower)) - a, norm(a), dtype)
            assert_factor_solves(samples, factor, a)


@pytest.mark.parametrize("dtype", ["f8", "c16"])
def test_factors_of_several_blocks_are_lapacks(samples, dtype):
    a = samples.array(dtype, (401, 401))
    factor, (packed, pivots) = lib.lu(a, 0), scipy.linalg.lu_factor(a)
    assert_same(lib.factor_pivots(factor), pivots.astype(np.int64))
    assert_same(lib.factor_upper(factor), np.triu(packed), atol=1e-9)
    assert_factor_solves(samples, factor, a)
    a = a @ adjoint(a) + np.eye(401)
    assert_same(lib.factor_lower(lib.cholesky(a, 0)), np.linalg.cholesky(a), atol=1e-9)


@blas_dtypes
def test_condition_estimates_see_the_whole_matrix(samples, dtype):
    for shape in [(9, 4, 4), (40, 40)]:
        a = conditioned(samples, dtype, shape, 100, hermitian=True)
        for factor in (lib.lu(a, 0), lib.cholesky(np.tril(a), 0), lib.cholesky(np.triu(a), lib.UPPER)):
            ratio = lib.factor_rcond(factor) * np.linalg.cond(wide(a), 1).real
            assert np.all((ratio > 0.99) & (ratio < 4))


@blas_dtypes
def test_solve_inv_and_determinants_agree_with_numpy(samples, dtype):
    for _ in range(25):
        order = samples.pick([0, 1, 2, 3, 5, 9, 20])
        batch = samples.pick([(), (0,), (3,), (21,), (9, 2)])
        a = samples.scattered(conditioned(samples, dtype, (*samples.broadcastable_to(batch), order, order), 10))
        a = np.broadcast_to(a, samples.pick([a.shape, (*batch, order, order)]))
        b = samples.array(samples.pick(BLAS_DTYPES), samples.pick([(order,), (*batch, order, 3), (order, 0)]))
        close = {"rtol": 500 * np.finfo(dtype).eps, "atol": 500 * np.finfo(dtype).eps}
        assert_same(lib.solve(a, b, 0), np.linalg.solve(a, b), **close)
        assert_same(lib.solve(a, b, lib.ADJOINT), np.linalg.solve(adjoint(a), b), **close)
        assert_same(lib.inv(a), np.linalg.inv(a), **close)
        assert_same(lib.det(a), np.linalg.det(a), rtol=close["rtol"])
        for ours, theirs in zip(lib.slogdet(a), np.linalg.slogdet(a), strict=True):
            assert_same(ours, theirs, **close)


@blas_dtypes
@pytest.mark.parametrize("order", [0, 1, 4, 9, 40])
@pytest.mark.parametrize("batch", [(), (9,)])
def test_into_forms_give_the_same_bits_whatever_the_result_overlaps(samples, dtype, order, batch):
    both = samples.array(dtype, (*batch, order, 2 * order + 1))
    starts = [0, 1, order, order + 1]
    for flags in (0, lib.ADJOINT):
        for start in starts:
            memory = both.copy()
            a, b, result = memory[..., :order], memory[..., order:-1], memory[..., start : start + order]
            expected = lib.solve(a, b, flags)
            lib.solve_into(a, b, flags, result)
            assert_same(result, expected)
    for start in starts:
        memory = both.copy()
        a, result = memory[..., :order], memory[..., start : start + order].swapaxes(-1, -2)
        expected = lib.inv(a)
        lib.inv_into(a, 0, result)
        assert_same(result, expected)


def test_into_forms_cast_broadcast_and_refuse(samples):
    a, b = np.broadcast_to(samples.array("f4", (5, 5)), (3, 5, 5)), samples.array("f4", (5,))
    inverse, x = np.zeros((3, 5, 5), "c16"), np.zeros((3, 5), "f8")
    lib.inv_into(a, 0, inverse)
    lib.solve_into(a, b, 0, x)
    assert_same(inverse, lib.inv(a).astype("c16"))
    assert_same(x, lib.solve(a, b, 0).astype("f8"))
    lib.inv_into(0 * a, lib.NAN_IF_SINGULAR, inverse)
    assert np.isnan(inverse).all()
    for call, status in [
        (lambda: lib.inv_into(a, 0, np.zeros((5, 5), "f4")), lib.SHAPE_MISMATCH),
        (lambda: lib.inv_into(a[0], 0, np.zeros((5, 5), "i4")), lib.UNSUPPORTED_DTYPE),
        (lambda: lib.solve_into(a[0], b, 0, np.zeros((5, 1), "f4")), lib.SHAPE_MISMATCH),
        (lambda: lib.solve_into(a[0], b, 0, np.broadcast_to(b[0], 5)), lib.NOT_WRITABLE),
    ]:
        with pytest.raises(Refused) as error:
            call()
        assert error.value.status == status


def test_a_wider_right_hand_side_widens_the_factors(samples):
    a, b = samples.array("f4", (30, 30)), samples.array("c16", (30, 2))
    assert_solves(a, lib.solve(a, b, 0), b)


def test_integers_give_float64_and_half_floats_themselves():
    a = np.array([[0, 2], [4, 2]])
    for dtype, result in [("i4", "f8"), ("f2", "f2")]:
        assert_same(lib.inv(a.astype(dtype)), np.array([[-0.25, 0.25], [0.5, 0]], result))
        assert_same(lib.det(a.astype(dtype)), np.array(-8, result))
        assert_same(lib.solve(a.astype(dtype), np.array([2, 6], dtype), 0), np.ones(2, result))


@blas_dtypes
def test_a_determinant_does_not_overflow_on_the_way(dtype):
    large = 2.0 ** (np.finfo(dtype).maxexp - 8)
    a = np.diag(np.repeat([large, 1 / large], 10)).astype(dtype)
    assert_same(lib.det(a), np.array(1, dtype))
    assert lib.slogdet(a[:10, :10])[1] == pytest.approx(10 * np.log(large))


@blas_dtypes
@pytest.mark.parametrize(("order", "row"), [(1, 0), (3, 1), (3, 2), (20, 0), (40, 35)])
def test_errors_name_the_batch_entry_and_the_row(samples, dtype, order, row):
    a = conditioned(samples, dtype, (2, 9, order, order), 10, hermitian=True)
    a[1, 4, :, row] = 0
    for given, name in [(a, r"matrix \[1, 4\] of the batch"), (a[1, 4], "the matrix")]:
        for call in (lambda x: lib.lu(x, 0), lib.inv, lambda x: lib.solve(x, np.ones(order), 0)):
            with pytest.raises(Refused, match=f"{name} is singular: its pivot in row {row} is") as error:
                call(given)
            assert error.value.status == lib.SINGULAR
        for pivot in (0, -1, np.nan):
            spoilt = a.copy()
            spoilt[1, 4, row, row] = pivot
            with pytest.raises(Refused, match=f"{name} is not positive definite: its pivot in row {row} ") as error:
                lib.cholesky(spoilt if given is a else spoilt[1, 4], lib.UPPER)
            assert error.value.status == lib.NOT_POSITIVE_DEFINITE
    assert np.argwhere(lib.det(a) == 0).tolist() == [[1, 4]]
    assert lib.slogdet(a[1, 4]) == (0, -np.inf)


@blas_dtypes
@pytest.mark.parametrize("order", [2, 5, 14])
def test_equal_rows_cancel_exactly(samples, dtype, order):
    a = samples.array(dtype, (40, order, order))
    a[:, -1] = a[:, 0]
    assert not lib.det(a).any()


@blas_dtypes
@pytest.mark.parametrize("batch", ALONE_AND_IN_GROUPS)
def test_nan_and_denormal_pivots_are_not_errors(dtype, batch):
    def batch_of(rows):
        return np.tile(np.array(rows, dtype), (*batch, 1, 1))

    assert np.isnan(lib.inv(batch_of([[0, 1], [np.nan, 1]]))).any()
    tiny = 4 * np.finfo(dtype).smallest_subnormal
    x = lib.solve(batch_of([[tiny, 0], [2 * tiny, 4 * tiny]]), np.array([tiny, 6 * tiny], dtype), 0)
    assert_same(x, np.ones((*batch, 2), dtype))


def test_huge_broadcast_and_empty_batches_cost_nothing():
    factor = lib.lu(np.broadcast_to(np.eye(3), (2**40, 3, 3)), 0)
    assert lib.factor_rank(factor) == 3
    assert lib.inv(np.empty((2**40, 0, 0))).shape == (2**40, 0, 0)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: lib.lu(np.ones((2, 3)), 0), r"square.*\[2, 3\]"),
        (lambda: lib.det(np.ones(3)), "square"),
        (lambda: lib.lu(np.eye(2), lib.UPPER), "unknown flag"),
        (lambda: lib.cholesky(np.eye(2), lib.ADJOINT), "unknown flag"),
        (lambda: lib.solve(np.eye(2), np.ones(2), lib.UPPER), "unknown flag"),
        (lambda: lib.solve(np.eye(2), np.ones((3, 1)), 0), r"2 x 2, but rhs \[3, 1\] has 3 rows"),
        (lambda: lib.solve(np.ones((2, 1, 1)), np.ones((3, 1, 1)), 0), "do not broadcast"),
    ],
)
def test_bad_operands_are_named(call, words):
    with pytest.raises(Refused, match=words):
        call()
