package libtensor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the tests run in a fresh JVM. */
@SuppressWarnings("try")
final class Jobs {
  private Jobs() {}

  /** Runs the job of the given name, and prints its result. */
  public static void main(String[] arguments) throws Exception {
    System.out.println(
        switch (arguments[0]) {
          case "temporaries" -> growthOverTemporaries();
          case "dropped" -> peakWhileDropping();
          default -> Scalar.of(1).add(2);
        });
  }

  private static long growthOverTemporaries() throws IOException {
    Tensor x = Tensor.zeros(DType.FLOAT32, 16);
    makeTemporaries(x, 100_000);
    long before = mebibytes("VmRSS");
    makeTemporaries(x, 1_000_000);
    return mebibytes("VmRSS") - before;
  }

  private static void makeTemporaries(Tensor x, int count) {
    try (Scope longScope = Scope.open()) {
      for (int i = 0; i < count; i++) {
        x.add(x).close();
        try (Scope shortScope = Scope.open()) {
          x.add(x);
        }
      }
    }
  }

  /** Drops 10 GB: half as tensors, and half as views of closed tensors. */
  private static long peakWhileDropping() throws IOException {
    Tensor source = Tensor.of(new float[] {1}).broadcastTo(1_000_000);
    for (int i = 0; i < 1250; i++) {
      source.copy();
    }
    for (int i = 0; i < 1250; i++) {
      try (Tensor x = source.copy()) {
        x.select(0, 0);
      }
    }
    return mebibytes("VmHWM");
  }

  private static long mebibytes(String field) throws IOException {
    String status = Files.readString(Path.of("/proc/self/status"));
    return Long.parseLong(status.split(field + ":\\s*")[1].split(" ")[0]) / 1024;
  }
}
