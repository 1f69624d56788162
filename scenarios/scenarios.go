// Package scenarios holds the built-in examples. Each is a YAML file in this
// directory that starts with a comment, whose first line is its summary.
package scenarios

import (
	"embed"
	"strings"
)

//go:embed *.yaml
var files embed.FS

// Example is a built-in scenario.
type Example struct {
	Name    string
	Summary string
	Text    string
}

// ListExamples returns the examples, sorted by name.
func ListExamples() []Example {
	// Reading an embedded directory and the files that it lists cannot fail.
	entries, _ := files.ReadDir(".")
	examples := make([]Example, len(entries))
	for i, entry := range entries {
		text, _ := files.ReadFile(entry.Name())
		firstLine, _, _ := strings.Cut(string(text), "\n")
		examples[i] = Example{
			Name:    strings.TrimSuffix(entry.Name(), ".yaml"),
			Summary: strings.TrimSpace(strings.TrimPrefix(firstLine, "#")),
			Text:    string(text),
		}
	}
	return examples
}
