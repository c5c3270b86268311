package libtensor;

/**
 * The elementwise calls. Those that write a tensor's results to another cross once and allocate
 * nothing. If an overlap needs more memory than there is, a {@link Call} tries to get some back.
 */
final class Elementwise {
  private Elementwise() {}

  static Tensor unary(int op, Resource x) {
    return Call.tensor(c -> Native.tsr_unary(c.context(), op, c.use(x)));
  }

  static Tensor unaryInto(int op, Resource x, Tensor result) {
    try (Handle context = Context.current().beginCall();
        Handle source = x.use();
        Handle target = result.use()) {
      Call.check(Native.tsr_unary_into(context.address, op, source.address, target.address));
    } catch (TensorException.OutOfMemory e) {
      Call.run(c -> Native.tsr_unary_into(c.context(), op, c.use(x), c.use(result)));
    }
    return result;
  }

  static Tensor binary(int op, Operand a, Operand b) {
    if (a instanceof Tensor x && b instanceof Scalar scalar) {
      return withScalar(op, x, scalar, 0);
    }
    if (a instanceof Scalar scalar && b instanceof Tensor x) {
      return withScalar(op, x, scalar, Native.TSR_SCALAR_FIRST);
    }
    return Call.tensor(c -> Native.tsr_binary(c.context(), op, c.operand(a), c.operand(b)));
  }

  static Tensor binaryInto(int op, Operand a, Operand b, Tensor result) {
    if (a instanceof Tensor x) {
      return b instanceof Scalar scalar
          ? withScalarInto(op, x, scalar, 0, result)
          : tensorsInto(op, x, (Tensor) b, result);
    }
    if (b instanceof Tensor x) {
      return withScalarInto(op, x, (Scalar) a, Native.TSR_SCALAR_FIRST, result);
    }
    return callInto(op, a, b, result);
  }

  private static Tensor callInto(int op, Operand a, Operand b, Tensor result) {
    return Call.into(
        result,
        c -> Native.tsr_binary_into(c.context(), op, c.operand(a), c.operand(b), c.use(result)));
  }

  private static Tensor tensorsInto(int op, Tensor a, Tensor b, Tensor result) {
    try (Handle context = Context.current().beginCall();
        Handle left = a.use();
        Handle right = b.use();
        Handle target = result.use()) {
      Call.check(
          Native.tsr_binary_into(context.address, op, left.address, right.address, target.address));
    } catch (TensorException.OutOfMemory e) {
      callInto(op, a, b, result);
    }
    return result;
  }

  private static Tensor withScalar(int op, Tensor x, Scalar scalar, int flags) {
    return Call.tensor(
        c ->
            Native.shim_binary_scalar(
                c.context(),
                op,
                c.use(x),
                scalar.dtype.code,
                scalar.lowWord,
                scalar.highWord,
                flags));
  }

  private static Tensor withScalarInto(int op, Tensor x, Scalar scalar, int flags, Tensor result) {
    try (Handle context = Context.current().beginCall();
        Handle source = x.use();
        Handle target = result.use()) {
      Call.check(
          Native.shim_binary_scalar_into(
              context.address,
              op,
              source.address,
              scalar.dtype.code,
              scalar.lowWord,
              scalar.highWord,
              flags,
              target.address));
    } catch (TensorException.OutOfMemory e) {
      callInto(op, flags == 0 ? x : scalar, flags == 0 ? scalar : x, result);
    }
    return result;
  }
}
