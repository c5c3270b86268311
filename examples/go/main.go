// The five workloads of libtensor, from Go. Each is checked by a plain loop.
package main

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"log"
	"math"
	"os"
	"slices"
	"time"

	"libtensor/tensor"
)

const rows, columns = 1000, 1000

// A workload takes a matrix, both as a tensor in scope s and as the slice that the tensor shares.
type workload func(s *tensor.Scope, x *tensor.Tensor, values []float64) (result string, passed bool, took time.Duration)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func elements(x *tensor.Tensor) []float64 { return must(tensor.ToSlice[float64](x)) }

func normals(s *tensor.Scope, dtype tensor.DType, stream uint64, shape ...int) *tensor.Tensor {
	return tensor.NewRngStream(s, 42, stream).Normal(dtype, 0, 1, shape...)
}

func createAndDraw(s *tensor.Scope, _ *tensor.Tensor, values []float64) (string, bool, time.Duration) {
	start := time.Now()
	copied := tensor.FromSlice(s, values, rows, columns)
	noise := normals(s, tensor.Float64, 1, rows, columns)
	took := time.Since(start)

	variance := 0.0
	for _, value := range elements(noise) {
		variance += value * value / (rows * columns)
	}
	passed := slices.Equal(elements(copied), values) && math.Abs(variance-1) < 6*math.Sqrt(2.0/(rows*columns))
	return fmt.Sprintf("creation and random numbers: a copy, and %d normals of variance %.4f", noise.Size(), variance),
		passed, took
}

func centreColumns(_ *tensor.Scope, x *tensor.Tensor, values []float64) (string, bool, time.Duration) {
	start := time.Now()
	means := x.Mean(0)
	centred := x.Sub(means)
	took := time.Since(start)

	mean, result, passed := elements(means), elements(centred), true
	for column := range columns {
		sum := 0.0
		for i := column; i < len(values); i += columns {
			sum += values[i]
			passed = passed && result[i] == values[i]-mean[column]
		}
		passed = passed && math.Abs(mean[column]-sum/rows) < 1e-13
	}
	return fmt.Sprintf("broadcasting and reducing: each column less its mean, the first being %.6g", mean[0]), passed, took
}

// The filter 4 y[i] - 2 y[i-1] + y[i-2] = x[i], run down every column, is a banded solve.
func filterColumns(s *tensor.Scope, x *tensor.Tensor, values []float64) (string, bool, time.Duration) {
	taps := []float64{4, -2, 1}
	bands := tensor.Wrap(s, taps, len(taps), 1).BroadcastTo(len(taps), rows)
	start := time.Now()
	solution := tensor.BandedTriangularSolve(bands, tensor.BandsByRow, x, tensor.Lower)
	took := time.Since(start)

	y, passed := elements(solution), true
	for i, residual := range values {
		for lag := range min(len(taps), i/columns+1) {
			residual -= taps[lag] * y[i-lag*columns]
		}
		passed = passed && math.Abs(residual) < 1e-13
	}
	return fmt.Sprintf("banded solve: 3 bands, %d right-hand sides, last value %.6g", columns, y[len(y)-1]), passed, took
}

// One stored entry in each row, of weight 2.
func weighEntries(s *tensor.Scope, x *tensor.Tensor, values []float64) (string, bool, time.Duration) {
	var indices []int
	for row := range rows {
		indices = append(indices, row, row*7%columns)
	}
	weights := tensor.FromValue(s, 2.0).BroadcastTo(rows)
	sparse := tensor.SparseFromCOO(tensor.Wrap(s, indices, rows, 2), weights, rows, columns)
	start := time.Now()
	product := sparse.Mul(x)
	took := time.Since(start)

	weighed, passed := elements(product.Values()), true
	for row := range rows {
		passed = passed && weighed[row] == 2*values[row*columns+indices[2*row+1]]
	}
	return fmt.Sprintf("sparse times dense: %d stored entries, the first being %.6g", product.Count(), weighed[0]),
		passed, took
}

func pairUpElements(_ *tensor.Scope, x *tensor.Tensor, values []float64) (string, bool, time.Duration) {
	count := len(values) / 2
	start := time.Now()
	numbers := x.ReshapeView(-1).Slice(0, 0, 2*count).ReshapeView(count, 2).ViewAsComplex()
	imaginary := numbers.Imag()
	took := time.Since(start)

	result := fmt.Sprintf("views: five of them give %d complex numbers, from %v", count, numbers.Slice(0, 0, 2))
	values[1]++ // a view sees this, where a copy would not
	return result, imaginary.Size() == count && must(tensor.Item[float64](imaginary.Select(0, 0))) == values[1], took
}

// checksum is FNV-1a over a seeded fill, a broadcast add and a sum. It is the same on every machine.
func checksum(s *tensor.Scope) uint64 {
	filled := normals(s, tensor.Float32, 0, 512, 1000)
	added := filled.Add(normals(s, tensor.Float32, 1, 1, 1000))
	hash := fnv.New64a()
	for _, step := range []*tensor.Tensor{filled, added, added.Sum(1)} {
		hash.Write(must(binary.Append(nil, binary.LittleEndian, must(tensor.ToSlice[float32](step)))))
	}
	return hash.Sum64()
}

func run() (allPassed bool) {
	s := tensor.NewScope()
	defer s.Close()
	fmt.Printf("libtensor %s on %s, from Go\n", tensor.Version(), tensor.InstructionSet())
	fmt.Printf("working on seeded normals, as %d x %d float64\n", rows, columns)
	values := elements(normals(s, tensor.Float64, 0, rows, columns))
	x := tensor.Wrap(s, values, rows, columns)

	allPassed = true
	for i, work := range []workload{createAndDraw, centreColumns, filterColumns, weighEntries, pairUpElements} {
		result, passed, took := work(s, x, values)
		verdict := "ok"
		if !passed {
			verdict, allPassed = "FAILED", false
		}
		fmt.Printf("%d. %s\n    check: %s, time: %.1f us\n", i+1, result, verdict, took.Seconds()*1e6)
	}
	fmt.Printf("checksum: %016x\n", checksum(s))
	return allPassed
}

func main() {
	if !run() {
		os.Exit(1)
	}
}
