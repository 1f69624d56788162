package report

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"

	"github.com/approachsim/approachsim/internal/jsonformat"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// savedResult is a Result with the key order of a saved file, and its summary.
type savedResult struct {
	FormatVersion int            `json:"format_version"`
	Partial       bool           `json:"partial,omitzero"`
	Shard         *Shard         `json:"shard,omitzero"`
	Scenario      jsontext.Value `json:"scenario"`
	About         scenario.About `json:"about"`
	Runs          []savedRun     `json:"runs"`
	Summary       []groupSummary `json:"summary"`
}

// savedRun shadows fields of engine.Run, to set their order and to make an empty Opponent null.
type savedRun struct {
	Strategy string  `json:"strategy"`
	Opponent *string `json:"opponent"`
	*engine.Run
	Varied      map[string]jsontext.Value `json:"varied"`
	Checkpoints []engine.Checkpoint       `json:"checkpoints"`
}

type groupSummary struct {
	Strategy     string                    `json:"strategy"`
	Varied       map[string]jsontext.Value `json:"varied"`
	Replications int                       `json:"replications"`
	Checkpoints  []checkpointSummary       `json:"checkpoints"`
}

// WriteJSON streams the result to w in the format that Read accepts.
func (r *Result) WriteJSON(w io.Writer) error {
	saved := savedResult{r.FormatVersion, r.Partial, r.Shard, r.Scenario, r.About, make([]savedRun, len(r.Runs)), []groupSummary{}}
	for i := range r.Runs {
		run := &r.Runs[i]
		saved.Runs[i] = savedRun{run.Strategy, nil, &run.Run, run.Varied, run.Checkpoints}
		if run.Opponent != "" {
			saved.Runs[i].Opponent = &run.Opponent
		}
	}
	for _, g := range r.ListGroups() {
		checkpoints := make([]checkpointSummary, g.CountCheckpoints())
		for i := range checkpoints {
			checkpoints[i] = checkpointSummary{g, i}
		}
		saved.Summary = append(saved.Summary, groupSummary{g[0].Strategy, g[0].Varied, len(g), checkpoints})
	}
	return jsonformat.Write(w, &saved)
}

// checkpointSummary computes its statistics as it is encoded, so that only one is in memory.
type checkpointSummary struct {
	runs  Group
	index int
}

func (c checkpointSummary) MarshalJSONTo(encoder *jsontext.Encoder) error {
	err := encoder.WriteToken(jsontext.BeginObject)
	for _, f := range Fields {
		if !f.IsPerCheckpoint || err != nil {
			continue
		}
		if _, isPresent := f.ReadValue(c.runs[0], c.index); isPresent {
			err = cmp.Or(encoder.WriteToken(jsontext.String(f.Name)), json.MarshalEncode(encoder, c.runs.summarizeField(f, c.index)))
		}
	}
	return cmp.Or(err, encoder.WriteToken(jsontext.EndObject))
}
