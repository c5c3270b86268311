"""Sums whose terms come one after another, and running products, against exact arithmetic."""

import math

import numpy as np
import pytest

from library import lib
from samples import COMPLEXES, FLOATS, assert_same

every_inexact_dtype = pytest.mark.parametrize("dtype", FLOATS + COMPLEXES, ids=str)


def term_of(dtype):
    return dtype.type(0.001 + 0.003j if dtype.kind == "c" else 0.001)


def multiples(term, counts):
    """A product is rounded once, and exact in float64 if the term is narrower."""
    return (np.asarray(counts) * term.item()).astype(term.dtype)


@every_inexact_dtype
@pytest.mark.parametrize(("shape", "axis"), [((300_000,), 0), ((50_000, 3), 0), ((5, 30_000), 1), ((9000, 37), 0)])
def test_a_running_sum_does_not_drift(dtype, shape, axis):
    got = lib.cumulative_sum(np.full(shape, term_of(dtype)), axis, 0)
    assert_same(got, multiples(term_of(dtype), np.ones(shape).cumsum(axis)))


def test_a_running_sum_keeps_growing_past_two_to_the_24():
    x = np.ones(1001, np.float32)
    x[0] = 2**24
    assert lib.cumulative_sum(x, 0, 0)[-1] == 2**24 + 1000


def test_one_line_has_the_running_sums_of_many(samples):
    x = samples.random.standard_normal(5000) * 10.0 ** samples.random.integers(-9, 9, 5000)
    x[3000:3004] = [1e308, 1e308, -1e308, -1e308]
    assert_same(lib.cumulative_sum(x, 0, 0), lib.cumulative_sum(np.tile(x[:, None], 16), 0, 0)[:, 0])


def test_a_running_product_does_not_drift():
    factor = np.float32(1 + 2**-23)
    expected = (float(factor) ** np.arange(1, 300_001)).astype(np.float32)
    assert_same(lib.cumulative_prod(np.full(300_000, factor), 0, 0), expected, 2**-23)


@every_inexact_dtype
@pytest.mark.parametrize("axis", [0, 1])
def test_a_running_product_leaves_the_range_only_where_its_value_does(dtype, axis):
    reach = np.finfo(dtype).maxexp - 2
    powers = np.outer(np.repeat([1, -1, -1, 1], 700), [reach, -reach, 0, 1, reach // 3] * 7)
    x = np.ascontiguousarray(np.moveaxis(np.ldexp(1.0, powers).astype(dtype), 0, axis))
    with np.errstate(over="ignore"):
        expected = np.ldexp(1.0, powers.cumsum(0)).astype(dtype)
    assert_same(np.moveaxis(lib.cumulative_prod(x, axis, 0), axis, 0), expected)


@every_inexact_dtype
@pytest.mark.parametrize(("length", "width"), [(3, 1), (3, 2), (3, 20), (300_000, 1), (3000, 20)])
def test_scattered_sums_do_not_drift(samples, dtype, length, width):
    indices = samples.random.integers(0, 3, 100_000 // width) * (length // 3)
    for order in (indices, np.sort(indices)):
        totals = np.zeros((length, width), dtype)
        lib.scatter_add(order, np.full((len(order), width), term_of(dtype)), 0, totals)
        assert_same(totals, multiples(term_of(dtype), np.bincount(order, minlength=length)[:, None].repeat(width, 1)))


@pytest.mark.parametrize("length", [30_000, 3_000_000])
def test_rare_repeats_in_a_long_axis_are_found(samples, length):
    indices, values = samples.random.integers(0, length, 5000), samples.array("f4", (5000,))
    indices[-50:] = indices[:50]
    totals = np.zeros(length, np.float32)
    totals[indices] = 1
    expected = totals.astype(float)
    np.add.at(expected, indices, values)
    lib.scatter_add(indices, values, 0, totals)
    assert_same(totals, expected.astype(np.float32))


@pytest.mark.parametrize("dtype", ["f2", "f4", "c8"])
def test_scattered_values_are_not_narrowed_before_they_are_added(dtype):
    for values in (1 + 2**-24, np.array([1 + 2**-24])):
        total = np.array([-1], dtype)
        lib.scatter_add(np.array([0]), values, 0, total)
        assert_same(total, np.array([2**-24], dtype))
    lib.scatter_add(np.array([0, 0, 0]), np.array([-(2**-24), 1e300, -1e300]), 0, total)
    lib.scatter_add(np.array([0, 0]), np.array([2**30 + 1, -(2**30)], np.int32), 0, total)
    assert_same(total, np.array([1], dtype))


@pytest.mark.parametrize("last", [1, 100_000])
def test_weights_add_up_exactly_and_come_back_from_overflow(samples, last):
    weights = np.concatenate([samples.random.normal(size=5000) + 0.1, [1e308, 1e308, -1e308]])
    bins = np.repeat([0, last], [5000, 3])
    scattered = np.zeros(last + 1)
    lib.scatter_add(bins, weights, 0, scattered)
    summed = lib.sparse_sum(lib.sparse_from_coo(np.stack([bins, bins], 1), weights, [last + 1] * 2), [1], 0)
    for sums in (lib.bincount(bins, weights, 0), scattered, summed):
        assert_same(sums[[0, last]], [math.fsum(weights[:5000]), 1e308])


@every_inexact_dtype
@pytest.mark.parametrize("side", [2, 600])
def test_sparse_repeats_do_not_drift(dtype, side):
    count = 100_000
    sparse = lib.sparse_from_coo(np.ones((count, 2), int), np.full(count, term_of(dtype)), [side, side])
    for total in (
        lib.sparse_to_dense(sparse)[1, 1],
        lib.sparse_plus_dense(sparse, 0.0)[1, 1],
        lib.sparse_values(lib.sparse_coalesce(sparse))[0],
        lib.sparse_to_csr(sparse)[2][0],
        lib.sparse_sum(sparse, None, 0),
        lib.sparse_matmul(sparse, np.ones(side, dtype), 0)[1],
        lib.sparse_to_dense(lib.sparse_dense_binary(lib.MULTIPLY, sparse, 1.0))[1, 1],
    ):
        assert_same(total, multiples(term_of(dtype), count))
