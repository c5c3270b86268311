import numpy as np
import pytest
from scipy.linalg import solve_triangular

from library import lib
from samples import BLAS_DTYPES, DTYPES, assert_same


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_one_diagonal_is_read_and_replaced(samples, dtype):
    for _ in range(10):
        rows, columns = samples.integer(1, 9), samples.integer(1, 9)
        x = samples.array(dtype, (samples.integer(0, 2), rows, columns), special=True)
        k = samples.integer(1 - rows, columns - 1)
        assert_same(lib.diag_part(x, k, k, lib.BANDS_BY_ROW), np.diagonal(x, k, 1, 2))
        values, expected = samples.array(dtype, np.diagonal(x, k, 1, 2).shape), x.copy()
        expected[:, np.eye(rows, columns, k, bool)] = values
        assert_same(lib.set_diag(x, values, k, k, lib.BANDS_BY_ROW), expected)


@pytest.mark.parametrize("dtype", BLAS_DTYPES, ids=str)
@pytest.mark.parametrize("flags", range(8))
def test_solves_agree_with_scipy(samples, dtype, flags):
    upper, adjoint, unit = (bool(flags & flag) for flag in (lib.UPPER, lib.ADJOINT, lib.UNIT_DIAGONAL))
    for _ in range(5):
        order = samples.integer(2, 70)
        reach = samples.integer(1, order - 1)
        low, high = (0, reach) if upper else (-reach, 0)
        full = samples.array(dtype, (order, order)) / (8 * order) + 2 * np.eye(order, dtype=dtype)
        matrix = samples.scattered(np.triu(np.tril(full, high), low))
        layout = samples.pick([lib.BANDS_BY_ROW, lib.BANDS_BY_COLUMN])
        bands = lib.diag_part(matrix, low, high, layout)
        rhs = samples.array(dtype, samples.pick([(order,), (order, 1), (order, 37)]))
        expected = solve_triangular(matrix, rhs, "C" if adjoint else "N", not upper, unit)
        dense, banded = samples.array(dtype, rhs.shape), samples.array(dtype, rhs.shape)
        lib.triangular_solve_into(matrix, rhs, flags, dense)
        lib.banded_triangular_solve_into(bands, layout, rhs, flags, banded)
        fresh = lib.triangular_solve(matrix, rhs, flags), lib.banded_triangular_solve(bands, layout, rhs, flags)
        for got in (dense, banded, *fresh):
            assert_same(got, expected, atol=200 * np.finfo(dtype).eps)
