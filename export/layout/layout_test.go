package layout_test

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/export/graph"
	"github.com/sojourn/sojourn/export/layout"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage"
)

// TestMain is also the child: `serve METHOD`, `only METHOD METHOD`, which fails
// unless the two are the same, or `hang FOLDER METHOD`, which leaves its id there.
func TestMain(m *testing.M) {
	switch args := slices.Concat(os.Args[1:], []string{""}); {
	case args[0] == "hang":
		_ = os.WriteFile(filepath.Join(args[1], strconv.Itoa(os.Getpid())), nil, 0o600)
		time.Sleep(time.Hour)
	case args[0] == "only" && args[1] != args[2]:
		os.Exit(1)
	case args[0] == "serve" || args[0] == "only":
		if err := layout.Serve(args[1], os.Stdin, os.Stdout); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	default:
		m.Run()
	}
}

func child(args ...string) layout.Program {
	return layout.Program{Command: append([]string{os.Args[0]}, args...), Limit: time.Minute}
}

func Example() {
	// This program calls layout.Serve when its first argument is "serve".
	program := layout.Program{Command: []string{os.Args[0], "serve"}, Limit: time.Minute}
	svg, _, err := program.SVG(context.Background(), []byte("digraph { Home -> Left }"))
	fmt.Println(bytes.HasPrefix(svg, []byte("<svg")), bytes.Contains(svg, []byte(">Home</text>")), err)
	// Output: true true <nil>
}

// texts parses a picture, checks that it has only shapes and text, and returns the text.
func texts(t *testing.T, svg []byte) (all string) {
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return strings.NewReplacer("\n", "", "\u00a0", " ").Replace(all)
		}
		require.NoError(t, err)
		switch token := token.(type) {
		case xml.StartElement:
			assert.Contains(t, []string{"svg", "g", "path", "polygon", "polyline", "ellipse", "text"}, token.Name.Local)
		case xml.CharData:
			all += string(token)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	shown := map[string]string{
		"red\x1b[31m\x00\a": `red\x1b[31m\x00\a`, "two\nlines\r": `two\nlines\r`, "\u202egnp.exe": `\u202egnp.exe`,
		"bad\xff\uffffbytes": "bad\ufffd\ufffdbytes", strings.Repeat("x", 1e5): strings.Repeat("x", 99) + "…",
		strings.Repeat(`\`, 75): strings.Repeat(`\`, 75),
	}
	for _, name := range []string{
		"<script>alert(1)</script>", "</svg>", `"`, `say \N \G \E \T \H \L \l \n`, "&amp; &lt; &#60; &nosuch; &", `ends in \`,
		`" image="pic.svg`, "<<b>bold</b>>", "<img src='pic.svg'/>", "--> ]]> <!-- x -->", "<title>t</title>", "{a|b}", "=1+1", "%s %d",
		"買い物かご", "🛒👩‍👩‍👧", "node", "two  spaces",
	} {
		shown[name] = name
	}
	m := &usage.Model{Name: "<b>&title;\\G", Start: "first", Ends: []string{"last"}, States: []usage.State{{Name: "first"}}}
	for name := range shown {
		m.States[0].Arcs = append(m.States[0].Arcs, usage.Arc{Do: "go", To: name})
		m.States = append(m.States, usage.State{Name: name, Arcs: []usage.Arc{{Do: name, To: "last"}}})
	}
	picture, err := graph.OfChain(t.Context(), testmodel.Chain(t, m), graph.Options{})
	require.NoError(t, err)
	svg, note, err := child("serve").SVG(t.Context(), picture.DOT)
	require.NoError(t, err)
	assert.Empty(t, note)
	all := texts(t, svg)
	assert.Contains(t, all, m.Name)
	for _, want := range shown {
		assert.Contains(t, all, want+" · 1", "as a stimulus")
		assert.GreaterOrEqual(t, strings.Count(all, want), 2, "%q as a state too", want)
	}
}

func TestAnImageAttributeReadsNoFile(t *testing.T) {
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 90, 90))))
	path := filepath.Join(t.TempDir(), "pic.png")
	require.NoError(t, os.WriteFile(path, picture.Bytes(), 0o600))
	t.Chdir(filepath.Dir(path))
	svg, _, err := child("serve").SVG(t.Context(), fmt.Appendf(nil, "digraph { a [image=%q] }", filepath.Base(path)))
	require.NoError(t, err)
	assert.Equal(t, "a", texts(t, svg))
}

func TestACheaperMethodStandsIn(t *testing.T) {
	for _, method := range []string{"hasty", "springs"} {
		svg, note, err := child("only", method).SVG(t.Context(), []byte("digraph { a -> b -> c -> a }"))
		require.NoError(t, err)
		assert.Equal(t, "abc", texts(t, svg))
		assert.Contains(t, note, "rough")
	}
}

func TestWhatIsNoGraphIsAnError(t *testing.T) {
	for _, dot := range []string{"", "digraph { a -> "} {
		_, _, err := child("serve").SVG(t.Context(), []byte(dot))
		assert.ErrorContains(t, err, "the layout failed")
	}
}

func TestALayoutThatHangsIsKilled(t *testing.T) {
	folder := t.TempDir()
	program := child("hang", folder)
	program.Limit = 1500 * time.Millisecond
	_, _, err := program.SVG(t.Context(), []byte("digraph { a }"))
	assert.EqualError(t, err, "no layout was found within 1.5s")
	children, err := os.ReadDir(folder)
	require.NoError(t, err)
	if len(children) == 0 {
		t.Skip("no child started in time")
	}
	for _, file := range children {
		pid, _ := strconv.Atoi(file.Name())
		if process, err := os.FindProcess(pid); err == nil {
			assert.Error(t, process.Signal(syscall.Signal(0)))
		}
	}
}

func TestLibraryUsersDoNotLinkGraphviz(t *testing.T) {
	list := exec.Command("go", "list", "-deps", "./walk", "./executor/...", "./sojourntest", "./export/text", "./export/graph", "./export/page")
	list.Dir = "../.."
	packages, err := list.Output()
	require.NoError(t, err)
	assert.Contains(t, string(packages), "sojourn/usage\n")
	assert.NotContains(t, string(packages), "graphviz")
	assert.NotContains(t, string(packages), "wasmcache")
}
