//go:build tensor_static

package main

// Most servers import these. Without their own tags, a static glibc warns about them.
import (
	_ "net"
	_ "os/user"
)
