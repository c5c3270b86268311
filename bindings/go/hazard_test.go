package tensor_test

import (
	"io"
	"math"
	"sync/atomic"
	"testing"

	"libtensor/tensor"
)

func heat(t *testing.T, x, result *tensor.Tensor) {
	t.Helper()
	for range tensor.UsesUntilHot {
		succeeds(t, x.CopyInto(result))
	}
}

// tracked returns a one that is spoilt when it is freed, and a count of how often that was.
func tracked(s *tensor.Scope) (*tensor.Tensor, *atomic.Int32) {
	data, freed := []float64{1}, new(atomic.Int32)
	return tensor.WrapWith(s, data, tensor.WrapOptions{Release: func() {
		data[0] = math.NaN()
		freed.Add(1)
	}}), freed
}

func TestAHotTensorIsFreedWhenItsLastCallEnds(t *testing.T) {
	for _, closesScope := range []bool{false, true} {
		s := newContext(t, tensor.ContextOptions{}).NewScope()
		x, freed := tracked(s)
		first, second := vector(s, 0.0), vector(s, 0.0)
		heat(t, x, first)
		heat(t, x, second)
		// The third finds its hazard taken, and counts its uses.
		equal(t, true, tensor.During(x, first, func() {
			equal(t, true, tensor.During(x, second, func() {
				equal(t, false, tensor.During(x, second, func() {
					if closesScope {
						s.Close()
					} else {
						x.Close()
					}
				}))
				equal(t, freed.Load(), 0)
			}))
			equal(t, freed.Load(), 0)
			fails(t, x.CopyInto(second), tensor.ErrClosed)
		}))
		equal(t, freed.Load(), 1)
		s.Close()
	}
}

func TestACallDoesNotHoldOtherHotTensors(t *testing.T) {
	s := scope(t)
	x, freed := tracked(s)
	y, result := vector(s, 2.0), vector(s, 0.0)
	heat(t, x, result)
	heat(t, y, result)
	equal(t, true, tensor.During(y, result, func() {
		x.Close()
		equal(t, freed.Load(), 1)
	}))
}

func TestHotCallsStillHeedTheirContextAndFailures(t *testing.T) {
	context := newContext(t, tensor.ContextOptions{})
	s, other := context.NewScope(), scope(t)
	defer s.Close()
	x, result := vector(s, 1.0), vector(s, 0.0)
	heat(t, x, result)
	context.Close()
	fails(t, x.CopyInto(result), tensor.ErrClosed)

	y, stale, later := vector(other, 1.0), vector(other, 0.0), vector(scope(t), 0.0)
	heat(t, y, stale)
	heat(t, stale, later)
	fails(t, vector(other, 1.0, 2).CopyInto(stale), tensor.ErrShapeMismatch)
	fails(t, stale.CopyInto(later), tensor.ErrShapeMismatch)
}

func TestClosingAHotTensorRacesSafelyWithCalls(t *testing.T) {
	for round := range 200 {
		s := tensor.NewScope()
		x, freed := tracked(s)
		victim, calls := []io.Closer{x, s}[round%2], new(atomic.Int32)
		together(3, func() {
			sum := []float64{0}
			result := tensor.Wrap(nil, sum)
			defer result.Close()
			for {
				if err := x.AddInto(x, result); err != nil {
					fails(t, err, tensor.ErrClosed)
					return
				}
				equal(t, sum[0], 2)
				if calls.Add(1) == int32(4*tensor.UsesUntilHot+round) {
					victim.Close()
				}
			}
		})
		equal(t, freed.Load(), 1)
		s.Close()
	}
}

func TestTensorsBeyondTheHotOnesWorkAndTakeOverTheirNumbers(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes millions of calls")
	}
	crowd, s := tensor.NewScope(), scope(t)
	for range tensor.MostHot {
		x := vector(crowd, 1.0)
		for range tensor.UsesUntilHot {
			tensor.At[float64](x, 0)
		}
	}
	x, result := vector(s, 3.0), vector(s, 0.0)
	heat(t, x, result)
	holds(t, result, 3.0)
	equal(t, tensor.During(x, result, func() {}), false)
	succeeds(t, crowd.Close())
	heat(t, x, result)
	equal(t, tensor.During(x, result, func() {}), true)
}
