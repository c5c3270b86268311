package tensor_test

import (
	"fmt"
	"strings"
	"testing"

	"libtensor/tensor"
)

func TestAProgramMatchesItsInputsByName(t *testing.T) {
	s := scope(t)
	p, x := tensor.Compile(nil, "x - k * π", "k", "π", "x"), vector[float32](s, 10, 20)
	equal(t, fmt.Sprint(p, p.Names()), "x - k * π [k π x]")
	holds[float32](t, p.Run(tensor.Inputs{"x": x, "k": 2, "π": 0.5}), 9, 19)
	succeeds(t, p.RunInto(tensor.Inputs{"x": 1, "k": x, "π": true}, x))
	holds[float32](t, x, -9, -19)
	holds[float32](t, tensor.Evaluate("sum(b - a)", tensor.Inputs{"a": x, "b": 1}), 30)
	holds(t, tensor.Evaluate("6 * 7", nil), 42)
}

func TestAProgramTakesManyInputs(t *testing.T) {
	inputs, source := tensor.Inputs{}, "0"
	for i := range 64 {
		inputs[fmt.Sprint("x", i)] = []tensor.Operand{i, vector(nil, i)}[i%2]
		source += fmt.Sprint(" + x", i)
	}
	holds(t, tensor.Evaluate(source, inputs), 63*64/2)
}

func TestAProgramsMistakesGoToTheScopeOfItsInputs(t *testing.T) {
	p := tensor.Compile(nil, "x + k", "x", "k")
	for message, inputs := range map[string]tensor.Inputs{
		`given ["x"]`:         {},
		`given ["c" "x"]`:     {"c": 1},
		`given ["c" "k" "x"]`: {"k": 1, "c": 1},
		"not string":          {"k": "1"},
	} {
		s := scope(t)
		inputs["x"] = matrix(s)
		fails(t, p.Run(inputs).Err(), tensor.ErrInvalidArgument)
		equal(t, strings.Contains(fmt.Sprint(s.Err()), message), true)
	}
	fails(t, p.RunInto(nil, matrix(nil)), tensor.ErrInvalidArgument)
	succeeds(t, p.Err())

	s := scope(t)
	tensor.Evaluate("x + spot", tensor.Inputs{"x": matrix(s)})
	fails(t, s.Err(), tensor.ErrBadFormat)
	equal(t, strings.Contains(s.Err().Error(), "column 5"), true)
	fails(t, tensor.Compile(nil, "1\x00 +").Err(), tensor.ErrInvalidArgument)
	fails(t, tensor.Compile(nil, "a + b", "a\x00b").Err(), tensor.ErrInvalidArgument)
}

func TestAProgramOutlivesTheScopeThatCompiledIt(t *testing.T) {
	older, s := scope(t), scope(t)
	p := tensor.Compile(s, "x + 1", "x")
	ofNoScope, ofOlder := p.Run(tensor.Inputs{"x": 1}), p.Run(tensor.Inputs{"x": vector(older, 2)})
	holds(t, ofNoScope, 2)
	fail(s)
	holds(t, p.Run(tensor.Inputs{"x": vector(older, 3)}), 4)
	s.Close()
	fails(t, ofNoScope.Err(), tensor.ErrClosed)
	holds(t, ofOlder, 3)
	holds(t, p.Run(tensor.Inputs{"x": 4}), 5)
	p.Close()
	fails(t, p.Run(tensor.Inputs{"x": 4}).Err(), tensor.ErrClosed)
}

func TestAProgramMayHaveSeveralResults(t *testing.T) {
	s := scope(t)
	p := tensor.Compile(nil, "v = v - k * x; x + v, v, sum(x)", "x", "v", "k")
	x, v := vector[float64](s, 2, 4), vector[float64](s, 0, 1)
	inputs := tensor.Inputs{"x": x, "v": v, "k": 0.5}
	equal(t, p.ResultCount(), 3)
	results, err := p.RunAll(inputs)
	succeeds(t, err)
	holds[float64](t, results[0], 1, 3)
	holds[float64](t, results[2], 6)
	succeeds(t, p.RunAllInto(inputs, x, v, results[2]))
	holds[float64](t, x, 1, 3)
	holds[float64](t, v, -1, -1)

	_, err = p.RunAll(nil)
	fails(t, err, tensor.ErrInvalidArgument)
	_, err = tensor.Compile(nil, "1,").RunAll(nil)
	fails(t, err, tensor.ErrBadFormat)
	fails(t, p.RunAllInto(inputs, x, v), tensor.ErrInvalidArgument)
	fails(t, s.Err(), tensor.ErrInvalidArgument)
}
