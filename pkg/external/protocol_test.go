package external_test

import (
	"encoding/json"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/external"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

const secondActionReply = `{"action": 2}`

// newLossMatch is a game of losses that lie far from 0, so that play shifts its origin.
func newLossMatch(agent, opponent engine.Contestant, rounds int) engine.Match {
	g := fixture.NewScalarPayoffs([][]float64{{1001, 1002, 1003}, {1004, 1005, 1000}}).NewGame().ConvertToLosses()
	g.Agent.Names = []string{"up", "down"}
	return engine.Match{Problem: fixture.Must(target.Pose(g, target.NoRegret{})), Agent: agent, Opponent: opponent, Rounds: rounds}
}

func TestMessages(t *testing.T) {
	const (
		table    = `"payoffs":[[[1001],[1002],[1003]],[[1004],[1005],[1000]]],"rounds":2,`
		agent    = `{"type":"start","role":"agent","actions":2,"other_actions":3,` + table
		opponent = `{"type":"start","role":"opponent","actions":3,"other_actions":2,` + table
	)
	third := opponents.Sequence{Actions: []int{2}}
	for name, c := range map[string]struct {
		answer   string
		match    func(external.Player) engine.Match
		expected string
	}{
		"agent": {secondActionReply, func(p external.Player) engine.Match { return newLossMatch(p, third, 2) },
			agent + `"play":"sampled","utility":[-1],"action_names":["up","down"]}
{"type":"play","round":1}
{"type":"play","round":2,"last":{"action":2,"other_action":3,"reward":[1000]}}`},
		"opponent in a later phase": {secondActionReply, func(p external.Player) engine.Match {
			p.Opponent = true
			return newLossMatch(strategies.Fixed{Mix: []float64{1, 0}}, opponents.Phases{Phases: []opponents.Phase{{Rounds: 1, Opponent: third}, {Rounds: 1, Opponent: p}}}, 2)
		}, opponent + `"play":"sampled","utility":[-1],"other_action_names":["up","down"]}
{"type":"play","round":2,"last":{"action":3,"other_action":1,"reward":[1003]},"agent_mix":[1,0]}`},
		"mixed": {secondActionReply, func(p external.Player) engine.Match {
			p.Opponent = true
			m := newLossMatch(strategies.Fixed{}, p, 2)
			m.Mixed = true
			return m
		}, opponent + `"play":"mixed","utility":[-1],"other_action_names":["up","down"]}
{"type":"play","round":1,"agent_mix":[0.5,0.5]}
{"type":"play","round":2,"last":{"mix":[0,1,0],"other_mix":[0.5,0.5],"reward":[1003.5]},"agent_mix":[0.5,0.5]}`},
		"data shows only its range and its past": {secondActionReply, func(p external.Player) engine.Match {
			problem := fixture.Must(target.Pose(fixture.Must(game.Experts(2, 0, 9)), target.NoRegret{}))
			return engine.Match{Problem: problem, Agent: p, Opponent: opponents.Replay{Points: []float64{3, 4, 7, 8}}, Rounds: 2}
		}, `{"type":"start","role":"agent","actions":2,"other_actions":2,"payoffs":[[[1],[0]],[[0],[1]]],"rounds":2,"play":"sampled","utility":[1],"other_box":{"min":[0,0],"max":[9,9]}}
{"type":"play","round":1}
{"type":"play","round":2,"last":{"action":2,"other_mix":[3,4],"reward":[4]}}`},
		"own box": {`{"mix": [5, 6]}`, func(p external.Player) engine.Match {
			p.Opponent = true
			problem := fixture.Must(target.Pose(fixture.Must(game.Experts(2, 0, 9)), target.NoRegret{}))
			return engine.Match{Problem: problem, Agent: strategies.Fixed{Mix: []float64{1, 0}}, Opponent: p, Rounds: 2}
		}, `{"type":"start","role":"opponent","actions":2,"other_actions":2,"payoffs":[[[1],[0]],[[0],[1]]],"rounds":2,"play":"sampled","utility":[1],"box":{"min":[0,0],"max":[9,9]}}
{"type":"play","round":1,"agent_mix":[1,0]}
{"type":"play","round":2,"last":{"mix":[5,6],"other_action":1,"reward":[5]},"agent_mix":[1,0]}`},
	} {
		p, directory := newTestPlayer(t, "record", c.answer)
		fixture.Must(engine.Play(t.Context(), c.match(p)))
		received := regexp.MustCompile(`"seed":\d+,`).ReplaceAllString(string(fixture.Must(os.ReadFile(directory+"/heard"))), "")
		if received != c.expected+"\n" {
			t.Errorf("%s: actual\n%swant\n%s", name, received, c.expected)
		}
	}
}

func TestSeedsDifferByRunAndSideAndRepeat(t *testing.T) {
	var seeds []int32
	for _, run := range [][2]int{{1, 1}, {1, 2}, {2, 1}, {1, 1}} {
		agent, first := newTestPlayer(t, "record", secondActionReply)
		opponent, other := newTestPlayer(t, "record", secondActionReply)
		opponent.Opponent = true
		m := newLossMatch(agent, opponent, 1)
		m.Seed, m.Replication = uint64(run[0]), run[1]
		fixture.Must(engine.Play(t.Context(), m))
		for _, directory := range []string{first, other} {
			var start struct{ Seed int32 }
			line, _, _ := strings.Cut(string(fixture.Must(os.ReadFile(directory+"/heard"))), "\n")
			if err := json.Unmarshal([]byte(line), &start); err != nil || start.Seed < 0 {
				t.Fatal(line, err)
			}
			seeds = append(seeds, start.Seed)
		}
	}
	if !slices.Equal(seeds[:2], seeds[6:]) || len(slices.Compact(slices.Sorted(slices.Values(seeds)))) != 6 {
		t.Errorf("seeds %v", seeds)
	}
}

func TestReplies(t *testing.T) {
	play := func(answer string) (*engine.Run, error) {
		p, _ := newTestPlayer(t, "steady", answer)
		return engine.Play(t.Context(), newLossMatch(p, opponents.Fixed{}, 1))
	}
	for answer, expected := range map[string][]float64{
		`{"mix":[0.25,7.5e-1]}`:                            {0.25, 0.75},
		"\n { \"mix\" : [ 1 , 0 ] }\r":                     {1, 0},
		`{"mix": [0.4999999, 0.4999999]}`:                  {0.5, 0.5},
		`{"note": {"mix": 1}, "mix": null, "action": 2.0}`: {0, 1},
		`{"action": "down"}`:                               {0, 1},
	} {
		if run, err := play(answer); err != nil || !floats.EqualApprox(run.Checkpoints[0].Mix, expected, 1e-15) {
			t.Errorf("%q: %v, %v", answer, run, err)
		}
	}
	for answer, expected := range map[string]string{
		`{"mix": [1]}`: "needs 2 weights", `{"mix": []}`: "needs 2 weights", `{"mix": [2, -1]}`: "at least 0",
		`{"mix": [NaN, 1]}`: "JSON object", `{"mix": [null, 1]}`: "list of numbers", `{"mix": [[1, 0]]}`: "list of numbers",
		`{"mix": 1}`: "list of numbers", `{'mix': [1, 0]}`: "JSON object", `[1, 0]`: "JSON object", `{}`: "JSON object",
		`{"action": 0}`: "from 1 to 2", `{"action": 3}`: "from 1 to 2", `{"action": 1.5}`: "from 1 to 2",
		`{"action": "left"}`: "from 1 to 2", `{"action": true}`: "from 1 to 2", `{"action": 1, "mix": [1, 0]}`: "not both",
	} {
		if _, err := play(answer); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: actual %v, expected %q", answer, err, expected)
		}
	}
}

func TestATrialStartsNothing(t *testing.T) {
	p, directory := newTestPlayer(t, "record", secondActionReply)
	trial := fixture.Must(p.Start(newLossMatch(p, nil, 1).Problem, game.Seat{}))
	if err := trial.(io.Closer).Close(); err != nil || len(fixture.Must(os.ReadDir(directory))) > 0 {
		t.Errorf("the program ran, or %v", err)
	}
}

func BenchmarkRoundTrip(b *testing.B) {
	p, _ := newTestPlayer(b, "steady", `{"mix": [0.3333333333333333, 0.6666666666666667]}`)
	b.ReportAllocs()
	fixture.Must(engine.Play(b.Context(), newLossMatch(p, opponents.Fixed{}, b.N)))
}
