package tensor

import "libtensor/tensor/internal/native"

// Normal returns normal values of [Float32] or [Float64].
func (r *Rng) Normal(dtype DType, mean, stddev float64, shape ...int) *Tensor {
	return r.draw(dtype, shape, func(x *Tensor) error { return r.NormalInto(mean, stddev, x) })
}

// NormalInto fills result as [Rng.Normal] does.
func (r *Rng) NormalInto(mean, stddev float64, result *Tensor) error {
	return r.fill(result, func(context int64) int64 {
		return native.Tsr_fill_normal(context, r.address(), mean, stddev, result.address())
	})
}

// TruncatedNormal returns normal values, conditioned to lie in [low, high]. The bounds are values,
// not counts of standard deviations, and may be infinite.
func (r *Rng) TruncatedNormal(dtype DType, mean, stddev, low, high float64, shape ...int) *Tensor {
	return r.draw(dtype, shape, func(x *Tensor) error { return r.TruncatedNormalInto(mean, stddev, low, high, x) })
}

// TruncatedNormalInto fills result as [Rng.TruncatedNormal] does.
func (r *Rng) TruncatedNormalInto(mean, stddev, low, high float64, result *Tensor) error {
	return r.fill(result, func(context int64) int64 {
		return native.Tsr_fill_truncated_normal(context, r.address(), mean, stddev, low, high, result.address())
	})
}

// Uniform returns uniform values of [Float32] or [Float64] in [low, high).
func (r *Rng) Uniform(dtype DType, low, high float64, shape ...int) *Tensor {
	return r.draw(dtype, shape, func(x *Tensor) error { return r.UniformInto(low, high, x) })
}

// UniformInto fills result as [Rng.Uniform] does.
func (r *Rng) UniformInto(low, high float64, result *Tensor) error {
	return r.fill(result, func(context int64) int64 {
		return native.Tsr_fill_uniform(context, r.address(), low, high, result.address())
	})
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

// Integers returns uniform integers in an interval, which must fit the dtype.
func (r *Rng) Integers(dtype DType, interval Interval, shape ...int) *Tensor {
	return r.draw(dtype, shape, func(x *Tensor) error { return r.IntegersInto(interval, x) })
}

// IntegersInto fills result as [Rng.Integers] does.
func (r *Rng) IntegersInto(interval Interval, result *Tensor) error {
	return r.fill(result, func(context int64) int64 {
		return native.Tsr_fill_integers(context, r.address(), interval.low, interval.high, interval.flags,
			result.address())
	})
}
