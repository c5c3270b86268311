package tensor_test

import (
	"fmt"
	"os"
	"testing"
)

func residentBytes(t *testing.T) int {
	statm, err := os.ReadFile("/proc/self/statm")
	succeeds(t, err)
	var total, resident int
	succeeds(t, errorOf(fmt.Sscan(string(statm), &total, &resident)))
	return resident * os.Getpagesize()
}
