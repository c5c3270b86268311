package libtensor;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A system and a processor, which together name a folder of native libraries in the jar. */
record Platform(String system, String processor) {
  static final boolean IS_WINDOWS = System.getProperty("os.name").startsWith("Windows");

  /** Before version 2.34 the file had the second name. An upgrade may add a suffix to either. */
  private static final Pattern GLIBC = Pattern.compile("/libc(\\.so\\.6|-2\\.\\d+\\.so)");

  static Platform current() {
    return of(
        System.getProperty("os.name"), System.getProperty("os.arch"), Path.of("/proc/self/maps"));
  }

  /** Takes Java's names, and Linux's list of the files that the process has mapped. */
  static Platform of(String name, String architecture, Path mappings) {
    String system = name.toLowerCase(Locale.ROOT).replace("mac os x", "macos").split(" ")[0];
    return new Platform(
        system.equals("linux") && usesMusl(mappings) ? "linux-musl" : system,
        architecture.replace("amd64", "x86_64"));
  }

  static List<Platform> all() {
    return Stream.of("linux", "linux-musl", "macos", "windows")
        .flatMap(system -> Stream.of("x86_64", "aarch64").map(cpu -> new Platform(system, cpu)))
        .toList();
  }

  /** Both C libraries may be installed, and musl's file has no fixed name. */
  private static boolean usesMusl(Path mappings) {
    try {
      return !GLIBC.matcher(Files.readString(mappings, StandardCharsets.ISO_8859_1)).find();
    } catch (IOException noProcFolder) {
      return false;
    }
  }

  /** The file that the JVM loads. */
  String wrapper() {
    return switch (system) {
      case "windows" -> "tensor_jni.dll";
      case "macos" -> "libtensor_jni.dylib";
      default -> "libtensor_jni.so";
    };
  }

  @Override
  public String toString() {
    return system + "-" + processor;
  }
}
