package tra

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sojourn/sojourn/internal/digraph"
	"github.com/sojourn/sojourn/usage"
)

// sumSlack lets three thirds be written 0.333.
const sumSlack = 0.0015

func (p *parser) model(open func(string) (io.ReadCloser, error)) (*usage.Model, error) {
	if p.highest > 2*len(p.transitions)+100_000 {
		return nil, usage.Errorf(p.file, "there is a state %d, but only %d transitions; number the states from 0, without gaps", p.highest, len(p.transitions))
	}
	names, first := make([]string, p.highest+1), make([]int32, p.highest+2)
	for _, t := range p.transitions {
		for _, s := range [...]int32{t.from, t.to} {
			if names[s] == "" {
				names[s] = strconv.Itoa(int(s))
			}
		}
		first[t.from+1]++
	}
	for s := range names {
		first[s+1] += first[s]
	}
	m := &usage.Model{Pos: p.file, Problems: p.problems, States: make([]usage.State, 0, len(names))}
	if err := readBeside(m, names, open); err != nil {
		return nil, err
	}
	arcs, targets, next := make([]usage.Arc, len(p.transitions)), make([]int32, len(p.transitions)), slices.Clone(first)
	for _, t := range p.transitions {
		arc := usage.Arc{Do: names[t.to], To: names[t.to], Weight: usage.Weigh(t.p), Pos: p.file.At(int(t.line), 0)}
		if t.action != usage.None {
			if arc.Do = p.actionNames[t.action]; arc.Do == Silent {
				arc.Do = ""
			}
		}
		arcs[next[t.from]], targets[next[t.from]] = arc, t.to
		next[t.from]++
	}
	for s, name := range names {
		if name != "" {
			addState(m, name, slices.Clip(arcs[first[s]:first[s+1]]))
		}
	}
	m.OpenEnded = strands(digraph.Graph{First: first, To: targets})
	return m, nil
}

// strands reports whether some state reaches no absorbing one.
func strands(g digraph.Graph) bool {
	var absorbing []int32
	for s := range int32(g.Nodes()) {
		if !slices.ContainsFunc(g.To[g.First[s]:g.First[s+1]], func(to int32) bool { return to != s }) {
			absorbing = append(absorbing, s)
		}
	}
	return slices.Contains(g.Reversed().Reach(absorbing...), false)
}

func addState(m *usage.Model, name string, arcs []usage.Arc) {
	state, sum, absorbs := usage.State{Name: name, Arcs: arcs, Pos: m.Pos}, 0.0, true
	for a := range arcs {
		sum, absorbs, state.Pos = sum+arcs[a].Weight.Value, absorbs && arcs[a].To == name, arcs[0].Pos
	}
	if len(arcs) > 0 && math.Abs(sum-1) > sumSlack {
		m.Problems.Errorf(state.Pos, "the probabilities of state %s add up to %.6g, not 1; mend them or, if they are the rates of a CTMC, export its embedded DTMC", name, sum)
	}
	if absorbs {
		m.Ends, state.Arcs = append(m.Ends, name), nil
	}
	m.States = append(m.States, state)
}

// readBeside names the states from the .sta and .lab files, where there are any, and sets the start.
func readBeside(m *usage.Model, names []string, open func(string) (io.ReadCloser, error)) error {
	read := func(extension string, visit func(usage.Pos, [][]byte) error) error {
		if open == nil {
			return nil
		}
		path := strings.TrimSuffix(m.Pos.Filename(), filepath.Ext(m.Pos.Filename())) + extension
		file, err := open(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		defer file.Close()
		return eachLine(file, usage.InFile(path), visit)
	}
	v, l := valuations{names: names}, labelling{states: len(names), declared: map[string]string{}, holds: map[string][]int{}}
	if err := read(".sta", v.line); err != nil {
		return err
	}
	if err := read(".lab", l.line); err != nil {
		return err
	}
	for _, label := range slices.Backward(l.order) {
		if at := l.holds[label]; len(at) == 1 && label != "init" && label != "deadlock" && names[at[0]] != "" && unicode.IsLetter(rune(label[0])) {
			names[at[0]] = label
		}
	}
	switch initial := l.holds["init"]; len(initial) {
	case 0:
		m.Start = names[slices.IndexFunc(names, func(name string) bool { return name != "" })]
	case 1:
		m.Start = names[initial[0]]
	default:
		m.Problems.Notef(m.Pos, "the .lab file has %d initial states, such as %q and %q, and a model has one start", len(initial), names[initial[0]], names[initial[1]])
	}
	return nil
}

// stateNumber reads the number that begins a line of a .sta or .lab file.
func stateNumber(pos usage.Pos, text string, states int) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n >= states {
		return 0, usage.Errorf(pos, "%.40q is no state of the .tra file beside this one; export them together, or move this file away", text)
	}
	return n, nil
}

// valuations reads a .sta file: (s,d), then lines such as 7:(7,1), which names state 7 s=7,d=1.
type valuations struct {
	names     []string
	variables []string
}

func (v *valuations) line(pos usage.Pos, fields [][]byte) error {
	text := joined(fields)
	if text[0] == '#' {
		return nil
	} else if v.variables == nil {
		v.variables = strings.Split(strings.Trim(text, "()"), ",")
		return nil
	}
	number, tuple, _ := strings.Cut(text, ":")
	s, err := stateNumber(pos, number, len(v.names))
	if err != nil {
		return err
	}
	values := strings.Split(strings.Trim(tuple, "( )"), ",")
	if len(values) != len(v.variables) {
		return usage.Errorf(pos, "the state has %d values for the %d variables of the first line", len(values), len(v.variables))
	}
	for i := range values {
		values[i] = v.variables[i] + "=" + values[i]
	}
	if v.names[s] != "" {
		v.names[s] = strings.Join(values, ",")
	}
	return nil
}

// labelling reads a .lab file. PRISM's declares 0="init" and goes on 7: 0; Storm's
// declares init between #DECLARATION and #END, and goes on 7 init.
type labelling struct {
	states    int
	declaring bool
	declared  map[string]string // by what the lines call it
	order     []string
	holds     map[string][]int
}

func (l *labelling) line(pos usage.Pos, fields [][]byte) error {
	switch first := string(fields[0]); {
	case first[0] == '#':
		l.declaring = first == "#DECLARATION"
	case l.declaring || strings.Contains(first, `="`):
		for _, field := range fields {
			key, label, numbered := strings.Cut(string(field), "=")
			if !numbered {
				label = key
			}
			if label = strings.Trim(label, `"`); label != "" {
				l.declared[key], l.order = label, append(l.order, label)
			}
		}
	default:
		s, err := stateNumber(pos, strings.TrimSuffix(first, ":"), l.states)
		if err != nil {
			return err
		}
		for _, field := range fields[1:] {
			label, ok := l.declared[string(field)]
			if !ok {
				return usage.Errorf(pos, "the label %.40q is not declared at the top of the file", field)
			}
			l.holds[label] = append(l.holds[label], s)
		}
	}
	return nil
}
