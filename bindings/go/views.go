package tensor

import (
	"math"

	"libtensor/tensor/internal/native"
)

// Bounds for [Tensor.Slice] and [Tensor.SliceStep] that lie beyond either end of any axis.
const (
	End         = math.MaxInt
	BeforeStart = math.MinInt
)

// viewOrCopy runs a call that makes a view of x or, failing that, a tensor with memory of its own.
func (x *Tensor) viewOrCopy(f body) *Tensor {
	source := on(x.ref())
	return source.scope().makeTensor(source, f, func(result *Tensor) *charge {
		if result.data == x.data {
			return x.handle.claim.charge.share()
		}
		return chargeFor(result)
	}).viewing(x.ref())
}

// axisList narrows axes for C, where nil means all. The library refuses a count that overflows the
// list before it reads any.
func axisList(axes []int) (count int, list [native.TSR_MAX_RANK]int32) {
	if axes == nil {
		return native.TSR_ALL_AXES, list
	}
	for i := range min(len(axes), len(list)) {
		list[i] = int32(max(math.MinInt32, min(axes[i], math.MaxInt32)))
	}
	return len(axes), list
}
