package tensor

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Counting a use takes two atomic operations for each operand, which together cost more than the
// crossing. So a claim that is used often becomes hot: it gets a small number, and one use that stands
// for all calls that announce that number in a hazard, as with hazard pointers. A call on hot claims
// takes two atomic operations in all. In return, closing a hot claim searches the hazards.

const (
	// By now counting has cost more than a search of every hazard does.
	usesUntilHot = 1024

	numberBits = 12
	mostHot    = 1<<numberBits - 1

	// A hazard holds so many numbers, under a bit that says that a closed claim waits for it.
	mostAnnounced = 5
	awaitedBit    = 1 << (mostAnnounced * numberBits)
)

// A hazard is 0, or the numbers of the claims that one call uses. A call takes the one with the number
// of its last operand: that is the result, which goroutines seldom share.
type hazard struct {
	numbers atomic.Uint64
	_       [56]byte // the rest of a cache line
}

var hazards [mostHot + 1]hazard

var hot struct {
	sync.Mutex
	highest uint64   // of the numbers given out
	unused  []uint64 // numbers that were given back
	retired []retiredClaim
}

// A retiredClaim is a hot one that is closed, and that a call may still have announced.
type retiredClaim struct {
	claim  *claim
	number uint64
}

// announce holds the operands and the context open until withdraw. It returns nil unless all are hot
// and usable, and the hazard is free.
func (o operands) announce(context *Context) *hazard {
	if len(o) == 0 || len(o) >= mostAnnounced {
		return nil
	}
	var numbers uint64
	if context != nil {
		if numbers = context.handle.number(); numbers == 0 {
			return nil
		}
	}
	for _, h := range o {
		number := h.number()
		if number == 0 || h.scope != nil && h.scope.failure.Load() != nil {
			return nil
		}
		numbers = numbers<<numberBits | number
	}
	z := &hazards[numbers&mostHot]
	if !z.numbers.CompareAndSwap(0, numbers) {
		return nil
	}
	// Whoever closes one from now on will find the hazard, but somebody may just have.
	closed := context != nil && context.handle.claim.isClosed()
	for _, h := range o {
		closed = closed || h.claim.isClosed()
	}
	if closed {
		z.withdraw()
		return nil
	}
	return z
}

func (z *hazard) withdraw() {
	if z.numbers.Swap(0)&awaitedBit != 0 {
		releaseRetired()
	}
}

// await reports whether z holds a number, and if so has its call release what is retired.
func (z *hazard) await(number uint64) bool {
	for {
		numbers := z.numbers.Load()
		rest := numbers &^ awaitedBit
		for rest != 0 && rest&mostHot != number {
			rest >>= numberBits
		}
		if rest == 0 {
			return false
		}
		if z.numbers.CompareAndSwap(numbers, numbers|awaitedBit) {
			return true
		}
	}
}

// heat makes a claim that is in use hot, unless it is closed or no number is left.
func (c *claim) heat() {
	hot.Lock()
	defer hot.Unlock()
	if len(hot.unused) == 0 && hot.highest < mostHot {
		hot.highest++
		hot.unused = append(hot.unused, hot.highest)
	}
	if last := len(hot.unused) - 1; last >= 0 && c.takeNumber(hot.unused[last]) {
		hot.unused = hot.unused[:last]
	}
}

// retire ends the use that a hot claim holds, as soon as no call has its number announced.
func (c *claim) retire(number uint64) {
	hot.Lock()
	hot.retired = append(hot.retired, retiredClaim{c, number})
	hot.Unlock()
	releaseRetired()
}

func releaseRetired() {
	var released []*claim
	hot.Lock()
	hot.retired = slices.DeleteFunc(hot.retired, func(r retiredClaim) bool {
		for i := range hot.highest {
			if hazards[i+1].await(r.number) {
				return false
			}
		}
		hot.unused = append(hot.unused, r.number)
		released = append(released, r.claim)
		return true
	})
	hot.Unlock()
	// Freeing may run a deleter, which may call anything.
	for _, c := range released {
		c.done()
	}
}
