package adapter

import (
	"bytes"
	"strings"
	"sync"
)

// So much of an adapter's output is kept with a case.
const tailBytes = 8 << 10

// tail keeps the end of what an adapter printed.
type tail struct {
	mutex sync.Mutex
	text  []byte
	cut   bool
}

func (t *tail) add(text []byte) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.text)+len(text) > 2*tailBytes {
		text = text[max(len(text)-tailBytes, 0):]
		t.text, t.cut = append(t.text[:0], t.text[min(len(t.text), max(len(t.text)+len(text)-tailBytes, 0)):]...), true
	}
	t.text = append(t.text, text...)
}

func (t *tail) clear() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.text, t.cut = t.text[:0], false
}

// String gives whole lines only: half a secret would not be masked.
func (t *tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if !t.cut && len(t.text) <= tailBytes {
		return strings.ToValidUTF8(string(t.text), "\ufffd")
	}
	_, whole, _ := bytes.Cut(t.text[max(len(t.text)-tailBytes, 0):], []byte("\n"))
	return "[earlier output left out]\n" + strings.ToValidUTF8(string(whole), "\ufffd")
}
