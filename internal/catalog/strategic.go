package catalog

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/nfg"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/game"
)

// ConvertToZeroSum returns the scalar game g as a game of two players. Errors name n.
func ConvertToZeroSum(n config.Node, g *game.Game) (*game.Multi, error) {
	if g.HasBox() {
		return nil, n.Errorf("many players need lists of actions, and this game has a box; give an \"agent\" in place of \"strategies\"")
	}
	if g.Dim != 1 {
		return nil, n.Errorf("many players need scalar payoffs, or \"players\" and a payoff for each; this game has %s", textio.FormatCount(g.Dim, "coordinate"))
	}
	multi, err := g.ConvertToMulti()
	if err != nil {
		return nil, n.Errorf("%w", err)
	}
	return multi, nil
}

const strategicForm = "strategic-form"

var (
	playersOption         = config.Option[playerList]{Name: "players", Type: config.NewType("names, or a number", config.NewItemOrListSchema(config.NewIntegerSchema(1), nameListSchema), decodePlayerList), DefaultDoc: "positions", Doc: "who plays"}
	playerPayoffsOption   = config.Option[config.Encodable]{Name: "payoffs", Type: newScopedType("table", tableSchema, readPlayerCells), Group: "cells", Doc: "payoffs[i1]...[iK]: a number for each player; a plain matrix is zero-sum"}
	playerLossesOption    = config.Option[config.Encodable]{Name: "losses", Type: newScopedType("table", tableSchema, readPlayerCells), Group: "cells", Doc: "the same, for numbers that the players minimise"}
	strategicFileOption   = config.Option[string]{Name: "file", Type: pathType, Group: "cells", Doc: "a Gambit .nfg file, or a CSV matrix"}
	strategicValuesOption = config.Option[string]{Name: "values", Type: config.NewEnumType("payoffs", "losses"), DefaultDoc: "payoffs", Doc: "what the file's numbers are"}
	playerActionsOption   = config.Option[actionNames]{Name: "actions", Type: config.NewType("lists of names", config.NewListSchema(nameListSchema), decodeActionNames), DefaultDoc: "positions", Doc: "names for each player's actions"}
)

// NewStrategicRegistry lists the games that have a payoff for each player.
func NewStrategicRegistry() Registry[*game.Multi] {
	return Registry[*game.Multi]{"game", strategicForm, []Entry[*game.Multi]{{
		Name:    strategicForm,
		Summary: "a payoff for each of many players; the type of a game with players or a .nfg file",
		Needs:   "one of payoffs, losses and file; two players and a constant sum, to be solved or played by an agent",
		Options: config.OptionList{playersOption, playerPayoffsOption, playerLossesOption, strategicFileOption, strategicValuesOption, headerOption, rowLabelsOption, playerActionsOption},
		build:   buildStrategic,
	}}}
}

// getPayoffNode returns a game's payoffs or losses.
func getPayoffNode(n config.Node) config.Node {
	if losses := n.GetChild("losses"); losses.IsGiven() {
		return losses
	}
	return n.GetChild("payoffs")
}

// IsStrategic reports whether the game n is written with a payoff for each player.
// A table of vectors is so only in self-play, and if it has no opponent_actions, coordinates or utility.
func (f *Files) IsStrategic(n config.Node, selfPlay bool) bool {
	hasKey := func(key string) bool { return n.GetChild(key).IsGiven() }
	if n.Value = n.ExpandTypeName(); hasKey("type") {
		return n.GetChild("type").Text == strategicForm
	}
	if hasKey("players") || f.isNFG(n.GetChild("file")) || len(n.GetChild("actions").ListDimensions()) > 1 {
		return true
	}
	extents := getPayoffNode(n).ListDimensions()
	return selfPlay && len(extents) > 2 && extents[len(extents)-1] > 1 &&
		!slices.ContainsFunc([]string{"opponent_actions", "coordinates", "utility"}, hasKey)
}

// playerList is the number of players, and their names or nil.
type playerList struct {
	size  int
	names []string
}

func (r playerList) GetEncodedForm() any {
	if r.names == nil {
		return r.size
	}
	return r.names
}

func decodePlayerList(n config.Node) (r playerList, err error) {
	if n.Shape == config.Scalar {
		r.size, err = n.DecodePositiveInt(game.MaxPlayers)
		return r, err
	}
	r.names, err = n.DecodeNames()
	if r.size = len(r.names); r.size > game.MaxPlayers {
		return r, n.Errorf("past the limit of %d players", game.MaxPlayers)
	}
	return r, err
}

// actionNames has each player's names, or nil for a player without any.
type actionNames [][]string

func (a actionNames) GetEncodedForm() any {
	all := make([]any, len(a))
	for k, names := range a {
		if names != nil {
			all[k] = names
		}
	}
	return all
}

func decodeActionNames(n config.Node) (actionNames, error) {
	return config.DecodeList(n, "lists of names, one for each player", func(item config.Node) ([]string, error) {
		if !item.IsGiven() {
			return nil, nil
		}
		return item.DecodeNames()
	})
}

// readPlayerCells returns a *grid for a zero-sum matrix, and otherwise a *tensor.
func readPlayerCells(a *entryArgs, n config.Node) (config.Encodable, error) {
	depth, players := len(n.ListDimensions()), playersOption.GetValue(a).size
	if players == 0 {
		players = min(max(depth-1, 2), game.MaxPlayers)
	}
	if players == 2 && depth <= 2 {
		return decodePayoffMatrix(n)
	}
	return decodeTensor(n, players)
}

func buildStrategic(a *entryArgs) (*game.Multi, error) {
	g, err := buildStrategicPayoffs(a)
	if err != nil {
		return nil, err
	}
	players := len(g.Actions)
	if given := playersOption.GetValue(a); given.size != 0 && given.size != players {
		return nil, playersOption.GetNode(a).Errorf("the game has %s, not %d", textio.FormatCount(players, "player"), given.size)
	} else if given.names != nil {
		g.Players = given.names
	}
	if given := playerActionsOption.GetNode(a); given.IsGiven() {
		if err := given.CheckLength(players, "list", "player"); err != nil {
			return nil, err
		}
		for k, names := range playerActionsOption.GetValue(a) {
			if names == nil {
				continue
			}
			if err := given.GetItem(k).CheckLength(g.Actions[k].Size, "name", fmt.Sprintf("action of player %d", k+1)); err != nil {
				return nil, err
			}
			g.Actions[k].Names = names
		}
	}
	names := make(actionNames, players)
	for k, space := range g.Actions {
		names[k] = space.Names
	}
	playersOption.SetValue(a, playerList{players, g.Players})
	playerActionsOption.SetValue(a, names)
	a.DeleteAbsentOptions()
	return g, nil
}

// buildStrategicPayoffs builds the game from its numbers, with any names that its file has.
func buildStrategicPayoffs(a *entryArgs) (*game.Multi, error) {
	source, key, gambitGame := getPayoffNode(a.Node), "payoffs", &nfg.Game{}
	if playerLossesOption.IsGiven(a) || strategicValuesOption.GetNode(a).Text == "losses" {
		key = "losses"
	}
	cells, isTensor := cmp.Or(playerPayoffsOption.GetValue(a), playerLossesOption.GetValue(a)).(*tensor)
	if err := checkTableKeys(a); err != nil {
		return nil, err
	}
	switch file, values := strategicFileOption.GetNode(a), strategicValuesOption.GetNode(a); {
	case a.Files.isNFG(file):
		var err error
		if gambitGame, err = a.Files.readNFG(file); err != nil {
			return nil, err
		}
		source, cells = file, &tensor{gambitGame.ActionCounts, gambitGame.Payoffs}
		a.ReplaceOption("file", config.Member{Key: key, Value: cells})
		a.SetEncodedValue("values", nil)
	case values.IsGiven() && !file.IsGiven():
		return nil, values.Errorf("this key goes with a file; otherwise give \"payoffs\" or \"losses\"")
	case !isTensor:
		matrix, err := buildMatrix(a)
		if err != nil {
			return nil, err
		}
		return ConvertToZeroSum(a.Node, matrix.Game)
	}
	g, err := game.NewMulti(cells.sizes, cells.numbers)
	if err != nil {
		return nil, source.Errorf("%w", err)
	}
	g.Players, g.InLosses = gambitGame.PlayerNames, key == "losses"
	for k, names := range gambitGame.ActionNames {
		g.Actions[k].Names = names
	}
	return g, nil
}
