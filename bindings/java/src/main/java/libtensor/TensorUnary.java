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

  /** Returns the absolute value of each element. */
  public Tensor abs() {
    return Elementwise.unary(Native.TSR_ABS, this);
  }

  /** Writes {@link #abs} to the result. */
  public Tensor absInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_ABS, this, result);
  }

  /** Returns the square root of each element. */
  public Tensor sqrt() {
    return Elementwise.unary(Native.TSR_SQRT, this);
  }

  /** Writes {@link #sqrt} to the result. */
  public Tensor sqrtInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_SQRT, this, result);
  }

  /** Returns the complex conjugate of each element. */
  public Tensor conj() {
    return Elementwise.unary(Native.TSR_CONJ, this);
  }

  /** Writes {@link #conj} to the result. */
  public Tensor conjInto(Tensor result) {
    return Elementwise.unaryInto(Native.TSR_CONJ, this, result);
  }
}
