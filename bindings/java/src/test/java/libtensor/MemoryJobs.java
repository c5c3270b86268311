package libtensor;

import static libtensor.DType.FLOAT32;
import static libtensor.DType.FLOAT64;
import static libtensor.DType.INT64;
import static libtensor.DType.INT8;

import java.io.File;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The jobs of {@link MemoryTest}. An empty tensor is counted, but takes no time to make. */
@SuppressWarnings("try")
final class MemoryJobs {
  private static final int MIB = 1 << 20;
  private static final String FULL = "Old|MarkSweep";

  private MemoryJobs() {}

  static long growthOverTemporaries() throws IOException {
    Tensor x = Tensor.zeros(FLOAT32, 16);
    makeTemporaries(x, 100_000);
    long before = Jobs.residentMebibytes();
    makeTemporaries(x, 1_000_000);
    return Jobs.residentMebibytes() - before;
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

  /** Drops 10 GB as tensors and as views of closed tensors, and then 1.2 GB as factors. */
  static long peakWhileDropping() {
    long peak = peakOver(1000, i -> Tensor.empty(FLOAT32, 1_000_000));
    List<Consumer<Tensor>> views = List.of(x -> x.select(0, 0), Tensor::flip, Tensor::asByteBuffer);
    IntConsumer dropView =
        i -> {
          try (Tensor x = Tensor.empty(FLOAT32, 1_000_000)) {
            views.get(i / 500).accept(x);
          }
        };
    peak = Math.max(peak, peakOver(1500, dropView));
    Tensor bands = Tensor.ones(DType.COMPLEX128, 1, 250_000);
    return Math.max(peak, peakOver(300, i -> Linalg.bandedCholesky(bands, BandLayout.BY_ROW)));
  }

  static long peakInsideOneScope() {
    try (Scope scope = Scope.open()) {
      return peakOver(500, i -> Tensor.empty(INT8, 8 * MIB));
    }
  }

  static long peakOnFourThreads() {
    return onFourThreads(1000, i -> Tensor.empty(INT8, 8 * MIB));
  }

  static long peakOverDroppedContexts() {
    return peakOver(
        100,
        i -> {
          try (Scope scope = Scope.open(Context.builder().build())) {
            Tensor.empty(INT8, 32 * MIB);
          }
        });
  }

  /** Each matrix shares its indices, and takes 16 MiB of its own only at its first product. */
  static long peakOverSparseCaches() {
    long rows = 2 * MIB;
    SparseTensor source =
        SparseTensor.fromCoo(
            Tensor.of(new long[] {5, 0, 3, 0}, 2, 2), Tensor.ones(FLOAT64, 2), rows, 1);
    Tensor x = Tensor.ones(FLOAT64, 1);
    Tensor result = Tensor.empty(FLOAT64, rows);
    return peakOver(80, i -> source.transpose(0, 1).matmulInto(x, result));
  }

  /** Returns the peak, and how much more is held and resident at the end than after a warm-up. */
  static String mixedWorkload() throws Exception {
    Program program = Program.compile("x * 2", "x");
    Tensor x = Tensor.ones(FLOAT64, 64, 64);
    IntConsumer step = i -> mixedStep(i, program, x);
    onFourThreads(100, step);
    settle();
    long held = Library.bytesHeld();
    long resident = Jobs.residentMebibytes();
    long peak = onFourThreads(600, step);
    settle();
    return "%d %d %d"
        .formatted(peak, (Library.bytesHeld() - held) / MIB, Jobs.residentMebibytes() - resident);
  }

  private static void mixedStep(int i, Program program, Tensor x) {
    Context context = i % 8 == 0 ? Context.builder().build().watch() : Context.current();
    try (Scope scope = Scope.open(context)) {
      List<Resource> made =
          List.of(
              Tensor.empty(INT8, MIB + i % 5 * MIB).slice(0, 0, 128 << 10).fill(1),
              program.run(Map.of("x", x)).flip(),
              Tensor.wrap(ByteBuffer.allocateDirect(4096), INT8),
              Linalg.bandedLu(x.reshape(1, -1), BandLayout.BY_ROW, 0),
              SparseTensor.fromDense(x),
              Program.compile("x + " + i, "x"),
              Rng.seeded(i));
      if (i % 3 == 0) {
        made.forEach(Resource::close);
      } else if (i % 3 == 1) {
        made.forEach(scope::detach);
      }
    }
  }

  private static void settle() throws Exception {
    Jobs.collectUntil(() -> OpenHandles.count() <= 2);
    Context.defaultContext().trim();
  }

  static long collectionsOverModestRequests() {
    return collectionsOverRequests(128, true);
  }

  static long collectionsOverLargeRequests() {
    return collectionsOverRequests(400, true);
  }

  static long collectionsOverRequestsOfTemporaries() {
    return collectionsOverRequests(400, false);
  }

  private static long collectionsOverRequests(int mebibytes, boolean areReachable) {
    for (int request = 0; request < 100; request++) {
      try (Scope scope = Scope.open()) {
        Tensor[] made = new Tensor[mebibytes / 16];
        for (int i = 0; i < made.length; i++) {
          made[areReachable ? i : 0] = Tensor.empty(INT8, 16 * MIB);
        }
        Reference.reachabilityFence(made);
      }
    }
    return collections("");
  }

  /** Returns the peak, and the count of full collections. */
  static String droppingBesideALargeHeap() {
    Object[] live = Stream.generate(Object::new).limit(1_000_000).toArray();
    System.gc();
    long before = collections(FULL);
    long peak = peakOver(600, i -> Tensor.empty(INT8, 8 * MIB));
    Reference.reachabilityFence(live);
    return peak + " " + (collections(FULL) - before);
  }

  static long mostOpenFilesWhileDropping() {
    Npz.save("empty.npz", Map.of());
    long most = 0;
    for (int i = 1; i <= 1500; i++) {
      Npz.open("empty.npz");
      if (i % 50 == 0) {
        most = Math.max(most, new File("/proc/self/fd").list().length);
      }
    }
    return most;
  }

  static long mostThreadsWhileDropping() throws IOException {
    Tensor x = Tensor.ones(INT8, 1).broadcastTo(4 * MIB);
    long most = 0;
    for (int i = 0; i < 120; i++) {
      try (Scope scope = Scope.open(Context.builder().threads(8).build())) {
        x.sum();
      }
      most = Math.max(most, Jobs.status("Threads"));
    }
    return most;
  }

  static long collectionsWhileWrappingOneBuffer() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(16 * MIB);
    IntStream.range(0, 1000).forEach(i -> Tensor.wrap(buffer, INT8));
    return collections("");
  }

  static long mebibytesOfDroppedBuffers() {
    return IntStream.range(0, 100)
            .mapToLong(i -> Tensor.wrap(ByteBuffer.allocateDirect(2 * MIB), INT8).size())
            .sum()
        / MIB;
  }

  static boolean isFreedWithNoFurtherCall() throws Exception {
    Tensor.empty(INT64, 16 * MIB);
    return Jobs.collectUntil(() -> Library.bytesHeld() < MIB);
  }

  /** Drops ten times the limit, and returns the collections that 1000 refusals then cause. */
  static long collectionsOverRefusals() {
    try (Scope scope = Scope.open(Context.builder().memoryLimit(16 * MIB).build())) {
      IntStream.range(0, 40).forEach(i -> Tensor.empty(INT8, 4 * MIB));
      long before = collections("");
      for (int refusals = 0; refusals < 1000; ) {
        try {
          return -Tensor.empty(INT8, 32 * MIB).size();
        } catch (TensorException.OutOfMemory e) {
          refusals++;
        }
      }
      return collections("") - before;
    }
  }

  /** Each overlap needs a copy, for which a dropped tensor has left no room. */
  static Tensor overlapsInAFullContext() {
    Tensor x = Tensor.ones(FLOAT64, MIB);
    List<Runnable> calls =
        List.of(
            () -> x.flip().negativeInto(x),
            () -> x.flip().addInto(x, x),
            () -> Scalar.of(5).subInto(x.flip(), x));
    try (Scope scope = Scope.open(Context.builder().memoryLimit(16 * MIB).build())) {
      for (Runnable call : calls) {
        Tensor.empty(INT8, 12 * MIB);
        call.run();
      }
    }
    return x.max();
  }

  /** The most mebibytes held after any step. */
  private static long peakOver(int steps, IntConsumer step) {
    long peak = 0;
    for (int i = 0; i < steps; i++) {
      step.accept(i);
      peak = Math.max(peak, Library.bytesHeld());
    }
    return peak / MIB;
  }

  private static long onFourThreads(int steps, IntConsumer step) {
    List<CompletableFuture<Long>> peaks =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> peakOver(steps, step), work -> new Thread(work).start()))
            .limit(4)
            .toList();
    return peaks.stream().mapToLong(CompletableFuture::join).max().orElseThrow();
  }

  private static long collections(String collector) {
    long count = 0;
    for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
      count += bean.getName().matches(".*(" + collector + ").*") ? bean.getCollectionCount() : 0;
    }
    return count;
  }
}
