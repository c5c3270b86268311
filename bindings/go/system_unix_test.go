//go:build unix

package tensor_test

import (
	"os"
	"syscall"
	"testing"

	"libtensor/tensor"
)

// mapPage returns read-only zeros that Go does not manage.
func mapPage(t *testing.T) (page []byte, unmap func() error) {
	page, err := syscall.Mmap(-1, 0, 4096, syscall.PROT_READ, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	succeeds(t, err)
	return page, func() error { return syscall.Munmap(page) }
}

// pipeOf returns the path of a pipe that gives bytes to its first reader.
func pipeOf(t *testing.T, bytes []byte) string {
	path := temporaryPath(t, "pipe")
	succeeds(t, syscall.Mkfifo(path, 0o600))
	go os.WriteFile(path, bytes, 0o600)
	return path
}

func TestDroppedArchivesDoNotUseUpFileDescriptors(t *testing.T) {
	path, most := savedArchive(t, nil), 0
	for i := range 2000 {
		if succeeds(t, tensor.OpenNpz(nil, path).Err()); i%50 == 0 {
			open, err := os.ReadDir("/dev/fd")
			succeeds(t, err)
			most = max(most, len(open))
		}
	}
	if most > 1000 {
		t.Errorf("%d files were open at once", most)
	}
}
