package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/export/ci"
	"github.com/sojourn/sojourn/export/page"
	"github.com/sojourn/sojourn/reliability"
)

func (f *resultFlags) addReportFormat(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.format, "format", "", "the format, of -o or else of stdout: `html|json|junit|markdown` (default: by the extension)")
}

// writeReport writes a report in the format with a name, or for "" in that of a file's extension.
func writeReport(ctx context.Context, w io.Writer, report *reliability.Report, format, path string) error {
	switch strings.ToLower(cmp.Or(format, strings.TrimPrefix(filepath.Ext(path), "."))) {
	case "html", "htm":
		return page.Report(context.WithoutCancel(ctx), w, report.SeenFrom(filepath.Dir(path)), layOut) // An interrupted run gets its graph too.
	case "json":
		return writeJSON(w, report)
	case "junit", "xml":
		return ci.JUnit(w, report)
	case "markdown", "md":
		return ci.Markdown(w, report)
	}
	if format != "" {
		return fmt.Errorf("--format is html, json, junit or markdown, not %q", format)
	}
	return fmt.Errorf("a report is .html, .json, .xml (JUnit) or .md, which %s is not", path)
}
