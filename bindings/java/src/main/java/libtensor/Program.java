package libtensor;

import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A NumPy-style formula that runs in one call, with temporaries in cache. It is immutable, so any
 * number of threads may run it. It belongs to no scope, so a static field may hold one.
 *
 * <pre>{@code
 * Program payoff = Program.compile("mean(maximum(s * exp(z) - k, 0))", "s", "z", "k");
 * Tensor price = payoff.run(Map.of("s", 100, "z", z, "k", 95.5));
 * }</pre>
 *
 * <p>An argument is a {@link Tensor}, a {@link Scalar}, a {@link Complex}, or a boxed primitive
 * number or boolean. Each run may bring other dtypes, strides and shapes, as long as they
 * broadcast.
 */
public final class Program extends Resource {
  private final String source;
  private final List<String> names;
  private final int resultCount;

  private Program(long address, String source, List<String> names) {
    super(Handle.Kind.PROGRAM, address, Footprint.NONE);
    this.source = source;
    this.names = names;
    this.resultCount = Native.tsr_program_result_count(address);
  }

  /**
   * Compiles a formula whose inputs have the given names.
   *
   * @throws TensorException.BadFormat for a syntax error or an unknown name, with its column
   */
  public static Program compile(String source, String... names) {
    List<String> inputs = List.of(names);
    try (Tensor packed = Utf8.pack(inputs)) {
      long address = Call.run(c -> Native.shim_program_compile(c.context(), source, c.use(packed)));
      return new Program(address, source, inputs);
    }
  }

  /** Compiles a formula, runs it once and closes it. */
  public static Tensor evaluate(String source, Map<String, ?> arguments) {
    // Map.of changes its order from one JVM to the next, and no result may depend on that.
    String[] names = arguments.keySet().stream().sorted().toArray(String[]::new);
    try (Program program = compile(source, names)) {
      return program.run(arguments);
    }
  }

  /** Returns the names of the inputs. */
  public List<String> names() {
    return names;
  }

  /** Returns the value of the formula, given exactly one argument for each name. */
  public Tensor run(Map<String, ?> arguments) {
    return Call.tensor(
        c -> Native.tsr_program_run(c.context(), c.use(this), c.operands(inOrder(arguments))));
  }

  /** Writes {@link #run} to the result. */
  public Tensor runInto(Map<String, ?> arguments, Tensor result) {
    return Call.into(
        result,
        c ->
            Native.tsr_program_run_into(
                c.context(), c.use(this), c.operands(inOrder(arguments)), c.use(result)));
  }

  /** Returns how many results the program has. */
  public int resultCount() {
    return resultCount;
  }

  /**
   * Returns each result of a program that may have several, such as {@code "v = v + a * dt; x + v *
   * dt, v"}.
   */
  public List<Tensor> runAll(Map<String, ?> arguments) {
    return List.of(
        Call.tensors(
            resultCount,
            (c, made) ->
                Native.shim_program_run_all(
                    c.context(), c.use(this), c.operands(inOrder(arguments)), made)));
  }

  /**
   * Writes {@link #runAll} to the results, as if all arguments were read first. So a result may be
   * any argument, but results may not overlap each other.
   */
  public List<Tensor> runAllInto(Map<String, ?> arguments, Tensor... results) {
    List<Tensor> targets = List.of(results);
    Call.run(
        c ->
            Native.shim_program_run_all_into(
                c.context(), c.use(this), c.operands(inOrder(arguments)), c.operands(targets)));
    return targets;
  }

  /** Returns the formula. */
  @Override
  public String toString() {
    return source;
  }

  private List<Operand> inOrder(Map<String, ?> arguments) {
    if (arguments.size() != names.size() || !arguments.keySet().containsAll(names)) {
      throw new TensorException.InvalidArgument(
          "the program takes " + names + ", but was given " + arguments.keySet());
    }
    return names.stream().map(name -> toOperand(name, arguments.get(name))).toList();
  }

  private static Operand toOperand(String name, Object value) {
    Operand operand =
        value instanceof Operand given ? given : Scalar.unbox(Objects.requireNonNull(value, name));
    if (operand == null) {
      throw new TensorException.InvalidArgument(
          "\""
              + name
              + "\" is a "
              + value.getClass().getSimpleName()
              + ", not a tensor or a primitive number");
    }
    return operand;
  }
}
