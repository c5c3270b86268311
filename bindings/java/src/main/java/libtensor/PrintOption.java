package libtensor;

/** How {@link Tensor#format} shows a tensor. */
public enum PrintOption {
  /** As NumPy's {@code repr}, rather than its {@code str}. */
  REPR(Native.TSR_PRINT_REPR),
  /** With every element, however many. */
  ALL(Native.TSR_PRINT_ALL);

  final int code;

  PrintOption(int code) {
    this.code = code;
  }

  static int flags(PrintOption[] options) {
    int flags = 0;
    for (PrintOption option : options) {
      flags |= option.code;
    }
    return flags;
  }
}
