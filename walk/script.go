package walk

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
)

// Script is the choices of one case, as a [Tape] recorded them. Each frame has
// its own draws, so that cutting one leaves the others as they were.
type Script []Frame

// Frame is the choices of one step, or of one silent arc. Its parts are shared, and never changed.
type Frame struct {
	// Arc is an arc of the outline, or [usage.None] where the case was over.
	// A source that walks no chain has 0 for every step.
	Arc    int32
	Draws  []uint64 // a smaller one is simpler
	Preset usage.Preset
}

// Whole reports whether the case went on until it was over.
func (s Script) Whole() bool { return len(s) > 0 && s[len(s)-1].Arc == usage.None }

// Script returns the choices of the case so far. A fixed input that is one of
// its one_of's values is there as an option, which a record can hold even of a secret.
func (w *Walker) Script() Script {
	script := w.Tape.Script()
	for i, frame := range script {
		if len(frame.Preset) == 0 {
			continue
		}
		script[i].Preset = maps.Clone(frame.Preset)
		for path, part := range w.Chain.Arcs[frame.Arc].Input.Parts() {
			if fixed, ok := frame.Preset[path]; ok && part.Kind == usage.OneOfDomain {
				same := func(item *usage.Domain) bool {
					return item.Kind == usage.ConstantDomain && reflect.DeepEqual(item.Value.Data, fixed)
				}
				if option := slices.IndexFunc(part.Items, same); option >= 0 {
					script[i].Preset[path] = usage.Option(option)
				}
			}
		}
	}
	return script
}

// Append appends the script as JSON: for each frame, a list of its arc and its
// draws, and then a map of the options and one of the values that are preset.
// The mask may be nil.
func (s Script) Append(dst []byte, mask *usage.Mask) []byte {
	dst = append(dst, '[')
	for i, frame := range s {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = strconv.AppendInt(append(dst, '['), int64(frame.Arc), 10)
		for _, draw := range frame.Draws {
			dst = strconv.AppendUint(append(dst, ','), draw, 10)
		}
		if len(frame.Preset) > 0 {
			options, values := map[string]any{}, map[string]any{}
			for path, fixed := range frame.Preset {
				if option, ok := fixed.(usage.Option); ok {
					options[path] = int(option)
				} else {
					values[path] = mask.Value(fixed)
				}
			}
			dst = value.Append(append(value.Append(append(dst, ','), options), ','), values)
		}
		dst = append(dst, ']')
	}
	return append(dst, ']')
}

// UnmarshalJSON reads a frame as [Script.Append] writes it.
func (f *Frame) UnmarshalJSON(text []byte) error {
	var parts []jsontext.Value
	if err := json.Unmarshal(text, &parts, value.Lenient); err != nil || len(parts) == 0 {
		return errors.New("a frame is a list that begins with its arc")
	}
	var options map[string]uint32
	var values map[string]usage.Value
	into := []any{&f.Arc}
	presets := len(parts) > 2 && parts[len(parts)-1].Kind() == '{'
	if f.Draws = make([]uint64, len(parts)-1); presets {
		f.Draws, f.Preset = f.Draws[2:], usage.Preset{}
	}
	for i := range f.Draws {
		into = append(into, &f.Draws[i])
	}
	for i, target := range append(into, &options, &values)[:len(parts)] {
		if err := json.Unmarshal(parts[i], target, value.Lenient); err != nil {
			return err
		}
	}
	for path, option := range options {
		f.Preset[path] = usage.Option(option)
	}
	for path, v := range values {
		f.Preset[path] = v.Data
	}
	return nil
}
