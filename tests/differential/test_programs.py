"""Fused programs against the same operations called one by one, and against NumPy's reading of the text."""

import re

import numpy as np
import pytest

from library import BINARY, CONSTANTS, UNARY, Refused, lib
from samples import DTYPES, assert_agree, assert_same

SYMBOLS = {"+": "ADD", "-": "SUBTRACT", "*": "MULTIPLY", "/": "DIVIDE", "**": "POW", "<": "LESS", "&": "BITWISE_AND"}
REDUCTIONS = ["sum", "prod", "mean", "max", "min", "any", "all", "count_nonzero"]


def run(source, **inputs):
    return lib.program_run(lib.program_compile(source, list(inputs)), list(inputs.values()))


def random_term(samples, terms):
    """The text and value of one more operation on earlier terms, which so become shared."""
    (a, x), (b, y), (c, z) = (samples.pick(terms[-samples.pick([2, 4, 99]) :]) for _ in range(3))
    form = samples.integer(0, 9)
    if form < 3:
        name = samples.pick(UNARY)
        return f"{name.lower()}({a})", lib.unary(CONSTANTS[name], x)
    if form < 5 or not isinstance(x, np.ndarray):
        name = samples.pick(BINARY)
        return f"{name.lower()}({a}, {b})", lib.binary(CONSTANTS[name], x, y)
    if form < 8:
        symbol = samples.pick(list(SYMBOLS))
        return f"({a} {symbol} {b})", lib.binary(CONSTANTS[SYMBOLS[symbol]], x, y)
    name = samples.pick(["where", "clip", "real", "imag"])
    if name in ("real", "imag"):
        return f"{name}({a})", lib.call(name, x)
    return f"{name}({a}, {b}, {c})", lib.call(name, x, y, z)


def random_formula(samples, special=True):
    shape = samples.shape(most_elements=samples.pick([300, 3000, 40000]))
    dtypes = samples.pick([DTYPES, [np.float32], [np.float64, np.float32]])
    inputs = {name: samples.array(samples.pick(dtypes), samples.broadcastable_to(shape), special) for name in "xyz"}
    inputs["k"] = samples.pick([3, -2.5, True, 1j])
    terms = [("2", 2), ("0.5", 0.5), *reversed(inputs.items())]
    for _ in range(samples.integer(1, 10)):
        try:
            term = random_term(samples, terms)
        except Refused:
            continue
        if len(term[0]) < 5000:
            terms.append(term)
    return terms[-1][0], inputs, terms[-1][1]


def assert_same_bits(got, expected):
    assert_same(got, expected)
    for part in (np.real, np.imag) if got.dtype.kind in "fc" else ():
        numbers = ~np.isnan(part(got))
        assert_same(np.signbit(part(got))[numbers], np.signbit(part(expected))[numbers])


@pytest.mark.parametrize("batch", range(8))
def test_random_formulas_have_the_bits_of_their_steps(samples, batch):
    for _ in range(100):
        source, inputs, expected = random_formula(samples)
        print(source, {name: (np.shape(x), np.asarray(x).dtype) for name, x in inputs.items()})
        program = lib.program_compile(source, list(inputs))
        assert_same_bits(lib.program_run(program, list(inputs.values())), expected)
        result = samples.array(samples.pick([expected.dtype, np.complex128]), expected.shape)
        lib.program_run_into(program, list(inputs.values()), result)
        assert_same(result, lib.cast(expected, result.dtype))


@pytest.mark.parametrize("name", REDUCTIONS)
def test_random_reductions_agree_with_their_steps(samples, name):
    for _ in range(60):
        source, inputs, values = random_formula(samples, special=False)
        axes, keep = samples.axes(values.ndim), samples.pick([False, True])
        source = f"{name}({source}, axis={axes}, keepdims={keep})"
        print(source, {name: (np.shape(x), np.asarray(x).dtype) for name, x in inputs.items()})
        try:
            expected = lib.reduce(CONSTANTS[name.upper()], values, axes, int(keep))
        except Refused as refusal:
            with pytest.raises(Refused, match=re.escape(str(refusal).partition(": ")[2])):
                run(source, **inputs)
            continue
        if expected.dtype.kind not in "fc" or name in ("max", "min"):
            assert_same(run(source, **inputs), expected)
        elif np.isfinite(values).all() and np.isfinite(expected).all():
            # The order of the terms may differ.
            epsilon = float(np.finfo(expected.dtype).eps)
            spread = np.abs(values.astype(np.clongdouble)).sum(axes).max(initial=0) if name != "prod" else 0
            assert_same(
                run(source, **inputs), expected, epsilon * max(values.size, 2), float(8 * epsilon * spread) + 1e-30
            )


@pytest.mark.parametrize(
    "source",
    [
        "x - y - 2 / x / y",
        "-x ** 2 + 2 ** -x * y",
        "2 ** 3 ** 2 * x",
        "x * -y // 0.75 % 2",
        "i + 1 << 2 & 0xFF ^ i >> 1 | 0b11",
        "~i * +i < 3 - i",
        "(x > 0) & ~(y >= 1) | (i == 2) ^ (i != 3)",
        "x * (1 / 3) + 1_000.5e-3 - .5 + 5. + 1E+2",
        "x * sqrt(2) + pi * e",
        "x * 10 ** -3 + 10 ** 20 + 123456789012345678901234567890",
        "i * (7 // 2) + -7 % 3",
        "x + 2j * y",
        "real(x * 1j) + imag(y * 2J) + imag(x)",
        "where(x < y, inf, -1) + clip(x, -1, y)",
        "arctan2(x, y) + power(absolute(x), 0.5) + mod(x, 2)",
        "i + 300 * 1000",
        "x & y",
        "i ** (i - 30)",
        "(max(x + y, axis=0))",
        "np.exp(-x) * numpy.pi + np.where(x < np.inf, np.e, y)",
        "np.sum(true_divide(bitwise_not(i), 4), 0)",
        "clip(x, 0, None) + clip(x, None, y) + clip(x, None, None) + clip(x, y, None) * clip(2, None, 1)",
        "clip(i, None, 100000) - clip(i, 3, None)",
        "min(x * y, axis=(-1,), keepdims=True)",
        "sum(i, axis=())",
        "sum(i, axis=None)",
        "sum(i, axis=2)",
        "sum(i, (0, -2))",
    ],
)
def test_text_means_what_it_means_to_numpy(samples, source):
    inputs = {"x": samples.array("f4", (5, 7)), "y": samples.array("f4", (7,)), "i": samples.array("i2", (5, 7))}
    assert_agree(
        lambda: run(source, **inputs), lambda: eval(source, {**vars(np), "np": np, "numpy": np}, inputs), 1e-5, 1e-5
    )


@pytest.mark.parametrize(
    "source",
    [
        "u & (1 << 64) - 1",
        "u + (1 << 63)",
        "u % (2 ** 64 - 59)",
        "u ^ 0xFFFFFFFFFFFFFFFF >> 4",
        "i == 2 ** 63 - 1",
        "i - (9223372036854775807 + 0)",
        "where(i > 0, i, -9223372036854775808)",
        "i + 3 ** 70 // -7 ** 30 + -(10 ** 30) % 1001 + (~(1 << 100) >> 98) + (0 << 5000) + (-1) ** (2 ** 62 + 1)",
        "i + 2 ** 63",
    ],
)
def test_integer_constants_are_exact(source):
    inputs = {"u": np.array([5, 2**64 - 1], "u8"), "i": np.array([-1, 2**63 - 2, 2**63 - 1])}
    assert_agree(lambda: run(source, **inputs), lambda: eval(source, vars(np).copy(), inputs))


@pytest.mark.parametrize(
    "source",
    [
        "x * ((1 < 2) + (1 < 3))",
        "x * (True - (k < 0)) + (False - True)",
        "x * -(k > 0) + +True",
        "x * (True << True << True << 6) + True // True + True % True + True ** False",
        "x * ((k > 0) + (k > 1) + yes + yes)",
        "(True & yes | False) ^ (x > 0)",
        "(True * True) + (x > 0)",
        "x * add(True, True)",
    ],
)
def test_true_counts_as_one_among_numbers(source):
    inputs = {"x": np.float32([-2, 5]), "k": 3, "yes": True}
    assert_same(run(source, **inputs), eval(source, vars(np).copy(), inputs))


def test_a_tilde_negates_a_truth_among_numbers():
    assert_same(run("where(~(k > 0), 1, 2)", k=3), 2)


def test_an_input_does_not_hide_what_numpy_qualifies():
    assert run("np.e + e + np", e=1.0, np=2.0) == np.e + 1 + 2


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("max(x - 1, 0)", "column 1: .* needs axis= .* maximum and minimum"),
        ("min(x, y)", "maximum and minimum"),
        ("x + 010", "column 5: .* octal"),
        ("np.x", 'column 4: unknown name "x"'),
        ("np.", "unknown name"),
        ("x.real", "write real"),
        ("not x", "use ~"),
        ("!x", "use ~"),
        ("x if y else 0", "use where"),
        ("x > 0 ? x : y", "use where"),
        ("x^2", "a power is written"),
        ("clip(None, 0, 1)", 'unknown name "None"'),
        ("clip(x, -None, 1)", 'unknown name "None"'),
        ("clip(x, None + 1, 1)", 'unknown name "None"'),
        ("clip(x, None)", "takes 3 arguments, not 2"),
        ("clip(x, None, 1, 2)", "takes 3 arguments, not 4"),
        ("x + y", r"broadcast to \[1099511627776, 1099511627776\]"),
    ],
)
def test_common_mistakes_say_what_to_write(source, words):
    y = np.broadcast_to(1.0, (2**40, 1))
    with pytest.raises(Refused, match=words):
        run(source, x=y.T, y=y)
