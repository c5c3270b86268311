package tensor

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

// FloorDivide returns x / y, rounded down.
func (x *Tensor) FloorDivide(y Operand) *Tensor { return Binary(OpFloorDivide, x, y) }

// FloorDivideInto writes [Tensor.FloorDivide] to result.
func (x *Tensor) FloorDivideInto(y Operand, result *Tensor) error {
	return BinaryInto(OpFloorDivide, x, y, result)
}

// Remainder returns what [Tensor.FloorDivide] leaves, which has the sign of y.
func (x *Tensor) Remainder(y Operand) *Tensor { return Binary(OpRemainder, x, y) }

// RemainderInto writes [Tensor.Remainder] to result.
func (x *Tensor) RemainderInto(y Operand, result *Tensor) error {
	return BinaryInto(OpRemainder, x, y, result)
}

// Pow returns x to the power of y.
func (x *Tensor) Pow(y Operand) *Tensor { return Binary(OpPow, x, y) }

// PowInto writes [Tensor.Pow] to result.
func (x *Tensor) PowInto(y Operand, result *Tensor) error { return BinaryInto(OpPow, x, y, result) }

// Atan2 returns the angle of the point whose ordinate is x and whose abscissa is y.
func (x *Tensor) Atan2(y Operand) *Tensor { return Binary(OpAtan2, x, y) }

// Atan2Into writes [Tensor.Atan2] to result.
func (x *Tensor) Atan2Into(y Operand, result *Tensor) error {
	return BinaryInto(OpAtan2, x, y, result)
}

// Hypot returns sqrt(x*x + y*y), without needless overflow or underflow.
func (x *Tensor) Hypot(y Operand) *Tensor { return Binary(OpHypot, x, y) }

// HypotInto writes [Tensor.Hypot] to result.
func (x *Tensor) HypotInto(y Operand, result *Tensor) error {
	return BinaryInto(OpHypot, x, y, result)
}

// Logaddexp returns log(exp(x) + exp(y)), without needless overflow or underflow.
func (x *Tensor) Logaddexp(y Operand) *Tensor { return Binary(OpLogaddexp, x, y) }

// LogaddexpInto writes [Tensor.Logaddexp] to result.
func (x *Tensor) LogaddexpInto(y Operand, result *Tensor) error {
	return BinaryInto(OpLogaddexp, x, y, result)
}

// Copysign returns the magnitudes of x with the signs of y.
func (x *Tensor) Copysign(y Operand) *Tensor { return Binary(OpCopysign, x, y) }

// CopysignInto writes [Tensor.Copysign] to result.
func (x *Tensor) CopysignInto(y Operand, result *Tensor) error {
	return BinaryInto(OpCopysign, x, y, result)
}

// Nextafter returns the next float after x in the direction of y.
func (x *Tensor) Nextafter(y Operand) *Tensor { return Binary(OpNextafter, x, y) }

// NextafterInto writes [Tensor.Nextafter] to result.
func (x *Tensor) NextafterInto(y Operand, result *Tensor) error {
	return BinaryInto(OpNextafter, x, y, result)
}
