namespace LibTensor;

// Elementwise operations on one operand.
public sealed partial class Tensor
{
    /// <summary>Each element negated.</summary>
    public Tensor Negative(Tensor? into = null) => Unary(TSR_NEGATIVE, into);

    /// <summary>Each element's absolute value, which is real for a complex number.</summary>
    public Tensor Abs(Tensor? into = null) => Unary(TSR_ABS, into);

    /// <summary>Each element's square root.</summary>
    public Tensor Sqrt(Tensor? into = null) => Unary(TSR_SQRT, into);

    /// <summary>Each element's complex conjugate.</summary>
    public Tensor Conj(Tensor? into = null) => Unary(TSR_CONJ, into);

    private Tensor Unary(int op, Tensor? into) =>
        into?.Written(tsr_unary_into(Context.Current, op, this, into)) ?? new(tsr_unary(Context.Current, op, this));
}
