package wasmcache

import (
	"runtime"
	"runtime/debug"
)

// Loading the cached code fills the 4 MB at which Go first collects garbage, and
// that would cost a short command a tenth of its time. So the first collection
// waits for 16 MB, and then the collector is as it was.
func init() {
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
