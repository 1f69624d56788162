package config

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

var parserMessagePattern = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

func newSyntaxError(origin *Origin, text []byte, err error) error {
	groups := parserMessagePattern.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(groups[1]) // 0 if the message has no line
	cause := groups[2]
	if strings.HasPrefix(cause, "exceeded max depth") {
		return newNestingError(&Value{Origin: origin, Line: int32(line)})
	}
	if pasteLine, advice := findPasteError(text); advice != "" {
		line, cause = pasteLine, cause+" ("+advice+")"
	} else if cause == "did not find expected node content" {
		line++ // the parser counts from 0 here
	} else if match := collectionErrorPattern.FindStringSubmatch(cause); match != nil {
		line, cause = locateCollectionError(text, err.Error(), line+1, cause, match[1] != "")
	}
	return fmt.Errorf("%s: not valid YAML or JSON: %s", origin.formatLocation(int32(line)), cause)
}

// collectionErrorPattern matches the errors for which yaml.v3 gives the line, from 0, at which the
// enclosing collection starts. Its group is set for a collection in brackets.
var collectionErrorPattern = regexp.MustCompile(`^did not find expected (?:(',' or)|key|'-' indicator|<document start>)`)

// maxBisectedBytes limits the files that locateCollectionError parses up to 20 more times.
const maxBisectedBytes = 1 << 20

// locateCollectionError bisects for the first line with which the text gives the same message.
func locateCollectionError(text []byte, message string, startLine int, cause string, inBrackets bool) (line int, explainedCause string) {
	if len(text) > maxBisectedBytes {
		return startLine, cause + ", on this line or a later one"
	}
	// Inside brackets a valid prefix would fail in the same way at its end. After commas it fails differently.
	suffix := ""
	if inBrackets {
		suffix = "\n,,,"
	}
	lines := slices.Collect(bytes.Lines(text))
	line = 1 + sort.Search(len(lines)-1, func(i int) bool {
		decoder := yaml.NewDecoder(bytes.NewReader(append(bytes.Join(lines[:i+1], nil), suffix...)))
		for {
			if err := decoder.Decode(new(yaml.Node)); err != nil {
				return err.Error() == message
			}
		}
	})
	switch {
	case !inBrackets:
		cause += "; check this line's indentation, and quote text that contains quotes or brackets"
	case startLine < line:
		cause += " for the bracket that opens on line " + strconv.Itoa(startLine)
	}
	return line, cause
}

// position is a line and a column in characters, both from 1, as in a yaml.Node.
type position struct{ line, column int }

// bareTagPattern matches the tag "!", with any anchor before it.
var bareTagPattern = regexp.MustCompile(`(?:&[\w-]+\s+)?!(?:<!>)?(?:\s|$)`)

// findBareTags returns the positions at which a node with the tag "!" may start. yaml.v3 drops
// that tag, which would negate the expectation "! (x > 0)".
func findBareTags(text []byte) map[position]bool {
	if !bytes.Contains(text, []byte("!")) {
		return nil
	}
	positions, current, offset := map[position]bool{}, position{1, 1}, 0
	for _, match := range bareTagPattern.FindAllIndex(text, -1) {
		for i, r := range string(text[offset:match[0]]) {
			current.column++
			if strings.ContainsRune("\n\u0085\u2028\u2029", r) || r == '\r' && text[offset+i+1] != '\n' {
				current = position{current.line + 1, 1}
			}
		}
		positions[current], offset = true, match[0]
	}
	return positions
}

// findPasteError returns the first line with a copy-and-paste artifact, which the parser's messages do not identify.
func findPasteError(text []byte) (line int, advice string) {
	isFlow := bytes.HasPrefix(bytes.TrimSpace(text), []byte("{"))
	for lineText := range bytes.Lines(text) {
		line++
		switch trimmed := string(bytes.TrimLeft(lineText, " ")); {
		case strings.HasPrefix(trimmed, "```"):
			return line, "remove the Markdown fence"
		case strings.HasPrefix(trimmed, "//"):
			return line, "a comment starts with #, not //"
		case strings.HasPrefix(trimmed, "\t") && !isFlow:
			return line, "indent with spaces, not tabs"
		case strings.HasPrefix(trimmed, noBreakSpace), strings.Contains(trimmed, ":"+noBreakSpace):
			return line, noBreakSpaceAdvice
		}
	}
	return 0, ""
}

// findDecimalComma returns the first "1,5" of a list that is spaced like [1,5, 2,5], or "".
// Payoffs have no independently known dimensions, so only the spacing reveals the error.
func findDecimalComma(items []*yaml.Node) (pair string) {
	hasSpacedPair, wasAdjacent := false, false
	for i := 1; i < len(items); i++ {
		previous, current := items[i-1], items[i]
		if !IsInteger(previous.Value) || !IsInteger(current.Value) {
			return ""
		}
		isAdjacent := current.Line == previous.Line && current.Column == previous.Column+len(previous.Value)+1
		switch {
		case !isAdjacent:
			hasSpacedPair = hasSpacedPair || current.Line == previous.Line
		case wasAdjacent || current.Value[0] < '0':
			return ""
		case pair == "":
			pair = previous.Value + "," + current.Value
		}
		wasAdjacent = isAdjacent
	}
	if !hasSpacedPair {
		return ""
	}
	return pair
}
