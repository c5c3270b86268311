// Package foreign plays another library that speaks DLPack, since a test file cannot use cgo.
package foreign

/*
#include <dlpack/dlpack.h>
#include <stdlib.h>

typedef struct {
  DLManagedTensor managed;
  int64_t length;
  double values[2];
} Pair;

extern void deletePair(DLManagedTensor*);
static inline void call_deleter(DLManagedTensor* managed) { managed->deleter(managed); }
*/
import "C"

import (
	"sync/atomic"
	"unsafe"
)

// Deleted counts the calls of the deleter of pairs.
var Deleted atomic.Int64

// Pair returns a DLManagedTensor of two numbers, whose deleter is written in Go.
func Pair(first, second float64) unsafe.Pointer {
	pair := (*C.Pair)(C.calloc(1, C.sizeof_Pair))
	pair.length, pair.values = 2, [2]C.double{C.double(first), C.double(second)}
	pair.managed.deleter = (*[0]byte)(C.deletePair)
	vector := &pair.managed.dl_tensor
	vector.data, vector.ndim, vector.shape = unsafe.Pointer(&pair.values), 1, &pair.length
	vector.device.device_type = C.kDLCPU
	vector.dtype = C.DLDataType{code: C.kDLFloat, bits: 64, lanes: 1}
	return unsafe.Pointer(pair)
}

//export deletePair
func deletePair(managed *C.DLManagedTensor) {
	C.free(unsafe.Pointer(managed))
	Deleted.Add(1)
}

// First reads the first element of a DLManagedTensor of float64.
func First(managed unsafe.Pointer) float64 {
	vector := (*C.DLManagedTensor)(managed).dl_tensor
	return *(*float64)(unsafe.Add(vector.data, vector.byte_offset))
}

// Delete calls the deleter of a DLManagedTensor.
func Delete(managed unsafe.Pointer) { C.call_deleter((*C.DLManagedTensor)(managed)) }
