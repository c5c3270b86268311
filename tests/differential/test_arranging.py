import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from library import Refused, lib
from samples import DTYPES, INTEGERS, added_at, assert_agree, assert_same, last_digit

ROUNDS = 8
PAD_MODES = ["constant", "edge", "reflect", "symmetric", "wrap"]

every_dtype = pytest.mark.parametrize("dtype", DTYPES, ids=str)


def cases(samples, dtype, lowest_rank=1, most_elements=3000):
    """Arrays, each with one of its axes, of either sign."""
    for _ in range(ROUNDS):
        x = samples.array(dtype, samples.shape(lowest_rank, most_elements), special=True)
        yield x, samples.integer(-x.ndim, x.ndim - 1)


def with_length(shape, axis, length):
    changed = list(shape)
    changed[axis] = length
    return tuple(changed)


def indices_into(samples, length, shape):
    dtype = samples.pick([np.dtype("int64"), samples.pick(INTEGERS)])
    limit = min(max(length, 1), np.iinfo(dtype).max)
    lowest = samples.pick([0, -limit]) if dtype.kind == "i" else 0
    return samples.scattered(samples.random.integers(lowest, limit, shape).astype(dtype))


def values_for(samples, dtype, shape):
    return samples.pick([True, *3 * [samples.array(dtype, samples.broadcastable_to(shape))]])


@every_dtype
def test_views(samples, dtype):
    for x, axis in cases(samples, dtype):
        axes, length = samples.axes(x.ndim), samples.integer(0, x.shape[axis] + 1)
        assert_same(lib.flip(x, axes), np.flip(x, axes))
        assert_agree(lambda: lib.sliding_window_view(x, axis, length), lambda: sliding_window_view(x, length, axis))


@every_dtype
def test_joining_and_rolling(samples, dtype):
    for x, axis in cases(samples, dtype):
        other = samples.pick([dtype, samples.pick(DTYPES)])
        parts = [x, *(samples.array(other, with_length(x.shape, axis, samples.integer(0, 5))) for _ in range(2))]
        assert_same(lib.concat(parts, axis), np.concat(parts, axis))
        parts, place = [x, samples.array(other, x.shape)], samples.integer(-x.ndim - 1, x.ndim)
        assert_same(lib.stack(parts, place), np.stack(parts, place))
        shift = samples.pick([samples.integer(-40, 40), -(2**63), 2**63 - 1])
        assert_same(lib.roll(x, shift, axis), np.roll(x, shift % max(x.shape[axis], 1), axis))


@every_dtype
def test_joining_short_pieces_of_many_rows(samples, dtype):
    for count, rows in ((2, 40_001), (3, 5000), (4, 2100), (7, 1300), (67, 300)):
        dtypes = samples.pick([[dtype], [dtype, samples.pick(DTYPES)]])
        parts = [samples.array(samples.pick(dtypes), (rows,)) for _ in range(count)]
        assert_same(lib.stack(parts, -1), np.stack(parts, -1))
        for widths in ([2], [4], [0, 1, 3, 9]):
            parts = [samples.array(samples.pick(dtypes), (rows // 4, samples.pick(widths))) for _ in range(count)]
            assert_same(lib.concat(parts, 1), np.concat(parts, 1))


@every_dtype
def test_repeating_many_rows_a_few_times(samples, dtype):
    x = samples.array(dtype, (3, 70, 200)).copy()[:, ::-1]
    assert_same(lib.repeat(x, 3, 1), np.repeat(x, 3, 1))
    assert_same(lib.tile(x, [2]), np.tile(x, 2))


@every_dtype
def test_tiling_and_repeating(samples, dtype):
    for x, axis in cases(samples, dtype, most_elements=600):
        repetitions = [samples.pick([0, 1, 1, 2, 2, 2, 3, 3]) for _ in range(samples.integer(0, 5))]
        assert_same(lib.tile(x, repetitions), np.tile(x, repetitions))
        for shape in ((), (1,), (x.shape[axis],)):
            counts = np.asarray(samples.random.choice([0, 1, 2, 3, 11], shape), samples.pick(INTEGERS))
            assert_same(lib.repeat(x, samples.scattered(counts), axis), np.repeat(x, counts.astype(int), axis))


def test_uneven_repeats_span_batches(samples):
    counts = np.concat([samples.random.integers(0, 4, 20000), [0, 40000, 0, 0]])
    x = np.arange(counts.size)
    assert_same(lib.repeat(x, counts, 0), np.repeat(x, counts))


@every_dtype
def test_padding(samples, dtype):
    for x, _ in cases(samples, dtype, most_elements=300):
        choices = [0, 1, 2, 3, 23] if x.ndim < 3 else [0, 1, 2, 3]
        widths = [samples.pick(choices) for _ in range(samples.pick([1, 2, 2 * x.ndim]))]
        pairs = np.reshape(widths, (-1, min(len(widths), 2)))
        for mode in PAD_MODES:
            code = getattr(lib, f"PAD_{mode.upper()}")
            assert_agree(lambda: lib.pad(x, widths, code, None), lambda: np.pad(x, pairs, mode))
        value = samples.pick([7, 2.5, np.int8(3)])
        assert_same(lib.pad(x, widths, lib.PAD_CONSTANT, value), np.pad(x, pairs, constant_values=value))


@every_dtype
def test_triangles(samples, dtype):
    for x, _ in cases(samples, dtype, lowest_rank=2):
        k = samples.integer(-9, 9)
        assert_same(lib.tril(x, k), np.tril(x, k))
        assert_same(lib.triu(x, k), np.triu(x, k))
    assert_same(lib.tril(x, 2**63 - 1), x)
    assert_same(lib.triu(x, -(2**63)), x)


def check_slices(samples, x, axis, indices):
    where = (slice(None),) * (axis % x.ndim) + (indices.astype(np.int64),)
    if x.shape[axis] == 0 and indices.size:
        with pytest.raises(Refused, match="out of range"):
            lib.take(x, indices, axis)
        return
    taken = x[where]
    assert_same(lib.take(x, indices, axis), taken)

    values = values_for(samples, x.dtype, taken.shape)
    spread = np.broadcast_to(values, taken.shape).astype(x.dtype)
    expected = added_at(x, where, spread)
    lib.scatter_add(indices, values, axis, x)
    assert_same(x, expected, last_digit(x.dtype), last_digit(x.dtype))
    expected = x.copy()

    # NumPy does not promise which of the values for a repeated index stays.
    flat = indices.astype(np.int64).ravel() % max(x.shape[axis], 1)
    last = flat.size - 1 - np.unique(flat[::-1], return_index=True)[1]
    spread = spread.reshape(with_length(x.shape, axis, flat.size))
    np.moveaxis(expected, axis, 0)[flat[last]] = np.moveaxis(spread, axis, 0)[last]
    lib.scatter(indices, values, axis, x)
    assert_same(x, expected)


@every_dtype
def test_take_and_scatter(samples, dtype):
    for x, axis in cases(samples, dtype, most_elements=600):
        check_slices(samples, x, axis, indices_into(samples, x.shape[axis], samples.shape(most_elements=40)))


@pytest.mark.parametrize("shape", [(900,), (50, 3), (9, 700), (60, 5, 8)], ids=str)
def test_take_and_scatter_on_threads(samples, shape):
    for axis in range(len(shape)):
        x = samples.array("float32", shape)
        check_slices(samples, x, axis, indices_into(samples, shape[axis], 150_000 * shape[axis] // x.size))


@every_dtype
def test_take_and_scatter_by_a_permutation(samples, dtype):
    x = samples.array(dtype, (70, 5, 90))
    for axis, length in enumerate(x.shape):
        check_slices(samples, x, axis, samples.random.permutation(length))


@every_dtype
def test_lanes_of_indices(samples, dtype):
    for x, axis in cases(samples, dtype):
        if x.shape[axis] == 0:
            continue
        shape = [samples.pick([length, length, 1]) if length != 1 else samples.pick([1, 3]) for length in x.shape]
        indices = indices_into(samples, x.shape[axis], with_length(shape, axis, samples.integer(0, 9)))
        wide = indices.astype(np.int64)
        assert_same(lib.take_along_axis(x, indices, axis), np.take_along_axis(x, wide, axis))

        targets = np.take_along_axis(np.arange(x.size).reshape(x.shape), wide, axis)
        values, expected = values_for(samples, dtype, targets.shape), x.copy()
        np.put(expected, targets.ravel(), np.broadcast_to(values, targets.shape).ravel())
        lib.put_along_axis(indices, values, axis, x)
        assert_same(x, expected)


def check_mask(samples, x, mask):
    selected = x[mask]
    assert_same(lib.mask_select(x, mask), selected)
    values, expected = values_for(samples, x.dtype, selected.shape), x.copy()
    expected[mask] = values
    lib.mask_assign(mask, values, x)
    assert_same(x, expected)


@every_dtype
def test_masks_and_nonzero(samples, dtype):
    for x, _ in cases(samples, dtype):
        assert_same(lib.nonzero(x), np.stack(np.nonzero(x)))
        shape = x.shape[: samples.integer(0, x.ndim)]
        stored = samples.pick([shape, shape, samples.broadcastable_to(shape)])
        mask = np.asarray(samples.random.random(stored) < samples.pick([0, 0.1, 0.5, 1]))
        check_mask(samples, x, np.broadcast_to(samples.scattered(mask), shape))


@pytest.mark.parametrize("density", [0.0002, 0.3, 0.999])
def test_long_masks(samples, density):
    x = samples.array("int16", (37, 3, 1301))
    mask = samples.random.random(x.shape) < density
    for order in ((0, 1, 2), (2, 0, 1)):
        check_mask(samples, x.transpose(order), mask.transpose(order))
        assert_same(lib.nonzero(mask.transpose(order)), np.stack(np.nonzero(mask.transpose(order))))


def test_indices_masks_and_values_may_be_the_result(samples):
    for scatter in (lib.scatter, lib.put_along_axis):
        x = samples.random.permutation(5000)
        expected = x.copy()
        expected[x] = x[::-1]
        scatter(x, x[::-1], 0, x)
        assert_same(x, expected)
    expected[x] += x
    lib.scatter_add(x, x, 0, x)
    assert_same(x, expected)

    flags = samples.random.random(9000) < 0.5
    expected = flags.copy()
    expected[4000:][flags[:5000]] = flags[: flags[:5000].sum()]
    lib.mask_assign(flags[:5000], flags[: flags[:5000].sum()], flags[4000:])
    assert_same(flags, expected)


def test_huge_broadcasts_cost_nothing():
    zeros = np.broadcast_to(np.float32(0), (2**20, 2**20))
    assert lib.nonzero(zeros).shape == (2, 0)
    assert lib.mask_select(zeros, np.broadcast_to(False, zeros.shape)).shape == (0,)
    assert lib.take(np.empty((3, 0)), np.broadcast_to(2, (2**40,)), 0).shape == (2**40, 0)
    assert lib.repeat(np.empty((2**40, 0)), 2, 0).shape == (2**41, 0)
    assert lib.tril(np.empty((2**40, 0)), 0).shape == (2**40, 0)


X = np.zeros((2, 3), np.float32)


@pytest.mark.parametrize(
    ("call", "status", "words"),
    [
        (lambda: lib.sliding_window_view(X, 1, 4), "SHAPE_MISMATCH", "window of 4"),
        (lambda: lib.sliding_window_view(X, 1, -1), "INVALID_ARGUMENT", "-1 is negative"),
        (lambda: lib.sliding_window_view(np.broadcast_to(0, 2**40), 0, 2**39), "LIMIT_EXCEEDED", "2^63"),
        (lambda: lib.concat([], 0), "INVALID_ARGUMENT", "at least one"),
        (lambda: lib.concat([X, X.T], 0), "SHAPE_MISMATCH", "tensors[1] has shape [3, 2]"),
        (lambda: lib.concat([X, X[0]], 1), "SHAPE_MISMATCH", "tensors[1] has shape [3]"),
        (lambda: lib.stack([X, X[:1]], 0), "SHAPE_MISMATCH", "[1, 3]"),
        (lambda: lib.stack([np.int8(1), 300], 0), "OUT_OF_RANGE", "300"),
        (lambda: lib.roll(X, 1, 2), "OUT_OF_RANGE", "axis 2"),
        (lambda: lib.tile(X, [-1]), "INVALID_ARGUMENT", "[-1]"),
        (lambda: lib.tile(X, [2**62]), "LIMIT_EXCEEDED", "64 bits"),
        (lambda: lib.tile(X, 33 * [1]), "LIMIT_EXCEEDED", "rank 33"),
        (lambda: lib.repeat(X, np.array([1, -2]), 0), "INVALID_ARGUMENT", "-2"),
        (lambda: lib.repeat(X, np.array([1, 2]), 1), "SHAPE_MISMATCH", "[2]"),
        (lambda: lib.repeat(X, np.array([2**62, 2**62]), 0), "LIMIT_EXCEEDED", "64 bits"),
        (lambda: lib.repeat(X, 1.0, 0), "UNSUPPORTED_DTYPE", "float64"),
        (lambda: lib.pad(X, [1, 1, 1], lib.PAD_EDGE, None), "INVALID_ARGUMENT", "3 widths"),
        (lambda: lib.pad(X, [-1], lib.PAD_EDGE, None), "INVALID_ARGUMENT", "[-1]"),
        (lambda: lib.pad(X, [1], 6, None), "INVALID_ARGUMENT", "mode 6"),
        (lambda: lib.pad(X, [1], lib.PAD_EDGE, 0), "INVALID_ARGUMENT", "TSR_PAD_CONSTANT"),
        (lambda: lib.pad(X, [1], lib.PAD_CONSTANT, X), "SHAPE_MISMATCH", "rank 0"),
        (lambda: lib.tril(X[0], 0), "SHAPE_MISMATCH", "[3]"),
        (lambda: lib.take(X, np.array([0, 3]), 1), "OUT_OF_RANGE", "index 3"),
        (lambda: lib.take(X, np.uint64(2**64 - 1), 1), "OUT_OF_RANGE", str(2**64 - 1)),
        (lambda: lib.take(X, np.array([True]), 1), "UNSUPPORTED_DTYPE", "bool"),
        (lambda: lib.take(X, np.zeros(32 * [1], int), 1), "LIMIT_EXCEEDED", "rank 33"),
        (lambda: lib.scatter(np.array([0, -4]), 1, 1, X), "OUT_OF_RANGE", "index -4"),
        (lambda: lib.scatter(0, 1j, 1, X), "UNSUPPORTED_DTYPE", "complex128"),
        (lambda: lib.scatter_add(0, np.ones(3), 1, X), "SHAPE_MISMATCH", "[2]"),
        (lambda: lib.scatter_add(0, 1, 0, np.broadcast_to(X, (2, 2, 3))), "NOT_WRITABLE", "read-only"),
        (lambda: lib.take_along_axis(X, np.array([0]), 1), "SHAPE_MISMATCH", "rank"),
        (lambda: lib.put_along_axis(np.zeros((3, 1), int), 1, 1, X), "SHAPE_MISMATCH", "[3, 1]"),
        (lambda: lib.mask_select(X, X), "UNSUPPORTED_DTYPE", "float32"),
        (lambda: lib.mask_select(X, X[0] == 0), "SHAPE_MISMATCH", "[3]"),
        (lambda: lib.mask_assign(X == 0, np.ones(5), X), "SHAPE_MISMATCH", "[6]"),
        (lambda: lib.sort(X, 0, 2), "INVALID_ARGUMENT", "flag"),
        (lambda: lib.argsort(np.float32(1), 0, 0), "OUT_OF_RANGE", "rank 0"),
        (lambda: lib.top_k(X, 4, 1, 0), "OUT_OF_RANGE", "k is 4"),
        (lambda: lib.top_k(X, -1, 1, 0), "OUT_OF_RANGE", "k is -1"),
        (lambda: lib.searchsorted(X, 1, 0), "SHAPE_MISMATCH", "[2, 3]"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, status, words):
    with pytest.raises(Refused) as refusal:
        call()
    assert refusal.value.status == getattr(lib, status)
    assert words in str(refusal.value)
    assert not X.any()
