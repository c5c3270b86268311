package tensor

import "libtensor/tensor/internal/native"

// A SortFlag adjusts [Tensor.Sort] and [Tensor.Argsort].
type SortFlag uint32

// Descending puts the largest first. NaN still comes last.
const Descending SortFlag = native.TSR_DESCENDING

// Sort returns a copy that is sorted along an axis, with NaN last. Equal elements keep their order,
// and complex numbers go by their real and then their imaginary part.
func (x *Tensor) Sort(axis int, flags ...SortFlag) *Tensor {
	return on(x.ref()).tensor(func(context int64) int64 {
		return native.Tsr_sort(context, x.address(), axis, combined(flags))
	})
}

// Argsort returns the [Int64] indices with which [Tensor.TakeAlongAxis] gives [Tensor.Sort].
func (x *Tensor) Argsort(axis int, flags ...SortFlag) *Tensor {
	return on(x.ref()).tensor(func(context int64) int64 {
		return native.Tsr_argsort(context, x.address(), axis, combined(flags))
	})
}

// A TopKFlag adjusts [Tensor.TopK].
type TopKFlag uint32

// Smallest chooses the k smallest elements, in ascending order.
const Smallest TopKFlag = native.TSR_SMALLEST

// TopK returns the k largest elements along an axis, in descending order, and their indices. NaN is
// chosen last.
func (x *Tensor) TopK(k, axis int, flags ...TopKFlag) (values, indices *Tensor) {
	var made [2]int
	results := on(x.ref()).tensors(made[:], func(context int64) int64 {
		return native.Shim_top_k(context, x.address(), int64(k), axis, combined(flags), made[:])
	})
	return results[0], results[1]
}

// A SearchFlag adjusts [Tensor.Searchsorted].
type SearchFlag uint32

// SideRight finds the last place instead of the first.
const SideRight SearchFlag = native.TSR_SIDE_RIGHT

// Searchsorted returns, for each of values, the first place in the ascending vector x where it could
// go.
func (x *Tensor) Searchsorted(values Operand, flags ...SearchFlag) *Tensor {
	return taking(x, values).tensor(func(context int64, at addresses) int64 {
		return native.Tsr_searchsorted(context, at[0], at[1], combined(flags))
	})
}

// Unique returns the distinct elements in ascending order, all NaNs counting as one.
func (x *Tensor) Unique() *Tensor {
	return on(x.ref()).tensor(func(context int64) int64 { return native.Shim_unique_values(context, x.address()) })
}

// UniqueCounts returns [Tensor.Unique], and how often each value occurs.
func (x *Tensor) UniqueCounts() (values, counts *Tensor) {
	var made [2]int
	results := on(x.ref()).tensors(made[:], func(context int64) int64 {
		return native.Shim_unique_counts(context, x.address(), made[:])
	})
	return results[0], results[1]
}

// UniqueAll returns [Tensor.Unique]; the row-major position where each value first occurs; for each
// element of x, its place among the values; and how often each value occurs.
func (x *Tensor) UniqueAll() (values, firstPositions, inverse, counts *Tensor) {
	var made [4]int
	results := on(x.ref()).tensors(made[:], func(context int64) int64 {
		return native.Shim_unique_all(context, x.address(), made[:])
	})
	return results[0], results[1], results[2], results[3]
}
