package catalog

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/csvtable"
	"github.com/approachsim/approachsim/internal/nfg"
	"github.com/approachsim/approachsim/internal/textio"
)

// bufferedTable is a matrix that was recognized by its text. It may have come from
// a pipe, which can be read only once.
type bufferedTable struct {
	fileKey *config.Value // the value of game.file that stands for it
	name    string
	text    []byte
}

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

func isTable(path string) bool {
	return hasExtension(path, ".csv", ".tsv") ||
		hasExtension(path, ".gz") && !hasExtension(path[:len(path)-len(".gz")], ".yaml", ".yml", ".json", ".nfg")
}

// scenarioStartPattern matches the first line of a YAML or JSON file.
var scenarioStartPattern = regexp.MustCompile(`^(---|- |[\[{%?&!]|[^,;]*:(\s|$))`)

// startsAsTable reports whether a file whose extension names no format is a table,
// by its first line that is not blank or a comment.
func startsAsTable(text *bufio.Reader, path string) bool {
	if hasExtension(path, ".yaml", ".yml", ".json") {
		return false
	}
	prefix, _ := text.Peek(text.Size()) // the decoder repeats its error when the text is read
	for line := range bytes.Lines(prefix) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '#' {
			return !scenarioStartPattern.Match(line)
		}
	}
	return false
}

// newPeekableText has a buffer that holds a file's leading comments.
func newPeekableText(r io.Reader) *bufio.Reader {
	return bufio.NewReaderSize(textio.NewDecodingReader(r, config.MaxFileBytes), 64<<10)
}

func (f *Files) bufferTable(fileKey config.Node, name string, r io.Reader) error {
	text, err := io.ReadAll(r)
	if err != nil {
		return textio.WrapReadError(name, err)
	}
	f.table = bufferedTable{fileKey.Value, name, text}
	return nil
}

func readTableFile[T any](f *Files, name config.Node, read func(*csvtable.Table) (T, error)) (result T, err error) {
	if name.Value == f.table.fileKey {
		return read(csvtable.NewTable(bytes.NewReader(f.table.text), f.table.name))
	}
	file, err := f.openRelative(name)
	if err != nil {
		return result, err
	}
	defer file.Close()
	t, err := openTable(file, file.Name())
	if err != nil {
		return result, err
	}
	return read(t)
}

// openTable is NewTable, which decompresses r if path ends in .gz.
func openTable(r io.Reader, path string) (*csvtable.Table, error) {
	if !hasExtension(path, ".gz") {
		return csvtable.NewTable(r, path), nil
	}
	decompressed, err := gzip.NewReader(r)
	if err != nil {
		return nil, textio.WrapReadError(path, err)
	}
	return csvtable.NewTable(decompressed, path), nil
}

// isNFG reports whether the value of a `file` key stands for a Gambit game.
func (f *Files) isNFG(name config.Node) bool {
	return name.Value == f.gambitKey || hasExtension(name.Text, ".nfg")
}

func (f *Files) readNFG(name config.Node) (*nfg.Game, error) {
	if name.Value == f.gambitKey {
		return f.gambit, nil
	}
	file, err := f.openRelative(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return nfg.ReadGame(textio.NewDecodingReader(file, config.MaxFileBytes), file.Name())
}
