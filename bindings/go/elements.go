package tensor

import (
	"math"
	"unsafe"

	"libtensor/tensor/internal/native"
)

// At returns one element as a T. It takes an index for each axis, and a negative one counts from the
// end. A value that T cannot hold is [ErrOutOfRange]: 300, 2.5 or NaN for an int8, 1e300 for a
// float32, or 1i for any real type. A float is rounded to the nearest T, and a bool tells whether the
// element is non-zero.
func At[T Element](x *Tensor, index ...int) (T, error) {
	var words [2]int
	dtype, source := DTypeOf[T](), x.DType()
	if offset, found := x.locate(dtype, index); found && dtype != Bool && on(&x.handle).acquire() == nil {
		value := *pointerTo[T](x, offset)
		x.handle.claim.done()
		return value, nil
	}
	crossing := dtype
	if source != dtype && !dtype.holdsAll(source) {
		crossing = source.widest()
	}
	err := x.element(index, crossing, &words)
	switch {
	case err != nil:
	case dtype == Bool:
		words[0] = min(words[0], 1) // a Go bool must be 0 or 1
	case crossing != dtype:
		words, err = scalar{crossing, int64(words[0]), int64(words[1])}.narrow(dtype, x, index)
	}
	return *(*T)(unsafe.Pointer(&words)), err
}

// SetAt writes the element that [At] would read, as [Tensor.Fill] writes a number. A value that the
// dtype cannot hold is an error, and so is one that would overflow to infinity.
func SetAt[T Element](x *Tensor, value T, index ...int) error {
	target := on(x.ref())
	if offset, found := x.locate(DTypeOf[T](), index); found && x.writable {
		return target.write(func(int64) int64 {
			*pointerTo[T](x, offset) = value
			return 0
		})
	}
	number, _ := scalarOf(value)
	if number.mayOverflow() && number.overflows(x.DType()) {
		return target.scope().refuseWrite(target, errorf(ErrOutOfRange, "%v does not fit %v", number.value(), x.DType()))
	}
	return target.write(func(int64) int64 {
		return native.Shim_set_element(len(index), index, int(number.dtype), number.low, number.high, x.address())
	})
}

// locate finds an element that needs no cast, and so no crossing. It leaves it to the library to say
// what is wrong with an index.
func (x *Tensor) locate(dtype DType, index []int) (offset int, found bool) {
	if x == nil || x.dtype != dtype || len(x.axes) != 2*len(index) {
		return 0, false
	}
	for axis, i := range index {
		if i < 0 {
			i += x.axes[axis]
		}
		if uint(i) >= uint(x.axes[axis]) {
			return 0, false
		}
		offset += i * x.axes[len(index)+axis]
	}
	return offset, true
}

// pointerTo is valid only while x is held open, which also keeps a wrapped slice pinned.
func pointerTo[T Element](x *Tensor, offset int) *T {
	var zero T
	first := *(*unsafe.Pointer)(unsafe.Pointer(&x.data))
	return (*T)(unsafe.Add(first, offset*int(unsafe.Sizeof(zero))))
}

// element casts one element to a dtype. That needs no context, so it is shorter than other reads.
func (x *Tensor) element(index []int, dtype DType, words *[2]int) error {
	source := on(x.ref())
	err := source.acquire()
	if err == nil {
		_, err = decode(native.Shim_get_element(x.address(), len(index), index, int(dtype), words[:]))
		source.done()
	}
	if err != nil {
		return source.scope().record(err)
	}
	return nil
}

// narrow returns the bytes in a dtype of n, which is x's element at an index, if it fits.
func (n scalar) narrow(dtype DType, x *Tensor, index []int) (words [2]int, err error) {
	if dtype.isInteger() {
		if bits, fits := n.integer(dtype); fits {
			return [2]int{int(bits)}, nil
		}
	} else if re, im := n.parts(); !n.overflows(dtype) && (im == 0 || dtype.IsComplex()) {
		if dtype == Float32 {
			return [2]int{int(math.Float32bits(float32(re)))}, nil
		}
		err = x.element(index, dtype, &words)
		return words, err
	}
	return words, on(x.ref()).refuse(errorf(ErrOutOfRange,
		"the element %v does not fit %v; read it as a wider type, or convert with AsType", n.value(), dtype))
}

func (d DType) isInteger() bool { return Int8 <= d && d <= Uint64 }

func (d DType) isUnsigned() bool { return Uint8 <= d && d <= Uint64 }

// widest returns the dtype of the same kind that holds each value exactly.
func (d DType) widest() DType {
	switch {
	case d.isUnsigned():
		return Uint64
	case d.isInteger():
		return Int64
	case d.IsComplex():
		return Complex128
	}
	return Float64
}

// holdsAll reports whether no value of source needs checking on its way to d.
func (d DType) holdsAll(source DType) bool {
	switch d {
	case Bool, Complex128:
		return true
	case Float64:
		return !source.IsComplex()
	case Float32, BFloat16, Complex64:
		return source.isInteger()
	}
	return false
}

// parts returns a number as floats. A bool or a float16, which fits any float, gives 0.
func (n scalar) parts() (re, im float64) {
	switch n.dtype {
	case Int64:
		return float64(n.low), 0
	case Uint64:
		return float64(uint64(n.low)), 0
	case Float64, Complex128:
		return math.Float64frombits(uint64(n.low)), math.Float64frombits(uint64(n.high))
	case BFloat16:
		return float64(math.Float32frombits(uint32(n.low) << 16)), 0
	}
	return 0, 0
}

// value is for messages.
func (n scalar) value() any {
	re, im := n.parts()
	switch n.dtype {
	case Int64:
		return n.low
	case Uint64:
		return uint64(n.low)
	case Complex128:
		return complex(re, im)
	}
	return re
}

// integer returns the bits of n in an integer dtype, and whether they are exact.
func (n scalar) integer(dtype DType) (bits int64, fits bool) {
	bits, negative := n.low, n.dtype == Int64 && n.low < 0
	if !n.dtype.isInteger() {
		re, im := n.parts()
		if im != 0 || re != math.Trunc(re) || re < -0x1p63 || re >= 0x1p64 {
			return 0, false
		}
		if bits, negative = int64(re), re < 0; !negative {
			bits = int64(uint64(re))
		}
	}
	width := 8 * dtype.Size()
	switch {
	case dtype.isUnsigned():
		return bits, !negative && uint64(bits)>>width == 0
	case negative:
		return bits, bits>>(width-1) == -1
	}
	return bits, bits>>(width-1) == 0
}

// mayOverflow is a quick test that clears the usual reals, which fit even a float16.
func (n scalar) mayOverflow() bool {
	return n.dtype != Float64 || math.Abs(math.Float64frombits(uint64(n.low))) > 0x1p15
}

// overflows reports whether a finite part would round to infinity in a dtype.
func (n scalar) overflows(dtype DType) bool {
	var bound float64 // half a step above the largest value
	switch dtype {
	case Float16:
		bound = 0x1p16 - 0x1p4
	case BFloat16:
		bound = 0x1p128 - 0x1p119
	case Float32, Complex64:
		bound = 0x1p128 - 0x1p103
	default:
		return false
	}
	re, im := n.parts()
	re, im = math.Abs(re), math.Abs(im)
	return bound <= re && re <= math.MaxFloat64 || bound <= im && im <= math.MaxFloat64
}
