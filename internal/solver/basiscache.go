package solver

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
)

// basisCache stores the bases that a small game's tableau has visited. For fixed payoffs, the
// reduced costs of a basis are a linear map of the column offsets, and the basis after a pivot
// does not depend on them. So the simplex method can follow cached edges without pivoting.
type basisCache struct {
	current *vertex
	byBasis map[uint64]*vertex
	cost    []float64
	unused  []vertex
}

type vertex struct {
	pricing, norms     []float64 // pricing has a row for each column offset, and then the constant
	next               []*vertex // by column; nil until that edge is first followed
	basic, nonbasic    []int
	column             []float64 // the mix q
	bestResponsePayoff float64
}

// computeCacheCapacity returns the number of vertices to allocate: the number of bases,
// up to a few megabytes. It returns 0 for a game so large that most lookups would miss.
func computeCacheCapacity(rowCount, columnCount int) int {
	if min(rowCount, columnCount) > 12 || columnCount > 16 || rowCount > 32 {
		return 0
	}
	basisCount := 1
	for j := 1; j <= columnCount; j++ {
		basisCount = basisCount * (rowCount + j) / j
	}
	return min(basisCount, 4096)
}

func newBasisCache(g *MatrixGame, t *gameTableau) *basisCache {
	size := computeCacheCapacity(g.rowCount, g.columnCount)
	bc := &basisCache{byBasis: make(map[uint64]*vertex, size), cost: make([]float64, g.width), unused: newVertices(g, size)}
	bc.current = bc.addVertex(g, t)
	return bc
}

// findOptimum follows edges to the optimal vertex, and leaves its reduced costs in bc.cost. It
// returns false if it cycles, or if the next vertex cannot be cached.
func (bc *basisCache) findOptimum(g *MatrixGame, t *gameTableau) bool {
	offsets := g.columnOffset[:g.columnCount+1]
	for range 4 * (g.rowCount + g.columnCount) {
		v := bc.current
		kernel.CombineRows(bc.cost, offsets, v.pricing)
		c := kernel.FindSteepestEdge(bc.cost, v.norms, firstAttempt.tolerance)
		if c < 0 {
			return true
		}
		if v.next[c] == nil {
			if v.next[c] = bc.expandEdge(g, t, v.nonbasic[c]); v.next[c] == nil {
				return false
			}
		}
		bc.current = v.next[c]
	}
	return false
}

// expandEdge rebuilds the tableau at the current vertex, pivots the entering variable into the
// basis, and returns the resulting vertex, or nil on failure.
func (bc *basisCache) expandEdge(g *MatrixGame, t *gameTableau, entering int) *vertex {
	if len(bc.unused) == 0 {
		return nil
	}
	copy(t.basic, bc.current.basic)
	t.startWarm(g, warmPivotFloor)
	if computeBasisKey(t.basic) != computeBasisKey(bc.current.basic) {
		return nil
	}
	c := slices.Index(t.nonbasic, entering)
	t.GatherColumn(c)
	r := kernel.FindBlockingRow(t.RHS, t.Column, firstAttempt.tolerance, pivotFloor*math.Sqrt(t.Norms[c]))
	if r < 0 {
		return nil
	}
	t.pivotAt(r, c)
	if cached := bc.byBasis[computeBasisKey(t.basic)]; cached != nil {
		return cached
	}
	return bc.addVertex(g, t)
}

func computeBasisKey(basic []int) (key uint64) {
	for _, v := range basic {
		key |= 1 << v
	}
	return key
}

// addVertex caches the tableau's basis.
func (bc *basisCache) addVertex(g *MatrixGame, t *gameTableau) *vertex {
	v := &bc.unused[0]
	bc.unused, bc.byBasis[computeBasisKey(t.basic)] = bc.unused[1:], v
	copy(v.basic, t.basic)
	copy(v.nonbasic, t.nonbasic)
	copy(v.norms, t.Norms)
	for i, variable := range t.basic {
		if variable < g.columnCount {
			copy(v.pricing[variable*g.width:], t.getRow(i))
		} else if variable == len(t.objective)-1 {
			kernel.Scale(v.pricing[g.columnCount*g.width:][:g.columnCount], -1, t.getRow(i))
		}
	}
	for j, variable := range t.nonbasic {
		if variable < g.columnCount {
			v.pricing[variable*g.width+j] = -1
		}
	}
	g.readColumnMix(t)
	copy(v.column, g.q)
	v.bestResponsePayoff = g.bestResponsePayoff
	return v
}

func newVertices(g *MatrixGame, count int) []vertex {
	m, n, width := g.rowCount, g.columnCount, g.width
	vertices, edges := make([]vertex, count), make([]*vertex, count*n)
	floatBuffer, intBuffer := make([]float64, count*(n+3)*width), make([]int, count*(m+1+n))
	for i := range vertices {
		vertices[i] = vertex{
			pricing: splitPrefix(&floatBuffer, (n+1)*width), norms: splitPrefix(&floatBuffer, width), column: splitPrefix(&floatBuffer, width),
			next: splitPrefix(&edges, n), basic: splitPrefix(&intBuffer, m+1), nonbasic: splitPrefix(&intBuffer, n),
		}
	}
	return vertices
}

func splitPrefix[T any](buffer *[]T, count int) []T {
	part := (*buffer)[:count:count]
	*buffer = (*buffer)[count:]
	return part
}
