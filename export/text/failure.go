package text

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sojourn/sojourn/reliability"
)

// Recurrence says when a failure comes again, as in "always: it failed in 10 of 10 repeats".
func Recurrence(r *reliability.Repeats) string {
	counts := fmt.Sprintf("in %d of %s", r.Failed, Counted(r.Runs, "repeat"))
	if other := r.Runs - r.Failed - r.Passed; other > 0 {
		counts += fmt.Sprintf(" (and %d ended in another way)", other)
	}
	switch r.Fails {
	case reliability.Always:
		return "always: it failed " + counts
	case reliability.Sometimes:
		k := min(r.Runs, 5)
		return fmt.Sprintf("sometimes: it failed %s; pass^1 %.2f, pass^%d %.2f", counts, r.PassK[0], k, r.PassK[k-1])
	case reliability.AfterOthers:
		numbers := make([]string, len(r.After))
		for i, id := range r.After {
			numbers[i] = strconv.Itoa(id.Number)
		}
		return fmt.Sprintf("only after other cases (%s), so a reset leaves something behind; alone, it failed %s", Clip(strings.Join(numbers, ", "), 60), counts)
	}
	return "not again: it failed " + counts
}

// Suspect says what failing cases share, as in "A -go-> B: in 4 of 4 failing cases, and 20 of 996 passing".
func Suspect(s reliability.Suspect) string {
	then := ", later "
	if s.Adjacent {
		then = ", then "
	}
	return fmt.Sprintf("%s: in %s of %s, and %s of %s passing", strings.Join(s.Names, then),
		Count(s.Failed), Counted(s.OfFailed, "failing case"), Count(s.Passed), Count(s.OfPassed))
}
