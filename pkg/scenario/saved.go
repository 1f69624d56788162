package scenario

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/internal/config"
)

// LoadFilled builds the Game and Problem of a saved result's scenario, at the first
// point of any sweep. It reads no file.
func LoadFilled(filled json.RawMessage) (*Scenario, error) {
	root, err := config.ReadTree(bytes.NewReader(filled), config.NewFlagOrigin("the saved scenario"))
	if err != nil {
		return nil, err
	}
	if root.Shape != config.Mapping {
		return nil, config.Node{Value: root}.NewExpectedError("a mapping")
	}
	return resolveScenario(catalog.NewFiles(true), root, Options{Command: Check})
}

// CheckFilled requires LoadFilled to give the game and target that about describes.
func CheckFilled(filled json.RawMessage, about About) error {
	s, err := LoadFilled(filled)
	if err != nil {
		return err
	}
	if rebuilt := s.About; !slices.Equal(rebuilt.Coordinates, about.Coordinates) || rebuilt.Lifted != about.Lifted ||
		!slices.Equal(rebuilt.Actions, about.Actions) || !slices.Equal(rebuilt.OpponentActions, about.OpponentActions) {
		return errors.New("the saved scenario does not have the game and target that were played")
	}
	return nil
}

// LoadSavedExpectations returns what is needed to test a saved result again: a Scenario with About,
// the expectations that filled holds, and those of --expect. It builds no game.
// The name is that of the result's file.
func LoadSavedExpectations(name string, filled json.RawMessage, about About, expect []string) (*Scenario, error) {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(filled, &members); err != nil {
		return nil, fmt.Errorf("%s: scenario: expected a mapping", name)
	}
	root := &config.Value{Origin: config.NewFlagOrigin(name), Shape: config.Mapping}
	for _, key := range []string{"expect", "expect_always", "expect_mean"} {
		v, err := config.ReadTree(bytes.NewReader(members[key]), root.Origin)
		if err != nil {
			return nil, err
		}
		root = root.WithKey(key, v)
	}
	s := &Scenario{About: about, Inputs: []string{name}}
	return s, s.readExpectations(config.Node{Value: root, Path: "scenario"}, expect)
}
