package libtensor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Plugin hosts, bare containers and newer JDKs. */
class HostTest {
  @TempDir Path folder;

  @Test
  void aPluginWithStaticObjectsIsUnloadedWithAllThatItHeld() throws Exception {
    assertPluginIsUnloaded(Jvms.THIS_JDK);
  }

  @Test
  @Tag(Jvms.BEYOND_WINE)
  void aRecentJdkUnloadsAPluginToo() throws Exception {
    assertPluginIsUnloaded(Jvms.RECENT_JDK);
  }

  private void assertPluginIsUnloaded(String jdk) throws Exception {
    String options = "-Xcheck:jni -Xms32m -Xmx32m -XX:+AlwaysPreTouch -XX:TieredStopAtLevel=1";
    List<String> command = Jvms.jobCommand(jdk, folder, "HostJobs.remainsOfAPlugin", options);
    assertEquals("[a buffer of 7]", Jvms.outputOf(Jvms.start(folder, command)));
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "elsewhere names are text")
  void pathsKeepTheirBytesWithNoLocale() throws Exception {
    for (String jdk : List.of(Jvms.THIS_JDK, Jvms.RECENT_JDK)) {
      Path own = Files.createTempDirectory(folder, "");
      List<String> command = Jvms.jobCommand(jdk, own, "HostJobs.namesAfterSaving", "-Xcheck:jni");
      assertEquals("[a%2541%20+, caf%C3%A9, caf%E9]", Jvms.outputOf(Jvms.start(own, command)));
    }
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "elsewhere names are text")
  void relativePathsWorkInAFolderThatTheJvmCannotName() throws Exception {
    String script = "name=$(printf 'caf\\303\\251'); mkdir $name && cd $name";
    Process process = startAfter(List.of(), script, "HostJobs.savedInTheWorkingFolder", "-Xint");
    assertEquals("[0 1 2]", Jvms.outputOf(process));
  }

  @Test
  @EnabledOnOs(OS.WINDOWS)
  void pathsOutsideTheCodePageKeepTheirNames() throws Exception {
    Process process = Jvms.startJob(folder, "HostJobs.textNamesAfterSaving", "-Xcheck:jni");
    assertEquals("[a%2541%20+, caf%C3%A9, %E5%90%8D%F0%9F%98%80]", Jvms.outputOf(process));
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "mounts a folder")
  void aFolderThatForbidsExecutionIsNamedAndAPropertyGivesAnother() throws Exception {
    List<String> unshare = List.of("unshare", "--map-root-user", "--mount");
    String script = "mkdir -p locked && mount -t tmpfs -o noexec none locked";
    assumeTrue(
        startAfter(unshare, script + " && exit", "", "").waitFor() == 0,
        "this system lets no test mount a folder of its own");
    String locked = "-Djava.io.tmpdir=locked";
    String output = Jvms.failureOf(startAfter(unshare, script, "Jobs.add", locked));
    assertTrue(output.matches("(?s).*locked.*forbids execution.*-Dlibtensor.tmpdir=.*"), output);
    assertEquals(
        "3",
        Jvms.outputOf(startAfter(unshare, script, "Jobs.add", locked + " -Dlibtensor.tmpdir=.")));
  }

  @Test
  @Tag(Jvms.BEYOND_WINE)
  void theManifestGrantsNativeAccessAndADenialNamesTheOption() throws Exception {
    try (JarFile jar = new JarFile(Jvms.locationOf(Tensor.class).toFile())) {
      assertEquals(
          "ALL-UNNAMED", jar.getManifest().getMainAttributes().getValue("Enable-Native-Access"));
    }
    List<String> command =
        Jvms.jobCommand(Jvms.RECENT_JDK, folder, "Jobs.add", "--illegal-native-access=deny");
    assertEquals("3", Jvms.outputOf(Jvms.start(folder, command)));
    command.remove(Jvms.NATIVE_ACCESS);
    String output = Jvms.failureOf(Jvms.start(folder, command));
    assertTrue(output.contains("start Java with " + Jvms.NATIVE_ACCESS), output);
  }

  /** On the module path, which also shows that the page's option for it leaves no warning. */
  @Test
  @Tag(Jvms.BEYOND_WINE)
  void tensorsOverAnArenaThrowOnceItCloses() throws Exception {
    List<String> command =
        List.of(
            Jvms.RECENT_JDK + "/bin/java",
            "-Xcheck:jni",
            "-XX:TieredStopAtLevel=1",
            "--module-path=" + Jvms.locationOf(Tensor.class),
            "--add-modules=libtensor",
            "--enable-native-access=libtensor",
            System.getProperty("checkout") + "/bindings/java/src/test/recent/ArenaChecks.java");
    assertEquals("passed", Jvms.outputOf(Jvms.start(folder, command)));
  }

  /** Starts a job from a shell that has run the script. */
  private Process startAfter(List<String> launcher, String script, String job, String options)
      throws Exception {
    List<String> command = new ArrayList<>(launcher);
    command.addAll(List.of("sh", "-c", script + " && exec \"$@\"", "sh"));
    command.addAll(Jvms.jobCommand(Jvms.THIS_JDK, folder, job, options));
    return Jvms.start(folder, command);
  }
}
