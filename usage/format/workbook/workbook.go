// Package workbook reads a model from a table in a workbook (.xlsx).
package workbook

import (
	"io"

	"github.com/sojourn/sojourn/internal/sheetin"
	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/table"
)

// Sheet is the name of the sheet to read where several have a model's table.
const Sheet = "model"

// Read reads the sheet that has a table as [table.Read] knows them. The name is for messages.
func Read(r io.Reader, name string) (*usage.Model, error) {
	return table.ReadWith(name, func(find textin.FindHeader) (*textin.Table, error) { return sheetin.ReadTable(r, find, Sheet) })
}
