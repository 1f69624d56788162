package config

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/approachsim/approachsim/internal/textio"
)

var (
	ErrNotNumber = errors.New("not a number")
	ErrMagnitude = fmt.Errorf("outside the limits of %g to %g on a number's size", 1/MaxMagnitude, MaxMagnitude)
)

// maxExactInteger is the bound up to which float64 represents every integer.
const maxExactInteger = 1 << 53

// maxFloatDigits is the length up to which every integer is a finite float64.
const maxFloatDigits = 308

// ParseNumber parses a decimal, a fraction or inf. It accepts neither octal nor
// hexadecimal, and never returns NaN.
func ParseNumber(text string) (float64, error) {
	numerator, denominator, isFraction := strings.Cut(text, "/")
	if isFraction && max(len(numerator), len(denominator)) > maxFloatDigits && IsInteger(numerator) && IsInteger(denominator) {
		// An exact rational's terms may overflow where its value does not.
		exponent := "e-" + strconv.Itoa(len(strings.TrimLeft(denominator, "+-0")))
		numerator, denominator = numerator+exponent, denominator+exponent
	}
	x, err := ParseDecimal(numerator)
	if err == nil && isFraction {
		var y float64
		if y, err = ParseDecimal(denominator); err == nil && (y == 0 || math.IsInf(x, 0) || math.IsInf(y, 0)) {
			err = ErrNotNumber
		}
		// The quotient of two numbers may overflow or underflow.
		quotient := x / y
		if err == nil && (math.IsInf(quotient, 0) || quotient == 0 && x != 0) {
			err = ErrMagnitude
		}
		x = quotient
	}
	if err == nil && math.Abs(x) > MaxMagnitude && !math.IsInf(x, 0) {
		err = ErrMagnitude
	}
	return x, err
}

// ParseDecimal is ParseNumber without fractions or the MaxMagnitude limit.
func ParseDecimal(text string) (float64, error) {
	text = strings.TrimSpace(text)
	if rest, found := strings.CutPrefix(text, "−"); found { // U+2212 MINUS SIGN
		text = "-" + rest
	}
	digits := strings.TrimLeft(text, "+-")
	switch {
	case strings.EqualFold(digits, ".inf"):
		text = strings.Replace(text, ".", "", 1)
	case len(digits) > 1 && digits[1]|0x20 == 'x':
		return 0, ErrNotNumber
	}
	x, err := strconv.ParseFloat(text, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, ErrMagnitude
	case err != nil || math.IsNaN(x):
		return 0, ErrNotNumber
	case x == 0 && strings.IndexAny(strings.TrimLeft(digits, "0._"), "123456789") == 0:
		return 0, ErrMagnitude // underflow
	}
	return x, nil
}

// IsInteger reports whether text is decimal digits with an optional sign.
func IsInteger(text string) bool {
	digits := strings.TrimPrefix(strings.TrimPrefix(text, "-"), "+")
	return digits != "" && strings.Trim(digits, "0123456789") == ""
}

// DecodeExtendedNumber decodes a number that may be infinite.
func (n Node) DecodeExtendedNumber() (float64, error) {
	x, err := ParseNumber(n.Text)
	switch {
	case err == nil && n.Shape == Scalar:
		return x, nil
	case errors.Is(err, ErrMagnitude):
		return 0, n.Errorf("%s is %w", n.Value, err)
	case strings.Contains(n.Text, ","):
		return 0, n.NewExpectedError("a number with a decimal point and no commas")
	}
	return 0, n.NewExpectedError("a number")
}

func (n Node) DecodeNumber() (float64, error) {
	x, err := n.DecodeExtendedNumber()
	if math.IsInf(x, 0) {
		return 0, n.NewExpectedError("a finite number")
	}
	return x, err
}

// decodeInteger decodes an integer in [low, high], which may be written as 1e6.
func (n Node) decodeInteger(low, high uint64) (uint64, error) {
	i, err := strconv.ParseUint(n.Text, 10, 64)
	if err != nil {
		if before, after, _ := strings.Cut(n.Text, "."); IsPossibleDigitGroup(before, after) {
			return 0, n.Errorf("%s is ambiguous: the point may be decimal or group thousands; write the digits alone", n.Value)
		}
		x, err := n.DecodeNumber()
		if err != nil || x != math.Trunc(x) {
			return 0, n.NewExpectedError("a whole number")
		}
		if x < 0 {
			return 0, n.NewExpectedError(fmt.Sprintf("at least %d", low))
		}
		if x > maxExactInteger && high > maxExactInteger {
			return 0, n.NewExpectedError(fmt.Sprintf("a whole number in full digits, up to %d", high))
		}
		i = uint64(min(x, 1<<62))
	}
	if i < low {
		return 0, n.NewExpectedError(fmt.Sprintf("at least %d", low))
	}
	if i > high {
		return 0, n.Errorf("%s is past the limit of %d", n.Value, high)
	}
	return i, nil
}

func (n Node) DecodePositiveInt(limit int) (int, error) {
	i, err := n.decodeInteger(1, uint64(limit))
	return int(i), err
}

// CheckLength requires a list of length items. Its error reads "a list of <length>
// <itemNoun>s, one for each <indexNoun>".
func (n Node) CheckLength(length int, itemNoun, indexNoun string) error {
	if n.Shape == List && len(n.Items) == length {
		return nil
	}
	err := n.NewExpectedError(fmt.Sprintf("a list of %s, one for each %s", textio.FormatCount(length, itemNoun), indexNoun))
	if itemNoun == "number" && len(n.Items) > length {
		return fmt.Errorf("%w%s", err, CommaAdvice)
	}
	return err
}

// AppendNumbers appends a list of length numbers to dst. If length is 1, a scalar is accepted too.
func (n Node) AppendNumbers(dst []float64, length int, indexNoun string) ([]float64, error) {
	if length == 1 && n.Shape != List {
		x, err := n.DecodeNumber()
		return append(dst, x), err
	}
	if err := n.CheckLength(length, "number", indexNoun); err != nil {
		return nil, err
	}
	for i, item := range n.Items {
		x, err := Node{Value: item}.DecodeNumber()
		if err != nil {
			_, err = n.GetItem(i).DecodeNumber() // builds the path only for the error
			return nil, err
		}
		dst = append(dst, x)
	}
	return dst, nil
}

// DecodeList applies decodeItem to each item of a non-empty list.
func DecodeList[T any](n Node, pluralNoun string, decodeItem func(Node) (T, error)) ([]T, error) {
	if n.Shape != List || len(n.Items) == 0 {
		return nil, n.NewExpectedError("a list of " + pluralNoun)
	}
	items := make([]T, len(n.Items))
	for i := range items {
		var err error
		if items[i], err = decodeItem(n.GetItem(i)); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// IsPossibleDigitGroup reports whether a mark between before and after may be a thousands separator.
func IsPossibleDigitGroup(before, after string) bool {
	before = strings.TrimLeft(before, "+-−")
	return len(after) == 3 && IsInteger(after) && len(before) <= 3 && IsInteger(before) && before[0] != '0'
}
