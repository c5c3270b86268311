package libtensor;

/**
 * A tensor or a number, with the arithmetic on pairs of elements. Operands broadcast and promote as
 * in NumPy 2. An {@code Into} form casts within a kind or to a higher one.
 */
public sealed interface Operand permits Tensor, Scalar {

  /** Returns, for each element a of this, a + b. */
  default Tensor add(Operand b) {
    return BinaryOp.ADD.apply(this, b);
  }

  /** Like {@link #add(Operand)}, with a real number. */
  default Tensor add(double b) {
    return add(Scalar.of(b));
  }

  /** Like {@link #add(Operand)}, with an integer. */
  default Tensor add(long b) {
    return add(Scalar.of(b));
  }

  /** Writes {@link #add(Operand)} to the result. */
  default Tensor addInto(Operand b, Tensor result) {
    return BinaryOp.ADD.applyInto(this, b, result);
  }

  /** Returns, for each element a of this, a - b. */
  default Tensor sub(Operand b) {
    return BinaryOp.SUBTRACT.apply(this, b);
  }

  /** Like {@link #sub(Operand)}, with a real number. */
  default Tensor sub(double b) {
    return sub(Scalar.of(b));
  }

  /** Like {@link #sub(Operand)}, with an integer. */
  default Tensor sub(long b) {
    return sub(Scalar.of(b));
  }

  /** Writes {@link #sub(Operand)} to the result. */
  default Tensor subInto(Operand b, Tensor result) {
    return BinaryOp.SUBTRACT.applyInto(this, b, result);
  }

  /** Returns, for each element a of this, a * b. */
  default Tensor mul(Operand b) {
    return BinaryOp.MULTIPLY.apply(this, b);
  }

  /** Like {@link #mul(Operand)}, with a real number. */
  default Tensor mul(double b) {
    return mul(Scalar.of(b));
  }

  /** Like {@link #mul(Operand)}, with an integer. */
  default Tensor mul(long b) {
    return mul(Scalar.of(b));
  }

  /** Writes {@link #mul(Operand)} to the result. */
  default Tensor mulInto(Operand b, Tensor result) {
    return BinaryOp.MULTIPLY.applyInto(this, b, result);
  }

  /** Returns, for each element a of this, the true quotient a / b. */
  default Tensor div(Operand b) {
    return BinaryOp.DIVIDE.apply(this, b);
  }

  /** Like {@link #div(Operand)}, with a real number. */
  default Tensor div(double b) {
    return div(Scalar.of(b));
  }

  /** Like {@link #div(Operand)}, with an integer. */
  default Tensor div(long b) {
    return div(Scalar.of(b));
  }

  /** Writes {@link #div(Operand)} to the result. */
  default Tensor divInto(Operand b, Tensor result) {
    return BinaryOp.DIVIDE.applyInto(this, b, result);
  }

  /** Returns, for each element a of this, a / b, rounded down. */
  default Tensor floorDivide(Operand b) {
    return BinaryOp.FLOOR_DIVIDE.apply(this, b);
  }

  /** Like {@link #floorDivide(Operand)}, with a real number. */
  default Tensor floorDivide(double b) {
    return floorDivide(Scalar.of(b));
  }

  /** Like {@link #floorDivide(Operand)}, with an integer. */
  default Tensor floorDivide(long b) {
    return floorDivide(Scalar.of(b));
  }

  /** Writes {@link #floorDivide(Operand)} to the result. */
  default Tensor floorDivideInto(Operand b, Tensor result) {
    return BinaryOp.FLOOR_DIVIDE.applyInto(this, b, result);
  }

  /** Returns, for each element a of this, the remainder of a / b, with the sign of b. */
  default Tensor remainder(Operand b) {
    return BinaryOp.REMAINDER.apply(this, b);
  }

  /** Like {@link #remainder(Operand)}, with a real number. */
  default Tensor remainder(double b) {
    return remainder(Scalar.of(b));
  }

  /** Like {@link #remainder(Operand)}, with an integer. */
  default Tensor remainder(long b) {
    return remainder(Scalar.of(b));
  }

  /** Writes {@link #remainder(Operand)} to the result. */
  default Tensor remainderInto(Operand b, Tensor result) {
    return BinaryOp.REMAINDER.applyInto(this, b, result);
  }

  /** Returns, for each element a of this, a to the power of b. */
  default Tensor pow(Operand b) {
    return BinaryOp.POW.apply(this, b);
  }

  /** Like {@link #pow(Operand)}, with a real number. */
  default Tensor pow(double b) {
    return pow(Scalar.of(b));
  }

  /** Like {@link #pow(Operand)}, with an integer. */
  default Tensor pow(long b) {
    return pow(Scalar.of(b));
  }

  /** Writes {@link #pow(Operand)} to the result. */
  default Tensor powInto(Operand b, Tensor result) {
    return BinaryOp.POW.applyInto(this, b, result);
  }

  /** Returns, for each element a of this, the greater of a and b. */
  default Tensor maximum(Operand b) {
    return BinaryOp.MAXIMUM.apply(this, b);
  }

  /** Like {@link #maximum(Operand)}, with a real number. */
  default Tensor maximum(double b) {
    return maximum(Scalar.of(b));
  }

  /** Like {@link #maximum(Operand)}, with an integer. */
  default Tensor maximum(long b) {
    return maximum(Scalar.of(b));
  }

  /** Writes {@link #maximum(Operand)} to the result. */
  default Tensor maximumInto(Operand b, Tensor result) {
    return BinaryOp.MAXIMUM.applyInto(this, b, result);
  }

  /** Returns, for each element a of this, the lesser of a and b. */
  default Tensor minimum(Operand b) {
    return BinaryOp.MINIMUM.apply(this, b);
  }

  /** Like {@link #minimum(Operand)}, with a real number. */
  default Tensor minimum(double b) {
    return minimum(Scalar.of(b));
  }

  /** Like {@link #minimum(Operand)}, with an integer. */
  default Tensor minimum(long b) {
    return minimum(Scalar.of(b));
  }

  /** Writes {@link #minimum(Operand)} to the result. */
  default Tensor minimumInto(Operand b, Tensor result) {
    return BinaryOp.MINIMUM.applyInto(this, b, result);
  }

  /** Returns, for each element a of this, the angle of the point with ordinate a and abscissa b. */
  default Tensor atan2(Operand b) {
    return BinaryOp.ATAN2.apply(this, b);
  }

  /** Like {@link #atan2(Operand)}, with a real number. */
  default Tensor atan2(double b) {
    return atan2(Scalar.of(b));
  }

  /** Like {@link #atan2(Operand)}, with an integer. */
  default Tensor atan2(long b) {
    return atan2(Scalar.of(b));
  }

  /** Writes {@link #atan2(Operand)} to the result. */
  default Tensor atan2Into(Operand b, Tensor result) {
    return BinaryOp.ATAN2.applyInto(this, b, result);
  }

  /** Returns, for each element a of this, the hypotenuse of a and b. */
  default Tensor hypot(Operand b) {
    return BinaryOp.HYPOT.apply(this, b);
  }

  /** Like {@link #hypot(Operand)}, with a real number. */
  default Tensor hypot(double b) {
    return hypot(Scalar.of(b));
  }

  /** Like {@link #hypot(Operand)}, with an integer. */
  default Tensor hypot(long b) {
    return hypot(Scalar.of(b));
  }

  /** Writes {@link #hypot(Operand)} to the result. */
  default Tensor hypotInto(Operand b, Tensor result) {
    return BinaryOp.HYPOT.applyInto(this, b, result);
  }

  /** Returns, for each element a of this, log(exp(a) + exp(b)), without overflow. */
  default Tensor logaddexp(Operand b) {
    return BinaryOp.LOGADDEXP.apply(this, b);
  }

  /** Like {@link #logaddexp(Operand)}, with a real number. */
  default Tensor logaddexp(double b) {
    return logaddexp(Scalar.of(b));
  }

  /** Like {@link #logaddexp(Operand)}, with an integer. */
  default Tensor logaddexp(long b) {
    return logaddexp(Scalar.of(b));
  }

  /** Writes {@link #logaddexp(Operand)} to the result. */
  default Tensor logaddexpInto(Operand b, Tensor result) {
    return BinaryOp.LOGADDEXP.applyInto(this, b, result);
  }

  /** Returns, for each element a of this, the magnitude of a with the sign of b. */
  default Tensor copysign(Operand b) {
    return BinaryOp.COPYSIGN.apply(this, b);
  }

  /** Like {@link #copysign(Operand)}, with a real number. */
  default Tensor copysign(double b) {
    return copysign(Scalar.of(b));
  }

  /** Like {@link #copysign(Operand)}, with an integer. */
  default Tensor copysign(long b) {
    return copysign(Scalar.of(b));
  }

  /** Writes {@link #copysign(Operand)} to the result. */
  default Tensor copysignInto(Operand b, Tensor result) {
    return BinaryOp.COPYSIGN.applyInto(this, b, result);
  }

  /** Returns, for each element a of this, the neighbour of a in the direction of b. */
  default Tensor nextafter(Operand b) {
    return BinaryOp.NEXTAFTER.apply(this, b);
  }

  /** Like {@link #nextafter(Operand)}, with a real number. */
  default Tensor nextafter(double b) {
    return nextafter(Scalar.of(b));
  }

  /** Like {@link #nextafter(Operand)}, with an integer. */
  default Tensor nextafter(long b) {
    return nextafter(Scalar.of(b));
  }

  /** Writes {@link #nextafter(Operand)} to the result. */
  default Tensor nextafterInto(Operand b, Tensor result) {
    return BinaryOp.NEXTAFTER.applyInto(this, b, result);
  }

  /** Returns, for each element a of this, the bits set in both a and b. */
  default Tensor bitwiseAnd(Operand b) {
    return BinaryOp.BITWISE_AND.apply(this, b);
  }

  /** Like {@link #bitwiseAnd(Operand)}, with an integer. */
  default Tensor bitwiseAnd(long b) {
    return bitwiseAnd(Scalar.of(b));
  }

  /** Writes {@link #bitwiseAnd(Operand)} to the result. */
  default Tensor bitwiseAndInto(Operand b, Tensor result) {
    return BinaryOp.BITWISE_AND.applyInto(this, b, result);
  }

  /** Returns, for each element a of this, the bits set in a or b. */
  default Tensor bitwiseOr(Operand b) {
    return BinaryOp.BITWISE_OR.apply(this, b);
  }

  /** Like {@link #bitwiseOr(Operand)}, with an integer. */
  default Tensor bitwiseOr(long b) {
    return bitwiseOr(Scalar.of(b));
  }

  /** Writes {@link #bitwiseOr(Operand)} to the result. */
  default Tensor bitwiseOrInto(Operand b, Tensor result) {
    return BinaryOp.BITWISE_OR.applyInto(this, b, result);
  }

  /** Returns, for each element a of this, the bits set in just one of a and b. */
  default Tensor bitwiseXor(Operand b) {
    return BinaryOp.BITWISE_XOR.apply(this, b);
  }

  /** Like {@link #bitwiseXor(Operand)}, with an integer. */
  default Tensor bitwiseXor(long b) {
    return bitwiseXor(Scalar.of(b));
  }

  /** Writes {@link #bitwiseXor(Operand)} to the result. */
  default Tensor bitwiseXorInto(Operand b, Tensor result) {
    return BinaryOp.BITWISE_XOR.applyInto(this, b, result);
  }

  /** Returns, for each element a of this, a shifted left by b bits. */
  default Tensor bitwiseLeftShift(Operand b) {
    return BinaryOp.BITWISE_LEFT_SHIFT.apply(this, b);
  }

  /** Like {@link #bitwiseLeftShift(Operand)}, with an integer. */
  default Tensor bitwiseLeftShift(long b) {
    return bitwiseLeftShift(Scalar.of(b));
  }

  /** Writes {@link #bitwiseLeftShift(Operand)} to the result. */
  default Tensor bitwiseLeftShiftInto(Operand b, Tensor result) {
    return BinaryOp.BITWISE_LEFT_SHIFT.applyInto(this, b, result);
  }

  /** Returns, for each element a of this, a shifted right by b bits. */
  default Tensor bitwiseRightShift(Operand b) {
    return BinaryOp.BITWISE_RIGHT_SHIFT.apply(this, b);
  }

  /** Like {@link #bitwiseRightShift(Operand)}, with an integer. */
  default Tensor bitwiseRightShift(long b) {
    return bitwiseRightShift(Scalar.of(b));
  }

  /** Writes {@link #bitwiseRightShift(Operand)} to the result. */
  default Tensor bitwiseRightShiftInto(Operand b, Tensor result) {
    return BinaryOp.BITWISE_RIGHT_SHIFT.applyInto(this, b, result);
  }
}
