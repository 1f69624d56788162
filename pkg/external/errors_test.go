//go:build unix

package external_test

import (
	"context"
	"errors"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

func waitUntil(condition func() bool) bool {
	for end := time.Now().Add(10 * time.Second); time.Now().Before(end); time.Sleep(time.Millisecond) {
		if condition() {
			return true
		}
	}
	return false
}

// assertExited checks that a "parent-" program and its own child have ended.
func assertExited(t *testing.T, directory string) {
	for pid := range strings.FieldsSeq(string(fixture.Must(os.ReadFile(directory + "/pids")))) {
		if !waitUntil(func() bool {
			stat, _ := os.ReadFile("/proc/" + pid + "/stat") // a container's init may never reap
			return syscall.Kill(fixture.Must(strconv.Atoi(pid)), 0) != nil || strings.Contains(string(stat), ") Z ")
		}) {
			t.Errorf("process %s is left", pid)
		}
	}
}

func TestErrorsAreExplainedAndKillProcesses(t *testing.T) {
	const words = `\nthe end of its standard error:\n(  chatter\n){19}  last\\x00words$`
	for behavior, expected := range map[string]string{
		"exit":    `^round 3: the agent: "mine" exited without an answer \(exit status 4\)` + words,
		"stall":   `^round 3: .* no answer within 1s` + words,
		"rubbish": "^round 3: .* answered `loss: 0.3`.*" + words,
		"endless": `^round 3: .* a line of more than \d+ bytes` + words,
		"deaf":    `^round \d+: .* did not read its input for 1s`,
		"eager":   `^after round 5000: .* more answers than`,
		"steady":  "", "linger": "",
	} {
		t.Run(behavior, func(t *testing.T) {
			t.Parallel()
			p, directory := newTestPlayer(t, "parent-"+behavior, secondActionReply)
			if strings.Contains(expected, "1s") {
				p.Timeout = time.Second
			}
			_, err := engine.Play(t.Context(), newLossMatch(p, opponents.Fixed{}, 5000))
			if (err == nil) != (expected == "") || err != nil && !regexp.MustCompile(expected).MatchString(err.Error()) {
				t.Errorf("actual %v, expected %s", err, expected)
			}
			assertExited(t, directory)
		})
	}
}

func TestFirstTimeoutSuggestsFlushing(t *testing.T) {
	p, _ := newTestPlayer(t, "sleep", secondActionReply)
	p.Timeout = 20 * time.Millisecond
	if _, err := engine.Play(t.Context(), newLossMatch(p, opponents.Fixed{}, 5)); err == nil || !strings.Contains(err.Error(), "flush") {
		t.Error(err)
	}
}

// failingPlayer fails to start, or panics in its first round.
type failingPlayer struct{ starts bool }

func (b failingPlayer) Start(*target.Problem, game.Seat) (game.Player, error) {
	if !b.starts {
		return nil, errors.New("broken")
	}
	return b, nil
}
func (failingPlayer) Play(*game.Round) (game.Move, error) { panic("broken") }
func (failingPlayer) Observe(*game.Round)                 {}

func TestOtherPlayersErrorEndsProcess(t *testing.T) {
	for name, arrange := range map[string]func(p engine.Contestant) engine.Match{
		"start": func(p engine.Contestant) engine.Match { return newLossMatch(p, failingPlayer{}, 5) },
		"panic": func(p engine.Contestant) engine.Match { return newLossMatch(p, failingPlayer{starts: true}, 5) },
		"phase": func(p engine.Contestant) engine.Match {
			return newLossMatch(strategies.Fixed{}, opponents.Phases{Phases: []opponents.Phase{{Rounds: 1, Opponent: p}, {Rounds: 1, Opponent: failingPlayer{}}}}, 5)
		},
	} {
		t.Run(name, func(t *testing.T) {
			p, directory := newTestPlayer(t, "parent-steady", secondActionReply)
			_, err := engine.PlayAll(t.Context(), engine.Batch{Count: 1, Match: func(int) engine.Match { return arrange(p) }})
			if _, unclosed := os.Stat(directory + "/heard"); unclosed != nil || err == nil || !strings.Contains(err.Error(), "broken") {
				t.Errorf("%v; %v", err, unclosed)
			}
			assertExited(t, directory)
		})
	}
}

// The agent has moved in round 3 when the run ends, and that must not show.
func TestAnInterruptedRunIsAShorterRun(t *testing.T) {
	for _, agent := range []engine.Contestant{strategies.ResponseBased{}, strategies.Blackwell{}} {
		p, directory := newTestPlayer(t, "parent-stall", secondActionReply)
		p.Opponent = true
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			waitUntil(func() bool { _, err := os.Stat(directory + "/stalled"); return err == nil })
			cancel()
		}()
		actual, err := engine.Play(ctx, newLossMatch(agent, p, 100))
		expected := fixture.Must(engine.Play(t.Context(), newLossMatch(agent, opponents.Sequence{Actions: []int{1}}, 2)))
		if !errors.Is(err, context.Canceled) || !reflect.DeepEqual(actual.Checkpoints, expected.Checkpoints) {
			t.Errorf("%T: %v, with %+v, expected %+v", agent, err, actual, expected)
		}
		assertExited(t, directory)
	}
}
