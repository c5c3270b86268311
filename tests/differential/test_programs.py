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
    name = samples.pick(["where", "clip", "real", "imag", "cast"])
    if name == "cast":
        dtype = samples.pick(DTYPES)
        return f"{dtype.name}({a})", lib.cast(x, dtype)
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


def random_arithmetic(samples, terms):
    """The same among the operations that stay in registers."""
    (a, x), (b, y) = (samples.pick(terms[-samples.pick([1, 2, 4, 99]) :]) for _ in range(2))
    if samples.integer(0, 6) == 0:
        name = samples.pick(["NEGATIVE", "ABS", "SQRT", "SQUARE"])
        return f"{name.lower()}({a})", lib.unary(CONSTANTS[name], x)
    name = samples.pick(["ADD", "SUBTRACT", "MULTIPLY"] * 3 + ["DIVIDE", "MAXIMUM", "MINIMUM"])
    return f"{name.lower()}({a}, {b})", lib.binary(CONSTANTS[name], x, y)


def random_reduction(samples, terms, axes=None):
    text, x = samples.pick([term for term in terms[-4:] if isinstance(term[1], np.ndarray)] or terms[2:3])
    name = samples.pick(["sum", "mean"] * 3 + REDUCTIONS)
    axes, keep = (axes, True) if axes else (samples.axes(x.ndim), samples.integer(0, 4) > 0)
    return f"{name}({text}, axis={axes}, keepdims={keep})", lib.reduce(CONSTANTS[name.upper()], x, axes, int(keep))


def random_program(samples, inputs, makers):
    """Assignments, and then several results. Their values come from the steps, one by one."""
    terms, lines = [("2", 2), ("0.5", 0.5), *inputs.items()], []
    for number in range(samples.integer(1, 14)):
        try:
            text, value = samples.pick(makers)(samples, terms)
        except Refused:
            continue
        # The steps have copies where a program has no memory, and a view would change a sum's order.
        if not text.startswith(("real", "imag")):
            lines.append(f"t{number} = {text}")
            terms.append((f"t{number}", value))
    results = [terms[-1], *(samples.pick(terms[2:]) for _ in range(samples.integer(1, 3)))]
    source = samples.pick(["; ", "\n"]).join([*lines, ", ".join(text for text, _ in results)])
    print(source, {name: (x.shape, x.strides, x.dtype) for name, x in inputs.items()})
    return lib.program_compile(source, list(inputs)), [value.copy() for _, value in results]


def assert_runs_as_its_steps(samples, inputs, makers):
    program, expected = random_program(samples, inputs, makers)
    for got, value in zip(lib.program_run_all(program, list(inputs.values()), len(expected)), expected, strict=True):
        assert_same_bits(got, value)
    # Where it can, a result overwrites an input.
    spare, results = list(inputs.values()), []
    for value in expected:
        fits = [
            i for i, x in enumerate(spare) if (x.shape, x.dtype) == (value.shape, value.dtype) and x.flags.writeable
        ]
        results.append(spare.pop(samples.pick(fits)) if fits else np.empty(value.shape, value.dtype))
    lib.program_run_all_into(program, list(inputs.values()), results)
    for got, value in zip(results, expected, strict=True):
        assert_same_bits(got, value)


@pytest.mark.parametrize("batch", range(4))
def test_arithmetic_with_several_results_has_the_bits_of_its_steps(samples, batch):
    for _ in range(100):
        dtype = samples.pick([np.float32, np.float64])
        shape = (samples.pick([1, 2, 9, 70]), samples.pick([samples.integer(1, 20), samples.integer(1, 1300)]))
        shapes = [shape, shape, shape, shape[1:], (shape[0], 1), ()]
        inputs = {name: samples.array(dtype, samples.pick(shapes), special=True) for name in "xyzw"}
        if batch % 2:
            inputs = {name: x.copy(order="C") for name, x in inputs.items()}
        assert_runs_as_its_steps(samples, inputs, [random_arithmetic] * 9 + [random_term])


@pytest.mark.parametrize("batch", range(4))
def test_reductions_within_a_program_have_the_bits_of_their_steps(samples, batch):
    for _ in range(80):
        shape = tuple(samples.pick([1, 3, 8, 20, 70, 300]) for _ in range(samples.integer(1, 3)))
        shape = shape if np.prod(shape) < 200_000 else shape[1:]
        dtypes = samples.pick([DTYPES, [np.float32], [np.float64]])
        inputs = {name: samples.array(samples.pick(dtypes), samples.broadcastable_to(shape)) for name in "xy"}
        inputs["z"] = samples.array(samples.pick(dtypes), shape)
        if batch % 2:
            inputs = {name: x.copy(order="C") for name, x in inputs.items()}
        assert_runs_as_its_steps(samples, inputs, [random_arithmetic, random_arithmetic, random_term, random_reduction])


@pytest.mark.parametrize("shape", [(1501, 701), (70_001, 17), (601, 600, 3)])
def test_programs_that_go_slice_by_slice_have_the_bits_of_their_steps(samples, shape):
    def along_rows(samples, terms):
        return random_reduction(samples, terms, (samples.integer(1, len(shape) - 1),))

    for _ in range(5):
        inputs = {"g": samples.array("f4", shape[-1:]), "x": samples.array("f4", shape).copy(order="C")}
        assert_runs_as_its_steps(samples, inputs, [random_arithmetic, along_rows])


@pytest.mark.parametrize("dtype", ["f4", "f8", "i1", "c8"])
@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((75, 65, 8), (75, 65, 1)),
        ((75, 65, 8), (75, 1, 8)),
        ((9001, 3), (3,)),
        ((90, 1, 3), (1, 91, 3)),
        ((130, 601), (130, 1)),
        ((3, 9001), (9001,)),
        ((3001, 3, 2), (3001, 1, 2)),
    ],
)
def test_a_lone_reduction_of_row_major_inputs_has_the_bits_of_its_steps(samples, dtype, left, right):
    a, b = (samples.array(dtype, shape).copy(order="C") for shape in (left, right))
    product = lib.binary(lib.MULTIPLY, a, b)
    for axes in [None, (0, -1), *((axis,) for axis in range(product.ndim))]:
        for name in ("sum", "count_nonzero"):
            expected = lib.reduce(CONSTANTS[name.upper()], product, axes, 0)
            assert_same_bits(run(f"{name}(a * b, axis={axes})", a=a, b=b), expected)


def test_a_layer_norm_agrees_with_numpy(samples):
    source = """
        d = x - mean(x, axis=-1, keepdims=True)  # centred
        scale = 1 / sqrt(mean(d ** 2, axis=-1,
                              keepdims=True) + 1e-5)
        (d * scale) * gain
    """
    x, gain = samples.array("f4", (40, 300)), samples.array("f4", (300,))
    expected = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5) * gain
    assert_same(run(source, x=x, gain=gain), expected, 1e-4, 1e-4)


def test_one_program_follows_its_numbers_from_run_to_run(samples):
    program = lib.program_compile("x ** k * (k + 1) + (x < k)", ["x", "k"])
    for dtype in ("f4", "f2", "i1"):
        x = samples.array(dtype, (300,))
        for k in (2, 3, 2, 2.0, 0.5, 1e300, 2.0, 100_000, 1, -1, 2):

            def steps(x=x, k=k):
                product = lib.binary(lib.MULTIPLY, lib.binary(lib.POW, x, k), k + 1)
                return lib.binary(lib.ADD, product, lib.binary(lib.LESS, x, k))

            try:
                expected = steps()
            except Refused:
                with pytest.raises(Refused):
                    lib.program_run(program, [x, k])
                continue
            assert_same_bits(lib.program_run(program, [x, k]), expected)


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
        "x - mean(x) / max(abs(y))",
        "sum(x - min(x, axis=0), 1) + 1",
        "float64(i) / 3 + np.int8(x) + float32(2)",
        "x - sum(x, axis=1)",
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


@pytest.mark.parametrize("base", [10, -3, 2, -1])
def test_integer_powers_that_become_floats_are_correctly_rounded(base):
    x = np.ones(1)
    for exponent in [*range(-300, 0, 7), *range(130, 300, 7), -5001]:
        exact = base**exponent if exponent > 0 else 1 / base**-exponent
        assert_same(run(f"x * ({base}) ** {exponent}", x=x), x * float(exact))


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
