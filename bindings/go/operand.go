package tensor

import (
	"math"
	"reflect"
)

// An Operand is a *[Tensor] or a value of any [Element] type. Like a Python number, a value has a
// kind but no width: 0.5 leaves a [Float32] tensor Float32, and an integer that does not fit an
// integer tensor is [ErrOutOfRange].
type Operand = any

// A scalar crosses as its dtype and its bytes, in two words.
type scalar struct {
	dtype     DType
	low, high int64
}

func scalarOf(operand Operand) (number scalar, isNumber bool) {
	switch bits := operand.(type) {
	case Float16Bits:
		return scalar{Float16, int64(bits), 0}, true
	case BFloat16Bits:
		return scalar{BFloat16, int64(bits), 0}, true
	}
	word := func(value float64) int64 { return int64(math.Float64bits(value)) }
	switch value := reflect.ValueOf(operand); {
	case value.CanFloat():
		return scalar{Float64, word(value.Float()), 0}, true
	case value.CanInt():
		return scalar{Int64, value.Int(), 0}, true
	case value.CanUint():
		return scalar{Uint64, int64(value.Uint()), 0}, true
	case value.CanComplex():
		return scalar{Complex128, word(real(value.Complex())), word(imag(value.Complex()))}, true
	case value.Kind() == reflect.Bool:
		return scalar{Bool, int64(flagIf(value.Bool(), 1)), 0}, true
	}
	return scalar{}, false
}
