package libtensor;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** A file's name as the library takes it: bytes, ended by a zero. On Windows they are UTF-8. */
final class FileName {
  /** Java takes these for files. */
  private static final Pattern WINDOWS_PIPE = Pattern.compile("(?i)\\\\\\\\[^\\\\]+\\\\pipe\\\\");

  final byte[] bytes;

  private FileName(byte[] bytes) {
    this.bytes = bytes;
  }

  static FileName of(String path) {
    return new FileName(Utf8.encode(path));
  }

  /** On Unix a path's text depends on the locale, and may have lost bytes. Its URI has them all. */
  static FileName of(Path path) {
    if (path.getFileSystem() != FileSystems.getDefault()) {
      throw new UnsupportedOperationException(path.toUri() + " is not on the default file system");
    }
    if (Platform.IS_WINDOWS) {
      return of(path.toAbsolutePath().toString());
    }
    // The JVM's name for the working folder may have lost bytes too. Then the system's is right.
    if (path.isAbsolute() || Files.isDirectory(Path.of("").toAbsolutePath())) {
      return new FileName(unescape(path));
    }
    byte[] rooted = unescape(Path.of("/").resolve(path));
    return new FileName(Arrays.copyOfRange(rooted, 1, rooted.length));
  }

  /** Unlike a pipe, such a file can be read again. */
  boolean isRegularFile() {
    File file = new File(Utf8.decode(Arrays.copyOf(bytes, bytes.length - 1)));
    return !WINDOWS_PIPE.matcher(file.getPath()).lookingAt() && file.isFile();
  }

  private static byte[] unescape(Path path) {
    String escaped = path.toUri().getRawPath();
    // A folder's URI gains a slash.
    int end = escaped.length() - (escaped.endsWith("/") && escaped.length() > 1 ? 1 : 0);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int at = 0; at < end; ) {
      boolean isEscape = escaped.charAt(at) == '%';
      bytes.write(isEscape ? HexFormat.fromHexDigits(escaped, at + 1, at + 3) : escaped.charAt(at));
      at += isEscape ? 3 : 1;
    }
    bytes.write(0);
    return bytes.toByteArray();
  }
}
