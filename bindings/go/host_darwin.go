package tensor

import (
	"encoding/binary"
	"math"
	"syscall"
	"time"
)

func sleepThread(d time.Duration) {
	span := syscall.NsecToTimeval(int64(d))
	syscall.Select(0, nil, nil, nil, &span)
}

func readSystemLimit() uint64 {
	value, err := syscall.Sysctl("hw.memsize")
	if err != nil {
		return math.MaxInt64
	}
	var bytes [8]byte // Sysctl takes the number for text, and drops its last zero byte
	copy(bytes[:], value)
	return binary.LittleEndian.Uint64(bytes[:])
}
