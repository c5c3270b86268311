package tensor

import "libtensor/tensor/internal/native"

// Arange returns the vector of start + i * step, for as long as that lies before stop. Integer
// arguments are exact, and a value that does not fit the dtype is then [ErrOutOfRange].
func Arange[T ~int | ~int32 | ~int64 | ~float32 | ~float64](s *Scope, dtype DType, start, stop, step T) *Tensor {
	isInteger := T(1)/2 == 0
	return s.tensor(func(context int64) int64 {
		if isInteger {
			return native.Tsr_arange_integers(context, int(dtype), int64(start), int64(stop), int64(step))
		}
		return native.Tsr_arange(context, int(dtype), float64(start), float64(stop), float64(step))
	})
}
