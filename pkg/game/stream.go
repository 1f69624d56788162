package game

import "math/rand/v2"

// Stream is a reproducible source of random numbers.
type Stream struct{ pcg rand.PCG }

// NewStream returns the stream of one side in one replication. Streams that
// differ in any argument are statistically independent.
func NewStream(seed uint64, replication, side int) *Stream {
	// Nearby PCG states give correlated output, so each argument is hashed by a
	// separate generator before it seeds the state.
	hash := func(a, b uint64) uint64 { return rand.NewPCG(a, b).Uint64() }
	high := hash(hash(seed, 0x9e3779b97f4a7c15), uint64(replication))
	s := new(Stream)
	s.pcg.Seed(high, hash(high^seed, uint64(side)))
	return s
}

// Uint64 returns 64 random bits; a Stream is a rand.Source.
func (s *Stream) Uint64() uint64 { return s.pcg.Uint64() }

// Float64 returns a number that is uniform in [0, 1).
func (s *Stream) Float64() float64 { return float64(int64(s.pcg.Uint64()>>11)) * 0x1p-53 }
