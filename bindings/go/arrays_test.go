package tensor_test

import (
	"math"
	"testing"

	"libtensor/tensor"
)

func TestConstructorsGiveTheRightValues(t *testing.T) {
	s := scope(t)
	holds[int8](t, tensor.Ones(s, tensor.Int8, 2), 1, 1)
	holds(t, tensor.Full(s, tensor.Int64, math.MaxInt64, 1), math.MaxInt64)
	holds(t, tensor.Full(s, tensor.Float64, vector(nil, 1, 2), 2, 2), 1., 2, 1, 2)
	holds(t, tensor.Arange(s, tensor.Int64, 1<<60+1, 1<<60+4, 2), 1<<60+1, 1<<60+3)
	holds(t, tensor.Arange(s, tensor.Float64, 0, 1, 0.5), 0, 0.5)
	holds(t, tensor.Linspace(s, tensor.Float64, 0, 1, 3), 0, 0.5, 1)
	holds(t, tensor.Linspace(s, tensor.Float64, 0, 1, 2, tensor.NoEndpoint), 0, 0.5)
	holds(t, tensor.Eye(s, tensor.Int64, 2, 3, 1), 0, 1, 0, 0, 0, 1)
	equal(t, tensor.PromoteTypes(tensor.Int8, tensor.Uint8), tensor.Int16)
	fails(t, tensor.Arange(nil, tensor.Int8, 0, 300, 1).Err(), tensor.ErrOutOfRange)
	fails(t, tensor.Full(nil, tensor.Int8, "1", 2).Err(), tensor.ErrInvalidArgument)
}

func TestElementsAndSlicesCanBeReadAndAssigned(t *testing.T) {
	s := scope(t)
	x, z := matrix(s), tensor.Zeros(s, tensor.Complex64, 2)
	succeeds(t, tensor.SetAt(x, 9, -1, 0))
	succeeds(t, x.Slice(1, 1, tensor.End).Fill(0.5))
	succeeds(t, x.Select(0, 0).Fill(vector(s, 7, 0, 8)))
	holds(t, x, 7, 0, 8, 9, 0.5, 0.5)
	succeeds(t, tensor.SetAt(z, 1+2i, 1))
	integer, _ := tensor.At[int16](x, 1, 0)
	truth, _ := tensor.At[bool](x, 0, 2)
	number, _ := tensor.At[complex128](z, -1)
	equal(t, [3]any{integer, truth, number}, [3]any{int16(9), true, 1 + 2i})
	fails(t, errorOf(tensor.At[int](matrix(nil), 2, 0)), tensor.ErrOutOfRange)
	fails(t, tensor.SetAt(vector[int8](nil, 0), 300, 0), tensor.ErrOutOfRange)
	fails(t, matrix(nil).SlidingWindowView(2, 1).Fill(0), tensor.ErrNotWritable)
}

func TestLogicalAndPositionalReductionsGiveTheRightValues(t *testing.T) {
	s := scope(t)
	x := tensor.FromSlice(s, []int{0, 5, -1, 3, 2, 4}, 2, 3)
	for _, c := range []struct {
		made *tensor.Tensor
		into func(*tensor.Tensor, ...int) error
		want []complex128
	}{
		{x.Any(1), x.AnyInto, []complex128{1, 1}},
		{x.All(1), x.AllInto, []complex128{0, 1}},
		{x.CountNonzero(1), x.CountNonzeroInto, []complex128{2, 3}},
		{x.Argmax(1), x.ArgmaxInto, []complex128{1, 2}},
		{x.Argmin(1), x.ArgminInto, []complex128{2, 1}},
	} {
		isNear(t, c.made, c.want...)
		result := tensor.Zeros(s, c.made.DType(), 2)
		succeeds(t, c.into(result, 1))
		isNear(t, result, c.want...)
	}
}

func TestStatisticsAndRunningTotalsGiveTheRightValues(t *testing.T) {
	s := scope(t)
	x, rows := matrix(s), tensor.ReduceOptions{Axes: []int{1}, KeepDims: true}
	isNear(t, x.Var(0), 2.25, 2.25, 2.25)
	isNear(t, x.Std(0), 1.5, 1.5, 1.5)
	isNear(t, x.Mul(2).VarWith(1, rows), 4, 4)
	isNear(t, x.Mul(2).StdWith(1, rows), 2, 2)
	hasShape(t, x.VarWith(1, rows), 2, 1)
	isNear(t, vector(s, 3., 4).VectorNorm(), 5)
	isNear(t, x.VectorNormWith(math.Inf(1), rows), 3, 6)
	isNear(t, x.MatrixNorm(tensor.NormFrobenius).Square(), 91)
	isNear(t, x.MatrixNorm(tensor.NormOne), 9)
	isNear(t, x.MatrixNorm(tensor.NormInfinity), 15)
	hasShape(t, x.MatrixNorm(tensor.NormOne, tensor.KeepDims), 1, 1)
	holds(t, x.CumulativeSum(1), 1., 3, 6, 4, 9, 15)
	holds(t, vector(s, 2, 3).CumulativeProd(0, tensor.IncludeInitial), 1, 2, 6)
	holds(t, vector(s, 1, 4, 9, 16).Diff(2, 0), 2, 2)
	holds(t, vector(s, 2, 0, 2).Bincount(), 1, 0, 2)
	holds(t, vector(s, 1, 1).BincountWith(tensor.BincountOptions{Weights: vector(s, 0.5, 2), MinLength: 3}), 0, 2.5, 0)
}

func TestArrangingMovesTheRightElements(t *testing.T) {
	s := scope(t)
	x, v := matrix(s), vector(s, 1, 2, 3)
	holds(t, tensor.Concat(0, v, vector(s, 0.5)), 1, 2, 3, 0.5)
	holds(t, tensor.Stack(1, v, v.Flip()), 1, 3, 2, 2, 3, 1)
	holds(t, x.Flip(0), 4., 5, 6, 1, 2, 3)
	holds(t, x.SlidingWindowView(2, 1), 1., 2, 2, 3, 4, 5, 5, 6)
	holds(t, v.Roll(1, 0), 3, 1, 2)
	holds(t, v.Tile(2), 1, 2, 3, 1, 2, 3)
	holds(t, v.Repeat(2, 0), 1, 1, 2, 2, 3, 3)
	holds(t, v.Repeat(vector(s, 0, 2, 1), 0), 2, 2, 3)
	holds(t, x.Tril(0), 1., 0, 0, 4, 5, 0)
	holds(t, x.Triu(1), 0., 2, 3, 0, 0, 6)
	holds(t, v.PadValue(7, 1), 7, 1, 2, 3, 7)
	for mode, want := range map[tensor.PadMode][]int{
		tensor.PadConstant: {0, 0}, tensor.PadEdge: {1, 1}, tensor.PadReflect: {3, 2},
		tensor.PadSymmetric: {2, 1}, tensor.PadWrap: {2, 3},
	} {
		holds(t, v.Pad(mode, 2, 0), append(want, 1, 2, 3)...)
	}
}

func TestAListOfTensorsIsRefusedIfAnyIsUnusable(t *testing.T) {
	x, closed := matrix(nil), matrix(nil)
	closed.Close()
	fails(t, tensor.Concat(0).Err(), tensor.ErrInvalidArgument)
	fails(t, tensor.Concat(0, x, nil).Err(), tensor.ErrInvalidArgument)
	fails(t, tensor.Stack(0, x, x, closed).Err(), tensor.ErrClosed)
	fails(t, tensor.Stack(0, x, x.Transpose()).Err(), tensor.ErrShapeMismatch)
}

func TestIndicesAndMasksReadAndWrite(t *testing.T) {
	s := scope(t)
	x, lanes := matrix(s), tensor.FromSlice(s, []int{2, 0}, 2, 1)
	holds(t, x.Take(vector(s, -1, 0), 1), 3., 1, 6, 4)
	holds(t, x.TakeAlongAxis(lanes, 1), 3., 4)
	holds(t, x.MaskSelect(x.Greater(4)), 5., 6)
	holds(t, x.Greater(4).Nonzero(), 1, 1, 1, 2)
	succeeds(t, x.PutAlongAxis(lanes, 0, 1))
	succeeds(t, x.MaskAssign(x.Greater(4), -1))
	holds(t, x, 1., 2, 0, 0, -1, -1)
	succeeds(t, x.Scatter(vector(s, 0), vector(s, 7, 8, 9), 0))
	succeeds(t, x.ScatterAdd(vector(s, 2, 2), 10, 1))
	holds(t, x, 7., 8, 29, 0, -1, 19)
	fails(t, x.Take(vector(s, 3), 1).Err(), tensor.ErrOutOfRange)
}

func TestSortingAndSearchingFollowTheirFlags(t *testing.T) {
	x := vector(scope(t), 30, 10, 30, 20)
	holds(t, x.Sort(0), 10, 20, 30, 30)
	holds(t, x.Sort(0, tensor.Descending), 30, 30, 20, 10)
	holds(t, x.Argsort(0, tensor.Descending), 0, 2, 3, 1)
	holds(t, x.Sort(0).Searchsorted(30), 2)
	holds(t, x.Sort(0).Searchsorted(x, tensor.SideRight), 4, 1, 4, 2)
	values, indices := x.TopK(2, 0, tensor.Smallest)
	holds(t, tensor.Concat(0, values, indices), 10, 20, 1, 3)
	holds(t, x.Unique(), 10, 20, 30)
	values, counts := x.UniqueCounts()
	holds(t, tensor.Concat(0, values, counts), 10, 20, 30, 1, 1, 2)
	values, first, inverse, counts := x.UniqueAll()
	holds(t, tensor.Concat(0, values, first, inverse, counts), 10, 20, 30, 1, 3, 0, 2, 0, 2, 1, 1, 1, 2)

	values, indices = x.In(nil).TopK(1, 5)
	fails(t, values.Err(), tensor.ErrOutOfRange)
	fails(t, indices.Err(), tensor.ErrOutOfRange)
}

func TestFourierTransformsFollowTheirKindAndOptions(t *testing.T) {
	s := scope(t)
	x, spectrum := vector(s, 1., 2, 3, 4), vector(s, 10, -2+2i, -2, -2-2i)
	half := spectrum.Slice(0, 0, 3)
	for _, c := range []struct {
		made *tensor.Tensor
		into func(int, tensor.FFTOptions, *tensor.Tensor) error
		want []complex128
	}{
		{x.FFT(0), x.FFTInto, []complex128{10, -2 + 2i, -2, -2 - 2i}},
		{spectrum.IFFT(0), spectrum.IFFTInto, []complex128{1, 2, 3, 4}},
		{x.RFFT(0), x.RFFTInto, []complex128{10, -2 + 2i, -2}},
		{half.IRFFT(0), half.IRFFTInto, []complex128{1, 2, 3, 4}},
	} {
		isNear(t, c.made, c.want...)
		result := tensor.Zeros(s, c.made.DType(), len(c.want))
		succeeds(t, c.into(-1, tensor.FFTOptions{}, result))
		isNear(t, result, c.want...)
	}
	isNear(t, x.RFFTWith(0, tensor.FFTOptions{Norm: tensor.FFTOrtho}), 5, -1+1i, -1)
	isNear(t, x.FFTWith(0, tensor.FFTOptions{Length: 2, Norm: tensor.FFTForward}), 1.5, -0.5)
	fails(t, x.FFTWith(0, tensor.FFTOptions{Length: -2}).Err(), tensor.ErrInvalidArgument)
}

func TestEachDistributionHasItsMean(t *testing.T) {
	const count = 20_000
	s := scope(t)
	rng := tensor.NewRng(s, 7)
	for want, x := range map[float64]*tensor.Tensor{
		2:    rng.Exponential(tensor.Float32, 2, count),
		0.3:  rng.Bernoulli(tensor.Bool, 0.3, count),
		6:    rng.Gamma(tensor.Float64, 12, 0.5, count),
		0.25: rng.Beta(tensor.Float64, 1, 3, count),
		4:    rng.Poisson(tensor.Int32, 4, count),
		7:    rng.Binomial(tensor.Int64, 10, 0.7, count),
		1.5:  rng.Categorical(tensor.Int8, vector(s, 1., 0, 3), count),
	} {
		if mean, err := tensor.At[float64](x.Mean()); err != nil || math.Abs(mean/want-1) > 0.05 {
			t.Errorf("got mean %v and error %v, want %v", mean, err, want)
		}
	}
	holds(t, rng.Gamma(tensor.Float64, 12, 0.5, count).Var().Round(), 3.)
	order := rng.Permutation(tensor.Int64, 50)
	holds(t, order.Sort(0).Equal(tensor.Arange(s, tensor.Int64, 0, 50, 1)).All(), true)
	holds(t, order.Sort(0).Equal(order).All(), false)
	fails(t, rng.Bernoulli(tensor.Bool, 2, 1).Err(), tensor.ErrInvalidArgument)
}
