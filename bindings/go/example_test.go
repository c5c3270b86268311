package tensor_test

import (
	"errors"
	"fmt"
	"log"

	"libtensor/tensor"
)

func Example() {
	s := tensor.NewScope()
	defer s.Close()
	x := tensor.FromSlice(s, []float32{1, 10, 3, 30}, 2, 2)
	fmt.Println(x.Sub(x.Mean(0)))
	// Output:
	// [[ -1. -10.]
	//  [  1.  10.]]
}

func ExampleTensor_In() {
	weights := tensor.FromSlice(nil, []float64{3, 4})
	defer weights.Close()

	s := tensor.NewScope()
	w := weights.In(s)                    // what is computed from w belongs to s
	norm := w.Mul(w).Sum().Sqrt().In(nil) // and this leaves it
	s.Close()

	defer norm.Close()
	fmt.Println(norm)
	// Output: 5.0
}

func ExampleWrap() {
	s := tensor.NewScope()
	defer s.Close()

	samples := []float32{1, 2, 3, 4}
	x := tensor.Wrap(s, samples, 2, 2)
	if err := x.MulInto(10, x); err != nil {
		log.Fatal(err)
	}
	fmt.Println(samples)
	// Output: [10 20 30 40]
}

func ExampleError() {
	s := tensor.NewScope()
	defer s.Close()

	sum := tensor.Zeros(s, tensor.Float32, 2).Add(tensor.Zeros(s, tensor.Float32, 3)).Sum()
	_, err := tensor.Item[float32](sum)
	fmt.Println(errors.Is(err, tensor.ErrShapeMismatch), err == s.Err())
	// Output: true true
}

func ExampleContext() {
	context, err := tensor.NewContext(tensor.ContextOptions{Threads: tensor.AllCores})
	if err != nil {
		log.Fatal(err)
	}
	defer context.Close()
	s := context.NewScope()
	defer s.Close()
	z := tensor.NewRng(s, 42).Normal(tensor.Float64, 0, 1, 1_000_000)
	variance, err := tensor.Item[float64](z.Mul(z).Mean())
	fmt.Printf("%.1f %v\n", variance, err)
	// Output: 1.0 <nil>
}

func ExampleBandedTriangularSolve() {
	s := tensor.NewScope()
	defer s.Close()
	// y[i] - y[i-1] = x[i] is a running sum.
	bands := tensor.FromSlice(s, []float64{1, -1}, 2, 1).BroadcastTo(2, 4)
	x := tensor.FromSlice(s, []float64{1, 2, 3, 4})
	fmt.Println(tensor.BandedTriangularSolve(bands, tensor.BandsByRow, x, tensor.Lower))
	// Output: [ 1.  3.  6. 10.]
}

func ExampleSparse() {
	s := tensor.NewScope()
	defer s.Close()
	indices := tensor.FromSlice(s, []int{0, 1, 1, 0}, 2, 2)
	x := tensor.SparseFromCOO(indices, tensor.FromSlice(s, []int{1, 2}), 2, 2)
	fmt.Println(x.Mul(tensor.FromSlice(s, []int{10, 100})).ToDense())
	// Output:
	// [[  0 100]
	//  [ 20   0]]
}
