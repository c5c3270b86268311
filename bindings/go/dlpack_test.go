package tensor_test

import (
	"runtime"
	"testing"

	"libtensor/tensor"
	"libtensor/tensor/testdata/foreign"
)

func TestAnImportsDeleterRunsOnceWithItsLastViewAndMayBeWrittenInGo(t *testing.T) {
	for _, byScope := range []bool{false, true} {
		s, before := scope(t), foreign.Deleted.Load()
		x, err := tensor.UnsafeFromDLPack(s, foreign.Pair(1, 2))
		succeeds(t, err)
		view := x.Flip()
		x.Close()
		holds(t, view, 2., 1)
		equal(t, foreign.Deleted.Load(), before)
		if !byScope {
			view.Close()
		}
		s.Close()
		equal(t, foreign.Deleted.Load(), before+1)
	}
}

func TestAFailedImportStaysTheCallers(t *testing.T) {
	s, pair, before := scope(t), foreign.Pair(1, 2), foreign.Deleted.Load()
	defer foreign.Delete(pair)
	s.Close()
	fails(t, errorOf(tensor.UnsafeFromDLPack(s, pair)), tensor.ErrClosed)
	equal(t, foreign.Deleted.Load(), before)
	fails(t, errorOf(tensor.UnsafeFromDLPack(nil, nil)), tensor.ErrInvalidArgument)
}

func TestAnExportSharesMemoryAndOutlivesItsScope(t *testing.T) {
	s := scope(t)
	x := tensor.Wrap(s, []float64{1, 2})
	managed, err := x.Flip().UnsafeToDLPack()
	succeeds(t, err)
	defer foreign.Delete(managed)
	succeeds(t, x.MulInto(10, x))
	s.Close()
	runtime.GC()
	equal(t, foreign.First(managed), 20)
}

func TestOnlyVersionedExportsCarryReadOnlyTensors(t *testing.T) {
	x := vector(nil, 7).BroadcastTo(2)
	fails(t, errorOf(x.UnsafeToDLPack()), tensor.ErrNotWritable)
	managed, err := x.UnsafeToDLPackVersioned()
	succeeds(t, err)
	back, err := tensor.UnsafeFromDLPackVersioned(scope(t), managed)
	succeeds(t, err)
	holds(t, back, 7, 7)
	equal(t, back.IsWritable(), false)
}
