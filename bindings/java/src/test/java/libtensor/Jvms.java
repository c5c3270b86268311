package libtensor;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;

/** Runs programs in JVMs of their own. */
final class Jvms {
  static final String THIS_JDK = System.getProperty("java.home");

  /** Version 24 or later, which bindings/java/run finds or installs. */
  static final String RECENT_JDK = System.getProperty("recent.jdk");

  static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

  /** Tags a test that needs the recent JDK or ZGC, neither of which runs under Wine 8. */
  static final String BEYOND_WINE = "beyond-wine";

  private Jvms() {}

  static Path locationOf(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  static Process start(Path folder, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(THIS_JDK + "/bin/java", NATIVE_ACCESS));
    command.addAll(List.of(arguments));
    return start(folder, command);
  }

  /** Starts a command with no environment, and so with no locale. */
  static Process start(Path folder, List<String> command) throws IOException {
    return start(folder, command, Map.of());
  }

  static Process start(Path folder, List<String> command, Map<String, String> environment)
      throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    return builder.redirectErrorStream(true).start();
  }

  /** Compiles one of examples/java into a folder. */
  static void compileExample(Path folder, String name) throws Exception {
    String source = System.getProperty("checkout") + "/examples/java/" + name + ".java";
    String jar = locationOf(Tensor.class).toString();
    String[] options = {"-Xlint:all", "-Werror", "-cp", jar, "-d", folder.toString(), source};
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, options));
  }

  static Process startExample(Path folder, String name, String arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-cp", locationOf(Tensor.class) + File.pathSeparator + ".", name));
    command.addAll(arguments.isEmpty() ? List.of() : List.of(arguments.split(" ")));
    return start(folder, command.toArray(String[]::new));
  }

  static String outputOf(Process process) throws Exception {
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals(0, process.waitFor(), output);
    return output.strip();
  }

  static String failureOf(Process process) throws Exception {
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals(1, process.waitFor(), output);
    return output;
  }

  /** Starts a job through {@link Jobs}, with the folder as its temporary one. */
  static Process startJob(Path folder, String job, String options) throws Exception {
    return start(folder, jobCommand(THIS_JDK, folder, job, options));
  }

  static List<String> jobCommand(String jdk, Path folder, String job, String options)
      throws Exception {
    List<String> command =
        new ArrayList<>(List.of(jdk + "/bin/java", NATIVE_ACCESS, "-Djava.io.tmpdir=" + folder));
    command.addAll(List.of(options.split(" ")));
    String classPath = locationOf(Tensor.class) + File.pathSeparator + locationOf(Jobs.class);
    command.addAll(List.of("-cp", classPath, Jobs.class.getName(), job));
    return command;
  }
}
