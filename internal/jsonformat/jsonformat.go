// Package jsonformat writes indented JSON whose innermost arrays and objects stay on one line.
package jsonformat

import (
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/approachsim/approachsim/internal/textio"
)

// Options are the departures from json/v2's defaults that saved results and traces require.
var Options = json.JoinOptions(
	json.FormatNilSliceAsNull(true), json.Deterministic(true), jsonv1.OmitEmptyWithLegacySemantics(true),
	jsontext.PreserveRawStrings(true), jsontext.EscapeForJS(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// Write streams value to w, followed by a newline.
func Write(w io.Writer, value any, options ...json.Options) error {
	return json.MarshalEncode(jsontext.NewEncoder(&indenter{destination: w}, Options), value, options...)
}

// indenter formats compact JSON. It writes each array or object on one line, and breaks
// that line on finding a non-empty container inside. jsontext.WithIndent has no such
// mode, and joining its lines afterwards takes longer.
type indenter struct {
	destination io.Writer
	output      []byte // not yet written
	depth       int
	// elementOffsets has the start of each element in output, while the current container is on one line.
	elementOffsets                                    []int
	isAfterOpener, isInString, isEscaped, hasNonASCII bool
	scratch                                           []byte
}

func (w *indenter) Write(data []byte) (int, error) {
	out := w.output
	for i := 0; i < len(data); i++ {
		b := data[i]
		if w.isAfterOpener {
			if w.isAfterOpener = false; b == ']' || b == '}' {
				out = append(out, b)
				continue
			}
			out = w.breakLine(out)
			w.depth++
			w.elementOffsets = append(w.elementOffsets, len(out))
		}
		switch {
		case w.isInString:
			start := i
			for i < len(data)-1 && data[i] >= '_' && data[i] <= 'z' && !w.isEscaped { // most of a key
				i++
			}
			b, out = data[i], append(out, data[start:i+1]...)
			w.isInString, w.isEscaped = b != '"' || w.isEscaped, b == '\\' && !w.isEscaped
			w.hasNonASCII = w.hasNonASCII || b > '~'
		case b == ',' && len(w.elementOffsets) == 0:
			out = w.appendNewline(append(out, b))
		case b == ',':
			out = append(out, b, ' ')
			w.elementOffsets = append(w.elementOffsets, len(out))
		case b == ':':
			out = append(out, b, ' ')
		case b == ']' || b == '}':
			if w.depth--; len(w.elementOffsets) == 0 {
				out = w.appendNewline(out)
			}
			out, w.elementOffsets = append(out, b), w.elementOffsets[:0]
		default:
			w.isAfterOpener, w.isInString = b == '[' || b == '{', b == '"'
			for out = append(out, b); i+1 < len(data) && data[i+1]-'0' <= 9 && b-'0' <= 9; i++ { // most of a number
				out = append(out, data[i+1])
			}
		}
	}
	w.output = out
	return len(data), w.flush()
}

// breakLine moves each element of a one-line container to a line of its own.
func (w *indenter) breakLine(out []byte) []byte {
	if len(w.elementOffsets) == 0 {
		return out
	}
	start := w.elementOffsets[0]
	w.scratch, out = append(w.scratch[:0], out[start:]...), out[:start]
	for k, offset := range w.elementOffsets {
		end := len(w.scratch)
		if k+1 < len(w.elementOffsets) {
			end = w.elementOffsets[k+1] - start - len(" ")
		}
		out = append(w.appendNewline(out), w.scratch[offset-start:end]...)
	}
	w.elementOffsets = w.elementOffsets[:0]
	return out
}

func (w *indenter) appendNewline(out []byte) []byte {
	out = append(out, '\n')
	for range w.depth {
		out = append(out, ' ', ' ')
	}
	return out
}

// flush writes the output before the container that may still be broken into lines.
func (w *indenter) flush() error {
	length := len(w.output)
	if len(w.elementOffsets) > 0 {
		length = w.elementOffsets[0]
	} else if w.isInString { // which may end within a rune
		length = 0
	}
	if length == 0 {
		return nil
	}
	text := w.output[:length]
	if w.hasNonASCII {
		text, w.hasNonASCII = escapeControls(text), length < len(w.output)
	}
	_, err := w.destination.Write(text)
	w.output = slices.Delete(w.output, 0, length)
	for k := range w.elementOffsets {
		w.elementOffsets[k] -= length
	}
	return err
}

// escapeControls escapes the control codes that JSON allows raw in a string, since
// JSON too is printed on terminals.
func escapeControls(text []byte) (escaped []byte) {
	for _, r := range string(text) {
		if r > '~' && textio.IsControl(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return escaped
}
