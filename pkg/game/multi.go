package game

import (
	"fmt"
	"slices"
)

// The limits on a game of many players. A run keeps a weight for each joint
// action, and a checkpoint evaluates every swap of two actions of a player.
const (
	MaxPlayers       = 32
	MaxPlayerActions = 1 << 12
	maxJointActions  = 1 << 20
)

// Multi is a game of K players, each with a scalar payoff. Set its exported
// fields before play; after that it is read-only, and safe to share between runs.
//
// A joint action (i₁, …, i_K) has a row-major index: the last player's action
// changes fastest.
type Multi struct {
	// Players has a name for each player, or is nil.
	Players []string
	Actions []Space
	// InLosses means that each player minimises its payoff.
	InLosses bool

	jointCount int
	tables     []payoffTable
}

// payoffTable holds one player's payoffs, contiguous in that player's action.
type payoffTable struct {
	// values holds, at [others' joint action][own action], the payoff minus origin.
	values         []float64
	origin, spread float64
	// stride is the increment of the joint index for an increment of 1 in the own action.
	stride int
}

// CheckMultiSize returns an error if a Multi with sizes[k] actions for player k
// would be empty or exceed a limit.
func CheckMultiSize(sizes []int) error {
	if len(sizes) < 1 || len(sizes) > MaxPlayers {
		return fmt.Errorf("a game has from 1 to %d players, not %d", MaxPlayers, len(sizes))
	}
	jointCount := 1.0
	for k, size := range sizes {
		if size < 1 {
			return fmt.Errorf("player %d has no action", k+1)
		}
		jointCount *= float64(size)
	}
	if jointCount > maxJointActions {
		return fmt.Errorf("the game has %.15g joint actions; the limit is %d", jointCount, maxJointActions)
	}
	if maxSize := slices.Max(sizes); maxSize > MaxPlayerActions {
		return fmt.Errorf("player %d has %d actions; the limit is %d", slices.Index(sizes, maxSize)+1, maxSize, MaxPlayerActions)
	}
	return nil
}

// NewMulti returns the game in which player k has sizes[k] actions, and gets
// payoffs[joint·K+k] at the joint action of that index.
func NewMulti(sizes []int, payoffs []float64) (*Multi, error) {
	if err := CheckMultiSize(sizes); err != nil {
		return nil, err
	}
	playerCount := len(sizes)
	m := &Multi{Actions: make([]Space, playerCount), jointCount: 1, tables: make([]payoffTable, playerCount)}
	for k, size := range slices.Backward(sizes) {
		m.Actions[k], m.tables[k].stride = NewSpace(size), m.jointCount
		m.jointCount *= size
	}
	if len(payoffs) != playerCount*m.jointCount {
		return nil, fmt.Errorf("%d players with %d joint actions need %d payoffs, not %d", playerCount, m.jointCount, playerCount*m.jointCount, len(payoffs))
	}
	for k := range m.tables {
		if err := m.fillTable(k, payoffs); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (m *Multi) fillTable(k int, payoffs []float64) error {
	table := &m.tables[k]
	table.values = make([]float64, m.jointCount)
	for joint := range m.jointCount {
		x := payoffs[joint*len(m.tables)+k]
		if exceedsMaxPayoff(x) {
			return fmt.Errorf("player %d gets %g at the joint action %v; a payoff must be a number within ±%g", k+1, x, m.decodeJointAction(joint), MaxPayoff)
		}
		table.values[m.getTableIndex(k, joint)] = x
	}
	low := slices.Min(table.values)
	table.spread = slices.Max(table.values) - low
	if 0 < table.spread && table.spread < MinRange {
		return fmt.Errorf("player %d's payoffs vary by only %g; the limit is %g, so use larger units", k+1, table.spread, MinRange)
	}
	if needsShift(low, table.spread) {
		table.origin = low
		for i := range table.values {
			table.values[i] -= low
		}
	}
	return nil
}

// getTableIndex returns the index of a joint action in player k's table.
func (m *Multi) getTableIndex(k, joint int) int {
	size, stride := m.Actions[k].Size, m.tables[k].stride
	quotient, remainder := joint/stride, joint%stride
	return (quotient/size*stride+remainder)*size + quotient%size
}

// decodeJointAction returns each player's action, numbered from 1, in a joint action.
func (m *Multi) decodeJointAction(joint int) []int {
	actions := make([]int, len(m.tables))
	for k, table := range m.tables {
		actions[k] = joint/table.stride%m.Actions[k].Size + 1
	}
	return actions
}

// GetPlayerName returns Players[k], or k+1 if Players is nil.
func (m *Multi) GetPlayerName(k int) string { return getName(m.Players, k) }

// ListActionCounts returns the number of actions of each player.
func (m *Multi) ListActionCounts() []int {
	sizes := make([]int, len(m.Actions))
	for k, space := range m.Actions {
		sizes[k] = space.Size
	}
	return sizes
}

// CountJointActions returns the product of the action counts.
func (m *Multi) CountJointActions() int { return m.jointCount }

// GetPayoff returns player k's payoff at a joint action, including its origin.
func (m *Multi) GetPayoff(k, joint int) float64 {
	return m.tables[k].origin + m.getRelativePayoff(k, joint)
}

func (m *Multi) getRelativePayoff(k, joint int) float64 {
	return m.tables[k].values[m.getTableIndex(k, joint)]
}

// ComputeStakes returns player k's Stakes.
func (m *Multi) ComputeStakes(k int) Stakes {
	return computeTableStakes(m.Actions[k].Size, m.tables[k].values)
}
