package kahan

import "math"

// Dot is a dot product as accurate as one in twice the precision: algorithm Dot2 of
// Ogita, Rump and Oishi (2005). Its zero value is 0.
type Dot struct{ sum, compensation float64 }

// Add adds x·y.
func (d *Dot) Add(x, y float64) {
	product := float64(x * y)
	sum := d.sum + product
	added := sum - d.sum
	d.compensation += (d.sum - (sum - added)) + (product - added) + math.FMA(x, y, -product)
	d.sum = sum
}

// Round returns the result as one float64.
func (d Dot) Round() float64 { return d.sum + d.compensation }
