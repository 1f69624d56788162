package decide_test

import (
	"math"
	"testing"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/fixture"
)

// In Blackwell's example (1956) every mix has a response, yet no member is approachable.
func TestBlackwellsUnionStaysUndecided(t *testing.T) {
	r := fixture.Payoffs{{{0, 0}, {0, 0}}, {{1, 0}, {1, 1}}}
	near := fixture.Must(convex.NewHull([][]float64{{0.5, 0}, {0.5, 0.25}}))
	far := fixture.Must(convex.NewHull([][]float64{{1, 0.25}, {1, 1}}))
	// With no cap, this also shows that the search terminates.
	gap := computeBounds(t.Context(), t, r, 0, near, far)
	// The distance to the nearer member is largest when the rewards lie on the diagonal.
	if expected := math.Sqrt2 / 8; gap.Lower != 0 || math.Abs(gap.Upper-expected) > getTolerance(r) {
		t.Errorf("gap %+v, expected bounds 0 and %g", gap, expected)
	}
}

func TestUnionWithAnApproachableMember(t *testing.T) {
	assertApproachable(t, fixture.NewQueuesPayoffs(), ampleSteps, newUpperBox(0.2, 0.2), newUpperBox(0.25, 0.25), newUpperBox(-1, 1))
}

func TestUnionAgreesWithGridSearch(t *testing.T) {
	witnessCount := 0
	for seed := range uint64(20) {
		rng := fixture.NewRand(seed)
		r := fixture.DrawPayoffs(rng, 3, 2+int(seed%2), 2)
		var members []convex.Set
		least := math.Inf(1)
		for range 3 {
			ball := fixture.Must(convex.NewBall([]float64{rng.Float64(), rng.Float64()}, 0.25*rng.Float64()))
			members, least = append(members, ball), min(least, computeBounds(t.Context(), t, r, ampleSteps, ball).Upper)
		}
		expected, uncertainty := computeGridGap(r, 60, members...)
		gap, slack := computeBounds(t.Context(), t, r, ampleSteps, members...), getTolerance(r)
		if gap.Lower < expected-slack || gap.Lower > expected+uncertainty || math.Abs(gap.Upper-least) > slack {
			t.Errorf("seed %d: %+v, but the grid gives %g and the best member %g", seed, gap, expected, least)
		}
		if gap.Witness != nil {
			witnessCount++
			checkWitness(t, r, gap, members...)
		}
	}
	if witnessCount < 5 {
		t.Errorf("only %d cases had a witness", witnessCount)
	}
}
