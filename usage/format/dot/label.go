package dot

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/table"
)

// The values of the graph's attribute labels, which says what the numbers in edges' labels are.
const (
	asWeights = "weights"
	asStimuli = "stimuli"
)

func (e *edge) label() string { return cmp.Or(e.attributes["label"], e.attributes["xlabel"]) }

func (e *edge) probability() string {
	return cmp.Or(e.attributes["probability"], e.attributes["prob"], e.attributes["p"])
}

// evidence is how far a number in a label looks like a weight.
type evidence uint8

const (
	noNumber    evidence = iota
	partOfAName          // press 1
	doubtful             // 1, or coin / 5
	count                // login (12)
	probability          // 0.5, login 70%, login (1/3), login p=1
)

// reading is a label divided into a text and a number.
type reading struct {
	text, number string
	evidence
}

// labelling decides, for a whole graph, where its stimuli and its weights are.
type labelling struct {
	problems   *usage.Problems
	inLabels   bool // the weights
	addUp      bool // the labels' numbers are probabilities
	attributed bool // some edge has a probability attribute
}

func newLabelling(g *graph, problems *usage.Problems) *labelling {
	l := &labelling{problems: problems}
	split := newSplitter()
	var most evidence
	var example *edge
	everyChoice, weighed := true, false
	for _, n := range g.nodes {
		for _, e := range n.out {
			r := split(e.label())
			e.reading = r
			if r.evidence > most {
				most, example = r.evidence, e
			}
			everyChoice = everyChoice && (len(n.out) == 1 || r.evidence >= doubtful)
			l.attributed, weighed = l.attributed || e.probability() != "", weighed || e.attributes["weight"] != ""
		}
	}
	switch said := g.attributes["labels"]; {
	case said != "":
		if l.inLabels = said == asWeights; !l.inLabels && said != asStimuli {
			problems.Errorf(g.edges[0].pos.At(0, 0), "the graph's labels is %q; it can be %s or %s", said, asWeights, asStimuli)
		}
	case most == probability:
		l.inLabels, l.addUp = true, true
	case most == count && everyChoice:
		l.inLabels = true
	case most == doubtful && everyChoice && !l.attributed && !weighed:
		l.doubt(example)
	case most == count:
		problems.Warnf(example.pos, "the number in the label %q is taken as part of the stimulus, since other edges have none; "+
			"give each a number if they are weights, or else put labels=%s at the top of the graph", example.label(), asStimuli)
	}
	if weighed && !l.inLabels && !l.attributed {
		problems.Notef(g.edges[0].pos.At(0, 0), "the edges' weight attributes are taken as their weights, and 1 where there is none; remove them if they are only for the layout")
	}
	return l
}

func (l *labelling) doubt(e *edge) {
	l.problems.Errorf(e.pos, "the number in the label %q could be a weight or part of the stimulus; say which with labels=%s or labels=%s at the top of the graph",
		e.label(), asWeights, asStimuli)
}

// newSplitter returns what finds a number at either end of a label.
func newSplitter() func(label string) reading {
	const (
		number = `((?i:p|prob|probability) ?[=:] ?)?(\d+ ?/ ?\d+|(?:\d+[.,]\d+|\d+\.?|\.\d+)(?:[eE][-+]?\d+)? ?%?)`
		gap    = ` ?[:;|@=·] ?| ?, | [/-] |/| `
	)
	bracketed := regexp.MustCompile(`^[(\[] ?` + number + ` ?[)\]]$`)
	last := regexp.MustCompile(`^(?:(.*?)(` + gap + `))??` + number + `$`)
	first := regexp.MustCompile(`^[(\[]?` + number + `[)\]]?(` + gap + `)(.+)$`)
	return func(label string) reading {
		bracket := max(strings.LastIndexAny(label, "(["), 0)
		if !strings.ContainsAny(label, "0123456789") {
			return reading{text: label}
		} else if m := bracketed.FindStringSubmatch(label[bracket:]); m != nil {
			return weigh(strings.TrimSuffix(label[:bracket], " "), m[2], m[1] != "", count)
		} else if m := last.FindStringSubmatch(label); m != nil {
			return weigh(m[1], m[4], m[3] != "", apart(m[2]))
		} else if m := first.FindStringSubmatch(label); m != nil {
			return weigh(m[4], m[2], m[1] != "", apart(m[3]))
		}
		return reading{text: label}
	}
}

func apart(gap string) evidence {
	if gap == " " || gap == "/" {
		return partOfAName
	}
	return doubtful
}

// weigh judges a number by its own form, and else by how it stands in the label.
func weigh(text, number string, named bool, otherwise evidence) reading {
	r := reading{text, strings.Replace(number, ",", ".", 1), otherwise}
	w, err := usage.ParseWeight(r.number)
	switch {
	case err != nil:
		r.evidence = partOfAName
	case named || w.Form == usage.Percent:
		r.evidence = probability
	case strings.ContainsAny(number, "/,"): // 0/1 is a Mealy machine's input and output, and 0,1 two inputs.
		if w.Value > 0 && w.Value < 1 && number != "0,1" {
			r.evidence = probability
		}
	case w.Value <= 1 && strings.ContainsAny(number, ".eE"):
		r.evidence = probability
	}
	return r
}

// arcs returns the arcs of a node.
func (l *labelling) arcs(n *node) (arcs []usage.Arc) {
	for _, e := range n.out {
		text, number := e.label(), ""
		if r := e.reading; l.inLabels && (r.evidence >= doubtful || r.evidence == partOfAName && !l.addUp) {
			text, number = r.text, r.number
		}
		if l.attributed {
			number = e.probability()
		} else if !l.inLabels {
			number = e.attributes["weight"]
		}
		arc := usage.Arc{Do: stimulus(e, text), To: e.to.name, Pos: e.pos}
		if number != "" {
			var err error
			if arc.Weight, err = usage.ParseWeight(number); err != nil {
				l.problems.Errorf(e.pos, "%v", err)
			}
		}
		arcs = append(arcs, arc)
	}
	// Choices numbered 0:east and 1:south add up to 1 by chance.
	if l.addUp && !l.attributed && len(n.out) > 1 && !slices.ContainsFunc(n.out, func(e *edge) bool {
		return e.reading.evidence != doubtful || e.reading.text == ""
	}) {
		l.doubt(n.out[0])
	} else {
		l.check(n, arcs)
	}
	return arcs
}

func stimulus(e *edge, text string) string {
	if given, ok := e.attributes["stimulus"]; ok {
		return given
	} else if isSilent(text) || text == "" && e.from.silent {
		return ""
	}
	return cmp.Or(text, e.to.name)
}

func isSilent(label string) bool { return label == table.Silent || label == "ε" || label == "ϵ" }

// check fills in the weights that Graphviz would, and holds probabilities to their sum.
func (l *labelling) check(n *node, arcs []usage.Arc) {
	lacks := func(a usage.Arc) bool { return a.Weight.Form == usage.NoWeight }
	if !slices.ContainsFunc(arcs, func(a usage.Arc) bool { return !lacks(a) }) {
		return
	}
	remedy := "mend them or, if the numbers are no probabilities, put labels=" + asWeights + " or labels=" + asStimuli + " at the top of the graph"
	if l.attributed {
		remedy = "mend them, or give them as weight if they are only relative"
	}
	sum, rest := 0.0, false
	for a := range arcs {
		w := &arcs[a].Weight
		if lacks(arcs[a]) && (l.inLabels || l.attributed) {
			l.problems.Errorf(arcs[a].Pos, "this edge has no number, though others from %q do; %s", n.name, remedy)
			*w, rest = usage.Weigh(1), true
		} else if lacks(arcs[a]) {
			*w = usage.Weigh(1)
		} else if w.Form == usage.Percent { // A drawing's percentages are rounded.
			w.Form = usage.Relative
		}
		sum, rest = sum+w.Value, rest || w.Form == usage.Rest
	}
	// Each may be rounded to two decimals.
	if (l.addUp || l.attributed) && !rest && math.Abs(sum-1) > min(0.005*float64(len(arcs)), 0.05)+1e-9 {
		l.problems.Errorf(arcs[0].Pos, "the probabilities of the edges from %q add up to %.6g, not 1; %s", n.name, sum, remedy)
	}
}
