package tensor_test

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

func residentBytes(t *testing.T) int {
	text, err := exec.Command("ps", "-o", "rss=", "-p", fmt.Sprint(os.Getpid())).Output()
	succeeds(t, err)
	var kibibytes int
	succeeds(t, errorOf(fmt.Sscan(string(text), &kibibytes)))
	return kibibytes << 10
}
