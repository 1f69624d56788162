package catalog

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/csvtable"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/opponents"
)

// Dataset is a game's data, as the opponent that replays it.
type Dataset struct {
	opponent              opponents.Opponent
	Source                string
	RowCount, NumberCount int
	isRangeUnknown        bool
}

func (d *Dataset) Describe() string { return d.Source + ", " + textio.FormatCount(d.RowCount, "row") }

var (
	columnType     = config.NewType("heading or position", config.NewScalarSchema(), decodeColumn)
	columnListType = config.NewType("list of headings or positions", config.NewItemOrListSchema(config.NewScalarSchema(), nameListSchema), func(n config.Node) ([]config.Node, error) {
		if n.Shape == config.Scalar {
			n.Value = &config.Value{Origin: n.Origin, Line: n.Line, Shape: config.List, Items: []*config.Value{n.Value}}
		}
		return config.DecodeList(n, "headings or positions", decodeColumn)
	})
	columnsOption = config.Option[[]config.Node]{Name: "columns", Type: columnListType, DefaultDoc: "every numeric column with no other use", Doc: "the columns that are the agent's actions"}
)

const columnsAdvice = `list the columns to use under "columns"`

func decodeColumn(n config.Node) (config.Node, error) {
	if strings.TrimSpace(n.Text) == "" {
		return n, n.NewExpectedError("a column's heading or position")
	}
	return n, nil
}

var (
	sourceOption  = config.Option[string]{Name: "source", Type: config.TextType, DefaultDoc: "the file's name", Doc: "what reports call the data"}
	dataOption    = config.Option[string]{Name: "data", Type: config.NewType("path or CSV text", config.NewScalarSchema(), config.Node.DecodeText), Doc: "a CSV file with a row for each round, or its lines"}
	digestOption  = config.Option[string]{Name: "sha256", Type: config.TextType, Doc: "refuses a file with another digest; a result records it for a large file"}
	excerptOption = config.Option[string]{Name: "excerpt", Type: config.NewType("CSV text", config.NewScalarSchema(), config.Node.DecodeText), Doc: "a result records it for a large file, to plot the game without that file"}
)

// listDataOptions puts a game's own options among those of every game with data.
func listDataOptions(required bool, gameOptions ...config.AnyOption) config.OptionList {
	data := dataOption
	data.Required = required
	return append(gameOptions, sourceOption, data, headerOption, digestOption, excerptOption)
}

// readData reads the columns that a game's options ask for. It records small data
// in the filled scenario, and of a large file its digest and the rows that
// selectExcerptRows returns, from which the same game can be built.
func readData(a *entryArgs, options csvtable.SeriesOptions, selectExcerptRows func(*csvtable.Series) []int) (*csvtable.Series, *Dataset, error) {
	options.Columns, options.Header, options.HeaderAdvice = columnsOption.GetValue(a), getOptionalBool(a, headerOption), csvtable.HeaderAdvice
	if outcome := a.Node.GetChild("outcome"); outcome.IsGiven() {
		options.Outcome = []config.Node{outcome}
	}
	n, source := dataOption.GetNode(a), "inline data"
	if a.Files.ForbidsFiles && excerptOption.IsGiven(a) {
		n = excerptOption.GetNode(a)
		options = options.RenumberColumns()
		options.Header = new(true)
	}
	var series *csvtable.Series
	var digest string
	var err error
	if strings.Contains(n.Text, "\n") {
		series, err = options.ReadSeries(csvtable.NewTable(strings.NewReader(n.Text), n.FormatLocation()), 0)
	} else {
		source = filepath.Base(n.Text)
		series, digest, err = readSeriesFile(options, a.Files, n)
	}
	if err != nil {
		return nil, nil, err
	}
	if expectedDigest := digestOption.GetNode(a); expectedDigest.IsGiven() && digest != "" && !strings.EqualFold(expectedDigest.Text, digest) {
		return nil, nil, expectedDigest.Errorf("%s is not the file that was recorded: its digest is %s; remove this key to use it", n.Value, digest)
	}
	// game.source does not apply to a data file that a flag substitutes.
	if given := sourceOption.GetNode(a); given.IsGiven() && (given.Origin.IsFlag || !n.Origin.IsFlag || digest == "") {
		source = given.Text
	}
	sourceOption.SetValue(a, source)
	numberCount := series.CountRows() * len(series.ColumnIndexes)
	if digest == "" || numberCount <= MaxInlineNumbers {
		rowIndexes := make([]int, series.CountRows())
		for i := range rowIndexes {
			rowIndexes[i] = i
		}
		dataOption.SetValue(a, series.EncodeRows(rowIndexes))
		a.SetEncodedValue("header", nil)
		a.SetEncodedValue("sha256", nil)
		a.SetEncodedValue("excerpt", nil)
		recordColumns(series, a, series.ListEncodedHeadings(), func(c int) int { return c })
	} else {
		a.SetEncodedValue("header", series.HasHeader)
		digestOption.SetValue(a, digest)
		excerptOption.SetValue(a, series.EncodeRows(selectExcerptRows(series)))
		recordColumns(series, a, series.Headings, func(c int) int { return series.ColumnIndexes[c] })
	}
	return series, &Dataset{Source: source, RowCount: series.CountRows(), NumberCount: numberCount}, nil
}

// readSeriesFile also returns the file's SHA-256 digest.
func readSeriesFile(options csvtable.SeriesOptions, f *Files, name config.Node) (*csvtable.Series, string, error) {
	file, err := f.openRelative(name)
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	lineCount, err := countLines(file)
	if err != nil {
		return nil, "", textio.WrapReadError(file.Name(), err)
	}
	hash := sha256.New()
	t, err := openTable(io.TeeReader(file, hash), file.Name())
	if err != nil {
		return nil, "", err
	}
	series, err := options.ReadSeries(t, lineCount)
	return series, hex.EncodeToString(hash.Sum(nil)), err
}

// countLines counts line ends and rewinds the file. For a pipe, which
// can be read only once, and for a compressed file, it gives 0.
func countLines(file *os.File) (lines int, err error) {
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || hasExtension(file.Name(), ".gz") {
		return 0, err
	}
	text := textio.NewDecodingReader(file, csvtable.MaxFileBytes)
	for block := make([]byte, 64<<10); err == nil; {
		var n int
		n, err = text.Read(block)
		lines += bytes.Count(block[:n], []byte("\n"))
	}
	if err == io.EOF {
		_, err = file.Seek(0, io.SeekStart)
	}
	return lines, err
}

// recordColumns writes the columns into the filled scenario, by heading if all headings are valid names.
func recordColumns(series *csvtable.Series, a *entryArgs, headings []string, getColumnIndex func(column int) int) {
	hasValidNames := config.FilterValidNames(headings) != nil
	columns := make([]any, len(headings))
	for c, heading := range headings {
		if columns[c] = heading; !hasValidNames {
			columns[c] = getColumnIndex(c) + 1
		}
	}
	if series.Width > 0 {
		a.SetEncodedValue("columns", columns[:series.Width])
	}
	if series.Outcomes != nil {
		a.SetEncodedValue("outcome", columns[series.Width])
	}
}

// selectSampleRow picks one row, whose outcome is 0 or 1 only if all are.
func selectSampleRow(series *csvtable.Series) []int {
	return []int{max(0, slices.IndexFunc(series.Outcomes, csvtable.IsNonBinary))}
}
