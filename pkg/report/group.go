package report

import "slices"

// Group is the replications of one strategy at one choice of varied values.
type Group []*Run

// ListGroups returns the groups that statistics are computed from. An unfinished run
// would truncate its group's checkpoints, so it is omitted unless no run finished.
func (r *Result) ListGroups() []Group {
	groups := r.ListAllGroups()
	for i, g := range groups {
		if r.Partial && slices.ContainsFunc(g, r.IsFinished) {
			groups[i] = slices.DeleteFunc(g, func(run *Run) bool { return !r.IsFinished(run) })
		}
	}
	return groups
}

// ListAllGroups groups all the runs, in order of first appearance.
func (r *Result) ListAllGroups() []Group {
	var groups []Group
	indexByKey := map[string]int{}
	for i := range r.Runs {
		run := &r.Runs[i]
		key := run.formatGroupKey()
		if _, isKnown := indexByKey[key]; !isKnown {
			indexByKey[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[indexByKey[key]] = append(groups[indexByKey[key]], run)
	}
	return groups
}

// FormatLabel formats the strategy and the varied values.
func (g Group) FormatLabel() string { return FormatLabel(g[0].Strategy, g[0].Varied) }

// CountCheckpoints counts the checkpoints that every replication reached.
func (g Group) CountCheckpoints() int {
	count := len(g[0].Checkpoints)
	for _, run := range g[1:] {
		count = min(count, len(run.Checkpoints))
		for count > 0 && run.Checkpoints[count-1].Round != g.GetRound(count-1) {
			count--
		}
	}
	return count
}

// GetRound returns the round of the i-th checkpoint.
func (g Group) GetRound(i int) int { return g[0].Checkpoints[i].Round }

// StoppedEarly is why a result is partial: an interrupt, or a run that failed.
const StoppedEarly = "play stopped early"

// DescribeMissingRuns returns the reason that runs or rounds are missing, or "".
func (r *Result) DescribeMissingRuns() string {
	switch {
	case r.Partial:
		return StoppedEarly
	case r.Shard != nil:
		return "this is one shard; join them all with report"
	}
	return ""
}

// IsFinished reports whether run played all its scenario's rounds.
func (r *Result) IsFinished(run *Run) bool { return !r.Partial || r.hasFinalRound(run) }

func (r *Result) hasFinalRound(run *Run) bool {
	return len(run.Checkpoints) > 0 && run.Checkpoints[len(run.Checkpoints)-1].Round == r.GetAbout(run).Rounds
}

// ListPlayedGroups is ListGroups without the runs that reached no checkpoint.
func (r *Result) ListPlayedGroups() (groups []Group) {
	for _, g := range r.ListGroups() {
		if played := slices.DeleteFunc(g, func(run *Run) bool { return len(run.Checkpoints) == 0 }); len(played) > 0 {
			groups = append(groups, played)
		}
	}
	return groups
}
