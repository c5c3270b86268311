package tensor

import (
	"fmt"
	"slices"

	"libtensor/tensor/internal/native"
)

// A Factor is a factored matrix or a batch of them, or the error of the call that should have made
// one. It is immutable, and keeps no reference to the tensor that it came from.
type Factor struct {
	handle handle
	factored
}

type factored struct {
	dtype DType
	shape []int
}

// factor runs a call that factors x.
func (x *Tensor) factor(call body) *Factor {
	f, source := new(Factor), on(x.ref())
	f.handle.create(source.scope(), source, call, native.Tsr_factor_release, func(address int64) *charge {
		var facts [native.SHIM_MOST_FACTS]int
		native.Shim_factor_describe(address, facts[:])
		f.dtype = DType(facts[native.SHIM_DTYPE])
		f.shape = slices.Clone(facts[native.SHIM_SHAPE:][:facts[native.SHIM_RANK]])
		countMade(x.distinct() * f.dtype.Size())
		return newCharge(0, 0)
	})
	return f
}

// DType returns the type that the factors are held in.
func (f *Factor) DType() DType { return f.facts().dtype }

// Rank returns the number of axes of the matrices in dense form, batch axes included.
func (f *Factor) Rank() int { return len(f.facts().shape) }

// Shape returns the shape of the matrices in dense form, [..., N, N], in a new slice.
func (f *Factor) Shape() []int { return slices.Clone(f.facts().shape) }

// Err tells why f cannot be used, as [Tensor.Err] does.
func (f *Factor) Err() error { return f.ref().err() }

// Close frees f ahead of its scope, and always returns nil. Tensors read from it stay valid.
func (f *Factor) Close() error { return f.ref().close() }

// In returns the same factor in scope s, as [Tensor.In] does.
func (f *Factor) In(s *Scope) *Factor {
	shared := &Factor{factored: f.facts()}
	f.ref().shareWith(&shared.handle, s)
	return shared
}

// String gives the shape and dtype.
func (f *Factor) String() string {
	if err := f.ref().absence(); err != nil {
		return placeholder(err)
	}
	return fmt.Sprintf("factor(shape=%v, dtype=%v)", f.shape, f.dtype)
}

func (f *Factor) ref() *handle {
	if f == nil {
		return nil
	}
	return &f.handle
}

func (f *Factor) address() int64 { return f.handle.address }

func (f *Factor) facts() factored {
	if f == nil {
		return factored{}
	}
	return f.factored
}
