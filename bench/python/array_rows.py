"""Jobs on dense arrays. TensorFlow cannot write into an array, so it alone makes its results there."""

import ctypes
from collections.abc import Iterator
from functools import partial
from typing import Any

import numexpr
import numpy as np
import scipy.fft
import scipy.special
import tensorflow as tf
import torch

from ours import Ours
from race import Contender, Race, Row, drawn

SIDE = 1024
DRAWS = 10**5
ARITHMETIC, FUNCTIONS = "x * y + z * (x - y)", "exp(-x * x) * sqrt(y) + z"


def normals(ours: Ours, dtype: str, size: int) -> Race:
    out = np.empty(size, dtype)
    peers = {
        "NumPy": Contender(partial(np.random.default_rng(1).standard_normal, dtype=out.dtype, out=out)),
        "PyTorch": Contender(torch.from_numpy(out).normal_),
        "TensorFlow": Contender(partial(tf.raw_ops.RandomStandardNormal, shape=tf.constant([size]), dtype=dtype)),
    }
    return Race(ours.into("fill_normal", ours.lib.rng_create(1, 0), 0, 1, out), peers, out, draws_normals=True)


def gammas(ours: Ours, dtype: str, shape: float) -> Race:
    out = np.empty(DRAWS, dtype)
    shapes = torch.from_numpy(np.full(DRAWS, shape, dtype))
    peers = {
        "NumPy": Contender(partial(np.random.default_rng(1).standard_gamma, shape, dtype=out.dtype, out=out)),
        "PyTorch": Contender(torch.distributions.Gamma(shapes, 1).sample),
    }
    fill = ours.into("fill_gamma", ours.lib.rng_create(1, 0), shape, 1, out)
    return Race(fill, peers, out, True, lambda x: scipy.special.ndtri(scipy.special.gammainc(shape, x.astype(float))))


def betas(ours: Ours, a: float, b: float) -> Race:
    out = np.empty(DRAWS)
    peers = {
        "NumPy": Contender(partial(np.random.default_rng(1).beta, a, b, DRAWS)),
        "PyTorch": Contender(torch.distributions.Beta(*(torch.from_numpy(np.full(DRAWS, s)) for s in (a, b))).sample),
    }
    fill = ours.into("fill_beta", ours.lib.rng_create(1, 0), a, b, out)
    return Race(fill, peers, out, True, lambda x: scipy.special.ndtri(scipy.special.betainc(a, b, x)))


def sort(ours: Ours, dtype: str, shape: list[int], axis: int) -> Race:
    x = (2**40 * drawn("float64", shape)).astype(dtype)
    return Race(ours.allocating("sort", x, axis, 0), {"NumPy": Contender(partial(np.sort, x, axis))})


def add(ours: Ours, left: list[int], right: list[int], transpose: bool) -> Race:
    a, stored = drawn("float32", left), drawn("float32", right, 1)
    b = stored.T if transpose else stored
    out = np.empty(np.broadcast_shapes(a.shape, b.shape), a.dtype)
    x, y = tf.constant(a), tf.constant(stored)
    peers = {
        "NumPy": Contender(partial(np.add, a, b, out=out)),
        "PyTorch": Contender(partial(torch.add, torch.from_numpy(a), torch.from_numpy(b), out=torch.from_numpy(out))),
        "TensorFlow": Contender(lambda: tf.raw_ops.AddV2(x=x, y=tf.transpose(y) if transpose else y)),
        "numexpr": Contender(partial(numexpr.evaluate, "a + b", {"a": a, "b": b}, out=out)),
    }
    return Race(ours.into("binary_into", "ADD", a, b, out), peers, out)


def total(ours: Ours, shape: list[int], axis: int) -> Race:
    x, out = drawn("float32", shape), np.empty(shape[1 - axis], "float32")
    peers = {
        "NumPy": Contender(partial(np.add.reduce, x, axis, out=out)),
        "PyTorch": Contender(partial(torch.sum, torch.from_numpy(x), axis, out=torch.from_numpy(out))),
        "TensorFlow": Contender(partial(tf.raw_ops.Sum, input=tf.constant(x), axis=tf.constant(axis))),
    }
    return Race(ours.into("reduce_into", "SUM", x, 1, (ctypes.c_int32 * 1)(axis), 0, out), peers, out)


def function(ours: Ours, name: str, dtype: str) -> Race:
    x = drawn(dtype, [SIDE, SIDE], low=0.25)
    out = np.empty_like(x)
    peers = {
        "NumPy": Contender(partial(getattr(np, name), x, out=out)),
        "PyTorch": Contender(partial(getattr(torch, name), torch.from_numpy(x), out=torch.from_numpy(out))),
        "TensorFlow": Contender(partial(getattr(tf.math, name), tf.constant(x))),
        "numexpr": Contender(partial(numexpr.evaluate, f"{name}(x)", {"x": x}, out=out)),
    }
    return Race(ours.into("unary_into", name.upper(), x, out), peers, out)


def erfc(ours: Ours, dtype: str) -> Race:
    x = 4 * drawn(dtype, [SIDE, SIDE])
    out = np.empty_like(x)
    peers = {
        "SciPy": Contender(partial(scipy.special.erfc, x, out=out)),
        "PyTorch": Contender(partial(torch.erfc, torch.from_numpy(x), out=torch.from_numpy(out))),
        "TensorFlow": Contender(partial(tf.math.erfc, tf.constant(x))),
    }
    return Race(ours.into("unary_into", "ERFC", x, out), peers, out)


def isin(ours: Ours, dtype: str, count: int) -> Race:
    x, values = (
        np.round(10 * count * drawn("float64", [n], seed)).astype(dtype) for seed, n in enumerate((10**5, count))
    )
    peers = {
        "NumPy": Contender(partial(np.isin, x, values)),
        "PyTorch": Contender(partial(torch.isin, torch.from_numpy(x), torch.from_numpy(values))),
    }
    return Race(ours.allocating("isin", x, values), peers)


def fused(ours: Ours, source: str) -> Race:
    """Everyone makes a new result, from the formula as a user would write it."""
    shape = [4 * SIDE, SIDE]
    arrays = [drawn("float32", shape), drawn("float32", shape, 1, 0.25), drawn("float32", shape, 2)]

    def formula(module: Any, x: Any, y: Any, z: Any) -> Any:
        return x * y + z * (x - y) if source == ARITHMETIC else module.exp(-x * x) * module.sqrt(y) + z

    compiled = tf.function(partial(formula, tf), jit_compile=True, autograph=False)
    peers = {
        "NumPy": Contender(partial(formula, np, *arrays)),
        "PyTorch": Contender(partial(formula, torch, *map(torch.from_numpy, arrays))),
        "TensorFlow": Contender(partial(formula, tf, *map(tf.constant, arrays))),
        "TensorFlow XLA": Contender(partial(compiled, *map(tf.constant, arrays))),
        "numexpr": Contender(partial(numexpr.evaluate, source, dict(zip("xyz", arrays, strict=True)))),
    }
    return Race(ours.allocating("program_run", ours.lib.program_compile(source, list("xyz")), 3, arrays), peers)


def matmul(ours: Ours, dtype: str, side: int) -> Race:
    a, b = drawn(dtype, [side, side]), drawn(dtype, [side, side], 1)
    out = np.empty_like(a)
    peers = {
        "NumPy": Contender(partial(np.matmul, a, b, out=out)),
        "PyTorch": Contender(partial(torch.mm, torch.from_numpy(a), torch.from_numpy(b), out=torch.from_numpy(out))),
        "TensorFlow": Contender(partial(tf.raw_ops.MatMul, a=tf.constant(a), b=tf.constant(b))),
    }
    return Race(ours.into("matmul_into", a, b, 0, out), peers, out)


def fft(ours: Ours, shape: list[int]) -> Race:
    x = drawn("float32", [*shape, 2]).view("complex64")[..., 0]
    peers = {
        "NumPy": Contender(partial(np.fft.fft, x)),
        "SciPy": Contender(partial(scipy.fft.fft, x, workers=torch.get_num_threads())),
        "PyTorch": Contender(partial(torch.fft.fft, torch.from_numpy(x))),
        "TensorFlow": Contender(partial(tf.signal.fft, tf.constant(x))),
    }
    return Race(ours.allocating("fft", "FFT", x, -1, -1, 0), peers)


def rows(ours: Ours) -> Iterator[Row]:
    for dtype, size in (("float32", 10**5), ("float32", 10**7), ("float64", 10**6)):
        yield Row(f"{dtype} normals", f"[{size}]", partial(normals, ours, dtype, size))
    for dtype, k in (("float32", 2.5), ("float64", 0.5), ("float64", 1.0), ("float64", 2.5)):
        yield Row("gamma and beta", f"gamma({k}) {dtype} [{DRAWS}]", partial(gammas, ours, dtype, k))
    for a, b in ((0.5, 0.5), (2.0, 5.0)):
        yield Row("gamma and beta", f"beta({a}, {b}) float64 [{DRAWS}]", partial(betas, ours, a, b))

    def adding(work: str, left: list[int], right: list[int], transpose: bool = False) -> Row:
        return Row(work, f"{left} + {right}{'.T' if transpose else ''}", partial(add, ours, left, right, transpose))

    def summing(work: str, shape: list[int], axis: int) -> Row:
        return Row(work, f"{shape} along {axis}", partial(total, ours, shape, axis))

    square, row, column, narrow = [SIDE, SIDE], [1, SIDE], [SIDE, 1], [SIDE * SIDE // 3, 3]
    yield from (adding("broadcast", square, right) for right in (square, [1, 1], row, column))
    yield adding("broadcast", column, row)
    yield adding("broadcast", [4 * SIDE, 4 * SIDE], [1, 4 * SIDE])
    yield adding("short rows", narrow, [1, 3])
    yield from (adding("transposed operand", shape, shape, transpose=True) for shape in (square, [1000, 1000]))
    yield from (summing("sum", shape, axis) for shape, axis in ((square, 0), (square, 1), (narrow, 0)))
    yield summing("sum over a short axis", narrow, 1)

    for source in (ARITHMETIC, FUNCTIONS):
        yield Row("fused expression", source, partial(fused, ours, source))
    for dtype in ("float32", "float64"):
        for name in ("exp", "log", "sin"):
            yield Row("exp, log, sin", f"{name} {dtype} {square}", partial(function, ours, name, dtype))
        yield Row("erfc", f"{dtype} {square}", partial(erfc, ours, dtype))
        for side in (256, SIDE):
            yield Row("matmul", f"{dtype} {[side, side]}", partial(matmul, ours, dtype, side))
    for points in (1000, 4096, 10007):
        yield Row("FFT", f"complex64 {[64, points]}", partial(fft, ours, [64, points]))
    for dtype, count in (("int64", 1000), ("float64", 4), ("float64", 40), ("float64", 1000)):
        yield Row("isin", f"{dtype} [100000] in [{count}]", partial(isin, ours, dtype, count))
    for dtype in ("float32", "int64"):
        for shape, axis in (([10**5], 0), ([1000, 100], 1), (square, 1), (square, 0)):
            yield Row("sort", f"{dtype} {shape} along {axis}", partial(sort, ours, dtype, shape, axis))
