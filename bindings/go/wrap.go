package tensor

import (
	"runtime"
	"sync"
	"sync/atomic"

	"libtensor/tensor/internal/native"
)

// Wrap returns a tensor that shares row-major data, without a copy: each side sees the other's
// writes. The data stays pinned until the tensor and all its views are freed. Without a shape, the
// result is a vector.
func Wrap[T Element](s *Scope, data []T, shape ...int) *Tensor {
	return WrapWith(s, data, WrapOptions{Shape: shape})
}

// WrapOptions places a tensor in a slice. Every element must lie inside the slice's length.
type WrapOptions struct {
	Shape    []int // nil for a vector of all elements from Offset on
	Strides  []int // in elements, and may be 0 or negative; nil for row-major
	Offset   int   // the index in the slice of element [0, ..., 0]
	ReadOnly bool
}

// WrapWith is [Wrap] for any layout.
func WrapWith[T Element](s *Scope, data []T, options WrapOptions) *Tensor {
	shape, strides, offset := options.Shape, options.Strides, options.Offset
	if offset < 0 || offset > len(data) {
		return failedTensor(s, errorf(ErrOutOfRange, "offset %d is outside a slice of length %d", offset, len(data)))
	}
	if shape == nil {
		shape = []int{len(data) - offset}
	}
	if strides != nil && len(strides) != len(shape) {
		return failedTensor(s, errorf(ErrInvalidArgument, "shape %v and strides %v differ in length", shape, strides))
	}
	pinner := new(runtime.Pinner)
	pinner.Pin(start(data))
	number := beginLoan(pinner)
	lent := false
	x := s.makeTensor(nil, func(context int64) int64 {
		return native.Shim_lend(context, int(DTypeOf[T]()), len(shape), shape, strides, start(data), bytesIn(data),
			bytesIn(data[:offset]), flagIf(options.ReadOnly, native.TSR_WRAP_READ_ONLY), number)
	}, func(*Tensor) *charge {
		lent = true
		return newCharge(int(bytesIn(data)))
	})
	if !lent {
		cancelLoan(number)
	}
	return x
}

// The slices that native code may still reach, by the number that it gives back when it is done.
var loans struct {
	sync.Mutex
	pinners map[int64]*runtime.Pinner
	newest  int64
	count   atomic.Int64 // len(pinners), to be read without the lock
}

func beginLoan(pinner *runtime.Pinner) (number int64) {
	loans.Lock()
	defer loans.Unlock()
	if loans.pinners == nil {
		loans.pinners = map[int64]*runtime.Pinner{}
	}
	loans.newest++
	loans.pinners[loans.newest] = pinner
	loans.count.Add(1)
	return loans.newest
}

func cancelLoan(number int64) {
	loans.Lock()
	defer loans.Unlock()
	endLoan(number)
}

func unpinReturnedLoans() {
	if loans.count.Load() == 0 {
		return
	}
	loans.Lock()
	defer loans.Unlock()
	for number := native.Shim_take_returned_loan(); number != 0; number = native.Shim_take_returned_loan() {
		endLoan(number)
	}
}

// endLoan needs the lock held.
func endLoan(number int64) {
	loans.pinners[number].Unpin()
	delete(loans.pinners, number)
	loans.count.Add(-1)
}
