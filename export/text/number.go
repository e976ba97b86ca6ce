package text

import (
	"fmt"
	"math"
	"strconv"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/sojourn/sojourn/usage"
)

// Count returns a whole number with commas between its thousands.
func Count(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// Counted returns a number with its noun, as in "1 case" or "2,000 cases".
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(n) + " " + noun + "s"
}

// Percent returns a setting such as a confidence, as in "95%" or "99.9%".
func Percent(p float64) string { return strconv.FormatFloat(p*100, 'g', 12, 64) + "%" }

// Reliability returns a reliability with three digits of its distance from 1.
// Round is math.Floor for a lower bound and math.Ceil for an upper one, so that
// no bound is printed as better than it is.
func Reliability(r float64, round func(float64) float64) string {
	if r <= 0 || r >= 1 {
		return strconv.FormatFloat(r, 'f', 0, 64)
	}
	decimals := min(max(2-int(math.Floor(math.Log10(1-r))), 4), 15)
	scale := math.Pow10(decimals)
	return strconv.FormatFloat(round(r*scale)/scale, 'f', decimals, 64)
}

// Coverage returns coverage in a line, as in "5 of 5 states, 8 of 9 arcs".
func Coverage(c usage.Coverage) string {
	of := func(s usage.Share, noun string) string { return Count(s.Covered) + " of " + Counted(s.Total, noun) }
	line := fmt.Sprintf("%s, %s", of(c.States, "state"), of(c.Arcs, "arc"))
	if c.Requirements.Total > 0 {
		line += ", " + of(c.Requirements, "requirement")
	}
	return line
}
