package results

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk/stored"
)

// wordOf returns a cell without its letter case and width, its full stop, and the selector that makes a sign an emoji.
func wordOf(cell string) string {
	return strings.Join(strings.Fields(strings.NewReplacer("_", " ", "-", " ").Replace(strings.TrimRight(strings.ToLower(width.Fold.String(cell)), ".!\uFE0E\uFE0F"))), " ")
}

// verdictOf knows no word that testers use both ways, as they do 0 and 1. No verdict means not run.
func verdictOf(word string) (_ reliability.Verdict, known bool) {
	switch word {
	case "pass", "passed", "p", "ok", "okay", "success", "successful", "x", "✓", "✔", "✅", "☑", "√":
		return reliability.Pass, true
	case "fail", "failed", "failure", "f", "nok", "not ok", "ko", "ng", "✗", "✘", "❌", "✖":
		return reliability.Fail, true
	case "inconclusive", "blocked", "block", "skipped", "skip", "error", "aborted", "n/a", "na":
		return reliability.Inconclusive, true
	case "", "not run", "no run", "not executed", "not tested", "untested", "todo", "to do", "pending":
		return 0, true
	}
	return 0, false
}

// AddSheet takes a suite's cases, with any verdicts that are filled in. Several
// must be copies or parts of one suite. The error is [usage.Problems].
func (r *Results) AddSheet(suite *stored.Checked) error {
	r.suite = cmp.Or(r.suite, suite)
	cases := slices.Clone(suite.Others)
	for number, f := range suite.Drawn {
		if r.entry(stored.Random, number).lost = suite.Lost(number); f != nil {
			cases = append(cases, f)
		}
	}
	s, notes := survey(cases)
	if err := notes.Err(); err != nil {
		return err
	}
	r.Notes = append(r.Notes, notes...)
	for _, f := range cases {
		e := r.entry(f.Origin, f.Number)
		e.Fitted = f
		e.worsen(s.outcomeOf(f))
	}
	return nil
}

// style is how a sheet is filled in, which tells what a verdict on a case's first row alone means.
type style struct {
	perStep   int            // cases with verdicts on several rows
	firstRows int            // cases of several steps that pass on their first row alone
	last      *stored.Fitted // with a verdict
	stepNamed *regexp.Regexp
}

func survey(cases []*stored.Fitted) (s style, problems usage.Problems) {
	s.stepNamed = stepPattern()
	passes, fails := map[string]usage.Pos{}, false
	for _, f := range cases {
		var judged []int
		for _, row := range f.Results {
			word, at := wordOf(row.Verdict), f.Pos.At(row.Line, 0)
			verdict, known := verdictOf(word)
			if !known {
				problems.Errorf(at, "%q is no verdict; write pass, fail, blocked or skipped, and anything else in the note", row.Verdict)
			} else if verdict != 0 {
				judged, fails = append(judged, row.Step), fails || verdict == reliability.Fail
			}
			if _, seen := passes[word]; verdict == reliability.Pass && !seen {
				passes[word] = at
			}
		}
		if len(judged) > 0 && (s.last == nil || f.Number > s.last.Number) {
			s.last = f
		}
		if len(judged) > 1 {
			s.perStep++
		} else if len(f.Steps) > 1 && slices.Equal(judged, []int{1}) && worst(f).verdict == reliability.Pass {
			s.firstRows++
		}
	}
	if at, crossed := passes["x"]; crossed && len(passes) == 2 && !fails {
		problems.Errorf(at, "the sheet has %q and no word for a failure, so x could mean either; write pass or fail in its place", slices.Sorted(maps.Keys(passes)))
	} else if crossed {
		problems.Notef(at, "x is read as a pass")
	}
	return s, problems.Sorted()
}

// worst returns the first of a case's rows with the worst verdict, or for a pass the last.
func worst(f *stored.Fitted) (o outcome) {
	for _, row := range f.Results {
		if v, _ := verdictOf(wordOf(row.Verdict)); v > o.verdict || v == reliability.Pass && o.verdict == reliability.Pass {
			o = outcome{verdict: v, step: row.Step, message: row.Note}
		}
	}
	return o
}

func (s style) outcomeOf(f *stored.Fitted) outcome {
	o, alike, noted, notes := worst(f), 0, 0, []string(nil)
	for _, row := range f.Results {
		if v, _ := verdictOf(wordOf(row.Verdict)); v == o.verdict {
			alike++
		}
		if row.Note != "" {
			if notes = append(notes, row.Note); noted == 0 && row.Step > 1 {
				noted = row.Step
			}
		}
	}
	note := cmp.Or(o.message, strings.Join(slices.Compact(notes), "; "))
	switch o.verdict {
	case 0:
		return outcome{}
	case reliability.Pass:
		// Among cases that are filled in step by step, the last or the odd one with a pass on its first row is only begun.
		if begun := s.perStep > 4*s.firstRows || f == s.last && s.perStep > 0 && s.firstRows == 1; o.step < len(f.Steps) && (o.step > 1 || begun) {
			return outcome{step: o.step + 1, message: "the case's last steps have no verdict"}
		}
		return outcome{verdict: reliability.Pass}
	case reliability.Inconclusive:
		o.message = cmp.Or(note, "marked as blocked or skipped, with no note")
	default:
		o.message = cmp.Or(note, "marked as failed, with no note")
	}
	// A verdict that is filled down, or is where the sheet has those of whole cases, names no step. A note may.
	named := stepIn(s.stepNamed, note, f)
	if len(f.Steps) > 1 && o.step == 1 && (alike >= len(f.Steps) || s.firstRows >= max(s.perStep, 1)) {
		o.step = cmp.Or(named, noted)
	} else if named > 0 && len(f.Results) == 1 && (o.step == 1 || o.step == len(f.Steps)) {
		o.step = named
	}
	return o
}

func stepPattern() *regexp.Regexp { return regexp.MustCompile(`(?i)(?:^|[^a-z])step[ _#]*(\d+)`) }

// stepIn returns the step of a case that a text names, or 0.
func stepIn(pattern *regexp.Regexp, text string, f *stored.Fitted) int {
	if match := pattern.FindStringSubmatch(text); match != nil {
		if step, err := strconv.Atoi(match[1]); err == nil && step <= len(f.Steps) {
			return step
		}
	}
	return 0
}
