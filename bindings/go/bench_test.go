package tensor_test

import (
	"fmt"
	"testing"

	"libtensor/tensor"
)

// The calls and names of bench/calls.cpp, which `run bench` sets these beside.
func BenchmarkCalls(b *testing.B) {
	s := scope(b)
	uniform := func(length int) *tensor.Tensor { return tensor.NewRng(s, 1).Uniform(tensor.Float32, 0, 1, length) }
	for _, length := range []int{16, 1 << 20} {
		b.Run(fmt.Sprint("add_into/", length), func(b *testing.B) {
			x, y, sum := uniform(length), uniform(length), uniform(length)
			for b.Loop() {
				x.AddInto(y, sum)
			}
		})
	}
	b.Run("add/16", func(b *testing.B) {
		x, y := uniform(16), uniform(16)
		for b.Loop() {
			x.Add(y).Close()
		}
	})
	succeeds(b, s.Err())
}

// Short calls that have no counterpart in bench/calls.cpp.
func BenchmarkShort(b *testing.B) {
	s, values := scope(b), make([]float64, 16)
	x, y, result := tensor.Ones(s, tensor.Float64, 4, 4), tensor.Ones(s, tensor.Float64, 4, 4), tensor.Ones(s, tensor.Float64, 4, 4)
	unscoped := x.In(nil)
	defer unscoped.Close()
	for name, call := range map[string]func(){
		"AddInto":         func() { x.AddInto(y, result) },
		"MulInto, number": func() { x.MulInto(0.5, result) },
		"CopyInto":        func() { x.CopyInto(result) },
		"At":              func() { tensor.At[float64](x, 1, 2) },
		"SetAt":           func() { tensor.SetAt(result, 0.5, 1, 2) },
		"CopyToSlice":     func() { tensor.CopyToSlice(x, values) },
		"WriteElements":   func() { tensor.WriteElements(result, 0, values) },
		"Add":             func() { x.Add(y).Close() },
		"Add, no scope":   func() { unscoped.Add(unscoped).Close() },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				call()
			}
		})
	}
	succeeds(b, s.Err())
}
