package tensor_test

import (
	"math"
	"reflect"
	"testing"

	"libtensor/tensor"
)

// bothForms calls a method of x and its Into form by name, and checks each result.
func bothForms(t *testing.T, x *tensor.Tensor, name string, others []reflect.Value, want ...complex128) {
	t.Run(name, func(t *testing.T) {
		receiver := reflect.ValueOf(x)
		made := receiver.MethodByName(name).Call(others)[0].Interface().(*tensor.Tensor)
		isNear(t, made, want...)
		result := tensor.Full(scope(t), made.DType(), 77, made.Shape()...)
		equal(t, receiver.MethodByName(name + "Into").Call(append(others, reflect.ValueOf(result)))[0].Interface(), nil)
		isNear(t, result, want...)
	})
}

func TestFunctionsOfOneNumberAgreeWithPackageMath(t *testing.T) {
	for name, f := range map[string]func(float64) float64{
		"Exp": math.Exp, "Expm1": math.Expm1, "Log": math.Log, "Log1p": math.Log1p, "Log2": math.Log2,
		"Log10": math.Log10, "Sin": math.Sin, "Cos": math.Cos, "Tan": math.Tan, "Asin": math.Asin,
		"Acos": math.Acos, "Atan": math.Atan, "Sinh": math.Sinh, "Cosh": math.Cosh, "Tanh": math.Tanh,
		"Asinh": math.Asinh, "Atanh": math.Atanh, "Erf": math.Erf,
		"Sigmoid": func(x float64) float64 { return 1 / (1 + math.Exp(-x)) },
	} {
		bothForms(t, vector(nil, 0.3), name, nil, complex(f(0.3), 0))
	}
	bothForms(t, vector(nil, 2.), "Acosh", nil, complex(math.Acosh(2), 0))
	for name, want := range map[string][]complex128{
		"Positive": {-2.5, 1.6}, "Sign": {-1, 1}, "Square": {6.25, 2.56}, "Reciprocal": {-0.4, 0.625},
		"Ceil": {-2, 2}, "Floor": {-3, 1}, "Trunc": {-2, 1}, "Round": {-2, 2}, "Angle": {math.Pi, 0},
	} {
		bothForms(t, vector(nil, -2.5, 1.6), name, nil, want...)
	}
	for name, want := range map[string][]complex128{
		"IsFinite": {1, 1, 0, 0}, "IsInf": {0, 0, 1, 0}, "IsNaN": {0, 0, 0, 1}, "Signbit": {0, 1, 0, 0},
		"LogicalNot": {1, 0, 0, 0},
	} {
		bothForms(t, vector(nil, 0, -1, math.Inf(1), math.NaN()), name, nil, want...)
	}
	bothForms(t, vector(nil, 5), "BitwiseInvert", nil, -6)
}

func TestFunctionsOfTwoNumbersGiveTheRightValues(t *testing.T) {
	with := func(y tensor.Operand) []reflect.Value { return []reflect.Value{reflect.ValueOf(y)} }
	for name, want := range map[string]float64{
		"FloorDivide": -1, "Remainder": -1, "Pow": 1. / 81, "Atan2": math.Atan2(3, -4), "Hypot": 5,
		"Logaddexp": math.Log(math.Exp(3) + math.Exp(-4)), "Copysign": -3,
	} {
		bothForms(t, vector(nil, 3.), name, with(-4), complex(want, 0))
	}
	bothForms(t, vector[float32](nil, 1), "Nextafter", with(2), 1+0x1p-23)
	for name, want := range map[string][]complex128{
		"Equal": {0, 1, 0, 0}, "NotEqual": {1, 0, 1, 1}, "Less": {1, 0, 0, 0}, "LessEqual": {1, 1, 0, 0},
		"Greater": {0, 0, 1, 1}, "GreaterEqual": {0, 1, 1, 1}, "LogicalAnd": {0, 0, 1, 0},
		"LogicalOr": {1, 0, 1, 1}, "LogicalXor": {1, 0, 0, 1}, "BitwiseAnd": {0, 0, 2, 0},
		"BitwiseOr": {1, 0, 6, 3}, "BitwiseXor": {1, 0, 4, 3}, "BitwiseLeftShift": {0, 0, 24, 3},
		"BitwiseRightShift": {0, 0, 1, 3},
	} {
		bothForms(t, vector(nil, 0, 0, 6, 3), name, with(vector(nil, 1, 0, 2, 0)), want...)
	}
}

func TestWhereAndClipTakeNumbersThatHaveNoWidth(t *testing.T) {
	s := scope(t)
	x, result := vector[float32](s, 1, 5, 9), tensor.Empty(s, tensor.Float32, 3)
	holds[float32](t, tensor.Where(x.Greater(4), x, 0.5), 0.5, 5, 9)
	succeeds(t, tensor.WhereInto(x.Greater(4), 1, -1, result))
	holds[float32](t, result, -1, 1, 1)
	holds[float32](t, x.Clip(2, 6.5), 2, 5, 6.5)
	holds[float32](t, x.Clip(nil, x.Mean()), 1, 5, 5)
	succeeds(t, x.ClipInto(3, nil, result))
	holds[float32](t, result, 3, 5, 9)
	fails(t, x.In(nil).Clip(0, "1").Err(), tensor.ErrInvalidArgument)
	fails(t, tensor.Where(x.In(nil).Greater(4), 1, nil).Err(), tensor.ErrInvalidArgument)
}

func TestNumbersAreReleasedAtOnceEvenWhenACallFails(t *testing.T) {
	context := newContext(t, tensor.ContextOptions{MemoryLimit: 1 << 16})
	x, p := matrix(nil), tensor.Compile(nil, "x * k", "x", "k")
	for range 2000 {
		s := context.NewScope()
		succeeds(t, x.In(s).ClipInto(0, 9, x))
		succeeds(t, p.In(s).RunInto(tensor.Inputs{"x": x, "k": 1}, x))
		fails(t, x.In(s).PadValue(1, -1).Err(), tensor.ErrInvalidArgument)
		s.Close()
	}
}

func TestANumberThatFindsNoMemoryFailsItsCall(t *testing.T) {
	context, x := newContext(t, tensor.ContextOptions{MemoryLimit: 128}), matrix(nil)
	fails(t, x.In(context.NewScope()).Fill(0), tensor.ErrOutOfMemory)
	p := tensor.Compile(nil, "k", "k").In(context.NewScope())
	fails(t, p.RunInto(tensor.Inputs{"k": 0}, x), tensor.ErrOutOfMemory)
	holds(t, x.Sum(), 21.)
}
