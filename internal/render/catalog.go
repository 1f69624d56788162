package render

import (
	"bufio"
	"encoding/csv"
	"io"
	"strings"

	"github.com/approachsim/approachsim/internal/jsonformat"
	"github.com/approachsim/approachsim/pkg/scenario"
	"github.com/approachsim/approachsim/scenarios"
)

// Catalog reports entries of the registry, each with its options.
type Catalog []scenario.Entry

// PluralizeKind returns the plural of kind's name.
func PluralizeKind(kind scenario.Kind) string {
	return choose(kind == scenario.Strategy, "strategies", string(kind)+"s")
}

func (c Catalog) buildDocument() (d document) {
	for i, entry := range c {
		if i == 0 || entry.Kind != c[i-1].Kind {
			d = append(d, heading(capitalize(PluralizeKind(entry.Kind))))
		}
		list := definitionList{caption: entry.Name + ": " + entry.Summary}
		list.addItem("needs", entry.Needs)
		list.addItem("guarantee", entry.Guarantee)
		for _, option := range entry.Options {
			typeDescription := option.Type
			if option.Required {
				typeDescription += "; required"
			} else if option.Default != "" {
				typeDescription += "; default: " + option.Default
			}
			list.addItem(option.Name, option.Doc+" ("+typeDescription+")")
		}
		d = append(d, list)
	}
	return d
}

func (c Catalog) writeJSON(w io.Writer) error { return jsonformat.Write(w, []scenario.Entry(c)) }

func (c Catalog) writeCSV(w *csv.Writer) error {
	rows := [][]string{{"kind", "name", "summary", "options", "needs", "guarantee"}}
	for _, entry := range c {
		options := strings.Join(mapSlice(entry.Options, func(o scenario.Option) string { return o.Name }), " ")
		rows = append(rows, mapSlice([]string{string(entry.Kind), entry.Name, entry.Summary, options, entry.Needs, entry.Guarantee}, escapeCSV))
	}
	return w.WriteAll(rows)
}

// WriteExamples lists the names and summaries of built-in scenarios for a terminal.
func WriteExamples(w io.Writer, examples []scenarios.Example) error {
	var list definitionList
	for _, example := range examples {
		list.addItem(example.Name, example.Summary)
	}
	out := bufio.NewWriter(w)
	terminal{}.writeDefinitions(out, list)
	return out.Flush()
}
