package libtensor.spark;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import libtensor.Resource;
import libtensor.Scope;
import libtensor.SparseTensor;
import libtensor.Tensor;
import org.apache.spark.serializer.KryoRegistrator;

/**
 * Teaches Kryo {@link Tensor} and {@link SparseTensor}: name it in {@code spark.kryo.registrator}.
 * As with Java serialisation, a tensor that Kryo reads belongs to no scope.
 */
public final class TensorRegistrator implements KryoRegistrator {
  /** For Spark. */
  public TensorRegistrator() {}

  @Override
  public void registerClasses(Kryo kryo) {
    kryo.register(Tensor.class, serializer(Codec.DENSE));
    kryo.register(SparseTensor.class, serializer(Codec.SPARSE));
    kryo.register(StoredTensor.class);
  }

  private static <T extends Resource> Serializer<T> serializer(Codec<T> codec) {
    return new Serializer<>() {
      @Override
      public void write(Kryo kryo, Output output, T x) {
        codec.write(x, output);
      }

      @Override
      public T read(Kryo kryo, Input input, Class<T> type) {
        try (Scope scope = Scope.open()) {
          return scope.detach(codec.read(input));
        }
      }
    };
  }
}
