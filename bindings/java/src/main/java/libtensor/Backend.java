package libtensor;

/**
 * What computes an operation. Elementwise results have the same bits with every choice; matrix
 * products round differently.
 */
public enum Backend {
  /** oneDNN for large calls of the shapes that it runs well. */
  AUTOMATIC(Native.TSR_BACKEND_AUTOMATIC),
  /** The library's own kernels; oneDNN is never loaded. */
  BUILT_IN(Native.TSR_BACKEND_BUILT_IN),
  /** oneDNN, at any size, for every call that it gets right. */
  ONEDNN(Native.TSR_BACKEND_ONEDNN);

  final int code;

  Backend(int code) {
    this.code = code;
  }
}
