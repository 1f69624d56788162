package catalog

import (
	"fmt"
	"math"

	"golang.org/x/text/unicode/norm"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/csvtable"
	"github.com/approachsim/approachsim/internal/suggest"
	"github.com/approachsim/approachsim/pkg/game"
)

// Axis is a player's actions or the coordinates. A user refers to an element by
// name or by 1-based position.
type Axis struct {
	game.Space
	noun    string
	indices map[string]int
}

func NewAxis(space game.Space, noun string) Axis {
	indices := make(map[string]int, len(space.Names))
	for i, name := range space.Names {
		indices[norm.NFC.String(name)] = i
	}
	if space.IsBox() {
		noun = "box coordinate"
	}
	return Axis{space, noun, indices}
}

func NewAgentAxis(g *game.Game) Axis { return NewAxis(g.Agent, "action") }

func NewOpponentAxis(g *game.Game) Axis { return NewAxis(g.Opponent, "opponent action") }

func NewCoordinateAxis(g *game.Game) Axis {
	return NewAxis(game.Space{Size: g.Dim, Names: g.Coordinates}, "coordinate")
}

// getCoordinateAxis returns the axis of the vectors that are being read.
func (s Scope) getCoordinateAxis() Axis {
	if s.vectorAxis != nil {
		return *s.vectorAxis
	}
	return NewCoordinateAxis(s.Game)
}

// ListLabels returns the name, or else the position, of each element.
func (x Axis) ListLabels() []string {
	all := make([]string, x.Size)
	for i := range all {
		all[i] = x.GetActionName(i)
	}
	return all
}

// findIndex returns the index of a name or a position. An accent may be encoded either way.
func (x Axis) findIndex(text string) (int, bool) {
	if i, found := x.indices[norm.NFC.String(text)]; found {
		return i, true
	}
	position, err := config.ParseDecimal(text)
	return int(position) - 1, err == nil && position == math.Trunc(position) && 1 <= position && position <= float64(x.Size)
}

// newUnknownError returns the error for a text that findIndex does not find.
func (x Axis) newUnknownError(text string) error {
	if _, err := config.ParseDecimal(text); err == nil || x.Names == nil {
		return fmt.Errorf("unknown %s %s; positions run from 1 to %d", x.noun, suggest.QuoteText(text), x.Size)
	}
	return suggest.NewUnknownError(x.noun, text, x.Names)
}

func (x Axis) decodeIndex(n config.Node) (int, error) {
	if n.Text == "" {
		return 0, n.NewExpectedError("a name or a position")
	}
	i, found := x.findIndex(n.Text)
	if !found {
		return 0, n.Errorf("%w", x.newUnknownError(n.Text))
	}
	return i, nil
}

// encodeIndex returns element i as a filled scenario writes it.
func (x Axis) encodeIndex(i int) any {
	if x.Names != nil {
		return x.Names[i]
	}
	return i + 1
}

func (x Axis) newUnitVector(i int) []float64 {
	weights := make([]float64, x.Size)
	weights[i] = 1
	return weights
}

// DecodeNumbers reads a number for each element.
func (x Axis) DecodeNumbers(n config.Node) ([]float64, error) {
	return n.AppendNumbers(nil, x.Size, x.noun)
}

// decodeWeights reads a list of numbers, or a mapping in which absent elements have weight 0.
func (x Axis) decodeWeights(n config.Node) ([]float64, error) {
	if n.Shape != config.Mapping {
		return x.DecodeNumbers(n)
	}
	weights, given := make([]float64, x.Size), make([]bool, x.Size)
	for k, key := range n.Keys {
		if n.Items[k].Shape == config.Null && config.IsInteger(key.Text) {
			return nil, config.Node{Value: key, Path: n.Path}.Errorf("the key %s has no number%s", key, config.CommaAdvice)
		}
		i, err := x.decodeIndex(config.Node{Value: key, Path: n.Path})
		if err != nil {
			return nil, err
		}
		item := config.Node{Value: n.Items[k], Path: n.Path + "." + key.Text}
		if given[i] {
			return nil, item.Errorf("this %s is given twice", x.noun)
		}
		given[i] = true
		if weights[i], err = item.DecodeNumber(); err != nil {
			return nil, err
		}
	}
	return weights, nil
}

const uniformKeyword = "uniform"

// decodeMix reads a probability for each action, or a point of a box.
func (x Axis) decodeMix(n config.Node) ([]float64, error) {
	if x.IsBox() {
		return x.decodePoint(n)
	}
	if n.Text == uniformKeyword {
		return x.NewUniformMix(), nil
	}
	mix, err := x.decodeWeights(n)
	if err != nil {
		return nil, err
	}
	sum := 0.0
	for i, p := range mix {
		if p < 0 {
			return nil, n.Errorf("expected probabilities, found %g for %s %s", p, x.noun, x.GetActionName(i))
		}
		sum += p
	}
	if sumError := math.Abs(sum - 1); sumError > 0.02 {
		return nil, n.Errorf("a mix must sum to 1, and this sums to %.10g", sum)
	} else if sumError > 1e-9 {
		return nil, n.Errorf("a mix must sum to 1, and this sums to %.10g; fractions such as 1/3 are exact", sum)
	}
	return mix, nil
}

// selection is one or more elements of an axis.
type selection struct {
	Axis
	selected []int
	isSingle bool
	points   [][]float64 // on a box, instead of selected
}

func (s selection) GetEncodedForm() any {
	if s.points != nil {
		return s.points
	}
	if s.isSingle {
		return s.encodeIndex(s.selected[0])
	}
	all := make([]any, len(s.selected))
	for k, i := range s.selected {
		all[k] = s.encodeIndex(i)
	}
	return all
}

var (
	mixType    = newScopedType("mix", weightsSchema, func(a *entryArgs, n config.Node) ([]float64, error) { return a.Actions.decodeMix(n) })
	actionType = newScopedType("action", &config.Schema{Type: config.ListNullableTypes("string", "integer", "boolean"), Minimum: new(1.0)}, func(a *entryArgs, n config.Node) (selection, error) {
		if a.Actions.IsBox() {
			return selection{}, n.Errorf("this side plays points of a box; give \"point\", with a number for each coordinate")
		}
		i, err := a.Actions.decodeIndex(n)
		return selection{Axis: a.Actions, selected: []int{i}, isSingle: true}, err
	})
	// On a box, actions are points.
	actionsType = newScopedType("list of actions", weightsListSchema, func(a *entryArgs, n config.Node) (selection, error) {
		if a.Actions.IsBox() {
			points, err := readPoints(a, n)
			return selection{points: points}, err
		}
		chosen, err := config.DecodeList(n, "actions", a.Actions.decodeIndex)
		return selection{Axis: a.Actions, selected: chosen}, err
	})
)

// readSequence reads a table of the axis's names or positions.
func (x Axis) readSequence(t *csvtable.Table) ([]int, error) {
	return csvtable.ActionResolver{Names: x.Names, FindAction: x.findIndex, NewUnknownError: x.newUnknownError}.ReadSequence(t)
}
