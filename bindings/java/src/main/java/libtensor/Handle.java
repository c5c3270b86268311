package libtensor;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * A native object and a count of the calls that use it. It is freed once it has been disposed of
 * and the last of those calls has returned. {@link #use} begins a use and {@link #close} ends it.
 * It refers to its owner, and is run once that has been collected.
 *
 * <p>Atomic counts cost more than the crossing, so a handle that is used often is biased to one
 * thread, which from then on counts its own uses without a fence. Any other thread that disposes of
 * it makes up for that by fencing all threads.
 */
final class Handle extends PhantomReference<Object> implements AutoCloseable, Runnable {
  /** A type of native object, and how to free one: from here, and by its code from C. */
  enum Kind {
    TENSOR("tensor", Native.JAVA_TENSOR, Native::tsr_release),
    SPARSE("sparse tensor", Native.JAVA_SPARSE, Native::tsr_sparse_release),
    RNG("generator", Native.JAVA_RNG, Native::tsr_rng_release),
    FACTOR("factor", Native.JAVA_FACTOR, Native::tsr_factor_release),
    PROGRAM("program", Native.JAVA_PROGRAM, Native::tsr_program_release),
    ARCHIVE("archive", Native.JAVA_ARCHIVE, Native::tsr_npz_release),
    CONTEXT("context", Native.JAVA_CONTEXT, Native::tsr_context_release),
    MONITOR("monitor", Native.JAVA_MONITOR, Native::shim_monitor_release);

    private final String noun;
    private final int code;
    private final LongConsumer release;

    Kind(String noun, int code, LongConsumer release) {
      this.noun = noun;
      this.code = code;
      this.release = release;
    }

    /** Programs and contexts are made once and kept, often by a static field. */
    boolean isScoped() {
      return this != PROGRAM && this != CONTEXT && this != MONITOR;
    }
  }

  /** The default context, which is never freed. All threads share it, so uses are not counted. */
  static final Handle DEFAULT_CONTEXT = new Handle(null, Kind.CONTEXT, 0, Footprint.NONE, null);

  /** By now atomic counts have cost more than fencing all threads does. */
  static final int USES_UNTIL_BIASED = 1024;

  private static final int DISPOSED = 1;

  /** Stands for all uses by the favoured thread. */
  private static final int BIASED = 2;

  private static final int ONE_USE = 4;
  private static final VarHandle STATE = field("state");
  private static final VarHandle FAVOURED_USES = field("favouredUses");

  /** What calls are given. */
  final long address;

  final Footprint footprint;

  /** The scope that will dispose of this, or null. Only that scope's thread changes it. */
  Scope scope;

  /** This handle's place among the {@link OpenHandles}, which guard it. */
  int slot;

  private final Kind kind;
  private final LongConsumer release;
  private final boolean isInArena;
  private volatile int state;

  /** How many uses have begun, roughly, since threads race to count them. */
  private int tally;

  /**
   * The thread that this is biased to, or null. Only that thread writes these two. Its id would not
   * do, since a subclass of Thread may override that.
   */
  private WeakReference<Thread> favoured;

  private int favouredUses;

  /** Written before the state, which publishes it. */
  private boolean closedByScope;

  private Handle(Object owner, Kind kind, long address, Footprint footprint, LongConsumer release) {
    super(owner, Reaper.QUEUE);
    this.kind = kind;
    this.address = address;
    this.footprint = footprint;
    this.release = release;
    isInArena = footprint.isInArena;
  }

  /** Takes over a native object, which is disposed of at the latest when its owner is collected. */
  static Handle open(Object owner, Kind kind, long address, Footprint footprint) {
    return new Handle(owner, kind, address, footprint, kind.release).register(owner, address, null);
  }

  /** Takes over a monitor, whose calls are given its context. */
  static Handle openMonitor(Object owner, long monitor, Footprint footprint, Runnable release) {
    long context = Native.shim_monitor_context(monitor);
    return new Handle(owner, Kind.MONITOR, context, footprint, unused -> release.run())
        .register(owner, monitor, null);
  }

  /**
   * Keeps this tensor, which is in use, while a buffer onto it, or any slice of that, is reachable.
   */
  void retainFor(Buffer buffer) {
    Native.tsr_retain(address);
    Object[] pair = {new PhantomReference<>(buffer, null), footprint.buffer()};
    new Handle(buffer, kind, address, footprint.share(), release).register(buffer, address, pair);
  }

  private Handle register(Object owner, long object, Object[] buffers) {
    // An import's deleter may be unloaded along with this class, and before it.
    OpenHandles.add(this, kind.code, footprint.isImport ? 0 : object, buffers);
    Collector.collectIfDue();
    Reference.reachabilityFence(owner);
    return this;
  }

  private static VarHandle field(String name) {
    try {
      return MethodHandles.lookup().findVarHandle(Handle.class, name, int.class);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  Handle use() {
    if (isFavoured()) {
      FAVOURED_USES.setOpaque(this, favouredUses + 1);
      if (isDisposed()) {
        endUse();
        throw closedError();
      }
    } else if (address != 0) {
      beginCountedUse();
    }
    if (isInArena) {
      enterArena();
    }
    return this;
  }

  private boolean isFavoured() {
    WeakReference<Thread> thread = favoured;
    return thread != null && thread.get() == Thread.currentThread();
  }

  private void beginCountedUse() {
    int seen;
    do {
      seen = state;
      if ((seen & DISPOSED) != 0) {
        throw closedError();
      }
    } while (!STATE.compareAndSet(this, seen, seen + ONE_USE));
    if (++tally == USES_UNTIL_BIASED) {
      bias();
    }
  }

  private void bias() {
    int seen = state;
    if ((seen & (DISPOSED | BIASED)) == 0
        && Native.can_fence_threads() != 0
        && STATE.compareAndSet(this, seen, seen | BIASED)) {
      favoured = new WeakReference<>(Thread.currentThread());
    }
  }

  /** Ends the bias of a disposed handle that its thread does not use. Both sides may get here. */
  private void unbias() {
    if ((int) STATE.getAndBitwiseAnd(this, ~BIASED) == (DISPOSED | BIASED)) {
      free();
    }
  }

  private void enterArena() {
    try {
      Arenas.acquire(footprint.buffer());
    } catch (RuntimeException e) {
      endUse();
      throw e;
    }
  }

  private IllegalStateException closedError() {
    return new IllegalStateException(
        closedByScope
            ? "the "
                + kind.noun
                + " was closed by the scope that it was made in. To use it for longer, pass it to"
                + " that scope's keep or closeAllBut; for a static field or a cache, to"
                + " Scope.detached"
            : "the " + kind.noun + " is closed");
  }

  @Override
  public void close() {
    if (isInArena) {
      Arenas.release(footprint.buffer());
    }
    endUse();
  }

  private void endUse() {
    if (isFavoured() && favouredUses > 0) {
      FAVOURED_USES.setRelease(this, favouredUses - 1);
      if (isDisposed() && favouredUses == 0) {
        unbias();
      }
    } else if (address != 0) {
      endCountedUse();
    }
  }

  private void endCountedUse() {
    if ((int) STATE.getAndAdd(this, -ONE_USE) == DISPOSED + ONE_USE) {
      free();
    }
  }

  boolean isDisposed() {
    return (state & DISPOSED) != 0;
  }

  void dispose() {
    if (address != 0 && claim()) {
      free();
    }
  }

  @Override
  public void run() {
    OpenHandles.reap(this);
  }

  /** Disposes of a scope's handles, freeing the tensors among them in one crossing. */
  static void disposeAll(List<Handle> handles) {
    Handle[] tensors = new Handle[handles.size()];
    int count = 0;
    for (Handle handle : handles) {
      handle.closedByScope = true;
      if (handle.kind != Kind.TENSOR) {
        handle.dispose();
      } else if (handle.claim()) {
        tensors[count++] = handle;
      }
    }
    long[] addresses = new long[count];
    Arrays.setAll(addresses, i -> tensors[i].address);
    Native.tsr_release_many(addresses);
    for (int i = 0; i < count; i++) {
      tensors[i].forget();
    }
  }

  /** Refuses further uses, and tells whether it falls to the caller to free the object. */
  private boolean claim() {
    int seen = (int) STATE.getAndBitwiseOr(this, DISPOSED);
    // After the fence, either that thread's use shows here, or it will see that this is disposed.
    if ((seen & (DISPOSED | BIASED)) == BIASED
        && (isFavoured() || Native.fence_threads() != 0)
        && (int) FAVOURED_USES.getAcquire(this) == 0) {
      unbias();
    }
    return seen == 0;
  }

  private void free() {
    release.accept(address);
    forget();
  }

  private void forget() {
    OpenHandles.remove(this);
    footprint.release();
    Loans.reclaim();
  }
}
