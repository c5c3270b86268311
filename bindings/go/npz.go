package tensor

import (
	"maps"
	"slices"

	"libtensor/tensor/internal/native"
)

// SaveNpz writes a NumPy .npz archive, in the order of the names. It takes [Compress].
func SaveNpz(path string, tensors map[string]*Tensor, flags ...SaveFlag) error {
	names := slices.Sorted(maps.Keys(tensors))
	ordered := make([]*Tensor, len(names))
	for i, name := range names {
		ordered[i] = tensors[name]
	}
	held, at := tensorList(ordered)
	packed, err := packNames(names)
	if err != nil {
		return held.refuse(err)
	}
	return held.save(path, func(context int64) int64 {
		return packed.lend(func(names int64) int64 {
			return native.Shim_save_npz(context, path, names, len(at), at, combined(flags))
		})
	})
}

// LoadNpz reads every array of a NumPy .npz archive. Their names leave out ".npy".
func LoadNpz(s *Scope, path string) (map[string]*Tensor, error) {
	archive := OpenNpz(s, path)
	defer archive.Close()
	if err := archive.Err(); err != nil {
		return nil, err
	}
	tensors := make(map[string]*Tensor, len(archive.names))
	for _, name := range archive.names {
		tensors[name] = archive.Load(name)
		if err := tensors[name].Err(); err != nil {
			for _, loaded := range tensors {
				loaded.Close()
			}
			return nil, err
		}
	}
	return tensors, nil
}

// LoadNpzEntry reads one array of a NumPy .npz archive.
func LoadNpzEntry(s *Scope, path, name string) *Tensor {
	if err := requireCString("name", name); err != nil {
		return failedTensor(s, err)
	}
	return s.loadTensor(path, func(context int64) int64 { return native.Tsr_load_npz_entry(context, path, name) })
}

// An Npz is an open NumPy .npz archive, or the error of opening one.
type Npz struct {
	handle handle
	names  []string
}

// About what the directory of an archive holds for each array.
const nameBytes = 256

// OpenNpz opens an archive, to list its arrays and read some of them.
func OpenNpz(s *Scope, path string) *Npz {
	a := new(Npz)
	if err := requireCString("path", path); err != nil {
		a.handle.fail(s, err)
		return a
	}
	a.handle.create(s, nil, onceIfStream(path, func(context int64) int64 {
		return native.Tsr_npz_open(context, path)
	}), native.Tsr_npz_release, func(address int64) *charge {
		for i := range native.Tsr_npz_count(address) {
			a.names = append(a.names, native.Tsr_npz_name(address, i))
		}
		return newCharge(len(a.names)*nameBytes, 1)
	})
	return a
}

// Names returns the names of the arrays, in the archive's order and in a new slice.
func (a *Npz) Names() []string {
	if a == nil {
		return nil
	}
	return slices.Clone(a.names)
}

// Load reads an array by its name.
func (a *Npz) Load(name string) *Tensor {
	archive := on(a.ref())
	if err := requireCString("name", name); err != nil {
		return failedTensor(archive.scope(), archive.refuse(err))
	}
	return archive.tensor(func(context int64) int64 { return native.Tsr_npz_load(context, a.handle.address, name) })
}

// Err tells why a cannot be used, as [Tensor.Err] does.
func (a *Npz) Err() error { return a.ref().err() }

// Close closes the file ahead of its scope, and always returns nil. Loaded tensors stay valid.
func (a *Npz) Close() error { return a.ref().close() }

// In returns the same archive in scope s, to which what it loads belongs.
func (a *Npz) In(s *Scope) *Npz {
	shared := new(Npz)
	if a.ref().shareWith(&shared.handle, s); a != nil {
		shared.names = a.names
	}
	return shared
}

func (a *Npz) ref() *handle {
	if a == nil {
		return nil
	}
	return &a.handle
}
