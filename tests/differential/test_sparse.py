import numpy as np
import pytest
import scipy.sparse

from library import BINARY, Refused, lib
from samples import BLAS_DTYPES, DTYPES, added_at, assert_agree, assert_same, last_digit, widened

ROUNDS = 12


def entries(samples, dtype, shape, special=False):
    """Indices in any order and with repeats, and their values."""
    count = 0 if 0 in shape else samples.pick([0, 1, 2, 7, 60, 700])
    indices = samples.random.integers(0, shape, (count, len(shape)), np.int64)
    if count and samples.integer(0, 3) == 0:
        indices = indices[np.lexsort(indices.T[::-1])] if shape else indices
    return indices, samples.array(dtype, (count,), special)


def densified(indices, values, shape):
    return added_at(np.zeros((1, *shape), values.dtype), (np.zeros(len(values), int), *indices.T), values)[0, ...]


def assert_sums(got, expected):
    assert_same(got, expected, last_digit(got.dtype), 8 * last_digit(got.dtype))


def assert_entries(sparse, indices, values):
    assert_same(lib.sparse_indices(sparse), indices)
    assert_same(lib.sparse_values(sparse), values)


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_coalesce_sorts_and_adds_repeats_in_stored_order(samples, dtype):
    for _ in range(ROUNDS):
        shape = samples.shape()
        indices, values = entries(samples, dtype, shape, special=dtype not in (np.float64, np.complex128))
        cells = np.argwhere(densified(indices, np.ones(len(values), bool), shape))
        sums = densified(indices, values, shape)[None][(np.zeros(len(cells), int), *cells.T)]
        coalesced = lib.sparse_coalesce(lib.sparse_from_coo(indices, values, shape))
        assert_same(lib.sparse_indices(coalesced), cells)
        assert_sums(lib.sparse_values(coalesced), sums)


@pytest.mark.parametrize("shape", [(2**63 - 1,) * 3, (2**40, 1, 3, 2**33), (5,) * 32, (2**32 + 1,)], ids=str)
def test_coalesce_takes_more_cells_than_an_int64_counts(samples, shape):
    choices = samples.random.integers(0, shape, (6, len(shape)))
    indices = np.take_along_axis(choices, samples.random.integers(0, 6, (900, len(shape))), 0)
    indices[600:] = indices[:300]
    values = samples.array("int64", (900,))
    cells, cell_of_entry = np.unique(indices, axis=0, return_inverse=True)
    sums = np.bincount(cell_of_entry, values).astype(np.int64)
    once = lib.sparse_coalesce(lib.sparse_from_coo(indices, values, shape))
    assert_entries(once, cells, sums)
    assert lib.sparse_indices(lib.sparse_coalesce(once)).ctypes.data == lib.sparse_indices(once).ctypes.data


def test_indices_that_outgrow_the_caches_are_copied_whole(samples):
    indices = samples.random.integers(0, 1000, (1_400_003, 3), "i4")
    sparse = lib.sparse_from_coo(indices, np.zeros(len(indices), "i1"), [1000] * 3)
    assert np.array_equal(lib.sparse_indices(sparse), indices)
    assert np.array_equal(lib.sparse_indices(lib.sparse_permute(sparse, [2, 0, 1])), indices[:, [2, 0, 1]])


def test_coalesce_keeps_stored_zeros_and_their_signs():
    sparse = lib.sparse_from_coo(np.array([[2], [1], [0], [1]]), np.array([-0.0, 1, 0, -1]), [3])
    assert lib.sparse_values(lib.sparse_coalesce(sparse)).tobytes() == np.array([0, 0, -0.0]).tobytes()


def test_permute_keeps_the_order_of_entries(samples):
    for _ in range(4 * ROUNDS):
        shape = samples.shape()
        indices, values = entries(samples, samples.pick(DTYPES), shape)
        order = samples.pick([None, (samples.random.permutation(len(shape)) - samples.pick([0, len(shape)])).tolist()])
        permuted = lib.sparse_permute(lib.sparse_from_coo(indices, values, shape), order)
        assert_entries(permuted, indices[:, slice(None, None, -1) if order is None else order], values)
        assert_sums(lib.sparse_to_dense(permuted), densified(indices, values, shape).transpose(order))


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_from_dense_lists_what_nonzero_does(samples, dtype):
    for _ in range(ROUNDS):
        shape = samples.shape()
        x = samples.array(dtype, samples.pick([shape, samples.broadcastable_to(shape)]), special=True)
        x[samples.random.random(x.shape) < samples.pick([0, 0.5, 0.98])] = 0
        x = np.broadcast_to(x, shape)
        assert_entries(lib.sparse_from_dense(x), np.argwhere(x), x[x != 0])


def test_from_dense_reads_a_broadcast_element_once():
    row = np.zeros(2**20, np.int8)
    assert lib.sparse_count(lib.sparse_from_dense(np.broadcast_to(row, (2**40, 2**20)))) == 0
    row[77] = 3
    assert lib.sparse_count(lib.sparse_from_dense(np.broadcast_to(row, (2**18, 2**20)))) == 2**18


def matrix_shape(samples):
    return tuple(samples.pick([0, 1, 1, 2, 3, 9, 9, 40, 40, 900]) for _ in range(2))


@pytest.mark.parametrize("dtype", [np.dtype("int16"), *BLAS_DTYPES], ids=str)
def test_compressed_rows_are_scipys(samples, dtype):
    for _ in range(ROUNDS):
        shape = matrix_shape(samples)
        indices, values = entries(samples, dtype, shape)
        theirs = scipy.sparse.coo_array((values, tuple(indices.T)), shape).tocsr()
        offsets, columns, sums = lib.sparse_to_csr(lib.sparse_from_coo(indices, values, shape))
        assert_same(offsets, theirs.indptr.astype(np.int64))
        assert_same(columns, theirs.indices.astype(np.int64))
        assert_same(sums, theirs.data, atol=1e-3)
        vectors = (samples.scattered(x.astype(samples.pick(["i4", "i8"]))) for x in (offsets, columns))
        back = lib.sparse_from_csr(*vectors, samples.scattered(sums), shape[1])
        assert_entries(back, np.stack(theirs.tocoo().coords, 1).astype(np.int64), sums)


def test_with_values_shares_indices_and_takes_a_number():
    indices = np.array([[1, 0], [0, 2], [1, 0]])
    sparse = lib.sparse_from_coo(indices, np.ones(3, np.float32), [2, 3])
    other = lib.sparse_with_values(sparse, np.arange(6, dtype=np.int8)[::-2])
    assert_entries(other, indices, np.int8([5, 3, 1]))
    assert lib.sparse_indices(other).ctypes.data == lib.sparse_indices(sparse).ctypes.data
    assert_entries(lib.sparse_with_values(sparse, 2.5), indices, np.float32([2.5] * 3))
    assert_entries(lib.sparse_from_csr(np.array([0, 0, 1]), np.array([2]), 7, 3), np.array([[1, 2]]), np.array([7]))


def test_a_number_stands_for_all_the_values_of_coordinates():
    indices = np.array([[1, 0], [0, 2], [1, 0]])
    for number in (True, 7, 2.5, 1j):
        assert_entries(lib.sparse_from_coo(indices, number, [2, 3]), indices, np.full(3, number))
    for wrong in (indices[0], indices[:, :1], indices[0, 0]):
        with pytest.raises(Refused, match=r"needs indices \[count, 2\]"):
            lib.sparse_from_coo(wrong, 1, [2, 3])


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_a_number_on_the_dense_side_has_no_width(samples, dtype):
    values = samples.array(dtype, (3,))
    sparse = lib.sparse_from_coo(np.arange(3)[:, None], values, [3])
    for number in (True, 3, -300, 2.5, 1j):
        assert_agree(lambda: lib.sparse_plus_dense(sparse, number), lambda: values + number)
        assert_agree(
            lambda: lib.sparse_values(lib.sparse_dense_binary(lib.ADD, sparse, number)), lambda: values + number
        )


def coalesced_in(dtype, indices, values, shape):
    return lib.sparse_coalesce(lib.sparse_from_coo(indices, values.astype(dtype), shape))


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_every_binary_operation_takes_repeats_as_their_sum_in_its_dtype(samples, dtype):
    shape, indices = (3, 4), samples.random.integers(0, (3, 4), (30, 2))
    for name in BINARY:
        op, other = getattr(lib, name), samples.pick([dtype, samples.pick(DTYPES)])
        values = samples.random.integers(-100, 100, 30).astype(dtype)
        dense = samples.array(other, samples.broadcastable_to(shape), special=name in ("MULTIPLY", "DIVIDE"))
        try:
            answer = lib.binary(op, values[:1], dense).dtype
        except Refused:
            continue
        # A truth value has no room for a sum, and signed integers are compared with uint64 as they are.
        common = np.result_type(dtype, other)
        if (
            answer == np.bool
            and common.kind == "f"
            and {dtype.kind, other.kind} == {"i", "u"}
            and "LOGICAL" not in name
        ):
            common = np.dtype(dtype.kind + "8")
        summed = coalesced_in(common if answer == np.bool else answer, indices, values, shape)
        got = lib.sparse_to_dense(lib.sparse_dense_binary(op, lib.sparse_from_coo(indices, values, shape), dense))
        expected = lib.sparse_to_dense(lib.sparse_dense_binary(op, summed, dense))
        if name in ("MULTIPLY", "DIVIDE") and answer.kind in "fc":
            assert_same(got, expected, 1000 * np.finfo(answer).eps, 1e-3)
        else:
            assert_same(got, expected)


def test_repeats_are_added_first_where_a_product_does_not_distribute():
    for values, op, operand, expected in (
        ([2, -1], lib.MULTIPLY, np.inf, np.inf),
        ([2, -1], lib.DIVIDE, 0, np.inf),
        ([3e38, -3e38], lib.MULTIPLY, 4, 0),
    ):
        sparse, dense = lib.sparse_from_coo(np.zeros((2, 2), int), np.float32(values), [1, 1]), np.float32([operand])
        assert_same(lib.sparse_to_dense(lib.sparse_dense_binary(op, sparse, dense)), np.float32([[expected]]))
        for flags in (0, lib.ADJOINT) if op == lib.MULTIPLY else ():
            assert_same(lib.sparse_matmul(sparse, dense, flags), np.float32([expected]))


def test_entries_keep_their_order_unless_repeats_had_to_be_added():
    for indices, op in (([[1, 0], [0, 1]], lib.ADD), ([[1, 1], [0, 0]], lib.ADD), ([[1, 1], [1, 1]], lib.MULTIPLY)):
        sparse = lib.sparse_from_coo(np.array(indices), np.ones(2), [2, 2])
        result = lib.sparse_dense_binary(op, sparse, 3)
        assert lib.sparse_indices(result).ctypes.data == lib.sparse_indices(sparse).ctypes.data


def test_products_accumulate_in_the_width_of_their_result():
    for values, dtype, expected in (
        (np.int8([100, 100]), "i4", 20000),
        (np.int32([2**30, 2**30]), "i8", 2**61),
        (np.int64([2**40, 2**40]), "f4", 2**81),
        (np.array([True, True]), "u1", 2),
        (np.float16([300, 300]), "f4", 180000),
        (np.float32([1 + 2**-23, 0]), "c16", (1 + 2**-23) ** 2),
    ):
        for columns in ([0, 1], [0, 0]):
            sparse, result = lib.sparse_from_coo(np.array([[0, 0], columns]).T, values, [1, 2]), np.zeros(1, dtype)
            lib.sparse_matmul_into(sparse, values, 0, result)
            assert_same(result, np.array([expected], dtype))


def tolerance(dtype):
    return 2 * np.finfo(dtype).eps if dtype.kind in "fc" else 0


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_sums_are_those_of_the_entries(samples, dtype):
    answer = np.zeros(1, dtype).sum().dtype
    for _ in range(ROUNDS):
        shape = samples.shape()
        indices, values = entries(samples, dtype, shape, special=dtype.kind in "iu")
        axes, keep = samples.axes(len(shape)), samples.integer(0, 1)
        got = lib.sparse_sum(lib.sparse_from_coo(indices, values, shape), axes, keep * lib.KEEP_DIMS)
        expected = densified(indices, widened(values.astype(answer)), shape).sum(axes, keepdims=bool(keep))
        assert_same(got, expected.astype(answer), tolerance(dtype), 300 * tolerance(dtype))


def test_sums_take_a_shape_that_could_never_be_dense():
    indices = np.array([[2**62, 1, 5], [0, 2, 2**62], [7, 1, 7], [1, 0, 1], [2, 0, 1]])
    sparse = lib.sparse_from_coo(indices, np.array([1, 2, 4, np.inf, 1]), [2**63 - 1, 4, 2**63 - 1])
    assert_same(lib.sparse_sum(sparse, [0, 2], 0), np.array([np.inf, 5, 2, 0]))
    assert_same(lib.sparse_sum(sparse, None, 0), np.float64(np.inf))
    assert_refused(lib.LIMIT_EXCEEDED, "", lib.sparse_sum, sparse, [1], 0)


@pytest.mark.parametrize("dtype", BLAS_DTYPES, ids=str)
def test_long_sums_stay_accurate(dtype):
    count = 300_001
    values = np.full(count, 0.1 + 0.3j if dtype.kind == "c" else 0.1, dtype)
    sparse = lib.sparse_from_coo(np.tile([1, 0], (count, 1)), values, [2, 1])
    exact = np.array([0, values[0].item() * count], dtype)
    assert_same(lib.sparse_sum(sparse, [1], 0), exact, tolerance(dtype))
    assert_same(lib.sparse_matmul(sparse, np.ones(1, dtype), 0), exact, 16 * tolerance(dtype))
    wide = lib.sparse_matmul(sparse, np.ones((1, 37), dtype), 0)
    assert_same(wide, np.tile(exact[:, None], 37), 16 * tolerance(dtype))


def product_of(samples, dtype, other):
    """The arguments of a product, and its answer."""
    shape, adjoint = matrix_shape(samples), samples.integer(0, 1)
    indices, values = entries(samples, dtype, shape, special=np.result_type(dtype, other).kind in "iu")
    batch = samples.pick([(), (), (), (2,), (3, 1, 2), (0,)])
    dense_shape = samples.pick(
        [(shape[1 - adjoint],)] + 3 * [(*batch, shape[1 - adjoint], samples.pick([0, 1, 2, 3, 8, 17, 33, 70]))]
    )
    dense = samples.array(other, samples.pick(3 * [dense_shape] + [samples.broadcastable_to(dense_shape)]))
    dense = np.broadcast_to(dense, dense_shape)

    answer = np.result_type(dtype, other)
    factors, terms = (
        widened(values.astype(answer)),
        np.moveaxis(widened(dense.astype(answer)), max(dense.ndim - 2, 0), 0),
    )
    expected = np.zeros((shape[adjoint], *terms.shape[1:]), terms.dtype)
    factors = factors.conj() if adjoint and answer.kind == "c" else factors
    np.add.at(expected, indices[:, adjoint], (terms[indices[:, 1 - adjoint]].T * factors).T)
    expected = np.moveaxis(expected, 0, max(dense.ndim - 2, 0))
    with np.errstate(over="ignore"):
        return (lib.sparse_from_coo(indices, values, shape), dense, adjoint * lib.ADJOINT), expected.astype(answer)


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_matmul_adds_a_dense_row_for_each_entry(samples, dtype):
    for _ in range(2 * ROUNDS):
        arguments, expected = product_of(samples, dtype, samples.pick([dtype, dtype, samples.pick(DTYPES)]))
        got = lib.sparse_matmul(*arguments)
        error = tolerance(expected.dtype)
        assert_same(
            got,
            expected,
            error,
            50 * min(error, 3e-7) * (float(abs(widened(expected)).max(initial=100)) if error else 0),
        )
        result = samples.array(samples.pick([got.dtype, np.result_type(got.dtype, np.float64)]), got.shape)
        lib.sparse_matmul_into(*arguments, result)
        sparse, dense, flags = arguments
        if result.dtype == got.dtype:
            assert_same(result, got)
        else:
            assert_same(result, lib.sparse_matmul(sparse, dense.astype(result.dtype), flags), 1e-9, 1e-11)


def test_matmul_agrees_with_scipy_and_may_overwrite_its_operand(samples):
    theirs = scipy.sparse.random_array((700, 700), density=0.03, dtype="c16", rng=samples.random)
    sparse = lib.sparse_from_coo(np.stack(theirs.coords, 1), theirs.data, theirs.shape)
    x = samples.array("c16", (700, 12)).copy()
    expected = theirs.conj().T @ (theirs @ x)
    lib.sparse_matmul_into(sparse, x, 0, x)
    lib.sparse_matmul_into(sparse, x, lib.ADJOINT, x)
    assert_same(x, expected, atol=1e-10)


def test_matmul_meets_only_the_dense_rows_opposite_its_entries():
    sparse = lib.sparse_from_coo(np.array([[0, 1], [1, 2]]), np.array([2.0, 0]), [3, 4])
    assert_same(lib.sparse_matmul(sparse, np.array([np.nan, 3, np.inf, np.nan]), 0), np.array([6, np.nan, 0]))
    huge = lib.sparse_from_coo(np.array([[1, 2**50], [0, 5], [1, 0]]), np.float32([1, 2, 4]), [2, 2**51])
    dense = np.broadcast_to(np.int8([1, 10]), (2**51, 2))
    assert_same(lib.sparse_matmul(huge, dense, 0), np.float32([[2, 20], [5, 50]]))
    assert lib.sparse_matmul(huge, np.ones((2, 0)), lib.ADJOINT).shape == (2**51, 0)


def assert_refused(status, words, function, *arguments):
    with pytest.raises(Refused) as refusal:
        function(*arguments)
    assert refusal.value.status == status
    assert words in str(refusal.value)


def test_malformed_compressed_rows_are_refused():
    columns, values = np.array([0, 2, 1]), np.ones(3)
    for status, words, *arguments in [
        (lib.OUT_OF_RANGE, "run from 1 to 3", np.array([1, 3]), columns, values, 3),
        (lib.OUT_OF_RANGE, "run from 0 to 2", np.array([0, 2]), columns, values, 3),
        (lib.OUT_OF_RANGE, "offsets[2] is 1, less than the 9", np.array([0, 9, 1, 3]), columns, values, 3),
        (lib.OUT_OF_RANGE, "entry 1 has index [0, 2]", np.array([0, 3]), columns, values, 2),
        (lib.INVALID_ARGUMENT, "negative", np.array([0, 3]), columns, values, -1),
        (lib.SHAPE_MISMATCH, "offsets are empty", columns[:0], columns, values, 3),
        (lib.SHAPE_MISMATCH, "there are 3 entries", np.array([0, 3]), columns, values[:2], 3),
        (lib.SHAPE_MISMATCH, "columns have shape [1, 3]", np.array([0, 3]), columns[None], values, 3),
        (lib.UNSUPPORTED_DTYPE, "offsets are float64", np.array([0.0, 3]), columns, values, 3),
    ]:
        assert_refused(status, words, lib.sparse_from_csr, *arguments)


def test_operands_that_do_not_fit_are_refused():
    matrix, cube = lib.sparse_from_dense(np.ones((2, 3))), lib.sparse_from_dense(np.ones((2, 2, 2)))
    for refusal in [
        (lib.SHAPE_MISMATCH, "must have two axes", lib.sparse_to_csr, cube),
        (lib.SHAPE_MISMATCH, "must have two axes", lib.sparse_matmul, cube, np.ones(2), 0),
        (lib.SHAPE_MISMATCH, "has 3 columns, but dense [2] has 2", lib.sparse_matmul, matrix, np.ones(2), 0),
        (lib.SHAPE_MISMATCH, "the adjoint of sparse [2, 3]", lib.sparse_matmul, matrix, np.ones(3), lib.ADJOINT),
        (lib.SHAPE_MISMATCH, "rank 0", lib.sparse_matmul, matrix, 2.0, 0),
        (lib.INVALID_ARGUMENT, "flag", lib.sparse_matmul, matrix, np.ones(3), 1),
        (lib.SHAPE_MISMATCH, "answer has shape [2]", lib.sparse_matmul_into, matrix, np.ones(3), 0, np.ones(3)),
        (lib.UNSUPPORTED_DTYPE, "int64", lib.sparse_matmul_into, matrix, np.ones(3), 0, np.ones(2, int)),
        (lib.SHAPE_MISMATCH, "there are 6 entries", lib.sparse_with_values, matrix, np.ones(1)),
        (lib.INVALID_ARGUMENT, "names 1 axes", lib.sparse_permute, matrix, [0]),
        (lib.INVALID_ARGUMENT, "flag", lib.sparse_sum, matrix, [0], 2),
    ]:
        assert_refused(*refusal)


@pytest.mark.parametrize("dtype", BLAS_DTYPES, ids=str)
@pytest.mark.parametrize(("depth", "width"), [(5, 1), (9, 3), (300, 1), (300, 70)])
def test_a_product_overflows_only_where_its_answer_does(samples, dtype, depth, width):
    def digits(*shape):
        parts = samples.random.integers(-3, 4, (2, *shape))
        return (parts[0] + 1j * parts[1] if dtype.kind == "c" else parts[0]).astype(dtype)

    a, b, unit = digits(200, depth), digits(2, depth, width), 2.0 ** (np.finfo(dtype).maxexp - 3)
    with np.errstate(over="ignore"):
        expected = ((a @ b).view(np.finfo(dtype).dtype) * unit).view(dtype)
    np.testing.assert_array_equal(lib.sparse_matmul(lib.sparse_from_dense(a * unit), b, 0), expected)
    result = np.empty_like(expected, order="F")
    lib.sparse_matmul_into(lib.sparse_from_dense(a.conj().T), b * unit, lib.ADJOINT, result)
    np.testing.assert_array_equal(result, expected)
