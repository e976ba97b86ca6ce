package eventlog

import (
	"errors"
	"slices"

	"github.com/sojourn/sojourn/internal/textin"
)

// readTable reads rows under a header, from separated text or a workbook.
func (c *collector) readTable(format Format, open func(textin.FindHeader) (*textin.Table, error)) error {
	var found columns
	var widest []string // the likeliest header, for the message if none will do
	table, err := open(func(rows [][]string) int {
		for i, row := range rows {
			var err error
			if found, err = c.findColumns(row); err == nil {
				return i
			} else if more := filled(row) - filled(widest); more > 0 || more == 0 && slices.ContainsFunc(widest, isData) && !slices.ContainsFunc(row, isData) {
				widest = slices.Clone(row)
			}
		}
		return -1
	})
	if errors.Is(err, textin.ErrNoHeader) && len(widest) > 1 && slices.ContainsFunc(widest, isData) {
		err = errors.New("no row at the top names a column for the event and one for the case or the time; add a header, such as case,event,time")
	} else if errors.Is(err, textin.ErrNoHeader) && len(widest) > 1 {
		_, err = c.findColumns(widest)
	} else if errors.Is(err, textin.ErrNoHeader) {
		err = errors.New("this is not a log that can be read: a table with a header, JSON lines, XES, or an access log in common or combined format")
	}
	if err != nil {
		return err
	}
	if found, err = c.findColumns(slices.Clone(table.Header.Cells)); err != nil {
		return err
	}
	c.file.Format = format
	c.take(found)
	var e entry
	for row, err := range table.Pick(found.all()...) {
		if err != nil {
			return err
		}
		switch found.fill(&e, &row); {
		case len(row.Cells) > len(found.header) && filled(row.Cells[len(found.header):]) > 0:
			err = c.skip(LongRow, row.Line, "") // A separator in a cell has moved the rest along.
		case e.event == c.file.Event && (e.owner == c.file.Case || e.time == c.file.Time && e.time != ""):
			err = c.skip(Header, row.Line, "")
		default:
			err = c.add(&e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isData reports whether a cell is no column's name. Its row may then be somebody's, and is not to be shown.
func isData(cell string) bool {
	_, _, isTime := new(clock).read(sighting{text: cell})
	return isTime || masked(cell) != cell
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if cell != "" {
			n++
		}
	}
	return n
}
