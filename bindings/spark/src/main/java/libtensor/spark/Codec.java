package libtensor.spark;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import libtensor.Resource;
import libtensor.SparseTensor;
import libtensor.Tensor;

/** The stored format of one kind of tensor, over streams that throw no checked exceptions. */
record Codec<T extends Resource>(Writer<T> writer, Reader<T> reader) {
  static final Codec<Tensor> DENSE = new Codec<>(Tensor::writeTo, Tensor::readFrom);
  static final Codec<SparseTensor> SPARSE =
      new Codec<>(SparseTensor::writeTo, SparseTensor::readFrom);

  interface Writer<T> {
    void writeTo(T x, OutputStream output) throws IOException;
  }

  interface Reader<T> {
    T readFrom(InputStream input) throws IOException;
  }

  void write(T x, OutputStream output) {
    try {
      writer.writeTo(x, output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  T read(InputStream input) {
    try {
      return reader.readFrom(input);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
