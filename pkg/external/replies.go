package external

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/pkg/game"
)

var (
	errInvalidReply = errors.New(`expected one JSON object a line, with "mix" or "action"; other output belongs on standard error`)
	errInvalidMix   = errors.New("a mix must be a list of numbers")
)

// replyParser reads a program's lines as moves.
type replyParser struct {
	space *game.Space
	mix   []float64
}

func newReplyParser(space *game.Space) replyParser {
	return replyParser{space, make([]float64, 0, space.Size)}
}

// getMaxLineBytes returns the limit on a line, in bytes.
func (a *replyParser) getMaxLineBytes() int { return 1<<20 + 64*a.space.Size }

// parseReply takes a line with no space around it. A mix is valid until the next call.
func (a *replyParser) parseReply(line []byte) (game.Move, error) {
	mix, action := findMembers(line)
	switch {
	case mix != nil && action != nil:
		return game.Move{}, errors.New(`expected "mix" or "action", but not both`)
	case mix != nil:
		return a.parseMix(mix)
	case action != nil:
		return a.parseAction(action)
	}
	return game.Move{}, errInvalidReply
}

// findMembers returns the JSON text of an object's mix and action; nil if absent.
func findMembers(line []byte) (mix, action []byte) {
	// Nearly every answer has one member, and needs no decoder.
	if key, value, ok := bytes.Cut(line, []byte(":")); ok && line[0] == '{' && bytes.IndexByte(value, ':') < 0 && json.Valid(line) {
		value = bytes.TrimSpace(value[:len(value)-1])
		switch string(bytes.TrimSpace(key[1:])) {
		case `"mix"`:
			return value, nil
		case `"action"`:
			return nil, value
		}
	}
	var object struct{ Mix, Action *json.RawMessage }
	if json.Unmarshal(line, &object) != nil {
		return nil, nil
	}
	if object.Mix != nil {
		mix = *object.Mix
	}
	if object.Action != nil {
		action = *object.Action
	}
	return mix, action
}

func (a *replyParser) parseMix(list []byte) (game.Move, error) {
	if list[0] != '[' {
		return game.Move{}, errInvalidMix
	}
	a.mix = a.mix[:0]
	for rest := bytes.TrimSpace(list[1 : len(list)-1]); len(rest) > 0; {
		var number []byte
		number, rest, _ = bytes.Cut(rest, []byte(","))
		weight, err := strconv.ParseFloat(string(bytes.TrimSpace(number)), 64)
		if err != nil {
			return game.Move{}, errInvalidMix
		}
		a.mix = append(a.mix, weight)
	}
	if err := a.space.ValidateMix(a.mix); err != nil {
		return game.Move{}, err
	}
	// ValidateMix accepts weights that were rounded for printing.
	const weightRounding = 1e-15
	if sum := floats.Sum(a.mix); !a.space.IsBox() && math.Abs(sum-1) > weightRounding*float64(len(a.mix)) {
		floats.Scale(1/sum, a.mix)
	}
	return game.Mixed(a.mix), nil
}

func (a *replyParser) parseAction(value []byte) (game.Move, error) {
	if a.space.IsBox() {
		return game.Move{}, errors.New(`its actions are a box, so it must give a point, as "mix"`)
	}
	position, _ := strconv.ParseFloat(string(value), 64)
	if value[0] == '"' {
		var name string
		if json.Unmarshal(value, &name) == nil {
			position = float64(slices.Index(a.space.Names, name) + 1)
		}
	}
	if position < 1 || position > float64(a.space.Size) || position != math.Trunc(position) {
		var names string
		if a.space.Names != nil {
			names = ", or an action's name"
		}
		return game.Move{}, fmt.Errorf("an action must be a whole number from 1 to %d%s", a.space.Size, names)
	}
	return a.space.Pure(int(position) - 1), nil
}
