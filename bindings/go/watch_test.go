package tensor_test

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"time"

	"libtensor/tensor"
)

// longCall takes many seconds and next to no memory, unless it is stopped.
func longCall(s *tensor.Scope) *tensor.Tensor {
	x := tensor.Linspace(nil, tensor.Float64, 0, 1, 1<<21).In(s).SlidingWindowView(512, 0)
	return x.Transpose().Matmul(x)
}

// whileRunning calls f once a long call has reported, and returns that call's error.
func whileRunning(t *testing.T, s *tensor.Scope, f func()) error {
	equal(t, s.Progress(), 0)
	ended := make(chan error)
	go func() { ended <- longCall(s).Err() }()
	for s.Progress() == 0 {
		select {
		case err := <-ended:
			t.Fatal("the call ended with no report:", err)
		case <-time.After(time.Millisecond):
		}
	}
	f()
	return <-ended
}

func TestCancellingStopsARunningCallInThatScopeAlone(t *testing.T) {
	for _, shared := range []*tensor.Context{nil, newContext(t, tensor.ContextOptions{Threads: 2})} {
		ctx, cancel := context.WithCancelCause(t.Context())
		s, other := shared.NewScopeWithContext(ctx), shared.NewScopeWithContext(t.Context())
		cause := errors.New("the client left")
		err := whileRunning(t, s, func() { cancel(cause) })
		fails(t, err, tensor.ErrCancelled)
		equal(t, errors.Is(err, context.Canceled) && errors.Is(err, cause), true)
		equal(t, err.Error(), "tensor: the client left")
		equal(t, 0 < s.Progress() && s.Progress() < 1, true)
		equal(t, s.Close(), err)
		equal(t, s.Progress(), 0)
		holds(t, matrix(other).Sum(), 21.0)
		equal(t, other.Context(), shared)
		succeeds(t, other.Close())
	}
}

func TestNoCallStartsAfterTheDeadline(t *testing.T) {
	ctx, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	x, s := vector(scope(t), 1, 2), tensor.NewScopeWithContext(ctx)
	defer s.Close()
	err := x.AddInto(1, x.In(s))
	equal(t, errors.Is(err, context.DeadlineExceeded), true)
	equal(t, errors.Is(err, context.Canceled), false)
	holds(t, x, 1, 2)
}

func TestCancellableScopesShareTheirContextsLimitAndLifetime(t *testing.T) {
	limited := newContext(t, tensor.ContextOptions{MemoryLimit: 3 * mebibyte})
	first, second := limited.NewScopeWithContext(t.Context()), limited.NewScopeWithContext(t.Context())
	defer first.Close()
	defer second.Close()
	x := tensor.Zeros(first, tensor.Uint8, 2*mebibyte)
	fails(t, tensor.Zeros(second, tensor.Uint8, 2*mebibyte).Err(), tensor.ErrOutOfMemory)
	succeeds(t, x.Err())
	limited.Close()
	fails(t, x.Sum().Err(), tensor.ErrClosed)
	fails(t, limited.NewScopeWithContext(t.Context()).Err(), tensor.ErrClosed)
}

// A registry is a context.Context that tells when a function registered with it is withdrawn.
type registry struct {
	context.Context
	withdrawn chan struct{}
}

func (registry) Value(any) any { return nil }

func (r registry) AfterFunc(func()) func() bool {
	return func() bool { close(r.withdrawn); return true }
}

func TestAClosedOrDroppedScopeLetsGoOfItsContext(t *testing.T) {
	for _, end := range []func(*tensor.Scope) error{(*tensor.Scope).Close, (*tensor.Scope).Err} {
		ctx := registry{t.Context(), make(chan struct{})}
		s := tensor.NewScopeWithContext(ctx)
		matrix(s)
		succeeds(t, end(s))
		for waiting := true; waiting; {
			runtime.GC()
			select {
			case <-ctx.withdrawn:
				waiting = false
			case <-time.After(time.Millisecond):
			}
		}
	}
}

func TestCancellingClosingAndReadingProgressMayRace(t *testing.T) {
	for range 200 {
		ctx, cancel := context.WithCancel(t.Context())
		s := tensor.NewScopeWithContext(ctx)
		go cancel()
		go s.Close()
		together(2, func() {
			if err := matrix(s).Err(); err != nil && !errors.Is(err, tensor.ErrClosed) {
				fails(t, err, tensor.ErrCancelled)
			}
			equal(t, s.Progress() <= 1, true)
		})
	}
}
