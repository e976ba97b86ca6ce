//go:build unix

package wasmcache

import (
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	Restore()
	m.Run()
}

func compiled(t *testing.T, folder, name string) string {
	path := filepath.Join(folder, "go-graphviz", "wazero", name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte("machine code"), 0o600))
	return path
}

func TestOnlyCodeThatIsAsItWasSealedIsKept(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "cache")
	sound, cut := compiled(t, folder, "sound"), compiled(t, folder, "cut")
	seal(folder)
	unsealed, unfinished := compiled(t, folder, "unsealed"), compiled(t, folder, "key.1.tmp")
	require.NoError(t, os.Truncate(cut, 3))

	assert.Equal(t, folder, choose([]string{folder}))
	assert.FileExists(t, sound)
	assert.FileExists(t, unfinished, "its writer would panic")
	assert.NoFileExists(t, cut)
	assert.NoFileExists(t, unsealed)
}

func TestAFolderThatOthersControlIsPassedOver(t *testing.T) {
	at := func(name string) string { return filepath.Join(t.TempDir(), name) }
	open, link, file, own := at("open"), at("link"), at("file"), at("own")
	require.NoError(t, os.Mkdir(open, 0o700))
	require.NoError(t, os.Chmod(open, 0o777))
	require.NoError(t, os.Symlink(t.TempDir(), link))
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	unfit := []string{open, link, file, filepath.Join(file, "below")}
	if theirs := t.TempDir(); os.Chown(theirs, os.Geteuid()+1, -1) == nil { // Only root can.
		unfit = append(unfit, theirs)
	}
	assert.Equal(t, os.DevNull, choose(unfit))
	assert.Equal(t, own, choose(append(unfit, own)))
}

func TestTheTemporaryFolderIsPutBackAsItWas(t *testing.T) {
	home, temporary := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("TMPDIR", temporary)
	restore := redirect()
	assert.Contains(t, os.TempDir(), home)
	restore()
	assert.Equal(t, temporary, os.TempDir())

	require.NoError(t, os.Unsetenv("TMPDIR"))
	redirect()()
	_, set := os.LookupEnv("TMPDIR")
	assert.False(t, set)
}

func TestTheCollectorIsAsItWasAfterItsFirstRun(t *testing.T) {
	if os.Getenv("GOGC") != "" {
		t.Skip("GOGC is set")
	}
	runtime.GC()
	assert.Eventually(t, func() bool {
		setting := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(setting)
		return setting[0].Value.Uint64() == 100
	}, time.Minute, time.Millisecond)
}
