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
}

// own gives a new claim to h and to scope s, and has it closed if h is dropped.
func (h *handle) own(s *Scope, c *claim) {
	*h = handle{claim: c, address: c.address, scope: s}
	if s != nil {
		if c.roster = s.roster(); c.charge.isSmall() && s.adoptWard(c) {
			return
		}
		c.holder = weak.Make(h)
	}
	c.cleanup = runtime.AddCleanup(h, (*claim).close, c)
	if !c.roster.adopt(c) {
		h.close()
		*h = handle{failure: errScopeClosed}
	}
}

// create runs a call that makes an object other than a tensor, for h to own. If that succeeds,
// describe reads what it needs from the object and returns about how many bytes that holds.
func (h *handle) create(s *Scope, o operands, f body, release func(int64), describe func(address int64) int) {
	address, err := s.run(o, f)
	if err != nil {
		h.fail(s, err)
		return
	}
	h.own(s, &claim{address: address, release: release, charge: newCharge(describe(address))})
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
	if err := on(h).acquire(s); err != nil {
		other.fail(s, err)
		return
	}
	defer h.claim.done()
	other.own(s, h.claim.borrow())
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
	if err := h.scope.Err(); err != nil {
		return err
	}
	defer runtime.KeepAlive(h)
	if h.claim.isClosed() {
		return errClosed
	}
	return nil
}

// acquire starts a use, which h.claim.done ends.
func (h *handle) acquire() error {
	if err := h.absence(); err != nil {
		return err
	}
	if !h.claim.acquire() {
		return errClosed
	}
	runtime.KeepAlive(h)
	return nil
}

func (h *handle) close() error {
	if h != nil && h.claim != nil {
		h.disarm()
		h.claim.close()
	}
	return nil
}
