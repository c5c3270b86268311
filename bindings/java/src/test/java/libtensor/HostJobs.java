package libtensor;

import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The jobs of {@link HostTest}. */
@SuppressWarnings("try")
final class HostJobs {
  private static ByteBuffer escaped;

  private HostJobs() {}

  /** Keeps one object of each kind in static fields, and hands its host a buffer. */
  public static final class Plugin implements Supplier<ByteBuffer> {
    private static final Program PROGRAM = Program.compile("x + 1", "x");
    private static final Context CONTEXT = Context.builder().threads(3).build();
    private static final List<Object> KEPT = new ArrayList<>();

    @Override
    public ByteBuffer get() {
      Tensor x = Tensor.eye(DType.FLOAT64, 2);
      Npz.save(Path.of("x.npz"), Map.of("x", x));
      KEPT.addAll(List.of(Npz.open("x.npz"), Linalg.lu(x), SparseTensor.fromDense(x)));
      KEPT.addAll(List.of(Rng.seeded(1), CONTEXT.watch(), x.withBytes(ByteBuffer::getDouble)));
      KEPT.add(Tensor.wrap(ByteBuffer.allocateDirect(8), DType.INT8));
      try (Scope scope = Scope.open(CONTEXT)) {
        Tensor large = Tensor.ones(DType.INT8, 40 << 20);
        KEPT.add(large.asByteBuffer());
        KEPT.add(scope.detach(PROGRAM.run(Map.of("x", large))));
      }
      // This passes the threshold, so that the collector's classes are loaded too.
      Tensor.empty(DType.INT8, 1 << 30);
      return Tensor.full(7, DType.INT8, 1 << 20).asByteBuffer();
    }
  }

  /** Returns what is left of a plugin after its host has dropped it. */
  static List<String> remainsOfAPlugin() throws Exception {
    // The first leaves the JVM's own start-up behind.
    WeakReference<ClassLoader> first = runPlugin();
    Jobs.collectUntil(() -> remains(first).isEmpty());
    long resident = Jobs.residentMebibytes();
    WeakReference<ClassLoader> second = runPlugin();
    Jobs.collectUntil(() -> remains(second).isEmpty());
    List<String> remains = remains(second);
    if (Jobs.residentMebibytes() - resident > 30) {
      remains.add("memory");
    }
    remains.add("a buffer of " + escaped.get(1000));
    return remains;
  }

  @SuppressWarnings("unchecked")
  private static WeakReference<ClassLoader> runPlugin() throws Exception {
    List<URL> urls = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    ClassLoader host = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), null)) {
      Thread.currentThread().setContextClassLoader(loader);
      Object plugin = loader.loadClass(Plugin.class.getName()).getConstructor().newInstance();
      escaped = ((Supplier<ByteBuffer>) plugin).get();
      if (!filesInUse().toString().matches("(?=.*x\\.npz).*\\.(so|dll).*")) {
        throw new AssertionError("a running plugin uses only " + filesInUse());
      }
      return new WeakReference<>(loader);
    } finally {
      Thread.currentThread().setContextClassLoader(host);
    }
  }

  private static List<String> remains(WeakReference<ClassLoader> loader) throws Exception {
    List<String> remains = new ArrayList<>();
    if (!loader.refersTo(null)) {
      remains.add("its class loader");
    }
    remains.addAll(filesInUse());
    Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.startsWith("Cleaner-"))
        .forEach(remains::add);
    return remains;
  }

  private static List<String> filesInUse() throws Exception {
    return Platform.IS_WINDOWS ? lockedFiles() : mappedAndOpenFiles();
  }

  private static List<String> mappedAndOpenFiles() throws IOException {
    List<String> files = new ArrayList<>(Files.readAllLines(Path.of("/proc/self/maps")));
    for (File file : new File("/proc/self/fd").listFiles()) {
      files.add(file.getCanonicalPath());
    }
    files.removeIf(name -> !name.contains("libtensor.so") && !name.endsWith("x.npz"));
    return files;
  }

  /** Windows lets nobody write to a loaded library, or have an open file to themselves. */
  private static List<String> lockedFiles() throws Exception {
    // Naming this class in the source would draw a warning that cannot be suppressed.
    Class<?> options = Class.forName("com.sun.nio.file.ExtendedOpenOption");
    OpenOption alone = (OpenOption) options.getField("NOSHARE_READ").get(null);
    List<String> locked = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Path.of("."))) {
      for (Path file : files.filter(each -> each.toString().matches(".*(dll|npz)")).toList()) {
        try {
          FileChannel.open(file, StandardOpenOption.WRITE, alone).close();
        } catch (FileSystemException e) {
          locked.add(file.toString());
        }
      }
    }
    return locked;
  }

  /** Names in UTF-8 and in Latin-1, and one that looks escaped. */
  static List<String> namesAfterSaving() throws Exception {
    return namesAfterSavingAs("caf%C3%A9", "caf%E9", "a%2541%20+");
  }

  static List<String> textNamesAfterSaving() throws Exception {
    return namesAfterSavingAs("caf%C3%A9", "%E5%90%8D%F0%9F%98%80", "a%2541%20+");
  }

  /** Uses each format under each name, which is written as in a URI. */
  private static List<String> namesAfterSavingAs(String... names) throws Exception {
    Path folder = Files.createDirectory(Path.of("files").toAbsolutePath());
    Tensor x = Tensor.eye(DType.FLOAT64, 2);
    for (String name : names) {
      Path path = Path.of(URI.create(folder.toUri() + name));
      Path relative = Path.of("files").resolve(path.getFileName());
      Npy.save(path, x);
      Npy.load(relative);
      Npz.save(relative, Map.of("x", x));
      Npz.saveCompressed(path, Npz.load(path));
      Npz.load(path, "x");
      Npz.open(path).close();
      MatrixMarket.save(path, x);
      MatrixMarket.save(path, MatrixMarket.load(path));
      MatrixMarket.loadDense(path);
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .sorted()
          .map(file -> file.toUri().toASCIIString().replaceAll(".*/", ""))
          .toList();
    }
  }

  static Tensor savedInTheWorkingFolder() {
    Npy.save(Path.of("tmp"), Tensor.arange(3));
    return Npy.load("tmp");
  }
}
