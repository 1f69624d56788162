// Package convex implements the non-empty closed convex sets used as targets, each with an
// exact projection and an exact response. Constructors take finite vectors of equal length, and
// return an error for an empty set.
package convex

// Set is a non-empty closed convex set. It owns scratch buffers and warm starts, so each
// goroutine needs its own Clone. Methods are deterministic, and the per-round ones do not
// allocate after warm-up.
type Set interface {
	// Dim is the number of coordinates.
	Dim() int

	// Clone returns the same set with separate scratch buffers.
	Clone() Set

	// Project writes the point of the set nearest to x, and returns its distance.
	// For x inside, dst is x and the distance is exactly 0. dst may be x.
	Project(dst, x []float64) (distance float64)

	// GetSignedDistance returns the distance if x is outside. Inside, it is at most 0 and increases
	// toward the boundary.
	GetSignedDistance(x []float64) float64

	// ComputeSupport returns sup w·s over the set and writes a maximizer to dst. If the supremum is
	// +Inf, dst is unspecified.
	ComputeSupport(dst, w []float64) float64

	// FindResponse writes a mix whose reward minimizes the distance to the set, and that reward's
	// projection to point; gap is the distance. rows[k*len(mix)+a] is coordinate k of action a's
	// reward.
	FindResponse(mix, point, rows []float64) (gap float64, err error)

	// NewRecessionCone returns a new copy of the recession cone, or nil for a bounded set.
	NewRecessionCone() *Cone

	// GetFaces describes the set as normals[i]·x ≤ offsets[i], with read-only unit normals. ok is
	// false for a ball and a hull.
	GetFaces() (normals [][]float64, offsets []float64, ok bool)

	// Transform returns {(s − shift)·scale}, elementwise. Scales are positive, and equal for a
	// ball; nil means 1.
	Transform(shift, scale []float64) Set
}

// GetRadius returns the radius of a ball, and 0 for any other set.
func GetRadius(set Set) float64 {
	if b, ok := set.(*ball); ok {
		return b.radius
	}
	return 0
}

// GetExtent returns the width of a hull in coordinate k, and 0 for any other set.
func GetExtent(set Set, k int) float64 {
	h, ok := set.(*hull)
	if !ok {
		return 0
	}
	low, high := h.points[k], h.points[k]
	for i := k; i < len(h.points); i += h.Dim() {
		low, high = min(low, h.points[i]), max(high, h.points[i])
	}
	return high - low
}

// IsPolytope reports whether set has several faces and is not stored as a box or a point.
func IsPolytope(set Set) bool {
	p, ok := set.(*polyhedron)
	return ok && len(p.offsets) > 1
}
