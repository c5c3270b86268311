package libtensor;

import static libtensor.DType.COMPLEX128;
import static libtensor.DType.INT8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExchangeTest extends Scoped {
  @TempDir Path folder;

  @Test
  void archivesKeepNamesAndOrder() throws IOException {
    Map<String, Tensor> tensors = new LinkedHashMap<>();
    tensors.put("zeros", Tensor.zeros(INT8, 10_000));
    tensors.put("é😀", vector(1, 2));
    Path stored = folder.resolve("stored.npz");
    Path deflated = folder.resolve("deflated.npz");
    Npz.save(stored, tensors);
    Npz.saveCompressed(deflated, tensors);
    assertTrue(Files.size(deflated) < Files.size(stored) / 4);
    assertEquals(List.of("zeros", "é😀"), List.copyOf(Npz.load(deflated).keySet()));
    assertHolds(Npz.load(stored, "é😀"), 1, 2);
    Tensor read;
    try (Npz archive = Npz.open(deflated)) {
      read = archive.get("é😀");
      assertThrows(TensorException.class, () -> archive.get("absent"));
    }
    assertHolds(read, 1, 2);
    Npz.save(stored, Map.of());
    assertEquals(Map.of(), Npz.load(stored));
    assertThrows(TensorException.IoFailed.class, () -> Npz.open(folder.resolve("absent")));
  }

  @Test
  void matrixMarketFilesHonourEachOption() throws IOException {
    Path path = folder.resolve("a.mtx");
    SparseTensor symmetric = SparseTensor.fromDense(matrix(0, 2, 2, 5));
    MatrixMarket.save(path, symmetric, MatrixMarketOption.SYMMETRIC, MatrixMarketOption.PATTERN);
    assertTrue(Files.readString(path).contains("coordinate pattern symmetric"));
    assertHolds(MatrixMarket.load(path).toDense(), 0, 1, 1, 1);
    MatrixMarket.save(path, matrix(0, 2, -2, 0), MatrixMarketOption.SKEW_SYMMETRIC);
    assertTrue(Files.readString(path).contains("array real skew-symmetric"));
    MatrixMarket.save(path, Tensor.eye(COMPLEX128, 2), MatrixMarketOption.HERMITIAN);
    assertTrue(Files.readString(path).contains("complex hermitian"));
    MatrixMarket.save(path, symmetric, MatrixMarketOption.COMPRESS);
    assertEquals(0x1f, Files.readAllBytes(path)[0]);
    assertHolds(MatrixMarket.loadDense(path), 0, 2, 2, 5);
    Files.writeString(path, "no matrix");
    assertThrows(TensorException.BadFormat.class, () -> MatrixMarket.load(path));
  }

  @Test
  void dlpackSharesMemoryAndKeepsItAlive() {
    Tensor x = vector(1, 2);
    UnsafeDLPack.importTensor(UnsafeDLPack.exportTensor(x)).fill(7);
    Tensor repeated = x.broadcastTo(2, 2);
    assertThrows(TensorException.NotWritable.class, () -> UnsafeDLPack.exportTensor(repeated));
    long address = UnsafeDLPack.exportVersioned(repeated);
    x.close();
    repeated.close();
    Tensor back = UnsafeDLPack.importVersioned(address);
    assertHolds(back, 7, 7, 7, 7);
    assertFalse(back.isWritable());
    assertThrows(TensorException.InvalidArgument.class, () -> UnsafeDLPack.importTensor(0));
  }
}
