package libtensor;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Text as the library takes and gives it. */
final class Utf8 {
  private Utf8() {}

  /** The bytes of the text, ended by a zero. */
  static byte[] encode(String text) {
    if (text.indexOf('\0') >= 0 || !StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
      throw new TensorException.InvalidArgument(
          "\"" + text.replace("\0", "\\0") + "\" holds a zero character or half a surrogate pair");
    }
    return (text + '\0').getBytes(StandardCharsets.UTF_8);
  }

  /** A list of names as the shims take it, which the caller closes. */
  static Tensor pack(List<String> names) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    names.forEach(name -> bytes.writeBytes(encode(name)));
    return Tensor.of(DType.UINT8, bytes.toByteArray());
  }

  static String decode(byte[] bytes) {
    return new String(bytes, StandardCharsets.UTF_8);
  }
}
