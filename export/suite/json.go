package suite

import (
	"runtime"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/stored"
)

// arcTexts has each arc's text encoded once, which is ten times as quick as encoding each step.
type arcTexts struct {
	text []byte
	ends []int // arc a's text is text[ends[a]:ends[a+1]]
}

func encodeArcs(o *usage.Outline, appendArc func(dst []byte, arc int32) []byte) arcTexts {
	t := arcTexts{ends: make([]int, 1, len(o.Arcs)+1)}
	for arc := range int32(len(o.Arcs)) {
		t.text = appendArc(t.text, arc)
		t.ends = append(t.ends, len(t.text))
	}
	return t
}

func (t *arcTexts) of(arc int32) []byte { return t.text[t.ends[arc]:t.ends[arc+1]] }

// fetch brings a path's texts into the cache. In this tight loop the misses overlap; between copies they come one by one.
func (t *arcTexts) fetch(path []int32) {
	const cached = 1 << 20
	if len(t.text) < cached {
		return
	}
	var sum byte
	for _, arc := range path {
		if begin, end := t.ends[arc], t.ends[arc+1]; begin < end {
			sum += t.text[begin] + t.text[end-1]
		}
	}
	runtime.KeepAlive(sum)
}

type jsonEncoder struct {
	arcTexts
	withArcs bool
	end      []byte
}

// JSON returns the format with a line for each case, and no stamp:
//
//	{"case":0,"steps":[{"do":"add","to":"Results","input":{"quantity":2}}]}
func JSON(o *usage.Outline) Format { return jsonLines(o, nil) }

func jsonLines(o *usage.Outline, stamp *stored.Stamp) Format {
	j := &jsonEncoder{arcTexts: encodeArcs(o, func(dst []byte, arc int32) []byte {
		if o.Arcs[arc].Silent() {
			return dst
		}
		dst = value.AppendString(append(dst, `{"do":`...), o.Do(arc))
		return append(value.AppendString(append(dst, `,"to":`...), o.States[o.Arcs[arc].Enters].Name), "},"...)
	})}
	if stamp != nil {
		text, _ := json.Marshal(stamp, value.Lenient) // Texts and whole numbers cannot fail.
		j.withArcs, j.end = needsArcs(stamp), append([]byte(`,"suite":`), text...)
	}
	j.end = append(j.end, "}\n"...)
	return Format{AppendCase: j.appendCase}
}

func (j *jsonEncoder) appendCase(dst []byte, c walk.Case) []byte {
	dst = strconv.AppendInt(append(dst, `{"case":`...), int64(c.Number), 10)
	if c.Probability > 0 {
		dst = strconv.AppendFloat(append(dst, `,"probability":`...), c.Probability, 'g', 14, 64)
	}
	dst = append(dst, `,"steps":[`...)
	j.fetch(c.Path)
	for i, arc := range c.Path {
		dst = append(dst, j.of(arc)...)
		if c.Inputs != nil && c.Inputs[i] != nil {
			dst = append(value.Append(append(dst[:len(dst)-len("},")], `,"input":`...), c.Inputs[i]), "},"...)
		}
	}
	if dst = closeList(dst); j.withArcs {
		dst = append(dst, `,"arcs":[`...)
		for _, arc := range c.Path {
			dst = append(strconv.AppendInt(dst, int64(arc), 10), ',')
		}
		dst = closeList(dst)
	}
	return append(dst, j.end...)
}

func closeList(dst []byte) []byte {
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, ']')
}
