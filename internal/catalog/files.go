package catalog

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/nfg"
	"github.com/approachsim/approachsim/internal/textio"
)

// Files opens the files of one scenario and records their paths.
type Files struct {
	Paths     []string
	openCount int
	// ForbidsFiles makes openFile fail, for the scenario of a saved result.
	ForbidsFiles bool
	// games caches the games built from data, keyed by their options.
	games map[string]Instance[GameSetup]
	// Programs are those that --command names.
	Programs Programs
	table    bufferedTable
	// gambit is a scenario that is a Gambit game alone. It may have come from a pipe,
	// which can be read only once. gambitKey is the value of game.file that stands for it.
	gambit    *nfg.Game
	gambitKey *config.Value
}

// NewFiles returns an empty Files. If forbidsFiles is true, it opens no file.
func NewFiles(forbidsFiles bool) Files {
	return Files{ForbidsFiles: forbidsFiles, games: map[string]Instance[GameSetup]{}}
}

func (f *Files) openFile(path string) (*os.File, error) {
	if f.ForbidsFiles {
		return nil, fmt.Errorf("%s: the scenario of a saved result cannot name a file", path)
	}
	if f.openCount++; f.openCount > maxFiles {
		return nil, fmt.Errorf("%s: past the limit of %d files for a scenario", path, maxFiles)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, textio.WrapReadError(path, err)
	}
	if !slices.Contains(f.Paths, path) {
		f.Paths = append(f.Paths, path)
	}
	return file, nil
}

// openRelative opens the file that n names, relative to where n was written.
func (f *Files) openRelative(n config.Node) (*os.File, error) {
	if n.Shape != config.Scalar || n.Text == "" {
		return nil, n.NewExpectedError("a file's path")
	}
	path := n.Text
	if !filepath.IsAbs(path) {
		path = filepath.Join(n.Origin.Dir, path)
	}
	file, err := f.openFile(path)
	if err != nil {
		return nil, n.Errorf("%w", err)
	}
	return file, nil
}

// ResolveInclude replaces {file: other.yaml} by what that file holds, or by its topKey
// if it is a whole scenario. Keys beside `file` override the file's own.
func (f *Files) ResolveInclude(n config.Node, topKey string, chain ...fs.FileInfo) (config.Node, error) {
	name := n.GetChild("file")
	if !name.IsGiven() || isTable(name.Text) || f.isNFG(name) || name.Value == f.table.fileKey {
		return n, nil
	}
	file, err := f.openRelative(name)
	if err != nil {
		return n, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return n, textio.WrapReadError(file.Name(), err)
	case slices.ContainsFunc(chain, func(earlier fs.FileInfo) bool { return os.SameFile(earlier, info) }):
		return n, name.Errorf("%s includes itself, in a cycle", name.Value)
	case len(chain) == maxIncludes:
		return n, name.Errorf("past the limit of %d nested includes", maxIncludes)
	}
	text := newPeekableText(file)
	if topKey == "game" && startsAsTable(text, name.Text) {
		return n, f.bufferTable(name, file.Name(), text)
	}
	tree, err := config.ReadTree(text, config.NewFileOrigin(file.Name()))
	if err != nil {
		return n, err
	}
	if i := tree.FindKey(topKey); i >= 0 {
		tree = tree.Items[i]
	}
	if tree.ExpandTypeName().Shape != config.Mapping {
		return n, config.Node{Value: tree, Path: n.Path}.NewExpectedError("a mapping that describes the " + topKey)
	}
	inner, err := f.ResolveInclude(config.Node{Value: tree.ExpandTypeName(), Path: n.Path}, topKey, append(chain, info)...)
	if err != nil {
		return n, err
	}
	inner.Value = inner.MergeKeys(n.Value, "file")
	return inner, nil
}
