package libtensor.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.ExternalClusterManager;
import org.apache.spark.scheduler.SchedulerBackend;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationStart;
import org.apache.spark.scheduler.TaskScheduler;
import org.apache.spark.scheduler.TaskSchedulerImpl;
import org.apache.spark.scheduler.cluster.CoarseGrainedSchedulerBackend;

/**
 * A master whose executors are processes on this machine, with only Spark on their class path.
 * Spark's own local-cluster would also serve three web pages, which no setting turns off.
 */
public final class LoopbackCluster implements ExternalClusterManager {
  /** spark-submit lets through any master that starts with "local". */
  static final String MASTER = "local-processes";

  static final int EXECUTORS = 2;

  @Override
  public boolean canCreate(String master) {
    return master.equals(MASTER);
  }

  @Override
  public TaskScheduler createTaskScheduler(SparkContext spark, String master) {
    spark.addSparkListener(
        new SparkListener() {
          @Override
          public void onApplicationStart(SparkListenerApplicationStart event) {
            for (int id = 0; id < EXECUTORS; id++) {
              startExecutor(spark, id);
            }
          }
        });
    return new TaskSchedulerImpl(spark);
  }

  @Override
  public SchedulerBackend createSchedulerBackend(
      SparkContext spark, String master, TaskScheduler scheduler) {
    return new CoarseGrainedSchedulerBackend((TaskSchedulerImpl) scheduler, spark.env().rpcEnv());
  }

  @Override
  public void initialize(TaskScheduler scheduler, SchedulerBackend backend) {
    ((TaskSchedulerImpl) scheduler).initialize(backend);
  }

  /** It downloads the job's jars into a folder of its own, and does not outlive the driver. */
  private static void startExecutor(SparkContext spark, int id) {
    String driver = "spark://CoarseGrainedScheduler@" + spark.env().rpcEnv().address().hostPort();
    List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.add("org.apache.spark.executor.CoarseGrainedExecutorBackend");
    command.addAll(List.of("--driver-url", driver, "--app-id", spark.applicationId()));
    command.addAll(List.of("--executor-id", "" + id, "--cores", "1", "--hostname", "127.0.0.1"));
    try {
      Path folder = Files.createDirectory(Path.of("executor-" + id));
      Process executor = new ProcessBuilder(command).directory(folder.toFile()).inheritIO().start();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(executor)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void stop(Process executor) {
    executor.destroy();
    executor.onExit().join();
  }
}
