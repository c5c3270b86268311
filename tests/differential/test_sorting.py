import bisect
import ctypes
import warnings

import numpy as np
import pytest

from library import lib
from samples import DTYPES, INTEGERS, assert_same

every_dtype = pytest.mark.parametrize("dtype", DTYPES, ids=str)


def assert_same_bits(got, expected):
    """Tells the zeros apart, and the NaNs."""
    assert_same(got, expected)
    assert got.tobytes() == expected.tobytes()


def descending_order(x, axis):
    return np.argsort(-x if x.dtype.kind in "fc" else ~x, axis, stable=True)


def check_sorts(samples, x, axis):
    for descending in (False, True):
        order = descending_order(x, axis) if descending else np.argsort(x, axis, stable=True)
        flags = lib.DESCENDING if descending else 0
        assert_same(lib.argsort(x, axis, flags), order)
        assert_same_bits(lib.sort(x, axis, flags), np.take_along_axis(x, order, axis))

        k = samples.integer(0, samples.pick([x.shape[axis], x.shape[axis] // 2, min(x.shape[axis], 9)]))
        values, indices = lib.top_k(x, k, axis, 0 if descending else lib.SMALLEST)
        assert_same(indices, order.take(range(k), axis))
        assert_same_bits(values, np.take_along_axis(x, indices, axis))


def random_bits(samples, dtype, shape):
    if dtype.kind == "b":
        return samples.array(dtype, shape)
    return np.frombuffer(samples.random.bytes(np.prod(shape) * dtype.itemsize), dtype).reshape(shape)


@every_dtype
def test_sorts_of_any_layout(samples, dtype):
    for _ in range(10):
        x = samples.array(dtype, samples.shape(lowest_rank=1), special=samples.pick([False, True]))
        check_sorts(samples, x, samples.integer(-x.ndim, x.ndim - 1))


@every_dtype
def test_long_lanes_and_many_short_ones(samples, dtype):
    for shape, axis in (((5000,), 0), ((150, 19), 0), ((99, 37), 1)):
        check_sorts(samples, samples.array(dtype, shape, special=True), axis)
        with np.errstate(invalid="ignore"):
            check_sorts(samples, random_bits(samples, dtype, shape), axis)


@pytest.mark.parametrize("shape", [(5000,), (40, 100)], ids=str)
def test_keys_that_differ_only_in_their_last_bits(samples, shape):
    x = samples.random.choice([-(2**62), 0, 2**62], shape) + samples.random.integers(0, 300, shape)
    check_sorts(samples, x, -1)
    check_sorts(samples, samples.random.integers(0, 2, shape) + 1j * x.view(np.float64), -1)


@every_dtype
def test_searchsorted(samples, dtype):
    for other in [dtype, dtype, dtype, *DTYPES]:
        table = np.sort(samples.array(dtype, samples.pick([0, 1, 2, 7, 64, 700]), special=True))
        values = samples.array(other, samples.shape(most_elements=samples.pick([5, 900])), special=True)
        common = np.result_type(dtype, other)
        for side, flags in (("left", 0), ("right", lib.SIDE_RIGHT)):
            if dtype in INTEGERS and other in INTEGERS:  # NumPy would round int64 and uint64 to float64
                find, exact = getattr(bisect, f"bisect_{side}"), table.tolist()
                expected = np.array([find(exact, value) for value in values.ravel().tolist()], np.int64)
            else:
                expected = np.searchsorted(table.astype(common), values.astype(common), side)
            assert_same(lib.searchsorted(samples.scattered(table), values, flags), expected.reshape(values.shape))


def test_searchsorted_takes_a_number_at_its_full_value():
    assert lib.searchsorted(np.array([1, 255], np.uint8), 300, 0) == 2
    assert lib.searchsorted(np.array([0.1], np.float32), 0.1, lib.SIDE_RIGHT) == 0


@every_dtype
def test_isin(samples, dtype):
    for other in [dtype, dtype, *DTYPES]:
        x = samples.array(dtype, samples.shape(most_elements=samples.pick([5, 900])), special=True)
        values = samples.array(other, samples.shape(most_elements=samples.pick([5, 900])), special=True)
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            values = samples.pick([values, np.concatenate([values.ravel(), x.ravel()[::2].astype(other)])])
            expected = (x[..., None] == values.ravel()).any(axis=-1)
        assert_same(lib.isin(x, values), np.asarray(expected))


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
@pytest.mark.parametrize("step", [1, 3, 2**40])
def test_isin_finds_integers_at_the_ends_of_their_range(samples, dtype, step):
    limits = np.iinfo(dtype)
    for start in (limits.min, max(limits.min, -30), limits.max - 59):
        values = np.array(range(start, min(start + 60 * step, limits.max + 1), step), dtype)[::-1]
        for other in INTEGERS:
            near = [value + shift for value in [*values.tolist(), 0, 2**63] for shift in (-(2**64), -1, 0, 1, 2**64)]
            x = np.array([value for value in near if np.iinfo(other).min <= value <= np.iinfo(other).max] * 5, other)
            members = set(values.tolist())
            assert lib.isin(samples.scattered(x), values).tolist() == [value in members for value in x.tolist()]


def test_isin_compares_as_equal_does():
    signed, unsigned = np.array([2**53, 2**53 + 1, -1]), np.array([2**53 + 1, 2**64 - 1], np.uint64)
    assert lib.isin(signed, unsigned).tolist() == [False, True, False]
    assert lib.isin(unsigned, signed).tolist() == [True, False]
    assert lib.isin(np.array([-1]), unsigned[1:]).tolist() == [False]
    assert lib.isin(np.array([-0.0, np.nan, np.inf]), np.array([np.nan, 0.0])).tolist() == [True, False, False]
    assert lib.isin(np.array([np.nan]), np.array([np.nan])).tolist() == [False]
    assert lib.isin(np.array([1 + 2j, 1 + 3j, 1]), np.array([1 + 3j, 1])).tolist() == [False, True, True]


@every_dtype
def test_unique(samples, dtype):
    for _ in range(8):
        shape = samples.shape()
        stored = samples.pick([shape, [samples.pick([1, length]) for length in shape]])
        x = np.broadcast_to(samples.array(dtype, stored, special=True), shape)
        expected = np.unique(x, return_index=True, return_inverse=True, return_counts=True)
        values, first_positions, inverse, counts = lib.unique(x)
        assert_same_bits(values, x.ravel()[expected[1]])
        assert_same(first_positions, expected[1])
        assert_same(inverse, expected[2].reshape(x.shape))
        assert_same(counts, expected[3])


def test_huge_broadcasts_cost_nothing():
    ones = np.broadcast_to(1.0, 2**50)
    assert lib.top_k(ones, 3, 0, 0)[1].tolist() == [0, 1, 2]
    assert lib.searchsorted(ones, 1.0, lib.SIDE_RIGHT) == 2**50
    assert lib.isin(np.array([1, 2]), ones).tolist() == [True, False]
    assert lib.sort(np.empty((2**40, 0)), 0, 0).shape == (2**40, 0)


def test_unique_counts_and_places_a_huge_broadcast():
    x = lib.tensor(np.broadcast_to(np.array([[[3, 1]], [[3, 2]]]), (2, 2**40, 2)))
    outs = [ctypes.c_void_p() for _ in range(3)]
    values, first_positions, counts = map(ctypes.byref, outs)
    lib.check(lib.raw("unique")(None, x, values, first_positions, None, counts))
    got = [lib.adopt("tsr_tensor", out.value, None).tolist() for out in outs]
    assert got == [[1, 2, 3], [1, 2**41 + 1, 0], [2**40, 2**40, 2**41]]
