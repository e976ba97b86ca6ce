package text

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sojourn/sojourn/reliability"
)

// Builds writes whether a new build is worse than an old one.
func (p *Printer) Builds(c *reliability.Comparison) {
	p.Line("old          %s: %s", cmp.Or(c.Old.Build, "build not named"), Verdicts(c.Old.Cases))
	p.Line("new          %s: %s", cmp.Or(c.New.Build, "build not named"), Verdicts(c.New.Cases))
	if c.Pairs == nil {
		p.Line("test         %s; with the same model, profile and --seed, cases would be paired", c.Test)
	} else {
		p.Line("test         %s, on the %s that both ran", c.Test, Counted(c.Pairs.Cases, "case"))
		p.changed("now fail", c.Pairs.Broken)
		p.changed("now pass", c.Pairs.Mended)
		p.changed("inconclusive", c.Pairs.Inconclusive)
	}
	switch c.Change {
	case reliability.Worse:
		p.styled(red, "result       the new build is worse (%s)", pValue(c.PWorse))
	case reliability.Better:
		p.styled(green, "result       the new build is better (%s)", pValue(c.PBetter))
	case reliability.Unclear:
		p.styled(yellow, "result       unclear: inconclusive cases could hide a worse build")
	default:
		p.Heading("result       not shown to be worse at %s confidence (%s); that does not show it to be as good", Percent(c.Confidence), pValue(c.PWorse))
	}
	for _, caveat := range c.Caveats {
		p.Line("note         %s", caveat)
	}
}

func (p *Printer) changed(label string, cases []int) {
	const most = 12
	list := strings.ReplaceAll(strings.Trim(fmt.Sprint(cases[:min(len(cases), most)]), "[]"), " ", ", ")
	if len(cases) > most {
		list += ", … (--json has them all)"
	}
	if len(cases) > 0 {
		p.Line("%-12s %s: %s", label, Counted(len(cases), "case"), list)
	}
}
