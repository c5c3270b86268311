package tensor

import (
	"runtime"
	"sync/atomic"
	"weak"

	"libtensor/tensor/internal/native"
)

// A claim keeps one native object alive until it is closed and no call uses it. It never points to
// the public value that holds it, so that value can be collected while a scope lists the claim.
type claim struct {
	state   atomic.Int64
	address int64
	release func(address int64) // nil for a tensor, as those can be released in batches
	lender  *claim              // if set, this claim holds a use of it instead of a native reference
	charge  *charge
	extent  extent // what a write to the object changes
	cleanup runtime.Cleanup
	holder  weak.Pointer[handle] // set in a scope, which must not keep the holder alive
	roster  *roster
	index   int  // in roster.claims, under roster.mutex
	isWard  bool // whether it relies on its scope's cleanup
}

// The fields of a claim's state, from the lowest bit up.
const (
	closedBit   = 1
	oneUse      = 2       // for each use in progress
	oneTally    = 1 << 32 // for each use begun, modulo usesUntilHot
	numberShift = 48      // the number of a claim that is hot and open, or else 0

	usesAndClosed = oneTally - 1
	tallies       = (usesUntilHot - 1) * oneTally
)

// acquire starts a use, unless the claim is closed.
func (c *claim) acquire() bool {
	for {
		state := c.state.Load()
		if state&closedBit != 0 {
			return false
		}
		next := (state+oneUse)&^tallies | (state+oneTally)&tallies
		if c.state.CompareAndSwap(state, next) {
			if next&^usesAndClosed == 0 {
				c.heat()
			}
			return true
		}
	}
}

// takeNumber gives c a number and the use that goes with it, unless it has one or is closed.
func (c *claim) takeNumber(number uint64) bool {
	state := c.state.Load()
	return state&closedBit == 0 && state>>numberShift == 0 &&
		c.state.CompareAndSwap(state, state+oneUse+int64(number)<<numberShift)
}

// done ends a use.
func (c *claim) done() {
	if c.state.Add(-oneUse)&usesAndClosed == closedBit {
		c.free()
	}
}

func (c *claim) isClosed() bool { return c.state.Load()&closedBit != 0 }

// markClosed refuses further uses, and reports whether freeing falls to the caller.
func (c *claim) markClosed() bool {
	state := c.state.Load()
	for !c.state.CompareAndSwap(state, state&usesAndClosed|closedBit) {
		state = c.state.Load()
	}
	if number := state >> numberShift; number != 0 {
		c.retire(uint64(number))
	}
	return state&usesAndClosed == 0
}

func (c *claim) close() {
	if c.isClosed() {
		return
	}
	c.roster.forget(c)
	if c.markClosed() {
		c.free()
	}
}

func (c *claim) free() {
	switch {
	case c.lender != nil:
		c.lender.done()
	case c.release != nil:
		c.release(c.address)
	default:
		native.Tsr_release(c.address)
	}
	c.charge.drop()
	ledger.freed.Add(1)
	unpinReturnedLoans()
}

// borrow returns another claim on the object of c, which must be in use.
func (c *claim) borrow() *claim {
	if c.lender != nil {
		c = c.lender
	}
	c.state.Add(oneUse)
	return &claim{address: c.address, lender: c, extent: c.extent, charge: c.charge.share()}
}

// Enough tensors to make the cost of a crossing vanish.
const releaseBatch = 64

func closeAll(claims []*claim) {
	batch := make([]int64, 0, min(len(claims), releaseBatch))
	flush := func() {
		native.Tsr_release_many(int64(len(batch)), batch)
		ledger.freed.Add(int64(len(batch)))
		batch = batch[:0]
	}
	for _, c := range claims {
		c.holder.Value().disarm()
		switch {
		case !c.markClosed():
		case c.lender != nil || c.release != nil:
			c.free()
		default:
			c.charge.drop()
			if batch = append(batch, c.address); len(batch) == releaseBatch {
				flush()
			}
		}
	}
	flush()
	unpinReturnedLoans()
}
