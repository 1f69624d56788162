// Package scenario turns YAML, JSON, CSV and Gambit files into checked games,
// targets and players. It applies overrides and sweeps, and lists the matches to play.
//
// Every error from Load is an error in the input, and names its location as
// "file:line: key.path: what was expected", or names the flag that caused it.
package scenario

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// Command says which parts of a scenario are going to be used.
type Command int

const (
	Run     Command = iota // plays `agent`, or `strategies`
	Compare                // plays each strategy of `compare`
	Solve                  // needs only the game
	Check                  // needs the game and the target
)

func (c Command) isPlaying() bool { return c == Run || c == Compare }

// Options are the command-line overrides of a scenario. Values are the flags' text
// as typed; an empty one leaves the scenario's own.
type Options struct {
	Command      Command
	Replications string    // --replications
	Rounds       string    // --rounds
	Seed         string    // --seed
	Strategies   []string  // --strategy: a name or a YAML mapping; one at most for Run
	Opponent     string    // --opponent
	Sets         []string  // --set KEY=VALUE, applied in order after the flags above
	Vary         []string  // --vary KEY=[V1,V2], for Compare; repeated ones multiply
	Expect       []string  // --expect, added to the scenario's own
	Commands     []string  // --command NAME=CMD: the command line of each external player
	Direction    string    // --direction, for Solve: weights such as "1,0" or "1/2,-1"
	Stdin        io.Reader // read when the path is "-"
	// PlotRounds, if set, gives the further rounds that a plot needs of each run,
	// from the run's length and the number of runs in all.
	PlotRounds func(rounds, runs int) []int
}

// Scenario is a checked scenario, ready to play. Under Solve and Check it has no
// matches, expectations or players. In a sweep, its fields are the first point's.
type Scenario struct {
	// Many players play Multi, and then Game and Problem are nil.
	Game  *game.Game
	Multi *game.Multi
	// Problem is the game with its target; it is nil under Solve.
	Problem *target.Problem
	// Direction is Options.Direction, with a weight for each coordinate, or nil.
	Direction []float64
	// Expect is tested at the last round of each run, ExpectAlways at every
	// checkpoint, and ExpectMean on the means over replications at the last round.
	// Their syntax is for the caller to check.
	Expect, ExpectAlways, ExpectMean []Expectation
	// Inputs lists every file that was read.
	Inputs []string
	About  About

	setup catalog.GameSetup
	// matches has the first replication of each strategy.
	matches           []engine.Match
	checkpoints       []int
	filledCheckpoints any
	// sizeKey is the key that the error names if the results would be too large.
	sizeKey config.Node
	// series has the matches of every point of a sweep.
	series []series
	filled config.Object
}

// Expectation is an expression and where it was written, such as
// "queues.yaml:12: expect[1]" or "--expect".
type Expectation struct {
	Text     string
	Location string
}

// About describes a scenario to a reader. It holds users' text unescaped.
type About struct {
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
	// Game, Target and Opponent are short phrases, such as "2×2, 2 coordinates".
	Game     string `json:"game"`
	Target   string `json:"target"`
	Opponent string `json:"opponent"`
	// Strategies has a phrase for each strategy that is played, in order.
	Strategies []string `json:"strategies"`
	// These have an entry for each action or coordinate: its name, or else its
	// position from 1.
	Actions         []string `json:"actions"`
	OpponentActions []string `json:"opponent_actions"`
	Coordinates     []string `json:"coordinates"`
	// Kind is the game's type, unless that is matrix, random or strategic-form.
	Kind string `json:"kind,omitempty"`
	// A side with a box has points for mixes, and its "actions" are their coordinates.
	AgentBox    bool `json:"agent_box,omitempty"`
	OpponentBox bool `json:"opponent_box,omitempty"`
	// Data is a phrase such as "rain.csv, 1461 rows".
	Data string `json:"data,omitempty"`
	// For classifiers, Rows has each one's prediction for each of the opponent's actions,
	// and Positive the outcome of that action.
	MaxFalsePositiveRate *float64 `json:"max_false_positive_rate,omitempty"`
	Rows                 []Bits   `json:"rows,omitempty"`
	Positive             Bits     `json:"positive,omitempty"`
	// Levels are the probabilities that a forecast can give.
	Levels []float64 `json:"levels,omitempty"`
	// Outcome and Lifted are the problem's target.Terms.
	Outcome      string `json:"outcome,omitempty"`
	Lifted       bool   `json:"lifted"`
	Rounds       int    `json:"rounds"`
	Seed         uint64 `json:"seed"`
	Play         string `json:"play"` // "sampled" or "mixed"
	Replications int    `json:"replications"`
	// PlotRounds are the checkpoints that are there for plots alone, in order.
	PlotRounds []int `json:"plot_rounds,omitempty"`
	// CommandDigests is Scenario.DigestCommands. Only a shard has it.
	CommandDigests map[string]string `json:"command_digests,omitempty"`
	// Sweep has every point of a sweep, in the order of the runs. The other fields
	// then describe the first.
	Sweep []Point `json:"sweep,omitempty"`
	// The rest describes a scenario of many players. Players and each player's
	// actions are names, or else positions from 1.
	Players       []string   `json:"players,omitempty"`
	PlayerActions [][]string `json:"player_actions,omitempty"`
	Updates       string     `json:"updates,omitempty"`   // "simultaneous" or "alternating"
	Averaging     string     `json:"averaging,omitempty"` // "uniform", "linear" or "quadratic"
	Losses        bool       `json:"losses,omitempty"`
}

// EncodeFilled returns the scenario as JSON, with every default filled in and every
// file inlined, but for a game's large data, which has its path and digest.
// Loading it with the same Command gives the same matches.
func (s *Scenario) EncodeFilled() json.RawMessage { return config.EncodeJSON(s.filled) }

// Kind is the part of a scenario that a registry entry can fill.
type Kind string

const (
	Game     Kind = "game"
	Target   Kind = "target"
	Strategy Kind = "strategy"
	Opponent Kind = "opponent"
)

// Entry describes one type of game, target, strategy or opponent.
type Entry struct {
	Kind      Kind     `json:"kind"`
	Name      string   `json:"name"`
	Summary   string   `json:"summary"`
	Options   []Option `json:"options"`
	Needs     string   `json:"needs,omitempty"`
	Guarantee string   `json:"guarantee,omitempty"`
}

// Option describes one key of an entry.
type Option struct {
	Name     string `json:"name"`
	Type     string `json:"type"`              // such as "number", "mix" or "expected|actual"
	Default  string `json:"default,omitempty"` // a value, or words such as "the last mix"
	Required bool   `json:"required"`
	Doc      string `json:"doc"`
}

// ListEntries lists the registry: games, targets, strategies, then opponents.
func ListEntries() []Entry {
	return slices.Concat(listEntries(Game, catalog.NewGameRegistry()), listEntries(Game, catalog.NewStrategicRegistry()),
		listEntries(Target, catalog.NewTargetRegistry()), listEntries(Strategy, catalog.NewStrategyRegistry()), listEntries(Opponent, catalog.NewOpponentRegistry()))
}

func listEntries[T any](kind Kind, r catalog.Registry[T]) []Entry {
	all := make([]Entry, len(r.Entries))
	for i, e := range r.Entries {
		all[i] = Entry{Kind: kind, Name: e.Name, Summary: e.Summary, Needs: e.Needs, Guarantee: e.Guarantee}
		for _, o := range e.Options.EraseTypes() {
			all[i].Options = append(all[i].Options, Option{o.Name, o.Type.Name, o.Default + o.DefaultDoc, o.Required, o.Doc})
		}
	}
	return all
}
