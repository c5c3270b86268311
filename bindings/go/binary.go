package tensor

import "libtensor/tensor/internal/native"

// Binary returns op(a, b) for each pair of elements. Operands broadcast and promote as in NumPy 2.
// The result of two numbers belongs to no scope.
func Binary(op BinaryOp, a, b Operand) *Tensor {
	if x, y, both := twoTensors(a, b); both {
		return on(x.ref(), y.ref()).tensor(func(context int64) int64 {
			return native.Tsr_binary(context, int(op), x.address(), y.address())
		})
	}
	if x, y, flags, mixed := tensorAndScalar(a, b); mixed {
		return on(x.ref()).tensor(func(context int64) int64 {
			return native.Shim_binary_scalar(context, int(op), x.address(), int(y.dtype), y.low, y.high, flags)
		})
	}
	return taking(a, b).tensor(func(context int64, at addresses) int64 {
		return native.Tsr_binary(context, int(op), at[0], at[1])
	})
}

// BinaryInto writes [Binary] to result, casting within a kind or to a higher one.
func BinaryInto(op BinaryOp, a, b Operand, result *Tensor) error {
	if x, y, both := twoTensors(a, b); both {
		return on(x.ref(), y.ref(), result.ref()).write(func(context int64) int64 {
			return native.Tsr_binary_into(context, int(op), x.address(), y.address(), result.address())
		})
	}
	if x, y, flags, mixed := tensorAndScalar(a, b); mixed {
		return on(x.ref(), result.ref()).write(func(context int64) int64 {
			return native.Shim_binary_scalar_into(context, int(op), x.address(), int(y.dtype), y.low, y.high, flags,
				result.address())
		})
	}
	return taking(a, b, result).write(func(context int64, at addresses) int64 {
		return native.Tsr_binary_into(context, int(op), at[0], at[1], at[2])
	})
}

// BinaryBackend returns the backend that [BinaryInto] would use or, with a nil result, [Binary].
// Both backends give the same bits.
func BinaryBackend(op BinaryOp, a, b, result *Tensor) (Backend, error) {
	var facts [1]int
	err := taking(a, b, optionalTensor(result)).read(func(context int64, at addresses) int64 {
		return native.Shim_binary_backend(context, int(op), at[0], at[1], at[2], facts[:])
	})
	return Backend(facts[0]), err
}

func twoTensors(a, b Operand) (x, y *Tensor, both bool) {
	x, first := a.(*Tensor)
	y, second := b.(*Tensor)
	return x, y, first && second
}

// tensorAndScalar orders a tensor and a number for the calls that need no handle for the number.
func tensorAndScalar(a, b Operand) (x *Tensor, y scalar, flags int, mixed bool) {
	if x, isTensor := a.(*Tensor); isTensor {
		y, isNumber := scalarOf(b)
		return x, y, 0, isNumber
	}
	x, isTensor := b.(*Tensor)
	y, isNumber := scalarOf(a)
	return x, y, native.TSR_SCALAR_FIRST, isTensor && isNumber
}

// MatmulBackend returns the backend that [Tensor.MatmulInto] would use or, with a nil result,
// [Tensor.Matmul]. The two backends round differently.
func MatmulBackend(a, b, result *Tensor, flags ...MatrixFlag) (Backend, error) {
	var facts [1]int
	err := taking(a, b, optionalTensor(result)).read(func(context int64, at addresses) int64 {
		return native.Shim_matmul_backend(context, at[0], at[1], combined(flags), at[2], facts[:])
	})
	return Backend(facts[0]), err
}
