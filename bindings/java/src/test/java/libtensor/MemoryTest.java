package libtensor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
  /** Leaves the JVM no reason of its own to collect. */
  private static final String ROOMY = "-Xmx2g -Xmn256m";

  /** Keeps the heap out of any growth. */
  private static final String FIXED = "-Xms32m -Xmx32m -XX:+AlwaysPreTouch";

  /** In mebibytes: the least headroom, a context's cache, and a small heap's allowance. */
  private static final long BOUND = 700;

  @TempDir Path folder;

  private String run(String job, String options) throws Exception {
    return Jvms.outputOf(
        Jvms.startJob(folder, "MemoryJobs." + job, options + " -XX:TieredStopAtLevel=1"));
  }

  private static void assertUnder(long bound, String number) {
    long value = Long.parseLong(number);
    assertTrue(value < bound, value + " is not under " + bound);
  }

  @Test
  void aMillionTemporariesLeaveMemoryFlat() throws Exception {
    assertUnder(32, run("growthOverTemporaries", FIXED));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "peakWhileDropping",
        "peakInsideOneScope",
        "peakOnFourThreads",
        "peakOverDroppedContexts",
        "peakOverSparseCaches"
      })
  void gigabytesDroppedStayUnderOne(String job) throws Exception {
    assertUnder(BOUND, run(job, ROOMY));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-XX:+DisableExplicitGC", "--limit-modules java.base"})
  void otherJvmsAreBoundedToo(String option) throws Exception {
    assertUnder(BOUND, run("peakInsideOneScope", "-Xmx64m " + option));
  }

  @Test
  @Tag(Jvms.BEYOND_WINE)
  void zgcIsBoundedToo() throws Exception {
    otherJvmsAreBoundedToo("-XX:+UseZGC");
  }

  @Test
  void closedAndDroppedObjectsOnFourThreadsHoldFlatMemory() throws Exception {
    String[] figures = run("mixedWorkload", FIXED + " -XX:MaxDirectMemorySize=64m").split(" ");
    assertUnder(BOUND, figures[0]);
    assertUnder(1, figures[1]);
    assertUnder(100, figures[2]);
  }

  @Test
  void requestsThatCloseEverythingSoonCauseNoCollections() throws Exception {
    assertEquals("0", run("collectionsOverModestRequests", ROOMY));
    assertUnder(5, run("collectionsOverLargeRequests", ROOMY));
    assertUnder(5, run("collectionsOverRequestsOfTemporaries", ROOMY));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+UseSerialGC", "-XX:+UseParallelGC"})
  void aLargeHeapGetsYoungCollectionsAlone(String collector) throws Exception {
    String[] figures = run("droppingBesideALargeHeap", "-Xms256m -Xmn16m " + collector).split(" ");
    assertUnder(2 * BOUND, figures[0]);
    assertEquals("0", figures[1]);
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "counts descriptors in /proc")
  void droppedArchivesStayUnderTheUsualLimitOfOpenFiles() throws Exception {
    assertUnder(400, run("mostOpenFilesWhileDropping", ROOMY));
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "counts threads in /proc")
  void droppedContextsLeaveFewThreads() throws Exception {
    assertUnder(400, run("mostThreadsWhileDropping", ROOMY));
  }

  @Test
  void aBufferCountsOnceHoweverOftenItIsWrapped() throws Exception {
    assertEquals("0", run("collectionsWhileWrappingOneBuffer", ROOMY));
  }

  @Test
  void droppedWrappersLeaveRoomForDirectBuffers() throws Exception {
    assertEquals("200", run("mebibytesOfDroppedBuffers", "-Xmx32m"));
  }

  @Test
  void garbageIsFreedWhileTheLibraryIsIdle() throws Exception {
    assertEquals("true", run("isFreedWithNoFurtherCall", ROOMY));
  }

  @Test
  void garbageNeverFillsAMemoryLimitAndRefusalsRarelyCollect() throws Exception {
    String collections = run("collectionsOverRefusals", ROOMY);
    assertTrue(Long.parseLong(collections) > 0, collections);
    assertUnder(100, collections);
    assertEquals("7.0", run("overlapsInAFullContext", ROOMY));
  }
}
