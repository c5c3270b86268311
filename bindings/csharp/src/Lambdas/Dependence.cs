using System.Linq.Expressions;
using System.Runtime.CompilerServices;

namespace LibTensor.Lambdas;

/// <summary>Tells which nodes depend on a lambda's parameters, looking at each node once.</summary>
internal sealed class Dependence(IEnumerable<ParameterExpression> parameters) : ExpressionVisitor
{
    private readonly Dictionary<Expression, bool> known = parameters.ToDictionary(parameter => (Expression)parameter, _ => true);
    private bool found;

    /// <summary>A stack overflow would end the process, and a tree built in a loop can be of any depth.</summary>
    public static void RequireStack()
    {
        if (!RuntimeHelpers.TryEnsureSufficientExecutionStack())
        {
            throw new LimitExceededException("the lambda is nested too deeply");
        }
    }

    public bool Varies(Expression node)
    {
        Visit(node);
        return known[node];
    }

    public override Expression? Visit(Expression? node)
    {
        if (node is null)
        {
            return null;
        }
        bool foundBefore = found;
        if (!known.TryGetValue(node, out found))
        {
            RequireStack();
            base.Visit(node);
            known[node] = found;
        }
        found |= foundBefore;
        return node;
    }
}
