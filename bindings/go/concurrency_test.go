package tensor_test

import (
	"errors"
	"io"
	"runtime"
	"sync"
	"testing"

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
