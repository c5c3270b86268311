package tensor_test

import (
	"math"
	"os"
	"runtime"
	"testing"

	"libtensor/tensor"
)

func roundTrip[T tensor.Element](t *testing.T, name string, values ...T) {
	t.Helper()
	for _, x := range []*tensor.Tensor{tensor.FromSlice(scope(t), values), tensor.Wrap(scope(t), values)} {
		equal(t, x.DType().String(), name)
		holds(t, x, values...)
	}
}

func TestEveryDTypeGoesInAndOutExactly(t *testing.T) {
	type celsius float32
	roundTrip(t, "bool", true, false)
	roundTrip[int8](t, "int8", math.MinInt8, math.MaxInt8)
	roundTrip[int16](t, "int16", math.MinInt16, math.MaxInt16)
	roundTrip[int32](t, "int32", math.MinInt32, math.MaxInt32)
	roundTrip[int64](t, "int64", math.MinInt64, math.MaxInt64)
	roundTrip(t, "int64", math.MinInt, 1<<53+1)
	roundTrip[uint8](t, "uint8", 0, math.MaxUint8)
	roundTrip[uint16](t, "uint16", 0, math.MaxUint16)
	roundTrip[uint32](t, "uint32", 0, math.MaxUint32)
	roundTrip[uint64](t, "uint64", 0, math.MaxUint64)
	roundTrip[uint](t, "uint64", 0, math.MaxUint)
	roundTrip[tensor.Float16Bits](t, "float16", 0x3c00, 0x7e01)
	roundTrip[tensor.BFloat16Bits](t, "bfloat16", 0x3f80, 0x7fc1)
	roundTrip[float32](t, "float32", 0.1, math.MaxFloat32)
	roundTrip[celsius](t, "float32", -40)
	roundTrip(t, "float64", 0.1, math.SmallestNonzeroFloat64)
	roundTrip[complex64](t, "complex64", 1+2i)
	roundTrip(t, "complex128", 0.1-0.2i)
	roundTrip[float32](t, "float32")
	equal(t, tensor.Complex128.Size(), 16)
	equal(t, tensor.DType(99).String(), "DType(99)")
}

func TestAMismatchedSliceIsRefused(t *testing.T) {
	x := matrix(nil)
	fails(t, errorOf(tensor.ToSlice[int64](x)), tensor.ErrUnsupportedDType)
	fails(t, tensor.WriteElements(x, 0, []int64{1}), tensor.ErrUnsupportedDType)
	fails(t, errorOf(tensor.Item[float64](x)), tensor.ErrShapeMismatch)
	fails(t, tensor.CopyToSlice(x, make([]float64, 5)), tensor.ErrShapeMismatch)
	fails(t, tensor.ReadElements(x, 5, make([]float64, 2)), tensor.ErrOutOfRange)
	fails(t, tensor.FromSlice(nil, []int{1, 2, 3}, 2, 2).Err(), tensor.ErrShapeMismatch)
}

func TestAStridedViewIsReadAndWrittenInLogicalOrder(t *testing.T) {
	x := matrix(scope(t))
	part := make([]float64, 3)
	succeeds(t, tensor.ReadElements(x.Transpose(), 1, part))
	equal(t, [3]float64(part), [3]float64{4, 2, 5})
	succeeds(t, tensor.WriteElements(x.Transpose(), 1, []float64{40, 20}))
	holds(t, x, 1., 20, 3, 40, 5, 6)
}

func TestAViewTooLargeForMemoryIsAnErrorToRead(t *testing.T) {
	for _, length := range []int{1 << 50, 1 << 59} {
		huge := tensor.FromValue(nil, 1.0).BroadcastTo(length)
		fails(t, errorOf(tensor.ToSlice[float64](huge)), tensor.ErrOutOfMemory)
	}
}

func TestPositionsPastTwoToThe31AreExact(t *testing.T) {
	const length = 1<<32 + 8
	x := tensor.Empty(scope(t), tensor.Uint8, length)
	equal(t, x.Size(), length)
	succeeds(t, tensor.WriteElements(x, length-2, []uint8{7, 9}))
	holds[uint8](t, x.Slice(0, length-2, tensor.End), 7, 9)
	holds[uint8](t, x.Select(0, length-1), 9)
}

func TestAnyTrueByteReadsAsGosTrue(t *testing.T) {
	path := temporaryPath(t, "flags.npy")
	succeeds(t, tensor.FromSlice(scope(t), []bool{false, true}).SaveNpy(path))
	file, err := os.ReadFile(path)
	succeeds(t, err)
	file[len(file)-1] = 2
	succeeds(t, os.WriteFile(path, file, 0o600))
	holds(t, tensor.LoadNpy(scope(t), path), false, true)
}

func TestAWrappedSliceIsSharedBothWays(t *testing.T) {
	data := []float32{1, 2, 3, 4}
	x := tensor.Wrap(scope(t), data, 2, 2)
	data[0] = 10
	succeeds(t, x.MulInto(2, x))
	equal(t, [4]float32(data), [4]float32{20, 4, 6, 8})
}

func TestWrapOptionsPlaceTheTensorInsideTheSlice(t *testing.T) {
	data := []int32{0, 1, 2, 3, 4, 5}[:5]
	wrap := func(options tensor.WrapOptions) *tensor.Tensor { return tensor.WrapWith(scope(t), data, options) }
	holds[int32](t, wrap(tensor.WrapOptions{Shape: []int{3}, Strides: []int{-2}, Offset: 4}), 4, 2, 0)
	holds[int32](t, wrap(tensor.WrapOptions{Offset: 3}), 3, 4)
	fails(t, tensor.WriteElements(wrap(tensor.WrapOptions{ReadOnly: true}), 0, data), tensor.ErrNotWritable)
	fails(t, wrap(tensor.WrapOptions{Shape: []int{6}}).Err(), tensor.ErrOutOfRange)
	fails(t, wrap(tensor.WrapOptions{Offset: 1 << 62}).Err(), tensor.ErrOutOfRange)
	fails(t, wrap(tensor.WrapOptions{Offset: -1}).Err(), tensor.ErrOutOfRange)
	fails(t, wrap(tensor.WrapOptions{Shape: []int{2, 2}, Strides: []int{1}}).Err(), tensor.ErrInvalidArgument)
}

var globalData = [2]float64{1, 2}

func TestSlicesMayLieBesideGoPointersOrOutsideTheHeap(t *testing.T) {
	record := &struct {
		next  *int
		shape [1]int
		data  [2]float64
	}{new(int), [1]int{2}, [2]float64{3, 4}}
	s := scope(t)
	sum := tensor.Wrap(s, record.data[:], record.shape[:]...).Add(tensor.Wrap(s, globalData[:]))
	succeeds(t, tensor.CopyToSlice(sum, record.data[:]))
	holds(t, tensor.FromSlice(s, record.data[:]), 4., 6)
	runtime.KeepAlive(record.next)
}

func TestAMappingIsReleasedOnceWithItsLastView(t *testing.T) {
	mapping, unmap := mapPage(t)
	s, releases := scope(t), 0
	view := tensor.WrapWith(s, mapping, tensor.WrapOptions{ReadOnly: true, Release: func() {
		releases++
		succeeds(t, unmap())
	}}).Slice(0, 0, 2).In(nil)
	s.Close()
	holds[uint8](t, view, 0, 0)
	equal(t, releases, 0)
	tensor.Settle() // so that no collection is ending loans on another goroutine
	view.Close()
	equal(t, releases, 1)
	for _, offset := range []int{0, -1} {
		tensor.WrapWith(s, []int{1}, tensor.WrapOptions{Offset: offset, Release: func() { releases++ }})
	}
	equal(t, releases, 3)
}
