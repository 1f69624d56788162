package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
)

var projectFS = os.DirFS("../..")

type manualPage struct {
	path, prose string
	blocks      []codeBlock
}

// codeBlock is a fenced code block. attributes holds the KEY=VALUE pairs after its language.
type codeBlock struct {
	pagePath, location string
	language, text     string
	attributes         map[string]string
}

var codeBlockPattern = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")

func readPage(name string) manualPage {
	text := strings.ReplaceAll(string(fixture.Must(fs.ReadFile(projectFS, name))), "\r\n", "\n")
	p := manualPage{path: name, prose: codeBlockPattern.ReplaceAllString(text, "")}
	for _, offsets := range codeBlockPattern.FindAllStringSubmatchIndex(text, -1) {
		language, attributeText, _ := strings.Cut(text[offsets[2]:offsets[3]], " ")
		b := codeBlock{name, fmt.Sprintf("%s:%d", name, 1+strings.Count(text[:offsets[0]], "\n")), language, text[offsets[4]:offsets[5]], map[string]string{}}
		for attribute := range strings.FieldsSeq(attributeText) {
			key, value, _ := strings.Cut(attribute, "=")
			b.attributes[key] = value
		}
		p.blocks = append(p.blocks, b)
	}
	return p
}

func readManual(t *testing.T) (pages []manualPage) {
	for _, pattern := range []string{"*.md", "docs/*.md"} {
		names := fixture.Must(fs.Glob(projectFS, pattern))
		if names == nil {
			t.Fatalf("no file matches pattern %q; expected at least one page", pattern)
		}
		for _, name := range names {
			pages = append(pages, readPage(name))
		}
	}
	return pages
}

var (
	linkPattern      = regexp.MustCompile(`\[([^\]]*)\]\(([^)#:]*)#?([^):]*)\)`)
	headingPattern   = regexp.MustCompile(`(?m)^#+ (.*)`)
	nonAnchorPattern = regexp.MustCompile(`[^\pL\pN _-]`)
	testNamePattern  = regexp.MustCompile(`\b(Test|Example)[A-Z_]\w*`)
)

func (p manualPage) hasAnchor(anchor string) bool {
	for _, heading := range headingPattern.FindAllStringSubmatch(p.prose, -1) {
		if strings.ReplaceAll(nonAnchorPattern.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}

func TestManualLinksResolve(t *testing.T) {
	readme := readPage("README.md").prose
	for _, p := range readManual(t) {
		if p.path != "README.md" && !strings.Contains(readme, "("+p.path+")") {
			t.Errorf("the README does not list %s", p.path)
		}
		for _, link := range linkPattern.FindAllStringSubmatch(p.prose, -1) {
			name, anchor, target := testNamePattern.FindString(link[1]), link[3], p.path
			if link[2] != "" {
				target = path.Join(path.Dir(p.path), link[2])
			}
			if _, err := fs.Stat(projectFS, target); err != nil {
				t.Errorf("%s: %s: %v", p.path, link[0], err)
			} else if anchor != "" && !readPage(target).hasAnchor(anchor) {
				t.Errorf("%s: %s: %s has no heading with anchor %q", p.path, link[0], target, anchor)
			} else if name != "" && !strings.Contains(readPage(target).prose, "func "+name+"(") {
				t.Errorf("%s: %s: %s does not declare %s", p.path, link[0], target, name)
			}
		}
	}
}
