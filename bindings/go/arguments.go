package tensor

import (
	"reflect"

	"libtensor/tensor/internal/native"
)

// The arguments of a call that C takes as handles. Each is a *Tensor, a *handle, omitted or a
// number, which has a handle only while the call lasts.
type arguments []Operand

func taking(list ...Operand) arguments { return list }

// An omitted argument crosses as NULL.
type omitted struct{}

func optional(operand Operand) Operand {
	if operand == nil {
		return omitted{}
	}
	return operand
}

func optionalTensor(x *Tensor) Operand {
	if x == nil {
		return omitted{}
	}
	return x
}

// The most that any call takes, but for a list. Arrays of this length stay on the stack.
const mostArguments = 4

type addresses [mostArguments]int64

// An addressedBody is a body that is given the address of each argument.
type addressedBody func(context int64, at addresses) int64

func (a arguments) tensor(f addressedBody) *Tensor {
	handles, count := a.handles()
	return operands(handles[:count]).tensor(func(context int64) int64 { return a.call(context, f) })
}

// write runs a call that writes to its last argument.
func (a arguments) write(f addressedBody) error {
	handles, count := a.handles()
	return operands(handles[:count]).write(func(context int64) int64 { return a.call(context, f) })
}

func (a arguments) read(f addressedBody) error {
	handles, count := a.handles()
	_, err := operands(handles[:count]).read(func(context int64) int64 { return a.call(context, f) })
	return err
}

func (a arguments) handles() (handles [mostArguments]*handle, count int) {
	for _, argument := range a {
		if h, held := handleOf(argument); held {
			handles[count] = h
			count++
		}
	}
	return handles, count
}

// appendHandles is handles for a list of any length.
func (a arguments) appendHandles(o operands) operands {
	for _, argument := range a {
		if h, held := handleOf(argument); held {
			o = append(o, h)
		}
	}
	return o
}

// handleOf tells what a call must hold for an argument. One of a wrong type gets a failed handle.
func handleOf(argument Operand) (h *handle, held bool) {
	switch argument := argument.(type) {
	case *Tensor:
		return argument.ref(), true
	case *handle:
		return argument, true
	case nil:
		return nil, true
	case omitted:
		return nil, false
	}
	if _, isNumber := scalarOf(argument); isNumber {
		return nil, false
	}
	return &handle{failure: errorf(ErrInvalidArgument, "an operand must be a *Tensor, a number or a bool, not %v",
		reflect.TypeOf(argument))}, true
}

func (a arguments) call(context int64, f addressedBody) int64 {
	var at addresses
	returned := a.resolve(context, at[:])
	if returned == 0 {
		returned = f(context, at)
	}
	a.releaseNumbers(at[:])
	return returned
}

// resolve writes the addresses of arguments that are held, and returns as a native call does.
// Whether or not it fails, releaseNumbers must follow.
func (a arguments) resolve(context int64, at []int64) int64 {
	for i, argument := range a {
		if number, isNumber := scalarOf(argument); isNumber {
			returned := native.Shim_number(context, int(number.dtype), number.low, number.high)
			if returned&errorBit != 0 {
				return returned
			}
			at[i] = returned
		} else if h, held := handleOf(argument); held {
			at[i] = h.address
		}
	}
	return 0
}

func (a arguments) releaseNumbers(at []int64) {
	for i, argument := range a {
		if _, isNumber := scalarOf(argument); isNumber {
			native.Tsr_release(at[i])
		}
	}
}

// tensorList returns what a call must hold for an array of tensors, and the array itself.
func tensorList(tensors []*Tensor) (operands, []int64) {
	held, at := make(operands, len(tensors)), make([]int64, len(tensors))
	for i, x := range tensors {
		if held[i] = x.ref(); x != nil {
			at[i] = x.address()
		}
	}
	return held, at
}
