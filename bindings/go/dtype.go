package tensor

import (
	"fmt"
	"reflect"

	"libtensor/tensor/internal/native"
)

// Size returns the bytes in one element, or 0 for an unknown dtype.
func (d DType) Size() int {
	if uint32(d) < uint32(len(dtypeSizes)) {
		return dtypeSizes[d]
	}
	return int(native.Tsr_dtype_size(int(d)))
}

// Every new tensor needs its size, which is not worth a call to C.
var dtypeSizes = func() (sizes [Complex128 + 1]int) {
	for d := range sizes {
		sizes[d] = int(native.Tsr_dtype_size(d))
	}
	return sizes
}()

// IsComplex reports whether the dtype is [Complex64] or [Complex128], whose imaginary parts
// [Tensor.AsType] drops on the way to a real dtype.
func (d DType) IsComplex() bool { return d == Complex64 || d == Complex128 }

// String returns NumPy's name for the dtype, such as "float32".
func (d DType) String() string {
	if name := native.Tsr_dtype_name(int(d)); name != "" {
		return name
	}
	return fmt.Sprintf("DType(%d)", int32(d))
}

// PromoteTypes returns the dtype in which tensors of these two combine, as in NumPy 2, or 0 if
// either is unknown.
func PromoteTypes(a, b DType) DType { return DType(native.Tsr_promote_types(int(a), int(b))) }

// Float16Bits holds the bits of a [Float16] element. [Tensor.AsType] converts to and from numbers.
type Float16Bits uint16

// BFloat16Bits holds the bits of a [BFloat16] element. [Tensor.AsType] converts to and from numbers.
type BFloat16Bits uint16

// Element is any Go type that a tensor's elements can have. An int is an [Int64] and a uint a [Uint64].
type Element interface {
	~bool | ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 |
		~float32 | ~float64 | ~complex64 | ~complex128
}

// Shapes cross as []int, so this stops the build wherever an int is narrower than C's int64_t.
const _ int = 1<<63 - 1

var dtypeOfKind = [...]DType{
	reflect.Bool: Bool, reflect.Int: Int64, reflect.Uint: Uint64,
	reflect.Int8: Int8, reflect.Int16: Int16, reflect.Int32: Int32, reflect.Int64: Int64,
	reflect.Uint8: Uint8, reflect.Uint16: Uint16, reflect.Uint32: Uint32, reflect.Uint64: Uint64,
	reflect.Float32: Float32, reflect.Float64: Float64,
	reflect.Complex64: Complex64, reflect.Complex128: Complex128,
}

// DTypeOf returns the dtype whose elements are exchanged as T.
func DTypeOf[T Element]() DType {
	var zero T
	switch any(zero).(type) {
	case Float16Bits:
		return Float16
	case BFloat16Bits:
		return BFloat16
	}
	return dtypeOfKind[reflect.TypeOf(zero).Kind()]
}
