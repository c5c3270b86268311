package libtensor;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;

/** Runs a test's job in a fresh JVM. */
final class Jobs {
  private Jobs() {}

  /** Takes "Class.method", which names a static method in this package, and prints its result. */
  public static void main(String[] arguments) throws Exception {
    String[] names = arguments[0].split("\\.");
    Class<?> type = Class.forName("libtensor." + names[0]);
    System.out.println(type.getDeclaredMethod(names[1]).invoke(null));
  }

  static Tensor add() {
    return Scalar.of(1).add(2);
  }

  /** A field of /proc/self/status. */
  static long status(String field) throws IOException {
    String status = Files.readString(Path.of("/proc/self/status"));
    return Long.parseLong(status.split(field + ":\\s*")[1].split("\\s")[0]);
  }

  /** On Windows this is what the process has committed, which is at least as much. */
  static long residentMebibytes() throws IOException {
    return Platform.IS_WINDOWS
        ? ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                .getCommittedVirtualMemorySize()
            >> 20
        : status("VmRSS") >> 10;
  }

  /** Collects until the condition holds, and tells whether it ever did. */
  static boolean collectUntil(Callable<Boolean> condition) throws Exception {
    for (int round = 0; round < 500 && !condition.call(); round++) {
      System.gc();
      Thread.sleep(20);
    }
    return condition.call();
  }
}
