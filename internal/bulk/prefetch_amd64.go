//go:build !purego

package bulk

import "unsafe"

//go:noescape
func prefetch(address unsafe.Pointer)
