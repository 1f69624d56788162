package render

import (
	"encoding/csv"
	"io"
	"strings"

	"github.com/approachsim/approachsim/internal/jsonformat"
	"github.com/approachsim/approachsim/pkg/scenario"
	"github.com/approachsim/approachsim/pkg/target"
)

// Decision reports whether a scenario's target is approachable.
type Decision struct {
	target.Decision
	About scenario.About
}

func (d Decision) buildDocument() document {
	var list definitionList
	list.addItem("game", d.About.Game)
	list.addItem("target", d.About.Target)
	list.addItem("verdict", strings.ReplaceAll(string(d.Verdict), "-", " "))
	list.addItem("gap", d.formatGap())
	list.addItem("tolerance", formatNumber(d.Tolerance)+", on a span of "+formatNumber(d.Span))
	blocks := append(newDocument(d.About), list, paragraph(d.describeVerdict()))
	if d.Verdict == target.NotApproachable && d.Witness != nil {
		blocks = append(blocks, buildMoveTable("The witness: the opponent's", d.Witness, d.About.OpponentActions, d.About.OpponentBox))
	}
	return blocks
}

func (d Decision) formatGap() string {
	switch {
	case formatNumber(d.GapLower) == formatNumber(d.GapUpper):
		return formatNumber(d.GapLower)
	case d.GapLower == 0:
		return "at most " + formatUpperBound(d.GapUpper)
	}
	return "from " + formatLowerBound(d.GapLower) + " to " + formatUpperBound(d.GapUpper)
}

func (d Decision) describeVerdict() (text string) {
	switch move, lower := getMoveNoun(d.About.OpponentBox), formatLowerBound(d.GapLower); {
	case d.Verdict == target.NotApproachable:
		text = "The target is not approachable. Against the " + move + " below, the long-run average stays at least " + lower + " away whatever the agent plays."
		if d.GapLower <= d.Tolerance {
			text += " That is a proof, although the distance is within the tolerance."
		}
	case d.Verdict != target.Approachable:
		text = "Neither answer is proved."
	case d.GapUpper > 0:
		text = "The target is approachable within the tolerance: in the long run, the agent can keep the average within " + formatUpperBound(d.GapUpper) + " of it."
		if d.GapLower > 0 {
			text += " It is not approachable exactly: the opponent can keep the average at least " + lower + " away."
		}
	case d.Reason == "":
		text = "The target is approachable. Every " + move + " of the opponent has a response."
	default:
		text = "The target is approachable."
	}
	if d.Reason != "" {
		text += " " + capitalize(strings.TrimSuffix(d.Reason, ".")) + "."
	}
	return text
}

func (d Decision) writeJSON(w io.Writer) error { return jsonformat.Write(w, d.Decision) }

func (d Decision) writeCSV(w *csv.Writer) error {
	return w.WriteAll(appendVectorColumns([][]string{
		{"verdict", "gap_lower", "gap_upper", "span", "tolerance", "reason"},
		{string(d.Verdict), formatExact(d.GapLower), formatExact(d.GapUpper), formatExact(d.Span), formatExact(d.Tolerance), escapeCSV(d.Reason)},
	}, "witness", d.Witness))
}
