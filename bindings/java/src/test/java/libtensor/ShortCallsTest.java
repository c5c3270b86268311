package libtensor;

import static libtensor.DType.FLOAT32;
import static libtensor.DType.FLOAT64;
import static libtensor.DType.INT16;
import static libtensor.DType.INT32;
import static libtensor.DType.INT64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Biased handles, and the routes that spare elements and lists a part of the crossing. */
@Tag("safety")
@SuppressWarnings("try")
class ShortCallsTest {
  /** A handle that counts how often it is freed. */
  private static final class Counted {
    final AtomicInteger freed = new AtomicInteger();
    final long monitor = Call.check(Native.shim_monitor_create(0));
    final Handle handle = Handle.openMonitor(this, monitor, Footprint.NONE, this::free);

    private void free() {
      if (freed.incrementAndGet() == 1) {
        Native.shim_monitor_release(monitor);
      }
    }

    Counted biased() {
      for (int i = 0; i < Handle.USES_UNTIL_BIASED; i++) {
        handle.use().close();
      }
      return this;
    }
  }

  private static void elsewhere(Runnable action) {
    CompletableFuture.runAsync(action).join();
  }

  @Test
  void aBiasedHandleIsFreedWhenItsLastUseEnds() {
    for (boolean isHere : List.of(true, false)) {
      Counted busy = new Counted().biased();
      Counted idle = new Counted().biased();
      Runnable dispose = () -> List.of(busy, idle).forEach(each -> each.handle.dispose());
      try (Handle outer = busy.handle.use()) {
        try (Handle inner = busy.handle.use()) {
          if (isHere) {
            dispose.run();
          } else {
            elsewhere(dispose);
          }
        }
        assertThrows(IllegalStateException.class, busy.handle::use);
        assertEquals(List.of(0, 1), List.of(busy.freed.get(), idle.freed.get()));
      }
      assertThrows(IllegalStateException.class, busy.handle::use);
      assertEquals(1, busy.freed.get());
    }
  }

  @Test
  void disposalRacesSafelyWithTheFavouredThreadAndOthers() {
    for (int round = 0; round < 200; round++) {
      Counted counted = new Counted().biased();
      CompletableFuture<Void> other =
          CompletableFuture.runAsync(
              () -> {
                try (Handle held = counted.handle.use()) {
                  counted.handle.dispose();
                  assertEquals(0, counted.freed.get());
                }
              });
      assertThrows(
          IllegalStateException.class,
          () -> {
            while (true) {
              try (Handle held = counted.handle.use()) {
                assertEquals(0, counted.freed.get());
              }
            }
          });
      other.join();
      assertEquals(1, counted.freed.get());
    }
  }

  @Test
  void aThreadIsNotKnownByTheIdThatItClaims() throws InterruptedException {
    Counted counted = new Counted();
    AtomicInteger freedInUse = new AtomicInteger(-1);
    Thread firstWorker =
        new Thread() {
          @Override
          public long getId() {
            return 0;
          }

          @Override
          public void run() {
            try (Handle held = counted.handle.use()) {
              counted.handle.dispose();
              freedInUse.set(counted.freed.get());
            }
          }
        };
    firstWorker.start();
    firstWorker.join();
    assertEquals(List.of(0, 1), List.of(freedInUse.get(), counted.freed.get()));
  }

  @Test
  void elementsOfAViewAreReachedByItsStrides() {
    for (DType dtype : List.of(FLOAT64, FLOAT32, INT64, INT32, INT16)) {
      try (Scope scope = Scope.open()) {
        Tensor x = Tensor.arange(-6, 0, 1, dtype).reshape(2, 3);
        Tensor view = x.flip(1).transpose();
        assertEquals(-3, view.getDouble(-1, 1));
        assertEquals(-4, view.getLong(0, 0));
        view.set(dtype.isInexact() ? Scalar.of(-7.0) : Scalar.of(-7), 0, -2);
        assertArrayEquals(new double[] {-6, -5, -7, -3, -2, -1}, x.toDoubleArray());
        assertThrows(TensorException.OutOfRange.class, () -> view.getDouble(3, 0));
        assertThrows(TensorException.OutOfRange.class, () -> view.setLong(0, 0, -3));
        view.close();
        assertThrows(IllegalStateException.class, () -> view.getDouble(0, 0));
        assertThrows(IllegalStateException.class, () -> view.setLong(0, 0, 0));
      }
    }
  }

  @Test
  void shortWritesKeepToTheirPlaceAndAreRefusedLikeOthers() {
    try (Scope scope = Scope.open()) {
      Tensor x = Tensor.zeros(INT32, 2, 3);
      x.select(0, 1).write(1, new int[] {7, 8, 9}, 1, 2);
      assertArrayEquals(new int[] {0, 0, 0, 0, 8, 9}, x.toIntArray());
      assertThrows(TensorException.OutOfRange.class, () -> x.setLong(1L << 31, 0, 0));
      ByteBuffer bytes = ByteBuffer.allocateDirect(8).asReadOnlyBuffer();
      Tensor fixed = Tensor.wrap(bytes.order(ByteOrder.nativeOrder()), INT64);
      assertThrows(TensorException.NotWritable.class, () -> fixed.setLong(1, 0));
      assertThrows(TensorException.NotWritable.class, () -> fixed.write(0, new long[1], 0, 1));
    }
  }

  @Test
  void listsCrossAtAnyLength() {
    try (Scope scope = Scope.open()) {
      Tensor one = Tensor.of(new long[] {1});
      for (int count : new int[] {Native.TSR_MAX_RANK, Native.TSR_MAX_RANK + 1}) {
        assertEquals(count, Tensor.concat(Collections.nCopies(count, one), 0).sum().toLong());
      }
    }
  }
}
