"""Each distribution against SciPy's distribution function."""

import math
from functools import partial

import numpy as np
import pytest
from scipy import special

from library import Refused, lib
from samples import DTYPES, INTEGERS, assert_same

COUNT = 40_000
MANY = 2_000_000
LIMIT = 2**40
# Of the Dvoretzky-Kiefer-Wolfowitz bound: a right sampler fails a check about once in 10^7 seeds.
DEVIATION = math.sqrt(math.log(2e7) / 2)


@pytest.fixture
def draw(samples):
    rng = lib.rng_create(samples.integer(0, 2**62), 0)

    def values(name, *parameters, dtype="f8", shape=COUNT):
        result, start = np.empty(shape, dtype), lib.rng_position(rng)
        lib.call(f"fill_{name}", rng, *parameters, result)
        assert lib.rng_position(rng) == start + result.size
        return result

    return values


def assert_follows(values, cdf):
    """At some of the values, as many lie at or below it as the distribution function says."""
    assert np.isfinite(values).all()
    ordered = np.sort(values)
    points = np.unique(ordered[np.linspace(0, len(values) - 1, 200).astype(int)])
    seen = np.searchsorted(ordered, points, "right") / len(values)
    assert abs(seen - cdf(points.astype(float))).max() < DEVIATION / math.sqrt(len(values))


def assert_frequency(events, probability):
    assert abs(events.mean() - probability) <= 5.5 * math.sqrt(probability * (1 - probability) / events.size)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_exponential(draw, dtype):
    for scale in (1, 1e-30, 2.5, 1e37):
        assert_follows(draw("exponential", scale, dtype=dtype), lambda x: -np.expm1(-x / scale))
    assert not draw("exponential", 0, dtype=dtype).any()


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_bernoulli_gives_zeros_and_ones_of_any_dtype(draw, dtype):
    values = draw("bernoulli", 0.3, dtype=dtype)
    assert ((values == 0) | (values == 1)).all()
    assert_frequency(values == 1, 0.3)


@pytest.mark.parametrize("probability", [0, 1e-300, 2**-17, 1e-5, 0.5, 1 - 2**-17, 1], ids=str)
def test_bernoulli_is_right_where_the_first_digit_does_not_decide(draw, probability):
    assert_frequency(draw("bernoulli", probability, dtype=bool, shape=2**24), probability)


@pytest.mark.parametrize("count", [1, 2, 7, 128, 5000, 200_000])
def test_categorical_follows_its_weights_and_never_picks_a_zero(samples, draw, count):
    for dtype in ("f8", "f4", "f2", "u1", "?"):
        weights = samples.scattered(abs(samples.array("f8", (count,)) ** 3).astype(dtype))
        weights[samples.random.random(count) < samples.pick([0.1, 0.95])] = 0
        weights[samples.integer(0, count - 1)] = 1
        fitting = [kind for kind in INTEGERS if np.iinfo(kind).max >= count - 1]
        picks = draw("categorical", weights, dtype=samples.pick(fitting))
        assert weights[picks].all()
        sums = weights.cumsum(dtype=float)
        assert_follows(picks, lambda x: sums[x.astype(int)] / sums[-1])


def test_categorical_takes_extreme_weights_and_a_result_that_overlaps_them(draw):
    for unit in (5e-324, 5e307):
        assert_frequency(draw("categorical", np.array([3, 0, 1, 0]) * unit, dtype="i1") == 2, 0.25)
    weights = np.arange(3000)
    expected = np.empty_like(weights)
    lib.fill_categorical(lib.rng_create(1, 2), weights, expected)
    lib.fill_categorical(lib.rng_create(1, 2), weights, weights)
    assert_same(weights, expected)


def test_every_order_is_as_likely_as_any_other(draw):
    lanes = draw("permutation", dtype="i1", shape=(COUNT, 4))
    assert (np.sort(lanes) == np.arange(4)).all()
    codes = lanes @ 4 ** np.arange(4)
    assert len(np.unique(codes)) == 24
    for code in np.unique(codes):
        assert_frequency(codes == code, 1 / 24)
    long = draw("permutation", dtype="i4")
    assert_same(np.sort(long), np.arange(COUNT, dtype="i4"))
    assert_follows(long[: COUNT // 4], lambda x: (x + 1) / COUNT)


def assert_tails(values, quantile, cdf):
    """Both tails hold their share, out to where a few dozen values are expected."""
    for share in (1e-2, 1e-3, 1e-4, 2e-5):
        for point in quantile(np.array([share, 1 - share])).astype(values.dtype):
            # A value that equals the point may have been rounded from either side.
            below, above = (cdf(float(np.nextafter(point, end))) for end in np.array([0, np.inf], values.dtype))
            slack = 5.5 * math.sqrt(max(share, above - below) / values.size)
            assert (values < point).mean() <= np.nan_to_num(above, nan=1) + slack
            assert (values <= point).mean() >= below - slack


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("shape", [0.02, 0.15, 0.5, 1 - 2**-53, 1, 1 + 2**-52, 2.5, 300, 1e5, 1e8, LIMIT], ids=str)
def test_gamma(draw, shape, dtype):
    values = draw("gamma", shape, 4, dtype=dtype, shape=MANY) / 4
    if dtype == "f8" or 0.1 < shape < 1e6:
        assert_follows(values, partial(special.gammainc, shape))
    if shape < 1e6:
        assert_tails(values, partial(special.gammaincinv, shape), partial(special.gammainc, shape))
    else:
        # SciPy's tails lose accuracy here, where they are all but normal.
        assert_tails(
            values, lambda p: shape + special.ndtri(p) * shape**0.5, lambda x: special.ndtr((x - shape) / shape**0.5)
        )
        assert abs(values.std(dtype=float) / shape**0.5 - 1) < 0.005


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize(
    ("a", "b"),
    [(1, 1), (0.5, 0.5), (2, 5), (1, 3), (0.125, 1), (0.1, 0.4), (0.02, 30), (40, 0.7), (3, 1e9), (1e9, 1e9)],
)
def test_beta(draw, a, b, dtype):
    values = draw("beta", a, b, dtype=dtype, shape=MANY)
    assert 0 <= values.min() <= values.max() <= 1
    if dtype == "f8" or 0.1 < a < 1e6:
        assert_follows(values, partial(special.betainc, a, b))
    assert_tails(values, partial(special.betaincinv, a, b), partial(special.betainc, a, b))


def test_gamma_values_that_share_a_pair_of_normals_are_unrelated(draw):
    for name, parameters in (("gamma", (1.5, 1)), ("gamma", (0.3, 1)), ("beta", (2, 2))):
        groups = draw(name, *parameters, shape=(COUNT, 32))
        assert abs(np.corrcoef(groups.T) - np.eye(32)).max() < 6 / math.sqrt(COUNT)


def test_a_large_scale_brings_back_gamma_values_that_would_underflow(draw):
    for dtype, shape, scale, point in (("f8", 1e-3, 1e300, 1e-300), ("f4", 1e-2, 1e35, 1e-35)):
        # Near 0 the distribution function is a power.
        chance = math.exp(shape * (math.log(point) - math.log(scale))) / math.gamma(shape + 1)
        assert_frequency(draw("gamma", shape, scale, dtype=dtype) < point, chance)


def test_float32_values_follow_the_same_distributions(draw):
    assert_follows(draw("gamma", 2.5, 1e-20, dtype="f4"), lambda x: special.gammainc(2.5, x * 1e20))
    assert_follows(draw("beta", 2, 5, dtype="f4"), lambda x: special.betainc(2, 5, x))
    assert_follows(draw("poisson", 1e7, dtype="f4"), lambda x: special.pdtr(x, 1e7))


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_shapes_near_zero_give_their_limits(draw, dtype):
    draw = partial(draw, dtype=dtype)
    for shape, scale in [(0, 1e308), (2, 0), (2, -0.0), (5e-324, 1), (1e-300, np.finfo(dtype).max / 100)]:
        assert not draw("gamma", shape, scale).view("u1").any()
    for unit in (5e-324, 1e-300, 1e-40, 1e-12):
        values = draw("beta", unit, 3 * unit)
        assert ((values == 0) | (values == 1)).all()
        assert_frequency(values == 1, 0.25)
    for point in (np.finfo(dtype).tiny, 1e-10, 0.5):
        assert_frequency(draw("beta", 1e-3, 2e-3) < point, special.betainc(1e-3, 2e-3, float(point)))
        assert_frequency(draw("gamma", 1e-4, 1, shape=MANY) < point, special.gammainc(1e-4, float(point)))
    assert not draw("beta", 5e-324, LIMIT).any()
    assert (draw("beta", LIMIT, 5e-324) == 1).all()


@pytest.mark.parametrize("mean", [0, 5e-324, 0.01, 1, 9.999, 10, 47.5, 1e4, 1e9, LIMIT], ids=str)
def test_poisson(draw, mean):
    assert_follows(draw("poisson", mean, dtype="i8"), lambda x: special.pdtr(x, mean))


@pytest.mark.parametrize("trials", [1, 7, 22, 1000, 2**16 + 1, 10**9, LIMIT])
def test_binomial(draw, trials):
    for mean in (1e-300, 0.3, 5, 10.9, 11, 15.9, 100, 0.3 * trials, 0.5 * trials, trials - 3):
        probability = min(max(mean / trials, 0), 1)
        counts = draw("binomial", trials, probability, dtype="i8", shape=COUNT // 4)
        assert counts.min() >= 0
        assert counts.max() <= trials
        assert_follows(counts, lambda x: np.where(x < trials, special.betaincc(x + 1, trials - x, probability), 1))


def test_certain_binomials_are_constant(draw):
    for trials, probability in [(0, 0.5), (0, 1), (LIMIT, 0), (LIMIT, 1), (5, 1)]:
        assert (draw("binomial", trials, probability, dtype="u8", shape=999) == trials * probability).all()


def test_a_probability_whose_complement_rounds_gives_no_outliers(draw):
    # 1 - p rounds down here, which alone would put 6 values in 10^5 far out in the tail.
    counts = draw("binomial", LIMIT, 8192.51 * 2**-53, dtype="u1", shape=400_000)
    assert counts.max() < 14
    assert_frequency(counts == 0, math.exp(-8192.51 / 8192))


def test_fills_of_different_kinds_are_unrelated():
    fills = [("uniform", 0, 1), ("exponential", 1), ("bernoulli", 0.5), ("gamma", 1, 1), ("beta", 1, 1)]
    fills += [
        ("poisson", 5),
        ("binomial", 9, 0.5),
        ("integers", 0, 2**40, 0),
        ("categorical", np.ones(9)),
        ("permutation",),
    ]
    for dtype, chosen in (("f8", fills[:7]), ("i8", fills[2:3] + fills[5:])):
        rows = np.empty((len(chosen), COUNT), dtype)
        for (name, *parameters), row in zip(chosen, rows, strict=True):
            lib.call(f"fill_{name}", lib.rng_create(1, 2), *parameters, row)
        assert abs(np.corrcoef(rows) - np.eye(len(rows))).max() < 5 / math.sqrt(COUNT)


@pytest.mark.parametrize(
    ("status", "words", "dtype", "name", "parameters"),
    [
        ("INVALID_ARGUMENT", "scale is -1", "f4", "exponential", [-1]),
        ("OUT_OF_RANGE", "overflow float32", "f4", "exponential", [2e37]),
        ("INVALID_ARGUMENT", "probability is nan", "?", "bernoulli", [math.nan]),
        ("INVALID_ARGUMENT", "probability is 1.5", "?", "bernoulli", [1.5]),
        ("INVALID_ARGUMENT", "weights[1] is -1", "i4", "categorical", [np.array([1, -1])]),
        ("INVALID_ARGUMENT", "weights[0] is inf", "i4", "categorical", [np.array([np.inf])]),
        ("INVALID_ARGUMENT", "weights[1] is nan", "i4", "categorical", [np.array([1, np.nan])]),
        ("INVALID_ARGUMENT", "none of the 2 weights", "i4", "categorical", [np.zeros(2)]),
        ("INVALID_ARGUMENT", "none of the 0 weights", "i4", "categorical", [np.zeros(0)]),
        ("SHAPE_MISMATCH", "one axis", "i4", "categorical", [np.ones((2, 2))]),
        ("UNSUPPORTED_DTYPE", "must be real", "i4", "categorical", [np.ones(2, complex)]),
        ("UNSUPPORTED_DTYPE", "integer dtype", "f4", "categorical", [np.ones(2)]),
        ("OUT_OF_RANGE", "up to 128 do not fit int8", "i1", "categorical", [np.ones(129)]),
        ("LIMIT_EXCEEDED", "weights", "i8", "categorical", [np.broadcast_to(1.0, 2**40)]),
        ("OUT_OF_RANGE", "up to 299 do not fit uint8", "u1", "permutation", []),
        ("UNSUPPORTED_DTYPE", "result is bool", "?", "permutation", []),
        ("INVALID_ARGUMENT", "shape is -1", "f8", "gamma", [-1, 1]),
        ("INVALID_ARGUMENT", "scale is inf", "f8", "gamma", [1, math.inf]),
        ("LIMIT_EXCEEDED", "shape is 1e+300", "f8", "gamma", [1e300, 1]),
        ("OUT_OF_RANGE", "overflow float64", "f8", "gamma", [1, 1e307]),
        ("OUT_OF_RANGE", "overflow float32", "f4", "gamma", [1e9, 1e30]),
        ("INVALID_ARGUMENT", "b is 0", "f8", "beta", [1, 0]),
        ("LIMIT_EXCEEDED", "a is 1e+13", "f8", "beta", [1e13, 1]),
        ("UNSUPPORTED_DTYPE", "result is int32", "i4", "beta", [1, 1]),
        ("INVALID_ARGUMENT", "mean is nan", "i8", "poisson", [math.nan]),
        ("LIMIT_EXCEEDED", "mean is 1e+19", "i8", "poisson", [1e19]),
        ("OUT_OF_RANGE", "counts may reach 216", "i1", "poisson", [100]),
        ("OUT_OF_RANGE", "16777216", "f4", "poisson", [2**24]),
        ("UNSUPPORTED_DTYPE", "result is bool", "?", "poisson", [0]),
        ("INVALID_ARGUMENT", "trials is -1", "i8", "binomial", [-1, 0.5]),
        ("INVALID_ARGUMENT", "probability is -0.1", "i8", "binomial", [1, -0.1]),
        ("LIMIT_EXCEEDED", "trials is 9223372036854775807", "i8", "binomial", [2**63 - 1, 0.5]),
        ("OUT_OF_RANGE", "counts may reach 128", "i1", "binomial", [128, 0.5]),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(status, words, dtype, name, parameters):
    rng, result = lib.rng_create(1, 2), np.ones(300, dtype)
    with pytest.raises(Refused) as refusal:
        lib.call(f"fill_{name}", rng, *parameters, result)
    assert refusal.value.status == getattr(lib, status)
    assert words in str(refusal.value)
    assert (result == 1).all()
    assert lib.rng_position(rng) == 0


def test_a_permutation_needs_an_axis(draw):
    with pytest.raises(Refused, match="rank 0"):
        draw("permutation", dtype="i8", shape=())


def drawn(seed, mean, covariance, result):
    lib.fill_multivariate_normal(lib.rng_create(seed, 0), mean, covariance, result)
    return result


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize(("order", "rank"), [(1, 1), (3, 3), (6, 2), (70, 70), (70, 30), (4, 0)])
def test_multivariate_normals_are_a_root_of_the_covariance_times_standard_ones(samples, dtype, order, rank):
    units = 10.0 ** samples.random.integers(-12, 12, order)
    root = samples.array("f8", (2, order, rank)) * units[:, None]
    mean, covariance = samples.array("f8", (order,)) * units, (root @ root.swapaxes(1, 2)).astype(dtype)
    result = drawn(5, mean, covariance, samples.array(dtype, (301, 2, order)))
    standard = np.empty(result.shape, dtype)
    lib.fill_normal(lib.rng_create(5, 0), 0, 1, standard)
    for k in range(2):
        found = np.linalg.lstsq(standard[:, k].astype("f8"), (result[:, k] - mean) / units)[0]
        slack = 2000 * np.finfo(dtype).eps * order
        np.testing.assert_allclose(found.T @ found, covariance[k] / units / units[:, None], atol=slack)
    # With a covariance for each vector, nothing is shared.
    repeated = np.broadcast_to(covariance, (301, 2, order, order)).copy()
    np.testing.assert_array_equal(drawn(5, mean, repeated, np.empty_like(standard)), result)


@pytest.mark.parametrize(
    ("mean", "covariance", "status", "words"),
    [
        (0, [[1, 0.5], [0, 1]], "INVALID_ARGUMENT", "not symmetric"),
        (0, [np.eye(2), [[1, 2], [2, 1]]], "NOT_POSITIVE_DEFINITE", r"matrix \[1\] of the batch is not positive"),
        (0, [[0, 1e-5], [1e-5, 1]], "NOT_POSITIVE_DEFINITE", "semidefinite"),
        (0, [[1e6, 0], [0, -1]], "NOT_POSITIVE_DEFINITE", "semidefinite"),
        (0, 1.9 * np.eye(3) - 0.9, "NOT_POSITIVE_DEFINITE", "semidefinite"),
        (0, [[1, 0], [0, np.nan]], "INVALID_ARGUMENT", "NaN or infinity"),
        (np.nan, np.eye(2), "INVALID_ARGUMENT", "mean holds NaN"),
        (0, 1e76 * np.eye(2), "OUT_OF_RANGE", "overflow float32"),
        ([1, 2, 3], np.eye(2), "SHAPE_MISMATCH", r"mean \[3\]"),
        (1j, np.eye(2), "UNSUPPORTED_DTYPE", "must be real"),
    ],
)
def test_a_bad_covariance_changes_nothing(mean, covariance, status, words):
    rng, result = lib.rng_create(1, 0), np.zeros((2, np.shape(covariance)[-1]), "f4")
    with pytest.raises(Refused, match=words) as refusal:
        lib.fill_multivariate_normal(rng, np.array(mean), np.array(covariance), result)
    assert refusal.value.status == getattr(lib, status)
    assert not result.any()
    assert lib.rng_position(rng) == 0


def test_covariances_that_are_semidefinite_only_to_rounding_are_taken(samples):
    points = np.linspace(0, 1, 60)
    prior = np.exp(-((points - points[:, None]) ** 2) / 0.02)
    seen = slice(None, None, 10)
    posterior = prior - prior[:, seen] @ np.linalg.solve(prior[seen, seen], prior[seen])
    few = np.cov(samples.array("f8", (30, 4)))
    for covariance in posterior, np.diag([1, -1e-17]), np.array([[1, 1e-17], [1e-17, 0]]), few, few.astype("f2"):
        found = np.cov(drawn(3, 0, covariance, np.empty((20_000, len(covariance)))).T)
        np.testing.assert_allclose(found, covariance, atol=0.05 * covariance.max())


def test_a_small_variance_beside_a_common_one_is_kept():
    covariance = np.full((800, 800), 0.9999, "f4") + np.float32(1e-4) * np.eye(800, dtype="f4")
    x = drawn(4, 0, covariance, np.empty((50, 800), "f4"))
    assert np.std(np.diff(x)) == pytest.approx(2e-4**0.5, rel=0.03)
