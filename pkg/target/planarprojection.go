package target

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/convex"
)

// planarProjection is a set projected on two axes. A negative axis is unconstrained.
type planarProjection struct {
	set  convex.Set
	axes [2]int
}

// projectPoint returns a point's projection, and takes a free coordinate from v.
func (s planarProjection) projectPoint(point []float64, v Vertex) Vertex {
	for i, k := range s.axes {
		if k >= 0 {
			v[i] = point[k]
		}
	}
	return v
}

// newSupportFunction returns the map from a direction to the projection's farthest point. A free
// axis runs from low to high.
func (s planarProjection) newSupportFunction(low, high Vertex) func(Vertex) Vertex {
	point, direction := make([]float64, s.set.Dim()), make([]float64, s.set.Dim())
	return func(w Vertex) Vertex {
		corner := low
		for i, k := range s.axes {
			if k >= 0 {
				direction[k] = w[i]
			} else if w[i] > 0 {
				corner[i] = high[i]
			}
		}
		s.set.ComputeSupport(point, direction)
		return s.projectPoint(point, corner)
	}
}

// traceInWindow traces the projection. An unbounded set is first cut to the window in the
// two coordinates alone, which leaves the projection inside the window as it was.
func (s planarProjection) traceInWindow(low, high Vertex) (_ Polygon, err error) {
	if s.set.NewRecessionCone() != nil {
		normals, offsets, _ := s.set.GetFaces()
		normals, offsets = slices.Clone(normals), slices.Clone(offsets)
		for i, k := range s.axes {
			if k >= 0 {
				up, down := make([]float64, s.set.Dim()), make([]float64, s.set.Dim())
				up[k], down[k] = 1, -1
				normals, offsets = append(normals, up, down), append(offsets, high[i], -low[i])
			}
		}
		if s.set, err = convex.NewPolytope(normals, offsets); err != nil {
			return nil, err
		}
	}
	return tracePolygon(s.newSupportFunction(low, high)), nil
}

// tracePolygon finds a convex figure from its farthest points: beyond each edge so far
// it looks for another corner. A curve is followed to within 1e-5 of its size.
func tracePolygon(findSupportPoint func(direction Vertex) Vertex) Polygon {
	const relativeTolerance = 1e-5
	extremes := Polygon{findSupportPoint(Vertex{1, 0}), findSupportPoint(Vertex{0, 1}), findSupportPoint(Vertex{-1, 0}), findSupportPoint(Vertex{0, -1})}
	width, height := extremes[0][0]-extremes[2][0], extremes[1][1]-extremes[3][1]
	var vertices Polygon
	var subdivideEdge func(from, to Vertex, depth int)
	subdivideEdge = func(from, to Vertex, depth int) {
		normal := Vertex{to[1] - from[1], from[0] - to[0]}
		length := math.Hypot(normal[0], normal[1])
		if length == 0 {
			return
		}
		normal = Vertex{normal[0] / length, normal[1] / length}
		v := findSupportPoint(normal)
		edgeDistance := normal[0]*(v[0]-from[0]) + normal[1]*(v[1]-from[1])
		if depth < 12 && edgeDistance > relativeTolerance*(math.Abs(normal[0])*width+math.Abs(normal[1])*height) {
			subdivideEdge(from, v, depth+1)
			subdivideEdge(v, to, depth+1)
			return
		}
		vertices = append(vertices, from)
	}
	for i, v := range extremes {
		subdivideEdge(v, extremes[(i+1)%len(extremes)], 0)
	}
	if vertices == nil {
		return extremes[:1]
	}
	// A farthest point may lie within an edge, and is then no corner.
	for i := len(vertices) - 1; i >= 0 && len(vertices) > 2; i-- {
		before, v, after := vertices[(i+len(vertices)-1)%len(vertices)], vertices[i], vertices[(i+1)%len(vertices)]
		in, out := Vertex{v[0] - before[0], v[1] - before[1]}, Vertex{after[0] - v[0], after[1] - v[1]}
		if in[0]*out[1]-in[1]*out[0] <= planarResolution*width*height && in[0]*out[0]+in[1]*out[1] > 0 {
			vertices = slices.Delete(vertices, i, i+1)
		}
	}
	return vertices
}
