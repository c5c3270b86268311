package tensor

import "libtensor/tensor/internal/native"

// ReduceOptions tells [Tensor.Reduce] and other reductions what to reduce.
type ReduceOptions struct {
	Axes     []int // nil for all axes; an empty slice for none, as NumPy's axis=()
	KeepDims bool  // leaves the reduced axes in the result, with length 1
}

// BincountOptions adjusts [Tensor.BincountWith].
type BincountOptions struct {
	Weights   *Tensor // unless nil, one for each element; the result is their Float64 sums
	MinLength int     // the least length of the result
}

// FFTOptions adjusts a Fourier transform. Zero selects each of NumPy's defaults.
type FFTOptions struct {
	Length int // of the signal; the input is cut or padded with zeros to suit
	Norm   FFTNorm
}

func (o FFTOptions) length() int64 {
	const numPysDefault = -1
	if o.Length == 0 {
		return numPysDefault
	}
	return int64(o.Length)
}

// An Interval is a range of integers, made by [HalfOpen] or [Inclusive].
type Interval struct {
	low, high int64
	flags     int
}

// Integer is any Go type for the bounds of an [Interval].
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// HalfOpen returns the integers from low up to, but not including, high.
func HalfOpen[T Integer](low, high T) Interval {
	return Interval{int64(low), int64(high), flagIf(^T(0) > 0, native.TSR_UNSIGNED_BOUNDS)}
}

// Inclusive returns the integers from low to high, both included.
func Inclusive[T Integer](low, high T) Interval {
	interval := HalfOpen(low, high)
	interval.flags |= native.TSR_INCLUSIVE
	return interval
}

func flagIf(condition bool, flag int) int {
	if condition {
		return flag
	}
	return 0
}

func combined[Flag ~uint32](flags []Flag) (all int) {
	for _, flag := range flags {
		all |= int(flag)
	}
	return all
}
