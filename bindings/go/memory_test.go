package tensor_test

import (
	"runtime"
	"runtime/debug"
	"testing"
	"weak"

	"libtensor/tensor"
)

const mebibyte = 1 << 20

func TestALentSliceLivesExactlyAsLongAsItsLastView(t *testing.T) {
	data := []int{0: 7, 999: 9}
	lent := weak.Make(&data[0])
	s := tensor.NewScope()
	view := tensor.Wrap(s, data).SliceStep(0, 0, tensor.End, 999).In(nil)
	tensor.Wrap(s, data, 1001) // a loan that fails must end too
	s.Close()
	runtime.GC()
	equal(t, lent.Value() != nil, true)
	holds(t, view, 7, 9)
	view.Close()
	runtime.GC()
	equal(t, lent.Value(), nil)
}

// growsAtMost runs step count times, and bounds the highest resident memory seen along the way.
func growsAtMost(t *testing.T, limit, count int, step func()) {
	if testing.Short() {
		t.Skip("the race detector's own memory would be counted")
	}
	tensor.Settle()
	debug.FreeOSMemory()
	before, growth := residentBytes(t), 0
	for i := range count {
		if step(); i%(count/500+1) == 0 {
			growth = max(growth, residentBytes(t)-before)
		}
	}
	t.Logf("grew by %d MiB", growth/mebibyte)
	if growth > limit {
		t.Errorf("the limit is %d MiB", limit/mebibyte)
	}
}

func TestAMillionTemporariesLeaveMemoryFlat(t *testing.T) {
	long := scope(t)
	x := tensor.Zeros(long, tensor.Float32, 64)
	t.Run("in short scopes", func(t *testing.T) {
		growsAtMost(t, 48*mebibyte, 250_000, func() {
			s := tensor.NewScope()
			x.In(s).Add(1).Mul(2).Sum()
			succeeds(t, s.Close())
		})
	})
	t.Run("on more goroutines than cleanups could keep up with", func(t *testing.T) {
		growsAtMost(t, 48*mebibyte, 1, func() {
			together(250, func() {
				for range 4000 {
					s := tensor.NewScope()
					x.In(s).Add(1).Close()
					s.Close()
				}
			})
		})
	})
	t.Run("closed in one long scope", func(t *testing.T) {
		growsAtMost(t, 48*mebibyte, 1_000_000, func() { x.Add(1).Close() })
	})
	succeeds(t, long.Err())
}

// fitsOnceCollected checks that a context has room for bytes more.
func fitsOnceCollected(t *testing.T, context *tensor.Context, bytes int) {
	t.Helper()
	s := context.NewScope()
	tensor.Empty(s, tensor.Uint8, bytes)
	succeeds(t, s.Close())
}

func TestSmallTensorsAreCollectedWithADroppedScopeAndNoSooner(t *testing.T) {
	context := newContext(t, tensor.ContextOptions{MemoryLimit: mebibyte})
	s := context.NewScope()
	x := vector(s, 1, 2)
	for range 200 {
		tensor.Empty(s, tensor.Uint8, 4096)
	}
	for range 3 {
		runtime.GC()
		holds(t, x, 1, 2)
	}
	kept := x.In(nil)
	fitsOnceCollected(t, context, mebibyte/2)
	holds(t, kept, 1, 2)
}

func TestAnOpenScopeKeepsOnlyAMebibyteOfDroppedSmallTensors(t *testing.T) {
	context := newContext(t, tensor.ContextOptions{MemoryLimit: 8 * mebibyte})
	s := context.NewScope()
	tensor.Empty(s, tensor.Uint8, 3*mebibyte).Select(0, 0) // a small view of a large tensor
	for range 1000 {
		tensor.Empty(s, tensor.Uint8, 4096)
	}
	fitsOnceCollected(t, context, 6*mebibyte)
	succeeds(t, s.Close())
}

func TestDroppedFactorsAreCollected(t *testing.T) {
	bands := tensor.Ones(nil, tensor.Float64, 1, mebibyte/2)
	defer bands.Close()
	growsAtMost(t, 400*mebibyte, 150, func() { succeeds(t, tensor.BandedCholesky(bands, tensor.BandsByRow).Err()) })
}

func TestTenGigabytesDroppedUnclosedStayUnderOne(t *testing.T) {
	const length = 4 * mebibyte
	// One write to each page makes it resident.
	touch := func(x *tensor.Tensor) *tensor.Tensor {
		pages := x.SliceStep(0, 0, tensor.End, 4096)
		defer pages.Close()
		succeeds(t, pages.AddInto(1, pages))
		return x
	}
	long := scope(t)
	for name, drop := range map[string]func(){
		"tensors": func() { touch(tensor.Empty(nil, tensor.Uint8, length)) },
		"views in an open scope": func() {
			x := touch(tensor.Empty(long, tensor.Uint8, length))
			x.Flip().SlidingWindowView(2, 0).Select(0, 0)
			x.Close()
		},
		"lent slices": func() { touch(tensor.Wrap(nil, make([]uint8, length))) },
	} {
		t.Run(name, func(t *testing.T) { growsAtMost(t, 900*mebibyte, 2560, drop) })
	}
	t.Run("on many goroutines", func(t *testing.T) {
		growsAtMost(t, 900*mebibyte, 16, func() {
			together(32, func() {
				for range 5 {
					touch(tensor.Empty(nil, tensor.Uint8, length))
				}
			})
		})
	})
}
