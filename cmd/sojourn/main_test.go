package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sojourn": main, "fake-adapter": fakeAdapter})
}

// TestScripts runs each file in testdata. There, $EXAMPLES is the examples'
// folder, $SOJOURN_CORPUS the real data if [corpus] holds, `status N COMMAND...`
// runs a command that must exit with N, and [have:PROGRAM] holds where a program
// is installed, and always in CI.
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	require.NoError(t, err)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			env.Setenv("SOJOURN_CORPUS", os.Getenv("SOJOURN_CORPUS"))
			// Sharing the user's caches spares each script a compilation of Go's library and of Graphviz.
			for _, name := range []string{"HOME", "XDG_CACHE_HOME", "GOCACHE"} {
				env.Setenv(name, os.Getenv(name))
			}
			return nil
		},
		Condition: func(condition string) (bool, error) {
			if program, ok := strings.CutPrefix(condition, "have:"); ok {
				_, err := exec.LookPath(program)
				return err == nil || os.Getenv("CI") != "", nil
			} else if condition != "corpus" {
				return false, errors.New("unknown condition " + condition)
			}
			return os.Getenv("SOJOURN_CORPUS") != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status},
	})
}

func status(ts *testscript.TestScript, _ bool, args []string) {
	got, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("the exit status is %d, not %s", got, args[0])
	}
}
