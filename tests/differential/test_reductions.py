import numpy as np
import pytest

from library import Refused, lib
from samples import BLAS_DTYPES, DTYPES, assert_agree, assert_rounded, assert_same, precise, real_dtype

ROUNDS = 10
# Long enough for several leaves and panels, in each sweep.
LARGE_SHAPES = [(40_001,), (35, 2100), (9001, 3), (3, 9001), (20, 35, 33)]


def requests(samples, dtype, special):
    for _ in range(ROUNDS):
        shape = samples.shape()
        x = samples.array(dtype, samples.pick([shape, shape, samples.broadcastable_to(shape)]), samples.pick(special))
        yield np.broadcast_to(x, shape), samples.axes(len(shape)), samples.integer(0, 1)
    shape = samples.pick(LARGE_SHAPES)
    x = samples.array(dtype, shape)
    for axis in range(x.ndim):
        yield x, samples.pick([None, [axis], [axis]]), 0


def as_rows(x, axes, keep):
    """x with the reduced axes merged into a last one, in row-major order."""
    axes = sorted(range(x.ndim) if axes is None else (axis % x.ndim for axis in axes))
    kept = [1 if axis in axes else length for axis, length in enumerate(x.shape) if keep or axis not in axes]
    moved = np.moveaxis(x, axes, range(x.ndim - len(axes), x.ndim))
    return moved.reshape(*kept, np.prod([x.shape[axis] for axis in axes], dtype=int))


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_any_all_and_count_nonzero(samples, dtype):
    for values, axes, keep in requests(samples, dtype, [False, True]):
        rare = samples.random.random(values.shape) < samples.pick([0.5, 0.01, 0.0001])
        for x in (values, samples.scattered(np.where(rare, values, dtype.type(0))), (~rare).astype(dtype)):
            for op, function in ((lib.ANY, np.any), (lib.ALL, np.all), (lib.COUNT_NONZERO, np.count_nonzero)):
                assert_same(lib.reduce(op, x, axes, keep), function(as_rows(x, axes, keep), -1))


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_argmax_and_argmin_find_the_first_extreme_or_nan(samples, dtype):
    for x, axes, keep in requests(samples, dtype, [False, True]):
        for op, function in ((lib.ARGMAX, np.argmax), (lib.ARGMIN, np.argmin)):
            assert_agree(lambda: lib.reduce(op, x, axes, keep), lambda: function(as_rows(x, axes, keep), -1))


@pytest.mark.parametrize("dtype", DTYPES[1:], ids=str)
def test_the_first_extreme_is_found_anywhere_in_long_rows(samples, dtype):
    for length in (70, 1100, 2**16, 2**17 + 77):
        x = np.ones((6, length), dtype)
        for row, first in zip(x, (0, length - 1, *samples.random.integers(0, length, 4)), strict=True):
            row[[first, samples.integer(first, length - 1)]] = samples.pick([0, 2, np.nan if dtype.kind == "f" else 2])
        for name in ("max", "min", "argmax", "argmin"):
            assert_same(lib.reduce(getattr(lib, name.upper()), x, [1], 0), getattr(np, name)(x, 1))


def test_argmax_of_a_mask_is_the_first_in_any_layout(samples):
    for _ in range(ROUNDS):
        mask = samples.scattered(samples.random.random(samples.pick(LARGE_SHAPES)) < 0.0002)
        assert_same(lib.reduce(lib.ARGMAX, mask, None, 0), mask.argmax())
        assert_same(lib.reduce(lib.ARGMIN, ~mask, [0], 0), mask.argmax(0))


@pytest.mark.parametrize("dtype", BLAS_DTYPES, ids=str)
def test_products_of_widely_scattered_factors(samples, dtype):
    reach = np.finfo(dtype).maxexp - 30
    for _ in range(ROUNDS):
        half = samples.shape(lowest_rank=1, most_elements=600)
        exponents = samples.random.integers(-reach, reach, half)
        exponents = samples.random.permuted(np.concatenate([exponents, -exponents]), axis=0)
        factors = np.exp(samples.array(dtype, exponents.shape) / 16)
        x = samples.scattered((factors * 2.0**exponents).astype(dtype))
        assert_rounded(lambda: lib.reduce(lib.PROD, x, [0], 0), lambda: precise(factors).prod(0), dtype, 100)


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_var_and_std(samples, dtype):
    for x, axes, keep in requests(samples, dtype, [dtype.kind in "biu"]):
        correction = samples.pick([0, 0, 1, 1, 2.5, -1])
        rows = precise(as_rows(x if dtype.kind in "fc" else x.astype(float), axes, keep))
        for ours, theirs in ((lib.var, np.var), (lib.std, np.std)):
            assert_rounded(
                lambda: ours(x, axes, correction, keep), lambda: theirs(rows, -1, ddof=correction), real_dtype(dtype)
            )


@pytest.mark.parametrize("dtype", BLAS_DTYPES, ids=str)
def test_var_is_accurate_far_from_zero(samples, dtype):
    centre = 1e9 if real_dtype(dtype) == np.float64 else 1e3
    for shape in LARGE_SHAPES:
        x = samples.array(dtype, shape) / 1000 + dtype.type(centre - centre * 1j if dtype.kind == "c" else centre)
        for axis in range(x.ndim):
            deviations = precise(x) - x.flat[0]
            assert_rounded(lambda: lib.var(x, [axis], 0, 0), lambda: deviations.var(axis), real_dtype(dtype))


def test_var_is_nan_beside_an_infinity_or_nan():
    x = np.ones((3, 5000))
    x[0, 4500], x[1, 7] = np.inf, np.nan
    assert_same(lib.var(x, [1], 0, 0), [np.nan, np.nan, 0])
    assert_same(lib.var(x.T.copy(), [0], 0, 0), [np.nan, np.nan, 0])


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_vector_norms(samples, dtype):
    # Special complex values have magnitudes that overflow, or that hide a NaN beside an infinity.
    for x, axes, keep in requests(samples, dtype, [False, dtype.kind != "c"]):
        rows = abs(precise(as_rows(x, axes, keep)))
        for order in (2, samples.pick([0, 1, np.inf, -np.inf] + [3, 1.5, 0.5, -1, -2.5] * (x.size < 5000))):
            assert_rounded(
                lambda: lib.vector_norm(x, axes, order, keep),
                lambda: np.linalg.vector_norm(rows, axis=-1, ord=order),
                real_dtype(dtype),
            )


@pytest.mark.parametrize("dtype", BLAS_DTYPES, ids=str)
def test_norms_neither_overflow_nor_underflow(samples, dtype):
    extreme = 1e30 if real_dtype(dtype) == np.float32 else 1e290
    for shape in ((9001,), (70, 40), (1500, 3)):
        for sizes in ([extreme], [1 / extreme], [0, 1 / extreme], [1 / extreme, 1], [1, 0, extreme]):
            scales = np.array(sizes)[np.arange(shape[0]) * len(sizes) // shape[0]]
            x = (samples.array(dtype, shape).T * scales).T.astype(dtype)
            for order in (2, samples.pick([3, -2])):
                axis = samples.integer(0, x.ndim - 1)
                assert_rounded(
                    lambda: lib.vector_norm(x, [axis], order, 0),
                    lambda: np.linalg.vector_norm(precise(x), axis=axis, ord=order),
                    real_dtype(dtype),
                )


def lines(samples, dtype):
    for shape in [samples.shape() for _ in range(ROUNDS)] + [samples.pick(LARGE_SHAPES)] * 2:
        rank = max(len(shape), 1)
        yield samples.array(dtype, shape, samples.pick([False, True])), samples.integer(-rank, rank - 1)


def rounded_once(function, x):
    return function(x.astype(np.float32)).astype(x.dtype) if x.dtype == np.float16 else function(x)


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_cumulative_sums_and_products_are_numpys_in_a_wider_dtype(samples, dtype):
    for values, axis in lines(samples, dtype):
        initial = samples.integer(0, 1)
        for ours, theirs in ((lib.cumulative_sum, np.cumulative_sum), (lib.cumulative_prod, np.cumulative_prod)):
            x, wide, error = values, values, 0
            if dtype.kind in "fc":
                # No dtype is wide enough for any product, or for sums of the largest and the smallest.
                exponents = samples.array(float, values.shape) * (1j if dtype.kind == "c" else 0.01)
                with np.errstate(all="ignore"):
                    tame = np.where(abs(values) < 6, values, values * np.inf)
                x = samples.scattered((tame if theirs is np.cumulative_sum else np.exp(exponents)).astype(dtype))
                wide, error = precise(x), max(np.finfo(dtype).eps, 1e-13)
            answer = np.zeros(1, dtype).sum().dtype
            assert_agree(
                lambda: ours(x, axis, initial),
                lambda: theirs(wide, axis=axis, include_initial=bool(initial)).astype(answer),
                error,
                1e-13,
            )


def diff_in_range(x, n, axis):
    """NumPy's differences or, where those are not finite, those of x scaled down."""
    plain = np.diff(x, n, axis)
    if x.dtype.kind not in "fc" or n < 2:
        return plain
    if x.dtype.kind == "c":
        plain.real, plain.imag = (diff_in_range(part, n, axis) for part in (x.real, x.imag))
        return plain
    bits = min(n, 64)
    return np.where(np.isfinite(plain), plain, np.ldexp(np.diff(np.ldexp(x, -bits), n, axis), bits))


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_diff(samples, dtype):
    for x, axis in lines(samples, dtype):
        for n in (1, samples.pick([0, 2, 2, 3, 4, 9, 70, -1]) if x.ndim else 2):
            assert_agree(lambda: lib.diff(x, n, axis), lambda: rounded_once(lambda y: diff_in_range(y, n, axis), x))


@pytest.mark.parametrize("dtype", DTYPES[9:], ids=str)
@pytest.mark.parametrize(("n", "axis"), [(2, 0), (2, 1), (3, 0), (7, 1)])
def test_diff_overflows_only_where_its_answer_does(samples, dtype, n, axis):
    parts = samples.random.integers(-7, 8, (2, 200, 300))
    digits = parts[0] + 1j * parts[1] if dtype.kind == "c" else parts[0]
    unit = 2.0 ** (np.finfo(dtype).maxexp - 3)
    with np.errstate(over="ignore"):
        expected = (np.diff(digits, n, axis) * unit).astype(dtype)
    np.testing.assert_array_equal(lib.diff((digits * unit).astype(dtype), n, axis), expected)


def test_diff_of_a_high_order(samples):
    x = samples.array(np.int64, (5000,))
    assert_same(lib.diff(x, 2400, 0), np.diff(x, 2400))
    assert lib.diff(x, 2**63 - 1, 0).shape == (0,)


@pytest.mark.parametrize("dtype", DTYPES[:9], ids=str)
def test_bincount(samples, dtype):
    for _ in range(ROUNDS):
        size, bins = samples.pick([0, 1, 7, 100, 1024, 4099]), samples.pick([1, 3, 100, 3000])
        x = samples.scattered(samples.random.integers(0, bins, size).astype(dtype))
        weights = samples.pick([None, samples.array(samples.pick(DTYPES[:12]), (size,), special=size < 9)])
        length = samples.pick([0, 0, 2, 5000, -1])
        if size == 0 and weights is not None and length >= 0:
            assert_same(lib.bincount(x, weights, length), np.zeros(length))
        else:
            assert_agree(
                lambda: lib.bincount(x, weights, length),
                lambda: np.bincount(x.astype(int), weights, length),
                1e-12,
                1e-11,
            )


@pytest.mark.parametrize(
    ("call", "status", "words"),
    [
        (lambda: lib.reduce(lib.ARGMAX, np.ones((2, 0)), [1], 0), "INVALID_ARGUMENT", "no maximum"),
        (lambda: lib.var(np.ones(2), [1], 0, 0), "OUT_OF_RANGE", "axis 1"),
        (lambda: lib.std(np.ones(2), None, 0, 2), "INVALID_ARGUMENT", "flag"),
        (lambda: lib.vector_norm(np.ones(2), None, np.nan, 0), "INVALID_ARGUMENT", "order is NaN"),
        (lambda: lib.vector_norm(np.ones(0), None, -np.inf, 0), "INVALID_ARGUMENT", "is empty"),
        (lambda: lib.cumulative_sum(np.ones(2), 1, 0), "OUT_OF_RANGE", "axis 1"),
        (lambda: lib.cumulative_prod(np.ones(2), 0, 2), "INVALID_ARGUMENT", "flag"),
        (lambda: lib.diff(np.ones(2), -3, 0), "INVALID_ARGUMENT", "n is -3"),
        (lambda: lib.bincount(np.array([1, -7, -1], np.int8), None, 0), "INVALID_ARGUMENT", "holds -7"),
        (lambda: lib.bincount(np.array([2**63], np.uint64), None, 0), "LIMIT_EXCEEDED", str(2**63)),
        (lambda: lib.bincount(np.ones(2), None, 0), "UNSUPPORTED_DTYPE", "float64"),
        (lambda: lib.bincount(np.ones((2, 2), int), None, 0), "SHAPE_MISMATCH", r"\[2, 2\]"),
        (lambda: lib.bincount(np.ones(2, int), np.ones(3), 0), "SHAPE_MISMATCH", r"\[3\]"),
        (lambda: lib.bincount(np.ones(2, int), np.ones(2, complex), 0), "UNSUPPORTED_DTYPE", "complex128"),
    ],
)
def test_bad_requests_are_named(call, status, words):
    with pytest.raises(Refused, match=words) as refusal:
        call()
    assert refusal.value.status == getattr(lib, status)


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int32"])
def test_the_columns_of_a_large_matrix_are_widened(samples, dtype):
    x = np.ascontiguousarray(samples.array(dtype, (701, 2503)))
    assert_same(lib.reduce(lib.SUM, x, [0], 0), x.sum(0))
