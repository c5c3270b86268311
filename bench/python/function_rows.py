"""A row for each function and operation on arrays, as expressions over the names in operands.py.

An expression's operands are taken before the timing: `{...}` marks one that is more than a name. libtensor's
arguments are those of tests/differential/library.py.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from description import Api

# A function of these families that has no row is reported, unless it is among those that do no work on arrays.
FAMILIES = ["creation", "copies", "elementwise", "reductions", "arranging", "indexing", "sorting", "random", "sparse"]
WITHOUT_WORK = re.compile(
    r"empty|number|wrap|[gs]et_element|binary_backend|rng_\w+|sparse_(release|dtype|rank|shape|count|indices|values)"
)

FLOATS = ["float32", "float64"]
INTEGERS = ["uint8", "int32", "int64"]
REALS = [*INTEGERS, *FLOATS]
NUMBERS = [*REALS, "complex64"]
WIDTHS = ["uint8", "float32", "float64"]  # for what only moves elements


class Row(NamedTuple):
    function: str
    arguments: str
    dtypes: list[str]
    numpy: str  # or SciPy; this also names the row
    torch: str = ""
    compares: bool = True  # random numbers cannot agree


def dtypes_for(operation: str) -> list[str]:
    groups = {
        "ADD SUBTRACT MULTIPLY": [*NUMBERS, "float16"],
        "NEGATIVE POSITIVE ABS SQUARE DIVIDE EQUAL": NUMBERS,
        "SIGN FLOOR_DIVIDE REMAINDER POW MAXIMUM MINIMUM NOT_EQUAL LESS LESS_EQUAL GREATER GREATER_EQUAL": REALS,
        "SQRT RECIPROCAL EXP LOG ISNAN": [*FLOATS, "complex64"],
        "CONJ ANGLE": ["complex64", "complex128"],
        "LOGICAL_NOT LOGICAL_AND LOGICAL_OR LOGICAL_XOR": ["bool", "float32"],
        "BITWISE_INVERT BITWISE_AND BITWISE_OR BITWISE_XOR BITWISE_LEFT_SHIFT BITWISE_RIGHT_SHIFT": INTEGERS,
    }
    return next((dtypes for names, dtypes in groups.items() if operation in names.split()), FLOATS)


def elementwise(api: Api) -> Iterator[Row]:
    in_torch = {"BITWISE_INVERT": "bitwise_not", "EQUAL": "eq", "POSITIVE": "clone", "CONJ": "conj_physical"}
    operands = {"ACOSH": "large", "POW": "x, few", "BITWISE_LEFT_SHIFT": "x, few", "BITWISE_RIGHT_SHIFT": "x, few"}
    for function, usual in (("unary", "x"), ("binary", "x, y")):
        for each in api.groups[f"{function}_op"].constants:
            given = operands.get(each.name, usual)
            torch = f"torch.{in_torch.get(each.name, each.name.lower())}({given})"
            yield Row(function, f"{each.name}, {given}", dtypes_for(each.name), f"{each.numpy}({given})", torch)

    for operation, formula, dtypes in (
        ("ADD", "x + 7", REALS),
        ("MULTIPLY", "x * 7", NUMBERS),
        ("DIVIDE", "x / 7", NUMBERS),
        ("FLOOR_DIVIDE", "large // 7", ["int8", "int16", "uint32", "uint64", *REALS]),
        ("REMAINDER", "large % 7", ["int16", *REALS]),
        ("LESS", "large < 50", REALS),
        ("BITWISE_RIGHT_SHIFT", "x >> 3", INTEGERS),
        *(("POW", f"x ** {power}", REALS) for power in (2, 3)),
        *(("POW", f"x ** {power}", FLOATS) for power in (4, -1, -2, 0.5, -0.5, 1.5, 2.2)),
    ):
        left, _, right = formula.split()
        yield Row("binary", f"{operation}, {left}, {right}", dtypes, formula, formula)
    yield Row("binary", "POW, 2, x", FLOATS, "2**x", "2**x")
    yield Row("binary", "MAXIMUM, large, 50", REALS, "np.maximum(large, 50)", "large.clamp(50)")
    yield Row("binary_scalar", "SUBTRACT, x, np.int64, np.int64(1).tobytes(), SCALAR_FIRST", FLOATS, "1 - x", "1 - x")
    for left, right in (("x[:, ::2]", "y[:, ::2]"), ("x[:, 1:]", "y[:, :-1]"), ("x", "y[0]"), ("x", "mask")):
        formula = f"{{{left}}} + {{{right}}}"
        yield Row("binary", f"ADD, {left}, {right}", WIDTHS, formula, formula)
    yield Row("where", "mask, x, y", WIDTHS, "np.where(mask, x, y)", "torch.where(mask, x, y)")
    yield Row("clip", "large, 20, 80", REALS, "large.clip(20, 80)", "large.clip(20, 80)")


def reductions(api: Api) -> Iterator[Row]:
    in_torch = {"MAX": "amax", "MIN": "amin"}
    special = {
        "PROD": ("near_one", ["int64", *FLOATS]),
        "ANY": ("nothing", ["bool", "float32"]),
        "ALL": ("everything", ["bool", "float32"]),
        "COUNT_NONZERO": ("thin", ["bool", "int64", "float32"]),
        "SUM": ("x", ["bool", *NUMBERS]),
    }
    for axis in (None, 0, 1):
        axes, along = ("None", "") if axis is None else (f"[{axis}]", f"axis={axis}")
        for each in api.groups["reduce_op"].constants:
            x, dtypes = special.get(each.name, ("x", REALS))
            method = each.numpy.removeprefix("np.")
            numpy = f"np.{method}({x}, {axis})" if method == "count_nonzero" else f"{x}.{method}({along})"
            torch = f"{x}.{in_torch.get(each.name, method)}({'' if axis is None else axis})"
            yield Row("reduce", f"{each.name}, {x}, {axes}, 0", dtypes, numpy, torch)
        for name in ("var", "std"):
            yield Row(name, f"x, {axes}, 0, 0", FLOATS, f"x.{name}({along})", f"x.{name}({axis}, correction=0)")
        for order in ("1", "2", "np.inf"):
            numpy = f"np.linalg.vector_norm(x, ord={order}, axis={axis})"
            torch = f"torch.linalg.vector_norm(x, {order}, {axis})"
            yield Row("vector_norm", f"x, {axes}, {order}, 0", FLOATS, numpy, torch)
    for name, method in (("MAX", "max"), ("ARGMAX", "argmax")):
        for axis in (0, 1):
            numpy, torch = (f"{{x.reshape(-1, 10)}}.{each}({axis})" for each in (method, in_torch.get(name, method)))
            yield Row("reduce", f"{name}, x.reshape(-1, 10), [{axis}], 0", FLOATS, numpy, torch)
    for norm, order in (("FROBENIUS", "'fro'"), ("ONE", "1"), ("INFINITY", "np.inf")):
        numpy, torch = (f"{module}.linalg.norm(x, {order})" for module in ("np", "torch"))
        yield Row("matrix_norm", f"x, NORM_{norm}, 0", FLOATS, numpy, torch)
    for x, axis in (("{near_one.ravel()}", 0), ("near_one", 0), ("near_one", 1)):
        for name in ("sum", "prod"):
            formula = f"{x}.cum{name}({axis})"
            yield Row(f"cumulative_{name}", f"{x}, {axis}, 0", ["int32", "int64", *FLOATS], formula, formula)
    for axis in (0, 1):
        yield Row("diff", f"x, 1, {axis}", REALS, f"np.diff(x, 1, {axis})", f"torch.diff(x, 1, {axis})")
    yield alike("bincount", "bins, None, 0", ["int64"], "bincount(bins)")
    yield alike("bincount", "bins, x.ravel(), 0", ["float64"], "bincount(bins, {x.ravel()})")


def alike(function: str, arguments: str, dtypes: list[str], call: str) -> Row:
    """For a call that NumPy and PyTorch spell the same."""
    return Row(function, arguments, dtypes, f"np.{call}", f"torch.{call}")


def creation_and_copies() -> Iterator[Row]:
    for name in ("zeros", "ones"):
        yield alike(name, "dtype, [m, n]", WIDTHS, f"{name}((m, n), dtype=dtype)")
    yield alike("full", "dtype, [m, n], 7", WIDTHS, "full((m, n), 7, dtype=dtype)")
    yield alike("arange", "dtype, 0, size / 2, 0.5", FLOATS, "arange(0, size / 2, 0.5, dtype=dtype)")
    yield alike("arange_integers", "dtype, 0, size, 1", ["int32", "int64"], "arange(size, dtype=dtype)")
    yield alike("linspace", "dtype, 0, 1, size, 0", FLOATS, "linspace(0, 1, size, dtype=dtype)")
    yield alike("eye", "dtype, m, n, 0", FLOATS, "eye(m, n, dtype=dtype)")

    yield Row("from_buffer", "dtype, [m, n], x.ctypes.data, x.nbytes", ["float32"], "np.array(x)", "x.clone()")
    for function, arguments, statement in (
        ("to_buffer", "x, out.ctypes.data, out.nbytes", "out[...] = x"),
        ("read_elements", "x, 0, out.ctypes.data, out.nbytes", "out[:] = x"),
        ("write_elements", "y.ctypes.data, y.nbytes, 0, out", "out[...] = y"),
        ("copy_into", "x[0], out", "out[...] = {x[0]}"),
        ("cast_into", "mask, out", "out[...] = mask"),
    ):
        yield Row(function, arguments, ["float32"], statement, statement)
    for view in ("x", "x.T", "x[:, ::2]", "x[:, ::5]", "x[:, 1:]"):
        torch = f"{{{view}}}.clone(memory_format=torch.contiguous_format)"
        yield Row("copy", view, WIDTHS, f"{{{view}}}.copy()", torch)
    yield Row("copy", "x[:, ::-1]", WIDTHS, "{x[:, ::-1]}.copy()", "x.flip(1)")
    common = ["bool", "int16", *REALS, "float16"]
    for target in (*common, "complex64"):
        sources = [source for source in common if source != target]
        yield Row("cast", f"large, np.{target}", sources, f"large.astype(np.{target})", f"large.to(torch.{target})")


def arranging() -> Iterator[Row]:
    for axis in (0, 1):
        yield alike("concat", f"[x, y], {axis}", WIDTHS, f"concat((x, y), {axis})")
        yield alike("roll", f"x, 7, {axis}", WIDTHS, f"roll(x, 7, {axis})")
        yield Row("repeat", f"x, 2, {axis}", WIDTHS, f"x.repeat(2, {axis})", f"x.repeat_interleave(2, {axis})")
    for parts, axis in (("x, y", 0), ("x, y", -1), ("x, y, large", -1), ("x, y, x, y, x, y", -1)):
        yield alike("stack", f"[{parts}], {axis}", WIDTHS, f"stack(({parts}), {axis})")
    pair = "x.reshape(-1, 4), y.reshape(-1, 4)"
    yield alike("concat", f"[{pair}], 1", WIDTHS, f"concat({{({pair})}}, 1)")
    torch = "{x.ravel()}.repeat_interleave(counts)"
    yield Row("repeat", "x.ravel(), counts, 0", WIDTHS, "{x.ravel()}.repeat(counts)", torch)
    yield alike("tile", "x, [1, 2]", WIDTHS, "tile(x, (1, 2))")
    for mode, in_torch in (("constant", "constant"), ("edge", "replicate"), ("reflect", "reflect")):
        torch = f"torch.nn.functional.pad({{x[None]}}, (2, 2, 2, 2), '{in_torch}')"
        yield Row("pad", f"x, [2], PAD_{mode.upper()}, None", FLOATS, f"np.pad(x, 2, '{mode}')", torch)
    for name in ("tril", "triu"):
        yield alike(name, "x, 0", WIDTHS, f"{name}(x)")


def indexing() -> Iterator[Row]:
    for x, at, axis in (("{x.ravel()}", "anywhere", 0), ("x", "rows", 0), ("x", "columns", 1)):
        out = x.replace("x", "out")
        cells = f"{out}[{':, ' * axis}{at}]"
        yield Row("take", f"{x}, {at}, {axis}", WIDTHS, f"{x}.take({at}, {axis})", f"{x}.index_select({axis}, {at})")
        written = f"{at}, {x}, {axis}, {out}"
        yield Row("scatter", written, WIDTHS, f"{cells} = {x}", f"{out}.index_copy_({axis}, {at}, {x})")
        numpy = f"np.add.at({out}, {f'(..., {at})' if axis else at}, {x})"
        yield Row("scatter_add", written, ["int64", *FLOATS], numpy, f"{out}.index_add_({axis}, {at}, {x})")
    numpy, torch = "np.add.at({out[0]}, bins, {x.ravel()})", "{out[0]}.scatter_add_(0, bins, {x.ravel()})"
    yield Row("scatter_add", "bins, x.ravel(), 0, out[0]", ["int64", *FLOATS], numpy, torch)
    yield Row("take_along_axis", "x, lanes, 1", WIDTHS, "np.take_along_axis(x, lanes, 1)", "x.gather(1, lanes)")
    numpy, torch = "np.put_along_axis(out, lanes, x, 1)", "out.scatter_(1, lanes, x)"
    yield Row("put_along_axis", "lanes, x, 1, out", WIDTHS, numpy, torch)
    yield Row("mask_select", "x, mask", WIDTHS, "x[mask]", "x.masked_select(mask)")
    yield Row("mask_assign", "mask, 7, out", WIDTHS, "out[mask] = 7", "out.masked_fill_(mask, 7)")
    for x in ("thin", "{thin.ravel()}"):
        yield Row("nonzero", x, ["bool", "float32"], f"{x}.nonzero()", f"{x}.nonzero().T")


def sorting() -> Iterator[Row]:
    dtypes = ["int32", "int64", *FLOATS]
    for x, axis in (("{keys.ravel()}", 0), ("keys", 0), ("keys", 1)):
        yield Row("sort", f"{x}, {axis}, 0", dtypes, f"np.sort({x}, {axis})")
        yield Row("argsort", f"{x}, {axis}, 0", dtypes, f"{x}.argsort({axis}, kind='stable')")
    yield Row("top_k", "keys, 5, 1, SMALLEST", dtypes, "np.sort(keys)[:, :5]", "keys.topk(5, 1, False)")
    yield alike("searchsorted", "ordered, keys, 0", dtypes, "searchsorted(ordered, keys)")
    yield Row("isin", "keys, ordered", dtypes, "np.isin(keys, ordered)")
    yield Row("unique", "keys", dtypes, "np.unique_all(keys)")


def random() -> Iterator[Row]:
    for name, arguments, dtypes, numpy, torch in (
        ("normal", "0, 1", FLOATS, "standard_normal(None, dtype, out)", "out.normal_()"),
        ("uniform", "0, 1", FLOATS, "random(None, dtype, out)", "out.uniform_()"),
        ("exponential", "1", FLOATS, "standard_exponential(None, dtype, out=out)", "out.exponential_()"),
        ("gamma", "2.5, 1", FLOATS, "standard_gamma(2.5, None, dtype, out)", ""),
        ("beta", "2, 5", ["float64"], "beta(2, 5, size)", ""),
        ("integers", "0, 100, 0", INTEGERS, "integers(0, 100, size, dtype)", "out.random_(100)"),
        ("bernoulli", "0.3", ["bool"], "random(size) < 0.3", "out.bernoulli_(0.3)"),
        ("categorical", "weights", ["int64"], "choice(10, size, p=weights)", "weights.multinomial(size, True)"),
        ("permutation", "", ["int64"], "permutation(size)", "torch.randperm(size)"),
        ("poisson", "4", ["int64"], "poisson(4, size)", ""),
        ("binomial", "20, 0.3", ["int64"], "binomial(20, 0.3, size)", ""),
    ):
        given = ", ".join(filter(None, ("lib.rng_create(1, 0)", arguments, "out.ravel()")))
        yield Row(f"fill_{name}", given, dtypes, f"rng.{numpy}", torch, compares=False)
    given, numpy = "lib.rng_create(1, 0), x[0, :8], np.eye(8) + 1, out.reshape(-1, 8)", "{x[0, :8]}, {np.eye(8) + 1}"
    yield Row("fill_multivariate_normal", given, FLOATS, f"rng.multivariate_normal({numpy}, size // 8)", compares=False)
    given, torch = "lib.rng_create(1, 0), 0, 1, -2, 2, out", "torch.nn.init.trunc_normal_(out)"
    yield Row("fill_truncated_normal", given, FLOATS, "scipy.stats.truncnorm.ppf(x, -2, 2)", torch, compares=False)


def sparse() -> Iterator[Row]:
    """Sparse answers are compared as dense ones."""
    own = "lib.sparse_from_dense(thin)"
    built = "scipy.sparse.coo_array({(coo.data, coo.coords)}, (m, n), copy=True)"
    for function, arguments, scipy in (
        ("from_coo", "coordinates, coo.data, [m, n]", built),
        ("from_csr", "csr.indptr, csr.indices, csr.data, n", "csr.tocoo(copy=True)"),
        ("from_dense", "thin", "scipy.sparse.coo_array(thin)"),
        ("to_dense", own, "coo.toarray()"),
        ("to_csr", own, "coo.tocsr().indptr"),
        ("dense_binary", f"MULTIPLY, {own}, y", "coo * y"),
        ("plus_dense", f"{own}, y", "coo + y"),
        ("with_values", f"{own}, coo.data", "coo.copy()"),
        ("coalesce", f"lib.sparse_permute({own}, None)", "{coo.T}.tocsr()"),
        ("permute", f"{own}, None", "coo.transpose(copy=True)"),
        ("sum", f"{own}, [0], 0", "csr.sum(0)"),
        ("sum", f"{own}, [1], 0", "csr.sum(1)"),
        ("matmul", f"{own}, y[0], 0", "csr @ {y[0]}"),
    ):
        yield Row(f"sparse_{function}", arguments, FLOATS, scipy)


def rows(api: Api) -> Iterator[Row]:
    for some in (elementwise(api), reductions(api), creation_and_copies(), arranging(), indexing()):
        yield from some
    yield from (*sorting(), *random(), *sparse())


def unmeasured(api: Api) -> list[str]:
    """A function's row stands for its `_into` form too."""
    known = {row.function for row in rows(api)}
    return [
        name
        for name, function in api.functions.items()
        if function.family in FAMILIES and name.removesuffix("_into") not in known and not WITHOUT_WORK.fullmatch(name)
    ]
