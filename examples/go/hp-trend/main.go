// Hp-trend finds the Hodrick-Prescott trend of a series in a .npy file. NaN marks a missing value.
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"

	"libtensor/tensor"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 || len(os.Args) > 4 {
		log.Fatal("usage: hp-trend SERIES.npy LAMBDA [TREND.npy]")
	}
	lambda, err := strconv.ParseFloat(os.Args[2], 64)
	if err != nil || !(lambda > 0 && lambda <= 1e14) {
		log.Fatalf("LAMBDA is %q; it must be above 0 and at most 1e14, such as 1600 for quarters", os.Args[2])
	}
	s := tensor.NewScope()
	defer s.Close()
	series := tensor.LoadNpy(s, os.Args[1])
	if series.Squeeze().Rank() > 1 || series.DType().IsComplex() {
		log.Fatalf("%s holds %v %v, not one real series", os.Args[1], series.DType(), series.Shape())
	}
	trend := trendOf(s, series.Reshape(-1).AsType(tensor.Float64), lambda)
	if len(os.Args) == 4 {
		must(0, trend.Reshape(series.Shape()...).SaveNpy(os.Args[3]))
		return
	}
	for _, value := range must(tensor.ToSlice[float64](trend)) {
		must(fmt.Println(value))
	}
}

// trendOf solves (W + lambda D'D) trend = W y, where D takes second differences and W keeps known values.
func trendOf(s *tensor.Scope, y *tensor.Tensor, lambda float64) *tensor.Tensor {
	n, known := y.Size(), y.IsFinite()
	switch count := must(tensor.Item[int](known.Sum())); {
	case must(tensor.Item[bool](y.IsInf().Any())):
		log.Fatalf("element %v is infinite; mark a missing value with NaN", y.IsInf().Argmax())
	case count == n && n <= 2:
		return y
	case count < 2:
		log.Fatalf("a trend needs two values that are not NaN, but the series has %d", count)
	}

	// Column j of D'D gets a share from each of D's rows j-2, j-1 and j that exists.
	rows := tensor.Ones(s, tensor.Float64, n-2).Pad(tensor.PadConstant, 2).SlidingWindowView(n, 0)
	bands := tensor.FromSlice(s, []float64{1, 4, 1, 0, -2, -2, 0, 0, 1}, 3, 3).Matmul(rows).Mul(lambda)
	diagonal := bands.Select(0, 0)
	must(0, diagonal.AddInto(known, diagonal))
	factor := tensor.BandedCholesky(bands, tensor.BandsByColumn, tensor.Lower)

	// A large lambda or a long gap costs a solve many digits, and solving for the residual restores them.
	trend, tolerance := tensor.Zeros(s, tensor.Float64, n), y.MaskSelect(known).Abs().Max().Mul(1e-10)
	for pass := 0; pass < 20 && factor.Err() == nil; pass++ {
		bending := trend.Diff(2, 0).Pad(tensor.PadConstant, 2).Diff(2, 0).Mul(lambda)
		correction := factor.Solve(tensor.Where(known, y.Sub(trend), 0).Sub(bending))
		trend = trend.Add(correction)
		if must(tensor.Item[bool](correction.Abs().LessEqual(tolerance).All())) {
			return trend
		}
	}
	log.Fatal("float64 cannot resolve this trend: LAMBDA, a run of NaN or a value is too large")
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
