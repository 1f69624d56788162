// Package game defines two-player games with vector payoffs, K-player games with
// scalar payoffs, and the interfaces that players implement.
//
// § numbers are those of Bernstein and Shimkin, "Response-Based Approachability with
// Applications to Generalized No-Regret Problems". The agent has m actions a and plays
// the mix p, the opponent has n actions b and plays q, and a reward has d coordinates k.
package game

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// MaxPayoff limits the magnitude of a payoff, and MinRange the range of a coordinate that
// is not constant, so that the squared norm of a sum over any run is a normal
// floating-point number.
const (
	MaxPayoff = 1e100
	MinRange  = 1e-100
)

// Game is a game between an agent and an opponent whose reward r(a, b) is a
// vector. Set its exported fields before posing a problem; after that it is
// read-only, and safe to share between runs.
//
// During a run, rewards are relative to Origin, so that a large common shift of
// the payoffs loses no precision.
type Game struct {
	Agent, Opponent Space
	// Dim is the number of coordinates, and Coordinates their names or nil.
	Dim         int
	Coordinates []string
	// Utility holds the weights w of the scalar w · r that the agent maximises.
	// It is nil for a game without a utility.
	Utility []float64
	// InLosses means that results are reported as the negative of the utility.
	InLosses bool

	origin     []float64
	low, high  []float64 // by k, relative to origin
	byAgent    []float64 // [a][k][b]
	byOpponent []float64 // [b][k][a]
	// diagonal, if it is not 0, replaces both tables: r(a, y) is diagonal·yₐ, in
	// coordinate a unless the game is scalar.
	diagonal float64
}

// New returns the game with r(a, b)ₖ = payoffs[a][b][k].
func New(payoffs [][][]float64) (*Game, error) {
	if len(payoffs) == 0 || len(payoffs[0]) == 0 {
		return nil, errors.New("payoffs has no cells; expected an action for each side")
	}
	m, n, d := len(payoffs), len(payoffs[0]), len(payoffs[0][0])
	cells := make([]float64, 0, m*n*d)
	for a, row := range payoffs {
		if len(row) != n {
			return nil, fmt.Errorf("row %d has %d cells, but row 1 has %d", a+1, len(row), n)
		}
		for b, cell := range row {
			if len(cell) != d {
				return nil, fmt.Errorf("row %d, column %d has %d coordinates, but the first cell has %d", a+1, b+1, len(cell), d)
			}
			cells = append(cells, cell...)
		}
	}
	return NewFromCells(m, n, d, cells)
}

// NewFromCells returns the m×n game of dimension d with r(a, b)ₖ = cells[(a·n+b)·d+k].
// A scalar game's payoff is its utility.
func NewFromCells(m, n, d int, cells []float64) (*Game, error) {
	if m < 1 || n < 1 || d < 1 || len(cells) != m*n*d {
		return nil, fmt.Errorf("%d numbers do not make a %d×%d game with %d coordinates", len(cells), m, n, d)
	}
	return newValidatedGame(NewSpace(m), NewSpace(n), d, cells)
}

// Random returns an m×n game of dimension d whose payoffs are uniform in [0, 1).
func Random(m, n, d int, seed uint64) (*Game, error) {
	stream := NewStream(seed, 0, 0)
	cells := make([]float64, max(m, 0)*max(n, 0)*max(d, 0))
	for i := range cells {
		cells[i] = stream.Float64()
	}
	return NewFromCells(m, n, d, cells)
}

// newValidatedGame is newTableGame for unchecked cells. It also selects the origin.
func newValidatedGame(agent, opponent Space, d int, cells []float64) (*Game, error) {
	if i, n := slices.IndexFunc(cells, exceedsMaxPayoff), opponent.Size; i >= 0 {
		return nil, fmt.Errorf("row %d, column %d holds %g; a payoff must be a number within ±%g", i/d/n+1, i/d%n+1, cells[i], MaxPayoff)
	}
	g := newTableGame(agent, opponent, d, cells)
	for k := range d {
		width, magnitude := g.GetRange(k), max(-g.low[k], g.high[k])
		switch {
		case 0 < width && width < MinRange:
			return nil, fmt.Errorf("coordinate %d varies by only %g; the limit is %g, so use larger units", k+1, width, MinRange)
		case exceedsMaxPayoff(magnitude):
			return nil, fmt.Errorf("coordinate %d reaches a size of %g; the limit is %g, so use smaller units", k+1, magnitude, MaxPayoff)
		case !g.HasBox() && needsShift(g.low[k], width):
			g.shiftOrigin(k)
		}
	}
	return g, nil
}

// exceedsMaxPayoff is also true for NaN.
func exceedsMaxPayoff(x float64) bool { return !(math.Abs(x) <= MaxPayoff) }

// needsShift reports whether the values in [low, low+width] are large relative to width.
// They are then within a factor of 2 of low, so subtracting it is exact (Sterbenz's lemma).
func needsShift(low, width float64) bool { return math.Abs(low) > 16*width }

// shiftOrigin moves the origin of coordinate k to its minimum.
func (g *Game) shiftOrigin(k int) {
	shift := g.low[k]
	g.origin[k], g.low[k], g.high[k] = shift, 0, g.high[k]-shift
	for a := range g.Agent.Size {
		for b := range g.Opponent.Size {
			g.byAgent[(a*g.Dim+k)*g.Opponent.Size+b] -= shift
			g.byOpponent[(b*g.Dim+k)*g.Agent.Size+a] -= shift
		}
	}
}

// newGame returns a game with origin 0 and no payoffs.
func newGame(agent, opponent Space, d int) *Game {
	g := &Game{Agent: agent, Opponent: opponent, Dim: d, origin: make([]float64, d)}
	if d == 1 {
		g.Utility = []float64{1}
	}
	return g
}

// newTableGame returns the game with origin 0 and r(a, b)ₖ = cells[(a·n+b)·d+k].
func newTableGame(agent, opponent Space, d int, cells []float64) *Game {
	g, m, n := newGame(agent, opponent, d), agent.Size, opponent.Size
	g.byAgent, g.byOpponent = make([]float64, len(cells)), make([]float64, len(cells))
	for a := range m {
		for b := range n {
			for k, x := range cells[(a*n+b)*d:][:d] {
				g.byAgent[(a*d+k)*n+b], g.byOpponent[(b*d+k)*m+a] = x, x
			}
		}
	}
	g.low, g.high = g.computeLimits()
	return g
}

// computeLimits returns each coordinate's extremes over the actions of a side that has
// a list. With two boxes it bounds Σ xₐ r(a, y) by interval arithmetic.
func (g *Game) computeLimits() (low, high []float64) {
	d, table, space := g.Dim, g.byAgent, &g.Opponent
	if g.Agent.IsBox() && !g.Opponent.IsBox() {
		table, space = g.byOpponent, &g.Agent
	}
	low, high = make([]float64, d), make([]float64, d)
	for i := range len(table) / space.Size {
		l, h := space.computeInterval(table[i*space.Size:][:space.Size])
		switch a, k := i/d, i%d; {
		case g.Agent.IsBox() && g.Opponent.IsBox():
			from, to := g.Agent.Low[a], g.Agent.High[a]
			low[k] += min(l*from, l*to, h*from, h*to)
			high[k] += max(l*from, l*to, h*from, h*to)
		case a == 0:
			low[k], high[k] = l, h
		default:
			low[k], high[k] = min(low[k], l), max(high[k], h)
		}
	}
	return low, high
}

// ConvertToLosses returns a copy of a scalar game in which the agent minimises the payoff.
func (g *Game) ConvertToLosses() *Game {
	losses := *g
	losses.Utility, losses.InLosses = []float64{-1}, true
	return &losses
}

// HasBox reports whether either side's space is a box.
func (g *Game) HasBox() bool { return g.Agent.IsBox() || g.Opponent.IsBox() }

// Origin returns the point that the rewards of a run are relative to.
func (g *Game) Origin() []float64 { return g.origin }

// GetRange returns the maximum of coordinate k minus its minimum.
func (g *Game) GetRange(k int) float64 { return g.high[k] - g.low[k] }

// GetLimits returns the minimum and the maximum of coordinate k, relative to Origin.
// If both sides have boxes they are outer bounds.
func (g *Game) GetLimits(k int) (low, high float64) { return g.low[k], g.high[k] }
