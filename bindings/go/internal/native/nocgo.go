//go:build !cgo

package native

// Go turns cgo off when it cross-compiles or finds no C compiler. The type error shows this text.
const _ int = "libtensor needs cgo: set CGO_ENABLED=1, and CC to a C compiler"
