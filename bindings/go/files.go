package tensor

import (
	"os"
	"path/filepath"
	"strings"

	"libtensor/tensor/internal/native"
)

func (s *Scope) loadSparse(path string, f body) *Sparse {
	x := new(Sparse)
	if err := requireCString("path", path); err != nil {
		x.handle.fail(s, err)
		return x
	}
	x.handle.create(s, nil, onceIfStream(path, f), native.Tsr_sparse_release, x.describe)
	return x
}

func (s *Scope) loadTensor(path string, f body) *Tensor {
	if err := requireCString("path", path); err != nil {
		return failedTensor(s, err)
	}
	return s.tensor(onceIfStream(path, f))
}

func (o operands) save(path string, f body) error {
	if err := requireCString("path", path); err != nil {
		return o.refuse(err)
	}
	// A failed scope may save what it finished, but a cancelled one starts nothing so long.
	s := o.scope()
	if _, err := s.call(o, onceIfStream(path, f)); err != nil {
		return s.record(err)
	}
	return nil
}

// onceIfStream keeps f from running again on a pipe or device, which its first run has used up.
func onceIfStream(path string, f body) body {
	hasRun := false
	return func(context int64) int64 {
		if hasRun && isStream(path) {
			return notRepeatable
		}
		hasRun = true
		return f(context)
	}
}

func isStream(path string) bool {
	// On Windows, Stat would connect to a pipe, or fail because its first client has used it up.
	if strings.HasSuffix(strings.ToLower(filepath.VolumeName(path)), `\pipe`) {
		return true
	}
	file, err := os.Stat(path)
	return err == nil && !file.Mode().IsRegular()
}
