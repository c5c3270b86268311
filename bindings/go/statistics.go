package tensor

import "libtensor/tensor/internal/native"

// Var returns the population variance along the given axes, or else all.
func (x *Tensor) Var(axes ...int) *Tensor { return x.VarWith(0, ReduceOptions{Axes: axes}) }

// VarWith is [Tensor.Var] whose divisor is the count less correction: 1 gives the sample variance.
func (x *Tensor) VarWith(correction float64, options ReduceOptions) *Tensor {
	count, axes, flags := options.forC()
	return on(x.ref()).tensor(func(context int64) int64 {
		return native.Tsr_var(context, x.address(), count, axes[:], correction, flags)
	})
}

// Std returns the square root of [Tensor.Var].
func (x *Tensor) Std(axes ...int) *Tensor { return x.StdWith(0, ReduceOptions{Axes: axes}) }

// StdWith returns the square root of [Tensor.VarWith].
func (x *Tensor) StdWith(correction float64, options ReduceOptions) *Tensor {
	count, axes, flags := options.forC()
	return on(x.ref()).tensor(func(context int64) int64 {
		return native.Tsr_std(context, x.address(), count, axes[:], correction, flags)
	})
}

// VectorNorm returns the Euclidean norm along the given axes, or else all, without needless overflow
// or underflow.
func (x *Tensor) VectorNorm(axes ...int) *Tensor {
	return x.VectorNormWith(2, ReduceOptions{Axes: axes})
}

// VectorNormWith is [Tensor.VectorNorm] of any order, which may be infinite or negative. Order 0
// counts the non-zero elements.
func (x *Tensor) VectorNormWith(order float64, options ReduceOptions) *Tensor {
	count, axes, flags := options.forC()
	return on(x.ref()).tensor(func(context int64) int64 {
		return native.Tsr_vector_norm(context, x.address(), count, axes[:], order, flags)
	})
}

// A Norm is a norm of matrices, for [Tensor.MatrixNorm].
type Norm int32

// The norms of matrices.
const (
	NormFrobenius Norm = native.TSR_NORM_FROBENIUS
	NormOne       Norm = native.TSR_NORM_ONE      // the largest sum of magnitudes down a column
	NormInfinity  Norm = native.TSR_NORM_INFINITY // the largest along a row
)

// A NormFlag adjusts [Tensor.MatrixNorm].
type NormFlag uint32

// KeepDims leaves the two axes of the matrices in the result, with length 1.
const KeepDims NormFlag = native.TSR_KEEP_DIMS

// MatrixNorm returns a norm of each matrix in the last two axes.
func (x *Tensor) MatrixNorm(norm Norm, flags ...NormFlag) *Tensor {
	return on(x.ref()).tensor(func(context int64) int64 {
		return native.Tsr_matrix_norm(context, x.address(), int(norm), combined(flags))
	})
}

// Bincount returns how often each value from 0 on occurs in a vector of integers, as [Int64].
func (x *Tensor) Bincount() *Tensor { return x.BincountWith(BincountOptions{}) }

// BincountOptions adjusts [Tensor.BincountWith].
type BincountOptions struct {
	Weights   *Tensor // unless nil, one for each element; the result is their Float64 sums
	MinLength int     // the least length of the result
}

// BincountWith is [Tensor.Bincount] with weights or a least length.
func (x *Tensor) BincountWith(options BincountOptions) *Tensor {
	return taking(x, optionalTensor(options.Weights)).tensor(func(context int64, at addresses) int64 {
		return native.Tsr_bincount(context, at[0], at[1], int64(options.MinLength))
	})
}
