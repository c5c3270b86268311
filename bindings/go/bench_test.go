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
