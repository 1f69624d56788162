package catalog

import (
	"errors"
	"io"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/nfg"
)

// ReadRoot reads the scenario at path, whichever kind of file it is.
func (f *Files) ReadRoot(path string, stdin io.Reader) (*config.Value, error) {
	source, origin := stdin, &config.Origin{Name: "standard input", Dir: "."}
	if path != "-" {
		file, err := f.openFile(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source, origin = file, config.NewFileOrigin(path)
	} else if stdin == nil {
		return nil, errors.New("standard input is not available")
	}
	if isTable(path) {
		return newFileScenario(path), nil
	}
	// A pipe has no file extension. The decoder repeats any error of Peek.
	text := newPeekableText(source)
	if start, _ := text.Peek(64); hasExtension(path, ".nfg") || nfg.StartPattern.Match(start) {
		g, err := nfg.ReadGame(text, origin.Name)
		if err != nil {
			return nil, err
		}
		root := newFileScenario(origin.Name)
		f.gambit, f.gambitKey = g, config.Node{Value: root}.GetChild("game").GetChild("file").Value
		return root.WithKey("name", root.NewSibling(config.Scalar, g.Title)), nil
	}
	if startsAsTable(text, path) {
		root := newFileScenario(origin.Name)
		return root, f.bufferTable(config.Node{Value: root}.GetChild("game").GetChild("file"), origin.Name, text)
	}
	root, err := config.ReadTree(text, origin)
	switch {
	case err != nil:
		return nil, err
	case root.Shape == config.Null:
		return nil, errors.New(origin.Name + ": empty; expected a scenario")
	case root.Shape != config.Mapping:
		return nil, config.Node{Value: root}.NewExpectedError("a scenario: a mapping with the key \"game\"")
	}
	return root, nil
}

// newFileScenario returns the scenario that has only the game in a file.
func newFileScenario(path string) *config.Value {
	empty := &config.Value{Origin: &config.Origin{Name: path, Dir: "."}, Shape: config.Mapping}
	file := empty.NewSibling(config.Scalar, path)
	return empty.WithKey("game", empty.WithKey("file", file))
}
