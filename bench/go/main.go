// Command comparison times the binding beside gonum, in float64. It takes THREADS ROUNDS PATTERN.
package main

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"unsafe"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"libtensor/tensor"
)

var routines gonum.Implementation

func check(err error) {
	if err != nil {
		log.Fatal("error: ", err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func drawn(size int, stream uint64) []float64 {
	random, values := rand.New(rand.NewPCG(1, stream)), make([]float64, size)
	for i := range values {
		values[i] = 2*random.Float64() - 1
	}
	return values
}

// gonum's normal distribution only scales the standard library's, which is therefore the peer.
func normals(s *tensor.Scope, size int) race {
	result, rng, random := make([]float64, size), tensor.NewRng(s, 1), rand.New(rand.NewPCG(1, 0))
	out := tensor.Wrap(s, result)
	ours := func() { check(rng.NormalInto(0, 1, out)) }
	return race{result: result, drawsNormals: true, peer: "math/rand/v2", ours: ours, theirs: func() {
		for i := range result {
			result[i] = random.NormFloat64()
		}
	}}
}

func add(s *tensor.Scope, side int) race {
	a, b, result := drawn(side*side, 0), drawn(side*side, 1), make([]float64, side*side)
	x, y, out := tensor.Wrap(s, a, side, side), tensor.Wrap(s, b, side, side), tensor.Wrap(s, result, side, side)
	return race{result: result, ours: func() { check(x.AddInto(y, out)) }, theirs: func() { floats.AddTo(result, a, b) }}
}

func rowSums(s *tensor.Scope, side int) race {
	a, result := drawn(side*side, 0), make([]float64, side)
	x, out := tensor.Wrap(s, a, side, side), tensor.Wrap(s, result)
	return race{result: result, ours: func() { check(x.SumInto(out, 1)) }, theirs: func() {
		for i := range result {
			result[i] = floats.Sum(a[i*side:][:side])
		}
	}}
}

// gonum has no exponential of its own.
func exp(s *tensor.Scope, side int) race {
	a, result := drawn(side*side, 0), make([]float64, side*side)
	x, out := tensor.Wrap(s, a, side, side), tensor.Wrap(s, result, side, side)
	return race{result: result, peer: "math", ours: func() { check(x.ExpInto(out)) }, theirs: func() {
		for i, value := range a {
			result[i] = math.Exp(value)
		}
	}}
}

func matmul(s *tensor.Scope, side int) race {
	a, b, result := drawn(side*side, 0), drawn(side*side, 1), make([]float64, side*side)
	x, y, out := tensor.Wrap(s, a, side, side), tensor.Wrap(s, b, side, side), tensor.Wrap(s, result, side, side)
	return race{result: result, ours: func() { check(x.MatmulInto(y, out)) }, theirs: func() {
		routines.Dgemm(blas.NoTrans, blas.NoTrans, side, side, side, 1, a, side, b, side, 0, result, side)
	}}
}

func bandedSolve(s *tensor.Scope, order int) race {
	const count = 16
	// gonum keeps each row of the triangle together, with its diagonal last.
	rows, rhs, result := drawn(order*count, 0), drawn(order, 1), make([]float64, order)
	for i := range order {
		rows[i*count+count-1] += count + 1
	}
	byRow := must(tensor.ToSlice[float64](tensor.Wrap(s, rows, order, count).Transpose().Flip(0)))
	bands, b, out := tensor.Wrap(s, byRow, count, order), tensor.Wrap(s, rhs), tensor.Wrap(s, result)
	ours := func() { check(tensor.BandedTriangularSolveInto(bands, tensor.BandsByRow, b, out)) }
	return race{result: result, ours: ours, theirs: func() {
		copy(result, rhs)
		routines.Dtbsv(blas.Lower, blas.NoTrans, blas.NonUnit, order, count-1, rows, count, result, 1)
	}}
}

func asComplex(pairs []float64) []complex128 {
	return unsafe.Slice((*complex128)(unsafe.Pointer(&pairs[0])), len(pairs)/2)
}

func fft(s *tensor.Scope, size int) race {
	pairs, result, plan := drawn(2*size, 0), make([]float64, 2*size), fourier.NewCmplxFFT(size)
	x, out := tensor.Wrap(s, asComplex(pairs)), tensor.Wrap(s, asComplex(result))
	ours := func() { check(x.FFTInto(0, tensor.FFTOptions{}, out)) }
	return race{result: result, ours: ours, theirs: func() { plan.Coefficients(asComplex(result), asComplex(pairs)) }}
}

func printVersions() {
	fmt.Printf("version\tGo\t%s\n", runtime.Version()[len("go"):])
	build, _ := debug.ReadBuildInfo()
	for _, module := range build.Deps {
		if module.Path == "gonum.org/v1/gonum" {
			fmt.Printf("version\tgonum\t%s\n", module.Version[len("v"):])
		}
	}
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 4 {
		log.Fatal("error: the arguments are THREADS ROUNDS PATTERN")
	}
	threads, rounds := must(strconv.Atoi(os.Args[1])), must(strconv.Atoi(os.Args[2]))
	pattern := must(regexp.Compile(os.Args[3]))
	runtime.GOMAXPROCS(threads)
	context := must(tensor.NewContext(tensor.ContextOptions{Threads: threads}))
	printVersions()

	for _, row := range []struct {
		work, name string
		prepare    func(*tensor.Scope, int) race
		size       int
	}{
		{"float64 normals", "[1000000]", normals, 1_000_000},
		{"add", "[4, 4]", add, 4},
		{"add", "[1024, 1024]", add, 1024},
		{"sum", "[1024, 1024] along 1", rowSums, 1024},
		{"exp", "[1024, 1024]", exp, 1024},
		{"matmul", "[256, 256]", matmul, 256},
		{"FFT", "[4096]", fft, 4096},
		{"banded triangular solve", "K=16 N=65536 M=1", bandedSolve, 65536},
		{"Kalman filter, 20 steps", "4 states, 2 measured", kalman(1), 2},
		{"Kalman filter, 20 steps", "4 states, 4 measured", kalman(1), 4},
		{"Kalman filter, 20 steps", "1000 tracks, 2 measured", kalman(1000), 2},
		{"Kalman filter, 20 steps", "1000 tracks, 4 measured", kalman(1000), 4},
	} {
		title := row.work + ": " + row.name
		if !pattern.MatchString(title) {
			continue
		}
		scope := context.NewScope()
		r := row.prepare(scope, row.size)
		if !r.agrees() {
			log.Fatalf("error: %s: the answers of libtensor and its peer fail the check", title)
		}
		r.printTimes(row.work, row.name, rounds)
		check(scope.Close())
	}
}
