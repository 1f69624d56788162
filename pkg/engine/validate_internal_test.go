package engine

import (
	"testing"

	"github.com/approachsim/approachsim/pkg/external"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
)

func TestBuiltInPlayersAreNotValidated(t *testing.T) {
	learning := opponents.Learning{Learner: strategies.Hedge{}}
	for _, contestant := range []Contestant{
		strategies.ResponseBased{}, &strategies.Blackwell{}, external.Player{}, learning,
		opponents.Phases{Phases: []opponents.Phase{{Rounds: 1, Opponent: learning}}},
	} {
		if containsUserCode(contestant) {
			t.Errorf("%T is treated as a user's type", contestant)
		}
	}
	type embedding = struct{ strategies.Hedge }
	for _, contestant := range []Contestant{embedding{}, (*embedding)(nil)} {
		if !containsUserCode(contestant) {
			t.Errorf("%T is treated as built in", contestant)
		}
	}
}
