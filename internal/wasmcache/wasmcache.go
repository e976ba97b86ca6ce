// Package wasmcache gives go-graphviz a sound cache for its compiled code.
//
// That library compiles WebAssembly in its init, keeps the result under
// $TMPDIR, and panics if what it finds there is another user's or damaged, or
// if it cannot write. So this package's own initialisation points TMPDIR at a
// checked folder of the user's, until [Restore].
//
// It is initialised first because Go takes packages in the order of their paths,
// as their imports allow: it sorts before wazero, which go-graphviz waits for.
// It must therefore import nothing that wazero does not.
package wasmcache

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Restore puts the environment back. Call it once go-graphviz is initialised.
var Restore = redirect()

func redirect() (restore func()) {
	original, wasSet := os.LookupEnv(tempVariable)
	folder := choose(candidates())
	_ = os.Setenv(tempVariable, folder) // It fails only on a NUL, which no path from the environment has.
	return func() {
		if wasSet {
			_ = os.Setenv(tempVariable, original)
		} else {
			_ = os.Unsetenv(tempVariable)
		}
		seal(folder)
	}
}

func candidates() []string {
	shared := filepath.Join(os.TempDir(), fmt.Sprint("sojourn-cache-", os.Geteuid()))
	if own, err := os.UserCacheDir(); err == nil {
		return []string{filepath.Join(own, "sojourn"), shared}
	}
	return []string{shared}
}

// room is more than the compiled code takes.
const room = 16 << 20

// choose returns the first folder that is safe to use. Failing all, it returns a
// path under which nothing can be made, so that go-graphviz does without a cache.
func choose(folders []string) string {
	for _, folder := range folders {
		if os.MkdirAll(folder, 0o700) != nil {
			continue
		}
		// The cache is machine code, so nobody else may have a hand in it.
		if info, err := os.Lstat(folder); err != nil || !info.IsDir() || !private(info) {
			continue
		}
		cached, err := sweep(folder)
		needed := room
		if cached {
			needed = 0
		}
		if err == nil && canWrite(folder, needed) {
			return folder
		}
	}
	return os.DevNull
}

func canWrite(folder string, size int) bool {
	probe, err := os.CreateTemp(folder, "probe-")
	if err != nil {
		return false
	}
	defer os.Remove(probe.Name())
	_, err = probe.Write(make([]byte, size))
	return probe.Close() == nil && err == nil
}

// entry is a file of compiled code. Its seal is an empty file whose name has
// its size, time and mode as they were when go-graphviz last accepted it.
type entry struct{ path, seal string }

func entries(folder string) (found []entry) {
	_ = filepath.Walk(filepath.Join(folder, "go-graphviz"), func(path string, info os.FileInfo, err error) error {
		// A .tmp file is another process's, which will rename it when it is whole.
		if err == nil && !info.IsDir() && !strings.HasSuffix(path, ".tmp") {
			name := fmt.Sprintf("sound-%s-%d-%d-%o", info.Name(), info.Size(), info.ModTime().UnixNano(), info.Mode())
			found = append(found, entry{path, filepath.Join(folder, name)})
		}
		return nil // What cannot be listed is not there yet, or has just been swept.
	})
	return found
}

// sweep removes the entries that have changed since they were sealed, and
// reports whether any is left. At worst that costs a process which is starting
// at the same time a compilation.
func sweep(folder string) (cached bool, err error) {
	for _, e := range entries(folder) {
		if _, err := os.Stat(e.seal); err == nil {
			cached = true
		} else if err := os.RemoveAll(e.path); err != nil {
			return false, err
		}
	}
	return cached, nil
}

func seal(folder string) {
	for _, e := range entries(folder) {
		_ = os.WriteFile(e.seal, nil, 0o600) // Without it, the next start compiles again.
	}
}
