package render

import (
	"cmp"
	"encoding/csv"
	"encoding/json/jsontext"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"

	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/report"
)

// csvColumn is a field, or one entry of an array field.
type csvColumn struct {
	report.Selector
	name string
}

// writeCSV writes a row for each run and checkpoint.
func (r *Result) writeCSV(w *csv.Writer) error {
	var columns []csvColumn
	for _, f := range report.Fields {
		if shape, isPresent := r.measureShape(f); isPresent {
			columns = append(columns, csvColumn{report.Selector{Field: f}, f.Name}.expandEntries(shape)...)
		}
	}
	varied := map[string]jsontext.Value{}
	for _, run := range r.Runs {
		maps.Copy(varied, run.Varied)
	}
	keys := slices.Sorted(maps.Keys(varied))

	row := mapSlice(columns, func(c csvColumn) string { return c.name })
	for _, key := range keys {
		row = append(row, escapeCSV("varied."+key))
	}
	err := w.Write(row)
	for k := 0; k < len(r.Runs) && err == nil; k++ {
		run := &r.Runs[k]
		for j, key := range keys {
			row[len(columns)+j] = formatVariedCell(run.Varied[key])
		}
		for i := 0; i < len(run.Checkpoints) && err == nil; i++ {
			for j := range columns {
				if i == 0 || columns[j].Field.IsPerCheckpoint {
					row[j] = columns[j].formatCell(run, i)
				}
			}
			err = w.Write(row)
		}
	}
	w.Flush()
	return cmp.Or(err, w.Error())
}

// measureShape returns f's maximum length at each depth of nesting.
func (r *Result) measureShape(f report.Field) (shape []int, isPresent bool) {
	var extendShape func(v reflect.Value, depth int)
	extendShape = func(v reflect.Value, depth int) {
		if v.Kind() != reflect.Slice {
			return
		}
		if depth == len(shape) {
			shape = append(shape, 0)
		}
		shape[depth] = max(shape[depth], v.Len())
		if v.Type().Elem().Kind() == reflect.Float64 {
			return
		}
		for j := range v.Len() {
			extendShape(report.UnwrapValue(v.Index(j)), depth+1)
		}
	}
	for k := range r.Runs {
		for i := range r.Runs[k].Checkpoints {
			value, hasValue := f.ReadValue(&r.Runs[k], i)
			isPresent = isPresent || hasValue
			extendShape(value, 0)
		}
	}
	return shape, isPresent
}

// expandEntries returns a column for each entry, named by its indexes from 1: mix_1, mix_2.
func (c csvColumn) expandEntries(shape []int) (columns []csvColumn) {
	if len(shape) == 0 {
		return []csvColumn{c}
	}
	for j := range shape[0] {
		entry := csvColumn{report.Selector{Field: c.Field, Indexes: append(slices.Clone(c.Indexes), j)}, c.name + "_" + strconv.Itoa(j+1)}
		columns = append(columns, entry.expandEntries(shape[1:])...)
	}
	return columns
}

func (c *csvColumn) formatCell(run *report.Run, i int) string {
	switch value := c.ReadValue(run, i); {
	case value.CanFloat():
		return formatExact(value.Float())
	case value.CanInt():
		return strconv.FormatInt(value.Int(), 10)
	case value.Kind() == reflect.Bool:
		return strconv.FormatBool(value.Bool())
	case value.Kind() == reflect.String:
		return escapeCSV(value.String())
	}
	return ""
}

// appendVectorColumns adds a column for each entry to rows, a header and one row. A nil
// vector has a single empty column.
func appendVectorColumns(rows [][]string, name string, vector []float64) [][]string {
	if vector == nil {
		return [][]string{append(rows[0], name), append(rows[1], "")}
	}
	for i, x := range vector {
		rows[0], rows[1] = append(rows[0], name+"_"+strconv.Itoa(i+1)), append(rows[1], formatExact(x))
	}
	return rows
}

// A spreadsheet whose decimal mark is a comma also starts a cell after a semicolon.
var formulaStartPattern = regexp.MustCompile(`(^|;)([\pZ"]*[-=+@＝＋－＠])`)

// escapeCSV puts an apostrophe before text that a spreadsheet would run as a formula.
func escapeCSV(text string) string {
	return formulaStartPattern.ReplaceAllString(textio.EscapeControls(text), "$1'$2")
}

// formatVariedCell formats a string without quotes, and any other value as JSON. A negative number is not escaped.
func formatVariedCell(raw jsontext.Value) string {
	switch raw.Kind() {
	case '"':
		return escapeCSV(report.FormatVariedValue(raw))
	case '0':
		return string(raw)
	}
	return escapeCSV(string(raw))
}
