package tensor

import "libtensor/tensor/internal/native"

// Negative returns -x.
func (x *Tensor) Negative() *Tensor { return x.unary(native.TSR_NEGATIVE) }

// NegativeInto writes [Tensor.Negative] to result.
func (x *Tensor) NegativeInto(result *Tensor) error { return x.unaryInto(native.TSR_NEGATIVE, result) }

// Abs returns the magnitudes, which are real for complex numbers.
func (x *Tensor) Abs() *Tensor { return x.unary(native.TSR_ABS) }

// AbsInto writes [Tensor.Abs] to result.
func (x *Tensor) AbsInto(result *Tensor) error { return x.unaryInto(native.TSR_ABS, result) }

// Sqrt returns the square roots.
func (x *Tensor) Sqrt() *Tensor { return x.unary(native.TSR_SQRT) }

// SqrtInto writes [Tensor.Sqrt] to result.
func (x *Tensor) SqrtInto(result *Tensor) error { return x.unaryInto(native.TSR_SQRT, result) }

// Conj returns the complex conjugates.
func (x *Tensor) Conj() *Tensor { return x.unary(native.TSR_CONJ) }

// ConjInto writes [Tensor.Conj] to result.
func (x *Tensor) ConjInto(result *Tensor) error { return x.unaryInto(native.TSR_CONJ, result) }

func (x *Tensor) unary(op int) *Tensor {
	return on(x.ref()).tensor(func(context int64) int64 { return native.Tsr_unary(context, op, x.address()) })
}

func (x *Tensor) unaryInto(op int, result *Tensor) error {
	return on(x.ref(), result.ref()).perform(func(context int64) int64 {
		return native.Tsr_unary_into(context, op, x.address(), result.address())
	})
}
