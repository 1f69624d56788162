// Package render writes reports as text, Markdown, CSV, JSON and JUnit XML.
package render

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Format is an output format. It implements pflag.Value.
type Format string

const (
	Table    Format = "table"
	Markdown Format = "markdown"
	CSV      Format = "csv"
	JSON     Format = "json"
)

// ListFormats returns the formats' names.
func ListFormats() []string {
	return []string{string(Table), string(Markdown), string(CSV), string(JSON)}
}

func (f *Format) String() string { return string(*f) }

// Type returns the placeholder for a Format in a command's help.
func (f *Format) Type() string { return "FORMAT" }

// Set parses name, which must be one of ListFormats.
func (f *Format) Set(name string) error {
	if !slices.Contains(ListFormats(), name) {
		return fmt.Errorf("expected one of %s", strings.Join(ListFormats(), ", "))
	}
	*f = Format(name)
	return nil
}

// Report is a *Result, a Decision, a Solution or a Catalog.
type Report interface {
	buildDocument() document
	writeJSON(w io.Writer) error
	// writeCSV writes the header and the rows, and flushes w.
	writeCSV(w *csv.Writer) error
}

// Write writes r to w in the given format.
func Write(w io.Writer, format Format, r Report) error {
	// A bufio.Writer retains its first error for Flush, so the formatters need not check each write.
	out := bufio.NewWriterSize(w, 64<<10)
	switch format {
	case JSON:
		if err := r.writeJSON(out); err != nil {
			return err
		}
	case CSV:
		return r.writeCSV(csv.NewWriter(out))
	default:
		for i, b := range r.buildDocument() {
			if i > 0 {
				out.WriteByte('\n')
			}
			if err := b.write(out, choose[formatter](format == Markdown, markdown{}, terminal{})); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}
