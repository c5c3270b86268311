package tensor

import (
	"math"
	"reflect"

	"libtensor/tensor/internal/native"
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

func scalarOf(operand Operand) (scalar, error) {
	switch bits := operand.(type) {
	case nil:
		return scalar{}, errNil
	case Float16Bits:
		return scalar{Float16, int64(bits), 0}, nil
	case BFloat16Bits:
		return scalar{BFloat16, int64(bits), 0}, nil
	}
	word := func(value float64) int64 { return int64(math.Float64bits(value)) }
	switch value := reflect.ValueOf(operand); {
	case value.CanFloat():
		return scalar{Float64, word(value.Float()), 0}, nil
	case value.CanInt():
		return scalar{Int64, value.Int(), 0}, nil
	case value.CanUint():
		return scalar{Uint64, int64(value.Uint()), 0}, nil
	case value.CanComplex():
		return scalar{Complex128, word(real(value.Complex())), word(imag(value.Complex()))}, nil
	case value.Kind() == reflect.Bool:
		return scalar{Bool, int64(flagIf(value.Bool(), 1)), 0}, nil
	}
	return scalar{}, errorf(ErrInvalidArgument, "an operand must be a *Tensor, a number or a bool, not %v",
		reflect.TypeOf(operand))
}

// Binary returns op(a, b) for each pair of elements. Either operand may be a number. Operands
// broadcast and promote as in NumPy 2.
func Binary(op BinaryOp, a, b Operand) *Tensor {
	x, other, flags := tensorFirst(a, b)
	if y, isTensor := other.(*Tensor); isTensor {
		return on(x.ref(), y.ref()).tensor(func(context int64) int64 {
			return native.Tsr_binary(context, int(op), x.address(), y.address())
		})
	}
	y, err := scalarOf(other)
	if err != nil {
		return failedTensor(on(x.ref()).scope(), on(x.ref()).refuse(err))
	}
	return on(x.ref()).tensor(func(context int64) int64 {
		return native.Shim_binary_scalar(context, int(op), x.address(), int(y.dtype), y.low, y.high, flags)
	})
}

// BinaryInto writes [Binary] to result, casting within a kind or to a higher one.
func BinaryInto(op BinaryOp, a, b Operand, result *Tensor) error {
	x, other, flags := tensorFirst(a, b)
	if y, isTensor := other.(*Tensor); isTensor {
		return on(x.ref(), y.ref(), result.ref()).perform(func(context int64) int64 {
			return native.Tsr_binary_into(context, int(op), x.address(), y.address(), result.address())
		})
	}
	y, err := scalarOf(other)
	if err != nil {
		return on(x.ref(), result.ref()).refuse(err)
	}
	return on(x.ref(), result.ref()).perform(func(context int64) int64 {
		return native.Shim_binary_scalar_into(context, int(op), x.address(), int(y.dtype), y.low, y.high, flags,
			result.address())
	})
}

// BinaryBackend returns the backend that [BinaryInto] would use or, with a nil result, [Binary].
func BinaryBackend(op BinaryOp, a, b, result *Tensor) (Backend, error) {
	used, into := on(a.ref(), b.ref()), int64(0)
	if result != nil {
		used, into = append(used, result.ref()), result.address()
	}
	var facts [1]int
	err := used.perform(func(context int64) int64 {
		return native.Shim_binary_backend(context, int(op), a.address(), b.address(), into, facts[:])
	})
	return Backend(facts[0]), err
}

var errNoTensor = errorf(ErrInvalidArgument, "at least one operand must be a *Tensor")

// tensorFirst orders two operands as the native calls take them.
func tensorFirst(a, b Operand) (x *Tensor, other Operand, flags int) {
	if x, isTensor := a.(*Tensor); isTensor {
		return x, b, 0
	}
	if x, isTensor := b.(*Tensor); isTensor {
		return x, a, native.TSR_SCALAR_FIRST
	}
	return failedTensor(nil, errNoTensor), b, 0
}
