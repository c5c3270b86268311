package tensor

import (
	"fmt"
	"slices"
	"sync/atomic"

	"libtensor/tensor/internal/native"
)

// A Sparse is an immutable list of coordinates and values, or the error of the operation that should
// have made one. Coordinates may come in any order and repeat; every operation takes repeats as
// their sum.
type Sparse struct {
	handle handle
	entries
	multiplied atomic.Bool
}

type entries struct {
	dtype DType
	count int
	shape []int
}

// DType returns the type of the values.
func (x *Sparse) DType() DType { return x.facts().dtype }

// Rank returns the number of axes.
func (x *Sparse) Rank() int { return len(x.facts().shape) }

// Shape returns the length of each axis, in a new slice.
func (x *Sparse) Shape() []int { return slices.Clone(x.facts().shape) }

// Count returns the number of stored entries.
func (x *Sparse) Count() int { return x.facts().count }

// Err tells why x cannot be used, as [Tensor.Err] does.
func (x *Sparse) Err() error { return x.ref().err() }

// Close frees x ahead of its scope, and always returns nil. Its indices and values stay valid.
func (x *Sparse) Close() error { return x.ref().close() }

// In returns the same sparse tensor in scope s, as [Tensor.In] does.
func (x *Sparse) In(s *Scope) *Sparse {
	shared := &Sparse{entries: x.facts()}
	x.ref().shareWith(&shared.handle, s)
	return shared
}

// String gives the shape, dtype and number of entries.
func (x *Sparse) String() string {
	if err := x.ref().absence(); err != nil {
		return placeholder(err)
	}
	return fmt.Sprintf("sparse(shape=%v, dtype=%v, count=%d)", x.shape, x.dtype, x.count)
}

func (x *Sparse) ref() *handle {
	if x == nil {
		return nil
	}
	return &x.handle
}

func (x *Sparse) address() int64 { return x.handle.address }

func (x *Sparse) facts() entries {
	if x == nil {
		return entries{}
	}
	return x.entries
}

// sparse runs a call that makes a sparse tensor.
func (o operands) sparse(f body) *Sparse {
	x := new(Sparse)
	x.handle.create(o.scope(), o, f, native.Tsr_sparse_release, x.describe)
	return x
}

func (x *Sparse) describe(address int64) *charge {
	var facts [native.SHIM_MOST_FACTS]int
	native.Shim_sparse_describe(address, facts[:])
	x.dtype, x.count = DType(facts[native.SHIM_DTYPE]), facts[native.SHIM_SIZE]
	x.shape = append([]int{}, facts[native.SHIM_SHAPE:][:facts[native.SHIM_RANK]]...)
	countMade(x.count * (x.dtype.Size() + len(x.shape)*Int64.Size()))
	return newCharge(0, 0)
}
