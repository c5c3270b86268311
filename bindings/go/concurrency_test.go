package tensor_test

import (
	"errors"
	"io"
	"runtime"
	"sync"
	"testing"
	"time"

	"libtensor/tensor"
)

func together(count int, f func()) {
	var group sync.WaitGroup
	for range count {
		group.Add(1)
		go func() {
			defer group.Done()
			f()
		}()
	}
	group.Wait()
}

// Large enough that freeing it unmaps it, so that a call that went on reading it would fault.
const unmappedOnFree = 1 << 20

func TestClosingAnythingDuringACallGivesTheRightAnswerOrErrClosed(t *testing.T) {
	for round := range 40 {
		context := newContext(t, tensor.ContextOptions{Threads: 2, CacheMebibytes: tensor.NoCache})
		s := context.NewScope()
		x, rng := tensor.Empty(s, tensor.Float64, unmappedOnFree), tensor.NewRng(s, 1)
		started := make(chan struct{})
		start := sync.OnceFunc(func() { close(started) })
		victim := []io.Closer{x, s, context, rng}[round%4]
		go func() {
			<-started
			together(2, func() { victim.Close() })
		}()
		succeeds(t, tensor.FromValue(s, 1.0).BroadcastTo(unmappedOnFree).CopyInto(x))
		together(2, func() {
			for {
				start()
				sum, err := tensor.Item[float64](x.Sum())
				if err == nil {
					equal(t, sum, unmappedOnFree)
					err = rng.Uniform(tensor.Float32, 0, 1, 4096).Err()
				}
				if err != nil {
					fails(t, err, tensor.ErrClosed)
					return
				}
			}
		})
		s.Close()
	}
}

// Each use makes what may be closed or dropped, and a call on it that gives unmappedOnFree ones.
func usesOfEachResource(t *testing.T) map[string]func(*tensor.Scope) (io.Closer, func() *tensor.Tensor) {
	ones := func(s *tensor.Scope) *tensor.Tensor { return tensor.Ones(s, tensor.Float64, unmappedOnFree) }
	shared := ones(scope(t)).In(nil)
	t.Cleanup(func() { shared.Close() })
	path := savedArchive(t, map[string]*tensor.Tensor{"ones": shared})
	return map[string]func(*tensor.Scope) (io.Closer, func() *tensor.Tensor){
		"factor": func(s *tensor.Scope) (io.Closer, func() *tensor.Tensor) {
			f := tensor.BandedCholesky(ones(s).Reshape(1, -1), tensor.BandsByRow)
			return f, func() *tensor.Tensor { return f.Solve(shared) }
		},
		"program": func(s *tensor.Scope) (io.Closer, func() *tensor.Tensor) {
			p := tensor.Compile(s, "x * x", "x")
			return p, func() *tensor.Tensor { return p.Run(tensor.Inputs{"x": shared}) }
		},
		"input of a program": func(s *tensor.Scope) (io.Closer, func() *tensor.Tensor) {
			x := ones(s)
			return x, func() *tensor.Tensor { return tensor.Evaluate("x * k", tensor.Inputs{"x": x, "k": 1}) }
		},
		"archive": func(s *tensor.Scope) (io.Closer, func() *tensor.Tensor) {
			archive := tensor.OpenNpz(s, path)
			return archive, func() *tensor.Tensor { return archive.Load("ones") }
		},
		"member of a list": func(s *tensor.Scope) (io.Closer, func() *tensor.Tensor) {
			x := ones(s)
			return x, func() *tensor.Tensor { return tensor.Concat(0, shared.Slice(0, 0, 0), x) }
		},
	}
}

func TestClosingAnyResourceDuringItsCallGivesTheRightAnswerOrErrClosed(t *testing.T) {
	context := newContext(t, tensor.ContextOptions{CacheMebibytes: tensor.NoCache})
	for name, use := range usesOfEachResource(t) {
		t.Run(name, func(t *testing.T) {
			for round := range 4 {
				s := context.NewScope()
				victim, call := use(s)
				succeeds(t, s.Err())
				time.AfterFunc(time.Duration(round+1)*time.Millisecond, func() { victim.Close() })
				sum, err := tensor.Item[float64](call().Sum())
				for ; err == nil; sum, err = tensor.Item[float64](call().Sum()) {
					equal(t, sum, unmappedOnFree)
				}
				fails(t, err, tensor.ErrClosed)
				s.Close()
			}
		})
	}
}

func TestGoroutinesThatShareAnRngNeverDrawTheSameValues(t *testing.T) {
	rng := tensor.NewRng(scope(t), 1)
	var seen sync.Map
	together(4, func() {
		s := tensor.NewScope()
		for range 20 {
			draw := rng.In(s).Normal(tensor.Float64, 0, 1, 200_000)
			first, _ := tensor.Item[float64](draw.Select(0, 0))
			_, repeated := seen.LoadOrStore(first, true)
			equal(t, repeated, false)
		}
		equal(t, s.Close(), nil)
	})
	position, err := rng.Position()
	succeeds(t, err)
	equal(t, position, 4*20*200_000)
}

func TestCollectionsDuringCallsFreeNothingInUse(t *testing.T) {
	stop := make(chan struct{})
	defer close(stop)
	go func() {
		for {
			select {
			case <-stop:
				return
			default:
				runtime.GC()
			}
		}
	}()
	together(2, func() {
		for range 40 {
			context, err := tensor.NewContext(tensor.ContextOptions{Threads: 2, CacheMebibytes: tensor.NoCache})
			lent := tensor.Wrap(context.NewScope(), make([]float32, unmappedOnFree))
			sum, sumErr := tensor.Item[float32](lent.Add(1).Reshape(2, -1).Sum())
			equal(t, errors.Join(err, sumErr), nil)
			equal(t, sum, unmappedOnFree)
		}
	})
	context := newContext(t, tensor.ContextOptions{CacheMebibytes: tensor.NoCache})
	for _, use := range usesOfEachResource(t) {
		for range 2 {
			_, call := use(context.NewScope())
			holds[float64](t, call().Sum(), unmappedOnFree)
		}
	}
}

func growStack(depth int) byte {
	var frame [1024]byte
	if frame[depth%len(frame)] = 1; depth == 0 {
		return frame[0]
	}
	return growStack(depth-1) + frame[depth%7]
}

func TestALocalArrayStaysSharedWhenItsStackMoves(t *testing.T) {
	together(1, func() {
		local := [2]int{1, 2}
		x := tensor.Wrap(scope(t), local[:])
		growStack(1000)
		local[0] = 5
		holds(t, x, 5, 2)
	})
}
