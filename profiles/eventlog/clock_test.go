package eventlog

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// timesOf reads texts as the times of one log.
func timesOf(given DateOrder, texts ...string) (times []string, err error) {
	c, records, read := clock{given: given}, make([]record, len(texts)), make([]bool, len(texts))
	for i, text := range texts {
		records[i].time, records[i].doubt, read[i] = c.read(sighting{text: text})
	}
	mend, _, err := c.settle()
	for i := 0; i < len(texts) && err == nil; i++ {
		if mend(&records[i]); read[i] {
			times = append(times, time.Unix(0, records[i].time).UTC().Format(time.RFC3339Nano))
		}
	}
	return times, err
}

func TestTimesAreReadAsPackageTimeWritesThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, layout := range []string{
		time.RFC3339Nano, time.DateTime, time.DateOnly, time.RFC1123Z, time.RFC822Z, time.ANSIC, time.RubyDate, "2006/01/02 15:04:05.000", "2006-01-02 15:04:05,000",
		"1/2/2006 15:04", "2/1/2006 3:04:05 PM", "1/2/06 3:04pm", "02.01.2006 15.04.05", "2. 1. 2006 15:04", "02-01-2006", "02/Jan/2006:15:04:05 -0700", "2-Jan-06",
		"January 2, 2006 3:04 PM", "2 Jan 2006, 15:04", "20060102", "20060102150405", "20060102T150405Z0700", "2006-01-02 15:04:05.999999 -0700 MST",
		"2006-01-02 15:04:05-07", "Monday, January 2, 2006", "1/2/2006, 3:04:05\u202fPM", "Mon Jan 02 2006 15:04:05 GMT-0700",
	} {
		var texts, want []string
		for range 200 {
			at := time.Unix(1.7e9+random.Int64N(1e8), random.Int64N(1e9)).In(time.FixedZone("XYT", 3600*(random.IntN(20)-10)))
			for range 2 { // The second has the date of the first.
				at = at.Add(time.Minute)
				parsed, err := time.Parse(layout, at.Format(layout))
				require.NoError(t, err)
				texts, want = append(texts, at.Format(layout)), append(want, parsed.UTC().Format(time.RFC3339Nano))
			}
		}
		got, err := timesOf("", texts...)
		require.NoError(t, err, layout)
		require.True(t, slices.Equal(want, got), layout)
	}
}

func TestNumbersAndNamedZones(t *testing.T) {
	for text, want := range map[string]string{
		"1700000000": "2023-11-14T22:13:20Z", "1700000000.25": "2023-11-14T22:13:20.25Z", "1700000000250": "2023-11-14T22:13:20.25Z",
		"1700000000250000": "2023-11-14T22:13:20.25Z", "1700000000250000001": "2023-11-14T22:13:20.250000001Z", "12": "1970-01-01T00:00:12Z",
		"45292.5": "2024-01-01T12:00:00Z", "45292,378472222": "2024-01-01T09:05:00Z",
		"2024-07-01 12:00 CEST": "2024-07-01T10:00:00Z", "Mon Jul  1 12:00:00 EDT 2024": "2024-07-01T16:00:00Z", "9:05 PM": "1970-01-01T21:05:00Z",
	} {
		got, err := timesOf("", text)
		require.NoError(t, err)
		assert.Equal(t, []string{want}, got, text)
	}
}

func TestWhatIsNoTimeIsNotRead(t *testing.T) {
	got, err := timesOf("", "2024-02-30", "13/13/2024", "2024-01-01 25:00", "0001-01-01", "9999-12-31", "15:41.0", "1.70E+12", "Jan 2 15:04:05", "NA", "-", "#####", "2024-01-01 10:00 x")
	require.NoError(t, err)
	assert.Empty(t, got)
}

func TestALaterDateSettlesTheEarlierOnes(t *testing.T) {
	for settler, want := range map[string]string{"13/2/2024": "2024-02-01T09:05:00Z", "2/13/2024": "2024-01-02T09:05:00Z"} {
		got, err := timesOf("", "1/2/2024 9:05", settler)
		require.NoError(t, err)
		assert.Equal(t, []string{want, "2024-02-13T00:00:00Z"}, got)
	}
	got, err := timesOf(DayFirst, "1/2/2024")
	require.NoError(t, err)
	assert.Equal(t, []string{"2024-02-01T00:00:00Z"}, got)
}

func FuzzClockAgreesWithPackageTime(f *testing.F) {
	for _, seed := range []string{"2024-01-02T03:04:05.678+09:30", "1/2/24 9:05 pm", "Mon Jan 2 15:04:05 2006", "45292.5", "20240102T0304"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, _ := timesOf(DayFirst, text, text)
		if len(got) > 0 {
			require.Equal(t, got[0], got[1])
		}
		if want, err := time.Parse(time.RFC3339, text); err == nil && want.Year() >= firstYear && want.Year() <= lastYear && len(text) < 45 && !strings.Contains(text, "24:") {
			require.NotEmpty(t, got)
			require.Equal(t, want.UTC().Format(time.RFC3339Nano), got[0])
		}
	})
}
