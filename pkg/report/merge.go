package report

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// NamedResult is a result that Read returned, with the name of its file.
type NamedResult struct {
	*Result
	Name string
}

// Merge combines one or more saved results, in any order, into the result that a single
// command would have produced. A partial result must be the only element of parts.
func Merge(parts []NamedResult) (*Result, error) {
	first := parts[0]
	if len(parts) == 1 && (first.Shard == nil || first.Partial) {
		return first.Result, nil
	}
	for _, part := range parts[1:] {
		if keys := describeDifference(first.Result, part.Result); keys != "" {
			return nil, fmt.Errorf("%s and %s are results of different scenarios: they differ in %s", first.Name, part.Name, keys)
		}
	}
	shards := map[int]NamedResult{}
	for _, part := range parts {
		switch {
		case part.Partial:
			return nil, fmt.Errorf("%s is partial, from play that was interrupted or failed; play it again, or report it alone", part.Name)
		case part.Shard == nil:
			return nil, fmt.Errorf("%s is a whole result, so the other files repeat its runs; report it alone", part.Name)
		case part.Shard.Count != first.Shard.Count:
			return nil, fmt.Errorf("%s is shard %s and %s is shard %s; expected the same shard count", first.Name, first.Shard, part.Name, part.Shard)
		}
		if earlier, isRepeated := shards[part.Shard.Index]; isRepeated {
			return nil, fmt.Errorf("shard %s is repeated: it is in %s and in %s", part.Shard, earlier.Name, part.Name)
		}
		shards[part.Shard.Index] = part
	}
	if count := first.Shard.Count; len(shards) < count {
		return nil, newMissingShardsError(shards, count, first.Name)
	}
	if err := validateCommandDigests(parts); err != nil {
		return nil, err
	}
	merged := *first.Result
	merged.About.CommandDigests = nil
	merged.Shard, merged.Runs = nil, make([]Run, merged.About.CountRuns())
	for _, part := range parts {
		for i, run := range part.Runs {
			merged.Runs[part.Shard.GetRunIndex(i)] = run
		}
	}
	if err := merged.validate(); err != nil {
		return nil, fmt.Errorf("%s and the other shards are inconsistent: %w", first.Name, err)
	}
	return &merged, nil
}

// describeDifference lists the keys in which the scenarios of a and b differ, or returns "".
func describeDifference(a, b *Result) string {
	if !bytes.Equal(a.Scenario, b.Scenario) {
		var membersA, membersB map[string]jsontext.Value
		// Read has checked that both are objects.
		_, _ = json.Unmarshal(a.Scenario, &membersA), json.Unmarshal(b.Scenario, &membersB)
		keys := slices.AppendSeq(slices.Collect(maps.Keys(membersA)), maps.Keys(membersB))
		keys = slices.DeleteFunc(keys, func(key string) bool { return bytes.Equal(membersA[key], membersB[key]) })
		if slices.Sort(keys); len(keys) > 0 {
			return strings.Join(slices.Compact(keys), ", ")
		}
	}
	aboutA, aboutB := a.About, b.About
	aboutA.CommandDigests, aboutB.CommandDigests = nil, nil
	if !reflect.DeepEqual(aboutA, aboutB) {
		return "their descriptions (about)"
	}
	return ""
}

// validateCommandDigests rejects shards whose external players had different commands.
// A shard that was saved without digests is compared with none.
func validateCommandDigests(parts []NamedResult) error {
	firstByName := map[string]NamedResult{}
	for _, part := range parts {
		for _, name := range slices.Sorted(maps.Keys(part.About.CommandDigests)) {
			first, isFound := firstByName[name]
			if !isFound {
				firstByName[name] = part
			} else if first.About.CommandDigests[name] != part.About.CommandDigests[name] {
				return fmt.Errorf("%s and %s were played with different --command values for %q; give every shard the same text", first.Name, part.Name, name)
			}
		}
	}
	return nil
}

func newMissingShardsError(present map[int]NamedResult, count int, name string) error {
	const maxListedShards = 20
	var missing []string
	for index := 1; index <= count && len(missing) < maxListedShards; index++ {
		if _, isFound := present[index]; !isFound {
			missing = append(missing, Shard{index, count}.String())
		}
	}
	list := strings.Join(missing, ", ")
	if omittedCount := count - len(present) - len(missing); omittedCount > 0 {
		list += " and " + strconv.Itoa(omittedCount) + " more"
	}
	if len(missing) == 1 {
		return fmt.Errorf("shard %s is missing; give it together with %s", list, name)
	}
	return fmt.Errorf("shards %s are missing; give them together with %s", list, name)
}
