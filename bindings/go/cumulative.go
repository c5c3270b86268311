package tensor

import "libtensor/tensor/internal/native"

// A CumulativeFlag adjusts [Tensor.CumulativeSum] and [Tensor.CumulativeProd].
type CumulativeFlag uint32

// IncludeInitial puts a 0 in front of the sums, or a 1 in front of the products.
const IncludeInitial CumulativeFlag = native.TSR_INCLUDE_INITIAL

// CumulativeSum returns the running sums along an axis. Integers give 64 bits.
func (x *Tensor) CumulativeSum(axis int, flags ...CumulativeFlag) *Tensor {
	return on(x.ref()).tensor(func(context int64) int64 {
		return native.Tsr_cumulative_sum(context, x.address(), axis, combined(flags))
	})
}

// CumulativeProd returns the running products along an axis. Integers give 64 bits.
func (x *Tensor) CumulativeProd(axis int, flags ...CumulativeFlag) *Tensor {
	return on(x.ref()).tensor(func(context int64) int64 {
		return native.Tsr_cumulative_prod(context, x.address(), axis, combined(flags))
	})
}

// Diff returns the differences between neighbours along an axis, taken n times over.
func (x *Tensor) Diff(n, axis int) *Tensor {
	return on(x.ref()).tensor(func(context int64) int64 { return native.Tsr_diff(context, x.address(), int64(n), axis) })
}
