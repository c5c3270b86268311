package libtensor;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/**
 * Loads the libraries that the jar carries. Each class loader unpacks its own copies, since the JVM
 * lets only one of them load any given file.
 */
final class NativeLibrary {
  /** Only glibc's wrappers need this beside them. The others have it linked in. */
  private static final String CORE = "libtensor.so";

  private static final String ONEDNN_MODULE = "libtensor_onednn.so";
  private static final String FOLDER_PROPERTY = "libtensor.tmpdir";

  private NativeLibrary() {}

  static void load() {
    Platform platform = Platform.current();
    if (!isInJar(platform)) {
      throw new UnsatisfiedLinkError(
          "this libtensor jar has no native libraries for "
              + platform
              + ", only for "
              + Platform.all().stream().filter(NativeLibrary::isInJar).toList());
    }
    String parent = System.getProperty(FOLDER_PROPERTY, System.getProperty("java.io.tmpdir"));
    try {
      loadThrough(PrivateFolder.createIn(loadable(Path.of(parent))), platform);
    } catch (IOException | InvalidPathException e) {
      throw failure(
          "cannot unpack libtensor into "
              + parent
              + " ("
              + e
              + "); name another folder with -D"
              + FOLDER_PROPERTY
              + "=FOLDER",
          e);
    } catch (IllegalCallerException e) {
      Module module = NativeLibrary.class.getModule();
      throw failure(
          "libtensor is denied native access; start Java with --enable-native-access="
              + (module.isNamed() ? module.getName() : "ALL-UNNAMED"),
          e);
    }
  }

  private static boolean isInJar(Platform platform) {
    return NativeLibrary.class.getResource(platform + "/" + platform.wrapper()) != null;
  }

  private static Error failure(String message, Throwable cause) {
    return (Error) new UnsatisfiedLinkError(message).initCause(cause);
  }

  /**
   * On Windows the JVM loads a library by its name in the system's code page, which may be unable
   * to spell the user's own name, and so the temporary folder's.
   */
  private static Path loadable(Path parent) throws IOException {
    if (!Platform.IS_WINDOWS) {
      return parent.toAbsolutePath();
    }
    Charset codePage = Charset.forName(System.getProperty("sun.jnu.encoding"));
    Path real = parent.toRealPath();
    if (codePage.newEncoder().canEncode(real.toString())) {
      return real;
    }
    String shared = System.getenv("ProgramData");
    if (shared == null || System.getProperty(FOLDER_PROPERTY) != null) {
      throw new IOException("Java loads no library from a folder whose name is not in " + codePage);
    }
    return Path.of(shared);
  }

  private static void loadThrough(PrivateFolder folder, Platform platform) throws IOException {
    try (folder) {
      for (String name : List.of(platform.wrapper(), CORE, ONEDNN_MODULE)) {
        try (InputStream content = NativeLibrary.class.getResourceAsStream(platform + "/" + name)) {
          if (content != null) {
            Files.copy(content, folder.resolve(name));
          }
        }
      }
      link(folder.resolve(platform.wrapper()));
      // The core loads the module only when a call needs it.
      folder.keepUntilExit(ONEDNN_MODULE);
    }
  }

  /** The system's own words for a noexec mount are "failed to map segment". */
  private static void link(Path library) throws IOException {
    try {
      System.load(library.toString());
    } catch (UnsatisfiedLinkError e) {
      if (library.toFile().setExecutable(true) && Files.isExecutable(library)) {
        throw e;
      }
      throw new IOException("the folder forbids execution, as a noexec mount does", e);
    }
  }
}
