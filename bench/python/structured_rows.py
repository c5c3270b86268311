"""Jobs on banded and sparse operands. Each peer gets them in the form that it likes, and all make a new result."""

import ctypes
import math
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
import scipy.linalg
import scipy.sparse
import tensorflow as tf
import torch

from ours import Ours
from race import Array, Contender, Race, Row, drawn


def dominant_bands(dtype: str, count: int, order: int, main: int) -> Array:
    bands = drawn(dtype, [count, order])
    bands[main] += count + 1
    return bands


def solution(returned: tuple[Array, int]) -> Array:
    return returned[0]


def triangular_solve(ours: Ours, dtype: str, count: int, order: int, columns: int) -> Race:
    by_row, rhs = dominant_bands(dtype, count, order, 0), drawn(dtype, [order, columns], 1)
    by_column = np.array([np.roll(diagonal, -depth) for depth, diagonal in enumerate(by_row)], order="F")
    tbtrs = scipy.linalg.get_lapack_funcs("tbtrs", [rhs])
    matrix, sides = tf.constant(by_row), tf.constant(rhs)
    peers = {
        "SciPy": Contender(partial(tbtrs, by_column, np.asfortranarray(rhs), "L"), solution),
        "TensorFlow": Contender(partial(tf.raw_ops.BandedTriangularSolve, matrix=matrix, rhs=sides)),
    }
    return Race(ours.allocating("banded_triangular_solve", by_row, "BANDS_BY_ROW", rhs, "LOWER"), peers)


def lu_solve(ours: Ours, half: int, order: int, columns: int) -> Race:
    bands, rhs = dominant_bands("float64", 2 * half + 1, order, half), drawn("float64", [order, columns], 1)
    factors, pivots, _status = scipy.linalg.lapack.dgbtrf(np.pad(bands, [(half, 0), (0, 0)]), half, half)
    gbtrs = partial(scipy.linalg.lapack.dgbtrs, factors, half, half, np.asfortranarray(rhs), pivots)
    factor = ours.lib.banded_lu(bands, ours.lib.BANDS_BY_COLUMN, half, 0)
    return Race(ours.allocating("factor_solve", factor, rhs, 0), {"SciPy": Contender(gbtrs, solution)})


def scattered_indices(shape: list[int], count: int) -> Array:
    """[rank, count], in order and without repeats: each entry lies at random in its own stretch of the array."""
    stretch = math.prod(shape) // count
    offsets = np.arange(count) * stretch + np.random.default_rng(0).integers(stretch, size=count)
    return np.array(np.unravel_index(offsets, shape))


def sparse_multiply(ours: Ours, shape: list[int], count: int) -> Race:
    indices, values, dense = scattered_indices(shape, count), drawn("float32", [count]), drawn("float32", shape, 1)
    entries, coordinates = indices.T.copy(), tuple(indices)
    for_torch = torch.sparse_coo_tensor(indices, values, shape, check_invariants=True).coalesce()
    operands = {"sp_indices": entries, "sp_values": values, "sp_shape": np.array(shape), "dense": dense}
    constants = {name: tf.constant(x) for name, x in operands.items()}
    peers = {
        "NumPy": Contender(lambda: dense[coordinates] * values),
        "PyTorch": Contender(partial(for_torch.mul, torch.from_numpy(dense)), lambda x: np.asarray(x.values())),
        "TensorFlow": Contender(partial(tf.raw_ops.SparseDenseCwiseMul, **constants)),
    }
    sparse = ours.lib.sparse_from_coo(entries, values, shape)
    return Race(ours.allocating("sparse_dense_binary", "MULTIPLY", sparse, dense, sparse=True), peers)


def sparse_matmul(ours: Ours, side: int, count: int, columns: int) -> Race:
    shape = [side, side]
    indices, values = scattered_indices(shape, count), drawn("float32", [count])
    dense = drawn("float32", [side, columns], 1)
    for_scipy = scipy.sparse.csr_array((values, tuple(indices.astype("int32"))), shape)
    rows_and_columns = torch.from_numpy(for_scipy.indptr), torch.from_numpy(for_scipy.indices)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # That CSR is in beta.
        for_torch = torch.sparse_csr_tensor(*rows_and_columns, torch.from_numpy(for_scipy.data), shape)
    for_tensorflow = tf.SparseTensor(indices.T, values, shape)
    peers = {
        "SciPy": Contender(partial(for_scipy.dot, dense)),
        "PyTorch": Contender(partial(for_torch.mm, torch.from_numpy(dense))),
        "TensorFlow": Contender(partial(tf.sparse.sparse_dense_matmul, for_tensorflow, tf.constant(dense))),
    }
    return Race(ours.allocating("sparse_matmul", ours.lib.sparse_from_coo(indices.T, values, shape), dense, 0), peers)


def sparse_from_coo(ours: Ours, side: int, count: int, index_dtype: str) -> Race:
    """Everyone copies the entries and checks their coordinates."""
    shape = [side, side]
    indices, values = scattered_indices(shape, count).astype(index_dtype), drawn("float32", [count])
    build = partial(scipy.sparse.coo_array, (values, tuple(indices)), shape, copy=True)
    ours_build = ours.allocating(
        "sparse_from_coo", indices.T.copy(), values, 2, (ctypes.c_int64 * 2)(*shape), sparse=True
    )
    return Race(ours_build, {"SciPy": Contender(build, lambda x: np.asarray(x.data))})


def sparse_sum(ours: Ours, side: int, count: int, axis: int) -> Race:
    shape = [side, side]
    indices, values = scattered_indices(shape, count), drawn("float32", [count])
    for_scipy = scipy.sparse.csr_array((values, tuple(indices.astype("int32"))), shape)
    for_tensorflow = tf.SparseTensor(indices.T, values, shape)
    peers = {
        "SciPy": Contender(partial(for_scipy.sum, axis)),
        "TensorFlow": Contender(partial(tf.sparse.reduce_sum, for_tensorflow, axis)),
    }
    sparse = ours.lib.sparse_from_coo(indices.T, values, shape)
    return Race(ours.allocating("sparse_sum", sparse, 1, (ctypes.c_int32 * 1)(axis), 0), peers)


def rows(ours: Ours) -> Iterator[Row]:
    large = [(2, 65536, 1), (16, 65536, 1), (4, 512, 512), (16, 512, 512), (2, 2048, 2048), (64, 2048, 2048)]
    # In the grid's smaller cells, Python would mostly time its own calls.
    grid = [(k, n, n) for k, n in product((2, 4, 8, 16), (128, 512))]
    grid += [(k, 2048, 2048) for k in (2, 4, 8, 16, 32, 64)]
    for dtype in ("float32", "float64"):
        for work, systems in (("banded triangular solve", large), ("banded grid", grid)):
            for k, n, m in systems:
                yield Row(work, f"{dtype} K={k} N={n} M={m}", partial(triangular_solve, ours, dtype, k, n, m))
    for half, n, m in ((1, 65536, 1), (2, 1024, 1024), (16, 4096, 16)):
        yield Row("banded LU solve", f"half-width {half} N={n} M={m}", partial(lu_solve, ours, half, n, m))

    shape, side, count = [8, 4, 2**18], 2**14, 2**19
    for entries in (2**15, 2**20):
        yield Row("sparse with dense", f"{entries} of {shape}", partial(sparse_multiply, ours, shape, entries))
    for columns in (1, 32):
        name = f"{count} of {[side, side]} @ {[side, columns]}"
        yield Row("sparse matmul", name, partial(sparse_matmul, ours, side, count, columns))
    for dtype in ("int64", "int32"):
        name = f"{count} of {[side, side]}, {dtype} indices"
        yield Row("sparse from COO", name, partial(sparse_from_coo, ours, side, count, dtype))
    for axis in (0, 1):
        yield Row("sparse sum", f"{count} of {[side, side]} along {axis}", partial(sparse_sum, ours, side, count, axis))
