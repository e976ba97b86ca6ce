package table_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/table"
)

// arcsOf returns a table's arcs with their probabilities, and its ends.
func arcsOf(file string) (string, error) {
	text, err := textin.Decode(strings.NewReader(file), "")
	if err != nil {
		return "", err
	}
	model, err := table.Read(text, "t.csv")
	if err != nil {
		return "", err
	}
	model.AssumeLength()
	chain, err := usage.Compile(model, usage.Options{})
	if err != nil {
		return "", err
	}
	var arcs []string
	for arc, share := range chain.Shares() {
		arcs = append(arcs, fmt.Sprintf("%s %.4f", chain.Describe(int32(arc)), share))
	}
	return fmt.Sprint(strings.Join(arcs, ", "), "; ", model.Ends), nil
}

func TestTablesAsPeopleSaveThemGiveTheSameModel(t *testing.T) {
	const clean = "from,to,probability\nA,Bé,0.75\nA,Z,0.25\nBé,Z,1\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	require.NoError(t, err)
	for name, file := range map[string]string{
		"clean":              clean,
		"byte-order mark":    "\ufeff" + clean,
		"UTF-16 with tabs":   utf16,
		"CRLF":               strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(clean, "\n", "\r"),
		"decimal commas":     "from;to;probability\nA;Bé;0,75\nA;Z;0,25\nBé;Z;1\n",
		"quoted commas":      "from,to,probability\nA,Bé,\"0,75\"\nA,Z,\"0,25\"\nBé,Z,1\n",
		"header's case":      "From State, TO, Probability (%)\nA, Bé, 75\nA, Z, 25\nBé, Z, 100",
		"percent signs":      "from;to;weight\nA;Bé;75,0 %\nA;Z;25%\nBé;Z;100%\n",
		"title and blanks":   "sep=;\nUse of the \"shop\", 2026;;\n;;\n\nfrom;to;probability;\n;;\nA;Bé;0.75;\n\nA;Z;0.25\nBé;Z;1\n;;\n",
		"rows in any order":  "to,from,count,notes\nBé,A,3,often\nZ,Bé,5\nto,from,count,notes\nZ,A,1\n",
		"thousands":          "from;to;count\nA;Bé;1.500\nA;Z;500\nBé;Z;1.000.000\n",
		"thousands by space": "from;to;weight\nA;Bé;1 500,0\nA;Z;500\nBé;Z;1\n",
		"settled by another": "from;to;weight\nA;Bé;1,500\nA;Z;0,5\nBé;Z;1\n",
		"end with a zero":    clean + "Z,A,0\nZ,Z,1\n",
		"end with a loop":    clean + "Z,Z,1\n",
		"matrix":             "My chain\n,A,Bé,Z\nA,0,0.75,0.25\nBé,,-,1\nZ,0.00E+00,0,1\n",
		"matrix of counts":   "from \\ to;A;Bé;Z\nA;0;30;10\nBé;0;0;7\n",
	} {
		got, err := arcsOf(file)
		require.NoError(t, err, name)
		assert.Equal(t, "A -Bé-> Bé 0.7500, A -Z-> Z 0.2500, Bé -Z-> Z 1.0000; [Z]", got, name)
	}
}

func TestProbabilitiesMayMissOneOnlyByTheirRounding(t *testing.T) {
	for row, fits := range map[string]bool{"0.33 0.33 0.33": true, "33 33 33": true, "0.167 0.167 0.667": true, "0.5 0.4": false, "0.5 0.49": false, "0.333 0.333 0.33": false, "60 30": false} {
		file := "from,to,probability\n"
		for i, p := range strings.Fields(row) {
			file += fmt.Sprintf("A,Z%d,%s\n", i, p)
		}
		_, err := arcsOf(file)
		assert.Equal(t, fits, err == nil, "%s: %v", row, err)
	}
}

func TestABadTableGetsAMessageThatNamesTheCause(t *testing.T) {
	for file, message := range map[string]string{
		"":                                       "no header row",
		"a,b\n1,2\n":                             "needs the columns from and to",
		"from,to\n":                              "no arcs",
		"from,to,weight\nA,Z,0,5\n":              "t.csv:2:7: the row has more cells than the header",
		"from;to;weight\nA;Z;1.500\nA;Y;2\n":     "1.500 could be a decimal or a number of thousands",
		"from,to,weigth\nA,Z,1\n":                `did you mean "weight"`,
		"from,to,share\nA,Z,1\n":                 `no column "share"`,
		"from,to,weight,count\nA,Z,1,1\n":        "say the same thing",
		"from,to,weight\nA,Z,1\nA,Y,\n":          "given for some and not for others",
		"from,to,count\nA,Z,many\n":              `"many" is not a weight`,
		"from,to,count\nA,Z,NaN\n":               "finite",
		"from,to\nA,Z\n,Y\n":                     "t.csv:3:1: the row needs both",
		"from,to\nHome,Cart\nCart,home\n":        "differ only in letter case",
		"from,to,expected\nA,Z,\"open\nB,Z,x\n":  "t.csv:2:",
		"from,to\nA,B\nA,Z\nB,C\nC,B\n":          `state "B" reaches no end`,
		"from,to\nA,caf\xe9\n":                   "--encoding",
		",A,Z\nA,0.5,0.3\n":                      "add up to 0.8",
		",A,Z\nA,1,1\nB,1,1\n":                   `a row for "B" but no column`,
		",A,Z,Total\nA,1,1,2\n":                  "looks like a sum",
		"from,to\nHome,Z\nHome.,Z\n":             "t.csv:3:1: \"Home.\" and \"Home\" differ",
		"0.5,0.5\n0.5,0.5\n":                     "no header row",
		"f\x00r\x00o\x00m\x00,\x00t\x00o\x00\n0": "utf-16le",
	} {
		_, err := arcsOf(file)
		assert.ErrorContains(t, err, message, file)
	}
}

func TestATableWithNoEndGetsAMeanLengthAndANote(t *testing.T) {
	model, err := table.Read(strings.NewReader(",Sun,Rain\nSun,0.9,0.1\nRain,0.5,0.5\n"), "t.csv")
	require.NoError(t, err)
	model.AssumeLength()
	assert.Equal(t, 100.0, model.MeanLength)
	assert.Contains(t, model.Problems.Error(), "note: ")
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("from,stimulus,to,weight,covers\nA,a,B,1.500,R1\nB,b,Z,70%\n"))
	f.Add([]byte("title\n;A;B\nA;0,5;1 000,5\nB;0;1\n"))
	f.Fuzz(func(t *testing.T, file []byte) {
		model, err := table.Read(bytes.NewReader(file), "t.csv")
		if err == nil {
			model.AssumeLength()
			_, err = usage.Compile(model, usage.Options{})
		}
		if err != nil {
			require.ErrorContains(t, err, "t.csv")
		}
	})
}
