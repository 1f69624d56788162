package scenario

import "errors"

// Bits is a list of truth values that JSON holds as text, such as "0110".
type Bits []bool

// MarshalText writes a digit for each value.
func (b Bits) MarshalText() ([]byte, error) {
	text := make([]byte, len(b))
	for i, set := range b {
		if text[i] = '0'; set {
			text[i] = '1'
		}
	}
	return text, nil
}

// UnmarshalText reads what MarshalText writes.
func (b *Bits) UnmarshalText(text []byte) error {
	*b = make(Bits, len(text))
	for i, digit := range text {
		if digit != '0' && digit != '1' {
			return errors.New("expected only the digits 0 and 1")
		}
		(*b)[i] = digit == '1'
	}
	return nil
}
