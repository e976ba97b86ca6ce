package results_test

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/executor/results"
	"github.com/sojourn/sojourn/export/suite"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/stored"
)

// record fills in a suite of four cases, each with the steps a, b and c, and returns its record and report.
// A case's verdicts are parted by |; "gone" deletes it, and "edit" cuts it to one step, which passes.
func record(xml string, cases ...string) (string, *reliability.Report, error) {
	model, _ := format.Load("testdata/line.csv", format.Options{})
	chain, _ := usage.Compile(model, usage.Options{})
	g := walk.New(chain, walk.Options{Seed: 1})
	generated, _ := suite.New(model, g, nil, 4)
	write, _ := suite.WriterFor("csv", "")
	var sheet, out bytes.Buffer
	_, _ = write(context.Background(), &sheet, generated)
	rows := strings.SplitAfter(sheet.String(), "\n")
	for number, verdicts := range cases {
		for step, cell := range strings.Split(strings.Replace(verdicts, "edit", "pass", 1)+"||", "|")[:3] {
			verdict, note, _ := strings.Cut(cell, ":")
			row := &rows[1+3*number+step]
			if *row = strings.Replace(*row, `,,,"`, ","+verdict+","+note+`,"`, 1); verdicts == "gone" || verdicts == "edit" && step > 0 {
				*row = ""
			}
		}
	}
	read, _ := stored.Read(strings.NewReader(strings.Join(rows, "")), "sheet.csv")
	checked, _ := read.Check(context.Background(), model, g)
	all := results.New(g)
	err := all.AddSheet(checked)
	if err == nil && xml != "" {
		err = all.AddJUnit(strings.NewReader(xml), "junit.xml")
	}
	if err != nil {
		return "", nil, err
	}
	report, err := all.Record(&out, &reliability.Header{Model: model, Rule: reliability.Rule{Confidence: 0.95}})
	return out.String(), report, err
}

func Example() {
	_, report, _ := record("", "pass", "pass", "ok|fail:it stuck")
	fmt.Println(report.Cases, report.Reliability.Method, report.Failures[0].Do, report.Failures[0].Message)
	// Output: {3 2 1 0} anytime b it stuck
}

// outline has the first letter of each random case's verdict, and the length of its path.
func outline(record string) string {
	var cases []string
	for _, m := range regexp.MustCompile(`"origin":"random","verdict":"(.).*?"path":\[(.*?)\]`).FindAllStringSubmatch(record, -1) {
		cases = append(cases, fmt.Sprint(m[1], (len(m[2])+1)/2))
	}
	return strings.Join(cases, " ")
}

func TestASheetIsReadAsTestersFillItIn(t *testing.T) {
	for sheet, want := range map[string]string{
		"PASS, ||✔️, ok|ok|Passed., P":          "p3 p3 p3 p3",
		"x, x|NOK|x, x|x|x, ||Failed":           "p3 f2 p3 f3",
		"ok|ok|ok, fail, ok|ok|ok":              "p3 f1 p3", // Step by step, the first row is the first step.
		"ok, fail, fail:at step 2, fail|f|fail": "p3 f3 f2 f3",
		"ok, , blocked, ok|skipped":             "p3 i0 i0 i1",
		"ok|ok, ||ok, ok|ok, not run":           "i2 p3",
		"ok, fail|:here":                        "p3 f2",
		"ok|ok|ok, ok":                          "p3",
		"ok, ok, gone, gone":                    "p3 p3 i0 i0",
		"ok, gone, , gone":                      "p3 i0",
		"ok, , edit":                            "p3 i0 i0",
	} {
		text, report, err := record("", strings.Split(sheet, ", ")...)
		require.NoError(t, err, sheet)
		require.Equal(t, want, outline(text), sheet)
		require.Equal(t, len(strings.Fields(want)) == 4, report.Reliability.Method == reliability.Fixed, sheet)
		ledger, err := reliability.Read(strings.NewReader(text), "record")
		require.NoError(t, err)
		require.Equal(t, report.Reliability, ledger.Report(reliability.Question{}).Reliability)
	}
	_, _, err := record("", "ok", "|mostly")
	require.ErrorContains(t, err, `sheet.csv:6: "mostly" is no verdict`)
	_, _, err = record("", "✓", "x")
	require.ErrorContains(t, err, "x could mean either")
}

const pytest = `<testsuites><testsuite><testcase name="test_shop[0]" time="0.1"/><testcase name="test_shop[1]"><failure message="step 2: no"/></testcase>
	<testcase name="test_shop[1]"><error message="teardown"/></testcase><testcase name="test_shop[2]"><error/></testcase>
	<testcase name="test_shop[3]"><skipped/></testcase></testsuite></testsuites>`

func TestJUnitIsMatchedByTheNumberInTheName(t *testing.T) {
	for xml, want := range map[string]string{
		pytest: "p3 f2 i0 i0",
		`<testsuite name="pytest"><testcase name="t[0]"/><testcase name="t[0]"/><testcase name="t[1]"/></testsuite>`:                                          "i0 p3",
		"<testcase name='Case 0'><failure/><system-out>When a....passed\nThen B....failed\nWhen b....skipped</system-out></testcase>":                         "f1",
		`<testsuite><testcase name="TestV2"><failure/></testcase><testcase name="TestV2/2"/><testcase name="TestV2/0"><failure/></testcase></testsuite>`:      "f3 i0 p3",
		`<testsuite><testcase name="[1] case 0"><flakyFailure/></testcase><testcase name="Case 1"/><testcase name="http_2"><failure/></testcase></testsuite>`: "f3 p3",
		`<testsuite><testcase classname="Case0Test" name="run"/><testcase name="case_1" status="notrun"/></testsuite>`:                                        "p3 i0",
	} {
		text, _, err := record(xml)
		require.NoError(t, err, xml)
		require.Equal(t, want, outline(text), xml)
	}
	for xml, want := range map[string]string{
		`<testcase name="case 4"/>`: "the suite does not have", `<testcase name="t[1-2]"/>`: "several numbers",
		`<html/>`: "no testcase", `<testsuite><testcase name="case 0"/>`: "unexpected EOF",
	} {
		_, _, err := record(xml)
		require.ErrorContains(t, err, want)
	}
}

func FuzzJUnit(f *testing.F) {
	f.Add(pytest)
	f.Fuzz(func(t *testing.T, xml string) {
		if text, _, err := record(xml); err == nil {
			_, err = reliability.Read(strings.NewReader(text), "record")
			require.NoError(t, err)
		}
	})
}
