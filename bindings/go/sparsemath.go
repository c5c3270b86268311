package tensor

import "libtensor/tensor/internal/native"

// AsType returns the same entries, with each value converted as by [Tensor.AsType].
func (x *Sparse) AsType(dtype DType) *Sparse {
	values := x.Values()
	defer values.Close()
	converted := values.AsType(dtype)
	defer converted.Close()
	return x.WithValues(converted)
}

// Matmul returns the matrix x times a dense [..., N, M] or a vector. [Adjoint] applies to x.
func (x *Sparse) Matmul(dense *Tensor, flags ...MatrixFlag) *Tensor {
	defer x.countCache()
	return on(x.ref(), dense.ref()).tensor(func(context int64) int64 {
		return native.Tsr_sparse_matmul(context, x.address(), dense.address(), combined(flags))
	})
}

// MatmulInto writes [Sparse.Matmul] to result. Sums accumulate in its dtype where that is the wider.
func (x *Sparse) MatmulInto(dense, result *Tensor, flags ...MatrixFlag) error {
	defer x.countCache()
	return on(x.ref(), dense.ref(), result.ref()).write(func(context int64) int64 {
		return native.Tsr_sparse_matmul_into(context, x.address(), dense.address(), combined(flags), result.address())
	})
}

// countCache follows a product. The first caches an index of the rows, which can dwarf the entries.
func (x *Sparse) countCache() {
	if x != nil && !x.multiplied.Load() {
		x.multiplied.Store(true)
		pace()
	}
}
