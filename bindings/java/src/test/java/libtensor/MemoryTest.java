package libtensor;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryTest {
  @TempDir Path folder;

  @Test
  void aMillionTemporariesLeaveMemoryFlat() throws Exception {
    Path options =
        Files.writeString(folder.resolve("options"), "-Xms32m -Xmx32m -XX:+AlwaysPreTouch");
    long growth =
        Long.parseLong(Jvms.outputOf(Jvms.startJob(folder, "temporaries", "@" + options)));
    assertTrue(growth < 32, growth + " MiB");
  }

  @Test
  void tenGigabytesDroppedStayUnderOne() throws Exception {
    long peak = Long.parseLong(Jvms.outputOf(Jvms.startJob(folder, "dropped", "-Xmx2g")));
    assertTrue(peak < 950, peak + " MiB");
  }

  @Test
  void droppedArchivesStayUnderTheUsualLimitOfOpenFiles() throws Exception {
    long most = Long.parseLong(Jvms.outputOf(Jvms.startJob(folder, "archives", "-Xmx2g")));
    assertTrue(most < 1024, most + " files");
  }
}
