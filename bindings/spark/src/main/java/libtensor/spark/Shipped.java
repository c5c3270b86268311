package libtensor.spark;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.Objects;
import java.util.function.Consumer;
import libtensor.Resource;

/**
 * A user's function, serialised at once and apart from Spark's own closure. The user may then close
 * the tensors that it captured, and each task knows its own copies of them, to close in turn.
 */
final class Shipped<F extends Serializable> implements Serializable {
  private static final long serialVersionUID = 1;

  private final byte[] bytes;

  /** Spark discards a broadcast or an accumulator once the driver no longer refers to it. */
  private final transient F original;

  Shipped(F function) {
    original = Objects.requireNonNull(function, "function");
    ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    try (ObjectOutputStream output = new ObjectOutputStream(buffer)) {
      output.writeObject(original);
    } catch (IOException e) {
      throw new IllegalArgumentException("the function cannot be sent to executors: " + e, e);
    }
    bytes = buffer.toByteArray();
  }

  /** Makes a copy of the function, and hands each tensor that it captured to the owner. */
  Object unpack(Consumer<Resource> owner) throws IOException, ClassNotFoundException {
    try (ObjectInputStream input = new Unpacker(bytes, owner)) {
      return input.readObject();
    }
  }

  private static final class Unpacker extends ObjectInputStream {
    private final Consumer<Resource> owner;

    Unpacker(byte[] bytes, Consumer<Resource> owner) throws IOException {
      super(new ByteArrayInputStream(bytes));
      this.owner = owner;
      enableResolveObject(true);
    }

    /** The job's classes are in the task's class loader, which may be below this library's. */
    @Override
    protected Class<?> resolveClass(ObjectStreamClass type)
        throws IOException, ClassNotFoundException {
      try {
        return Class.forName(type.getName(), false, Thread.currentThread().getContextClassLoader());
      } catch (ClassNotFoundException perhapsPrimitive) {
        return super.resolveClass(type);
      }
    }

    @Override
    protected Object resolveObject(Object object) {
      if (object instanceof Resource resource) {
        owner.accept(resource);
      }
      return object;
    }
  }
}
