package target

import (
	"context"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/lifting"
	"github.com/approachsim/approachsim/pkg/game"
)

// maxProofVertices is the maximum number of a box's vertices over which a proof is searched.
const maxProofVertices = 256

// toMatrixGame returns g itself or, if it has boxes, the game of their vertices and the
// opponent's list of them. It returns nil if a box has more than maxProofVertices.
func toMatrixGame(g *game.Game) (matrix *game.Game, opponentVertices [][]float64) {
	if !g.HasBox() {
		return g, nil
	}
	listVertices := func(s *game.Space) [][]float64 {
		if s.IsBox() {
			return s.ListVertices(maxProofVertices)
		}
		return s.ListVertices(s.Size)
	}
	agent, opponent := listVertices(&g.Agent), listVertices(&g.Opponent)
	if agent == nil || opponent == nil {
		return nil, nil
	}
	return g.RestrictToVertices(agent, opponent), opponent
}

// ascendGap alternates between the nearest response to a move and the minimax move for
// the direction of that response's gap. It starts from the centre, and from each
// face's minimax move; for a half-space that is the gap itself.
func (c *regionCheck) ascendGap(ctx context.Context) error {
	g, d := c.problem.Game, &c.decision
	saddle := lifting.NewIdentity(g).NewSaddleSolver()
	x, point, direction, rows := make([]float64, g.Agent.Size), make([]float64, g.Dim), make([]float64, g.Dim), make([]float64, g.Dim*g.Agent.Size)
	starts := [][]float64{nil}
	if len(c.members) == 1 {
		normals, _, _ := c.members[0].GetFaces()
		starts = append(starts, normals...)
	}
	for _, normal := range starts {
		y := g.Opponent.NewUniformMix()
		for previousGap, hasDirection := 0.0, normal != nil; ; hasDirection = true {
			if normal != nil {
				kernel.Scale(direction, -1, normal)
				normal = nil
			}
			if hasDirection {
				s, err := saddle.Solve(direction)
				if err != nil {
					return err
				}
				copy(y, s.OpponentMix)
			}
			gap, err := c.respond(x, point, y)
			if err != nil {
				return err
			}
			if gap > d.GapLower {
				d.Verdict, d.GapLower, d.Witness = NotApproachable, gap, slices.Clone(y)
			}
			if c.recordUpperBound(gap+d.Span, false); ctx.Err() != nil {
				return nil
			}
			if gap <= previousGap*(1+defaultRelativeTolerance) {
				break
			}
			previousGap = gap
			kernel.DotRows(direction, g.GetRows(rows, game.Mixed(y)), x)
			kernel.Scale(direction, -1, direction)
			kernel.Axpy(direction, 1, point)
		}
	}
	if len(starts) == 2 {
		d.GapUpper = d.GapLower
	}
	c.recordUpperBound(d.GapUpper, d.GapUpper <= d.Tolerance)
	return nil
}
