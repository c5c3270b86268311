package libtensor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Most of Tensor's methods are declared in classes that other packages cannot name. */
class PublicApiTest {
  /** Plausible arguments, as source. No address is among them: 0 is refused. */
  private static final Map<String, String> VALUES =
      Map.ofEntries(
          Map.entry("int", "0"),
          Map.entry("long", "0L"),
          Map.entry("double", "1.0"),
          Map.entry("boolean", "true"),
          Map.entry("int[]", "new int[] {0}"),
          Map.entry("long[]", "new long[] {1, 1}"),
          Map.entry("Tensor", "matrix()"),
          Map.entry("Operand", "matrix()"),
          Map.entry("Resource", "matrix()"),
          Map.entry("Scalar", "Scalar.of(1)"),
          Map.entry("Complex", "new Complex(1, 0)"),
          Map.entry("Axes", "Axes.all()"),
          Map.entry("Rng", "Rng.seeded(1)"),
          Map.entry("DType", "DType.FLOAT64"),
          Map.entry("SparseTensor", "SparseTensor.fromDense(matrix())"),
          Map.entry("Factor", "Linalg.lu(matrix())"),
          Map.entry("Program", "Program.compile(\"x\", \"x\")"),
          Map.entry("Npz", "archive()"),
          Map.entry("Context", "Context.defaultContext()"),
          Map.entry("Monitor", "Context.current().watch()"),
          Map.entry("InputStream", "java.io.InputStream.nullInputStream()"),
          Map.entry("OutputStream", "java.io.OutputStream.nullOutputStream()"),
          Map.entry("BytesFunction", "(bytes -> 0)"),
          Map.entry("ByteBuffer", "java.nio.ByteBuffer.allocateDirect(8)"),
          Map.entry("Builder", "Context.builder()"),
          Map.entry("Scope", "Scope.open()"),
          Map.entry("TopK", "matrix().topK(1)"),
          Map.entry("UniqueAll", "matrix().uniqueAll()"),
          Map.entry("UniqueCounts", "matrix().uniqueCounts()"),
          Map.entry("Slogdet", "Linalg.slogdet(matrix())"),
          Map.entry("Qr", "Linalg.qr(matrix())"),
          Map.entry("QrPivoted", "Linalg.qrPivoted(matrix())"),
          Map.entry("Svd", "Linalg.svd(matrix())"),
          Map.entry("Lstsq", "Linalg.lstsq(matrix(), matrix())"),
          Map.entry("Eigenpairs", "Linalg.eigh(matrix())"),
          Map.entry("Eig", "Linalg.eig(matrix())"),
          Map.entry("Csr", "SparseTensor.fromDense(matrix()).toCsr()"),
          Map.entry("String", "\"x\""),
          Map.entry("Path", "java.nio.file.Path.of(\"x\")"),
          Map.entry("Class", "double[][].class"),
          Map.entry("Map", "java.util.Map.of(\"x\", matrix())"),
          Map.entry("List", "java.util.List.of(matrix())"),
          Map.entry("Object", "new double[4]"));

  private static final String CLIENT =
      """
      package client;

      import java.lang.reflect.*;
      import libtensor.*;

      @SuppressWarnings({"unchecked", "rawtypes"})
      public class Main {
        static int calls;

        static Tensor matrix() { return Tensor.eye(DType.FLOAT64, 2); }

        static Npz archive() {
          Npz.save("x.npz", java.util.Map.of("x", matrix()));
          return Npz.open("x.npz");
        }

        // A refusal shows that the method ran. Only a null argument may cause a null pointer.
        static void attempt(Object[] arguments, java.util.concurrent.Callable<?> call)
            throws Throwable {
          try (Scope scope = Scope.open()) {
            try {
              call.call();
            } catch (InvocationTargetException e) {
              throw e.getCause();
            }
          } catch (TensorException refused) {
          } catch (NullPointerException e) {
            if (!java.util.Arrays.asList(arguments).contains(null)) throw e;
          }
        }

        static void reflect(Method method, Object self, Object[] arguments) throws Throwable {
          for (int i = 0; i < arguments.length; i++) {
            if (method.getParameterTypes()[i].isPrimitive()) continue;
            Object[] withNull = arguments.clone();
            withNull[i] = null;
            attempt(withNull, () -> method.invoke(self, withNull));
          }
          attempt(arguments, () -> method.invoke(self, arguments));
          java.lang.invoke.MethodHandles.publicLookup().unreflect(method);
          calls++;
        }

        %s

        public static void main(String[] unused) throws Throwable {
          try (Scope scope = Scope.open()) {
            %s
            java.util.stream.Stream.of(matrix()).map(Tensor::exp).forEach(matrix()::copyInto);
          }
          System.out.println(calls);
        }
      }
      """;

  @TempDir Path folder;

  /** The exact output also shows that -Xcheck:jni, which mostly just warns, had nothing to say. */
  @Test
  void anotherPackageCallsEveryMethodDirectlyAndByReflection() throws Exception {
    StringBuilder methods = new StringBuilder();
    StringBuilder main = new StringBuilder();
    int count = 0;
    for (Class<?> type : publicTypes()) {
      for (Method method : methodsOf(type)) {
        methods.append(
            "static void call%d() throws Throwable {%s}\n".formatted(count, callsOf(type, method)));
        main.append("call%d();\n".formatted(count++));
      }
    }
    Files.writeString(folder.resolve("Main.java"), CLIENT.formatted(methods, main));
    String jar = Jvms.locationOf(Tensor.class).toString();
    String output =
        Jvms.outputOf(
            Jvms.start(
                folder,
                "-Xcheck:jni",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                jar,
                "Main.java"));
    assertTrue(count > 500, count + " methods");
    assertEquals(Integer.toString(count), output);
  }

  @Test
  void noSignatureNamesAHiddenType() throws Exception {
    for (Class<?> type : publicTypes()) {
      for (Method method : methodsOf(type)) {
        Stream.concat(
                Stream.of(method.getReturnType(), method.getDeclaringClass()),
                Stream.of(method.getParameterTypes()))
            .forEach(
                named -> assertTrue(Modifier.isPublic(named.getModifiers()), method.toString()));
      }
    }
  }

  static List<Class<?>> publicTypes() throws Exception {
    List<Class<?>> types = new ArrayList<>();
    try (JarFile jar = new JarFile(Jvms.locationOf(Tensor.class).toFile())) {
      for (String name :
          jar.stream().map(Object::toString).filter(entry -> entry.endsWith(".class")).toList()) {
        types.add(Class.forName(name.replace(".class", "").replace('/', '.')));
      }
    }
    types.removeIf(type -> !Modifier.isPublic(type.getModifiers()));
    return types;
  }

  private static List<Method> methodsOf(Class<?> type) {
    return Stream.of(type.getMethods())
        .filter(method -> method.getDeclaringClass().getPackageName().equals("libtensor"))
        .filter(method -> !method.getName().equals("valueOf"))
        .toList();
  }

  /** Source that calls a method directly and by reflection. */
  private static String callsOf(Class<?> type, Method method) {
    boolean isStatic = Modifier.isStatic(method.getModifiers());
    String name = type.getCanonicalName();
    String arguments = join(method, PublicApiTest::valueOf);
    return """
        try { %s.%s(%s); } catch (TensorException refused) {} catch (NullPointerException e) { %s }
        reflect(%s.class.getMethod("%s", new Class<?>[] {%s}), %s, new Object[] {%s});
        """
        .formatted(
            isStatic ? name : "(" + valueOf(type) + ")",
            method.getName(),
            arguments,
            arguments.contains("null") ? "" : "throw e;",
            name,
            method.getName(),
            join(method, parameter -> parameter.getCanonicalName() + ".class"),
            isStatic ? "null" : valueOf(type),
            arguments);
  }

  private static String join(Method method, Function<Class<?>, String> source) {
    return Stream.of(method.getParameterTypes()).map(source).collect(Collectors.joining(", "));
  }

  private static String valueOf(Class<?> type) {
    String name = type.getCanonicalName();
    String value = VALUES.get(type.getSimpleName());
    if (value == null) {
      value =
          type.isEnum() ? name + ".values()[0]" : type.isArray() ? "new " + name + " {}" : "null";
    }
    return "(" + name + ") " + value;
  }
}
