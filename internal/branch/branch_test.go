package branch

import (
	"errors"
	"math"
	"testing"
)

// negativeDistance is −‖x − peak‖, bounded by its Lipschitz constant of 1.
type negativeDistance struct {
	peak        []float64
	best        float64
	evaluations int
	err         error
}

func computeDistance(x, y []float64) (length float64) {
	for k := range x {
		length = math.Hypot(length, x[k]-y[k])
	}
	return length
}

func (d *negativeDistance) EvaluateVertex(x []float64, _, _ float64) (float64, error) {
	value := -computeDistance(x, d.peak)
	d.best, d.evaluations = max(d.best, value), d.evaluations+1
	return value, d.err
}

func (d *negativeDistance) BoundCell(cell Cell[float64], _ float64) float64 {
	radius := 0.0
	for _, vertex := range cell.Vertices {
		radius = max(radius, computeDistance(vertex.Point, cell.Vertices[0].Point))
	}
	return cell.Vertices[0].Data + radius
}

func newTestSearch(t *testing.T, capacity int, peak ...float64) (*negativeDistance, *Search[float64]) {
	t.Helper()
	problem := &negativeDistance{peak: peak, best: math.Inf(-1)}
	search := New(problem, capacity)
	if err := search.AddRoot(NewSimplex(len(peak)), math.Inf(-1)); err != nil {
		t.Fatal(err)
	}
	return problem, search
}

func TestBoundsConvergeToMaximum(t *testing.T) {
	const tolerance = 1e-7
	problem, search := newTestSearch(t, 1<<20, 0.1, 0.3, 0.6)
	steps := 0
	for last := search.GetUpperBound(); ; steps++ {
		advanced, err := search.SplitCell(problem.best + tolerance)
		if upper := search.GetUpperBound(); err != nil || upper < -1e-15 || upper > last {
			t.Fatalf("step %d: upper %g after %g, error %v", steps, upper, last, err)
		}
		if last = search.GetUpperBound(); !advanced {
			break
		}
	}
	if search.GetUpperBound() > problem.best+tolerance {
		t.Errorf("stopped between %g and %g", problem.best, search.GetUpperBound())
	}
	if problem.evaluations >= steps {
		t.Errorf("%d evaluations in %d steps: cells share no vertices", problem.evaluations, steps)
	}
}

func TestStopsAtCapacity(t *testing.T) {
	_, search := newTestSearch(t, 10, 0.1, 0.3, 0.6)
	for range 100 {
		if _, err := search.SplitCell(math.Inf(-1)); err != nil {
			t.Fatal(err)
		}
	}
	if len(search.open) != 10 || search.GetUpperBound() < 0 {
		t.Errorf("%d cells, upper %g", len(search.open), search.GetUpperBound())
	}
}

func TestDegenerateCellIsClosed(t *testing.T) {
	_, search := newTestSearch(t, 10, 3)
	if _, err := search.SplitCell(math.Inf(-1)); err != nil || len(search.open) != 0 || search.GetUpperBound() != -2 {
		t.Errorf("%d cells, upper %g, error %v", len(search.open), search.GetUpperBound(), err)
	}
}

func TestErrorPreservesUpperBound(t *testing.T) {
	problem, search := newTestSearch(t, 10, 0.5, 0.5)
	problem.err = errors.New("no value")
	before := search.GetUpperBound()
	if _, err := search.SplitCell(0); !errors.Is(err, problem.err) || search.GetUpperBound() != before {
		t.Errorf("upper %g after %g, error %v", search.GetUpperBound(), before, err)
	}
}
