package learn_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/profiles/eventlog"
	"github.com/sojourn/sojourn/profiles/learn"
)

// BenchmarkModel reads a log in time order, with 10,000 cases at once, and chooses the order.
func BenchmarkModel(b *testing.B) {
	const events = 500_000
	for _, format := range []struct{ name, header, row string }{
		{"narrow", "case,activity,time\n", "case-%d,activity %d,%s\n"},
		{"quoted", "case,activity,time\n", `"case-%d","activity %d","%s"` + "\n"},
		{"wide", "case,activity,time" + strings.Repeat(",a,b,c", 10) + ",lifecycle\n", "case-%d,activity %d,%s" + strings.Repeat(",true,,1234.5", 10) + ",complete\n"},
		{"paths", "case,url,time\n", "case-%d,/shop/section%d/items/%[1]d?ref=mail,%[3]s\n"},
		{"json", "", `{"session":{"id":"case-%d"},"event":"activity %d","time":"%s","level":"info"}` + "\n"},
	} {
		b.Run(format.name, func(b *testing.B) {
			text, random, last := []byte(format.header), rand.New(rand.NewPCG(1, 2)), make([]int, 10_000)
			for i := range events {
				c := random.IntN(len(last))
				last[c] = (3*last[c] + random.IntN(5)) % 20
				text = fmt.Appendf(text, format.row, c, last[c], time.UnixMilli(1.7e12+int64(i)*37).UTC().Format("2006-01-02T15:04:05.000Z"))
			}
			for b.Loop() {
				log, err := eventlog.Read(b.Context(), []eventlog.Source{eventlog.Stream("log", bytes.NewReader(text))}, eventlog.Options{})
				require.NoError(b, err)
				_, err = learn.Model(b.Context(), log, learn.Options{})
				require.NoError(b, err)
				require.NoError(b, log.Close())
			}
			b.ReportMetric(float64(b.N)*events/b.Elapsed().Seconds(), "events/s")
		})
	}
}
