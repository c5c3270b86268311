package libtensor;

import java.nio.file.Path;

/** NumPy's .npy files. Names reach the system as UTF-8, whatever the locale. */
public final class Npy {
  private Npy() {}

  /** Reads a file of format version 1, 2 or 3, in either byte order and axis order. */
  public static Tensor load(String path) {
    return Call.tensor(c -> Native.tsr_load_npy(c.context(), path));
  }

  /** Reads a file of the default file system. */
  public static Tensor load(Path path) {
    return load(path.toFile().getPath());
  }

  /** Writes a file. A save that fails leaves the old file whole. */
  public static void save(String path, Tensor x) {
    Call.run(c -> Native.tsr_save_npy(c.context(), path, c.use(x)));
  }

  /** Writes a file of the default file system. */
  public static void save(Path path, Tensor x) {
    save(path.toFile().getPath(), x);
  }
}
