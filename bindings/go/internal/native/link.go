package native

// In a checkout, pkg-config finds the library. A release has _release/link.go in place of this file.

// #cgo !tensor_static pkg-config: libtensor
// #cgo tensor_static pkg-config: libtensor-static
// #cgo tensor_static,linux LDFLAGS: -static
import "C"
