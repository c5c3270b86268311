using System.Globalization;
using System.Numerics;

namespace LibTensor.Lambdas;

/// <summary>
/// Puts a lambda's numbers into a program, bit for bit. Those that text cannot spell exactly, such as a
/// NaN's sign or a complex number's zeros, become inputs with names of their own.
/// </summary>
internal sealed class Numbers(string[] takenNames)
{
    // A minus sign is an operator, which turns integers near the end of int64's range to float64.
    private const long LowestSpelled = -(1L << 62);

    public List<(string Name, Operand Value)> Inputs { get; } = [];

    /// <summary>A boxed number as an operand, or a null operand for anything else.</summary>
    public static Operand Unbox(object? value) => value switch
    {
        Operand { IsNumber: true } number => number,
        bool truth => truth,
        sbyte or byte or short or ushort or int or uint or long => Convert.ToInt64(value, CultureInfo.InvariantCulture),
        ulong whole => whole,
        float real => (double)real,
        double real => real,
        Complex complex => complex,
        Complex64 complex => complex,
#if NET
        Half real => real,
#endif
        _ => default(Operand),
    };

    public Phrase Spell(Operand number)
    {
        double real = BitConverter.Int64BitsToDouble(number.Low);
        string text = number.DType switch
        {
            DType.Int64 when number.Low >= LowestSpelled => number.Low.ToString(CultureInfo.InvariantCulture),
            DType.UInt64 => ((ulong)number.Low).ToString(CultureInfo.InvariantCulture),
            DType.Float64 when double.IsFinite(real) => (double.IsNegative(real) ? "-" : "") + Digits(Math.Abs(real)),
            _ => NameOf(number),
        };
        return new(text, text[0] == '-' ? Precedence.Prefix : Precedence.Atom);
    }

    private static string Digits(double magnitude)
    {
        // Older runtimes get the shortest form wrong now and then, but never 17 digits.
        string digits = magnitude.ToString("R", CultureInfo.InvariantCulture);
        if (double.Parse(digits, CultureInfo.InvariantCulture) != magnitude)
        {
            digits = magnitude.ToString("G17", CultureInfo.InvariantCulture);
        }
        return digits.All(char.IsDigit) ? digits + ".0" : digits;
    }

    private string NameOf(Operand number)
    {
        foreach ((string known, Operand value) in Inputs)
        {
            if ((value.DType, value.Low, value.High) == (number.DType, number.Low, number.High))
            {
                return known;
            }
        }
        string name = "_" + Inputs.Count.ToString(CultureInfo.InvariantCulture);
        while (takenNames.Contains(name))
        {
            name = "_" + name;
        }
        Inputs.Add((name, number));
        return name;
    }
}
