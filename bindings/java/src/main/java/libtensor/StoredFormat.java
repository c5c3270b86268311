package libtensor;

/**
 * The constants of docs/formats/stored-format.md. Elements are copied as they lie in memory, since
 * the jar loads on little-endian platforms only.
 */
final class StoredFormat {
  /** "TNSR", when written little-endian. */
  static final int MAGIC = 0x52534e54;

  static final byte VERSION = 1;
  static final byte DENSE = 0;
  static final byte SPARSE = 1;

  /** The magic number, version, kind, dtype and rank. */
  static final int PREFIX_BYTES = 8;

  private StoredFormat() {}
}
