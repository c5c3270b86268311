import numpy as np
import pytest

from library import Refused, lib
from samples import COMPLEXES, DTYPES, FLOATS, assert_same

KINDS = ["fft", "ifft", "rfft", "irfft"]
NORMS = {"backward": 0, "ortho": lib.FFT_SCALE_ORTHO, "forward": lib.FFT_SCALE_FORWARD}


def ours(kind, x, n=None, axis=-1, norm="backward", out=None):
    arguments = getattr(lib, kind.upper()), x, -1 if n is None else n, axis, NORMS[norm]
    return lib.fft(*arguments) if out is None else lib.fft_into(*arguments, out) or out


def assert_close(got, kind, x, n=None, axis=-1, norm="backward"):
    """Each signal is within a few roundings of NumPy's double precision result, as a whole."""
    single = x.dtype.kind in "fc" and x.real.itemsize < 8
    expected = getattr(np.fft, kind)(x.astype("c16" if x.dtype.kind == "c" else "f8"), n, axis, norm)
    assert got.shape == expected.shape
    epsilon = max(np.finfo(got.dtype).eps, np.finfo("f4" if single else "f8").eps)
    error, size = (np.linalg.norm(values, axis=axis) for values in (got - expected, expected))
    assert np.all(error <= 8 * epsilon * (size + 1)), (kind, x.dtype, x.shape, x.strides, n, axis, norm)


def signals(samples, kind, precision, shape):
    pairs = samples.random.random((*shape, 2), FLOATS[1 + precision]) - 0.5
    return (pairs if kind == "rfft" else pairs.view(COMPLEXES[precision]))[..., 0].copy()


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_any_dtype_strides_axis_length_and_scaling(samples, dtype):
    for _ in range(60):
        kind = samples.pick([kind for kind in KINDS if kind != "rfft" or dtype.kind != "c"])
        x = samples.array(dtype, samples.shape(lowest_rank=1))
        axis = samples.integer(-x.ndim, x.ndim - 1)
        n = samples.pick([None, None, samples.integer(1, 2 * x.shape[axis] + 2)])
        norm, before = samples.pick(list(NORMS)), x.copy()
        if x.shape[axis] == 0 and n is not None:
            assert not ours(kind, x, n, axis, norm).any()
        elif n is None and x.shape[axis] < (2 if kind == "irfft" else 1):
            with pytest.raises(Refused, match="too short"):
                ours(kind, x, n, axis, norm)
        else:
            got = ours(kind, x, n, axis, norm)
            assert got.dtype == getattr(np.fft, kind)(np.ones(2, dtype)).dtype
            assert_close(got, kind, x, n, axis, norm)
            out = samples.array(samples.pick(COMPLEXES + (FLOATS if kind == "irfft" else [])), got.shape)
            assert_close(ours(kind, x, n, axis, norm, out), kind, x, n, axis, norm)
        assert_same(x, before)


@pytest.mark.parametrize("precision", [0, 1], ids=["single", "double"])
@pytest.mark.parametrize("kind", KINDS)
def test_long_signals_alone_in_rows_and_in_columns(samples, kind, precision):
    awkward = [10007, 2 * 10007, 16 * 1009, 101 * 103, 97 * 97, 3**9, 5**6, 65537]
    for n in [1000, 4096, 44100, 1 << 17, *awkward, *(samples.integer(300, 9000) for _ in range(6))]:
        inputs = n // 2 + 1 if kind == "irfft" else n
        layouts = [((inputs,), 0), ((3, inputs), 1), ((inputs, 37), 0)]
        for shape, axis in layouts[: 3 if n < 5000 else 2 if n < 30000 else 1]:
            x = signals(samples, kind, precision, shape)
            assert_close(ours(kind, x, n, axis), kind, x, n, axis)


@pytest.mark.parametrize("kind", KINDS)
def test_columns_whose_rows_share_cache_sets(samples, kind):
    def spread(rows, dtype):
        return np.empty((rows, 1 << 14), dtype)[:, :45]

    for n, precision, result_precision in ((256, 0, 0), (225, 1, 1), (200, 0, 1)):
        x = spread(210, FLOATS[1 + precision] if kind == "rfft" else COMPLEXES[precision])
        x[...] = signals(samples, kind, precision, x.shape)
        assert_close(ours(kind, x, n, 0), kind, x, n, 0)
        out = spread(
            n // 2 + 1 if kind == "rfft" else n, (FLOATS[1:] if kind == "irfft" else COMPLEXES)[result_precision]
        )
        for source in (x, x.copy()):
            assert_close(ours(kind, source, n, 0, out=out), kind, x, n, 0)


@pytest.mark.parametrize("kind", KINDS)
def test_large_batches_of_tiny_signals(samples, kind):
    for n in (1, 2, 3, 4, 8, 15, 16, 50):
        for shape, axis in (((2051, n), 1), ((n, 2051), 0), ((301, n, 3), 1)):
            x = signals(samples, kind, samples.integer(0, 1), shape)
            assert_close(ours(kind, x, n, axis), kind, x, n, axis)


@pytest.mark.parametrize("n", [1, 6, 35, 101, 512, 3000, 10007])
def test_a_result_may_overlap_its_input_in_any_way(samples, n):
    for axis in (0, 1):
        for source, target in ((np.s_[:], np.s_[:]), (np.s_[::-1, ::-1], np.s_[:]), (np.s_[:, :-1], np.s_[:])):
            memory = signals(samples, "fft", 0, (n, 9) if axis == 0 else (9, n))
            x, out = memory[source], memory[target]
            if x.size and x.shape[1 - axis] == out.shape[1 - axis]:
                before = x.copy()
                assert_close(ours("ifft", x, n, axis, out=out), "ifft", before, n, axis)
    spectrum = signals(samples, "irfft", 1, (5, n // 2 + 1))
    before, signal = spectrum.copy(), spectrum.view("f8")[:, :n]
    assert_close(ours("irfft", spectrum, n, out=signal), "irfft", before, n)
    before = signal.copy()
    assert_close(ours("rfft", signal, out=spectrum), "rfft", before)


@pytest.mark.parametrize("n", [4, 9, 30, 101, 256, 2025, 4098, 10007])
def test_real_transforms_treat_the_real_frequencies_as_numpy_does(samples, n):
    ends = [0, n // 2] if n % 2 == 0 else [0]
    for count in (1, 8):
        spectrum = ours("rfft", signals(samples, "rfft", 1, (count, n)))
        assert not spectrum.imag[:, ends].any()
        clean = ours("irfft", spectrum, n)
        spectrum.imag[:, ends] = np.nan
        assert_same(ours("irfft", spectrum, n), clean)


@pytest.mark.parametrize("kind", KINDS)
def test_a_special_value_spoils_only_its_own_signal(samples, kind):
    for n in (5, 16, 101, 2000):
        for special in (np.nan, np.inf):
            x = signals(samples, kind, 0, (11, n))
            clean = ours(kind, x, n)
            x[3, 1] = special
            spoiled = ours(kind, x, n)
            assert not np.isfinite(spoiled[3]).any()
            assert_same(np.delete(spoiled, 3, 0), np.delete(clean, 3, 0))


def test_broadcast_signals_and_sliding_windows(samples):
    x = signals(samples, "fft", 1, (700,))
    for view in (np.broadcast_to(x, (13, 700)), np.lib.stride_tricks.sliding_window_view(x, 128)):
        for axis in (0, 1):
            assert_close(ours("fft", view, axis=axis), "fft", view, axis=axis)
            assert_close(ours("rfft", view.real, axis=axis), "rfft", view.real, axis=axis)


@pytest.mark.parametrize("n", [1, 5, 64, 1000, 10007])
def test_the_inverse_of_a_real_transform_is_the_signal(samples, n):
    x = samples.random.random(n)
    assert_same(ours("irfft", ours("rfft", x), n), x, atol=1e-14)
