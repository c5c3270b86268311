package libtensor;

/**
 * A tensor or a number, with the operations on pairs of elements. Operands broadcast and promote as
 * in NumPy 2. An {@code Into} form casts within a kind or to a higher one.
 */
public sealed interface Operand permits Tensor, Scalar {

  /** Returns the sum of each pair of elements. */
  default Tensor add(Operand other) {
    return Elementwise.binary(BinaryOp.ADD, this, other);
  }

  /** Returns the sum of each element and a real number. */
  default Tensor add(double other) {
    return add(Scalar.of(other));
  }

  /** Returns the sum of each element and an integer. */
  default Tensor add(long other) {
    return add(Scalar.of(other));
  }

  /** Writes {@link #add(Operand)} to the result. */
  default Tensor addInto(Operand other, Tensor result) {
    return Elementwise.binaryInto(BinaryOp.ADD, this, other, result);
  }

  /** Returns the difference of each pair of elements. */
  default Tensor sub(Operand other) {
    return Elementwise.binary(BinaryOp.SUBTRACT, this, other);
  }

  /** Returns the difference of each element and a real number. */
  default Tensor sub(double other) {
    return sub(Scalar.of(other));
  }

  /** Returns the difference of each element and an integer. */
  default Tensor sub(long other) {
    return sub(Scalar.of(other));
  }

  /** Writes {@link #sub(Operand)} to the result. */
  default Tensor subInto(Operand other, Tensor result) {
    return Elementwise.binaryInto(BinaryOp.SUBTRACT, this, other, result);
  }

  /** Returns the product of each pair of elements. */
  default Tensor mul(Operand other) {
    return Elementwise.binary(BinaryOp.MULTIPLY, this, other);
  }

  /** Returns the product of each element and a real number. */
  default Tensor mul(double other) {
    return mul(Scalar.of(other));
  }

  /** Returns the product of each element and an integer. */
  default Tensor mul(long other) {
    return mul(Scalar.of(other));
  }

  /** Writes {@link #mul(Operand)} to the result. */
  default Tensor mulInto(Operand other, Tensor result) {
    return Elementwise.binaryInto(BinaryOp.MULTIPLY, this, other, result);
  }

  /** Returns the true quotient of each pair of elements. */
  default Tensor div(Operand other) {
    return Elementwise.binary(BinaryOp.DIVIDE, this, other);
  }

  /** Returns the true quotient of each element and a real number. */
  default Tensor div(double other) {
    return div(Scalar.of(other));
  }

  /** Returns the true quotient of each element and an integer. */
  default Tensor div(long other) {
    return div(Scalar.of(other));
  }

  /** Writes {@link #div(Operand)} to the result. */
  default Tensor divInto(Operand other, Tensor result) {
    return Elementwise.binaryInto(BinaryOp.DIVIDE, this, other, result);
  }

  /** Returns the greater of each pair of elements. */
  default Tensor maximum(Operand other) {
    return Elementwise.binary(BinaryOp.MAXIMUM, this, other);
  }

  /** Returns the greater of each element and a real number. */
  default Tensor maximum(double other) {
    return maximum(Scalar.of(other));
  }

  /** Returns the greater of each element and an integer. */
  default Tensor maximum(long other) {
    return maximum(Scalar.of(other));
  }

  /** Writes {@link #maximum(Operand)} to the result. */
  default Tensor maximumInto(Operand other, Tensor result) {
    return Elementwise.binaryInto(BinaryOp.MAXIMUM, this, other, result);
  }

  /** Returns the lesser of each pair of elements. */
  default Tensor minimum(Operand other) {
    return Elementwise.binary(BinaryOp.MINIMUM, this, other);
  }

  /** Returns the lesser of each element and a real number. */
  default Tensor minimum(double other) {
    return minimum(Scalar.of(other));
  }

  /** Returns the lesser of each element and an integer. */
  default Tensor minimum(long other) {
    return minimum(Scalar.of(other));
  }

  /** Writes {@link #minimum(Operand)} to the result. */
  default Tensor minimumInto(Operand other, Tensor result) {
    return Elementwise.binaryInto(BinaryOp.MINIMUM, this, other, result);
  }
}
