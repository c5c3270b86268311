package tensor

import (
	"strings"

	"libtensor/tensor/internal/native"
)

// requireCString refuses text that C would read only a part of.
func requireCString(name, text string) error {
	if strings.Contains(text, "\x00") {
		return errorf(ErrInvalidArgument, "%s %q holds a zero byte", name, text)
	}
	return nil
}

// packedNames holds names, each ended by a zero byte.
type packedNames []byte

func packNames(names []string) (packed packedNames, err error) {
	for _, name := range names {
		if err := requireCString("name", name); err != nil {
			return nil, err
		}
		packed = append(append(packed, name...), 0)
	}
	return packed, nil
}

// lend makes a native call with the names in a vector, as the shims take them.
func (p packedNames) lend(f func(names int64) int64) int64 {
	returned := native.Tsr_from_buffer(0, int(Uint8), 1, []int{len(p)}, start(p), bytesIn(p))
	if returned&errorBit != 0 {
		return returned
	}
	defer native.Tsr_release(returned)
	return f(returned)
}
