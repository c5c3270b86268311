"""The forms that write to a given result, against NumPy's `out=`."""

import numpy as np
import pytest

from library import lib
from samples import DTYPES, assert_agree, assert_same


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_results_take_their_kind_or_a_lower_one(samples, dtype):
    for _ in range(20):
        x = samples.array(samples.pick(DTYPES), samples.shape())
        ours, theirs = samples.array(dtype, x.shape), np.empty(x.shape, dtype)
        assert_agree(lambda: lib.unary_into(lib.NEGATIVE, x, ours) or ours, lambda: np.negative(x, out=theirs))
        three = np.array(3)
        scalar = lib.ADD, x, three.dtype, three.ctypes.data, 0
        assert_same(lib.binary_scalar(*scalar), x + 3)
        assert_agree(lambda: lib.binary_scalar_into(*scalar, ours) or ours, lambda: np.add(x, 3, out=theirs))
        mask = samples.array(bool, samples.broadcastable_to(x.shape))
        assert_agree(
            lambda: lib.where_into(mask, x, True, ours) or ours,
            lambda: np.copyto(theirs, np.where(mask, x, True)) or theirs,
        )


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_casts_and_sums_of_small_counts_are_exact(samples, dtype):
    for _ in range(10):
        x = samples.array(np.uint8, samples.shape(most_elements=100))
        result = samples.array(dtype, x.shape)
        lib.cast_into(x, result)
        assert_same(result, x.astype(dtype))
        axes = samples.axes(x.ndim)
        sums = samples.array(np.float64, x.sum(axes).shape)
        lib.reduce_into(lib.SUM, result.real, axes, 0, sums)
        assert_same(sums, result.real.sum(axes, np.float64))
