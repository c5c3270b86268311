package tensor

// Equal returns x == y for each pair.
func (x *Tensor) Equal(y Operand) *Tensor { return Binary(OpEqual, x, y) }

// EqualInto writes [Tensor.Equal] to result.
func (x *Tensor) EqualInto(y Operand, result *Tensor) error {
	return BinaryInto(OpEqual, x, y, result)
}

// NotEqual returns x != y for each pair.
func (x *Tensor) NotEqual(y Operand) *Tensor { return Binary(OpNotEqual, x, y) }

// NotEqualInto writes [Tensor.NotEqual] to result.
func (x *Tensor) NotEqualInto(y Operand, result *Tensor) error {
	return BinaryInto(OpNotEqual, x, y, result)
}

// Less returns x < y for each pair.
func (x *Tensor) Less(y Operand) *Tensor { return Binary(OpLess, x, y) }

// LessInto writes [Tensor.Less] to result.
func (x *Tensor) LessInto(y Operand, result *Tensor) error { return BinaryInto(OpLess, x, y, result) }

// LessEqual returns x <= y for each pair.
func (x *Tensor) LessEqual(y Operand) *Tensor { return Binary(OpLessEqual, x, y) }

// LessEqualInto writes [Tensor.LessEqual] to result.
func (x *Tensor) LessEqualInto(y Operand, result *Tensor) error {
	return BinaryInto(OpLessEqual, x, y, result)
}

// Greater returns x > y for each pair.
func (x *Tensor) Greater(y Operand) *Tensor { return Binary(OpGreater, x, y) }

// GreaterInto writes [Tensor.Greater] to result.
func (x *Tensor) GreaterInto(y Operand, result *Tensor) error {
	return BinaryInto(OpGreater, x, y, result)
}

// GreaterEqual returns x >= y for each pair.
func (x *Tensor) GreaterEqual(y Operand) *Tensor { return Binary(OpGreaterEqual, x, y) }

// GreaterEqualInto writes [Tensor.GreaterEqual] to result.
func (x *Tensor) GreaterEqualInto(y Operand, result *Tensor) error {
	return BinaryInto(OpGreaterEqual, x, y, result)
}

// LogicalAnd returns true where both x and y are non-zero.
func (x *Tensor) LogicalAnd(y Operand) *Tensor { return Binary(OpLogicalAnd, x, y) }

// LogicalAndInto writes [Tensor.LogicalAnd] to result.
func (x *Tensor) LogicalAndInto(y Operand, result *Tensor) error {
	return BinaryInto(OpLogicalAnd, x, y, result)
}

// LogicalOr returns true where x or y is non-zero.
func (x *Tensor) LogicalOr(y Operand) *Tensor { return Binary(OpLogicalOr, x, y) }

// LogicalOrInto writes [Tensor.LogicalOr] to result.
func (x *Tensor) LogicalOrInto(y Operand, result *Tensor) error {
	return BinaryInto(OpLogicalOr, x, y, result)
}

// LogicalXor returns true where just one of x and y is non-zero.
func (x *Tensor) LogicalXor(y Operand) *Tensor { return Binary(OpLogicalXor, x, y) }

// LogicalXorInto writes [Tensor.LogicalXor] to result.
func (x *Tensor) LogicalXorInto(y Operand, result *Tensor) error {
	return BinaryInto(OpLogicalXor, x, y, result)
}

// BitwiseAnd returns x & y.
func (x *Tensor) BitwiseAnd(y Operand) *Tensor { return Binary(OpBitwiseAnd, x, y) }

// BitwiseAndInto writes [Tensor.BitwiseAnd] to result.
func (x *Tensor) BitwiseAndInto(y Operand, result *Tensor) error {
	return BinaryInto(OpBitwiseAnd, x, y, result)
}

// BitwiseOr returns x | y.
func (x *Tensor) BitwiseOr(y Operand) *Tensor { return Binary(OpBitwiseOr, x, y) }

// BitwiseOrInto writes [Tensor.BitwiseOr] to result.
func (x *Tensor) BitwiseOrInto(y Operand, result *Tensor) error {
	return BinaryInto(OpBitwiseOr, x, y, result)
}

// BitwiseXor returns x ^ y.
func (x *Tensor) BitwiseXor(y Operand) *Tensor { return Binary(OpBitwiseXor, x, y) }

// BitwiseXorInto writes [Tensor.BitwiseXor] to result.
func (x *Tensor) BitwiseXorInto(y Operand, result *Tensor) error {
	return BinaryInto(OpBitwiseXor, x, y, result)
}

// BitwiseLeftShift returns x << y.
func (x *Tensor) BitwiseLeftShift(y Operand) *Tensor { return Binary(OpBitwiseLeftShift, x, y) }

// BitwiseLeftShiftInto writes [Tensor.BitwiseLeftShift] to result.
func (x *Tensor) BitwiseLeftShiftInto(y Operand, result *Tensor) error {
	return BinaryInto(OpBitwiseLeftShift, x, y, result)
}

// BitwiseRightShift returns x >> y.
func (x *Tensor) BitwiseRightShift(y Operand) *Tensor { return Binary(OpBitwiseRightShift, x, y) }

// BitwiseRightShiftInto writes [Tensor.BitwiseRightShift] to result.
func (x *Tensor) BitwiseRightShiftInto(y Operand, result *Tensor) error {
	return BinaryInto(OpBitwiseRightShift, x, y, result)
}
