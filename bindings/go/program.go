package tensor

import (
	"maps"
	"slices"

	"libtensor/tensor/internal/native"
)

// A Program computes a whole formula in one call and one pass over memory, or holds the error of
// compiling one. It is immutable.
type Program struct {
	handle handle
	formula
}

type formula struct {
	source string
	names  []string
}

// Inputs gives a tensor or a number for each of a program's names.
type Inputs map[string]Operand

// About what a program holds: a fixed part, and one operation for every two bytes of its text.
const programBytes, programBytesPerCharacter = 4096, 64

// Compile compiles a NumPy-style expression, such as "mean(maximum(s * exp(z) - k, 0))", whose inputs
// have the given names. A mistake is [ErrBadFormat], with its column.
func Compile(s *Scope, source string, names ...string) *Program {
	p := &Program{formula: formula{source, slices.Clone(names)}}
	packed, err := packNames(p.names)
	if err == nil {
		err = requireCString("source", source)
	}
	if err != nil {
		p.handle.fail(s, err)
		return p
	}
	p.handle.create(s, nil, func(context int64) int64 {
		return packed.lend(func(names int64) int64 { return native.Shim_program_compile(context, source, names) })
	}, native.Tsr_program_release, func(int64) int { return programBytes + programBytesPerCharacter*len(source) })
	return p
}

// Evaluate compiles an expression and runs it once. To run it again, use [Compile].
func Evaluate(source string, inputs Inputs) *Tensor {
	s := arguments(slices.Collect(maps.Values(inputs))).appendHandles(nil).scope()
	p := Compile(s, source, slices.Sorted(maps.Keys(inputs))...)
	defer p.Close()
	return p.Run(inputs)
}

// A run with no more inputs than this keeps its lists on the stack.
const usualInputs = 16

// Run computes the formula. The inputs may have any dtypes, strides and shapes that broadcast.
func (p *Program) Run(inputs Inputs) *Tensor {
	ordered, mismatch := p.order(inputs, make(arguments, 0, usualInputs))
	held := ordered.appendHandles(append(make(operands, 0, usualInputs+1), p.ref()))
	if mismatch != nil {
		return failedTensor(held.scope(), held.refuse(mismatch))
	}
	return held.tensor(func(context int64) int64 { return p.call(context, ordered, nil) })
}

// RunInto writes [Program.Run] to result.
func (p *Program) RunInto(inputs Inputs, result *Tensor) error {
	ordered, mismatch := p.order(inputs, make(arguments, 0, usualInputs))
	held := ordered.appendHandles(append(make(operands, 0, usualInputs+2), p.ref(), result.ref()))
	if mismatch != nil {
		return held.refuse(mismatch)
	}
	return held.perform(func(context int64) int64 { return p.call(context, ordered, result) })
}

// Names returns the names of the inputs, in a new slice.
func (p *Program) Names() []string { return slices.Clone(p.facts().names) }

// Err tells why p cannot be used, as [Tensor.Err] does.
func (p *Program) Err() error { return p.ref().err() }

// Close frees p ahead of its scope, and always returns nil.
func (p *Program) Close() error { return p.ref().close() }

// In returns the same program in scope s, as [Tensor.In] does.
func (p *Program) In(s *Scope) *Program {
	shared := &Program{formula: p.facts()}
	p.ref().shareWith(&shared.handle, s)
	return shared
}

// String returns the program's text, or else its error in angle brackets.
func (p *Program) String() string {
	if err := p.ref().absence(); err != nil {
		return placeholder(err)
	}
	return p.source
}

// order appends the inputs in the order of the names. If they do not match it appends all of them,
// so that the error goes to the scope that the result would have gone to.
func (p *Program) order(inputs Inputs, ordered arguments) (_ arguments, mismatch error) {
	names := p.facts().names
	for _, name := range names {
		if input, given := inputs[name]; given {
			ordered = append(ordered, input)
		}
	}
	if len(ordered) == len(names) && len(inputs) == len(names) {
		return ordered, nil
	}
	var given []string
	for name, input := range inputs {
		given, ordered = append(given, name), append(ordered, input)
	}
	slices.Sort(given)
	return ordered, errorf(ErrInvalidArgument, "the program takes inputs %q, but was given %q", names, given)
}

// call runs p, into result unless that is nil.
func (p *Program) call(context int64, inputs arguments, result *Tensor) int64 {
	at := append(make([]int64, 0, usualInputs), make([]int64, len(inputs))...)
	defer inputs.releaseNumbers(at)
	if failure := inputs.resolve(context, at); failure != 0 {
		return failure
	}
	if result == nil {
		return native.Tsr_program_run(context, p.handle.address, len(at), at)
	}
	return native.Tsr_program_run_into(context, p.handle.address, len(at), at, result.address())
}

func (p *Program) ref() *handle {
	if p == nil {
		return nil
	}
	return &p.handle
}

func (p *Program) facts() formula {
	if p == nil {
		return formula{}
	}
	return p.formula
}
