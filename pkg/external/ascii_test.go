package external_test

import (
	"os"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/opponents"
)

func TestNamesAreEscapedToASCII(t *testing.T) {
	player, directory := newTestPlayer(t, "record", `{"action": "caf\u00e9"}`)
	m := newLossMatch(player, opponents.Fixed{}, 2)
	m.Problem.Game.Agent.Names = []string{"café", "快🎲"}
	fixture.Must(engine.Play(t.Context(), m))
	// As Python's json.dumps writes them.
	const expected = `"action_names":["caf\u00e9","\u5feb\ud83c\udfb2"]`
	if messages := string(fixture.Must(os.ReadFile(directory + "/heard"))); !strings.Contains(messages, expected) {
		t.Errorf("actual %s, expected it to contain %s", messages, expected)
	}
}
