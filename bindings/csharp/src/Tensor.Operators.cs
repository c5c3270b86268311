namespace LibTensor;

public sealed partial class Tensor
{
    /// <inheritdoc cref="Negative"/>
    public static Tensor operator -(Tensor x) => Argument.NotNull(x, nameof(x)).Negative();

    /// <inheritdoc cref="Add"/>
    public static Tensor operator +(Tensor a, Tensor b) => Add(a, b);

    /// <inheritdoc cref="Add"/>
    public static Tensor operator +(Tensor a, Operand b) => Add(a, b);

    /// <inheritdoc cref="Add"/>
    public static Tensor operator +(Operand a, Tensor b) => Add(a, b);

    /// <inheritdoc cref="Subtract"/>
    public static Tensor operator -(Tensor a, Tensor b) => Subtract(a, b);

    /// <inheritdoc cref="Subtract"/>
    public static Tensor operator -(Tensor a, Operand b) => Subtract(a, b);

    /// <inheritdoc cref="Subtract"/>
    public static Tensor operator -(Operand a, Tensor b) => Subtract(a, b);

    /// <inheritdoc cref="Multiply"/>
    public static Tensor operator *(Tensor a, Tensor b) => Multiply(a, b);

    /// <inheritdoc cref="Multiply"/>
    public static Tensor operator *(Tensor a, Operand b) => Multiply(a, b);

    /// <inheritdoc cref="Multiply"/>
    public static Tensor operator *(Operand a, Tensor b) => Multiply(a, b);

    /// <inheritdoc cref="Divide"/>
    public static Tensor operator /(Tensor a, Tensor b) => Divide(a, b);

    /// <inheritdoc cref="Divide"/>
    public static Tensor operator /(Tensor a, Operand b) => Divide(a, b);

    /// <inheritdoc cref="Divide"/>
    public static Tensor operator /(Operand a, Tensor b) => Divide(a, b);
}
