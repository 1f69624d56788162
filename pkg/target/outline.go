package target

import (
	"math"
	"slices"
)

// Vertex is a point of the plane of two coordinates.
type Vertex [2]float64

// Polygon lists a convex figure's corners anticlockwise. A point has one, and a
// segment two.
type Polygon []Vertex

// Outline is a problem seen in two of the game's coordinates. Where there are
// more, each figure is projected on that plane.
type Outline struct {
	// Low and High are the corners of a window that holds the payoffs, and a part
	// of each set of the target.
	Low, High Vertex
	// Payoffs is the hull of the rewards, or nil between two large boxes.
	Payoffs Polygon
	// Sets has a polygon for each convex part of the target, cut off well outside
	// the window if it is unbounded. A goal has none, unless it has a Constraint.
	Sets       []Polygon
	Constraint bool
}

// ComputeOutline returns the figures in the coordinates x and y, counted from 0.
func (p *Problem) ComputeOutline(x, y int) (Outline, error) {
	g, axes := p.Game, [2]int{x, y}
	origin, centre := g.Origin(), make([]float64, g.Dim)
	o := Outline{Payoffs: computeRewardHull(g, x, y)}
	for i, k := range axes {
		low, high := g.GetLimits(k)
		o.Low[i], o.High[i] = origin[k]+low, origin[k]+high
	}
	if o.Payoffs != nil {
		o.Low, o.High = o.Payoffs[0], o.Payoffs[0]
		o.includeVertices(o.Payoffs...)
	}
	for k := range centre {
		low, high := g.GetLimits(k)
		centre[k] = origin[k] + (low+high)/2
	}

	var sets []Set
	goalTarget := p.Target
	if t, ok := goalTarget.(Classification); ok {
		goalTarget = t.toConstrained()
	}
	switch t := goalTarget.(type) {
	case Set:
		sets = []Set{t}
	case Calibration:
		sets = []Set{newCalibrationSection(g.Dim, x, y)}
	case Union:
		sets = t.Of
	case Constrained:
		// The reward becomes axis −1, which the constraint leaves free.
		sets, o.Constraint, centre, axes = []Set{t.Constraint}, true, centre[1:], [2]int{x - 1, y - 1}
	}
	projections, payoffs := make([]planarProjection, len(sets)), o
	for i, set := range sets {
		shape, err := set.buildConvexSet(len(centre))
		if err != nil {
			return Outline{}, err
		}
		projections[i] = planarProjection{shape, axes}
		nearest := make([]float64, len(centre))
		shape.Project(nearest, centre)
		o.includeVertices(projections[i].projectPoint(nearest, payoffs.Low))
		if shape.NewRecessionCone() == nil {
			o.includeIfNear(tracePolygon(projections[i].newSupportFunction(payoffs.Low, payoffs.High)), payoffs)
		}
	}
	o.padWindow()
	for _, s := range projections {
		polygon, err := s.traceInWindow(o.computeExpandedWindow(0.5))
		if err != nil {
			return Outline{}, err
		}
		o.Sets = append(o.Sets, polygon)
	}
	return o, nil
}

func (o *Outline) includeVertices(vertices ...Vertex) {
	for _, v := range vertices {
		for i := range v {
			o.Low[i], o.High[i] = min(o.Low[i], v[i]), max(o.High[i], v[i])
		}
	}
}

// includeIfNear extends the window to contain set, if set is within 0.75 window sizes of payoffs.
func (o *Outline) includeIfNear(set Polygon, payoffs Outline) {
	low, high := payoffs.computeExpandedWindow(0.75)
	if !slices.ContainsFunc(set, func(v Vertex) bool {
		return v[0] < low[0] || v[0] > high[0] || v[1] < low[1] || v[1] > high[1]
	}) {
		o.includeVertices(set...)
	}
}

// computeExpandedWindow returns the window with a fraction of its size added on every side.
func (o *Outline) computeExpandedWindow(fraction float64) (low, high Vertex) {
	for i := range low {
		margin := fraction * (o.High[i] - o.Low[i])
		low[i], high[i] = o.Low[i]-margin, o.High[i]+margin
	}
	return low, high
}

// padWindow gives the window a margin, and makes it square unless its sides are so
// unlike that they are probably in different units.
func (o *Outline) padWindow() {
	longest := max(o.High[0]-o.Low[0], o.High[1]-o.Low[1])
	for i := range o.Low {
		middle, side := (o.Low[i]+o.High[i])/2, o.High[i]-o.Low[i]
		if side == 0 || 4*side >= longest {
			side = longest
		}
		if side == 0 {
			side = 1
		}
		side = max(side, planarResolution*math.Abs(middle))
		o.Low[i], o.High[i] = middle-0.57*side, middle+0.57*side
	}
}

// NewWindow returns an outline with no figures, whose window holds the points.
func NewWindow(points []Vertex) Outline {
	o := Outline{Low: points[0], High: points[0]}
	o.includeVertices(points...)
	o.padWindow()
	return o
}
