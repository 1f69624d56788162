package render

import (
	"encoding/csv"
	"io"
	"strconv"

	"github.com/approachsim/approachsim/internal/jsonformat"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// Solution reports the value and optimal mixes of a scenario's game.
type Solution struct {
	game.Solution
	Scenario *scenario.Scenario
}

// maxActionRows is the length above which a mix's table omits actions of probability 0.
const maxActionRows = 12

func (s Solution) buildDocument() document {
	about := s.Scenario.About
	var list definitionList
	list.addItem("game", about.Game)
	list.addItem("direction", formatVector(s.Scenario.Direction, about.Coordinates, "coordinate"))
	isLoss := s.Scenario.Game.InLosses && s.Scenario.Direction == nil
	list.addItem("value", formatPrecise(s.Value)+choose(isLoss, ", a loss, which the agent minimises", ", which the agent maximises"))
	return append(newDocument(about), list,
		buildMoveTable("The agent's optimal", s.AgentMix, about.Actions, about.AgentBox),
		buildMoveTable("The opponent's optimal", s.OpponentMix, about.OpponentActions, about.OpponentBox))
}

// buildMoveTable tabulates a mix, or a point if isBox.
func buildMoveTable(captionPrefix string, move []float64, names []string, isBox bool) table {
	t := newTable(captionPrefix+" "+getMoveNoun(isBox), choose(isBox, []string{"coordinate", "value"}, []string{"action", "probability"})...)
	for i, x := range move {
		if isBox {
			t.addRow("", names[i], formatPrecise(x))
		} else if x > 0 || len(move) <= maxActionRows {
			t.addRow("", names[i], strconv.FormatFloat(x, 'f', 6, 64))
		}
	}
	if omittedCount := len(move) - len(t.rows); omittedCount > 0 {
		t.caption += " (without " + textio.FormatCount(omittedCount, "unplayed action") + ")"
	}
	return t
}

func (s Solution) writeJSON(w io.Writer) error { return jsonformat.Write(w, s.Solution) }

func (s Solution) writeCSV(w *csv.Writer) error {
	rows := appendVectorColumns([][]string{{"value"}, {formatExact(s.Value)}}, "agent_mix", s.AgentMix)
	return w.WriteAll(appendVectorColumns(rows, "opponent_mix", s.OpponentMix))
}
