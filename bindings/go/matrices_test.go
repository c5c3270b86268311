package tensor_test

import (
	"fmt"
	"math"
	"testing"

	"libtensor/tensor"
)

// tridiagonal takes [1 2 3] to [4 13 16], and its transpose takes it to [6 15 14].
func tridiagonal(s *tensor.Scope) *tensor.Tensor {
	return tensor.FromSlice(s, []float64{2, 1, 0, 2, 4, 1, 0, 2, 4}, 3, 3)
}

func TestProductsAndSolvesUndoEachOtherInEveryForm(t *testing.T) {
	s := scope(t)
	a, x, result := tridiagonal(s), vector(s, 1., 2, 3), tensor.Empty(s, tensor.Float64, 3)
	const layout = tensor.BandsByColumn
	bands, sparse := tensor.BandedFromDense(a, layout, 1, 1), tensor.SparseFromDense(a)
	lower, diagonal, upper := vector(s, 2., 2), vector(s, 2., 4, 4), vector(s, 1., 1)
	holds(t, tensor.BandedToDense(bands, layout, 1).Equal(a).All(), true)
	hasShape(t, tensor.BandedFromDense(a, layout, 0, 1), 2, 3)
	written := func(err error) *tensor.Tensor {
		succeeds(t, err)
		defer result.Fill(0)
		return result.Copy()
	}
	for flag, want := range map[tensor.MatrixFlag][]complex128{0: {4, 13, 16}, tensor.Adjoint: {6, 15, 14}} {
		for _, product := range []*tensor.Tensor{
			a.Matmul(x, flag), written(a.MatmulInto(x, result, flag)),
			sparse.Matmul(x, flag), written(sparse.MatmulInto(x, result, flag)),
			tensor.BandedMatmul(bands, layout, 1, x, flag),
			written(tensor.BandedMatmulInto(bands, layout, 1, x, result, flag)),
		} {
			isNear(t, product, want...)
		}
		rhs := a.Matmul(x, flag)
		for _, solution := range []*tensor.Tensor{
			tensor.Solve(a, rhs, flag), tensor.LU(a).Solve(rhs, flag),
			written(tensor.BandedLU(bands, layout, 1).SolveInto(rhs, result, flag)),
			tensor.SolveBanded(bands, layout, 1, rhs, flag),
			written(tensor.SolveBandedInto(bands, layout, 1, rhs, result, flag)),
			tensor.SolveTridiagonal(lower, diagonal, upper, rhs, flag),
			written(tensor.SolveTridiagonalInto(lower, diagonal, upper, rhs, result, flag)),
		} {
			isNear(t, solution, 1, 2, 3)
		}
	}
	backend, err := tensor.MatmulBackend(a, x, nil)
	succeeds(t, err)
	equal(t, backend, tensor.BackendBuiltIn)
	fails(t, errorOf(tensor.MatmulBackend(a, x, a)), tensor.ErrShapeMismatch)
}

func TestAMatrixAndItsFactorGiveTheSameInverseAndDeterminant(t *testing.T) {
	a := tensor.FromSlice(scope(t), []float64{1, 2, 4, 4}, 2, 2)
	f := tensor.LU(a)
	for _, source := range []interface {
		Inv() *tensor.Tensor
		Det() *tensor.Tensor
		Slogdet() (sign, logMagnitude *tensor.Tensor)
	}{a, f} {
		isNear(t, source.Inv(), -1, 0.5, 1, -0.25)
		isNear(t, source.Det(), -4)
		sign, logMagnitude := source.Slogdet()
		isNear(t, tensor.Stack(0, sign, logMagnitude), -1, 2*math.Ln2)
	}
	isNear(t, f.Lower(), 1, 0, 0.25, 1)
	isNear(t, f.Upper(), 4, 4, 0, 1)
	holds(t, f.Pivots(), 1, 1)
	isNear(t, f.Rcond(), 1./12)
	equal(t, fmt.Sprint(f, f.Rank(), f.Shape(), f.DType()), "factor(shape=[2 2], dtype=float64) 2 [2 2] float64")
	fails(t, tensor.LU(a.In(nil).Mul(0)).Solve(a.In(nil)).Err(), tensor.ErrSingular)
	fails(t, tensor.LU(vector(nil, 1.)).Err(), tensor.ErrShapeMismatch)
}

func TestEverySolveAndFactoringTakesTheFlagsForSingularMatrices(t *testing.T) {
	// The first matrix is singular to working precision, and the second is the identity.
	a := tensor.FromSlice(nil, []float64{1, 1, 1, 1 + 0x1p-52, 1, 0, 0, 1}, 2, 2, 2)
	rhs, layout := tensor.Ones(nil, tensor.Float64, 2, 2, 1), tensor.BandsByRow
	bands, triangle := tensor.BandedFromDense(a, layout, 1, 1), tensor.BandedFromDense(a, layout, 1, 0)
	beside, diagonal := a.DiagPart(1, 1, layout), a.DiagPart(0, 0, layout)
	into := func(write func(result *tensor.Tensor) error) *tensor.Tensor {
		result := rhs.Copy().In(scope(t))
		write(result)
		return result
	}
	solutions := func(flags ...tensor.MatrixFlag) []*tensor.Tensor {
		return []*tensor.Tensor{
			tensor.Cholesky(a, flags...).Solve(rhs),
			tensor.BandedCholesky(triangle, layout, flags...).Solve(rhs),
			tensor.LU(a, flags...).Solve(rhs),
			tensor.BandedLU(bands, layout, 1, flags...).Solve(rhs),
			a.InvWith(flags...).Matmul(rhs),
			tensor.Solve(a, rhs, flags...),
			tensor.SolveBanded(bands, layout, 1, rhs, flags...),
			tensor.SolveTridiagonal(beside, diagonal, beside, rhs, flags...),
			into(func(x *tensor.Tensor) error { return tensor.SolveBandedInto(bands, layout, 1, rhs, x, flags...) }),
			into(func(x *tensor.Tensor) error {
				return tensor.SolveTridiagonalInto(beside, diagonal, beside, rhs, x, flags...)
			}),
		}
	}
	for _, x := range solutions()[:2] {
		fails(t, x.Err(), tensor.ErrNotPositiveDefinite)
	}
	for _, x := range solutions()[2:] {
		fails(t, x.Err(), tensor.ErrSingular)
	}
	for _, x := range solutions(tensor.AllowSingular) {
		isNear(t, x, 1, 0, 1, 1)
	}
	for _, x := range solutions(tensor.NaNIfSingular) {
		holds(t, x.IsNaN(), true, true, false, false)
		isNear(t, x.Select(0, 1), 1, 1)
	}
}

func TestCholeskyReadsTheTriangleThatItIsTold(t *testing.T) {
	a := tensor.FromSlice(nil, []float64{4, 2, 99, 10}, 2, 2)
	isNear(t, tensor.Cholesky(a, tensor.Upper).Lower(), 2, 0, 1, 3)
	bands := tensor.BandedFromDense(a, tensor.BandsByRow, 0, 1)
	isNear(t, tensor.BandedCholesky(bands, tensor.BandsByRow, tensor.Upper).Det(), 36)
	fails(t, tensor.Cholesky(a).Err(), tensor.ErrNotPositiveDefinite)
}

func TestDecompositionsGiveSeveralResults(t *testing.T) {
	s := scope(t)
	a := vector[float64](s, 2, 1, 1, 2).Reshape(2, 2)
	values, vectors := tensor.Eigh(a)
	isNear(t, values, 1, 3)
	hasShape(t, vectors, 2, 2)
	solution, ranks := tensor.Lstsq(a, vector[float64](s, 3, 3), -1)
	isNear(t, solution, 1, 1)
	holds(t, ranks, 2)
	isNear(t, tensor.QRFactor(a, tensor.Pivot).Solve(vector[float64](s, 3, 3)), 1, 1)
	fails(t, tensor.SVDVals(a.Div(0)).Err(), tensor.ErrInvalidArgument)
}

func TestSparseTensorsConvertAndRearrange(t *testing.T) {
	s := scope(t)
	x := tensor.SparseFromCSR(vector(s, 0, 3, 4), vector(s, 2, 0, 2, 1), vector[float32](s, 1, 2, 3, 4), 3)
	holds[float32](t, x.ToDense(), 2, 0, 4, 0, 4, 0)
	holds(t, x.Coalesce().Indices(), 0, 0, 0, 2, 1, 1)
	offsets, columns, values := x.ToCSR()
	holds(t, tensor.Concat(0, offsets, columns), 0, 2, 3, 0, 2, 1)
	holds[float32](t, values, 2, 4, 4)
	holds[float32](t, x.Transpose().Sum(1), 2, 4, 4)
	hasShape(t, x.SumWith(tensor.ReduceOptions{KeepDims: true}), 1, 1)
	holds(t, x.WithValues(vector(s, 1, 1, 1, 1)).Sum(1), 3, 1)
	holds[float32](t, x.WithValues(1).Sum(1), 3, 1)
	holds(t, tensor.SparseFromCOO(x.Indices(), 1, 2, 3).ToDense(), 1, 0, 2, 0, 1, 0)
	holds(t, tensor.SparseFromCSR(offsets, columns, true, 3).Values(), true, true, true)
	holds[int8](t, x.AsType(tensor.Int8).Values(), 1, 2, 3, 4)
	holds[float32](t, x.Mul(0.5).Values(), 0.5, 1, 1.5, 2)
	holds[float32](t, x.PlusDense(1), 3, 1, 5, 1, 5, 1)
	fails(t, x.WithValues(vector(s, 1)).Err(), tensor.ErrShapeMismatch)
}
