package tensor_test

import (
	"errors"
	"math/cmplx"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"libtensor/tensor"
)

func scope(t testing.TB) *tensor.Scope {
	s := tensor.NewScope()
	t.Cleanup(func() { s.Close() })
	return s
}

func newContext(t *testing.T, options tensor.ContextOptions) *tensor.Context {
	t.Helper()
	context, err := tensor.NewContext(options)
	succeeds(t, err)
	t.Cleanup(func() { context.Close() })
	return context
}

// temporaryPath removes its file and folder itself, because TempDir's way fails under Wine 8.
func temporaryPath(t *testing.T, name string) string {
	path := filepath.Join(t.TempDir(), name)
	t.Cleanup(func() {
		os.Remove(path)
		os.Remove(filepath.Dir(path))
	})
	return path
}

// matrix is [[1 2 3] [4 5 6]] in float64.
func matrix(s *tensor.Scope) *tensor.Tensor {
	return tensor.FromSlice(s, []float64{1, 2, 3, 4, 5, 6}, 2, 3)
}

func holds[T tensor.Element](t *testing.T, x *tensor.Tensor, want ...T) {
	t.Helper()
	if got, err := tensor.ToSlice[T](x); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v and error %v, want %v", got, err, want)
	}
}

func hasShape(t *testing.T, x *tensor.Tensor, want ...int) {
	t.Helper()
	if x.Err() != nil || !slices.Equal(x.Shape(), want) {
		t.Errorf("got shape %v and error %v, want %v", x.Shape(), x.Err(), want)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func succeeds(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fails(t *testing.T, err error, want tensor.Status) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got error %v, want one of kind %q", err, want)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func vector[T tensor.Element](s *tensor.Scope, values ...T) *tensor.Tensor {
	return tensor.FromSlice(s, values)
}

// isNear compares in complex128, to which every dtype converts.
func isNear(t *testing.T, x *tensor.Tensor, want ...complex128) {
	t.Helper()
	got, err := tensor.ToSlice[complex128](x.AsType(tensor.Complex128))
	near := func(a, b complex128) bool { return a == b || cmplx.Abs(a-b) < 1e-12 }
	if err != nil || !slices.EqualFunc(got, want, near) {
		t.Errorf("got %v and error %v, want %v", got, err, want)
	}
}
