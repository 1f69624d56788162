package convex

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// Norm returns ‖x‖ of order 1, 2 or +Inf.
func Norm(order float64, x []float64) float64 {
	switch order {
	case 1:
		return floats.Norm(x, 1)
	case 2:
		return kernel.Norm(x)
	}
	return kernel.FindMaxMagnitude(x)
}

// NormMinimizer finds the mix that minimizes ‖reward − center‖, of order 1, 2 or +Inf. It is
// not safe for concurrent use.
type NormMinimizer struct {
	order          float64
	center, reward []float64
	gradient       []float64 // a subgradient of the norm that certifies the last mix
	actionCount    int

	projector                 *solver.HullProjector // order 2
	game                      *solver.MatrixGame    // order +Inf
	lp                        *solver.LP            // order 1
	matrix, objective, limits []float64
}

// NewNormMinimizer retains center.
func NewNormMinimizer(order float64, center []float64) *NormMinimizer {
	return &NormMinimizer{order: order, center: center, reward: make([]float64, len(center)), gradient: make([]float64, len(center))}
}

// Minimize writes the optimal mix and returns the minimum. rows is as for Set.FindResponse.
func (s *NormMinimizer) Minimize(mix, rows []float64) (length float64, err error) {
	isResized := s.actionCount != len(mix)
	s.actionCount = len(mix)
	switch {
	case s.order == 2 || len(s.center) == 1:
		if isResized {
			s.projector = solver.NewHullProjector(len(s.center))
		}
		_, err = s.projector.ProjectColumns(mix, s.reward, s.center, rows)
		copy(s.gradient, s.reward)
		kernel.Axpy(s.gradient, -1, s.center)
	case s.order == 1:
		err = s.minimizeL1(mix, rows, isResized)
	default:
		err = s.minimizeLInf(mix, rows, isResized)
	}
	kernel.DotRows(s.reward, rows, mix)
	kernel.Axpy(s.reward, -1, s.center)
	return Norm(s.order, s.reward), err
}

// minimizeLInf solves the matrix game in which the maximizer picks a coordinate and a sign.
func (s *NormMinimizer) minimizeLInf(mix, rows []float64, isResized bool) error {
	m, dim := len(mix), len(s.center)
	if isResized {
		s.game, s.matrix = solver.NewMatrixGame(2*dim, m), make([]float64, 2*dim*m)
	}
	for k, c := range s.center {
		for a, value := range rows[k*m:][:m] {
			s.matrix[k*m+a], s.matrix[(dim+k)*m+a] = value-c, c-value
		}
	}
	s.game.SetPayoffs(s.matrix)
	solution, err := s.game.Solve(1, nil)
	if err == nil {
		copy(mix, solution.Column)
		copy(s.gradient, solution.Row)
		kernel.Axpy(s.gradient, -1, solution.Row[dim:])
	}
	return err
}

// minimizeL1 uses |v| = 2v⁺ − v, with a variable for each v⁺. Each weight's objective
// coefficient exceeds its maximum cost, so Σx ≤ 1 holds with equality.
func (s *NormMinimizer) minimizeL1(mix, rows []float64, isResized bool) error {
	m, dim := len(mix), len(s.center)
	width := m + dim
	if isResized {
		s.lp = solver.NewUnitBoundedLP(dim+1, width)
		s.matrix, s.objective, s.limits = make([]float64, (dim+1)*width), make([]float64, width), make([]float64, dim+1)
		copy(s.matrix[dim*width:], newOnes(m))
		s.limits[dim] = 1
		for k := range dim {
			s.matrix[k*width+m+k], s.objective[m+k] = -1, -2
		}
	}
	largest := math.SmallestNonzeroFloat64
	for k, c := range s.center {
		largest = max(largest, kernel.Max(rows[k*m:][:m])-c, c-kernel.Min(rows[k*m:][:m]))
	}
	kernel.Fill(s.objective[:m], float64(dim+1))
	for k, c := range s.center {
		for a, value := range rows[k*m:][:m] {
			s.matrix[k*width+a] = (value - c) / largest
			s.objective[a] += s.matrix[k*width+a]
		}
	}
	solution, err := s.lp.Maximize(s.objective, s.matrix, s.limits)
	if err == nil {
		copy(mix, solution.X)
		kernel.Normalize(mix, roundingTolerance)
		for k := range s.gradient {
			s.gradient[k] = solution.Dual[k] - 1
		}
	}
	return err
}
