package tensor

import (
	"unsafe"

	"libtensor/tensor/internal/native"
)

// FromSlice copies row-major data to a new tensor. Without a shape, the result is a vector.
func FromSlice[T Element](s *Scope, data []T, shape ...int) *Tensor {
	if shape == nil {
		shape = []int{len(data)}
	}
	return s.tensor(func(context int64) int64 {
		return native.Tsr_from_buffer(context, int(DTypeOf[T]()), len(shape), shape, start(data), bytesIn(data))
	})
}

// FromValue returns a tensor of rank 0.
func FromValue[T Element](s *Scope, value T) *Tensor { return FromSlice(s, []T{value}, []int{}...) }

// ToSlice copies all elements to a new slice, in row-major order. T must match the dtype, here as
// in every function that exchanges slices. A size that the system refuses outright is
// [ErrOutOfMemory]; any other is allocated as by make. [ReadElements] copies part of a large tensor.
func ToSlice[T Element](x *Tensor) ([]T, error) {
	if err := requireElement[T](x); err != nil {
		return nil, err
	}
	if err := requireRoomFor(x); err != nil {
		return nil, err
	}
	data := make([]T, x.size)
	if err := CopyToSlice(x, data); err != nil {
		return nil, err
	}
	return data, nil
}

// Item returns the only element of x.
func Item[T Element](x *Tensor) (T, error) {
	var zero T
	if x.Size() != 1 {
		err := errorf(ErrShapeMismatch, "Item needs one element, but shape %v has %d", x.Shape(), x.Size())
		return zero, on(x.ref()).refuse(err)
	}
	if err := requireElement[T](x); err != nil {
		return zero, err
	}
	return At[T](x, firstIndex[:len(x.axes)/2]...)
}

var firstIndex [native.TSR_MAX_RANK]int

// CopyToSlice copies all elements, in row-major order, to a slice of exactly that length.
func CopyToSlice[T Element](x *Tensor, data []T) error {
	return read(x, data, func(context int64) int64 {
		if run := shortRun[T](x, 0, len(data)); len(run) == x.size && run != nil {
			copy(data, run)
			return 0
		}
		return native.Tsr_to_buffer(context, x.address(), start(data), bytesIn(data))
	})
}

// ReadElements fills data with the elements of x from row-major position first on.
func ReadElements[T Element](x *Tensor, first int, data []T) error {
	return read(x, data, func(context int64) int64 {
		if run := shortRun[T](x, first, len(data)); run != nil {
			copy(data, run)
			return 0
		}
		return native.Tsr_read_elements(context, x.address(), int64(first), start(data), bytesIn(data))
	})
}

// WriteElements copies data to the elements of x from row-major position first on.
func WriteElements[T Element](x *Tensor, first int, data []T) error {
	if err := requireElement[T](x); err != nil {
		on(x.ref()).scope().missWrite(x.ref())
		return err
	}
	return on(x.ref()).write(func(context int64) int64 {
		if run := shortRun[T](x, first, len(data)); run != nil && x.writable {
			copy(run, data)
			return 0
		}
		return native.Tsr_write_elements(context, start(data), bytesIn(data), int64(first), x.address())
	})
}

// Copying more elements than this takes longer than a crossing.
const mostInShortRun = 1024

// shortRun returns the memory of a few elements of x, which must be held open, or nil unless they all
// exist and lie side by side.
func shortRun[T Element](x *Tensor, first, count int) []T {
	if !x.contiguous || count == 0 || count > mostInShortRun || first < 0 || first > x.size-count {
		return nil
	}
	return unsafe.Slice(pointerTo[T](x, first), count)
}

func read[T Element](x *Tensor, data []T, f body) error {
	err := requireElement[T](x)
	if err == nil {
		_, err = on(x.ref()).read(f)
	}
	if err != nil {
		on(x.ref()).scope().miss(extentOf(data)) // another tensor may wrap it
		return err
	}
	if x.dtype == Bool {
		// The library takes any byte but 0 as true, while a Go bool must be 0 or 1.
		bytes := unsafe.Slice((*byte)(start(data)), len(data))
		for i, value := range bytes {
			bytes[i] = min(value, 1)
		}
	}
	return nil
}

func requireElement[T Element](x *Tensor) error {
	if wanted := DTypeOf[T](); x.DType() != wanted {
		return on(x.ref()).refuse(errorf(ErrUnsupportedDType,
			"the tensor holds %v, but the Go type is for %v; convert with AsType", x.DType(), wanted))
	}
	return nil
}

// A slice of fewer elements is no likelier to exhaust memory than any other that a program makes.
const hugeSlice = 1 << 26

// requireRoomFor asks the library for as much memory as x's elements take, without touching it. A
// broadcast view can have any size, and Go ends the process when an allocation fails.
func requireRoomFor(x *Tensor) error {
	if x.size < hugeSlice {
		return nil
	}
	probe, err := on(x.ref()).read(func(int64) int64 { return native.Tsr_empty(0, int(x.dtype), 1, []int{x.size}) })
	native.Tsr_release(probe)
	return err
}

func start[T Element](data []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(data)) }

func bytesIn[T Element](data []T) int64 { return int64(len(data)) * int64(unsafe.Sizeof(data[0])) }
