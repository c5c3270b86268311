package libtensor;

/** The elementwise calls. Those that write to a result cross once and allocate nothing. */
final class Elementwise {
  private Elementwise() {}

  static Tensor unary(int op, Resource x) {
    return Call.tensor(c -> Native.tsr_unary(c.context(), op, c.use(x)));
  }

  static Tensor unaryInto(int op, Resource x, Tensor result) {
    try (Handle context = Context.current().use();
        Handle source = x.use();
        Handle target = result.use()) {
      Call.check(Native.tsr_unary_into(context.address, op, source.address, target.address));
    }
    return result;
  }

  static Tensor binary(BinaryOp op, Operand a, Operand b) {
    if (b instanceof Scalar scalar) {
      if (a instanceof Scalar first) {
        try (Tensor x = first.toTensor()) {
          return withScalar(op, x, scalar, 0);
        }
      }
      return withScalar(op, (Tensor) a, scalar, 0);
    }
    if (a instanceof Scalar scalar) {
      return withScalar(op, (Tensor) b, scalar, Native.TSR_SCALAR_FIRST);
    }
    return Call.tensor(
        c -> Native.tsr_binary(c.context(), op.code, c.use((Tensor) a), c.use((Tensor) b)));
  }

  static Tensor binaryInto(BinaryOp op, Operand a, Operand b, Tensor result) {
    if (b instanceof Scalar scalar) {
      if (a instanceof Scalar first) {
        try (Tensor x = first.toTensor()) {
          return withScalarInto(op, x, scalar, 0, result);
        }
      }
      return withScalarInto(op, (Tensor) a, scalar, 0, result);
    }
    if (a instanceof Scalar scalar) {
      return withScalarInto(op, (Tensor) b, scalar, Native.TSR_SCALAR_FIRST, result);
    }
    return tensorsInto(op, (Tensor) a, (Tensor) b, result);
  }

  private static Tensor tensorsInto(BinaryOp op, Tensor a, Tensor b, Tensor result) {
    try (Handle context = Context.current().use();
        Handle left = a.use();
        Handle right = b.use();
        Handle target = result.use()) {
      Call.check(
          Native.tsr_binary_into(
              context.address, op.code, left.address, right.address, target.address));
    }
    return result;
  }

  private static Tensor withScalar(BinaryOp op, Tensor x, Scalar scalar, int flags) {
    return Call.tensor(
        c ->
            Native.shim_binary_scalar(
                c.context(),
                op.code,
                c.use(x),
                scalar.dtype.code,
                scalar.lowWord,
                scalar.highWord,
                flags));
  }

  private static Tensor withScalarInto(
      BinaryOp op, Tensor x, Scalar scalar, int flags, Tensor result) {
    try (Handle context = Context.current().use();
        Handle source = x.use();
        Handle target = result.use()) {
      Call.check(
          Native.shim_binary_scalar_into(
              context.address,
              op.code,
              source.address,
              scalar.dtype.code,
              scalar.lowWord,
              scalar.highWord,
              flags,
              target.address));
    }
    return result;
  }
}
