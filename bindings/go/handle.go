package tensor

import (
	"runtime"
	"weak"
)

// A handle is what every closable object but a scope has in common. It never changes. Its methods
// accept nil.
type handle struct {
	claim   *claim // nil if making the object failed
	address int64
	scope   *Scope
	failure error
	source  *claim // if making a view failed, that of what it should have viewed
}

// own gives a new claim to h and to scope s, and has it closed if h is dropped.
func (h *handle) own(s *Scope, c *claim) {
	*h = handle{claim: c, address: c.address, scope: s}
	countClaim()
	if s != nil {
		if c.roster = s.roster(); c.charge.isSmall() && s.adoptWard(c) {
			return
		}
		c.holder = weak.Make(h)
	}
	c.cleanup = runtime.AddCleanup(h, discard, c)
	if !c.roster.adopt(c) {
		h.close()
		*h = handle{failure: errScopeClosed}
	}
}

// create runs a call that makes an object other than a tensor, for h to own. If that succeeds,
// describe reads what it needs from the object and returns its charge.
func (h *handle) create(s *Scope, o operands, f body, release func(int64), describe func(address int64) *charge) {
	address, err := s.run(o, f)
	if err != nil {
		h.fail(s, err)
		return
	}
	h.own(s, objectClaim(address, release, describe(address)))
}

func objectClaim(address int64, release func(int64), c *charge) *claim {
	return &claim{address: address, release: release, charge: c, extent: extent{int(address), int(address) + 1}}
}

// disarm cancels the cleanup of a handle that is being closed. Busy goroutines would otherwise queue
// cleanups faster than the runtime runs them. Stopping one needs its object to be reachable.
func (h *handle) disarm() {
	if h != nil {
		h.claim.cleanup.Stop()
		runtime.KeepAlive(h)
	}
}

// fail makes h stand for an operation that failed in scope s.
func (h *handle) fail(s *Scope, err error) { *h = handle{scope: s, failure: s.record(err)} }

// shareWith makes another handle to h's object, owned by scope s.
func (h *handle) shareWith(other *handle, s *Scope) {
	if err := h.acquireFor(s); err != nil {
		other.fail(s, err)
		other.source = h.memory()
		return
	}
	defer h.claim.done()
	other.own(s, h.claim.borrow())
}

// acquireFor starts a use of h, to bring it into scope s.
func (h *handle) acquireFor(s *Scope) error {
	if err := s.usable(); err != nil {
		return err
	}
	return on(h).acquire()
}

// absence tells why h has no object, if it never had one.
func (h *handle) absence() error {
	switch {
	case h != nil && h.claim != nil:
		return nil
	case h != nil && h.failure != nil:
		return h.failure
	}
	return errNil
}

func (h *handle) err() error {
	if err := h.absence(); err != nil {
		return err
	}
	if err := h.staleness(); err != nil {
		return err
	}
	defer runtime.KeepAlive(h)
	if h.claim.isClosed() {
		return h.closedError()
	}
	return nil
}

// acquire starts a use, which h.claim.done ends.
func (h *handle) acquire() error {
	if err := h.absence(); err != nil {
		return err
	}
	if !h.claim.acquire() {
		return h.closedError()
	}
	runtime.KeepAlive(h)
	return nil
}

// number is 0 unless h is hot and open.
func (h *handle) number() uint64 {
	if h == nil || h.claim == nil {
		return 0
	}
	return uint64(h.claim.state.Load()) >> numberShift
}

func (h *handle) closedError() error {
	if h.scope != nil && h.scope.closed.Load() {
		return errClosedByScope
	}
	return errClosed
}

func (h *handle) close() error {
	if h != nil && h.claim != nil {
		h.disarm()
		h.claim.close()
	}
	return nil
}
