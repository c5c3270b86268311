package libtensor;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs programs in JVMs of their own. */
final class Jvms {
  private Jvms() {}

  static Path locationOf(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  static Process start(Path folder, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().clear();
    return builder.redirectErrorStream(true).start();
  }

  static String outputOf(Process process) throws Exception {
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals(0, process.waitFor(), output);
    return output.strip();
  }

  /** Starts one of the jobs in {@link Jobs}, with the folder as its temporary one. */
  static Process startJob(Path folder, String job, String option) throws Exception {
    String classPath = locationOf(Tensor.class) + ":" + locationOf(Jobs.class);
    return start(
        folder, option, "-Djava.io.tmpdir=" + folder, "-cp", classPath, Jobs.class.getName(), job);
  }
}
