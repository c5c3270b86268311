//go:build !tensor_shared && !((((linux && !android) || (darwin && !ios)) && (amd64 || arm64)) || (windows && amd64))

package native

import "runtime"

// The type error shows this text.
const _ int = "libtensor has no native library for " + runtime.GOOS + "/" + runtime.GOARCH
