//go:build !tensor_shared

package native

// The libraries lie beside this file because `go mod vendor` copies only the folders of packages.

/*
#cgo linux,amd64,!musl LDFLAGS: ${SRCDIR}/libtensor-linux-x86_64.a
#cgo linux,arm64,!musl LDFLAGS: ${SRCDIR}/libtensor-linux-aarch64.a
#cgo linux,amd64,musl LDFLAGS: ${SRCDIR}/libtensor-linux-musl-x86_64.a
#cgo linux,arm64,musl LDFLAGS: ${SRCDIR}/libtensor-linux-musl-aarch64.a
#cgo windows,amd64 LDFLAGS: ${SRCDIR}/libtensor-windows-x86_64.a -ladvapi32 -lntdll
#cgo darwin,amd64 LDFLAGS: ${SRCDIR}/libtensor-macos-x86_64.a
#cgo darwin,arm64 LDFLAGS: ${SRCDIR}/libtensor-macos-aarch64.a
#cgo linux LDFLAGS: -lm -lpthread -static-libgcc
#cgo linux,tensor_static LDFLAGS: -static
#cgo musl CFLAGS: -DTENSOR_MUSL

#include <stdint.h>

#if defined(__GLIBC__) && defined(TENSOR_MUSL)
#error "libtensor: this C compiler is for glibc, so build without -tags musl"
#elif defined(__linux__) && !defined(__GLIBC__) && !defined(TENSOR_MUSL)
#error "libtensor: this C compiler is not for glibc; for musl, as on Alpine, build with -tags musl"
#endif
*/
import "C"
