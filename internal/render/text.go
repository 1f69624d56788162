package render

import (
	"slices"
	"strings"
	"unicode"
)

func joinNonEmpty(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// joinWithAnd returns "a, b and c". words must not be empty.
func joinWithAnd(words []string) string {
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + choose(last > 0, " and ", "") + words[last]
}

// conjugateVerb returns the subjects, followed by the verb form for their number.
func conjugateVerb(subjects []string, singular, plural string) string {
	return joinWithAnd(subjects) + " " + choose(len(subjects) == 1, singular, plural)
}

// capitalize changes only an initial ASCII letter, since ρ must stay ρ.
func capitalize(phrase string) string {
	if phrase == "" || phrase[0] > unicode.MaxASCII {
		return phrase
	}
	return strings.ToUpper(phrase[:1]) + phrase[1:]
}
