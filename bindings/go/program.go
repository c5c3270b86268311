package tensor

import (
	"maps"
	"slices"

	"libtensor/tensor/internal/native"
)

// A Program computes whole formulas in one call, with temporaries in cache, or holds the error of
// compiling them. It is immutable, and belongs to no scope, so it can be compiled at first use and kept.
type Program struct {
	handle handle
	home   *Scope // where it was compiled
	formula
}

type formula struct {
	source  string
	names   []string
	results int
}

// Inputs gives a tensor or a number for each of a program's names.
type Inputs map[string]Operand

// About what a program holds: its plans, with a fixed part and one operation for every few bytes of its text.
const programBytes, programBytesPerCharacter = 48 << 10, 512

// Compile compiles a NumPy-style expression, such as "mean(maximum(s * exp(z) - k, 0))", whose inputs
// have the given names. A mistake is [ErrBadFormat], with its column.
//
// Scope s takes that error, and while it is open, the results of runs whose inputs have no scope.
// Closing it does not close the program.
func Compile(s *Scope, source string, names ...string) *Program {
	p := &Program{home: s, formula: formula{source: source, names: slices.Clone(names)}}
	packed, err := packNames(p.names)
	if err == nil {
		err = requireCString("source", source)
	}
	if err != nil {
		p.handle.fail(nil, s.record(err))
		return p
	}
	address, err := s.run(nil, func(context int64) int64 {
		return packed.lend(func(names int64) int64 { return native.Shim_program_compile(context, source, names) })
	})
	if err != nil {
		p.handle.fail(nil, err)
		return p
	}
	p.results = native.Tsr_program_result_count(address)
	bytes := programBytes + programBytesPerCharacter*len(source)
	p.handle.own(nil, objectClaim(address, native.Tsr_program_release, newCharge(bytes, 0)))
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
	s := p.scopeFor(held)
	if mismatch != nil {
		return failedTensor(s, s.refuse(held, mismatch))
	}
	return s.makeTensor(held, func(context int64) int64 { return p.call(context, ordered, nil) }, chargeFor)
}

// RunInto writes [Program.Run] to result.
func (p *Program) RunInto(inputs Inputs, result *Tensor) error {
	ordered, mismatch := p.order(inputs, make(arguments, 0, usualInputs))
	held := append(ordered.appendHandles(append(make(operands, 0, usualInputs+2), p.ref())), result.ref())
	s := p.scopeFor(held)
	if mismatch != nil {
		return s.refuseWrite(held, mismatch)
	}
	return s.write(held, func(context int64) int64 { return p.call(context, ordered, result) })
}

// RunAll computes each result of a program that may have several, such as "v = v + a * dt; x + v * dt, v".
// An error also goes to the scope, as that of [Program.Run] does.
func (p *Program) RunAll(inputs Inputs) ([]*Tensor, error) {
	ordered, mismatch := p.order(inputs, make(arguments, 0, usualInputs))
	held := ordered.appendHandles(append(make(operands, 0, usualInputs+1), p.ref()))
	s := p.scopeFor(held)
	if mismatch != nil {
		return nil, s.refuse(held, mismatch)
	}
	made := make([]int, p.ResultCount())
	_, err := s.run(held, func(context int64) int64 { return p.callAll(context, ordered, nil, made) })
	if err != nil {
		return nil, err
	}
	results := make([]*Tensor, len(made))
	for i, address := range made {
		results[i] = s.ownTensor(int64(address), chargeFor)
	}
	return results, nil
}

// RunAllInto writes [Program.RunAll] to results, as if all inputs were read first. So a result may
// be any input, but results may not overlap each other.
func (p *Program) RunAllInto(inputs Inputs, results ...*Tensor) error {
	ordered, err := p.order(inputs, make(arguments, 0, usualInputs))
	held := ordered.appendHandles(append(make(operands, 0, 2*usualInputs), p.ref()))
	for _, result := range results {
		held = append(held, result.ref())
	}
	s := p.scopeFor(held)
	if err != nil {
		err = s.refuse(held, err)
	} else {
		_, err = s.run(held, func(context int64) int64 { return p.callAll(context, ordered, results, nil) })
	}
	for i := 0; err != nil && i < len(results); i++ {
		s.missWrite(results[i].ref())
	}
	return err
}

// ResultCount returns how many results p has, or 0 if it did not compile.
func (p *Program) ResultCount() int { return p.facts().results }

// Names returns the names of the inputs, in a new slice.
func (p *Program) Names() []string { return slices.Clone(p.facts().names) }

// Err tells why p cannot be used, as [Tensor.Err] does.
func (p *Program) Err() error { return p.ref().err() }

// Close frees p, which the garbage collector otherwise does, and always returns nil.
func (p *Program) Close() error { return p.ref().close() }

// In returns another handle to the program, which does belong to scope s, as [Tensor.In] does.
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

func (p *Program) scopeFor(held operands) *Scope {
	s := held.scope()
	if s == nil && p != nil && p.home != nil && !p.home.closed.Load() {
		return p.home
	}
	return s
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

// callAll runs p into results or, if made is not nil, writes the addresses of new ones there.
func (p *Program) callAll(context int64, inputs arguments, results []*Tensor, made []int) int64 {
	at := append(make([]int64, 0, 2*usualInputs), make([]int64, len(inputs))...)
	count := len(at)
	defer inputs.releaseNumbers(at)
	if failure := inputs.resolve(context, at); failure != 0 {
		return failure
	}
	if made != nil {
		return native.Shim_program_run_all(context, p.handle.address, count, at, made)
	}
	for _, result := range results {
		at = append(at, result.address())
	}
	return native.Shim_program_run_all_into(context, p.handle.address, count, at, len(results), at[count:])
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
