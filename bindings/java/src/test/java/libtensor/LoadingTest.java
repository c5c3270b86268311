package libtensor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Choosing the native libraries, unpacking them and tidying up. */
class LoadingTest {
  /** Windows cannot delete the library that the last JVM loaded. */
  private static final int FOLDERS_LEFT = Platform.IS_WINDOWS ? 1 : 0;

  private static final String DEAD_PROCESS = "libtensor-java-99999999-";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "Linux, amd64, /usr/lib/x86_64-linux-gnu/libc.so.6, linux-x86_64",
    "Linux, aarch64, /usr/lib64/libc-2.17.so;5f3a (deleted), linux-aarch64",
    "Linux, amd64, /lib/ld-musl-x86_64.so.1 /usr/glibc/libc.so.6, linux-x86_64",
    "Linux, aarch64, /lib/ld-musl-aarch64.so.1 /lib/libgcompat.so.0, linux-musl-aarch64",
    "Linux, amd64, /usr/lib/x86_64-linux-musl/libc.so /lib/libcrypt.so.6, linux-musl-x86_64",
    "Linux, amd64, , linux-x86_64",
    "Windows Server 2022, amd64, , windows-x86_64",
    "Mac OS X, aarch64, , macos-aarch64",
    "Mac OS X, x86_64, , macos-x86_64",
    "FreeBSD, amd64, /lib/libc.so.7, freebsd-x86_64"
  })
  void thePlatformFollowsWhatTheJvmUses(String system, String cpu, String mapped, String expected)
      throws IOException {
    Path mappings = folder.resolve("maps");
    if (mapped != null) {
      Files.writeString(mappings, mapped);
    }
    assertEquals(expected, Platform.of(system, cpu, mappings).toString());
  }

  @Test
  void anUnsupportedPlatformIsNamedBesideThoseInTheJar() throws Exception {
    String output = Jvms.failureOf(Jvms.startJob(folder, "Jobs.add", "-Dos.arch=sparc"));
    Platform here = Platform.current();
    String expected = "(?s).*no native libraries for %s-sparc, only for \\[[^\\]]*%s.*";
    assertTrue(output.matches(expected.formatted(here.system(), here)), output);
  }

  @Test
  void aMissingFolderIsNamed() throws Exception {
    String output = Jvms.failureOf(Jvms.startJob(folder, "Jobs.add", "-Dlibtensor.tmpdir=absent"));
    assertTrue(output.contains("cannot unpack libtensor into absent"), output);
  }

  @Test
  void twoClassLoadersEachHaveALibraryOfTheirOwn() throws Exception {
    URL[] jar = {Jvms.locationOf(Tensor.class).toUri().toURL()};
    try (URLClassLoader first = new URLClassLoader(jar, null);
        URLClassLoader second = new URLClassLoader(jar, null)) {
      for (ClassLoader loader : List.of(first, second)) {
        Class<?> library = loader.loadClass(Library.class.getName());
        assertEquals(0L, library.getMethod("bytesHeld").invoke(null));
        Class<?> type = loader.loadClass(Tensor.class.getName());
        Object rows = new int[][] {new int[1 << 20]};
        Object x = type.getMethod("of", Object[].class).invoke(null, rows);
        assertEquals("0", type.getMethod("sum").invoke(x).toString());
        assertTrue((long) library.getMethod("bytesHeld").invoke(null) >= 4 << 20);
      }
    }
  }

  @Test
  void manyJvmsStartAtOnceAndLitterDoesNotGrow() throws Exception {
    List<Process> processes = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      processes.add(Jvms.startJob(folder, "Jobs.add", "-Xcheck:jni"));
    }
    for (Process process : processes) {
      assertEquals("3", Jvms.outputOf(process));
    }
    assertEquals("3", Jvms.outputOf(Jvms.startJob(folder, "Jobs.add", "-Xcheck:jni")));
    assertEquals(FOLDERS_LEFT, folder.toFile().list().length);
  }

  @Test
  void onlyFoldersThatNoJvmNeedsAreRemoved() throws IOException {
    String living = "libtensor-java-" + ProcessHandle.current().pid() + "-";
    FileTime now = FileTime.fromMillis(System.currentTimeMillis());
    FileTime longAgo = FileTime.fromMillis(0);
    leave(DEAD_PROCESS + 1, "library", longAgo);
    leave(living + 2, "closed", now);
    leave(DEAD_PROCESS + 3, "library", now);
    leave(living + 4, "library", longAgo);
    leave(DEAD_PROCESS + "notes", "closed", longAgo);
    PrivateFolder.createIn(folder).close();
    assertEquals(
        Set.of(DEAD_PROCESS + 3, living + 4, DEAD_PROCESS + "notes"),
        Set.of(folder.toFile().list()));
  }

  private void leave(String name, String file, FileTime time) throws IOException {
    Files.createFile(Files.createDirectory(folder.resolve(name)).resolve(file));
    Files.setLastModifiedTime(folder.resolve(name), time);
  }

  @Test
  void noOtherUserMayEnterTheFolder() throws IOException {
    try (PrivateFolder made = PrivateFolder.createIn(folder)) {
      Path path = made.resolve("");
      if (Platform.IS_WINDOWS) {
        List<AclEntry> entries =
            Files.getFileAttributeView(path, AclFileAttributeView.class).getAcl();
        // Wine adds the system's own account to every list.
        assertEquals(
            List.of(Files.getOwner(path).getName()),
            entries.stream()
                .map(entry -> entry.principal().getName())
                .filter(name -> !name.endsWith("\\SYSTEM"))
                .toList());
      } else {
        assertEquals(
            "rwx------", PosixFilePermissions.toString(Files.getPosixFilePermissions(path)));
      }
    }
  }

  @Test
  @EnabledOnOs(OS.WINDOWS)
  void theTemporaryFolderMayHaveAnyName() throws Exception {
    Path shared = Files.createDirectory(folder.resolve("shared"));
    List<String> command = Jvms.jobCommand(Jvms.THIS_JDK, folder, "Jobs.add", "-Xcheck:jni");
    command.removeIf(option -> option.startsWith("-Djava.io.tmpdir"));
    Charset codePage = Charset.forName(System.getProperty("sun.jnu.encoding"));
    for (String name : List.of("café", "名😀")) {
      Path own = Files.createDirectory(folder.resolve(name));
      Map<String, String> places = Map.of("TMP", own.toString(), "ProgramData", shared.toString());
      assertEquals("3", Jvms.outputOf(Jvms.start(folder, command, places)));
      Path used = codePage.newEncoder().canEncode(name) ? own : shared;
      assertEquals(1, used.toFile().list((in, each) -> each.startsWith("libtensor")).length);
    }
  }
}
