package libtensor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackageTest {
  private static final String PRICE =
      """
      { java.util.function.DoubleSupplier price = () -> {%s};
      System.out.println(Math.round(price.getAsDouble())); // 11
      }
      """;

  @TempDir Path folder;

  /** A comment after a println is its output. A snippet that returns must return the price. */
  @Test
  void aNewProjectRunsTheManualsSnippetsFromTheJarAlone() throws Exception {
    StringBuilder code = new StringBuilder();
    for (String page :
        List.of("README.md", "docs/start/java.md", "docs/formats/stored-format.md")) {
      String text = Files.readString(Path.of(System.getProperty("checkout"), page));
      List<String> snippets = matches("(?s)```java\n(.*?)```", text);
      assertFalse(snippets.isEmpty(), page);
      for (String snippet : snippets) {
        code.append((snippet.contains("  return ") ? PRICE : "{%s}\n").formatted(snippet));
      }
    }
    Files.copy(Jvms.locationOf(Tensor.class), folder.resolve("libtensor.jar"));
    Files.writeString(
        folder.resolve("Main.java"),
        """
        import static libtensor.DType.*;
        import java.io.*;
        import java.nio.*;
        import java.util.*;
        import java.util.concurrent.*;
        import libtensor.*;
        class Main { public static void main(String[] arguments) throws Exception { %s } }
        """
            .formatted(code));
    String output =
        Jvms.outputOf(
            Jvms.start(
                folder,
                "-Xcheck:jni",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                "libtensor.jar",
                "Main.java"));
    assertFalse(output.isEmpty());
    assertEquals(matches("println.*; // (.*)", code.toString()), output.lines().toList());
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
