package tensor

import (
	"math"
	"syscall"
	"time"
	"unsafe"
)

var (
	kernel32                  = syscall.NewLazyDLL("kernel32.dll")
	createWaitableTimerEx     = kernel32.NewProc("CreateWaitableTimerExW")
	setWaitableTimer          = kernel32.NewProc("SetWaitableTimer")
	globalMemoryStatusEx      = kernel32.NewProc("GlobalMemoryStatusEx")
	queryInformationJobObject = kernel32.NewProc("QueryInformationJobObject")
)

// Sleep would wait for the system's tick, of 16 ms.
func sleepThread(d time.Duration) {
	const highResolution, modifyState = 2, 2
	timer, _, _ := createWaitableTimerEx.Call(0, 0, highResolution, syscall.SYNCHRONIZE|modifyState)
	defer syscall.CloseHandle(syscall.Handle(timer))
	due := -int64(d / 100) // a negative time counts from now
	setWaitableTimer.Call(timer, uintptr(unsafe.Pointer(&due)), 0, 0, 0, 0)
	syscall.WaitForSingleObject(syscall.Handle(timer), uint32(d.Milliseconds())+1)
}

// memoryStatus is MEMORYSTATUSEX.
type memoryStatus struct {
	length, _ uint32
	physical  uint64
	_         [6]uint64
}

// jobLimits is JOBOBJECT_EXTENDED_LIMIT_INFORMATION. A container is a job.
type jobLimits struct {
	_                        [2]uint64
	flags                    uint32
	_                        [11]uint64
	processMemory, jobMemory uint64
	_                        [2]uint64
}

const (
	extendedLimitInformation = 9
	limitsProcessMemory      = 0x100
	limitsJobMemory          = 0x200
)

// A call that fails leaves its struct as it was, which says that there is no limit.
func readSystemLimit() uint64 {
	machine := memoryStatus{length: uint32(unsafe.Sizeof(memoryStatus{})), physical: math.MaxInt64}
	globalMemoryStatusEx.Call(uintptr(unsafe.Pointer(&machine)))
	var job jobLimits
	queryInformationJobObject.Call(0, extendedLimitInformation, uintptr(unsafe.Pointer(&job)), unsafe.Sizeof(job), 0)

	limit := machine.physical
	if job.flags&limitsProcessMemory != 0 {
		limit = min(limit, job.processMemory)
	}
	if job.flags&limitsJobMemory != 0 {
		limit = min(limit, job.jobMemory)
	}
	return limit
}
