package main

import (
	"encoding/json/v2"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"

	"github.com/approachsim/approachsim/scenarios"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"approachsim": main, "player": runExternalPlayer})
}

func newScriptParams() testscript.Params {
	return testscript.Params{
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": assertStatus, "field": assertField, "max-width": assertWidth, "replace": replaceText,
		},
		Setup: func(env *testscript.Env) error {
			// Under the race detector, every process would otherwise wait a second to exit.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			examples, err := filepath.Abs("../../examples")
			env.Setenv("EXAMPLES", examples)
			return err
		},
	}
}

func TestScripts(t *testing.T) {
	params := newScriptParams()
	params.Dir = "../../testdata/script"
	testscript.Run(t, params)
}

func TestExamplesRunWithin80Columns(t *testing.T) {
	params := newScriptParams()
	params.Dir = t.TempDir()
	for _, example := range scenarios.ListExamples() {
		var script string
		compareCommand := "compare"
		if strings.Contains(example.Text, "opponent: worst-case") {
			compareCommand += " --set opponent.effort=0.02"
		}
		for _, command := range []string{"run", compareCommand} {
			script += "exec approachsim example " + example.Name + "\nmax-width\nstdin stdout\nexec approachsim " + command + " -\nmax-width\n! stderr .\n"
		}
		if err := os.WriteFile(params.Dir+"/"+example.Name+".txtar", []byte(script), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, params)
}

func TestPanicIsReportedAsInternalError(t *testing.T) {
	root := &cobra.Command{Run: func(*cobra.Command, []string) { panic("broken") }}
	root.SetArgs([]string{})
	var stderr strings.Builder
	if actual := executeCommand(root, &stderr); actual != statusUnfinished || !strings.Contains(stderr.String(), "internal error") {
		t.Errorf("status %d, message %q", actual, stderr.String())
	}
}

// assertStatus implements "status N ARGS...": it runs approachsim and checks its exit status.
func assertStatus(ts *testscript.TestScript, _ bool, args []string) {
	actual := 0
	if err := ts.Exec("approachsim", args[1:]...); err != nil {
		exit, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		actual = exit.ExitCode()
	}
	if strconv.Itoa(actual) != args[0] {
		ts.Fatalf("exit status %d, expected %s", actual, args[0])
	}
}

// assertField implements "field FILE PATH EXPECTED": it checks the value at a dotted path of a
// JSON file, with 0-based indexes. Numbers must agree to 1e-9. "field FILE PATH > OUT" saves the value.
func assertField(ts *testscript.TestScript, _ bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &value))
	for step := range strings.SplitSeq(args[1], ".") {
		var found bool
		switch parent := value.(type) {
		case map[string]any:
			value, found = parent[step]
		case []any:
			i, err := strconv.Atoi(step)
			if found = err == nil && i < len(parent); found {
				value = parent[i]
			}
		}
		if !found {
			ts.Fatalf("%s has no %q", args[1], step)
		}
	}
	text, err := json.Marshal(value, json.Deterministic(true))
	ts.Check(err)
	if args[2] == ">" {
		ts.Check(os.WriteFile(ts.MkAbs(args[3]), text, 0o666))
		return
	}
	number, isNumber := value.(float64)
	expected, err := strconv.ParseFloat(args[2], 64)
	if isClose := isNumber && err == nil && math.Abs(number-expected) <= 1e-9; !isClose && string(text) != args[2] {
		ts.Fatalf("%s is %s, expected %s", args[1], text, args[2])
	}
}

// replaceText implements "replace FILE OLD NEW": it replaces the first occurrence of OLD.
func replaceText(ts *testscript.TestScript, _ bool, args []string) {
	before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1])
	if !found {
		ts.Fatalf("%s has no %s", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+args[2]+after), 0o666))
}

// assertWidth implements "max-width": the last standard output has at most 80 columns.
func assertWidth(ts *testscript.TestScript, _ bool, _ []string) {
	for line := range strings.SplitSeq(ts.ReadFile("stdout"), "\n") {
		if utf8.RuneCountInString(line) > 80 {
			ts.Fatalf("line exceeds 80 columns: %s", line)
		}
	}
}
