package tensor_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"libtensor/tensor"
)

func savedArchive(t *testing.T, tensors map[string]*tensor.Tensor, flags ...tensor.SaveFlag) string {
	path := temporaryPath(t, "arrays.npz")
	t.Cleanup(tensor.Settle) // on Windows, a dropped archive would keep its folder from being removed
	succeeds(t, tensor.SaveNpz(path, tensors, flags...))
	return path
}

func contents(t *testing.T, path string) string {
	bytes, err := os.ReadFile(path)
	succeeds(t, err)
	return string(bytes)
}

func TestArchivesKeepNamesAndValues(t *testing.T) {
	s := scope(t)
	tensors := map[string]*tensor.Tensor{"é": vector(s, 1, 2), "zeros": tensor.Zeros(s, tensor.Int8, 9999)}
	path := savedArchive(t, tensors, tensor.Compress)
	equal(t, len(contents(t, path)) < len(contents(t, savedArchive(t, tensors)))/2, true)
	loaded, err := tensor.LoadNpz(s, path)
	succeeds(t, err)
	equal(t, len(loaded), 2)
	holds(t, loaded["é"], 1, 2)
	holds(t, tensor.LoadNpzEntry(s, path, "é"), 1, 2)
	archive := tensor.OpenNpz(s, path).In(nil)
	defer archive.Close()
	equal(t, fmt.Sprint(archive.Names()), "[zeros é]")
	hasShape(t, archive.Load("zeros"), 9999)
	loaded, err = tensor.LoadNpz(s, savedArchive(t, nil))
	equal(t, err == nil && len(loaded) == 0, true)

	equal(t, strings.Contains(fmt.Sprint(archive.Load("absent").Err()), "absent"), true)
	fails(t, errorOf(tensor.LoadNpz(nil, path+".absent")), tensor.ErrIOFailed)
	small := newContext(t, tensor.ContextOptions{MemoryLimit: 1 << 20}).NewScope()
	large := map[string]*tensor.Tensor{"a": matrix(s), "b": tensor.Zeros(s, tensor.Int8, 2<<20)}
	fails(t, errorOf(tensor.LoadNpz(small, savedArchive(t, large))), tensor.ErrOutOfMemory)
	for _, err := range []error{
		archive.Load("é\x00").Err(), tensor.LoadNpzEntry(nil, path, "é\x00").Err(),
		tensor.OpenNpz(nil, path+"\x00").Err(), tensor.LoadMtx(nil, path+"\x00").Err(),
		tensor.SaveNpz(path, map[string]*tensor.Tensor{"a\x00b": matrix(nil)}),
		tensor.SaveNpz(path, map[string]*tensor.Tensor{"a": nil}),
	} {
		fails(t, err, tensor.ErrInvalidArgument)
	}
}

func TestMatrixMarketFilesFollowTheirFlags(t *testing.T) {
	s, path := scope(t), temporaryPath(t, "matrix.mtx")
	square := func(a, b complex128) *tensor.Tensor { return vector(s, 0, a, b, 0).Reshape(2, 2) }
	for word, c := range map[string]struct {
		flag tensor.SaveFlag
		a, b complex128
	}{
		" general": {0, 1, 2}, " symmetric": {tensor.MtxSymmetric, 1, 1},
		" skew-symmetric": {tensor.MtxSkewSymmetric, 1, -1}, " hermitian": {tensor.MtxHermitian, 1i, -1i},
		" pattern": {tensor.MtxPattern, 1, 1}, "\x1f\x8b": {tensor.Compress, 1, 2},
	} {
		succeeds(t, tensor.SparseFromDense(square(c.a, c.b)).SaveMtx(path, c.flag))
		equal(t, strings.Contains(contents(t, path), word), true)
		isNear(t, tensor.LoadMtx(s, path).ToDense(), 0, c.a, c.b, 0)
	}
	succeeds(t, square(3, 3).SaveMtx(path, tensor.MtxSymmetric, tensor.Compress))
	isNear(t, tensor.LoadMtxDense(s, path), 0, 3, 3, 0)
	succeeds(t, errors.Join(s.Err(), os.WriteFile(path, []byte("not a matrix\n"), 0o600)))
	fails(t, tensor.LoadMtx(s, path).Err(), tensor.ErrBadFormat)
}
