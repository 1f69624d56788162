package convex

// All tolerances are relative.
const (
	parallelTolerance    = 1e-13 // a direction with a smaller cosine to a normal is parallel to the face
	conflictTolerance    = 1e-13 // of a row's terms: covers the conversion of decimal input to binary
	gapTolerance         = 1e-14 // of the rewards' range: a smaller gap or first-order gain is rounding error
	roundingTolerance    = 1e-15 // a few ulps: a smaller weight, distance or improvement counts as 0
	feasibilityTolerance = 1e-10 // of the rewards' magnitude: a smaller violation may be solver error
)
