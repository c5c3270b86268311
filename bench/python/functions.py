"""functions.py THREADS ROUNDS PATTERN

Times each row of function_rows.py beside NumPy and PyTorch, in each of its dtypes and at three sizes, once their
answers agree. scripts/bench runs it, and the output is what bench/report/results.py reads.

The peers' statements run in timeit's own loop. From libtensor's time is taken that of the same calls through ctypes to
a C function that does nothing.
"""

import ctypes
import itertools
import math
import re
import sys
import time
from collections.abc import Iterator
from timeit import Timer
from typing import Any

import numpy as np
import scipy.sparse
import scipy.special
import scipy.stats
import torch

import function_rows
from function_rows import Row
from library import API, CONSTANTS, LIBRARY, Handle, Library
from operands import Operands
from race import SETTLING_SECONDS, Array

SHAPES = [(25, 40), (250, 400), (2000, 2000)]

# There are thousands of races, so turns are short, and a peer that is this much slower than another drops out.
TURN_SECONDS = 0.0002
HOPELESS = 3

# The difference of two times says nothing below this.
RESOLUTION_SECONDS = 2e-8

MODULES = {"np": np, "scipy": scipy, "torch": torch}


def keep_freed_memory() -> None:
    """Spares the peers the page faults of large results, as libtensor's cache of freed blocks does for it."""
    trim_threshold, mmap_max = -1, -4
    ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
    ctypes.CDLL(None).mallopt(mmap_max, 0)


def names_for(source: str, operands: Operands) -> dict[str, Any]:
    words = set(re.findall(r"(?<![.\w])[a-z_]+\b", source))
    return MODULES | {word: getattr(operands, word) for word in words if word in dir(operands)}


def as_torch(value: Any) -> Any:
    if isinstance(value, np.dtype):
        return getattr(torch, value.name)
    return torch.from_numpy(value) if isinstance(value, np.ndarray) else value


class Peer:
    def __init__(self, source: str, operands: Operands, *, is_torch: bool) -> None:
        self.names = {name: as_torch(each) if is_torch else each for name, each in names_for(source, operands).items()}
        self.statement = re.sub(r"\{(.*?)\}", self.take, source)
        self.timers = [Timer(self.statement, globals=self.names)]

    def take(self, operand: re.Match[str]) -> str:
        name = f"operand{len(self.names)}"
        self.names[name] = eval(operand[1], self.names)
        return name

    def run(self) -> Any:
        return (exec if " = " in self.statement else eval)(self.statement, self.names)


class Own:
    def __init__(self, lib: Library, row: Row, operands: Operands) -> None:
        names = names_for(row.arguments, operands) | CONSTANTS | {"lib": lib}
        self.lib, self.name, self.given = lib, row.function, eval(f"[{without_braces(row.arguments)}]", names)
        passed, outs, self.borrowed = lib.marshal(self.name, self.given)
        calls = [(self.name, passed)]
        calls += [("sparse_release" if kind == "tsr_sparse" else "release", [out]) for kind, out in outs]
        self.timers = [self.timer(calls, idle=False), self.timer(calls, idle=True)]

    def timer(self, calls: list[tuple[str, list[Any]]], *, idle: bool) -> Timer:
        names = {}
        for index, (name, passed) in enumerate(calls):
            real = self.lib.raw(name)
            function = self.lib.native["tsr_version" if idle else f"tsr_{name}"]
            function.restype = None
            # Values that are converted already cross faster, which leaves less to subtract.
            names[f"function{index}"] = function
            names[f"arguments{index}"] = tuple(map(converted, real.argtypes, passed))
        return Timer("; ".join(f"function{i}(*arguments{i})" for i in range(len(calls))), globals=names)

    def run(self) -> Any:
        answer = self.lib.call(self.name, *self.given)
        return self.lib.sparse_to_dense(answer) if isinstance(answer, Handle) else answer


def converted(kind: Any, value: Any) -> Any:
    return kind(value) if isinstance(value, int | float | None) else getattr(value, "_as_parameter_", value)


def without_braces(source: str) -> str:
    return re.sub("[{}]", "", source)


def answer_of(contender: Own | Peer, row: Row, operands: Operands) -> Array:
    """Of several results, the first."""
    writes = not API.functions[row.function].gives
    if writes:
        operands.out.fill(0)
    answer = contender.run()
    if writes:
        return operands.out.flatten()
    if isinstance(answer, tuple) and row.function != "nonzero":
        answer = answer[0]
    return np.ravel(answer.toarray() if scipy.sparse.issparse(answer) else answer)


def agree(ours: Array, theirs: Array) -> bool:
    """Loosely, since the peers' long sums and products drift. tests/differential is the judge of accuracy."""
    if ours.shape != theirs.shape:
        return False
    # A sample will do, and a prime step meets every column.
    step = 1 if ours.size < 10**4 else 101
    return bool(np.isclose(ours[::step], theirs[::step], rtol=0.05, atol=1e-4).mean() > 0.999)


def field_for(lib: Library, row: Row, operands: Operands) -> dict[str, Own | Peer]:
    field: dict[str, Own | Peer] = {"libtensor": Own(lib, row, operands)}
    expected = answer_of(field["libtensor"], row, operands)
    first = "SciPy" if re.search("scipy|csr|coo", row.numpy) else "NumPy"
    for name, source in ((first, row.numpy), ("PyTorch", row.torch)):
        if not source:
            continue
        peer = Peer(source, operands, is_torch=name == "PyTorch")
        try:
            answer = answer_of(peer, row, operands)
        except RuntimeError as error:
            if not re.search("not implemented|could not infer output dtype", str(error)):
                raise
            continue
        # PyTorch divides integers in float32, which is another job.
        if name == "PyTorch" and answer.dtype.kind == "f" and answer.dtype != expected.dtype:
            continue
        if row.compares and not agree(expected, answer):
            raise ValueError(f"{name} and libtensor give different answers")
        field[name] = peer
    return field


def best_seconds(field: dict[str, Own | Peer], rounds: int, threads: int) -> dict[str, float]:
    best = {timer: timer.timeit(1) for contender in field.values() for timer in contender.timers}
    peers = [peer.timers[0] for peer in field.values() if isinstance(peer, Peer)]
    for done in range(rounds):
        for timer in best:
            if done > 0 and timer in peers and best[timer] > HOPELESS * min(map(best.__getitem__, peers)):
                continue
            if threads > 1:
                time.sleep(SETTLING_SECONDS)
            repeats = math.ceil(TURN_SECONDS / best[timer])
            for _ in range(2):
                best[timer] = min(best[timer], timer.timeit(repeats) / repeats)
    return {
        name: max(best[each.timers[0]] - sum(best[idle] for idle in each.timers[1:]), RESOLUTION_SECONDS)
        for name, each in field.items()
    }


def races(pattern: str) -> Iterator[tuple[Row, str, Operands]]:
    """By shape and dtype, so that rows share their operands."""
    rows = list(function_rows.rows(API))
    for shape, dtype in itertools.product(SHAPES, sorted({dtype for row in rows for dtype in row.dtypes})):
        operands = Operands(dtype, *shape)
        for row in rows:
            case = f"{without_braces(row.numpy)}; {dtype}; {operands.size}"
            if dtype in row.dtypes and re.search(pattern, f"{row.function}: {case}"):
                yield row, case, operands


def main(threads: int, rounds: int, pattern: str) -> None:
    keep_freed_memory()
    torch.set_num_threads(threads)
    np.seterr(all="ignore")
    lib = Library(LIBRARY, threads)
    for name, module in {"NumPy": np, "SciPy": scipy, "PyTorch": torch}.items():
        print("version", name, module.__version__, sep="\t")
    for name in function_rows.unmeasured(API):
        print("unmeasured", name, sep="\t")
    for row, case, operands in races(pattern):
        try:
            field = field_for(lib, row, operands)
        except ValueError as error:
            sys.exit(f"error: {row.function}: {case}: {error}")
        for name, seconds in best_seconds(field, rounds, threads).items():
            print("time", row.function, case, name, f"{seconds:.4g}", sep="\t")


if __name__ == "__main__":
    with torch.inference_mode():
        main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3])
