// Deployed uses what a static link is most likely to break: C++ exceptions, threads and files. It
// writes to its working folder, and prints the backend that it got when it asked for oneDNN.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"sync"

	"libtensor/tensor"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func mustFail(x *tensor.Tensor, want tensor.Status) {
	if !errors.Is(x.Err(), want) {
		log.Fatalf("got error %v, want one of kind %q", x.Err(), want)
	}
}

func mustEqual(what string, a, b *tensor.Tensor) {
	if !slices.Equal(must(tensor.ToSlice[float32](a)), must(tensor.ToSlice[float32](b))) {
		log.Fatal(what, " changed the values")
	}
}

func normals(s *tensor.Scope) *tensor.Tensor {
	return tensor.NewRng(s, 1).Normal(tensor.Float32, 0, 1, 512, 1024)
}

func failOnManyThreads(workers *tensor.Context) {
	var group sync.WaitGroup
	for range 4 {
		group.Add(1)
		go func() {
			defer group.Done()
			s := workers.NewScope()
			defer s.Close()
			mustFail(tensor.LoadNpy(nil, "absent.npy"), tensor.ErrIOFailed)
			mustFail(tensor.Zeros(nil, tensor.Int8, 1<<60), tensor.ErrOutOfMemory)
			mustFail(normals(s).Add(tensor.Zeros(s, tensor.Float32, 3)), tensor.ErrShapeMismatch)
		}()
	}
	group.Wait()
}

func saveAndLoad(s *tensor.Scope, x *tensor.Tensor) {
	const path = "données.npz"
	must(0, tensor.SaveNpz(path, map[string]*tensor.Tensor{"x": x}, tensor.Compress))
	mustEqual("a compressed file", tensor.LoadNpzEntry(s, path, "x"), x)
	must(0, os.Truncate(path, 100))
	mustFail(tensor.LoadNpzEntry(nil, path, "x"), tensor.ErrBadFormat)
	must(0, os.Remove(path))
}

func main() {
	workers := must(tensor.NewContext(tensor.ContextOptions{Threads: 3, Backend: tensor.BackendOneDNN}))
	defer workers.Close()
	alone, shared := tensor.NewScope(), workers.NewScope()
	defer alone.Close()
	defer shared.Close()

	x := normals(shared)
	mustEqual("using threads", x.Exp().Sum(1), normals(alone).Exp().Sum(1))
	failOnManyThreads(workers)
	saveAndLoad(shared, x.Select(0, 0))
	fmt.Println("oneDNN:", must(tensor.MatmulBackend(x, x.Transpose(), nil)) == tensor.BackendOneDNN)
}
