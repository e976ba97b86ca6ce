package suite

import (
	"strconv"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// jsonLines has each arc's text encoded once, which is ten times as quick as encoding each step.
type jsonLines struct {
	text []byte
	ends []int // arc a's text is text[ends[a]:ends[a+1]], and empty if it is silent
}

// JSON returns the format with a line for each case:
//
//	{"case":0,"steps":[{"do":"add","to":"Results","input":{"quantity":2}}]}
func JSON(o *usage.Outline) Format {
	j := &jsonLines{ends: make([]int, 1, len(o.Arcs)+1)}
	for i := range o.Arcs {
		if arc := &o.Arcs[i]; !arc.Silent() {
			j.text = value.AppendString(append(j.text, `{"do":`...), o.Stimuli[arc.Stimulus])
			j.text = append(value.AppendString(append(j.text, `,"to":`...), o.States[arc.Enters].Name), "},"...)
		}
		j.ends = append(j.ends, len(j.text))
	}
	return j
}

func (j *jsonLines) AppendCase(dst []byte, c walk.Case) []byte {
	dst = strconv.AppendInt(append(dst, `{"case":`...), int64(c.Number), 10)
	if c.Probability > 0 {
		dst = strconv.AppendFloat(append(dst, `,"probability":`...), c.Probability, 'g', 14, 64)
	}
	dst = append(dst, `,"steps":[`...)
	for i, arc := range c.Path {
		dst = append(dst, j.text[j.ends[arc]:j.ends[arc+1]]...)
		if c.Inputs != nil && c.Inputs[i] != nil {
			dst = append(value.Append(append(dst[:len(dst)-len("},")], `,"input":`...), c.Inputs[i]), "},"...)
		}
	}
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, "]}\n"...)
}
