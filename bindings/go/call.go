package tensor

import "errors"

// A body makes one native call and returns what that returns. It runs only while its operands and
// the context are held open, so it may read their addresses. It may run again if memory was short.
type body func(context int64) int64

// The operands of a call. They share no struct with the call's scope: escape analysis treats a
// struct as a whole, and would move them to the heap.
type operands []*handle

func on(handles ...*handle) operands { return handles }

// scope returns the newest open scope of the operands, which takes the call's result or its error.
func (o operands) scope() (newest *Scope) {
	for _, h := range o {
		if h == nil || h.scope == nil || h.scope == newest || h.scope.closed.Load() {
			continue
		}
		if newest == nil || h.scope.number > newest.number {
			newest = h.scope
		}
	}
	return newest
}

// acquire holds the operands open until done, unless one of them is failed, stale or closed.
func (o operands) acquire() error {
	for i, h := range o {
		err := h.staleness()
		if err == nil {
			err = h.acquire()
		}
		if err != nil {
			o[:i].done()
			return err
		}
	}
	return nil
}

func (o operands) done() {
	for _, h := range o {
		h.claim.done()
	}
}

// run makes a call in scope s, unless that has failed, and returns the address of the handle that
// it made, if any.
func (s *Scope) run(o operands, f body) (address int64, err error) {
	if err = s.usable(); err == nil {
		address, err = s.call(o, f)
	}
	if err != nil {
		return 0, s.record(err)
	}
	return address, nil
}

// call runs f in the context of s, whether or not s has failed.
func (s *Scope) call(o operands, f body) (address int64, err error) {
	context := s.Context()
	announced := o.announce(context)
	if announced == nil {
		if err = o.acquire(); err != nil {
			return 0, err
		}
	}
	switch {
	case s != nil && s.watch != nil:
		address, err = s.watch.run(context, f)
	case announced != nil:
		address, err = decode(f(context.address()))
	default:
		address, err = context.run(f)
	}
	if err != nil && context.isLimited() {
		address, err = s.retry(f, err)
	}
	if announced != nil {
		announced.withdraw()
	} else {
		o.done()
	}
	return address, err
}

// Other goroutines may take the room that a collection made, but a call that can never fit must end.
const mostRetries = 8

// retry collects and runs f again if it met the memory limit, which dropped tensors must not use up.
func (s *Scope) retry(f body, err error) (int64, error) {
	for range mostRetries {
		if !errors.Is(err, ErrOutOfMemory) {
			break
		}
		mayFreeMore := collectNow()
		address, again := s.watch.run(s.context, f)
		if again == errNotRepeatable {
			break
		}
		if err = again; err == nil || !mayFreeMore {
			return address, err
		}
	}
	return 0, err
}

// read runs a call that only takes values out of its operands. Those outlast a failure of their
// scope, its cancellation and its context.
func (o operands) read(f body) (int64, error) {
	s := o.scope()
	runner := s
	if s != nil && (s.watch != nil && s.watch.isCancelled() || s.context.isClosed()) {
		runner = nil
	}
	address, err := runner.call(o, f)
	if err != nil {
		return 0, s.record(err)
	}
	return address, nil
}

// write runs a call that writes to its last operand.
func (o operands) write(f body) error { return o.scope().write(o, f) }

func (s *Scope) write(o operands, f body) error {
	err := s.usable()
	if err == nil {
		_, err = s.call(o, f)
	}
	if err != nil {
		s.record(err)
		s.missWrite(o[len(o)-1])
	}
	return err
}

// refuse fails a call in scope s without running it. An error of an operand takes precedence.
func (s *Scope) refuse(o operands, err error) error {
	if earlier := o.acquire(); earlier != nil {
		return s.record(earlier)
	}
	o.done()
	return s.record(err)
}

func (o operands) refuse(err error) error { return o.scope().refuse(o, err) }

// refuseWrite is refuse for a call that should have written to its last operand.
func (s *Scope) refuseWrite(o operands, err error) error {
	err = s.refuse(o, err)
	s.missWrite(o[len(o)-1])
	return err
}

// tensor runs a call that makes a tensor with memory of its own.
func (o operands) tensor(f body) *Tensor { return o.scope().makeTensor(o, f, chargeFor) }

// view runs a call that makes a tensor in the memory of its first operand.
func (o operands) view(f body) *Tensor {
	return o.scope().makeTensor(o, f, func(*Tensor) *charge { return o[0].claim.charge.share() }).viewing(o[0])
}

// tensor runs a constructor, which has no operands to take a scope from.
func (s *Scope) tensor(f body) *Tensor { return s.makeTensor(nil, f, chargeFor) }

func (s *Scope) makeTensor(o operands, f body, chargeOf func(made *Tensor) *charge) *Tensor {
	address, err := s.run(o, f)
	if err != nil {
		return failedTensor(s, err)
	}
	return s.ownTensor(address, chargeOf)
}

// tensors runs a call that writes the addresses of several new tensors to made.
func (o operands) tensors(made []int, f body) []*Tensor {
	s, results := o.scope(), make([]*Tensor, len(made))
	_, err := s.run(o, f)
	for i, address := range made {
		if err != nil {
			results[i] = failedTensor(s, err)
		} else {
			results[i] = s.ownTensor(int64(address), chargeFor)
		}
	}
	return results
}

func (s *Scope) ownTensor(address int64, chargeOf func(made *Tensor) *charge) *Tensor {
	x := describeTensor(address)
	x.handle.own(s, &claim{address: address, extent: x.extent(), charge: chargeOf(x)})
	return x
}

func chargeFor(x *Tensor) *charge {
	bytes := x.size * x.dtype.Size()
	c := &charge{block: int64(bytes), small: bytes <= mostWardBytes}
	if !c.small {
		countMade(bytes)
	}
	return c.share()
}
