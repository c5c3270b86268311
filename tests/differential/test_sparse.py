import numpy as np
import pytest

from library import lib
from samples import DTYPES, assert_same

ROUNDS = 12


def entries(samples, dtype, shape, special=False):
    """Indices in any order and with repeats, and their values."""
    count = 0 if 0 in shape else samples.pick([0, 1, 2, 7, 60, 700])
    indices = samples.random.integers(0, shape, (count, len(shape)), np.int64)
    if count and samples.integer(0, 3) == 0:
        indices = indices[np.lexsort(indices.T[::-1])] if shape else indices
    return indices, samples.array(dtype, (count,), special)


def densified(indices, values, shape):
    dense = np.zeros(shape, values.dtype)
    with np.errstate(all="ignore"):
        np.add.at(dense[None], (np.zeros(len(values), int), *indices.T), values)
    return dense


def assert_entries(sparse, indices, values):
    assert_same(lib.sparse_indices(sparse), indices)
    assert_same(lib.sparse_values(sparse), values)


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_coalesce_sorts_and_adds_repeats_in_stored_order(samples, dtype):
    for _ in range(ROUNDS):
        shape = samples.shape()
        indices, values = entries(samples, dtype, shape, special=True)
        cells = np.argwhere(densified(indices, np.ones(len(values), bool), shape))
        sums = densified(indices, values, shape)[None][(np.zeros(len(cells), int), *cells.T)]
        assert_entries(lib.sparse_coalesce(lib.sparse_from_coo(indices, values, shape)), cells, sums)


@pytest.mark.parametrize("shape", [(2**63 - 1,) * 3, (2**40, 1, 3, 2**33), (5,) * 32, (2**32 + 1,)], ids=str)
def test_coalesce_takes_more_cells_than_an_int64_counts(samples, shape):
    choices = samples.random.integers(0, shape, (6, len(shape)))
    indices = np.take_along_axis(choices, samples.random.integers(0, 6, (900, len(shape))), 0)
    indices[600:] = indices[:300]
    values = samples.array("int64", (900,))
    cells, cell_of_entry = np.unique(indices, axis=0, return_inverse=True)
    sums = np.bincount(cell_of_entry, values).astype(np.int64)
    once = lib.sparse_coalesce(lib.sparse_from_coo(indices, values, shape))
    assert_entries(once, cells, sums)
    assert lib.sparse_indices(lib.sparse_coalesce(once)).ctypes.data == lib.sparse_indices(once).ctypes.data


def test_coalesce_keeps_stored_zeros_and_their_signs():
    sparse = lib.sparse_from_coo(np.array([[2], [1], [0], [1]]), np.array([-0.0, 1, 0, -1]), [3])
    assert lib.sparse_values(lib.sparse_coalesce(sparse)).tobytes() == np.array([0, 0, -0.0]).tobytes()


def test_permute_keeps_the_order_of_entries(samples):
    for _ in range(4 * ROUNDS):
        shape = samples.shape()
        indices, values = entries(samples, samples.pick(DTYPES), shape)
        order = samples.pick([None, (samples.random.permutation(len(shape)) - samples.pick([0, len(shape)])).tolist()])
        permuted = lib.sparse_permute(lib.sparse_from_coo(indices, values, shape), order)
        assert_entries(permuted, indices[:, slice(None, None, -1) if order is None else order], values)
        assert_same(lib.sparse_to_dense(permuted), densified(indices, values, shape).transpose(order))
