// Package nfg reads Gambit's strategic-form (.nfg) files, in payoff or outcome form.
package nfg

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/suggest"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/game"
)

// magic is the first token of a strategic-form file.
const magic = "NFG"

// StartPattern matches the first bytes of a strategic-form file.
var StartPattern = regexp.MustCompile(`^\s*` + magic + `\s+\d`)

// Game is the content of a file. A list of labels is nil if config.FilterValidNames rejects it.
type Game struct {
	Title        string
	PlayerNames  []string
	ActionNames  [][]string
	ActionCounts []int     // each player's action count
	Payoffs      []float64 // in the order of game.NewMulti
}

// ReadGame parses UTF-8 text: a header, and then either the payoffs, or the outcomes
// and each joint action's outcome number. Errors start with name.
func ReadGame(r io.Reader, name string) (*Game, error) {
	t, g := newTokenizer(r, name), &Game{}
	if g.readHeader(t); t.err != nil {
		return nil, t.err
	}
	playerCount := len(g.ActionCounts)
	if t.skipToken('{') {
		outcomes := readOutcomes(t, playerCount)
		g.readPayoffs(t, "outcome number", 1, func(cell []float64) {
			outcomeCount := len(outcomes)/playerCount - 1
			i, err := strconv.Atoi(string(t.text))
			switch {
			case t.kind != wordToken || !config.IsInteger(string(t.text)):
				t.reportExpected("an outcome's number")
			case err != nil || i < 0 || i > outcomeCount:
				t.reportErrorf("outcome %s is out of range: the file lists %s, and 0 is the null outcome", suggest.QuoteText(string(t.text)), textio.FormatCount(outcomeCount, "outcome"))
			default:
				copy(cell, outcomes[i*playerCount:])
				t.readToken()
			}
		})
	} else {
		g.readPayoffs(t, "payoff", playerCount, func(entry []float64) { entry[0] = t.readPayoff() })
	}
	return g, t.err
}

func (g *Game) readHeader(t *tokenizer) {
	for _, choices := range [][]string{{magic}, {"1"}, {"R", "D"}} {
		if t.kind != wordToken || !slices.Contains(choices, strings.ToUpper(string(t.text))) {
			t.reportExpected(`a Gambit strategic-form game, which starts "NFG 1 R" or "NFG 1 D"`)
		}
		t.readToken()
	}
	g.Title = t.requireToken(quotedToken, "a title in straight quotes")
	players := readLabels(t, "player", game.MaxPlayers)
	g.PlayerNames = config.FilterValidNames(players)

	t.requireToken('{', `"{" before the actions`)
	for hasLabels := t.kind == '{'; len(g.ActionCounts) < len(players) && t.err == nil; {
		var labels []string
		if hasLabels {
			labels = readLabels(t, "action", game.MaxPlayerActions)
			g.ActionCounts = append(g.ActionCounts, len(labels))
		} else {
			g.ActionCounts = append(g.ActionCounts, readActionCount(t, len(g.ActionCounts)+1))
		}
		g.ActionNames = append(g.ActionNames, config.FilterValidNames(labels))
	}
	if t.err != nil {
		return
	}
	if err := CheckSize(g.ActionCounts); err != nil {
		t.reportErrorf("%w", err)
	}
	t.requireToken('}', `"}" after the actions of `+textio.FormatCount(len(players), "player"))
	t.skipToken(quotedToken) // a comment
}

func readActionCount(t *tokenizer, player int) int {
	size, err := strconv.Atoi(string(t.text))
	if t.kind == wordToken && err != nil && size > 0 {
		t.reportErrorf("player %d has %s actions; the limit is %d", player, suggest.QuoteText(string(t.text)), game.MaxPlayerActions)
	} else if t.kind != wordToken || size < 1 {
		t.reportExpected("player " + strconv.Itoa(player) + "'s number of actions, at least 1")
	}
	t.readToken()
	return size
}

// readLabels reads one or more quoted labels between braces.
func readLabels(t *tokenizer, noun string, limit int) (labels []string) {
	t.requireToken('{', `"{" before a list of `+noun+"s")
	description := "a label in straight quotes for each " + noun
	for t.err == nil && (labels == nil || !t.skipToken('}')) {
		if len(labels) == limit {
			t.reportErrorf("past the limit of %s", textio.FormatCount(limit, noun))
		}
		labels = append(labels, strings.TrimSpace(t.requireToken(quotedToken, description)))
	}
	return labels
}

// readOutcomes returns the payoffs of outcome 0, which are zero, and then those of the listed outcomes.
func readOutcomes(t *tokenizer, playerCount int) []float64 {
	payoffs := make([]float64, playerCount)
	for t.skipToken('{') {
		start := len(payoffs)
		if start > config.MaxPayoffCount {
			t.reportErrorf("the outcomes are past the limit of %d numbers for a game", config.MaxPayoffCount)
		}
		t.requireToken(quotedToken, "an outcome's name in straight quotes")
		for t.kind == wordToken && len(payoffs) < start+playerCount {
			payoffs = append(payoffs, t.readPayoff())
			t.skipToken(',')
		}
		if payoffCount := len(payoffs) - start; payoffCount < playerCount && t.kind == '}' {
			t.reportErrorf("too few numbers: this outcome has %s, for %s", textio.FormatCount(payoffCount, "payoff"), textio.FormatCount(playerCount, "player"))
		} else if t.kind == wordToken {
			t.reportErrorf("too many numbers: this outcome has more than %s, one for each player%s", textio.FormatCount(playerCount, "payoff"), config.CommaAdvice)
		}
		t.requireToken('}', `a payoff for each player, and then "}"`)
	}
	t.requireToken('}', `an outcome in braces, or "}" after the last`)
	return payoffs
}

// readPayoffs calls readEntry tokensPerCell times for each joint action, with the part of
// g.Payoffs that the token fills.
func (g *Game) readPayoffs(t *tokenizer, noun string, tokensPerCell int, readEntry func([]float64)) {
	playerCount, cellCount := len(g.ActionCounts), countJointActions(g.ActionCounts)
	g.Payoffs = make([]float64, cellCount*playerCount)
	expectedCount, entryLength := cellCount*tokensPerCell, playerCount/tokensPerCell
	for fileIndex := 0; fileIndex < cellCount && t.err == nil; fileIndex++ {
		// Player 1's action varies fastest in the file, and the last player's in g.Payoffs.
		tensorIndex, quotient := 0, fileIndex
		for _, size := range g.ActionCounts {
			tensorIndex, quotient = tensorIndex*size+quotient%size, quotient/size
		}
		for i := range tokensPerCell {
			if t.kind == endToken {
				t.reportErrorf("too few numbers: the file ends after %s, and a %s game needs %d", textio.FormatCount(fileIndex*tokensPerCell+i, noun), FormatSizes(g.ActionCounts), expectedCount)
			}
			readEntry(g.Payoffs[tensorIndex*playerCount+i:][:entryLength])
		}
	}
	if _, err := config.ParseNumber(string(t.text)); t.kind == wordToken && !errors.Is(err, config.ErrNotNumber) {
		t.reportErrorf("too many numbers: a %s game needs %s, and %s comes after them", FormatSizes(g.ActionCounts), textio.FormatCount(expectedCount, noun), suggest.QuoteText(string(t.text)))
	} else if t.kind != endToken {
		t.reportExpected("the end of the file")
	}
}
