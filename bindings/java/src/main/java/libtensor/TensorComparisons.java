package libtensor;

/** A tensor's comparisons, logic and bounds. */
abstract class TensorComparisons extends TensorUnary {
  TensorComparisons(long address, Facts facts, Footprint footprint) {
    super(address, facts, footprint);
  }

  /** Returns, for each element a of this, whether a equals b. */
  public Tensor equal(Operand b) {
    return BinaryOp.EQUAL.apply((Tensor) this, b);
  }

  /** Like {@link #equal(Operand)}, with a real number. */
  public Tensor equal(double b) {
    return equal(Scalar.of(b));
  }

  /** Like {@link #equal(Operand)}, with an integer. */
  public Tensor equal(long b) {
    return equal(Scalar.of(b));
  }

  /** Writes {@link #equal(Operand)} to the result. */
  public Tensor equalInto(Operand b, Tensor result) {
    return BinaryOp.EQUAL.applyInto((Tensor) this, b, result);
  }

  /** Returns, for each element a of this, whether a differs from b. */
  public Tensor notEqual(Operand b) {
    return BinaryOp.NOT_EQUAL.apply((Tensor) this, b);
  }

  /** Like {@link #notEqual(Operand)}, with a real number. */
  public Tensor notEqual(double b) {
    return notEqual(Scalar.of(b));
  }

  /** Like {@link #notEqual(Operand)}, with an integer. */
  public Tensor notEqual(long b) {
    return notEqual(Scalar.of(b));
  }

  /** Writes {@link #notEqual(Operand)} to the result. */
  public Tensor notEqualInto(Operand b, Tensor result) {
    return BinaryOp.NOT_EQUAL.applyInto((Tensor) this, b, result);
  }

  /** Returns, for each element a of this, whether a is less than b. */
  public Tensor less(Operand b) {
    return BinaryOp.LESS.apply((Tensor) this, b);
  }

  /** Like {@link #less(Operand)}, with a real number. */
  public Tensor less(double b) {
    return less(Scalar.of(b));
  }

  /** Like {@link #less(Operand)}, with an integer. */
  public Tensor less(long b) {
    return less(Scalar.of(b));
  }

  /** Writes {@link #less(Operand)} to the result. */
  public Tensor lessInto(Operand b, Tensor result) {
    return BinaryOp.LESS.applyInto((Tensor) this, b, result);
  }

  /** Returns, for each element a of this, whether a is at most b. */
  public Tensor lessEqual(Operand b) {
    return BinaryOp.LESS_EQUAL.apply((Tensor) this, b);
  }

  /** Like {@link #lessEqual(Operand)}, with a real number. */
  public Tensor lessEqual(double b) {
    return lessEqual(Scalar.of(b));
  }

  /** Like {@link #lessEqual(Operand)}, with an integer. */
  public Tensor lessEqual(long b) {
    return lessEqual(Scalar.of(b));
  }

  /** Writes {@link #lessEqual(Operand)} to the result. */
  public Tensor lessEqualInto(Operand b, Tensor result) {
    return BinaryOp.LESS_EQUAL.applyInto((Tensor) this, b, result);
  }

  /** Returns, for each element a of this, whether a is greater than b. */
  public Tensor greater(Operand b) {
    return BinaryOp.GREATER.apply((Tensor) this, b);
  }

  /** Like {@link #greater(Operand)}, with a real number. */
  public Tensor greater(double b) {
    return greater(Scalar.of(b));
  }

  /** Like {@link #greater(Operand)}, with an integer. */
  public Tensor greater(long b) {
    return greater(Scalar.of(b));
  }

  /** Writes {@link #greater(Operand)} to the result. */
  public Tensor greaterInto(Operand b, Tensor result) {
    return BinaryOp.GREATER.applyInto((Tensor) this, b, result);
  }

  /** Returns, for each element a of this, whether a is at least b. */
  public Tensor greaterEqual(Operand b) {
    return BinaryOp.GREATER_EQUAL.apply((Tensor) this, b);
  }

  /** Like {@link #greaterEqual(Operand)}, with a real number. */
  public Tensor greaterEqual(double b) {
    return greaterEqual(Scalar.of(b));
  }

  /** Like {@link #greaterEqual(Operand)}, with an integer. */
  public Tensor greaterEqual(long b) {
    return greaterEqual(Scalar.of(b));
  }

  /** Writes {@link #greaterEqual(Operand)} to the result. */
  public Tensor greaterEqualInto(Operand b, Tensor result) {
    return BinaryOp.GREATER_EQUAL.applyInto((Tensor) this, b, result);
  }

  /** Returns, for each element a of this, whether both a and b are true. */
  public Tensor logicalAnd(Operand b) {
    return BinaryOp.LOGICAL_AND.apply((Tensor) this, b);
  }

  /** Writes {@link #logicalAnd(Operand)} to the result. */
  public Tensor logicalAndInto(Operand b, Tensor result) {
    return BinaryOp.LOGICAL_AND.applyInto((Tensor) this, b, result);
  }

  /** Returns, for each element a of this, whether a or b is true. */
  public Tensor logicalOr(Operand b) {
    return BinaryOp.LOGICAL_OR.apply((Tensor) this, b);
  }

  /** Writes {@link #logicalOr(Operand)} to the result. */
  public Tensor logicalOrInto(Operand b, Tensor result) {
    return BinaryOp.LOGICAL_OR.applyInto((Tensor) this, b, result);
  }

  /** Returns, for each element a of this, whether just one of a and b is true. */
  public Tensor logicalXor(Operand b) {
    return BinaryOp.LOGICAL_XOR.apply((Tensor) this, b);
  }

  /** Writes {@link #logicalXor(Operand)} to the result. */
  public Tensor logicalXorInto(Operand b, Tensor result) {
    return BinaryOp.LOGICAL_XOR.applyInto((Tensor) this, b, result);
  }

  /** Returns each element moved to within the bounds. A null bound is no bound. */
  public Tensor clip(Operand low, Operand high) {
    return Call.tensor(
        c -> Native.tsr_clip(c.context(), c.use(this), c.optional(low), c.optional(high)));
  }

  /** Like {@link #clip(Operand, Operand)}, with a real number for each bound. */
  public Tensor clip(double low, double high) {
    return clip(Scalar.of(low), Scalar.of(high));
  }

  /** Like {@link #clip(Operand, Operand)}, with an integer for each bound. */
  public Tensor clip(long low, long high) {
    return clip(Scalar.of(low), Scalar.of(high));
  }

  /** Writes {@link #clip(Operand, Operand)} to the result. */
  public Tensor clipInto(Operand low, Operand high, Tensor result) {
    return Call.into(
        result,
        c ->
            Native.tsr_clip_into(
                c.context(), c.use(this), c.optional(low), c.optional(high), c.use(result)));
  }
}
