package external

import (
	"encoding/json"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/approachsim/approachsim/pkg/game"
)

// maxPayoffCount limits the numbers in the start's payoffs. A larger table, such as
// the cube of load-balancing on hundreds of machines, is sent as null.
const maxPayoffCount = 10_000_000

// messageEncoder writes the messages that one side of a game reads.
type messageEncoder struct {
	game              *game.Game
	own, other        *game.Space
	isOpponent, mixed bool
	reward            []float64
}

func newMessageEncoder(g *game.Game, opponent, mixed bool) messageEncoder {
	s := messageEncoder{g, &g.Agent, &g.Opponent, opponent, mixed, make([]float64, g.Dim)}
	if opponent {
		s.own, s.other = s.other, s.own
	}
	return s
}

type startMessage struct {
	Type             string          `json:"type"`
	Role             string          `json:"role"`
	Actions          int             `json:"actions"`
	OtherActions     int             `json:"other_actions"`
	Payoffs          json.RawMessage `json:"payoffs"`
	Rounds           int             `json:"rounds"`
	Seed             int32           `json:"seed"`
	Play             string          `json:"play"`
	Utility          []float64       `json:"utility,omitempty"`
	ActionNames      []string        `json:"action_names,omitempty"`
	OtherActionNames []string        `json:"other_action_names,omitempty"`
	Coordinates      []string        `json:"coordinates,omitempty"`
	Box              box             `json:"box,omitzero"`
	OtherBox         box             `json:"other_box,omitzero"`
}

type box struct {
	Min []float64 `json:"min"`
	Max []float64 `json:"max"`
}

func (s *messageEncoder) encodeStart(seat game.Seat) ([]byte, error) {
	m := startMessage{
		Type: "start", Role: "agent", Actions: s.own.Size, OtherActions: s.other.Size,
		Payoffs: encodePayoffs(s.game), Rounds: seat.Rounds, Seed: seat.Seed, Play: "sampled", Utility: s.game.Utility,
		ActionNames: s.own.Names, OtherActionNames: s.other.Names, Coordinates: s.game.Coordinates,
		Box: box{s.own.Low, s.own.High}, OtherBox: box{s.other.Low, s.other.High},
	}
	if s.isOpponent {
		m.Role = "opponent"
	}
	if s.mixed {
		m.Play = "mixed"
	}
	line, err := json.Marshal(m)
	return append(escapeToASCII(line), '\n'), err
}

// escapeToASCII writes each non-ASCII character of a JSON text as \uXXXX, so that a
// program reads the same names whatever its default encoding is.
func escapeToASCII(text []byte) []byte {
	escaped := make([]byte, 0, len(text)+1)
	for _, r := range string(text) {
		if r < utf8.RuneSelf {
			escaped = append(escaped, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}

// encodePayoffs is the table as a scenario has it, with the agent's actions as rows.
func encodePayoffs(g *game.Game) []byte {
	if g.Agent.Size*g.Opponent.Size*g.Dim > maxPayoffCount {
		return nil
	}
	table := []byte{'['}
	for a := range g.Agent.Size {
		table = append(table, '[')
		for b := range g.Opponent.Size {
			table = append(appendNumbers(table, g.GetCell(a, b)), ',')
		}
		table = append(table[:len(table)-1], ']', ',')
	}
	return append(table[:len(table)-1], ']')
}

func (s *messageEncoder) appendPlay(dst []byte, r *game.Round, last []byte) []byte {
	dst = strconv.AppendInt(append(dst, `{"type":"play","round":`...), int64(r.Number), 10)
	dst = append(dst, last...)
	if s.isOpponent {
		dst = appendNumbers(append(dst, `,"agent_mix":`...), r.Mix)
	}
	return append(dst, "}\n"...)
}

// appendLastRound writes a finished round, as a member of the next play.
func (s *messageEncoder) appendLastRound(dst []byte, r *game.Round) []byte {
	own, other := r.Agent, r.Opponent
	if s.isOpponent {
		own, other = other, own
	}
	dst = s.appendMove(append(dst, `,"last":{"`...), s.own, own)
	dst = s.appendMove(append(dst, `,"other_`...), s.other, other)
	for k, origin := range s.game.Origin() {
		s.reward[k] = origin + r.Actual[k]
	}
	return append(appendNumbers(append(dst, `,"reward":`...), s.reward), '}')
}

// appendMove finishes a key that has been opened, and writes its value. The key
// depends on the game alone, so it is the same in every round.
func (s *messageEncoder) appendMove(dst []byte, space *game.Space, move game.Move) []byte {
	if s.mixed || space.IsBox() {
		return appendNumbers(append(dst, `mix":`...), move.Mix)
	}
	return strconv.AppendInt(append(dst, `action":`...), int64(move.Action+1), 10)
}

// appendNumbers writes a list that is not empty.
func appendNumbers(dst []byte, numbers []float64) []byte {
	dst = append(dst, '[')
	for _, x := range numbers {
		dst = append(strconv.AppendFloat(dst, x, 'g', -1, 64), ',')
	}
	return append(dst[:len(dst)-1], ']')
}
