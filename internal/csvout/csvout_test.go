package csvout_test

import (
	"testing"

	"github.com/sojourn/sojourn/internal/csvout"
)

func TestOnlyWhatASpreadsheetWouldRunGetsAnApostrophe(t *testing.T) {
	for _, s := range []string{"=1+1", "+1", "-A1", "@SUM(A1)", "\tx", "\r=1", "  =1", "＝1"} {
		if got := csvout.Text(s); got != "'"+s {
			t.Errorf("Text(%q) = %q", s, got)
		}
	}
	for _, s := range []string{"", " ", "a=1", "007", "it's", "über"} {
		if got := csvout.Text(s); got != s {
			t.Errorf("Text(%q) = %q", s, got)
		}
	}
}
