package libtensor;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

/**
 * What Java serialisation writes in place of a tensor, dense or sparse. Streams name this class, so
 * its name never changes.
 */
final class SerialForm implements Serializable {
  private static final long serialVersionUID = 1;

  private transient Resource tensor;

  SerialForm(Resource tensor) {
    this.tensor = tensor;
  }

  private void writeObject(ObjectOutputStream output) throws IOException {
    output.defaultWriteObject();
    output.writeBoolean(tensor instanceof SparseTensor);
    if (tensor instanceof SparseTensor sparse) {
      sparse.writeTo(output);
    } else {
      ((Tensor) tensor).writeTo(output);
    }
  }

  /**
   * Frameworks deserialise lazily and keep the result, so the scope that happens to be open must
   * not close it.
   */
  private void readObject(ObjectInputStream input) throws IOException, ClassNotFoundException {
    input.defaultReadObject();
    int isSparse = input.read();
    try (Scope scope = Scope.open()) {
      tensor = scope.detach(isSparse == 1 ? SparseTensor.readFrom(input) : Tensor.readFrom(input));
    } catch (TensorException.BadFormat e) {
      throw new InvalidObjectException(e.getMessage());
    }
  }

  private Object readResolve() {
    return tensor;
  }
}
