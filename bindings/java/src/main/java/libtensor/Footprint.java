package libtensor;

import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The native memory behind a tensor and its views. The collector cannot see that memory, so this
 * class asks for a collection when much of it has piled up unclosed since the last one.
 */
final class Footprint {
  static final Cleaner CLEANER = Cleaner.create();

  /** Each handle counts for this much besides, so that tiny tensors and views add up too. */
  private static final long HANDLE_BYTES = 1024;

  /** Takes far longer to fill than a collection of a modest heap does. */
  private static final long LEAST_ALLOWANCE = 256L << 20;

  /** Bounds the wait for the cleaner, which may be stopping a context's workers. */
  private static final long LONGEST_WAIT_MILLISECONDS = 200;

  private static final AtomicLong TOTAL = new AtomicLong();

  /**
   * How much may pile up. It grows when memory that outlived a collection is then closed, so that a
   * program which closes everything soon sees no more collections, and shrinks when some leaks.
   */
  private static final AtomicLong ALLOWANCE = new AtomicLong(LEAST_ALLOWANCE);

  /** The bytes taken since the last collection and still held. */
  private static volatile AtomicLong recent = new AtomicLong();

  private final AtomicLong generation;
  private final long bytes;

  /** What this keeps alive as a view, or null. */
  private final Footprint source;

  private final AtomicInteger holders = new AtomicInteger(1);

  private Footprint(long ownBytes, Footprint source) {
    if (isCollectionDue()) {
      collect();
    }
    this.source = source;
    bytes = ownBytes + HANDLE_BYTES;
    generation = recent;
    generation.addAndGet(bytes);
    TOTAL.addAndGet(bytes);
  }

  static Footprint of(long bytes) {
    return new Footprint(bytes, null);
  }

  /** The footprint of a view of this memory, whose handle must be in use. */
  Footprint share() {
    Footprint root = source != null ? source : this;
    root.holders.incrementAndGet();
    return new Footprint(0, root);
  }

  void release(boolean leaked) {
    if (holders.decrementAndGet() > 0) {
      return;
    }
    generation.addAndGet(-bytes);
    TOTAL.addAndGet(-bytes);
    if (leaked) {
      ALLOWANCE.updateAndGet(allowance -> Math.max(LEAST_ALLOWANCE, allowance - bytes));
    } else if (generation != recent) {
      ALLOWANCE.addAndGet(bytes);
    }
    if (source != null) {
      source.release(leaked);
    } else {
      Loans.reclaim();
    }
  }

  /** Waiting until memory has doubled keeps collections rare while a program's live data grows. */
  private static boolean isCollectionDue() {
    long young = recent.get();
    return young > ALLOWANCE.get() && young > TOTAL.get() - young;
  }

  private static synchronized void collect() {
    if (!isCollectionDue()) {
      return;
    }
    CountDownLatch cleanerReached = new CountDownLatch(1);
    WeakReference<Object> canary = canary(cleanerReached);
    System.gc();
    try {
      if (canary.refersTo(null)) {
        cleanerReached.await(LONGEST_WAIT_MILLISECONDS, TimeUnit.MILLISECONDS);
        awaitCleaner();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    recent = new AtomicLong();
  }

  /** Garbage that shows whether a collection took place, and when the cleaner has got to work. */
  private static WeakReference<Object> canary(CountDownLatch cleanerReached) {
    Object canary = new Object();
    CLEANER.register(canary, cleanerReached::countDown);
    return new WeakReference<>(canary);
  }

  /**
   * Holds allocating threads back for as long as memory falls, or they would outrun the cleaner.
   */
  private static void awaitCleaner() throws InterruptedException {
    long before;
    do {
      before = TOTAL.get();
      Thread.sleep(1);
    } while (TOTAL.get() < before);
  }
}
