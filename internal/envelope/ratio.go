package envelope

import (
	"math"
	"math/rand/v2"
	"sync"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
	"github.com/approachsim/approachsim/pkg/game"
)

// Ratio computes the benchmarks of §5.2.2: the maximum reward per unit of cost.
type Ratio struct {
	getScaledGame func() ratioGame
	computeValue  func() (float64, error)
}

// ratioGame has its ratios in [0, 1], and costs of at most 1.
type ratioGame struct {
	payoffTensor
	minValue, span float64 // of the user's ratios
}

// NewRatio takes the ratio of coordinate 0 to coordinate 1, which must be positive.
func NewRatio(g *game.Game) *Ratio {
	r := &Ratio{getScaledGame: sync.OnceValue(func() ratioGame { return scaleRatios(g) })}
	r.computeValue = sync.OnceValues(func() (float64, error) { return r.getScaledGame().computeValue() })
	return r
}

func scaleRatios(g *game.Game) ratioGame {
	t := readAbsolutePayoffs(g)

	ratios, costs := t.getLayer(0), t.getLayer(1)
	for i, cost := range costs {
		ratios[i] /= cost
	}
	minValue := kernel.Min(ratios)
	span := kernel.Max(ratios) - minValue
	t.rescaleLayer(0, minValue, 1/replaceZeroWithOne(span))
	t.rescaleLayer(1, 0, 1/kernel.Max(costs))
	for i, cost := range costs {
		ratios[i] *= cost
	}
	return ratioGame{t, minValue, span}
}

// ComputeEnvelope returns ρ₁(q), of equation (20).
func (r *Ratio) ComputeEnvelope(q []float64) (Value, error) {
	g, work := r.getScaledGame(), envelopeBudget
	actions, weights := FindSupport(q)
	goal := newRatioGoal(g.selectColumns(actions), &work)
	hindsight, _ := goal.computeOutcome(weights)
	lowerBound := hindsight.value // Lemma 12 (iii)
	if len(actions) > 1 {
		lowerBound, _ = r.computeValue() // Lemma 12 (i); still a lower bound after an error
	}
	v, err := minimizeOverSplits(goal, weights, hindsight, lowerBound, &work)
	return Value{g.minValue + g.span*v.Estimate, v.Exact}, err
}

// ComputeSecurityLevel returns val(ρ), the ratio that a fixed mix guarantees.
func (r *Ratio) ComputeSecurityLevel() (*float64, error) {
	value, err := r.computeValue()
	if err != nil {
		return nil, err
	}
	g := r.getScaledGame()
	return new(g.minValue + g.span*value), nil
}

// computeValue is Dinkelbach's iteration on the games u − θc. Dividing each column by
// its last cost makes it superlinear (Crouzeix, Ferland and Schaible, 1986).
func (g ratioGame) computeValue() (float64, error) {
	matrix, payoffs := solver.NewMatrixGame(g.m, g.n), make([]float64, g.m*g.n)
	rewards, costs := make([]float64, g.n), make([]float64, g.n)
	copy(costs, g.getRow(1, 0))
	guaranteed := 0.0
	for range maxDinkelbachSteps {
		g.combineLayers(payoffs, []float64{1, -guaranteed})
		for i := range payoffs {
			payoffs[i] /= costs[i%g.n]
		}
		matrix.SetPayoffs(payoffs)
		saddle, err := matrix.Solve(1, nil)
		if err != nil {
			return guaranteed, err
		}
		kernel.CombineRows(rewards, saddle.Row, g.getLayer(0))
		kernel.CombineRows(costs, saddle.Row, g.getLayer(1))
		worst := math.Inf(1)
		for b, cost := range costs {
			worst = min(worst, rewards[b]/cost)
		}
		if worst <= guaranteed+noiseTolerance {
			break
		}
		guaranteed = worst
	}
	return guaranteed, nil
}

const (
	// ratioTieTolerance is the difference from the best ratio within which an action ties.
	ratioTieTolerance = 1e-10
	// ratioPenalty weights the optimality conditions of an action. Any penalty gives valid bounds;
	// a small one may fail to give a proof.
	ratioPenalty = 1e3
)

// ratioGoal has a family for each action a, with a piece for each θ: a's excess,
// plus a penalty unless a is best and its ratio is θ.
type ratioGoal struct {
	game    payoffTensor
	rewards []float64
	pieces  pieceFamily
	work    *workBudget
}

func newRatioGoal(g payoffTensor, work *workBudget) *ratioGoal {
	return &ratioGoal{game: g, rewards: make([]float64, 2*g.m), work: work, pieces: pieceFamily{
		payoffTensor: newPayoffTensor(2, g.m+1, g.n), base: make([]float64, g.n), baseAnchor: make([]float64, 2),
		minWeight:       kernel.Min(g.getLayer(1)),
		projectToDomain: func(x []float64) { x[1] = min(max(x[1], 0), 1) },
		listRoots:       func() [][][]float64 { return [][][]float64{{{1, 0}, {1, 1}}} },
	}}
}

// computeRatios returns each action's ratio and cost against a mix.
func (r *ratioGoal) computeRatios(mix []float64) (ratios, costs []float64) {
	r.game.multiplyMix(r.rewards, mix)
	ratios, costs = r.rewards[:r.game.m], r.rewards[r.game.m:]
	for a, cost := range costs {
		ratios[a] /= cost
	}
	return ratios, costs
}

func (r *ratioGoal) computeOutcome(mix []float64) (outcome, error) {
	ratios, costs := r.computeRatios(mix)
	o := outcome{value: kernel.Max(ratios), minWeight: math.Inf(1)}
	for a, ratio := range ratios {
		if ratio >= o.value-ratioTieTolerance {
			o.minWeight, o.maxWeight = min(o.minWeight, costs[a]), max(o.maxWeight, costs[a])
		}
	}
	return o, nil
}

func (r *ratioGoal) countFamilies() int { return r.game.m }

func (r *ratioGoal) getFamily(a int, level float64) *pieceFamily {
	g, f := r.game, &r.pieces
	*r.work -= workBudget(4 * g.m * g.n)
	for k, weight := range [2]float64{ratioPenalty, -ratioPenalty} {
		kernel.Scale(f.getLayer(k)[:g.m*g.n], weight, g.getLayer(k))
		kernel.Scale(f.getRow(k, g.m), -weight, g.getRow(k, a))
	}
	copy(f.base, g.getRow(0, a))
	kernel.Axpy(f.base, -level, g.getRow(1, a))
	return f
}

func (r *ratioGoal) guessPiece(mix []float64, _ *rand.Rand) (int, []float64) {
	ratios, _ := r.computeRatios(mix)
	best := kernel.ArgMax(ratios)
	return best, []float64{1, ratios[best]}
}
