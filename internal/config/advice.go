package config

import (
	"strings"

	"github.com/approachsim/approachsim/internal/suggest"
)

// Suffixes of error messages.
const (
	CommaAdvice        = " (a comma separates entries: write one and a half as 1.5)"
	noBreakSpace       = "\u00a0"
	noBreakSpaceAdvice = "replace the no-break spaces by plain ones"
)

func formatKeyAdvice(key string, knownKeys []string) string {
	if IsInteger(key) {
		return CommaAdvice
	}
	if strings.Contains(key, noBreakSpace) {
		return "; " + noBreakSpaceAdvice
	}
	if name, _, found := strings.Cut(key, ":"); found {
		return "; put a space after " + suggest.QuoteText(name+":")
	}
	return suggest.FormatAdvice(key, knownKeys)
}
