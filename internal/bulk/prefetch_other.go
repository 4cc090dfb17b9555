//go:build !amd64 || purego

package bulk

import "unsafe"

func prefetch(unsafe.Pointer) {}
