package tensor

import "libtensor/tensor/internal/native"

// A BinaryOp is an elementwise operation on two operands, for [Binary] and [Sparse.Apply].
type BinaryOp int32

// The binary operations.
const (
	OpAdd      BinaryOp = native.TSR_ADD
	OpSubtract BinaryOp = native.TSR_SUBTRACT
	OpMultiply BinaryOp = native.TSR_MULTIPLY
	OpDivide   BinaryOp = native.TSR_DIVIDE
	OpMaximum  BinaryOp = native.TSR_MAXIMUM
	OpMinimum  BinaryOp = native.TSR_MINIMUM
)

// Add returns x + y.
func (x *Tensor) Add(y Operand) *Tensor { return Binary(OpAdd, x, y) }

// AddInto writes [Tensor.Add] to result.
func (x *Tensor) AddInto(y Operand, result *Tensor) error { return BinaryInto(OpAdd, x, y, result) }

// Sub returns x - y.
func (x *Tensor) Sub(y Operand) *Tensor { return Binary(OpSubtract, x, y) }

// SubInto writes [Tensor.Sub] to result.
func (x *Tensor) SubInto(y Operand, result *Tensor) error {
	return BinaryInto(OpSubtract, x, y, result)
}

// RSub returns y - x.
func (x *Tensor) RSub(y Operand) *Tensor { return Binary(OpSubtract, y, x) }

// Mul returns x * y.
func (x *Tensor) Mul(y Operand) *Tensor { return Binary(OpMultiply, x, y) }

// MulInto writes [Tensor.Mul] to result.
func (x *Tensor) MulInto(y Operand, result *Tensor) error {
	return BinaryInto(OpMultiply, x, y, result)
}

// Div returns x / y, which is a float for integers.
func (x *Tensor) Div(y Operand) *Tensor { return Binary(OpDivide, x, y) }

// DivInto writes [Tensor.Div] to result.
func (x *Tensor) DivInto(y Operand, result *Tensor) error { return BinaryInto(OpDivide, x, y, result) }

// RDiv returns y / x.
func (x *Tensor) RDiv(y Operand) *Tensor { return Binary(OpDivide, y, x) }

// Maximum returns the greater of each pair, or NaN if either is.
func (x *Tensor) Maximum(y Operand) *Tensor { return Binary(OpMaximum, x, y) }

// MaximumInto writes [Tensor.Maximum] to result.
func (x *Tensor) MaximumInto(y Operand, result *Tensor) error {
	return BinaryInto(OpMaximum, x, y, result)
}

// Minimum returns the lesser of each pair, or NaN if either is.
func (x *Tensor) Minimum(y Operand) *Tensor { return Binary(OpMinimum, x, y) }

// MinimumInto writes [Tensor.Minimum] to result.
func (x *Tensor) MinimumInto(y Operand, result *Tensor) error {
	return BinaryInto(OpMinimum, x, y, result)
}
