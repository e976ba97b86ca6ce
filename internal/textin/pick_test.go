package textin

import (
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzPickGivesWhatRowsGives(f *testing.F) {
	for _, seed := range []string{
		"1,2,3\n4,5,6", "\"1\",\"\",\" 3 \"\r\n\r\n,,\n , ,\n,x,\n1\n1,2,3,4\n", "\"a\nb\",2,\"c\r\nd\"\n7,8,9\n\"a,b\",\"c\"\"d\",e\n1,2,3\n",
		"1,2,3\n1, \"2\",3\n5\" screen,2,3\n", strings.Repeat("a long enough cell,é,\"x\"\n\"1\n\",2,3\n", 2000),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		read := func(rows func(*Table) iter.Seq2[Row, error]) (all []string) {
			table, err := ReadTable(strings.NewReader("a,b,c\n"+text), func([][]string) int { return 0 })
			require.NoError(t, err)
			for row, err := range rows(table) {
				all = append(all, fmt.Sprintf("%d %q %q %q %v", row.Line, row.Cell(0), row.Cell(2), row.Cell(3), err))
			}
			return all
		}
		require.Equal(t, read(func(t *Table) iter.Seq2[Row, error] { return t.Rows }), read(func(t *Table) iter.Seq2[Row, error] { return t.Pick(2, -1, 0) }))
	})
}
