package tensor_test

import (
	"math"
	"strings"
	"testing"

	"libtensor/tensor"
)

func readsAs[From, To tensor.Element](t *testing.T, value From, want To) {
	t.Helper()
	if got, err := tensor.At[To](tensor.FromValue(nil, value)); err != nil || got != want {
		t.Errorf("%v as %T: got %v and error %v", value, want, got, err)
	}
}

func doesNotFit[To, From tensor.Element](t *testing.T, values ...From) {
	t.Helper()
	for _, value := range values {
		got, err := tensor.At[To](tensor.FromValue(nil, value))
		fails(t, err, tensor.ErrOutOfRange)
		equal(t, got, *new(To))
	}
}

func TestAtGivesAnyValueThatFits(t *testing.T) {
	readsAs(t, 127, int8(127))
	readsAs(t, -128, int8(-128))
	readsAs(t, 255.0, uint8(255))
	readsAs(t, true, int8(1))
	readsAs(t, 0.5, true)
	readsAs(t, math.Copysign(0, -1), uint(0))
	readsAs(t, uint64(math.MaxInt64), int64(math.MaxInt64))
	readsAs(t, -0x1p63, int64(math.MinInt64))
	readsAs(t, 0x1p63, uint64(1<<63))
	readsAs(t, 0.1, float32(0.1))
	readsAs(t, 1<<53+1<<29+1, float32(1<<53+1<<30))
	readsAs(t, math.Nextafter(0x1p128-0x1p103, 0), float32(math.MaxFloat32))
	readsAs(t, math.Inf(-1), float32(math.Inf(-1)))
	readsAs(t, 65519, tensor.Float16Bits(0x7bff))
	readsAs(t, tensor.Float16Bits(0x4000), 2)
	readsAs(t, 3+0i, int16(3))
	readsAs(t, complex64(3), 3.0)
	readsAs(t, 1+2i, complex64(1+2i))
}

func TestItemKeepsEveryBitOfANaN(t *testing.T) {
	half, err := tensor.Item[tensor.Float16Bits](vector[tensor.Float16Bits](nil, 0x7c01).Reshape(1, 1))
	succeeds(t, err)
	equal(t, half, 0x7c01)
}

func TestAtRefusesAnyValueThatDoesNotFit(t *testing.T) {
	doesNotFit[int8](t, 300, 128, -129)
	doesNotFit[int8, uint8](t, 128)
	doesNotFit[uint8, int8](t, -1)
	doesNotFit[uint32](t, 1<<32, -1)
	doesNotFit[uint64](t, -1, math.MinInt64)
	doesNotFit[int, uint64](t, 1<<63, math.MaxUint64)
	doesNotFit[int](t, 2.5, 0x1p63, -0x1p64, math.NaN(), math.Inf(1))
	doesNotFit[uint](t, -1.0, -0.5, 0x1p64)
	doesNotFit[int, tensor.Float16Bits](t, 0x3800)
	doesNotFit[float32](t, 1e300, -(0x1p128 - 0x1p103))
	doesNotFit[tensor.Float16Bits](t, 65520)
	doesNotFit[tensor.BFloat16Bits, float32](t, math.MaxFloat32)
	doesNotFit[float64](t, 1+1i, complex(1, math.NaN()))
	doesNotFit[int](t, 1+1i)
	doesNotFit[complex64](t, 1e300i)
	_, err := tensor.At[int8](vector(nil, 300), 0)
	equal(t, strings.Contains(err.Error(), "300 does not fit int8"), true)
}

func TestSetAtRefusesAnyValueThatDoesNotFit(t *testing.T) {
	set := func(dtype tensor.DType) *tensor.Tensor { return tensor.Zeros(nil, dtype) }
	fails(t, tensor.SetAt(set(tensor.Uint8), -1), tensor.ErrOutOfRange)
	fails(t, tensor.SetAt(set(tensor.Float32), 1e300), tensor.ErrOutOfRange)
	fails(t, tensor.SetAt(set(tensor.Complex64), 1e300i), tensor.ErrOutOfRange)
	fails(t, tensor.SetAt(set(tensor.Float16), 70_000), tensor.ErrOutOfRange)
	fails(t, tensor.SetAt(set(tensor.Float16), tensor.BFloat16Bits(0x7f00)), tensor.ErrOutOfRange)
	fails(t, tensor.SetAt(set(tensor.Int64), 2.5), tensor.ErrUnsupportedDType)
	fails(t, tensor.SetAt(set(tensor.Float64), 1i), tensor.ErrUnsupportedDType)
	fails(t, tensor.Full(nil, tensor.Int8, 300, 2).Err(), tensor.ErrOutOfRange)
	succeeds(t, tensor.SetAt(set(tensor.Float16), math.Inf(1)))
	succeeds(t, tensor.SetAt(set(tensor.Float32), 0.1))
}

func TestElementsOfAViewAreReachedByItsStrides(t *testing.T) {
	x := matrix(scope(t)).In(nil)
	defer x.Close()
	view, row := x.Flip(1).Transpose(), x.Select(0, 1)
	value, err := tensor.At[float64](view, -1, 1)
	succeeds(t, err)
	equal(t, value, 4)
	succeeds(t, tensor.SetAt(view, 7.0, 0, -2))
	succeeds(t, tensor.WriteElements(row, 1, []float64{8, 9}))
	holds[float64](t, x, 1, 2, 7, 4, 8, 9)
	holds[float64](t, view, 7, 9, 2, 8, 1, 4)

	for _, index := range [][]int{{3, 0}, {0, -3}, {math.MinInt, 0}} {
		fails(t, errorOf(tensor.At[float64](view, index...)), tensor.ErrOutOfRange)
		fails(t, tensor.SetAt(view, 0.0, index...), tensor.ErrOutOfRange)
	}
	fails(t, tensor.WriteElements(row, 2, []float64{0, 0}), tensor.ErrOutOfRange)
	readOnly := tensor.WrapWith(nil, []float64{1}, tensor.WrapOptions{ReadOnly: true})
	defer readOnly.Close()
	fails(t, tensor.SetAt(readOnly, 0.0, 0), tensor.ErrNotWritable)
	fails(t, tensor.WriteElements(readOnly, 0, []float64{0}), tensor.ErrNotWritable)
	view.Close()
	row.Close()
	fails(t, errorOf(tensor.At[float64](row, 0)), tensor.ErrClosed)
	fails(t, tensor.SetAt(row, 0.0, 0), tensor.ErrClosed)
}
