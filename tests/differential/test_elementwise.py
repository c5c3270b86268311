import itertools

import numpy as np
import pytest
import scipy.special

from library import BINARY, UNARY, Refused, dtype_code, lib
from samples import COMPLEXES, DTYPES, FLOATS, INTEGERS, assert_agree, assert_same, special_values

# As lists, these would take a line for each name.
# ruff: noqa: SIM905
EXACT_UNARY = """negative positive conj ceil floor trunc round isfinite isinf isnan signbit logical_not
    bitwise_invert""".split()
ROUNDED_UNARY = """abs sqrt sign square reciprocal exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh
    cosh tanh asinh acosh atanh erf erfc sigmoid angle""".split()
COMPARISONS = "equal not_equal less less_equal greater greater_equal".split()
EXACT_BINARY = (
    COMPARISONS
    + """add subtract maximum minimum floor_divide remainder copysign nextafter logical_and logical_or logical_xor
    bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift""".split()
)
ROUNDED_BINARY = "multiply divide pow atan2 hypot logaddexp".split()
NUMBERS = [True, 0, 1, 2, 3, -1, -3, 300, 0.5, -2.5, 1.5j]


def code(name):
    return getattr(lib, name.upper())


def theirs(name, *operands):
    """NumPy's answer, or the definition where NumPy has none."""
    x = operands[0]
    if name in ("erf", "erfc"):
        return getattr(scipy.special, name)(x.astype(np.float64, casting="safe")).astype(np.exp(x).dtype)
    if name == "sigmoid":
        return (1 / (1 + np.exp(-x.astype(np.result_type(x, np.longdouble))))).astype(np.exp(x).dtype)
    if name == "reciprocal" and x.dtype.kind in "biu":
        return np.where(x == 0, 0, np.reciprocal(x))
    return getattr(np, name)(*operands)


def ours(name, *operands):
    return (lib.unary if len(operands) == 1 else lib.binary)(code(name), *operands)


def compare(name, *operands):
    rtol = atol = 0
    if name in ROUNDED_UNARY + ROUNDED_BINARY:
        try:
            with np.errstate(all="ignore"):
                dtype = theirs(name, *operands).dtype
        except (TypeError, ValueError, OverflowError):
            dtype = np.dtype(bool)
        if dtype.kind in "fc":
            limits = np.finfo(dtype)
            rtol = (200 if dtype.kind == "c" else 2 if limits.bits == 16 else 5) * float(limits.eps)
            cancels = dtype.kind == "c" or name == "logaddexp"
            atol = 4 * float(limits.eps if cancels else limits.smallest_subnormal)
    assert_agree(lambda: ours(name, *operands), lambda: theirs(name, *operands), rtol, atol)


def assert_same_bits(got, expected):
    """Also the signs of zeros."""
    assert_same(got, expected)
    for part in (np.real, np.imag):
        assert_same(np.signbit(part(got)) & (part(got) == 0), np.signbit(part(expected)) & (part(expected) == 0))


def complex_edges(dtype):
    parts = np.array([0.0, -0.0, 0.5, -0.5, 2, -2, np.inf, -np.inf, np.nan], np.finfo(dtype).dtype)
    return np.array(list(itertools.product(parts, parts))).view(dtype).ravel()


def may_be_special(name, *dtypes):
    """NumPy's own complex arithmetic is not reliable at the edges, which have tests of their own."""
    return name in EXACT_UNARY + EXACT_BINARY or all(dtype.kind != "c" for dtype in dtypes)


def test_every_operation_is_compared():
    assert sorted(EXACT_UNARY + ROUNDED_UNARY) == sorted(map(str.lower, UNARY))
    assert sorted(EXACT_BINARY + ROUNDED_BINARY) == sorted(map(str.lower, BINARY))


@pytest.mark.parametrize("name", EXACT_UNARY + ROUNDED_UNARY)
def test_unary_operations(samples, name):
    for dtype, _ in itertools.product(DTYPES, range(3)):
        compare(name, samples.array(dtype, samples.shape(most_elements=600), may_be_special(name, dtype)))


@pytest.mark.parametrize("name", EXACT_BINARY + ROUNDED_BINARY)
def test_binary_operations(samples, name):
    for first, second in [*((dtype, dtype) for dtype in DTYPES), *((dtype, samples.pick(DTYPES)) for dtype in DTYPES)]:
        shape, special = samples.shape(most_elements=600), may_be_special(name, first, second)
        a, b = samples.array(first, shape, special), samples.array(second, samples.broadcastable_to(shape), special)
        if name == "pow" and np.result_type(a, b).kind == "c":
            a, b = (np.where(x == 0, first.type(1) if x is a else second.type(1), x) for x in (a, b))
        compare(name, *samples.pick([(a, b), (b, a)]))


@pytest.mark.parametrize("name", EXACT_BINARY + ROUNDED_BINARY)
def test_every_pair_of_dtypes_gives_numpys_dtype(name):
    ones = {dtype: np.ones(1, dtype) for dtype in DTYPES}
    handles = {dtype: lib.tensor(ones[dtype]) for dtype in DTYPES}
    for a, b in itertools.combinations(DTYPES, 2):
        try:
            expected = theirs(name, ones[a], ones[b]).dtype
        except TypeError:
            with pytest.raises(Refused, match=f"{name} is not defined for"):
                ours(name, handles[a], handles[b])
        else:
            assert ours(name, handles[a], handles[b]).dtype == expected


@pytest.mark.parametrize("name", EXACT_BINARY + ROUNDED_BINARY)
def test_numbers_are_weak(samples, name):
    for dtype in DTYPES:
        x, number = np.arange(1, 4).astype(dtype), samples.pick(NUMBERS)
        compare(name, *samples.pick([(x, number), (number, x)]))
    for _ in range(3):
        compare(name, samples.pick(NUMBERS[2:]), samples.pick(NUMBERS[2:]))


@pytest.mark.parametrize("name", ["floor_divide", "remainder", "copysign", "nextafter", *COMPARISONS])
def test_every_pair_of_special_values(name):
    for dtype in INTEGERS + FLOATS:
        values = np.concatenate(
            [
                special_values(dtype),
                np.array([-1, 3, -7, 0.1]).astype(np.int64 if dtype.kind != "f" else dtype).astype(dtype),
            ]
        )
        a, b = np.meshgrid(values, values)
        if name == "nextafter":
            a, b = a[a != b], b[a != b]
        with np.errstate(all="ignore"):
            assert_same_bits(ours(name, a, b), theirs(name, a, b))


@pytest.mark.parametrize("dtype", FLOATS[1:], ids=str)
def test_remainders_are_exact_for_quotients_of_any_size(samples, dtype):
    b = samples.random.uniform(-2, 2, 20000).astype(dtype)
    multiples = (b * np.round(2 ** samples.random.uniform(0, 60, b.size))).astype(dtype)
    for a in (multiples, np.nextafter(multiples, 0), -np.nextafter(multiples, np.inf)):
        for name in ("remainder", "floor_divide"):
            assert_same_bits(ours(name, a, b), theirs(name, a, b))


@pytest.mark.parametrize("name", ["ceil", "floor", "trunc", "round", "sign", "angle"])
def test_rounding_keeps_the_sign_of_zero_as_numpy_does(name):
    for dtype in FLOATS[1:]:
        sizes = np.array([0, 0.3, np.nextafter(dtype.type(0.5), 0), 0.5, 1.5, 2.5, 2**23 + 1, 2**40 + 0.5], dtype)
        x = np.concatenate([sizes, -sizes])
        assert_same_bits(ours(name, x), theirs(name, x))


@pytest.mark.parametrize(
    "name", "exp log log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh angle sign".split()
)
def test_complex_special_values_are_those_of_c99(name):
    for dtype in COMPLEXES:
        z = complex_edges(dtype)
        with np.errstate(all="ignore"):
            got, expected = ours(name, z), theirs(name, z)
        for part in (np.real, np.imag):
            assert_same(part(got), part(expected), rtol=4 * np.finfo(dtype).eps)


def test_complex_expm1_and_log1p_keep_their_digits_near_zero_and_follow_exp_and_log_at_infinity():
    z = np.array([1e-20 + 2e-20j, -3e-9 + 1e-9j])
    assert_same(ours("expm1", z), z + z * z / 2, rtol=1e-15)
    assert_same(ours("log1p", z), z - z * z / 2, rtol=1e-15)
    z = complex_edges(np.complex128)
    z = z[~np.isfinite(z)]
    with np.errstate(all="ignore"):
        for name, expected in (("expm1", np.exp(z) - 1), ("log1p", np.log(z + 1))):
            assert_same(ours(name, z).real, expected.real)
            assert_same(abs(ours(name, z).imag), abs(expected.imag))


@pytest.mark.parametrize("name", COMPARISONS)
def test_integers_are_compared_exactly(name):
    signed = np.array([-(2**63), -1, 0, 2**53 + 1, 2**63 - 1])
    unsigned = np.array([0, 2**53, 2**63 - 1, 2**63, 2**64 - 1], np.uint64)
    for x in (signed, signed.astype(np.int8)):
        compare(name, x[:, None], unsigned)
        compare(name, unsigned[:, None], x)
    for dtype, number in itertools.product(INTEGERS, [-(2**63), -129, -1, 255, 300, 2**63 - 1, 2**63, 2**64 - 1]):
        compare(name, special_values(dtype), number)
        compare(name, number, special_values(dtype))
    compare(name, -1, 2**64 - 1)


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
def test_shifts_and_powers_of_integers(dtype):
    x = np.concatenate([special_values(dtype), np.array([-1, 3, -7, 77]).astype(dtype)])[:, None]
    counts = np.concatenate([special_values(dtype), np.arange(-2, 67).astype(dtype)])
    compare("bitwise_left_shift", x, counts)
    compare("bitwise_right_shift", x, counts)
    compare("pow", x, counts[counts >= 0])


def test_a_negative_integer_exponent_is_refused_before_anything_is_written():
    exponents, result = np.ones(1000, np.int16), np.zeros(1000, np.int32)
    exponents[-1] = -5
    for exponent in (exponents, exponents[::-1], -5):
        with pytest.raises(Refused, match="negative power -5") as refusal:
            lib.binary_into(lib.POW, np.full(1000, 2, np.int32), exponent, result)
        assert refusal.value.status == lib.INVALID_ARGUMENT
        assert not result.any()


@pytest.mark.parametrize("dtype", FLOATS[1:] + COMPLEXES, ids=str)
def test_common_powers_are_the_plain_operations(samples, dtype):
    x = samples.array(dtype, (200,))
    for exponent, name in ((2, "square"), (0.5, "sqrt"), (-1, "reciprocal"), (1, "positive")):
        assert_same(ours("pow", x, exponent), ours(name, x))
        assert_same(ours("pow", x, np.full(200, exponent, dtype)), ours(name, x))


def test_float32_functions_at_their_edges():
    x = np.float32([0, -0.0, 1e-40, 1e-10, 0.5, -1, 88.5, 89, -100, 1e5, 1e20, np.inf, -np.inf, np.nan] * 3)
    for name in ("sqrt", "exp", "log", "sin", "cos", "tanh"):
        with np.errstate(all="ignore"):
            assert_same(ours(name, x), theirs(name, x.astype(np.float64)).astype(np.float32), 5e-7, 1e-44)


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_where_and_clip(samples, dtype):
    def operand(shape):
        array = samples.array(samples.pick([dtype, samples.pick(DTYPES)]), samples.broadcastable_to(shape), True)
        return samples.pick([array, array, array, True, 3, 2.5])

    for _ in range(12):
        shape = samples.shape(most_elements=600)
        x, other = samples.array(dtype, shape, special=True), operand(shape)
        condition = samples.array(samples.pick([bool, bool, dtype]), samples.broadcastable_to(shape))
        a, b = samples.pick([(x, other), (other, x), (other, 7)])
        assert_same(lib.where(condition, a, b), np.where(condition, a, b))
        low, high = (samples.pick([operand(shape), operand(shape), None]) for _ in range(2))
        expected = x.astype(np.result_type(x, *(bound for bound in (low, high) if bound is not None)))
        for limit, bound in ((np.maximum, low), (np.minimum, high)):
            with np.errstate(all="ignore"):
                expected = expected if bound is None else limit(expected, bound)
        result = samples.array(expected.dtype, shape)
        lib.clip_into(x, low, high, result)
        assert_same(result, expected)
        assert_same(lib.clip(x, low, high), expected)


def test_a_bound_beyond_an_integer_dtype_clips_nothing():
    for dtype, bounds in itertools.product(INTEGERS, [(-1000, 5), (3, 2**64 - 1), (-(2**63), None), (None, 70000)]):
        x = special_values(dtype)
        assert_same(lib.clip(x, *bounds), np.clip(x, *bounds))


def test_promote_types():
    for a, b in itertools.product(DTYPES, DTYPES):
        assert lib.promote_types(a, b) == dtype_code(np.promote_types(a, b))
    assert lib.raw("promote_types")(lib.BOOL, 99) == 0


@pytest.mark.parametrize("name", EXACT_BINARY + ROUNDED_BINARY)
def test_sparse_entries_get_what_dense_elements_would(samples, name):
    where = np.array([[0, 1], [2, 0], [2, 3]])
    for first, second in (("i8", "u8"), ("u8", "i1"), ("i4", "i2"), ("f2", "f2"), ("f4", "?"), ("c8", "f8")):
        values, dense = samples.array(first, (3,)), samples.array(second, (3, 4))
        sparse = lib.sparse_from_coo(where, values, dense.shape)
        try:
            expected = ours(name, values, dense[tuple(where.T)])
        except Refused:
            with pytest.raises(Refused):
                lib.sparse_dense_binary(code(name), sparse, dense)
        else:
            assert_same(lib.sparse_values(lib.sparse_dense_binary(code(name), sparse, dense)), expected)


def test_a_negative_exponent_counts_only_opposite_a_stored_entry():
    sparse = lib.sparse_from_coo(np.array([[1]]), np.array([3]), (2,))
    assert_same(lib.sparse_values(lib.sparse_dense_binary(lib.POW, sparse, np.array([-1, 2]))), np.array([9]))
    with pytest.raises(Refused, match="negative power -1"):
        lib.sparse_dense_binary(lib.POW, sparse, np.array([2, -1]))


@pytest.mark.parametrize("dtype", FLOATS[1:], ids=str)
def test_casts_to_64_bit_integers_truncate_at_every_size(samples, dtype):
    x = (2 ** np.sort(samples.random.uniform(-2, 62.9, 4000))).astype(dtype)
    assert_same(lib.cast(x, np.uint64), x.astype(np.uint64))
    for signed in (x, -x):
        assert_same(lib.cast(signed, np.int64), signed.astype(np.int64))


@pytest.mark.parametrize(
    ("op", "x", "number", "expected"),
    [
        ("DIVIDE", np.float16(60000), 100_000, np.float16(0.6)),
        ("DIVIDE", np.float16(60000), 1e5, np.float16(0.6)),
        ("MULTIPLY", np.float16(60000), 1e-7, np.float16(0.006)),
        ("MULTIPLY", np.float16(0), 1e300, np.float16(0)),
        ("SUBTRACT", np.float16(60000), 70_000, np.float16(-10000)),
        ("MULTIPLY", np.float32(2.0**-100), 2.0**170, np.float32(2.0**70)),
        ("MULTIPLY", np.complex64(2.0**100), 2.0**-170 * 1j, np.complex64(2.0**-70 * 1j)),
        ("MULTIPLY", np.float32(1), 1e50, np.float32(np.inf)),
        ("EQUAL", np.float16(np.inf), 100_000, np.False_),
        ("LESS", np.float32(0), 1e-60, np.True_),
        ("EQUAL", np.float16(1e-5), 1e-5, np.True_),
    ],
)
def test_a_number_outside_a_float_dtypes_range_keeps_its_value(op, x, number, expected):
    x, expected = np.full(70, x), np.full(70, expected)
    assert_same(lib.binary(getattr(lib, op), x, number), expected)
    wide = np.zeros(70, np.complex128)
    lib.binary_into(getattr(lib, op), x, number, wide)
    assert_same(wide, expected.astype(np.complex128))
    symbol = {"DIVIDE": "/", "MULTIPLY": "*", "SUBTRACT": "-", "EQUAL": "==", "LESS": "<"}[op]
    assert_same(lib.program_run(lib.program_compile(f"x {symbol} k", ["x", "k"]), [x, number]), expected)


@pytest.mark.parametrize("dtype", ["int8", "uint8"])
def test_every_byte_is_shifted_by_every_count(dtype):
    x, count = (each.astype(dtype) for each in np.mgrid[:256, :256])
    assert_same(lib.binary(lib.BITWISE_LEFT_SHIFT, x, count), np.left_shift(x, count))
    assert_same(lib.binary(lib.BITWISE_RIGHT_SHIFT, x, count), np.right_shift(x, count))


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "float64", "complex128"])
def test_every_other_element_is_read_at_each_length(dtype):
    x = np.arange(700).astype(dtype)
    for length in range(0, 700, 3):
        assert_same(lib.binary(lib.ADD, x[-length::2], x[-length::2]), x[-length::2] + x[-length::2])
