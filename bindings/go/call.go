package tensor

// A body makes one native call and returns what that returns. It runs only while its operands and
// the context are held open, so it may read their addresses.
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

// acquire holds the operands open until done, unless one of them or of the scopes has failed.
func (o operands) acquire(s *Scope) error {
	if err := s.usable(); err != nil {
		return err
	}
	for i, h := range o {
		var err error
		if h != nil && h.scope != s {
			err = h.scope.Err()
		}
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

// run makes a call in scope s, and returns the address of the handle that it made, if any.
func (s *Scope) run(o operands, f body) (address int64, err error) {
	if err = o.acquire(s); err == nil {
		if s != nil && s.watch != nil {
			address, err = s.watch.run(s.context, f)
		} else {
			address, err = s.Context().run(f)
		}
		o.done()
	}
	if err != nil {
		return 0, s.record(err)
	}
	return address, nil
}

// perform runs a call that makes no handle.
func (o operands) perform(f body) error {
	_, err := o.scope().run(o, f)
	return err
}

// refuse fails a call without running it. An earlier error of an operand takes precedence.
func (o operands) refuse(err error) error {
	if earlier := o.perform(func(int64) int64 { return 0 }); earlier != nil {
		return earlier
	}
	return o.scope().record(err)
}

// tensor runs a call that makes a tensor with memory of its own.
func (o operands) tensor(f body) *Tensor { return o.scope().makeTensor(o, f, chargeFor) }

// view runs a call that makes a tensor in the memory of its first operand.
func (o operands) view(f body) *Tensor {
	return o.scope().makeTensor(o, f, func(*Tensor) *charge { return o[0].claim.charge.share() })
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
	x.handle.own(s, &claim{address: address, charge: chargeOf(x)})
	return x
}

func chargeFor(x *Tensor) *charge {
	bytes := x.size * x.dtype.Size()
	c := newCharge(bytes)
	c.small = bytes <= mostWardBytes
	return c
}
