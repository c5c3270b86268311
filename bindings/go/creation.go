package tensor

import "libtensor/tensor/internal/native"

// Empty returns a tensor whose elements are not initialised.
func Empty(s *Scope, dtype DType, shape ...int) *Tensor {
	return s.tensor(func(context int64) int64 {
		return native.Tsr_empty(context, int(dtype), len(shape), shape)
	})
}

// Zeros returns a tensor of zeros.
func Zeros(s *Scope, dtype DType, shape ...int) *Tensor {
	return s.tensor(func(context int64) int64 {
		return native.Tsr_zeros(context, int(dtype), len(shape), shape)
	})
}

// Copy returns a writable, row-major copy.
func (x *Tensor) Copy() *Tensor {
	return on(x.ref()).tensor(func(context int64) int64 { return native.Tsr_copy(context, x.address()) })
}

// CopyInto copies x to result, casting within a kind or to a higher one.
func (x *Tensor) CopyInto(result *Tensor) error {
	return on(x.ref(), result.ref()).perform(func(context int64) int64 {
		return native.Tsr_copy_into(context, x.address(), result.address())
	})
}

// AsType returns a copy in any dtype. Integers wrap. Floats go to integers towards zero and
// saturate, with NaN as 0. Complex numbers lose their imaginary part, except to [Bool].
func (x *Tensor) AsType(dtype DType) *Tensor {
	return on(x.ref()).tensor(func(context int64) int64 {
		return native.Tsr_cast(context, x.address(), int(dtype))
	})
}

// CastInto copies x to result, converting to its dtype as [Tensor.AsType] does.
func (x *Tensor) CastInto(result *Tensor) error {
	return on(x.ref(), result.ref()).perform(func(context int64) int64 {
		return native.Tsr_cast_into(context, x.address(), result.address())
	})
}
