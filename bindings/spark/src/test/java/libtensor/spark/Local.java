package libtensor.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import libtensor.Scope;
import libtensor.Tensor;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;

/** Runs each test in a scope. All share one Spark, which has two threads and retries once. */
@Timeout(300)
abstract class Local {
  static final Path CHECKOUT = Path.of(System.getProperty("checkout"));
  static final Path MODULE = CHECKOUT.resolve("bindings/spark");
  static final JavaSparkContext SPARK = new JavaSparkContext("local[2,2]", "tests", settings());

  private Scope scope;

  private static SparkConf settings() {
    Properties properties = new Properties();
    try (Reader file = Files.newBufferedReader(MODULE.resolve("local.properties"))) {
      properties.load(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    SparkConf settings = new SparkConf();
    properties.forEach((key, value) -> settings.set((String) key, (String) value));
    return settings;
  }

  @BeforeEach
  void openScope() {
    scope = Scope.open();
  }

  @AfterEach
  void closeScope() {
    scope.close();
  }

  static void assertSameBits(Tensor expected, Tensor actual) {
    assertArrayEquals(bytesOf(expected), bytesOf(actual), () -> expected + " is not " + actual);
  }

  private static byte[] bytesOf(Tensor x) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Codec.DENSE.write(x, bytes);
    return bytes.toByteArray();
  }

  static void assertFails(String cause, Executable action) {
    String message = assertThrows(Exception.class, action).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
