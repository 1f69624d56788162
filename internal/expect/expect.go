// Package expect compiles a scenario's expectations and evaluates them on a result.
package expect

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// Expectations are a scenario's expectations, compiled.
type Expectations []expectation

type expectation struct {
	scenario.Expectation
	scope Scope
	// scenarioPath is the first file that the scenario read, if any.
	scenarioPath string
	// programs has an expression for each point of the sweep, whose names may differ.
	programs map[string]*expression
}

// Scope selects the checkpoints at which an expectation must hold. Its value is the scenario's key.
type Scope string

const (
	AtEnd  Scope = "expect"
	Always Scope = "expect_always"
	OnMean Scope = "expect_mean"
)

// Compile validates a scenario's expectations before any play. Its error gives
// the location of each invalid one. It reads only About, Inputs and the three
// lists, so a Scenario made of those from a saved result is sufficient.
func Compile(s *scenario.Scenario) (Expectations, error) {
	var compiled Expectations
	var errs []error
	scenarioPath := ""
	if len(s.Inputs) > 0 {
		scenarioPath = filepath.ToSlash(s.Inputs[0])
	}
	compileList := func(list []scenario.Expectation, scope Scope) {
		for _, e := range list {
			programs := map[string]*expression{}
			for _, p := range s.About.ListPoints() {
				pointLabel := report.FormatVaried(p.Varied)
				program, err := compileExpression(e.Text, p.About, scope)
				if err != nil {
					if len(programs) > 0 {
						err = fmt.Errorf("%w (at %s)", err, pointLabel)
					}
					errs = append(errs, fmt.Errorf("%s: %s: %w", e.Location, textio.EscapeControls(strings.TrimSpace(e.Text)), err))
					break
				}
				programs[pointLabel] = program
			}
			compiled = append(compiled, expectation{e, scope, scenarioPath, programs})
		}
	}
	compileList(s.Expect, AtEnd)
	compileList(s.ExpectAlways, Always)
	compileList(s.ExpectMean, OnMean)
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	return compiled, nil
}

// Evaluate returns a verdict for each expectation and group.
func (expectations Expectations) Evaluate(r *report.Result) Verdicts {
	if len(expectations) == 0 {
		return nil
	}
	var verdicts Verdicts
	groups := r.ListAllGroups()
	for _, e := range expectations {
		for _, g := range groups {
			v := Verdict{Expectation: e.Expectation, Scope: e.scope, Scenario: cmp.Or(r.About.Name, e.scenarioPath), Strategy: g.FormatLabel()}
			v.Seconds = sumSeconds(g) / float64(len(expectations))
			switch program := e.programs[report.FormatVaried(g[0].Varied)]; {
			case program == nil:
				v.addFailure(Failure{Run: v.Strategy, Reason: "the run is at no point of the scenario's sweep"})
			case e.scope == OnMean:
				program.evaluateMean(&v, r, g)
			default:
				program.evaluateRuns(&v, r, g)
			}
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

// sumSeconds returns the time of play of the runs that were timed.
func sumSeconds(g report.Group) (seconds float64) {
	for _, run := range g {
		if run.Seconds != nil {
			seconds += *run.Seconds
		}
	}
	return seconds
}

func (e *expression) evaluateMean(v *Verdict, r *report.Result, g report.Group) {
	if v.SkipReason = r.DescribeMissingRuns(); v.SkipReason != "" {
		return
	}
	v.RunCount = len(g)
	name := formatRunName(g.FormatLabel(), g[0].Opponent) + ", mean of " + textio.FormatCount(len(g), "run")
	if g.CountCheckpoints() == 0 {
		v.addFailure(Failure{Run: name, Reason: "no round was played"})
		return
	}
	last := g.CountCheckpoints() - 1
	readField := func(f report.Field) reflect.Value { return g.ComputeMeanValue(f, last) }
	if !e.isSatisfied(readField) {
		v.addFailure(Failure{Run: name, Round: g.GetRound(last), Reason: e.explainFailure(readField)})
	}
}

func (e *expression) evaluateRuns(v *Verdict, r *report.Result, g report.Group) {
	var run *report.Run
	var i int
	readField := func(f report.Field) reflect.Value {
		value, _ := f.ReadValue(run, i)
		return value
	}
	for _, run = range g {
		// An unfinished run has no last round to evaluate.
		if len(run.Checkpoints) == 0 || v.Scope == AtEnd && !r.IsFinished(run) {
			continue
		}
		v.RunCount++
		first, failureCount, firstFailure := len(run.Checkpoints)-1, 0, 0
		if v.Scope == Always {
			first = 0
		}
		for i = len(run.Checkpoints) - 1; i >= first; i-- {
			if !e.isSatisfied(readField) {
				failureCount, firstFailure = failureCount+1, i
			}
		}
		switch i = firstFailure; {
		case failureCount == 0:
		case len(v.Failures) == maxFailures:
			v.FailureCount++
		default:
			name := formatRunName(v.Strategy, run.Opponent)
			if len(g) > 1 || run.Replication > 1 {
				name += fmt.Sprintf(", replication %d", run.Replication)
			}
			v.addFailure(Failure{Run: name, Round: run.Checkpoints[i].Round, Reason: e.explainFailure(readField), LaterCount: failureCount - 1})
		}
	}
	if v.FailureCount == 0 && (r.Partial || v.RunCount == 0) {
		v.SkipReason = report.StoppedEarly
	}
}

func formatRunName(label, opponent string) string {
	if opponent == "" {
		return label
	}
	return label + " against " + opponent
}
