package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
)

// readLayers returns the row of each package in the first table of the architecture page.
func readLayers(repository fs.FS) map[string]int {
	text, _, _ := strings.Cut(string(fixture.Must(fs.ReadFile(repository, "docs/architecture.md"))), "\n## ")
	layers := map[string]int{}
	for row, cell := range regexp.MustCompile("(?m)^\\| `[^|]*").FindAllString(text, -1) {
		for name := range strings.SplitSeq(cell, ",") {
			layers[strings.Trim(name, "|` ")] = row
		}
	}
	return layers
}

func TestImportsPointDown(t *testing.T) {
	repository := os.DirFS("../..")
	layers, foundPackages := readLayers(repository), map[string]bool{}
	err := fs.WalkDir(repository, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		importer := path.Dir(name)
		foundPackages[importer] = true
		importerLayer, isListed := layers[importer]
		if !isListed {
			t.Errorf("%s is not in the table", importer)
		}
		file := fixture.Must(parser.ParseFile(token.NewFileSet(), name, fixture.Must(fs.ReadFile(repository, name)), parser.ImportsOnly))
		for _, spec := range file.Imports {
			imported, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "github.com/approachsim/approachsim/")
			if isOurs && layers[imported] <= importerLayer {
				t.Errorf("%s imports %s, which is not in a lower row", name, imported)
			}
			if imported == "gopkg.in/yaml.v3" && importer != "internal/config" {
				t.Errorf("%s imports yaml.v3, which is archived; only internal/config may", name)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for name := range layers {
		if !foundPackages[name] {
			t.Errorf("the table lists %s, which has no source", name)
		}
	}
}
