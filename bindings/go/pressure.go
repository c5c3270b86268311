package tensor

import (
	"math"
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

// The collector cannot see native memory, so a program that drops large tensors might never run it.
// This file runs it when native memory has doubled, as the runtime does for its own heap.

// Growth below this forces no collection: filling it takes far longer than collecting a small heap.
const leastGrowth = 128 << 20

// About what a handle takes beside its elements, so that dropped small tensors add up too.
const handleBytes = 256

var pressure struct {
	held       atomic.Int64 // bytes in live charges
	lowest     atomic.Int64 // the least held since the last forced collection
	heap       atomic.Int64 // Go's live heap at that collection, which sets the cost of the next
	collecting sync.Mutex
}

// A charge counts one block of memory for as long as any claim shares it. Nil counts nothing.
type charge struct {
	shares atomic.Int64
	bytes  int64
	small  bool // whether the block is the library's own and at most mostWardBytes
}

func (c *charge) isSmall() bool { return c != nil && c.small }

func newCharge(bytes int) *charge {
	c := &charge{bytes: int64(bytes) + handleBytes}
	if c.share(); isUnderPressure() {
		collect()
	}
	return c
}

// share may revive a charge whose last claim was closed while a view was being made.
func (c *charge) share() *charge {
	if c != nil && c.shares.Add(1) == 1 {
		pressure.held.Add(c.bytes)
	}
	return c
}

func (c *charge) drop() {
	if c == nil || c.shares.Add(-1) != 0 {
		return
	}
	// A lost race leaves the mark too high by one block, until the next drop.
	if held := pressure.held.Add(-c.bytes); held < pressure.lowest.Load() {
		pressure.lowest.Store(held)
	}
}

func isUnderPressure() bool {
	lowest := pressure.lowest.Load()
	// Half of the heap, because dropped loans count as live in it for one more collection.
	return pressure.held.Load()-lowest > max(leastGrowth, lowest, pressure.heap.Load()/2)
}

// collect makes every goroutine that allocates wait, so that none outruns the collector.
func collect() {
	pressure.collecting.Lock()
	defer pressure.collecting.Unlock()
	if !isUnderPressure() {
		return
	}
	runtime.GC()
	awaitCleanups()
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	pressure.heap.Store(int64(live[0].Value.Uint64()))
	pressure.lowest.Store(pressure.held.Load())
}

// Long enough for a cleanup to be scheduled and to unmap a block.
const cleanupPause = time.Millisecond

// awaitCleanups returns when memory has stopped falling. Counting garbage that is about to be freed
// as live would double the allowance for nothing.
func awaitCleanups() {
	for before := int64(math.MaxInt64); ; time.Sleep(cleanupPause) {
		held := pressure.held.Load()
		if held >= before {
			return
		}
		before = held
	}
}
