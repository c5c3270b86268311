package tensor_test

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"libtensor/tensor"
)

func TestEachOperationAndItsIntoFormGiveTheRightValues(t *testing.T) {
	s := scope(t)
	x, y := tensor.FromSlice(s, []float64{-4, 9}), tensor.FromSlice(s, []float64{2, 18})
	m := matrix(s)
	type into = func(*tensor.Tensor) error
	withY := func(f func(tensor.Operand, *tensor.Tensor) error) into {
		return func(result *tensor.Tensor) error { return f(y, result) }
	}
	alongRows := func(f func(*tensor.Tensor, ...int) error) into {
		return func(result *tensor.Tensor) error { return f(result, -1) }
	}
	for name, c := range map[string]struct {
		made *tensor.Tensor
		into into
		want []float64
	}{
		"add":      {x.Add(y), withY(x.AddInto), []float64{-2, 27}},
		"sub":      {x.Sub(y), withY(x.SubInto), []float64{-6, -9}},
		"mul":      {x.Mul(y), withY(x.MulInto), []float64{-8, 162}},
		"div":      {x.Div(y), withY(x.DivInto), []float64{-2, 0.5}},
		"maximum":  {x.Maximum(y), withY(x.MaximumInto), []float64{2, 18}},
		"minimum":  {x.Minimum(y), withY(x.MinimumInto), []float64{-4, 9}},
		"negative": {x.Negative(), x.NegativeInto, []float64{4, -9}},
		"abs":      {x.Abs(), x.AbsInto, []float64{4, 9}},
		"sqrt":     {x.Abs().Sqrt(), x.Abs().SqrtInto, []float64{2, 3}},
		"conj":     {x.Conj(), x.ConjInto, []float64{-4, 9}},
		"copy":     {x.Copy(), x.CopyInto, []float64{-4, 9}},
		"cast":     {x.Add(1i).AsType(tensor.Float64), x.Add(1i).CastInto, []float64{-4, 9}},
		"sum":      {m.Sum(1), alongRows(m.SumInto), []float64{6, 15}},
		"prod":     {m.Prod(1), alongRows(m.ProdInto), []float64{6, 120}},
		"mean":     {m.Mean(1), alongRows(m.MeanInto), []float64{2, 5}},
		"max":      {m.Max(1), alongRows(m.MaxInto), []float64{3, 6}},
		"min":      {m.Min(1), alongRows(m.MinInto), []float64{1, 4}},
	} {
		t.Run(name, func(t *testing.T) {
			holds(t, c.made, c.want...)
			result := tensor.Zeros(s, tensor.Float64, 2)
			succeeds(t, c.into(result))
			holds(t, result, c.want...)
		})
	}
}

func TestScalarsAreExactAndMayStandOnEitherSide(t *testing.T) {
	type count int8
	s := scope(t)
	x := tensor.FromSlice(s, []float32{2, 4})
	holds[float32](t, x.Mul(0.5).Add(float32(1)).Add(count(-1)).Add(true), 2, 3)
	holds[float32](t, x.RSub(1), -1, -3)
	holds[float32](t, x.RDiv(x.Mul(3)), 3, 3)
	holds[float32](t, x.Add(tensor.Float16Bits(0x3c00)).Add(tensor.BFloat16Bits(0x3f80)), 4, 6)
	holds[complex64](t, x.Add(1+2i).Conj(), 3-2i, 5-2i)
	holds[int64](t, tensor.FromValue(s, -1).Add(math.MaxInt64), math.MaxInt64-1)
	holds[uint64](t, tensor.FromValue[uint64](s, 1).RSub(uint64(math.MaxUint64)), math.MaxUint64-1)
	succeeds(t, tensor.BinaryInto(tensor.OpDivide, 8, x, x))
	holds[float32](t, x, 4, 2)
	holds(t, tensor.Binary(tensor.OpSubtract, 1, 0.25), 0.75)
	succeeds(t, tensor.BinaryInto(tensor.OpSubtract, 5, 2, x.Select(0, 0)))
	holds[float32](t, x, 3, 2)

	fails(t, tensor.FromValue[int8](nil, 1).Add(300).Err(), tensor.ErrOutOfRange)
	fails(t, matrix(nil).Add("1").Err(), tensor.ErrInvalidArgument)
	fails(t, matrix(nil).AddInto([]int{1}, matrix(nil)), tensor.ErrInvalidArgument)
	fails(t, tensor.Binary(tensor.OpAdd, 1, "2").Err(), tensor.ErrInvalidArgument)
}

func TestNilAxesMeanAllAndEmptyAxesNone(t *testing.T) {
	x := matrix(scope(t))
	hasShape(t, x.Sum())
	holds(t, x.Sum(), 21.)
	hasShape(t, x.Sum([]int{}...), 2, 3)
	hasShape(t, x.Reduce(tensor.OpMax, tensor.ReduceOptions{Axes: []int{1}, KeepDims: true}), 2, 1)
}

func TestWideOrManyAxesAreRefusedRatherThanCut(t *testing.T) {
	x := matrix(nil)
	fails(t, x.Sum(1<<32).Err(), tensor.ErrOutOfRange)
	fails(t, x.Select(1<<32, 0).Err(), tensor.ErrOutOfRange)
	fails(t, x.ExpandDims(-1<<32).Err(), tensor.ErrOutOfRange)
	fails(t, x.Sum(make([]int, 33)...).Err(), tensor.ErrInvalidArgument)
	fails(t, errorOf(tensor.NewContext(tensor.ContextOptions{Threads: 1<<32 + 1})), tensor.ErrInvalidArgument)
}

func TestViewsSelectTheRightElements(t *testing.T) {
	x := matrix(scope(t))
	holds(t, x.Slice(1, 1, tensor.End), 2., 3, 5, 6)
	holds(t, x.SliceStep(1, tensor.End, tensor.BeforeStart, -1), 3., 2, 1, 6, 5, 4)
	holds(t, x.Select(0, -1), 4., 5, 6)
	holds(t, x.Transpose().Reshape(-1), 1., 4, 2, 5, 3, 6)
	hasShape(t, x.ExpandDims(0).Transpose(1, 0, 2), 2, 1, 3)
	hasShape(t, x.ReshapeView(1, 6, 1).Squeeze(), 6)
	hasShape(t, x.Reshape(1, 6, 1).Squeeze(0), 6, 1)
	numbers := x.Reshape(3, 2).ViewAsComplex()
	holds(t, numbers.Real(), 1., 3, 5)
	holds(t, numbers.Imag(), 2., 4, 6)
	hasShape(t, numbers.ViewAsReal(), 3, 2)

	wide := x.BroadcastTo(4, 2, 3)
	wide.Shape()[0] = 0
	equal(t, fmt.Sprint(wide.Shape(), wide.Strides(), wide.IsWritable(), wide.IsContiguous()), "[4 2 3] [0 3 1] false false")
	equal(t, x.IsWritable() && x.IsContiguous(), true)
	fails(t, x.Transpose().ReshapeView(-1).Err(), tensor.ErrInvalidArgument)
}

func TestDrawsFollowTheirParametersAndPosition(t *testing.T) {
	s := scope(t)
	rng := tensor.NewRng(s, math.MaxUint64)
	first, err := tensor.ToSlice[float64](rng.Normal(tensor.Float64, 0, 1, 4))
	succeeds(t, err)
	succeeds(t, rng.SetPosition(2))
	holds(t, rng.Normal(tensor.Float64, 0, 1, 2), first[2:]...)
	succeeds(t, rng.SetPosition(1<<63))
	rng.In(scope(t)).Uniform(tensor.Float32, 0, 1, 5)
	position, _ := rng.Position()
	equal(t, position, 1<<63+5)

	spans := func(x *tensor.Tensor, low, high int) {
		t.Helper()
		holds(t, x.Min().AsType(tensor.Int64), low)
		holds(t, x.Max().AsType(tensor.Int64), high)
	}
	spans(rng.Normal(tensor.Float32, 7.5, 0.01, 999), 7, 7)
	spans(rng.Uniform(tensor.Float32, 3, 6, 999), 3, 5)
	spans(rng.TruncatedNormal(tensor.Float64, 5, 10, 2, 4, 999), 2, 3)
	spans(rng.Integers(tensor.Int8, tensor.HalfOpen(-2, 2), 999), -2, 1)
	spans(rng.Integers(tensor.Int8, tensor.Inclusive(-2, 2), 999), -2, 2)
	top := tensor.Inclusive[uint64](math.MaxUint64-1, math.MaxUint64)
	holds[uint64](t, rng.Integers(tensor.Uint64, top, 99).Min(), math.MaxUint64-1)
	fails(t, rng.Normal(tensor.Int32, 0, 1, 4).Err(), tensor.ErrUnsupportedDType)
}

func TestBandedAndDenseSolvesAgreeInEachLayout(t *testing.T) {
	s := scope(t)
	dense := tensor.FromSlice(s, []float64{2, 0, 0, 1, 4, 0, 0, 3, 8}, 3, 3)
	rhs, result := tensor.FromSlice(s, []float64{2, 9, 30}), tensor.Empty(s, tensor.Float64, 3)
	holds(t, dense.DiagPart(-1, 0, tensor.BandsByRow), 2., 4, 8, 0, 1, 3)
	holds(t, dense.DiagPart(-1, 0, tensor.BandsByColumn), 2., 4, 8, 1, 3, 0)
	for _, layout := range []tensor.BandLayout{tensor.BandsByRow, tensor.BandsByColumn} {
		bands := dense.DiagPart(-1, 0, layout)
		rebuilt := tensor.Zeros(s, tensor.Float64, 3, 3).SetDiag(bands, -1, 0, layout)
		holds(t, tensor.TriangularSolve(rebuilt, rhs, tensor.Lower), 1., 2, 3)
		holds(t, tensor.BandedTriangularSolve(bands, layout, rhs, tensor.Lower), 1., 2, 3)
		succeeds(t, tensor.BandedTriangularSolveInto(bands, layout, rhs, result, tensor.UnitDiagonal))
		holds(t, result, 2., 7, 9)
	}
	succeeds(t, tensor.TriangularSolveInto(dense.Transpose(), rhs, result, tensor.Upper, tensor.Adjoint))
	holds(t, result, 1., 2, 3)
	fails(t, tensor.TriangularSolve(dense.Mul(0), rhs, tensor.Lower).Err(), tensor.ErrSingular)
}

func TestSparseOperationsVisitStoredEntries(t *testing.T) {
	s := scope(t)
	x := tensor.SparseFromCOO(tensor.FromSlice(s, []int{0, 1, 1, 2}, 2, 2), tensor.FromSlice(s, []float64{10, 30}), 2, 3)
	equal(t, fmt.Sprint(x), "sparse(shape=[2 3], dtype=float64, count=2)")
	equal(t, fmt.Sprint(x.Rank(), x.Shape(), x.Count(), x.DType()), "2 [2 3] 2 float64")
	holds(t, x.Indices(), 0, 1, 1, 2)
	holds(t, x.Mul(matrix(s)).ToDense(), 0., 20, 0, 0, 0, 180)
	holds(t, x.Div(matrix(s)).Values(), 5., 5)
	holds(t, x.PlusDense(matrix(s)), 1., 12, 3, 4, 5, 36)

	kept := x.In(nil).In(nil)
	s.Close()
	values := kept.Values()
	holds(t, kept.Apply(tensor.OpAdd, matrix(nil)).Values(), 12., 36)
	kept.Close()
	holds(t, values, 10., 30)
	fails(t, kept.Err(), tensor.ErrClosed)
}

func TestTextIsNumPys(t *testing.T) {
	x := tensor.FromSlice(scope(t), []float32{1.5, 2})
	equal(t, fmt.Sprintf("%v %#v", x, x), "[1.5 2. ] array([1.5, 2. ], dtype=float32)")
	long := tensor.Zeros(scope(t), tensor.Int8, 2000)
	all, err := long.Text(tensor.TextOptions{All: true})
	succeeds(t, err)
	equal(t, strings.Count(all, "0"), 2000)
	equal(t, long.String(), "[0 0 0 ... 0 0 0]")
}

func TestPathsAndMessagesAreUTF8(t *testing.T) {
	path := temporaryPath(t, "données-𝛑.npy")
	err := tensor.LoadNpy(nil, path).Err()
	fails(t, err, tensor.ErrIOFailed)
	equal(t, strings.Contains(err.Error(), path), true)

	fails(t, matrix(nil).SaveNpy(path+"\x00.bak"), tensor.ErrInvalidArgument)
	equal(t, os.IsNotExist(errorOf(os.Stat(path))), true)
	succeeds(t, matrix(nil).Transpose().SaveNpy(path))
	succeeds(t, errorOf(os.Stat(path)))
	holds(t, tensor.LoadNpy(nil, path), 1., 4, 2, 5, 3, 6)
	fails(t, tensor.LoadNpy(nil, path+"\x00").Err(), tensor.ErrInvalidArgument)
	fails(t, tensor.LoadNpy(nil, "").Err(), tensor.ErrIOFailed)
}

func TestIntoCallsAllocateNothing(t *testing.T) {
	s := newContext(t, tensor.ContextOptions{}).NewScope()
	defer s.Close()
	x, sums, rng := matrix(s), tensor.Empty(s, tensor.Float64, 3), tensor.NewRng(s, 1)
	scale, data := 1.5, make([]float64, 6)
	square := tridiagonal(s)
	factor, program, inputs := tensor.LU(square), tensor.Compile(s, "x * k", "x", "k"), tensor.Inputs{"x": x, "k": 2}
	equal(t, testing.AllocsPerRun(10, func() {
		scale++
		x.AddInto(x, x)
		x.MulInto(scale, x)
		x.AbsInto(x)
		x.SumInto(sums, 0)
		x.ClipInto(scale, nil, x)
		square.MatmulInto(sums, sums, tensor.Adjoint)
		factor.SolveInto(sums, sums)
		program.RunInto(inputs, x)
		rng.NormalInto(0, 1, x)
		tensor.CopyToSlice(x, data)
	}), 0)
	succeeds(t, s.Err())
}
