package target

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// maxOutlineVertices is the maximum number of a box's vertices that an outline enumerates.
const maxOutlineVertices = 1024

// computeRewardHull returns the projection of the rewards' hull on two coordinates. A reward is
// linear in each side's move, so the farthest one pairs a vertex of one side with
// the other's best response. It is nil where both sides have too many vertices.
func computeRewardHull(g *game.Game, x, y int) Polygon {
	enumeratedSpace, respondingSpace, getRewards := &g.Agent, &g.Opponent, g.GetColumns
	if enumeratedSpace.IsBox() && (!respondingSpace.IsBox() || respondingSpace.Size < enumeratedSpace.Size) {
		enumeratedSpace, respondingSpace, getRewards = respondingSpace, enumeratedSpace, g.GetRows
	}
	n := respondingSpace.Size
	scratch := make([]float64, g.Dim*n)
	var xs, ys [][]float64
	appendRewards := func(move game.Move) {
		rewards := getRewards(scratch, move)
		xs, ys = append(xs, append([]float64{}, rewards[x*n:][:n]...)), append(ys, append([]float64{}, rewards[y*n:][:n]...))
	}
	if enumeratedSpace.IsBox() {
		for _, corner := range enumeratedSpace.ListVertices(maxOutlineVertices) {
			appendRewards(game.Mixed(corner))
		}
	} else {
		for i := range enumeratedSpace.Size {
			appendRewards(enumeratedSpace.Pure(i))
		}
	}
	if xs == nil {
		return nil
	}
	gains, response, origin := make([]float64, n), make([]float64, n), g.Origin()
	return tracePolygon(func(w Vertex) (best Vertex) {
		maxValue := math.Inf(-1)
		for i := range xs {
			kernel.Scale(gains, w[0], xs[i])
			kernel.Axpy(gains, w[1], ys[i])
			if value := respondingSpace.MaximizeLinear(response, gains, 0); value > maxValue {
				maxValue, best = value, Vertex{origin[x] + kernel.Dot(xs[i], response), origin[y] + kernel.Dot(ys[i], response)}
			}
		}
		return best
	})
}

// newCalibrationSection is a set with the projection of the ℓ₁ ball on two coordinates.
func newCalibrationSection(levelCount, x, y int) Hull {
	var section Hull
	for _, k := range []int{x, y} {
		for _, sign := range []float64{1, -1} {
			corner := make([]float64, levelCount)
			corner[k] = sign * computeCalibrationRadius(levelCount)
			section.Points = append(section.Points, corner)
		}
	}
	return section
}
