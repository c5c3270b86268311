/**
 * A small, fast CPU tensor library. Start from {@link libtensor.Tensor} and {@link
 * libtensor.Scope}.
 *
 * <p>Operations broadcast and promote as in NumPy 2, and a negative axis counts from the last. A
 * method {@code name} makes a new tensor; {@code nameInto} writes to its argument {@code result},
 * which may overlap the operands, and returns it.
 *
 * <p>Where an {@link libtensor.Operand} is wanted, {@link libtensor.Scalar} makes one of a number.
 *
 * <p>Bad input throws a {@link libtensor.TensorException}, a closed object {@link
 * IllegalStateException}, and a null argument {@link NullPointerException}.
 */
package libtensor;
