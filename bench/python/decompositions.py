"""decompositions.py THREADS ROUNDS PATTERN

Times decompositions beside OpenBLAS's LAPACK, through the faster of NumPy and SciPy, once their answers agree.
scripts/bench runs it, and the output is what bench/report/results.py reads.
"""

import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import scipy.linalg

from library import LIBRARY, Library
from race import Array, Contender, Race

Shape = tuple[int, ...]
Function = Callable[[Array], Any]

SQUARES: list[Shape] = [(order, order) for order in (16, 64, 256, 1024)]
TALL: list[Shape] = [(8192, 64)]
BATCHES: list[Shape] = [(16384, 3, 3), (4096, 8, 8)]
MEDIUM: list[Shape] = [(256, 256)]
# The other dtypes leave out shapes with a side of this length, to keep the run short.
SLOW_SIDE = 1024


class Work(NamedTuple):
    name: str
    shapes: list[Shape]
    function: str
    arguments: Callable[[Array], tuple[Any, ...]]
    peers: dict[str, Function]
    compared: int | None = None  # which of several results
    dtypes: tuple[str, ...] = ("float64",)


def works(lib: Library) -> Iterator[Work]:
    own, theirs, every = np.linalg, scipy.linalg, ("float64", "float32", "complex128", "complex64")

    def plain(a: Array) -> tuple[Any, ...]:
        return a, 0

    def both(name: str, **options: Any) -> dict[str, Function]:
        return {"NumPy": getattr(own, name), "SciPy": partial(getattr(theirs, name), check_finite=False, **options)}

    def definite(a: Array) -> Array:
        return a + len(a) * np.eye(len(a))

    def from_scipy(function: Function) -> dict[str, Function]:
        return {"SciPy": function}

    thin = from_scipy(partial(theirs.svd, full_matrices=False))
    thin["NumPy"] = partial(own.svd, full_matrices=False)
    yield Work("qr", SQUARES + TALL + BATCHES, "qr", plain, both("qr", mode="economic"), 1, every)
    yield Work("svd", SQUARES + TALL + BATCHES, "svd", plain, thin, 1, every)
    yield Work("eigh", SQUARES + BATCHES, "eigh", plain, both("eigh", driver="evd"), 0, every)
    yield Work("eig", SQUARES, "eig", plain, both("eig"), 0, every)
    fits: dict[str, Function] = {name: partial(lambda f, a: f(a, a[:, 0]), f) for name, f in both("lstsq").items()}
    yield Work("lstsq", [(65536, 20), (512, 256), (256, 512)], "lstsq", lambda a: (a, a[:, 0], -1, 0), fits, 0, every)

    pivoted = from_scipy(partial(theirs.qr, mode="economic", pivoting=True))
    yield Work("qr_pivoted", SQUARES[2:], "qr_pivoted", plain, pivoted, 1)
    yield Work("svdvals", SQUARES[2:], "svdvals", lambda a: (a,), both("svdvals"))
    yield Work("eigvalsh", SQUARES[2:], "eigvalsh", lambda a: (a, 0, -1, 0), both("eigvalsh"))
    yield Work("eigvals", MEDIUM, "eigvals", plain, both("eigvals"))
    lowest = from_scipy(partial(theirs.eigh, subset_by_index=(0, 9)))
    yield Work("eigh_range, 10", SQUARES[3:], "eigh_range", lambda a: (a, 0, 10, 0), lowest, 0)
    pencil = from_scipy(lambda a: theirs.eigh(a.T, definite(a)))
    yield Work("eigh_generalized", MEDIUM, "eigh_generalized", lambda a: (a.T, definite(a), 0, -1, 0), pencil, 0)
    for label, count, shape in (("", 1024, (2, 1024)), (", 10", 10, (2, 20000))):
        some = {"select": "i", "select_range": (0, count - 1)} if label else {}
        peer = from_scipy(partial(lambda options, a: theirs.eigh_tridiagonal(a[0], a[1, 1:], **options), some))
        given = partial(lambda count, a: (a[0], a[1, 1:], 0, count), count)
        yield Work(f"eigh_tridiagonal{label}", [shape], "eigh_tridiagonal", given, peer, 0)
    banded, layout = from_scipy(partial(theirs.eigvals_banded, lower=True)), lib.BANDS_BY_COLUMN
    yield Work("eigvalsh_banded", [(3, 2048), (33, 2048)], "eigvalsh_banded", lambda a: (a, layout, 0, -1, 0), banded)

    yield Work("pinv", MEDIUM + BATCHES[:1], "pinv", lambda a: (a, -1), both("pinv"))
    yield Work("matrix_rank", MEDIUM, "matrix_rank", lambda a: (a, -1), {"NumPy": own.matrix_rank})
    yield Work("cond", MEDIUM, "cond", lambda a: (a, lib.NORM_TWO), {"NumPy": own.cond})
    yield Work(
        "matrix_power, 10", MEDIUM, "matrix_power", lambda a: (a, 10), {"NumPy": partial(own.matrix_power, n=10)}
    )
    yield Work("expm", [*SQUARES[:3], (1024, 3, 3)], "expm", lambda a: (a,), from_scipy(theirs.expm))


def drawn(dtype: str, shape: Shape) -> Array:
    real, imaginary = np.random.default_rng(0).standard_normal((2, *shape))
    return np.asarray(real + 1j * imaginary if "complex" in dtype else real, dtype)


def contender(lib: Library, work: Work, a: Array) -> Contender:
    """Arguments are converted once."""
    arguments = work.arguments(a)
    passed, outs, borrowed = lib.marshal(work.function, arguments)
    function, release = lib.raw(work.function), lib.raw("release")

    def call() -> object:
        lib.check(function(*passed))
        for _, out in outs:
            release(out)
        return borrowed

    return Contender(call, lambda _: lib.call(work.function, *arguments))


def magnitudes(work: Work, result: Any) -> Array:
    """What does not depend on signs or on the order of eigenvalues."""
    sizes: Array = np.abs(result if work.compared is None else result[work.compared]).flatten()
    sizes.sort()
    return sizes


def main(threads: int, rounds: int, pattern: str) -> None:
    lib = Library(LIBRARY, threads)
    for name, module in {"NumPy": np, "SciPy": scipy}.items():
        print("version", name, module.__version__, sep="\t")
    for work in works(lib):
        for dtype, shape in ((dtype, shape) for dtype in work.dtypes for shape in work.shapes):
            case = f"{' x '.join(map(str, shape))}; {dtype}"
            if (dtype != "float64" and SLOW_SIDE in shape) or not re.search(pattern, f"{work.name}: {case}"):
                continue
            a = drawn(dtype, shape)
            ours = contender(lib, work, a)
            # SciPy loops over a batch in Python.
            names = ["NumPy"] if len(shape) > 2 and "NumPy" in work.peers else work.peers
            peers = {name: Contender(partial(work.peers[name], a)) for name in names}
            expected = magnitudes(work, ours.read(None))
            for name, peer in peers.items():
                slack = np.finfo(dtype).eps ** 0.4 * expected.max()
                if not np.allclose(magnitudes(work, peer.call()), expected, rtol=0, atol=slack):
                    sys.exit(f"error: {work.name}: {case}: {name} and libtensor give different answers")
            for name, seconds in Race(ours, peers).best_seconds(rounds, threads).items():
                print("time", work.name, case, name, f"{seconds:.4g}", sep="\t")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3])
