package render

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/report"
)

// buildHeader describes the scenario.
func (r *Result) buildHeader(finals []snapshot) (list definitionList) {
	addCommon := func(label string, describe func(snapshot) string) {
		list.addItem(label, getCommonText(finals, "varies with the sweep", describe))
	}
	addCommon("game", func(s snapshot) string { return s.about.Game })
	addCommon("data", func(s snapshot) string { return s.about.Data })
	addCommon("columns", snapshot.describeColumns)
	if len(r.About.Players) > 0 {
		list.addItem("strategies", r.describeStrategies(finals)...)
		list.addItem("play", describePlay(finals))
		addCommon("updates", func(s snapshot) string { return strings.TrimPrefix(s.about.Updates, "simultaneous") })
		addCommon("averaging", func(s snapshot) string {
			return choose(s.about.Averaging == "uniform" || s.about.Averaging == "", "", s.about.Averaging+", for the average mixes")
		})
	} else {
		addCommon("target", func(s snapshot) string { return s.about.Target })
		list.addItem(choose(isUniform(finals, snapshot.getStrategy), "agent", "agents"), r.describeStrategies(finals)...)
		addCommon("opponent", func(s snapshot) string { return s.about.Opponent })
		list.addItem("play", describePlay(finals))
		addCommon("span", snapshot.describeSpan)
		addCommon("security", snapshot.describeSecurityLevel)
	}
	list.addItem("sweep", describeSweep(finals))
	if len(finals) == 1 {
		list.addItem("work", finals[0].describeWork())
	}
	return list
}

// describePlay omits the settings that a sweep varies.
func describePlay(finals []snapshot) string {
	return joinNonEmpty(", ",
		getCommonText(finals, "", func(s snapshot) string { return textio.FormatCount(s.about.Rounds, "round") }),
		getCommonText(finals, "", func(s snapshot) string { return s.about.Play }),
		getCommonText(finals, "", func(s snapshot) string { return fmt.Sprint("seed ", s.about.Seed) }),
		getCommonText(finals, "", func(s snapshot) string {
			return choose(s.about.Replications < 2, "", textio.FormatCount(s.about.Replications, "replication"))
		}))
}

func describeSweep(finals []snapshot) string {
	values := map[string][]string{}
	for _, s := range finals {
		for key, raw := range s.Group[0].Varied {
			if value := report.FormatVariedValue(raw); !slices.Contains(values[key], value) {
				values[key] = append(values[key], value)
			}
		}
	}
	describeKey := func(key string) string { return key + " = " + strings.Join(values[key], ", ") }
	return strings.Join(mapSlice(slices.Sorted(maps.Keys(values)), describeKey), "; ")
}

func (s snapshot) describeSpan() string {
	run := s.Group[0]
	if run.Span == nil {
		return ""
	}
	text := "ρ = " + formatNumber(*run.Span)
	if run.SpanExact != nil && !*run.SpanExact {
		text = "ρ ≤ " + formatNumber(*run.Span) + ", an upper bound"
	}
	return text + choose(s.about.Lifted, ", in the lifted game's units", "")
}

// describeWork gives a run's solve count and time.
func (s snapshot) describeWork() string {
	var solves, timing string
	if count := s.computeMean("solves"); count > 0 {
		solves = textio.FormatCount(int(math.Round(count)), "matrix game") + " solved" + choose(s.countRuns() > 1, " in a run, on average", "")
	}
	if s.hasField("seconds") {
		timing = fmt.Sprintf("%s s of play, %s µs a round", formatNumber(s.computeMean("seconds")), formatNumber(s.computeMean("microseconds_per_round")))
	}
	return joinNonEmpty("; ", solves, timing)
}

// describeStrategies returns a phrase for each strategy whose label omits part of its
// description, and then one that lists the rest; nil if no label does. About.Strategies
// is in run order, which a shard or a sweep may not preserve.
func (r *Result) describeStrategies(finals []snapshot) []string {
	first := listCohorts(finals)[0].finals
	descriptions := first[0].about.Strategies
	switch {
	case len(first) != len(descriptions) && isUniform(finals, snapshot.getStrategy):
		return []string{finals[0].getStrategy()}
	case len(first) == 1 && len(descriptions) == 1:
		return descriptions
	case len(first) != len(descriptions) || r.Shard != nil:
		return nil
	}
	var phrases, completeLabels []string
	for i, description := range descriptions {
		kind, _, _ := strings.Cut(description, ",")
		if label := first[i].getStrategy(); label == description || strings.HasPrefix(label, kind+"(") {
			completeLabels = append(completeLabels, label)
		} else {
			phrases = append(phrases, choose(label == kind, "", label+" is ")+description)
		}
	}
	if phrases == nil || completeLabels == nil {
		return phrases
	}
	return append(phrases, joinWithAnd(completeLabels))
}
