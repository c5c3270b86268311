package libtensor.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's snippets as a job's jar, which the library's loader cannot see. */
class ManualTest extends Local {
  private static final String PROGRAM =
      """
      import static libtensor.DType.*;
      import java.util.*;
      import libtensor.*;
      import libtensor.spark.*;
      import org.apache.spark.api.java.*;
      public class Main { public static void run(JavaSparkContext spark, List<Object> printed) { %s } }
      """;

  @TempDir Path folder;

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static void run(String tool, String... arguments) {
    assertEquals(
        0, ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments));
  }

  @Test
  void theSnippetsPrintWhatTheirCommentsSay() throws Exception {
    String page = Files.readString(CHECKOUT.resolve("docs/start/spark.md"));
    String code = String.join("", matches("(?s)```java\n(.*?)```", page));
    Path source = folder.resolve("Main.java");
    Files.writeString(
        source, PROGRAM.formatted(code.replace("System.out.println(", "printed.add(\"\" + ")));
    Path jar = folder.resolve("main.jar");
    run("javac", "-proc:none", "-d", folder + "/classes", source.toString());
    run("jar", "cf", jar.toString(), "-C", folder + "/classes", ".");
    SPARK.addJar(jar.toString());
    List<Object> printed = new ArrayList<>();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
      loader
          .loadClass("Main")
          .getMethod("run", JavaSparkContext.class, List.class)
          .invoke(null, SPARK, printed);
    }
    assertFalse(printed.isEmpty());
    assertEquals(matches("println.*; // (.*)", code), printed);
  }
}
