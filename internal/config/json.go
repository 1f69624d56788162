package config

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"io"
	"strings"
)

var errNotJSON = errors.New("not strict JSON")

// jsonParser builds a tree that keeps each value's line and each number's source text.
type jsonParser struct {
	decoder *jsontext.Decoder
	text    string // the decoder's input, which scalars share
	origin  *Origin
	line    int32
	// pool holds unused values, allocated in blocks because a matrix has millions.
	pool []Value
}

// parseJSON returns errNotJSON unless text is exactly one JSON value.
func parseJSON(text []byte, origin *Origin) (*Value, error) {
	// keySet reports duplicate names with their lines. An unpaired surrogate becomes U+FFFD.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	p := jsonParser{decoder: decoder, text: string(text), origin: origin, line: 1}
	root, err := p.readValue(nil, 0)
	if err != nil {
		return nil, err
	}
	if _, err := decoder.ReadToken(); err != io.EOF {
		return nil, errNotJSON
	}
	return root, nil
}

// readToken returns the next token and its source text, and advances p.line to it.
func (p *jsonParser) readToken() (jsontext.Token, string, error) {
	start := p.decoder.InputOffset()
	token, err := p.decoder.ReadToken()
	if err != nil {
		return token, "", errNotJSON
	}
	for ; p.text[start] <= ' ' || p.text[start] == ',' || p.text[start] == ':'; start++ {
		if c := p.text[start]; c == '\n' || c == '\r' && p.text[start+1] != '\n' {
			p.line++
		}
	}
	return token, p.text[start:p.decoder.InputOffset()], nil
}

// readValue reads the value under the keys in path, inside depth collections.
// It returns nil at the end of a list or mapping.
func (p *jsonParser) readValue(path []string, depth int) (*Value, error) {
	token, source, err := p.readToken()
	if err != nil || source[0] == ']' || source[0] == '}' {
		return nil, err
	}
	if len(p.pool) == 0 {
		p.pool = make([]Value, min(1+len(p.text)/8, 4096))
	}
	v := &p.pool[0]
	p.pool, v.Origin, v.Line = p.pool[1:], p.origin, p.line
	if depth > MaxNesting {
		return nil, newNestingError(v)
	}
	switch source[0] {
	case '[':
		v.Shape = List
		return v, p.readChildren(v, path, depth+1)
	case '{':
		v.Shape = Mapping
		return v, p.readChildren(v, path, depth+1)
	case '"':
		if source = source[1 : len(source)-1]; strings.Contains(source, `\`) {
			source = token.String()
		}
	case 'n':
		v.Shape = Null
	}
	v.Text = source
	return v, nil
}

// readChildren reads the items of the list or mapping v, and its closing bracket.
func (p *jsonParser) readChildren(v *Value, path []string, depth int) error {
	for seen := (keySet{}); ; {
		child, err := p.readValue(path, depth)
		if child == nil || err != nil {
			return err
		}
		if v.Shape == Mapping {
			if err := seen.addKey(child, path); err != nil {
				return err
			}
			v.Keys = append(v.Keys, child)
			if child, err = p.readValue(append(path, child.Text), depth); err != nil {
				return err
			}
		}
		v.Items = append(v.Items, child)
	}
}
