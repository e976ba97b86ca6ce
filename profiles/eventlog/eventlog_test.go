package eventlog

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

func sourcesOf(texts []string) (sources []Source) {
	for i, text := range texts {
		sources = append(sources, Stream(string(rune('a'+i))+".log", strings.NewReader(text)))
	}
	return sources
}

// casesOf returns each case as its events with commas between, sorted.
func casesOf(t testing.TB, options Options, texts ...string) ([]string, Summary) {
	t.Helper()
	log, err := Read(t.Context(), sourcesOf(texts), options)
	require.NoError(t, err)
	return casesIn(t, log)
}

func casesIn(t testing.TB, log *Log) (cases []string, summary Summary) {
	t.Helper()
	defer log.Close()
	summary, err := log.Each(t.Context(), func(c Case) error {
		var events []string
		for _, event := range c.Events {
			events = append(events, log.Kinds[event].Name)
		}
		require.True(t, slices.IsSorted(c.Times))
		cases = append(cases, strings.Join(events, ","))
		return nil
	})
	require.NoError(t, err)
	rows := summary.Events
	for _, l := range summary.LeftOut {
		rows += l.Rows
	}
	require.Equal(t, summary.Rows, rows, "every row is accounted for")
	slices.Sort(cases)
	return cases, summary
}

const xesLog = `<?xml version="1.0" encoding="UTF-8"?><log xmlns="http://www.xes-standard.org/">
<global scope="event"><string key="concept:name" value="default"/></global>
<trace><event><string key="concept:name" value="pay"/><date key="time:timestamp" value="2024-01-02T11:02:00+01:00"/></event>
<event><string key="concept:name" value="open"><string key="concept:name" value="nested"/></string><date key="time:timestamp" value="2024-01-02T10:01:00Z"/></event>
<string key="concept:name" value="1"/></trace>
<trace><string key="concept:name" value="1"/><event><string key="concept:name" value="open"/><date key="time:timestamp" value="2024-01-02T10:01:30Z"/></event></trace></log>`

func everyFormat(t testing.TB) map[string]string {
	logs := map[string]string{
		"csv":                  "Case ID,Activity,Timestamp\n1,pay,2024-01-02 10:02\nNA,open,2024-01-02 10:01:30\n1,open,2024-01-02 10:01\n",
		"spreadsheet":          "\ufeffExport of today;;\r\n\r\nTIME;Session;Event;Date\r\n9:05;1;open;2.1.2024\r\n;;;\r\n9:05;2;open;2.1.2024\r\n8:00;1;\"pay\";13.1.2024\r\n",
		"no times":             "case\tevent\n1\topen\n2\topen\n1\tpay\n",
		"Macintosh":            "case,event\r1,open\r2,open\r1,pay\r",
		"days and their parts": "case,event,date,time\n1,pay,45324,4.1666666666666664E-2\n1,open,45323,0.5\n2,open,45323,0\n",
		"no cases":             "event,ts\nopen,1700000000\npay,1700001800\nopen,1700003601\n",
		"JSON lines": `{"context":{"session":{"id":1}},"user":{"name":"ann"},"event":{"action":"pay"},"@timestamp":1700000000002}` + "\n\n" +
			`{"event.action":"open","@timestamp":1700000000001,"context":{"session":{"id":"1"}},"tags":[{"event":3}]}` + "\n" +
			`{"context":{"session":{"id":2}},"event":{"action":"\u006fpen"},"@timestamp":1.700000000001e12}`,
		"JSON array": "[\n {\"case\": 1,\n \"event\": \"open\"},\n {\"case\": 2, \"event\": \"open\"}, {\"case\": 1, \"event\": \"pay\"}]",
		"XES":        xesLog,
	}
	book := excelize.NewFile()
	at := time.Date(2024, 1, 2, 10, 0, 0, 0, time.UTC)
	for i, row := range [][]any{{"event", "time"}, {"pay", at.Add(29 * time.Minute)}, {"open", at}, {"open", at.Add(time.Hour)}} {
		require.NoError(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	packed, err := book.WriteToBuffer()
	require.NoError(t, err)
	logs["workbook"] = packed.String()
	return logs
}

func TestEveryFormatGivesTheSameCasesPlainOrGzipped(t *testing.T) {
	for name, text := range everyFormat(t) {
		t.Run(name, func(t *testing.T) {
			var zipped bytes.Buffer
			w := gzip.NewWriter(&zipped)
			fmt.Fprint(w, text)
			require.NoError(t, w.Close())
			for _, text := range []string{text, zipped.String()} {
				cases, summary := casesOf(t, Options{}, text)
				assert.Equal(t, []string{"open", "open,pay"}, cases)
				assert.Empty(t, summary.LeftOut)
			}
		})
	}
}

// The twin is a stable sort in memory. Small blocks make the spool use its file.
func TestEventsAreOrderedByTimeThenPositionWhateverTheOrderOfRows(t *testing.T) {
	type row struct{ owner, event, time int }
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 14 {
		rows, files, owners := make([]row, 1+random.IntN(6000)), []string{"", "", ""}, 1+random.IntN(1<<(trial%14))
		for i := range rows {
			rows[i] = row{random.IntN(owners), random.IntN(9), random.IntN(50)}
			files[i*3/len(rows)] += fmt.Sprintf("%d,e%d,%d\n", rows[i].owner, rows[i].event, 1700000000+rows[i].time)
		}
		c := newCollector(t.Context(), Options{NewestFirst: trial%3 == 0})
		c.events.size = 20 + random.IntN(3000)
		for _, text := range files {
			require.NoError(t, c.read(Stream("log", strings.NewReader("case,event,time\n"+text))))
		}
		log, err := c.finish()
		require.NoError(t, err)
		if c.NewestFirst {
			slices.Reverse(rows)
		}
		slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.time, b.time) })
		byOwner, want := map[int][]string{}, []string{}
		for _, r := range rows {
			byOwner[r.owner] = append(byOwner[r.owner], fmt.Sprint("e", r.event))
		}
		for _, events := range byOwner {
			want = append(want, strings.Join(events, ","))
		}
		slices.Sort(want)
		got, _ := casesIn(t, log)
		require.Equal(t, want, got)
	}
}

func TestALogIsSeenToBeNewestFirstFromWithinItsCases(t *testing.T) {
	_, summary := casesOf(t, Options{}, "case,event,time\n1,b,2\n1,a,1\n2,b,4\n2,a,3\n")
	assert.True(t, summary.Backwards)
	_, summary = casesOf(t, Options{}, "case,event,time\n1,a,9\n2,a,8\n3,a,7\n4,a,5\n4,b,6\n")
	assert.False(t, summary.Backwards)
}

func TestACaseColumnIsSplitOnlyOnRequest(t *testing.T) {
	const text = "case,event,time\n1,a,2024-01-01\n1,b,2024-01-02\n1,c,2024-03-01\n"
	cases, _ := casesOf(t, Options{}, text)
	assert.Equal(t, []string{"a,b,c"}, cases)
	cases, _ = casesOf(t, Options{Gap: 24 * time.Hour}, text)
	assert.Equal(t, []string{"a,b", "c"}, cases)
	cases, _ = casesOf(t, Options{Case: NoColumn}, text)
	assert.Equal(t, []string{"a", "b", "c"}, cases)
}

func TestAnActivityCountsOnceAtItsStart(t *testing.T) {
	cases, summary := casesOf(t, Options{}, "case,activity,lifecycle:transition\n"+
		"1,a,schedule\n1,a,START\n1,b,start\n1,b,complete\n1,a,COMPLETE\n1,c,complete\n1,c,complete\n1,d,start\n2,d,complete\n2,e,\n")
	assert.Equal(t, []string{"a,b,c,c,d", "d,e"}, cases)
	assert.Equal(t, []LeftOut{{Lifecycle, 3, ""}}, summary.LeftOut)
}

func TestUnusableRowsAreCountedWithTheFirstOfThem(t *testing.T) {
	_, summary := casesOf(t, Options{},
		"case,event,time\n1,a,1\n,a,2\n1,,3\n1,a,\n1,a,in 5\n1,a,b,4\ncase,event,time\n,b,5\n", "",
		`{"case":1,"event":"a","time":6}`+"\n"+`{"case":1,"ev`+"\n[]\n")
	assert.Equal(t, []LeftOut{
		{NoCase, 2, "a.log:3"}, {NoEvent, 1, "a.log:4"}, {NoTime, 1, "a.log:5"}, {BadTime, 1, `a.log:6 ("in 5")`},
		{LongRow, 1, "a.log:7"}, {Header, 1, "a.log:8"}, {NotJSON, 2, "c.log:2"},
	}, summary.LeftOut)
}

func TestAnEventTypedInSeveralWaysGetsTheCommonestSpelling(t *testing.T) {
	const text = "case,event\n1,caf\u00e9\n1,cafe\u0301\n1,Pay\n1,pay\n1,pay\n1,pay.\n1,\uff50ay\x00\n1,pay...\n"
	cases, summary := casesOf(t, Options{}, text)
	assert.Equal(t, []string{"caf\u00e9,caf\u00e9,pay,pay,pay,pay,pay,pay..."}, cases)
	assert.Equal(t, []Spelling{{"Pay", "pay", 1}, {"pay.", "pay", 1}, {"\uff50ay\x00", "pay", 1}}, summary.Respelled)
	cases, _ = casesOf(t, Options{KeepSpellings: true}, "case,event\n1,a\n1,A\n")
	assert.Equal(t, []string{"a,A"}, cases)
	cases, _ = casesOf(t, Options{Known: []string{"A", "Pay", "a"}}, "case,event\n1,a\n1,A\n1,PAY\n")
	assert.Equal(t, []string{"a,A,Pay"}, cases, "a model's spellings stay")
}

func TestACaseIsKnownByItsIdAsExportsWriteIt(t *testing.T) {
	cases, summary := casesOf(t, Options{}, "case;event\n1;a\n1.0;b\n1,00;c\n1.10;d\n1.1;e\n10;f\nNULL;g\n-;g\n1.5E+01;h\n")
	assert.Equal(t, []string{"a,b,c", "d", "e", "f", "h"}, cases)
	assert.Equal(t, []LeftOut{{NoCase, 2, "a.log:8"}}, summary.LeftOut)
}

func TestNamesOfEventsKeepNothingOfAPerson(t *testing.T) {
	for event, want := range map[string]string{
		"get /users/bob?token=7": "GET /users/{name}", "PROPFIND /bob": "PROPFIND /{name}", "HTTPS://x.de/users/bob": "/users/{name}",
		"www.x.de/users/bob": "/users/{name}", "x.com:81/bob": "/{name}", "search?q=bob": "search", "?q=bob": "{id}",
		"call +1 (555) 123-4567 now": "call {id} now", "card 4111 1111 1111 1111": "card {id}", "annual plan of ann/ann": "annual plan of {name}/{name}",
		"shop.Cart/Add": "shop.Cart/Add", "Search / browse": "Search / browse", "Delete file": "Delete file", "sale 2024-01-31": "sale 2024-01-31",
	} {
		cases, _ := casesOf(t, Options{}, "user,event\nann,"+event+"\n")
		assert.Equal(t, []string{want}, cases)
	}
	cases, _ := casesOf(t, Options{}, "user,event\ntest,run test\nann,run test\nA,Release A\n")
	assert.Equal(t, []string{"Release A", "run test", "run test"}, cases, "what others do too is nobody's own")
}

func TestMessagesShowNobodysRow(t *testing.T) {
	for _, text := range []string{"ann,login,2024-01-01 10:00\n", "ann@x.org,login\n", "case,event,time\n1,a,ann\n", "case,event,time\n1,a,ann7@x.org\n"} {
		_, err := Read(t.Context(), sourcesOf([]string{text}), Options{})
		require.Error(t, err)
		assert.NotRegexp(t, `\bann`, err.Error())
	}
}

func TestRefusalsNameTheCauseAndTheRemedy(t *testing.T) {
	for _, c := range []struct {
		options    Options
		text, want string
	}{
		{Options{}, "who,what\n1,a\n", `name it with --event; the columns are ["who" "what"]`},
		{Options{Event: "wht"}, "case;what\n1;a\n", `--event names "wht", which is not a column; did you mean "what"?`},
		{Options{}, "event,size\na,1\n", "name one with --case or --time"},
		{Options{Case: "event"}, "event,size\na,1\n", "cannot be both"},
		{Options{}, "case,event\n", "no events"},
		{Options{}, "case,event\n1,5\" screen\n", "a.log:2:4: "},
		{Options{Gap: time.Hour}, "case,event\n1,a\n", "--gap needs times"},
		{Options{}, "case,event,time\n1,a,1.70E+12\n", `most times cannot be read, the first at a.log:2 ("1.70E+12")`},
		{Options{}, "case,event,time\n1,a,01/02/2024\n", `"01/02/2024" at a.log:2 could have the day or the month first, and no other date shows which; say so with --dates`},
		{Options{}, "case,event,time\n1,a,13/02/2024\n1,a,02/13/2024\n", `a.log:2 has the day first, but "02/13/2024" at a.log:3 has the month first`},
		{Options{Dates: MonthFirst}, "case,event,time\n1,a,13/02/2024\n", "use --dates day-first"},
		{Options{}, "case,event,time\n1,a,24-01-31\n1,a,24-02-01\n", "may have the year first"},
		{Options{}, "case,event,date,time\n1,a,2024-01-01,090000\n", `there is also the column "date"`},
		{Options{}, "case,event\n1.23457E+15,a\n", "a.log:2: a spreadsheet has rounded"},
		{Options{}, "1,a,2024-01-01\n", "add a header"},
		{Options{}, "Exported,2024-01-01\nwho,what\n1,a\n", `the columns are ["who" "what"]`},
		{Options{}, "<html></html>", "not XES"},
		{Options{}, xesLog[:400], "the XML is broken"},
		{Options{}, "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x00\x01", "cut short"},
		{Options{}, "just some words\n", "not a log that can be read"},
	} {
		_, err := Read(t.Context(), sourcesOf([]string{c.text}), c.options)
		assert.ErrorContains(t, err, c.want)
	}
}

func FuzzReadAccountsForEveryRowOrRefuses(f *testing.F) {
	for name, text := range everyFormat(f) {
		if name != "workbook" {
			f.Add(text)
		}
	}
	f.Add(accessLine(1, 0, "GET /users/ann/orders/12.json?a=b", "curl") + accessLine(2, 1, "POST http://x/a//%7B/", `a\"b`))
	f.Add("case,url\n1,/a/b/c\n2,/a/{id}/d/\n3,GET /7/x\n")
	f.Fuzz(func(t *testing.T, text string) {
		options := Options{MaxPages: 1 + len(text)%4}
		if len(text)%3 == 0 {
			options.Known = []string{"GET /", "/a/{x}.json", "/a/{rest}", "/}{", "open"}
		}
		if log, err := Read(t.Context(), sourcesOf([]string{text}), options); err == nil {
			casesIn(t, log)
		}
	})
}

func ExampleRead() {
	const text = "session,action,time\n7,pay,2024-05-01 09:05\n7,search,2024-05-01 09:01\n"
	log, _ := Read(context.Background(), []Source{Stream("example", strings.NewReader(text))}, Options{})
	defer log.Close()
	_, _ = log.Each(context.Background(), func(c Case) error {
		fmt.Println(log.Kinds[c.Events[0]].Name, log.Kinds[c.Events[1]].Name, time.Duration(c.Times[1]-c.Times[0]))
		return nil
	})
	// Output: search pay 4m0s
}
