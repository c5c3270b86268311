package tensor

import (
	"strings"

	"libtensor/tensor/internal/native"
)

// LoadNpy reads a NumPy .npy file.
func LoadNpy(s *Scope, path string) *Tensor {
	if err := requireCString("path", path); err != nil {
		return failedTensor(s, err)
	}
	return s.tensor(func(context int64) int64 { return native.Tsr_load_npy(context, path) })
}

// SaveNpy writes a NumPy .npy file. A save that fails leaves the old file whole.
func (x *Tensor) SaveNpy(path string) error {
	if err := requireCString("path", path); err != nil {
		return on(x.ref()).refuse(err)
	}
	return on(x.ref()).perform(func(context int64) int64 { return native.Tsr_save_npy(context, path, x.address()) })
}

// requireCString refuses text that C would read only a part of.
func requireCString(name, text string) error {
	if strings.Contains(text, "\x00") {
		return errorf(ErrInvalidArgument, "%s %q holds a zero byte", name, text)
	}
	return nil
}
