// Package suggest formats the messages about an unknown name, with a spelling suggestion.
package suggest

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// NewUnknownError returns the error for a word that is not in names.
func NewUnknownError(noun, word string, names []string) error {
	return fmt.Errorf("unknown %s %s%s", noun, QuoteText(word), FormatAdvice(word, names))
}

// QuoteText returns text truncated to maxBytes and quoted, with control codes escaped.
func QuoteText(text string) string {
	const maxBytes = 60
	if len(text) > maxBytes {
		text = strings.ToValidUTF8(text[:maxBytes], "") + "..."
	}
	return strconv.Quote(text)
}

// JoinNames lists the first maxNameCount names.
func JoinNames(names []string) string {
	const maxNameCount = 16
	if len(names) > maxNameCount {
		return strings.Join(names[:maxNameCount], ", ") + ", ..."
	}
	return strings.Join(names, ", ")
}

// FindNearest returns the name that word is probably a misspelling of, or "".
func FindNearest(word string, names []string) string {
	const maxWordBytes = 100 // the edit distance takes quadratic time
	if len(word) > maxWordBytes {
		return ""
	}
	word = strings.ToLower(word)
	length := utf8.RuneCountInString(word)
	nearest, minDistance := "", max(2, length/3)+1
	for _, name := range names {
		lower := strings.ToLower(name)
		distance := levenshtein.ComputeDistance(word, lower)
		if length > 2 && strings.HasPrefix(lower, word) {
			distance = min(distance, 2)
		}
		if distance < minDistance && distance < length {
			nearest, minDistance = name, distance
		}
	}
	return nearest
}

// FormatAdvice returns the suffix of a message about an unknown word: the nearest of names, or
// else a list of them.
func FormatAdvice(word string, names []string) string {
	if name := FindNearest(word, names); name != "" {
		return "; did you mean " + QuoteText(name) + "?"
	}
	return "; expected one of " + JoinNames(names)
}
