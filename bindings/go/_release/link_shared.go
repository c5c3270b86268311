//go:build tensor_shared

package native

// #cgo pkg-config: libtensor
import "C"
