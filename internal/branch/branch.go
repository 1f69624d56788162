// Package branch bounds the maximum of a function over simplices by best-first branch and
// bound. It is deterministic and incremental: the caller owns the loop and the incumbent.
package branch

import (
	"container/heap"
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
)

// Vertex is a point and the Problem's data for it. Adjacent cells share vertices.
type Vertex[T any] struct {
	Point []float64
	Data  T
}

// Cell is the convex hull of its vertices.
type Cell[T any] struct {
	Vertices []*Vertex[T]
	depth    int // the number of bisections from a root
	upper    float64
}

// AppendPoints appends the points of the cell's vertices to dst.
func (c Cell[T]) AppendPoints(dst [][]float64) [][]float64 {
	for _, vertex := range c.Vertices {
		dst = append(dst, vertex.Point)
	}
	return dst
}

// Problem is a function to bound from above.
type Problem[T any] interface {
	// EvaluateVertex returns the data of a new vertex, and may retain but not modify point. from
	// and to are the data at the ends of the bisected edge, or zero for a root's vertex.
	EvaluateVertex(point []float64, from, to T) (T, error)
	// BoundCell returns an upper bound on the function over cell. Any bound ≤ threshold closes the
	// cell, so it need not be tightened further.
	BoundCell(cell Cell[T], threshold float64) float64
}

// Search holds the open cells: those whose bound exceeds the threshold.
type Search[T any] struct {
	problem     Problem[T]
	capacity    int
	open        cellHeap[T]
	closedBound float64 // the largest bound of a closed cell
	midpoints   map[edge[T]]*Vertex[T]
}

type edge[T any] struct{ from, to *Vertex[T] }

// New returns an empty search. capacity limits both the open cells and the cached midpoints.
func New[T any](problem Problem[T], capacity int) *Search[T] {
	return &Search[T]{problem: problem, capacity: capacity, closedBound: math.Inf(-1), midpoints: map[edge[T]]*Vertex[T]{}}
}

// AddRoot adds a root cell with the given vertices, which it retains.
func (s *Search[T]) AddRoot(points [][]float64, threshold float64) error {
	root := Cell[T]{upper: math.Inf(1)}
	var zero T
	for _, point := range points {
		data, err := s.problem.EvaluateVertex(point, zero, zero)
		if err != nil {
			return err
		}
		root.Vertices = append(root.Vertices, &Vertex[T]{point, data})
	}
	s.enqueueCell(root, threshold)
	return nil
}

// GetUpperBound bounds the function over all roots. It is −Inf if there are none.
func (s *Search[T]) GetUpperBound() float64 {
	if len(s.open) == 0 {
		return s.closedBound
	}
	return max(s.closedBound, s.open[0].upper)
}

// SplitCell bisects the longest edge of the cell with the highest bound, and closes each half
// whose bound is ≤ threshold. It does nothing and returns false if no open cell exceeds
// threshold or the search is at capacity. GetUpperBound stays valid for any sequence of
// thresholds, and after an error.
func (s *Search[T]) SplitCell(threshold float64) (advanced bool, err error) {
	if len(s.open) == 0 || s.open[0].upper <= threshold || len(s.open) >= s.capacity {
		return false, nil
	}
	cell := s.open[0]
	i, j, squaredLength := findLongestEdge(cell.Vertices)
	if squaredLength == 0 {
		heap.Pop(&s.open)
		s.closedBound = max(s.closedBound, cell.upper)
		return true, nil
	}
	midpoint, err := s.getMidpoint(cell.Vertices[i], cell.Vertices[j])
	if err != nil {
		return false, err
	}
	heap.Pop(&s.open)
	cell.depth++
	sibling := cell
	sibling.Vertices = slices.Clone(cell.Vertices)
	cell.Vertices[i], sibling.Vertices[j] = midpoint, midpoint
	s.enqueueCell(cell, threshold)
	s.enqueueCell(sibling, threshold)
	return true, nil
}

// enqueueCell tightens the bound that cell inherited, and queues or closes it.
func (s *Search[T]) enqueueCell(cell Cell[T], threshold float64) {
	if upper := s.problem.BoundCell(cell, threshold); upper < cell.upper {
		cell.upper = upper
	}
	if cell.upper <= threshold {
		s.closedBound = max(s.closedBound, cell.upper)
		return
	}
	heap.Push(&s.open, cell)
}

// getMidpoint returns the midpoint of an edge, evaluating it unless it is cached.
func (s *Search[T]) getMidpoint(from, to *Vertex[T]) (*Vertex[T], error) {
	for _, e := range [...]edge[T]{{from, to}, {to, from}} {
		if cached := s.midpoints[e]; cached != nil {
			return cached, nil
		}
	}
	point := make([]float64, len(from.Point))
	for k := range point {
		point[k] = (from.Point[k] + to.Point[k]) / 2
	}
	data, err := s.problem.EvaluateVertex(point, from.Data, to.Data)
	if err != nil {
		return nil, err
	}
	if len(s.midpoints) >= s.capacity {
		clear(s.midpoints)
	}
	midpoint := &Vertex[T]{point, data}
	s.midpoints[edge[T]{from, to}] = midpoint
	return midpoint, nil
}

// findLongestEdge returns the first pair of vertices at maximum distance, and that distance
// squared.
func findLongestEdge[T any](vertices []*Vertex[T]) (from, to int, longest float64) {
	for i, a := range vertices {
		for j, b := range vertices[:i] {
			if squaredLength := kernel.SquaredDistance(a.Point, b.Point); squaredLength > longest {
				from, to, longest = j, i, squaredLength
			}
		}
	}
	return from, to, longest
}
