package libtensor.spark;

import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import libtensor.Context;
import libtensor.Monitor;
import libtensor.Resource;
import libtensor.Scope;
import libtensor.Tensor;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;

/**
 * The native side of one Spark task. Its calls use the task's thread alone and stop if it is
 * killed, and all that it holds is closed when it ends, however it ends.
 */
final class Task {
  /** Spark tells a task nothing when it kills it, so a thread looks this often. */
  private static final long KILL_CHECK_MILLISECONDS = 50;

  private static final ScheduledThreadPoolExecutor WATCHER = watcher();

  private final Set<Resource> held = new HashSet<>();
  private final Map<Shipped<?>, Object> functions = new HashMap<>();
  private final Monitor monitor;

  Task() {
    try (Scope scope = Scope.open()) {
      monitor = hold(scope, Context.defaultContext().watch());
    }
    TaskContext context = TaskContext.get();
    Future<?> watch =
        WATCHER.scheduleWithFixedDelay(
            () -> {
              if (context.isInterrupted()) {
                monitor.cancel();
              }
            },
            KILL_CHECK_MILLISECONDS,
            KILL_CHECK_MILLISECONDS,
            TimeUnit.MILLISECONDS);
    TaskCompletionListener end =
        ended -> {
          watch.cancel(false);
          held.forEach(Resource::close);
        };
    context.addTaskCompletionListener(end);
  }

  /** Its thread ends when no task has run for a second, so that the jar can be unloaded. */
  private static ScheduledThreadPoolExecutor watcher() {
    ScheduledThreadPoolExecutor watcher =
        new ScheduledThreadPoolExecutor(
            1,
            work -> {
              Thread thread = new Thread(work, "libtensor-kill-watcher");
              thread.setDaemon(true);
              return thread;
            });
    watcher.setKeepAliveTime(1, TimeUnit.SECONDS);
    watcher.allowCoreThreadTimeOut(true);
    watcher.setRemoveOnCancelPolicy(true);
    return watcher;
  }

  /** This task's copy of a user's function. */
  @SuppressWarnings("unchecked")
  <F extends Serializable> F function(Shipped<F> shipped)
      throws IOException, ClassNotFoundException {
    if (!functions.containsKey(shipped)) {
      functions.put(shipped, shipped.unpack(held::add));
    }
    return (F) functions.get(shipped);
  }

  /** Returns the result of some work on the heap, and closes all that the work made. */
  @SuppressWarnings("try")
  StoredTensor store(Callable<Tensor> work) {
    try (Scope scope = Scope.open(monitor)) {
      return StoredTensor.of(call(work));
    }
  }

  /**
   * Returns the result of some work, to {@link #release} later, and closes all else that it made.
   * It is a copy, since a user's function may return memory that its next call overwrites.
   */
  Tensor holdCopy(Callable<Tensor> work) {
    try (Scope scope = Scope.open(monitor)) {
      return hold(scope, call(work).copy());
    }
  }

  void release(Resource resource) {
    held.remove(resource);
    resource.close();
  }

  private <T extends Resource> T hold(Scope scope, T resource) {
    held.add(resource);
    return scope.detach(resource);
  }

  /** Spark's functions may throw any exception, and its iterators only unchecked ones. */
  private static Tensor call(Callable<Tensor> work) {
    try {
      return Objects.requireNonNull(work.call(), "the function returned null");
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new CompletionException(e);
    }
  }
}
