package tensor_test

import (
	"crypto/rand"
	"syscall"
	"testing"
	"unsafe"
)

var kernel32 = syscall.NewLazyDLL("kernel32.dll")

func residentBytes(t *testing.T) int {
	var counters struct { // PROCESS_MEMORY_COUNTERS
		_          [2]int
		workingSet int
		_          [6]int
	}
	process, _ := syscall.GetCurrentProcess()
	kernel32.NewProc("K32GetProcessMemoryInfo").Call(uintptr(process), uintptr(unsafe.Pointer(&counters)), unsafe.Sizeof(counters))
	if counters.workingSet == 0 {
		t.Fatal("the system reports no working set")
	}
	return counters.workingSet
}

// mapPage returns read-only zeros that Go does not manage.
func mapPage(t *testing.T) (page []byte, unmap func() error) {
	mapping, err := syscall.CreateFileMapping(syscall.InvalidHandle, nil, syscall.PAGE_READONLY, 0, 4096, nil)
	succeeds(t, err)
	defer syscall.CloseHandle(mapping)
	address, err := syscall.MapViewOfFile(mapping, syscall.FILE_MAP_READ, 0, 0, 0)
	succeeds(t, err)
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), 4096), func() error { return syscall.UnmapViewOfFile(address) }
}

// pipeOf returns the path of a pipe that gives bytes to its first reader.
func pipeOf(t *testing.T, bytes []byte) string {
	const outbound, instances = 2, 1
	path := `\\.\pipe\` + rand.Text()
	name, err := syscall.UTF16PtrFromString(path)
	succeeds(t, err)
	pipe, _, err := kernel32.NewProc("CreateNamedPipeW").Call(uintptr(unsafe.Pointer(name)), outbound, 0, instances, 0, 0, 0, 0)
	if syscall.Handle(pipe) == syscall.InvalidHandle {
		t.Fatal(err)
	}
	go func() {
		defer syscall.CloseHandle(syscall.Handle(pipe))
		kernel32.NewProc("ConnectNamedPipe").Call(pipe, 0)
		syscall.Write(syscall.Handle(pipe), bytes)
	}()
	return path
}
