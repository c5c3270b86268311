package tensor_test

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"testing"

	"libtensor/tensor"
)

func forcedCollections() int {
	tensor.AwaitCollection()
	samples := []metrics.Sample{{Name: "/gc/cycles/forced:gc-cycles"}}
	metrics.Read(samples)
	return int(samples[0].Value.Uint64())
}

// A gauge follows the growth of unclosed memory, and counts forced collections.
type gauge struct {
	sync.Mutex
	start, peak int64
	forced      int
}

func newGauge() *gauge {
	tensor.Settle()
	return &gauge{start: tensor.UnclosedBytes(), forced: forcedCollections()}
}

func (g *gauge) sample() {
	growth := tensor.UnclosedBytes() - g.start
	g.Lock()
	defer g.Unlock()
	g.peak = max(g.peak, growth)
}

// drop makes count tensors of 8 MiB, whose pages stay untouched.
func (g *gauge) drop(s *tensor.Scope, count int) {
	for range count {
		tensor.Empty(s, tensor.Uint8, 8*mebibyte)
		g.sample()
	}
}

// collections counts those since it was last called.
func (g *gauge) collections() int {
	before := g.forced
	g.forced = forcedCollections()
	return g.forced - before
}

func (g *gauge) peakedBelow(t *testing.T, mebibytes int) {
	t.Helper()
	atMost(t, "the peak in MiB", int(g.peak/mebibyte), mebibytes)
}

func atMost(t *testing.T, what string, got, most int) {
	t.Helper()
	if t.Logf("%s is %d", what, got); got > most {
		t.Errorf("the limit is %d", most)
	}
}

// request makes tensors of 8 MiB, and closes them all at its end.
func request(mebibytes int) {
	s := tensor.NewScope()
	defer s.Close()
	var made []*tensor.Tensor
	for range mebibytes / 8 {
		made = append(made, tensor.Empty(s, tensor.Uint8, 8*mebibyte))
	}
	runtime.KeepAlive(made)
}

func TestBytesHeldFollowsATensor(t *testing.T) {
	s := newContext(t, tensor.ContextOptions{CacheMebibytes: tensor.NoCache}).NewScope()
	tensor.Settle()
	before := tensor.BytesHeld()
	x := tensor.Empty(s, tensor.Uint8, 8*mebibyte)
	equal(t, (tensor.BytesHeld()-before)/mebibyte, 8)
	x.Close()
	equal(t, tensor.BytesHeld(), before)
}

func TestSteadyRequestsThatCloseEverythingSoonForceNoCollection(t *testing.T) {
	for _, mebibytes := range []int{128, 200, 1024} {
		g := newGauge()
		for range 10 {
			request(mebibytes)
			tensor.AwaitCollection()
		}
		atMost(t, "the count of early collections", g.collections(), 8)
		for range 50 {
			request(mebibytes)
		}
		equal(t, g.collections(), 0)
	}
	g := newGauge()
	together(4, func() {
		for range 200 {
			request(128)
		}
	})
	atMost(t, "the count on four goroutines", g.collections(), 8)
}

func TestSteadyRequestsThatDropTemporariesSoonForceNoCollection(t *testing.T) {
	for _, count := range []int{20, 40, 60} {
		g := newGauge()
		serve := func(requests int) int {
			for range requests {
				s := tensor.NewScope()
				for range count {
					g.drop(s, 1)
					tensor.AwaitCollection()
				}
				s.Close()
			}
			return g.collections()
		}
		serve(10)
		equal(t, serve(20), 0)

		g.drop(nil, 500)
		g.peak = 0
		g.drop(nil, 200)
		g.peakedBelow(t, 500)
	}
}

func TestAPeakThatHasPassedAllowsNoMoreGarbage(t *testing.T) {
	g := newGauge()
	tensor.Empty(nil, tensor.Uint8, 4096*mebibyte).Close()
	g.drop(nil, 500)
	g.peakedBelow(t, 700)
}

func TestGoroutinesThatDropTensorsDoNotRatchetMemoryUp(t *testing.T) {
	for _, goroutines := range []int{1, 4} {
		g := newGauge()
		together(goroutines, func() { g.drop(nil, 4000/goroutines) })
		g.peakedBelow(t, 600)
	}
}

func TestALongScopeDoesNotHoldItsDroppedTemporaries(t *testing.T) {
	g := newGauge()
	g.drop(scope(t), 500)
	g.peakedBelow(t, 400)
}

func TestDroppedSmallTensorsAndScopesAddUpAndAreFreed(t *testing.T) {
	x, g := tensor.Zeros(nil, tensor.Uint8, 512), newGauge()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(64 * mebibyte))
	together(4, func() {
		for range 20_000 {
			x.Copy().In(tensor.NewScope())
			g.sample()
		}
	})
	g.peakedBelow(t, 80)
}

// largeHeap takes long to collect: it has 32 MiB of pointers.
func largeHeap() []*int {
	heap := make([]*int, 4<<20)
	for i := 0; i < len(heap); i += 4 {
		heap[i] = new(int)
	}
	return heap
}

func TestSlowCollectionsAreFewWhileMemoryStaysBounded(t *testing.T) {
	heap := largeHeap()
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(4096 * mebibyte))
	g := newGauge()
	g.drop(nil, 500)
	atMost(t, "the count of collections", g.collections(), 12)
	g.peakedBelow(t, 1000)

	debug.SetMemoryLimit(200 * mebibyte)
	g = newGauge()
	g.drop(nil, 100)
	g.peakedBelow(t, 200)
	runtime.KeepAlive(heap)
}

func TestTheCachesOfDroppedContextsAreCounted(t *testing.T) {
	g := newGauge()
	for range 100 {
		context, err := tensor.NewContext(tensor.ContextOptions{})
		succeeds(t, err)
		s := context.NewScope()
		tensor.Empty(s, tensor.Uint8, 32*mebibyte)
		succeeds(t, s.Close())
		g.sample()
	}
	g.peakedBelow(t, 500)
}

func TestWhatDroppedSparseMatricesCacheIsCounted(t *testing.T) {
	const order = 100_000
	s := scope(t)
	indices := tensor.NewRng(s, 1).Integers(tensor.Int64, tensor.HalfOpen(0, order), order, 2)
	x, result := tensor.Ones(s, tensor.Float64, order), tensor.Empty(s, tensor.Float64, order)
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(64 * mebibyte))
	g := newGauge()
	for range 60 {
		succeeds(t, tensor.SparseFromCOO(indices, x, order, order).MatmulInto(x, result))
		g.sample()
	}
	g.peakedBelow(t, 64)
}

func TestTheCachesOfSparseMatricesWithFewEntriesAreCounted(t *testing.T) {
	const order = mebibyte / 4
	s := scope(t)
	indices := tensor.Zeros(s, tensor.Int64, 1, 2)
	x, result := tensor.Ones(s, tensor.Float64, order), tensor.Empty(s, tensor.Float64, order)
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(64 * mebibyte))
	g := newGauge()
	for range 120 {
		succeeds(t, tensor.SparseFromCOO(indices, 1., order, order).MatmulInto(x, result))
		g.sample()
	}
	g.peakedBelow(t, 64)
}

func TestASliceThatIsWrappedManyTimesCountsOnce(t *testing.T) {
	data, g := make([]uint8, 32*mebibyte), newGauge()
	for range 100 {
		tensor.Wrap(nil, data)
	}
	equal(t, g.collections(), 0)
}

func TestTheWorkersOfDroppedContextsBringOnACollection(t *testing.T) {
	g := newGauge()
	for range 10 {
		succeeds(t, errorOf(tensor.NewContext(tensor.ContextOptions{Threads: 64})))
	}
	equal(t, g.collections() > 0, true)
}

func TestDroppedTensorsDoNotUseUpAMemoryLimit(t *testing.T) {
	context := newContext(t, tensor.ContextOptions{MemoryLimit: 8 * mebibyte})
	path := temporaryPath(t, "x.npy")
	s := context.NewScope()
	x := tensor.Zeros(s, tensor.Uint8, mebibyte)
	succeeds(t, x.SaveNpy(path))
	for range 30 {
		x = x.Add(1)
	}
	for range 30 {
		tensor.LoadNpy(s, path)
	}
	holds[uint8](t, x.Max(), 30)
	fails(t, tensor.Empty(s, tensor.Uint8, 9*mebibyte).Err(), tensor.ErrOutOfMemory)
}

func TestAPipeIsNotOpenedAgainWhenMemoryIsShort(t *testing.T) {
	file := temporaryPath(t, "x.npy")
	succeeds(t, tensor.Zeros(scope(t), tensor.Uint8, 2*mebibyte).SaveNpy(file))
	pipe := pipeOf(t, []byte(contents(t, file)))
	context := newContext(t, tensor.ContextOptions{MemoryLimit: mebibyte})
	fails(t, tensor.LoadNpy(context.NewScope(), pipe).Err(), tensor.ErrOutOfMemory)
}

func TestWhatACollectionReleasesMayMakeTensors(t *testing.T) {
	var released atomic.Int64
	g := newGauge()
	for range 20 {
		tensor.WrapWith(nil, []int{1}, tensor.WrapOptions{Release: func() {
			request(256)
			released.Add(1)
		}})
	}
	for released.Load() < 20 {
		g.drop(nil, 10)
		runtime.Gosched()
	}
}

// mixedWork closes about half of what it makes, of every kind, and drops the rest.
func mixedWork(round int, archive string) error {
	context, err := tensor.NewContext(tensor.ContextOptions{})
	if err != nil {
		return err
	}
	s := context.NewScope()
	x := tensor.Ones(s, tensor.Float64, mebibyte/4)
	y := tensor.Wrap(s, make([]float64, mebibyte/4)).Add(x)
	for range s.Steps(2, &y) {
		y = tensor.Compile(s, "y + 1", "y").Run(tensor.Inputs{"y": y})
	}
	part := y.Slice(0, 0, 10_000)
	sparse := tensor.SparseFromDense(part.Reshape(100, 100))
	sparse.Matmul(tensor.NewRng(s, 1).Uniform(tensor.Float64, 0, 1, 100)).RFFT(0)
	tensor.BandedCholesky(part.Reshape(1, -1), tensor.BandsByRow).Solve(part)
	tensor.OpenNpz(s, archive).Load("x")
	x.In(nil).Add(1)
	if last, err := tensor.At[int](y, -1); s.Err() != nil || last != 3 {
		return fmt.Errorf("got %d, %w and %w", last, err, s.Err())
	}
	if round&1 != 0 {
		s.Close()
	}
	if round&2 != 0 {
		context.Close()
	}
	return nil
}

func TestAMixedWorkloadOnSeveralGoroutinesHoldsFlatMemory(t *testing.T) {
	archive := savedArchive(t, map[string]*tensor.Tensor{"x": matrix(nil)})
	rounds := 100
	if testing.Short() {
		rounds = 10
	}
	g := newGauge()
	debug.FreeOSMemory()
	resident := residentBytes(t)
	together(4, func() {
		for round := range rounds {
			equal(t, mixedWork(round, archive), nil)
			g.sample()
		}
	})
	g.peakedBelow(t, 500)
	if !testing.Short() {
		atMost(t, "the growth of resident MiB", (residentBytes(t)-resident)/mebibyte, 700)
	}
	tensor.Settle()
	atMost(t, "the KiB left", int(tensor.UnclosedBytes()-g.start)/1024, 64)
}
