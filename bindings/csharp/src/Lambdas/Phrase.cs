namespace LibTensor.Lambdas;

/// <summary>How tightly the operators of a program's text bind, loosest first. It is Python's order and not C#'s.</summary>
internal enum Precedence
{
    Comparison,
    Or,
    Xor,
    And,
    Shift,
    Sum,
    Product,
    Prefix,
    Atom,
}

/// <summary>A piece of a program's text. It gets only the brackets that it needs, since their nesting is limited.</summary>
internal readonly struct Phrase
{
    // The library takes no more. Stopping here keeps a tree whose nodes are shared from growing exponentially.
    private const int LongestText = 65536;

    private readonly Precedence precedence;

    public Phrase(string text, Precedence precedence = Precedence.Atom)
    {
        Text = text.Length <= LongestText ? text : throw new LimitExceededException($"the lambda's text is longer than {LongestText} bytes");
        this.precedence = precedence;
    }

    public string Text { get; }

    public static Phrase Call(string function, params Phrase[] arguments) =>
        new($"{function}({string.Join(", ", arguments.Select(argument => argument.Text))})");

    public static Phrase Prefix(string symbol, Phrase operand) => new(symbol + operand.AtLeast(Precedence.Prefix), Precedence.Prefix);

    public static Phrase Infix(Phrase left, string symbol, Phrase right)
    {
        Precedence own = symbol switch
        {
            "|" => Precedence.Or,
            "^" => Precedence.Xor,
            "&" => Precedence.And,
            "<<" or ">>" => Precedence.Shift,
            "+" or "-" => Precedence.Sum,
            "*" or "/" or "//" or "%" => Precedence.Product,
            _ => Precedence.Comparison,
        };
        // Comparisons do not chain, and the rest group from the left.
        return new($"{left.AtLeast(own == Precedence.Comparison ? own + 1 : own)} {symbol} {right.AtLeast(own + 1)}", own);
    }

    private string AtLeast(Precedence needed) => precedence >= needed ? Text : $"({Text})";
}
