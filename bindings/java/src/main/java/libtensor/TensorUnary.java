package libtensor;

/** A tensor's operations on single elements. */
abstract class TensorUnary extends TensorViews {
  TensorUnary(long address, Facts facts, Footprint footprint) {
    super(address, facts, footprint);
  }

  /** Returns the negative of each element. */
  public Tensor negative() {
    return Elementwise.unary(Native.TSR_NEGATIVE, this);
  }

  /** Writes {@link #negative} to the result. */
  public Tensor negativeInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_NEGATIVE, this, result);
  }

  /** Returns each number as it is. */
  public Tensor positive() {
    return Elementwise.unary(Native.TSR_POSITIVE, this);
  }

  /** Writes {@link #positive} to the result. */
  public Tensor positiveInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_POSITIVE, this, result);
  }

  /** Returns the absolute value of each element. */
  public Tensor abs() {
    return Elementwise.unary(Native.TSR_ABS, this);
  }

  /** Writes {@link #abs} to the result. */
  public Tensor absInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_ABS, this, result);
  }

  /** Returns the sign of each element, as -1, 0 or 1; of a complex one, its direction. */
  public Tensor sign() {
    return Elementwise.unary(Native.TSR_SIGN, this);
  }

  /** Writes {@link #sign} to the result. */
  public Tensor signInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_SIGN, this, result);
  }

  /** Returns the square of each element. */
  public Tensor square() {
    return Elementwise.unary(Native.TSR_SQUARE, this);
  }

  /** Writes {@link #square} to the result. */
  public Tensor squareInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_SQUARE, this, result);
  }

  /** Returns the square root of each element. */
  public Tensor sqrt() {
    return Elementwise.unary(Native.TSR_SQRT, this);
  }

  /** Writes {@link #sqrt} to the result. */
  public Tensor sqrtInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_SQRT, this, result);
  }

  /** Returns the reciprocal of each element. */
  public Tensor reciprocal() {
    return Elementwise.unary(Native.TSR_RECIPROCAL, this);
  }

  /** Writes {@link #reciprocal} to the result. */
  public Tensor reciprocalInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_RECIPROCAL, this, result);
  }

  /** Returns the complex conjugate of each element. */
  public Tensor conj() {
    return Elementwise.unary(Native.TSR_CONJ, this);
  }

  /** Writes {@link #conj} to the result. */
  public Tensor conjInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_CONJ, this, result);
  }

  /** Returns the phase of each element, in radians. */
  public Tensor angle() {
    return Elementwise.unary(Native.TSR_ANGLE, this);
  }

  /** Writes {@link #angle} to the result. */
  public Tensor angleInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_ANGLE, this, result);
  }

  /** Returns each element rounded up. */
  public Tensor ceil() {
    return Elementwise.unary(Native.TSR_CEIL, this);
  }

  /** Writes {@link #ceil} to the result. */
  public Tensor ceilInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_CEIL, this, result);
  }

  /** Returns each element rounded down. */
  public Tensor floor() {
    return Elementwise.unary(Native.TSR_FLOOR, this);
  }

  /** Writes {@link #floor} to the result. */
  public Tensor floorInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_FLOOR, this, result);
  }

  /** Returns each element rounded towards zero. */
  public Tensor trunc() {
    return Elementwise.unary(Native.TSR_TRUNC, this);
  }

  /** Writes {@link #trunc} to the result. */
  public Tensor truncInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_TRUNC, this, result);
  }

  /** Returns each element rounded to the nearest integer, with halves going to the even one. */
  public Tensor round() {
    return Elementwise.unary(Native.TSR_ROUND, this);
  }

  /** Writes {@link #round} to the result. */
  public Tensor roundInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_ROUND, this, result);
  }

  /** Returns e to the power of each element. */
  public Tensor exp() {
    return Elementwise.unary(Native.TSR_EXP, this);
  }

  /** Writes {@link #exp} to the result. */
  public Tensor expInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_EXP, this, result);
  }

  /** Returns exp(x) - 1 for each element, accurately near 0. */
  public Tensor expm1() {
    return Elementwise.unary(Native.TSR_EXPM1, this);
  }

  /** Writes {@link #expm1} to the result. */
  public Tensor expm1Into(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_EXPM1, this, result);
  }

  /** Returns the natural logarithm of each element. */
  public Tensor log() {
    return Elementwise.unary(Native.TSR_LOG, this);
  }

  /** Writes {@link #log} to the result. */
  public Tensor logInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_LOG, this, result);
  }

  /** Returns log(1 + x) for each element, accurately near 0. */
  public Tensor log1p() {
    return Elementwise.unary(Native.TSR_LOG1P, this);
  }

  /** Writes {@link #log1p} to the result. */
  public Tensor log1pInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_LOG1P, this, result);
  }

  /** Returns the base-2 logarithm of each element. */
  public Tensor log2() {
    return Elementwise.unary(Native.TSR_LOG2, this);
  }

  /** Writes {@link #log2} to the result. */
  public Tensor log2Into(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_LOG2, this, result);
  }

  /** Returns the base-10 logarithm of each element. */
  public Tensor log10() {
    return Elementwise.unary(Native.TSR_LOG10, this);
  }

  /** Writes {@link #log10} to the result. */
  public Tensor log10Into(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_LOG10, this, result);
  }

  /** Returns the sine of each element. */
  public Tensor sin() {
    return Elementwise.unary(Native.TSR_SIN, this);
  }

  /** Writes {@link #sin} to the result. */
  public Tensor sinInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_SIN, this, result);
  }

  /** Returns the cosine of each element. */
  public Tensor cos() {
    return Elementwise.unary(Native.TSR_COS, this);
  }

  /** Writes {@link #cos} to the result. */
  public Tensor cosInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_COS, this, result);
  }

  /** Returns the tangent of each element. */
  public Tensor tan() {
    return Elementwise.unary(Native.TSR_TAN, this);
  }

  /** Writes {@link #tan} to the result. */
  public Tensor tanInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_TAN, this, result);
  }

  /** Returns the inverse sine of each element. */
  public Tensor asin() {
    return Elementwise.unary(Native.TSR_ASIN, this);
  }

  /** Writes {@link #asin} to the result. */
  public Tensor asinInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_ASIN, this, result);
  }

  /** Returns the inverse cosine of each element. */
  public Tensor acos() {
    return Elementwise.unary(Native.TSR_ACOS, this);
  }

  /** Writes {@link #acos} to the result. */
  public Tensor acosInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_ACOS, this, result);
  }

  /** Returns the inverse tangent of each element. */
  public Tensor atan() {
    return Elementwise.unary(Native.TSR_ATAN, this);
  }

  /** Writes {@link #atan} to the result. */
  public Tensor atanInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_ATAN, this, result);
  }

  /** Returns the hyperbolic sine of each element. */
  public Tensor sinh() {
    return Elementwise.unary(Native.TSR_SINH, this);
  }

  /** Writes {@link #sinh} to the result. */
  public Tensor sinhInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_SINH, this, result);
  }

  /** Returns the hyperbolic cosine of each element. */
  public Tensor cosh() {
    return Elementwise.unary(Native.TSR_COSH, this);
  }

  /** Writes {@link #cosh} to the result. */
  public Tensor coshInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_COSH, this, result);
  }

  /** Returns the hyperbolic tangent of each element. */
  public Tensor tanh() {
    return Elementwise.unary(Native.TSR_TANH, this);
  }

  /** Writes {@link #tanh} to the result. */
  public Tensor tanhInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_TANH, this, result);
  }

  /** Returns the inverse hyperbolic sine of each element. */
  public Tensor asinh() {
    return Elementwise.unary(Native.TSR_ASINH, this);
  }

  /** Writes {@link #asinh} to the result. */
  public Tensor asinhInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_ASINH, this, result);
  }

  /** Returns the inverse hyperbolic cosine of each element. */
  public Tensor acosh() {
    return Elementwise.unary(Native.TSR_ACOSH, this);
  }

  /** Writes {@link #acosh} to the result. */
  public Tensor acoshInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_ACOSH, this, result);
  }

  /** Returns the inverse hyperbolic tangent of each element. */
  public Tensor atanh() {
    return Elementwise.unary(Native.TSR_ATANH, this);
  }

  /** Writes {@link #atanh} to the result. */
  public Tensor atanhInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_ATANH, this, result);
  }

  /** Returns the error function of each element. */
  public Tensor erf() {
    return Elementwise.unary(Native.TSR_ERF, this);
  }

  /** Writes {@link #erf} to the result. */
  public Tensor erfInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_ERF, this, result);
  }

  /** Returns 1 / (1 + exp(-x)) for each element. */
  public Tensor sigmoid() {
    return Elementwise.unary(Native.TSR_SIGMOID, this);
  }

  /** Writes {@link #sigmoid} to the result. */
  public Tensor sigmoidInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_SIGMOID, this, result);
  }

  /** Returns whether each element is neither infinite nor NaN. */
  public Tensor isFinite() {
    return Elementwise.unary(Native.TSR_ISFINITE, this);
  }

  /** Writes {@link #isFinite} to the result. */
  public Tensor isFiniteInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_ISFINITE, this, result);
  }

  /** Returns whether each element is infinite. */
  public Tensor isInf() {
    return Elementwise.unary(Native.TSR_ISINF, this);
  }

  /** Writes {@link #isInf} to the result. */
  public Tensor isInfInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_ISINF, this, result);
  }

  /** Returns whether each element is NaN. */
  public Tensor isNaN() {
    return Elementwise.unary(Native.TSR_ISNAN, this);
  }

  /** Writes {@link #isNaN} to the result. */
  public Tensor isNaNInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_ISNAN, this, result);
  }

  /** Returns whether each element has its sign bit set. */
  public Tensor signbit() {
    return Elementwise.unary(Native.TSR_SIGNBIT, this);
  }

  /** Writes {@link #signbit} to the result. */
  public Tensor signbitInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_SIGNBIT, this, result);
  }

  /** Returns whether each element is false or zero. */
  public Tensor logicalNot() {
    return Elementwise.unary(Native.TSR_LOGICAL_NOT, this);
  }

  /** Writes {@link #logicalNot} to the result. */
  public Tensor logicalNotInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_LOGICAL_NOT, this, result);
  }

  /** Returns each element with its bits flipped. */
  public Tensor bitwiseInvert() {
    return Elementwise.unary(Native.TSR_BITWISE_INVERT, this);
  }

  /** Writes {@link #bitwiseInvert} to the result. */
  public Tensor bitwiseInvertInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_BITWISE_INVERT, this, result);
  }
}
