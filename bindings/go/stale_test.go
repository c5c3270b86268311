package tensor_test

import (
	"context"
	"errors"
	"testing"

	"libtensor/tensor"
)

func fail(s *tensor.Scope) *tensor.Tensor { return vector(s, 1., 2).Add(vector(s, 1., 2, 3)) }

func TestWhatAScopeMadeBeforeItFailedCanBeReadInEveryWay(t *testing.T) {
	s, path := scope(t), temporaryPath(t, "x")
	x := matrix(s)
	sum, sparse, factor, rng := x.Sum(), tensor.SparseFromDense(x), tensor.LU(tridiagonal(s)), tensor.NewRng(s, 1)
	fail(s)
	fails(t, x.Add(1).Err(), tensor.ErrShapeMismatch)

	holds(t, x, 1., 2, 3, 4, 5, 6)
	item, itemErr := tensor.Item[float64](sum)
	element, elementErr := tensor.At[int](x, 1, 1)
	equal(t, [2]any{item, element}, [2]any{21., 5})
	succeeds(t, errors.Join(itemErr, elementErr, x.Err(), sparse.Err(), factor.Err(), errorOf(rng.Position()),
		tensor.CopyToSlice(x, make([]float64, 6)), tensor.ReadElements(x, 1, make([]float64, 2)),
		sparse.SaveMtx(path), tensor.SaveNpz(path, map[string]*tensor.Tensor{"x": x}), x.SaveNpy(path)))
	holds(t, tensor.LoadNpy(nil, path).Sum(), 21.)
	holds(t, x.In(nil).Sum(), 21.)
	holds(t, sparse.In(nil).Sum(), 21.)
	holds(t, vector(scope(t), 1.).Add(sum), 22.)
	fails(t, errorOf(tensor.ToSlice[int](x)), tensor.ErrUnsupportedDType)
	fails(t, s.Close(), tensor.ErrShapeMismatch)
}

func TestATensorThatMissedAWriteCannotBeRead(t *testing.T) {
	index, program := vector(nil, 0), tensor.Compile(nil, "a", "a")
	for name, write := range map[string]func(s *tensor.Scope, x *tensor.Tensor, data []float64){
		"into":           func(_ *tensor.Scope, x *tensor.Tensor, _ []float64) { x.AddInto(1, x) },
		"fill":           func(_ *tensor.Scope, x *tensor.Tensor, _ []float64) { x.Fill(0) },
		"bad operand":    func(_ *tensor.Scope, x *tensor.Tensor, _ []float64) { x.Fill("0") },
		"scatter":        func(_ *tensor.Scope, x *tensor.Tensor, _ []float64) { x.Scatter(index, 0, 0) },
		"element":        func(_ *tensor.Scope, x *tensor.Tensor, _ []float64) { tensor.SetAt(x, 0, 0) },
		"elements":       func(_ *tensor.Scope, x *tensor.Tensor, _ []float64) { tensor.WriteElements(x, 0, []float64{0}) },
		"wrong elements": func(_ *tensor.Scope, x *tensor.Tensor, _ []float64) { tensor.WriteElements(x, 0, []int{0}) },
		"program":        func(_ *tensor.Scope, x *tensor.Tensor, _ []float64) { program.RunInto(tensor.Inputs{"a": 1}, x) },
		"all results":    func(_ *tensor.Scope, x *tensor.Tensor, _ []float64) { program.RunAllInto(tensor.Inputs{"a": 1}, x) },
		"wrong inputs":   func(_ *tensor.Scope, x *tensor.Tensor, _ []float64) { program.RunInto(nil, x) },
		"draw":           func(s *tensor.Scope, x *tensor.Tensor, _ []float64) { tensor.NewRng(s, 1).NormalInto(0, 1, x) },
		"skipped views":  func(s *tensor.Scope, x *tensor.Tensor, _ []float64) { x.In(s).Reshape(2, 1).Flip().Fill(0) },
		"skipped wrap":   func(s *tensor.Scope, _ *tensor.Tensor, data []float64) { tensor.Wrap(s, data[1:]).Fill(0) },
		"its slice":      func(s *tensor.Scope, _ *tensor.Tensor, data []float64) { tensor.CopyToSlice(fail(s), data) },
		"in a new scope": func(s *tensor.Scope, x *tensor.Tensor, _ []float64) { fail(s).AddInto(matrix(scope(t)), x) },
	} {
		t.Run(name, func(t *testing.T) {
			s, data := scope(t), []float64{1, 2}
			x, other := tensor.Wrap(s, data), vector(s, 3., 4)
			sharers := []*tensor.Tensor{x, x.Flip(), x.In(s), tensor.Wrap(s, data)}
			fail(s)
			write(s, x, data)
			for _, stale := range sharers {
				equal(t, errorOf(tensor.ToSlice[float64](stale)), s.Err())
				equal(t, errorOf(tensor.At[float64](stale, 0)), s.Err())
				equal(t, stale.In(nil).Err(), s.Err())
				equal(t, stale.SaveNpy(temporaryPath(t, "x")), s.Err())
			}
			holds(t, other, 3., 4)
		})
	}
}

func TestAMissedWriteSpoilsOnlyItsOwnMemoryInItsOwnScope(t *testing.T) {
	weights, s := tensor.Zeros(scope(t), tensor.Int64, 5, 1), scope(t)
	whole := weights.In(s)
	var rows []*tensor.Tensor
	for i := range 5 {
		rows = append(rows, whole.Select(0, i))
	}
	for _, i := range []int{4, 0, 2, 0} {
		fails(t, rows[i].Fill(0.5), tensor.ErrUnsupportedDType)
	}
	for i, row := range rows {
		equal(t, row.Err() == nil, i%2 == 1)
	}
	equal(t, whole.Err(), s.Err())
	holds(t, weights.Sum(), 0)
}

func TestAWriteToAClosedTensorSpoilsItsViewsButNotItsSuccessors(t *testing.T) {
	s := scope(t)
	viewed, freed := matrix(s), tensor.Zeros(s, tensor.Uint8, mebibyte)
	view := viewed.Flip()
	viewed.Close()
	freed.Close()
	successor := tensor.Zeros(s, tensor.Uint8, mebibyte)
	fails(t, errors.Join(freed.Fill(1), viewed.Fill(1)), tensor.ErrClosed)
	fails(t, view.Err(), tensor.ErrClosed)
	succeeds(t, successor.Err())
}

func TestAGeneratorThatMissedADrawHasNoPosition(t *testing.T) {
	s := scope(t)
	rng := tensor.NewRng(s, 1)
	fail(s)
	rng.Normal(tensor.Float64, 0, 1, 4)
	equal(t, errorOf(rng.Position()), s.Err())
	equal(t, rng.In(nil).Err(), s.Err())
}

func TestFinishedTensorsCanBeReadAfterCancellingOrClosingTheirContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	shared := newContext(t, tensor.ContextOptions{})
	cancelled, orphaned := vector(tensor.NewScopeWithContext(ctx), 1), vector(shared.NewScope(), 2)
	cancel()
	shared.Close()
	for range 2 {
		holds(t, cancelled, 1)
		holds(t, orphaned, 2)
		equal(t, orphaned.String(), "[2]")
		fails(t, cancelled.Add(1).Err(), tensor.ErrCancelled)
		fails(t, orphaned.Add(1).Err(), tensor.ErrClosed)
	}
}
