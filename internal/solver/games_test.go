package solver

import (
	"math"
	"math/rand/v2"
)

// testGame is a row-major matrix with its shape.
type testGame struct {
	m, n int
	a    []float64
}

func makeGame(m, n int, entry func(i, j int) float64) testGame {
	a := make([]float64, m*n)
	for k := range a {
		a[k] = entry(k/n, k%n)
	}
	return testGame{m, n, a}
}

func (g testGame) getPayoff(i, j int) float64 { return g.a[i*g.n+j] }

func makeUniformGame(r *rand.Rand, m, n int) testGame {
	return makeGame(m, n, func(int, int) float64 { return r.Float64() })
}

func makeIntegerGame(r *rand.Rand, m, n, levels int) testGame {
	return makeGame(m, n, func(int, int) float64 { return float64(r.IntN(levels) - levels/2) })
}

func makeLowRankGame(r *rand.Rand, m, n int) testGame {
	rank := 1 + r.IntN(4)
	left, right := makeUniformGame(r, m, rank), makeUniformGame(r, rank, n)
	return makeGame(m, n, func(i, j int) (sum float64) {
		for k := range rank {
			sum += (left.getPayoff(i, k) - 0.5) * (right.getPayoff(k, j) - 0.5)
		}
		return sum
	})
}

func makeRepeatedGame(r *rand.Rand, m, n int) testGame {
	core := makeUniformGame(r, (m+2)/3, (n+2)/3)
	return makeGame(m, n, func(i, j int) float64 { return core.getPayoff(i%core.m, j%core.n) })
}

// addNoise returns a generator that adds noise of magnitude 1e-4 to 1e-15 to kind's games.
func addNoise(kind func(*rand.Rand, int, int) testGame) func(*rand.Rand, int, int) testGame {
	return func(r *rand.Rand, m, n int) testGame {
		g, noise := kind(r, m, n), math.Pow(10, -4-11*r.Float64())
		return makeGame(m, n, func(i, j int) float64 { return g.getPayoff(i, j) + noise*r.NormFloat64() })
	}
}

func makeTiedGame(r *rand.Rand, m, n int) testGame { return makeIntegerGame(r, m, n, 2+r.IntN(3)) }

func drawPowersOfTen(r *rand.Rand, n int) []float64 {
	return makeGame(1, n, func(int, int) float64 { return math.Pow(10, float64(r.IntN(13)-6)) }).a
}

var gameKinds = []struct {
	name     string
	generate func(r *rand.Rand, m, n int) testGame
}{
	{"uniform", makeUniformGame},
	{"constant", func(_ *rand.Rand, m, n int) testGame { return makeGame(m, n, func(int, int) float64 { return 3 }) }},
	{"repeated", makeRepeatedGame},
	{"dominated", func(r *rand.Rand, m, n int) testGame {
		g := makeRepeatedGame(r, m, n)
		return makeGame(m, n, func(i, j int) float64 { return g.getPayoff(i, j) + float64(j%3-i%2)/4 })
	}},
	{"low rank", makeLowRankGame},
	{"ties", makeTiedGame},
	{"sparse", func(r *rand.Rand, m, n int) testGame {
		return makeGame(m, n, func(int, int) float64 { return float64(r.IntN(10) / 9) })
	}},
	{"identity", func(_ *rand.Rand, m, n int) testGame {
		return makeGame(m, n, func(i, j int) float64 { return max(0, 1-math.Abs(float64(i-j))) })
	}},
	{"skew", func(r *rand.Rand, m, n int) testGame {
		g := makeTiedGame(r, max(m, n), max(m, n))
		return makeGame(m, n, func(i, j int) float64 { return g.getPayoff(i, j) - g.getPayoff(j, i) })
	}},
	{"scaled rows", func(r *rand.Rand, m, n int) testGame {
		size := drawPowersOfTen(r, m)
		return makeGame(m, n, func(i, _ int) float64 { return size[i] * r.NormFloat64() })
	}},
	{"scaled columns", func(r *rand.Rand, m, n int) testGame {
		size := drawPowersOfTen(r, n)
		return makeGame(m, n, func(_, j int) float64 { return size[j] * r.NormFloat64() })
	}},
	{"scaled entries", func(r *rand.Rand, m, n int) testGame {
		size := drawPowersOfTen(r, m*n)
		return makeGame(m, n, func(i, j int) float64 { return size[i*n+j] * r.NormFloat64() })
	}},
	{"Hilbert", func(_ *rand.Rand, m, n int) testGame {
		return makeGame(m, n, func(i, j int) float64 { return float64(1-(i+j)%2*2) / float64(i+j+1) })
	}},
	{"smooth", func(r *rand.Rand, m, n int) testGame {
		width := 1 + 30*r.Float64()
		return makeGame(m, n, func(i, j int) float64 {
			d := float64(i)/float64(m) - float64(j)/float64(n)
			return math.Exp(-width * d * d)
		})
	}},
	{"nearly low rank", addNoise(makeLowRankGame)},
	{"nearly repeated", addNoise(makeRepeatedGame)},
	{"nearly tied", addNoise(makeTiedGame)},
}
