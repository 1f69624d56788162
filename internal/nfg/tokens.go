package nfg

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/suggest"
	"github.com/approachsim/approachsim/internal/textio"
)

// tokenKind is one of the constants below, or the character itself for a brace or a comma.
type tokenKind rune

const (
	endToken    tokenKind = -1
	wordToken   tokenKind = 'w'
	quotedToken tokenKind = '"'
)

// tokenizer splits a Gambit file into tokens, and holds the current one. After the
// first error, which stays in err, kind is endToken.
type tokenizer struct {
	name   string
	source *bufio.Reader
	err    error

	lookahead     rune // the first unconsumed rune, or -1 at the end of the input
	lookaheadLine int

	kind tokenKind
	text []byte
	line int // at the end of the file, that of the last token
}

func newTokenizer(r io.Reader, name string) *tokenizer {
	t := &tokenizer{name: name, source: bufio.NewReaderSize(r, 64<<10), lookahead: ' ', lookaheadLine: 1, line: 1}
	t.readToken()
	return t
}

func (t *tokenizer) readRune() {
	r, _, err := t.source.ReadRune()
	if t.lookahead == '\n' || t.lookahead == '\r' && r != '\n' {
		t.lookaheadLine++
	}
	if t.lookahead = r; err != nil {
		t.lookahead = -1
		if err != io.EOF && t.err == nil {
			t.err = textio.WrapReadError(t.name, err)
		}
	}
}

func (t *tokenizer) appendRune() {
	t.text = utf8.AppendRune(t.text, t.lookahead)
	if t.readRune(); len(t.text) > config.MaxRowBytes {
		t.reportErrorf("a word or a quoted text is past the limit of %d MiB", config.MaxRowBytes>>20)
		t.lookahead = -1
	}
}

func isDelimiter(r rune) bool {
	return r < 0 || r == '{' || r == '}' || r == ',' || r == '"' || unicode.IsSpace(r)
}

func (t *tokenizer) readToken() {
	for unicode.IsSpace(t.lookahead) {
		t.readRune()
	}
	if t.lookahead < 0 || t.err != nil {
		t.kind = endToken
		return
	}
	t.kind, t.text, t.line = tokenKind(t.lookahead), t.text[:0], t.lookaheadLine
	switch t.lookahead {
	case '{', '}', ',':
		t.appendRune()
	case '"':
		t.readQuotedText()
	default:
		for t.kind = wordToken; !isDelimiter(t.lookahead); {
			t.appendRune()
		}
	}
}

func (t *tokenizer) readQuotedText() {
	for t.readRune(); t.lookahead != '"'; t.appendRune() {
		if t.lookahead == '\\' {
			if t.readRune(); t.lookahead != '"' && t.lookahead != '\\' {
				t.text = append(t.text, '\\')
			}
		}
		if t.lookahead < 0 {
			t.reportErrorf("this quote is never closed")
			return
		}
	}
	t.readRune()
}

func (t *tokenizer) reportErrorf(format string, args ...any) {
	if t.kind = endToken; t.err == nil {
		t.err = fmt.Errorf("%s:%d: %w", t.name, t.line, fmt.Errorf(format, args...))
	}
}

func (t *tokenizer) reportExpected(description string) {
	found := suggest.QuoteText(string(t.text))
	switch t.kind {
	case endToken:
		found = "the end of the file"
	case quotedToken:
		found = "the quoted text " + found
	case ',':
		found = "a comma; separate entries by spaces, and write one and a half as 1.5"
	}
	t.reportErrorf("expected %s, found %s", description, found)
}

// skipToken consumes the current token if it has this kind, and reports whether it did.
func (t *tokenizer) skipToken(kind tokenKind) bool {
	found := t.kind == kind
	if found {
		t.readToken()
	}
	return found
}

// requireToken consumes a token that must have this kind, and returns its text.
func (t *tokenizer) requireToken(kind tokenKind, description string) string {
	text := string(t.text)
	if !t.skipToken(kind) {
		t.reportExpected(description)
	}
	return text
}

func (t *tokenizer) readPayoff() float64 {
	x, err := config.ParseNumber(string(t.text))
	switch {
	case t.kind == wordToken && errors.Is(err, config.ErrMagnitude):
		t.reportErrorf("%s is %w", suggest.QuoteText(string(t.text)), err)
	case t.kind != wordToken || err != nil || math.IsInf(x, 0):
		t.reportExpected("a payoff")
	}
	t.readToken()
	return x
}
