package tensor

import "libtensor/tensor/internal/native"

// Concat joins tensors along an axis that they have. Their dtypes promote.
func Concat(axis int, tensors ...*Tensor) *Tensor {
	held, at := tensorList(tensors)
	return held.tensor(func(context int64) int64 { return native.Tsr_concat(context, len(at), at, axis) })
}

// Stack joins tensors of one shape along a new axis, which has the given place in the result.
func Stack(axis int, tensors ...*Tensor) *Tensor {
	held, at := tensorList(tensors)
	return held.tensor(func(context int64) int64 { return native.Tsr_stack(context, len(at), at, axis) })
}

// Roll returns a copy with each element shift places on along an axis; those past its end return at
// its start.
func (x *Tensor) Roll(shift, axis int) *Tensor {
	return on(x.ref()).tensor(func(context int64) int64 { return native.Tsr_roll(context, x.address(), int64(shift), axis) })
}

// Tile returns copies of all of x, repetitions[i] of them along axis i. The last count goes with the
// last axis, and missing counts or axes are taken as 1.
func (x *Tensor) Tile(repetitions ...int) *Tensor {
	return on(x.ref()).tensor(func(context int64) int64 {
		return native.Tsr_tile(context, x.address(), len(repetitions), repetitions)
	})
}

// Repeat returns each element along an axis repeats times: one integer for all, or a vector of one
// for each.
func (x *Tensor) Repeat(repeats Operand, axis int) *Tensor {
	return taking(x, repeats).tensor(func(context int64, at addresses) int64 {
		return native.Tsr_repeat(context, at[0], at[1], axis)
	})
}

// A PadMode tells [Tensor.Pad] what to put in the border.
type PadMode int32

// The modes, each with what it puts before 1 2 3.
const (
	PadConstant  PadMode = native.TSR_PAD_CONSTANT  // 0 0
	PadEdge      PadMode = native.TSR_PAD_EDGE      // 1 1
	PadReflect   PadMode = native.TSR_PAD_REFLECT   // 3 2
	PadSymmetric PadMode = native.TSR_PAD_SYMMETRIC // 2 1
	PadWrap      PadMode = native.TSR_PAD_WRAP      // 2 3
)

// Pad returns x with a border. The widths are the counts before and after each axis in turn, or one
// such pair or one count for all.
func (x *Tensor) Pad(mode PadMode, widths ...int) *Tensor { return x.pad(mode, omitted{}, widths) }

// PadValue is [Tensor.Pad] with a constant other than 0: a number, or a tensor of rank 0.
func (x *Tensor) PadValue(value Operand, widths ...int) *Tensor {
	return x.pad(PadConstant, value, widths)
}

func (x *Tensor) pad(mode PadMode, value Operand, widths []int) *Tensor {
	return taking(x, value).tensor(func(context int64, at addresses) int64 {
		return native.Tsr_pad(context, at[0], len(widths), widths, int(mode), at[1])
	})
}

// Tril returns a copy with zeros above diagonal k of each matrix in the last two axes.
func (x *Tensor) Tril(k int) *Tensor {
	return on(x.ref()).tensor(func(context int64) int64 { return native.Tsr_tril(context, x.address(), int64(k)) })
}

// Triu returns a copy with zeros below diagonal k of each matrix in the last two axes.
func (x *Tensor) Triu(k int) *Tensor {
	return on(x.ref()).tensor(func(context int64) int64 { return native.Tsr_triu(context, x.address(), int64(k)) })
}
