package tensor

import "libtensor/tensor/internal/native"

// An Rng is a Philox4x32-10 generator. A value depends only on seed, stream, distribution, dtype and
// position, and a draw of n elements advances the position by n. Goroutines may share an Rng, and each
// draw gets positions of its own; for results that repeat, give each goroutine its own stream.
//
// Poisson and binomial values are fixed only for one version of Boost.Random and of the C library.
type Rng struct{ handle handle }

// NewRng returns stream 0 of a seed, at position 0.
func NewRng(s *Scope, seed uint64) *Rng { return NewRngStream(s, seed, 0) }

// NewRngStream returns one of the independent streams of a seed, at position 0.
func NewRngStream(s *Scope, seed, stream uint64) *Rng {
	r := new(Rng)
	r.handle.create(s, nil, func(context int64) int64 {
		return native.Tsr_rng_create(context, int64(seed), int64(stream))
	}, native.Tsr_rng_release, func(int64) *charge { return newCharge(0, 0) })
	return r
}

// Err tells why r cannot be used, as [Tensor.Err] does.
func (r *Rng) Err() error { return r.ref().err() }

// Close frees r ahead of its scope, and always returns nil.
func (r *Rng) Close() error { return r.ref().close() }

// In returns the same generator, with one position between them, in scope s. What it draws belongs
// to s.
func (r *Rng) In(s *Scope) *Rng {
	shared := new(Rng)
	r.ref().shareWith(&shared.handle, s)
	return shared
}

// Position returns the position of the next value.
func (r *Rng) Position() (position uint64, err error) {
	_, err = on(r.ref()).read(func(int64) int64 {
		position = uint64(native.Tsr_rng_position(r.address()))
		return 0
	})
	return position, err
}

// SetPosition moves to any position, in constant time.
func (r *Rng) SetPosition(position uint64) error {
	return on(r.ref()).write(func(int64) int64 { return native.Tsr_rng_seek(r.address(), int64(position)) })
}

func (r *Rng) ref() *handle {
	if r == nil {
		return nil
	}
	return &r.handle
}

func (r *Rng) address() int64 { return r.handle.address }

// advance runs a draw, which writes to the position as well as to its last operand.
func (r *Rng) advance(o operands, f body) error {
	err := o.write(f)
	if err != nil {
		o.scope().missWrite(r.ref())
	}
	return err
}

// filled returns a new tensor, once fill has filled it.
func (o operands) filled(dtype DType, shape []int, fill func(result *Tensor) error) *Tensor {
	result := o.tensor(func(context int64) int64 { return native.Tsr_empty(context, int(dtype), len(shape), shape) })
	if err := fill(result); err != nil {
		result.Close()
		return failedTensor(result.handle.scope, err)
	}
	return result
}
