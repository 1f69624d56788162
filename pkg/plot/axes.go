package plot

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/approachsim/approachsim/internal/suggest"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// vectorEntry indexes one number of a checkpoint: a player's vector, and an entry of it.
type vectorEntry struct{ vector, entry int }

// pathAxes is the two checkpoint values on the axes of a path plot.
type pathAxes struct {
	entries   [2]vectorEntry
	selectors [2]report.Selector
	labels    [2]string
	metric    string
	// isRewardSpace is set if the axes are reward coordinates, and hasBoxAxis if one is
	// a coordinate of a box of actions. Otherwise both are probabilities.
	isRewardSpace, hasBoxAxis bool
}

func selectPathAxes(o Options, about scenario.About) (p pathAxes, err error) {
	metrics := []string{"average", "actual_average"}
	if about.Players != nil {
		metrics = []string{"marginals", "mixes"}
	} else if len(about.Coordinates) < 2 {
		metrics = []string{"frequencies"}
	}
	if p.metric, err = selectMetric(o, metrics...); err != nil {
		return p, err
	}
	if p.isRewardSpace = metrics[0] == "average"; !p.isRewardSpace {
		return p.parseActionAxes(o.Axes, about)
	}
	coordinates, err := parseAxisPair(o.Axes, func(name string) (int, error) { return findIndex("coordinate", name, about.Coordinates) })
	for i, k := range coordinates {
		p.entries[i], p.selectors[i] = vectorEntry{entry: k}, newSelector(p.metric, k)
		p.labels[i] = p.formatMetric() + " " + formatName("coordinate", about.Coordinates[k])
		if about.Levels != nil {
			p.labels[i] = fmt.Sprintf("%s error at level %.4g", p.formatMetric(), about.Levels[k])
		}
	}
	return p, err
}

func (p pathAxes) formatMetric() string { return strings.ReplaceAll(p.metric, "_", " ") }

// parseActionAxes parses two axes of the form PLAYER:ACTION, or PLAYER for its first action.
func (p pathAxes) parseActionAxes(text string, about scenario.About) (_ pathAxes, err error) {
	players, actions := about.Players, about.PlayerActions
	if players == nil {
		players, actions = []string{"agent", "opponent"}, [][]string{about.Actions, about.OpponentActions}
	}
	p.entries, err = parseAxisPair(text, func(name string) (vectorEntry, error) {
		if k, err := findIndex("player", name, players); err == nil {
			return vectorEntry{vector: k}, nil
		}
		player, action, _ := strings.Cut(name, ":")
		k, err := findIndex("player", player, players)
		if err != nil {
			return vectorEntry{}, fmt.Errorf("%w (an axis is PLAYER or PLAYER:ACTION)", err)
		}
		a, err := findIndex("action", action, actions[k])
		return vectorEntry{k, a}, err
	})
	if err != nil {
		return p, err
	}
	noun := map[string]string{"mixes": "probability", "marginals": "frequency", "frequencies": "frequency"}[p.metric]
	for i, e := range p.entries {
		player, names := players[e.vector], actions[e.vector]
		if e.entry >= len(names) {
			return p, fmt.Errorf("--plot-kind path: the %s has no list of actions", player)
		}
		p.labels[i] = fmt.Sprintf("%s: %s of %s", formatName("player", player), noun, formatName("action", names[e.entry]))
		if about.Players != nil {
			p.selectors[i] = newSelector(p.metric, e.vector, e.entry)
			continue
		}
		p.selectors[i] = newSelector(player+"_frequency", e.entry)
		if e.vector == 0 && about.AgentBox || e.vector == 1 && about.OpponentBox {
			p.hasBoxAxis, p.labels[i] = true, player+": average of "+formatName("coordinate", names[e.entry])
		}
	}
	return p, nil
}

func newSelector(field string, indexes ...int) report.Selector {
	return report.Selector{Field: report.MustLookupField(field), Indexes: indexes}
}

// jointAxes is the row and column players of a joint plot, and the distribution's field.
type jointAxes struct {
	players [2]int
	metric  string
}

func selectJointAxes(o Options, about scenario.About) (p jointAxes, err error) {
	if about.Players == nil {
		return p, errors.New("--plot-kind joint needs a scenario with `strategies`, in which every player learns; for this one, try convergence or path")
	}
	if p.metric, err = selectMetric(o, "joint", "actual_joint"); err != nil {
		return p, err
	}
	p.players, err = parseAxisPair(o.Axes, func(text string) (int, error) { return findIndex("player", text, about.Players) })
	return p, err
}

// selectMetric returns o.Metric, which must be one of metrics. The default is metrics[0].
func selectMetric(o Options, metrics ...string) (string, error) {
	metric := cmp.Or(o.Metric, metrics[0])
	if !slices.Contains(metrics, metric) {
		return "", fmt.Errorf("--metric: a %s plot of this scenario cannot draw %s%s", o.getKind(), suggest.QuoteText(metric), suggest.FormatAdvice(metric, metrics))
	}
	return metric, nil
}

// parseAxisPair parses "X,Y", by default "1,2". A name may contain a comma, so it tries
// each comma as the separator.
func parseAxisPair[T comparable](text string, parseAxis func(string) (T, error)) (axes [2]T, err error) {
	text = cmp.Or(text, "1,2")
	parts := strings.Split(text, ",")
	for i := 1; i < len(parts); i++ {
		x, errX := parseAxis(strings.Join(parts[:i], ","))
		y, errY := parseAxis(strings.Join(parts[i:], ","))
		if err = cmp.Or(errX, errY); err != nil {
			continue
		}
		if x == y {
			return axes, fmt.Errorf("--axes: %s names the same axis twice", suggest.QuoteText(text))
		}
		return [2]T{x, y}, nil
	}
	if len(parts) != 2 {
		err = fmt.Errorf("expected two names or indices, such as 1,2, found %s", suggest.QuoteText(text))
	}
	return axes, fmt.Errorf("--axes: %w", err)
}

// findIndex returns the 0-based index for text, which is one of names or a 1-based index.
func findIndex(noun, text string, names []string) (int, error) {
	text = strings.TrimSpace(text)
	if i := slices.Index(names, text); i >= 0 {
		return i, nil
	}
	index, err := strconv.Atoi(text)
	if err != nil {
		return 0, suggest.NewUnknownError(noun, text, names)
	}
	if index < 1 || index > len(names) {
		return 0, fmt.Errorf("there is no %s %d; expected an index from 1 to %d", noun, index, len(names))
	}
	return index - 1, nil
}

// formatName prefixes a numeric name with noun, as in "player 2".
func formatName(noun, name string) string {
	if _, err := strconv.Atoi(name); err == nil {
		return noun + " " + name
	}
	return name
}
