package libtensor;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongBiFunction;
import java.util.function.ToLongFunction;

/**
 * One call to the library. It keeps each object that it is given from being freed until the call
 * returns, and turns an error into an exception. The hottest calls use {@link Handle} directly.
 */
final class Call {
  private Handle[] used = new Handle[4];
  private int usedCount;

  /** The addresses of the numbers made for this call, or null. */
  private long[] numbers;

  /** The file that this call reads, or null. */
  private FileName source;

  private Call() {}

  /**
   * Makes a call that can fail, and returns the address of what it made, if anything. One that runs
   * out of memory has changed nothing, so it is made again if dropped objects held some.
   */
  static long run(ToLongFunction<Call> body) {
    long reaped = OpenHandles.reaped();
    Call call = new Call();
    try {
      return call.make(body);
    } catch (TensorException.OutOfMemory e) {
      if (call.source != null && !call.source.isRegularFile()) {
        throw e;
      }
      return retry(body, new Collector.Rescue(reaped), e);
    }
  }

  private static long retry(
      ToLongFunction<Call> body, Collector.Rescue rescue, TensorException failure) {
    if (!rescue.attempt()) {
      throw failure;
    }
    try {
      return new Call().make(body);
    } catch (TensorException.OutOfMemory e) {
      return retry(body, rescue, e);
    }
  }

  private long make(ToLongFunction<Call> body) {
    try {
      return check(body.applyAsLong(this));
    } finally {
      for (int i = 0; i < usedCount; i++) {
        used[i].close();
      }
      for (int i = 0; numbers != null && i < numbers.length; i++) {
        Native.tsr_release(numbers[i]);
      }
    }
  }

  /** Makes a call that gives a new tensor. */
  static Tensor tensor(ToLongFunction<Call> body) {
    return Tensor.adopt(run(body));
  }

  /**
   * Makes a call that writes the addresses of several new tensors to the array that it is given.
   */
  static Tensor[] tensors(int count, ToLongBiFunction<Call, long[]> body) {
    long[] addresses = new long[count];
    run(c -> body.applyAsLong(c, addresses));
    return Arrays.stream(addresses).mapToObj(Tensor::adopt).toArray(Tensor[]::new);
  }

  /** Makes a call that gives a view of the source's memory. */
  static Tensor view(Resource source, ToLongFunction<Call> body) {
    try (Handle handle = source.use()) {
      long address = run(body);
      return new Tensor(address, Facts.ofTensor(address), handle.footprint.share());
    }
  }

  /** Makes a call that gives a view of the source's memory, or else a new tensor. */
  static Tensor viewOrCopy(Tensor source, ToLongFunction<Call> body) {
    try (Handle handle = source.use()) {
      long address = run(body);
      Facts made = Facts.ofTensor(address);
      boolean isView = made.get(Native.SHIM_DATA) == source.facts.get(Native.SHIM_DATA);
      return isView ? new Tensor(address, made, handle.footprint.share()) : Tensor.adopt(address);
    }
  }

  /** Makes a call that writes to the result. */
  static Tensor into(Tensor result, ToLongFunction<Call> body) {
    run(body);
    return result;
  }

  /** Throws if a call returned an error, which has its lowest bit set. */
  static long check(long returned) {
    if ((returned & 1) != 0) {
      throw TensorException.take(returned - 1);
    }
    return returned;
  }

  /** The address of an argument. */
  long use(Resource resource) {
    return hold(resource.use());
  }

  /** The address of a tensor, or of a number that lasts as long as this call. */
  long operand(Operand operand) {
    if (operand instanceof Scalar scalar) {
      numbers = numbers == null ? new long[1] : Arrays.copyOf(numbers, numbers.length + 1);
      long address =
          check(Native.shim_number(context(), scalar.dtype.code, scalar.lowWord, scalar.highWord));
      numbers[numbers.length - 1] = address;
      return address;
    }
    return use((Tensor) operand);
  }

  /** The address of an operand that may be left out, as null. */
  long optional(Operand operand) {
    return operand == null ? 0 : operand(operand);
  }

  /** The addresses of several operands. */
  long[] operands(List<? extends Operand> operands) {
    return operands.stream().mapToLong(this::operand).toArray();
  }

  /** The name of a file to read. */
  byte[] source(FileName name) {
    source = name;
    return name.bytes;
  }

  /** The address of the current context. */
  long context() {
    return hold(Context.current().beginCall());
  }

  private long hold(Handle handle) {
    if (usedCount == used.length) {
      used = Arrays.copyOf(used, 2 * usedCount);
    }
    used[usedCount++] = handle;
    return handle.address;
  }
}
