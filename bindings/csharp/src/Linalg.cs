namespace LibTensor;

/// <summary>
/// Products, norms, diagonals and solvers. The last two axes hold matrices, and the axes before them broadcast.
/// Diagonal k lies k places above the main one.
/// </summary>
public static partial class Linalg
{
    /// <summary>The backend that would run a matrix product in the current context. The two round differently.</summary>
    public static unsafe Backend BackendForMatmul(Tensor a, Tensor b, bool adjoint = false, Tensor? into = null)
    {
        long backend;
        shim_matmul_backend(Scope.Current, a, b, Argument.Flag(adjoint, TSR_ADJOINT), into, &backend);
        return (Backend)backend;
    }
}
