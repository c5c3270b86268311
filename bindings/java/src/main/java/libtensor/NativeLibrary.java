package libtensor;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Loads the libraries that the jar carries. Each class loader unpacks its own copies into a private
 * folder, since the JVM lets only one of them load any given file.
 */
final class NativeLibrary {
  private static final String WRAPPER = "libtensor_jni.so";
  private static final String CORE = "libtensor.so";
  private static final String ONEDNN_MODULE = "libtensor_onednn.so";
  private static final List<String> FILES = List.of(WRAPPER, CORE, ONEDNN_MODULE);
  private static final String PREFIX = "libtensor-java-";
  private static final Pattern FOLDER = Pattern.compile(PREFIX + "(\\d{1,18})-.*");

  /** A JVM in another container looks dead from here, so it gets this long to finish loading. */
  private static final Duration GRACE = Duration.ofMinutes(1);

  private NativeLibrary() {}

  static void load() {
    String platform = platform();
    if (NativeLibrary.class.getResource(platform + "/" + WRAPPER) == null) {
      throw new UnsatisfiedLinkError(
          "this libtensor jar has no native libraries for "
              + platform
              + "; build it on the machine's own platform, which must be Linux on x86-64 or Arm64");
    }
    try {
      Path folder =
          Files.createTempDirectory(PREFIX + ProcessHandle.current().pid() + "-").toAbsolutePath();
      loadThrough(folder, platform);
      removeAbandonedFolders(folder);
    } catch (IOException e) {
      throw (Error)
          new UnsatisfiedLinkError("cannot unpack libtensor into java.io.tmpdir: " + e)
              .initCause(e);
    }
  }

  private static String platform() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    return system + "-" + System.getProperty("os.arch").replace("amd64", "x86_64");
  }

  private static void loadThrough(Path folder, String platform) throws IOException {
    try {
      for (String name : FILES) {
        try (InputStream content = NativeLibrary.class.getResourceAsStream(platform + "/" + name)) {
          if (content != null) {
            Files.copy(content, folder.resolve(name));
          }
        }
      }
      System.load(folder.resolve(WRAPPER).toString());
    } finally {
      Files.deleteIfExists(folder.resolve(WRAPPER));
      Files.deleteIfExists(folder.resolve(CORE));
      removeAtExit(folder);
    }
  }

  /** The oneDNN module must stay until then: the core loads it only when a call needs it. */
  private static void removeAtExit(Path folder) {
    try {
      folder.toFile().deleteOnExit();
      folder.resolve(ONEDNN_MODULE).toFile().deleteOnExit();
    } catch (IllegalStateException | LinkageError alreadyExiting) {
      remove(folder);
    }
  }

  /** Removes what this user's killed JVMs left behind. */
  private static void removeAbandonedFolders(Path ours) {
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(ours.getParent(), PREFIX + "*")) {
      for (Path folder : folders) {
        if (isAbandoned(folder, ours)) {
          remove(folder);
        }
      }
    } catch (IOException | java.nio.file.DirectoryIteratorException e) {
      // Another JVM is tidying too. The next one to start finishes the job.
    }
  }

  private static boolean isAbandoned(Path folder, Path ours) throws IOException {
    Matcher name = FOLDER.matcher(folder.getFileName().toString());
    return name.matches()
        && ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty()
        && Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
        && Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(ours))
        && Files.getLastModifiedTime(folder).toInstant().isBefore(Instant.now().minus(GRACE));
  }

  private static void remove(Path folder) {
    FILES.forEach(name -> folder.resolve(name).toFile().delete());
    folder.toFile().delete();
  }
}
