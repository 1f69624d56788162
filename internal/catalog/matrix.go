package catalog

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/csvtable"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/game"
)

func DescribeMatrix(g *game.Game) string {
	phrase := fmt.Sprintf("%d×%d, ", g.Agent.Size, g.Opponent.Size)
	switch {
	case g.InLosses:
		phrase += "scalar losses"
	case g.Dim == 1:
		phrase += "scalar payoffs"
	default:
		phrase += textio.FormatCount(g.Dim, "coordinate")
	}
	return phrase
}

// checkTableKeys refuses header and row_labels in a game that has no CSV file.
func checkTableKeys(a *entryArgs) error {
	if file := matrixFileOption.GetNode(a); file.IsGiven() && !a.Files.isNFG(file) {
		return nil
	}
	for _, o := range []config.Option[bool]{headerOption, rowLabelsOption} {
		if o.IsGiven(a) {
			return o.GetNode(a).Errorf("this key goes with a CSV file")
		}
	}
	return nil
}

var (
	payoffsOption      = config.Option[*payoffMatrix]{Name: "payoffs", Type: payoffMatrixType, Group: "cells", Doc: "payoffs[action][opponent action]: a number or a vector"}
	lossesOption       = config.Option[*payoffMatrix]{Name: "losses", Type: payoffMatrixType, Group: "cells", Doc: "the same, for numbers that the agent minimises"}
	matrixFileOption   = config.Option[string]{Name: "file", Type: pathType, Group: "cells", Doc: "a CSV matrix, or a YAML or JSON file that holds the game"}
	matrixValuesOption = config.Option[string]{Name: "values", Type: config.NewEnumType("payoffs", "losses"), DefaultDoc: "payoffs", Doc: "what a CSV file's numbers are"}
)

func newMatrixEntry() Entry[GameSetup] {
	return Entry[GameSetup]{
		Name:    "matrix",
		Summary: "a table of numbers or vectors; the type of a game that names none",
		Needs:   "one of payoffs, losses and file",
		Options: config.OptionList{payoffsOption, lossesOption, matrixFileOption, matrixValuesOption, headerOption, rowLabelsOption},
		build:   buildMatrix,
	}
}

func buildMatrix(a *entryArgs) (GameSetup, error) {
	key, source, values := "payoffs", matrixFileOption.GetNode(a), matrixValuesOption.GetNode(a)
	if err := checkTableKeys(a); err != nil {
		return GameSetup{}, err
	}
	csvMatrix := &csvtable.Matrix{}
	switch {
	case source.IsGiven():
		if values.IsGiven() {
			key = values.Text
		}
		options := csvtable.MatrixOptions{Header: getOptionalBool(a, headerOption), RowLabels: getOptionalBool(a, rowLabelsOption)}
		var err error
		if csvMatrix, err = readTableFile(a.Files, source, options.ReadMatrix); err != nil {
			return GameSetup{}, err
		}
		a.ReplaceOption("file", config.Member{Key: key, Value: &payoffMatrix{csvMatrix.RowCount, csvMatrix.ColumnCount, 1, csvMatrix.Values}})
		a.DeleteOptions(matrixValuesOption.Name, headerOption.Name, rowLabelsOption.Name)
	case values.IsGiven():
		return GameSetup{}, values.Errorf("this key goes with a CSV file; otherwise give \"payoffs\" or \"losses\"")
	case lossesOption.IsGiven(a):
		key, source = "losses", lossesOption.GetNode(a)
	default:
		source = a.Node.GetChild(key)
	}
	cells := cmp.Or(payoffsOption.GetValue(a), lossesOption.GetValue(a))
	if cells == nil {
		return GameSetup{}, a.Node.Errorf("a game needs \"payoffs\", \"losses\", a \"file\" or a \"type\"")
	}
	if err := cells.checkLosses(source); key == "losses" && err != nil {
		return GameSetup{}, err
	}
	g, err := game.NewFromCells(cells.rows, cells.columns, cells.dim, cells.numbers)
	if err != nil {
		return GameSetup{}, source.Errorf("%w", err)
	}
	if key == "losses" {
		g = g.ConvertToLosses()
	}
	g.Agent.Names, g.Opponent.Names = csvMatrix.RowNames, csvMatrix.ColumnNames
	return GameSetup{Game: g, IsMatrix: true, savesNames: true, Description: DescribeMatrix(g)}, nil
}

// payoffMatrix is a game's numbers, as game.NewFromCells takes them.
type payoffMatrix struct {
	rows, columns, dim int
	numbers            []float64
}

func (g *payoffMatrix) GetEncodedForm() any {
	rows := make([]any, 0, g.rows)
	for row := range slices.Chunk(g.numbers, g.columns*g.dim) {
		if g.dim == 1 {
			rows = append(rows, row)
		} else {
			rows = append(rows, slices.Collect(slices.Chunk(row, g.dim)))
		}
	}
	return rows
}

func (g *payoffMatrix) checkLosses(n config.Node) error {
	if g.dim > 1 {
		return n.Errorf("losses are single numbers; give vectors as \"payoffs\"")
	}
	return nil
}

// decodePayoffMatrix reads a table whose first cell sets the shape of the rest.
func decodePayoffMatrix(n config.Node) (*payoffMatrix, error) {
	if n.Shape != config.List || len(n.Items) == 0 {
		return nil, n.NewExpectedError("a list with a row for each action")
	}
	first := n.GetItem(0)
	if first.Shape != config.List || len(first.Items) == 0 {
		return nil, first.NewExpectedError("a row: a list with an entry for each opponent action")
	}
	g := &payoffMatrix{rows: len(n.Items), columns: len(first.Items), dim: max(1, len(first.Items[0].Items))}
	if err := checkCells(n, g.rows, g.columns, g.dim); err != nil {
		return nil, err
	}
	g.numbers = make([]float64, 0, g.rows*g.columns*g.dim)
	element := "vector"
	if g.dim == 1 {
		element = "number"
	}
	for _, row := range n.ListElements() {
		err := row.CheckLength(g.columns, element, "opponent action as in the first row")
		for b := 0; b < g.columns && err == nil; b++ {
			const each = "coordinate as in the first cell"
			if g.numbers, err = (config.Node{Value: row.Items[b]}).AppendNumbers(g.numbers, g.dim, each); err != nil {
				_, err = row.GetItem(b).AppendNumbers(nil, g.dim, each) // again, for the path in the message
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return g, nil
}
