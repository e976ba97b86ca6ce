//go:build windows

package wasmcache

import "os"

const tempVariable = "TMP"

// private is true, as both the cache and the temporary folder are the user's own.
func private(os.FileInfo) bool { return true }
