package engine

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"strings"

	"github.com/approachsim/approachsim/pkg/game"
)

// validateMove returns the reason why move is not a legal move in space, or nil.
func validateMove(space *game.Space, move game.Move) error {
	if err := space.ValidateMix(move.Mix); err != nil || move.Action == game.NoAction {
		return err
	}
	if space.IsBox() {
		return errors.New("a point of a box has no Action; return game.Mixed(point)")
	}
	if move.Action < 0 || move.Action >= space.Size {
		return fmt.Errorf("Move.Action is %d, but must be from 0 to %d, or game.NoAction", move.Action, space.Size-1)
	}
	for i, expected := range space.Pure(move.Action).Mix {
		if move.Mix[i] != expected {
			return fmt.Errorf("Move.Action is %d, but Move.Mix[%d] is %g; return Space.Pure(action) or game.Mixed(mix)", move.Action, i, move.Mix[i])
		}
	}
	return nil
}

var builtInPackagePrefix = path.Dir(reflect.TypeFor[Match]().PkgPath()) + "/"

// containsUserCode reports whether options, a Contestant or a game.Learner, has or
// holds a type from outside this module. It inspects the dynamic types, since a marker
// method would be inherited by a user's type that embeds a built-in one.
func containsUserCode[Options any](options Options) bool {
	return valueContainsUserCode(reflect.ValueOf(&options).Elem())
}

func valueContainsUserCode(value reflect.Value) bool {
	switch value.Kind() {
	case reflect.Interface:
		return !value.IsNil() && (!isBuiltInType(value.Elem().Type()) || valueContainsUserCode(reflect.Indirect(value.Elem())))
	case reflect.Func:
		return !value.IsNil()
	case reflect.Struct:
		for i := range value.NumField() {
			if valueContainsUserCode(value.Field(i)) {
				return true
			}
		}
	case reflect.Slice:
		// A slice of numbers can be a whole data set, so it is not traversed.
		if kind := value.Type().Elem().Kind(); kind == reflect.Struct || kind == reflect.Interface {
			for i := range value.Len() {
				if valueContainsUserCode(value.Index(i)) {
					return true
				}
			}
		}
	}
	return false
}

func isBuiltInType(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return strings.HasPrefix(t.PkgPath(), builtInPackagePrefix) && !strings.HasSuffix(t.PkgPath(), "_test")
}

// validatedPlayer is a user's agent in an opponent's simulation, which the engine does not see.
type validatedPlayer struct {
	game.Player
	space *game.Space
}

func (p validatedPlayer) Play(r *game.Round) (game.Move, error) {
	move, err := p.Player.Play(r)
	if err == nil {
		err = validateMove(p.space, move)
	}
	return move, err
}
