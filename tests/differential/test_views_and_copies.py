import numpy as np
import pytest

from library import lib
from samples import COMPLEXES, DTYPES, assert_agree, assert_same

ROUNDS = 40


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_slices_and_reshapes(samples, dtype):
    for _ in range(ROUNDS):
        x = samples.array(dtype, samples.shape(lowest_rank=1), special=True)
        axis = samples.integer(0, x.ndim - 1)
        start, stop, step = samples.integer(-9, 9), samples.integer(-9, 99), samples.pick([1, 2, -1, -3])
        assert_same(lib.slice(x, axis, start, stop, step), x[(slice(None),) * axis + (slice(start, stop, step),)])
        shape = samples.random.permutation(x.shape).tolist()
        assert_same(lib.reshape(x, shape, 0), x.reshape(shape))
        order = samples.random.permutation(x.ndim).tolist()
        assert_same(lib.permute(x, order), x.transpose(order))


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_copy_into_broadcasts_and_casts_as_copyto_does(samples, dtype):
    for _ in range(3 * ROUNDS):
        shape = samples.shape()
        array = samples.array(samples.pick(DTYPES), samples.broadcastable_to(shape), special=True)
        source = samples.pick([array, array[None, None], True, 3, -3, 300, 2.5, 1j])
        ours, theirs = samples.array(dtype, shape), np.empty(shape, dtype)
        assert_agree(lambda: lib.copy_into(source, ours) or ours, lambda: np.copyto(theirs, source) or theirs)


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_npy_files_cross_both_ways(samples, dtype, tmp_path):
    path = tmp_path / "x.npy"
    for _ in range(5):
        x = samples.array(dtype, samples.shape(), special=True)
        lib.save_npy(path, x)
        assert_same(np.load(path), x)
        np.save(path, x.astype(dtype.newbyteorder(samples.pick("<>")), order=samples.pick("CF")))
        assert_same(lib.load_npy(path), x)


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_axes_come_and_go(samples, dtype):
    for _ in range(10):
        x = samples.array(dtype, samples.shape())
        axis, index = samples.integer(-x.ndim - 1, x.ndim), samples.integer(-3, 3)
        assert_same(lib.unsqueeze(x, axis), np.expand_dims(x, axis))
        assert_same(lib.squeeze(x, None), x.squeeze())
        if x.size:
            assert_agree(lambda: lib.select(x, axis, index), lambda: np.moveaxis(x, axis, 0)[index])


@pytest.mark.parametrize("dtype", COMPLEXES, ids=str)
def test_complex_numbers_are_pairs(samples, dtype):
    for _ in range(10):
        z = samples.array(dtype, samples.shape(), special=True)
        assert_same(lib.view_as_real(z), np.stack([z.real, z.imag], -1))
        assert_same(lib.view_as_complex(lib.view_as_real(z)), z)


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_buffers_hold_the_elements_in_row_major_order(samples, dtype):
    for _ in range(10):
        x = samples.array(dtype, samples.shape(), special=True)
        flat = np.zeros(x.size, dtype)
        lib.to_buffer(x, flat.ctypes.data, flat.nbytes)
        assert_same(flat, x.ravel())
        assert_same(lib.from_buffer(dtype, x.shape, flat.ctypes.data, flat.nbytes), x)
        first = samples.integer(0, x.size)
        rest = np.zeros(x.size - first, dtype)
        lib.read_elements(x, first, rest.ctypes.data, rest.nbytes)
        assert_same(rest, flat[first:])
        lib.write_elements(rest.ctypes.data, rest.nbytes, 0, x)
        assert_same(x.ravel(), np.concatenate([rest, flat[rest.size :]]))


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_text_is_numpys(samples, dtype):
    for _ in range(10):
        x = samples.array(dtype, samples.shape(lowest_rank=1), special=samples.pick([False, True]))
        assert lib.string_text(lib.to_string(x, 0)).decode() == str(x)
        assert lib.string_text(lib.to_string(x, lib.PRINT_REPR)).decode() == repr(x)
