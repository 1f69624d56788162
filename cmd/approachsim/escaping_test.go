package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

// textCase is user text with special characters, and its expected rendering.
type textCase struct {
	name, input string
	expected    string // if different from input
	// isInvalid marks NUL or invalid UTF-8, which an input parser may reject.
	isInvalid         bool
	includesPNGAndPDF bool
}

var textCases = []textCase{
	{name: "formula", input: "=SUM(1)"},
	{name: "plus", input: "+1+a"},
	{name: "minus", input: "- x;=1"},
	{name: "at", input: "@a %s %!"},
	{name: "markdown", input: "# |*a*_b_`c`"},
	{name: "link", input: `1. ![a](b)~c~\`},
	{name: "xml", input: `<b>&amp;]]>"'`},
	{name: "space", input: "a\tb\nc\u2028d", expected: "a b c d"},
	{name: "escape", input: "a\x1b[2J\a\x7f", expected: `a\x1b[2J\a\x7f`},
	{name: "c1 and bidi", input: "a\u009b\u202e", expected: `a\u009b\u202e`},
	{name: "nul", input: "a\x00b", expected: `a\x00b`, isInvalid: true},
	{name: "not utf-8", input: "a\xff\xc0b", isInvalid: true},
	{name: "wide", input: "é日本😀(\\", includesPNGAndPDF: true},
	{name: "long", input: strings.Repeat("長long", 1000), includesPNGAndPDF: true},
}

// inputCase is a set of input files that contain user text, and the commands that print it.
type inputCase struct {
	name string
	// In files and commands, TEXT is the text itself; 'TEXT' is it as a quoted
	// string of the file's language.
	files          map[string]string
	commands       [][]string
	plotKinds      []string // the kinds that the first command draws
	expectedStatus int
	skippedText    string // the name of a textCase that does not apply
	// isLinuxOnly marks text that goes through the file system or the shell.
	isLinuxOnly bool
}

var inputCases = []inputCase{
	{
		name: "vector game", plotKinds: []string{"convergence", "path"},
		files: map[string]string{"s.yaml": `{name: 'TEXT', description: 'TEXT', rounds: 5, target: {type: box, max: 0.2},
			game: {actions: ['TEXT', z], opponent_actions: [z, 'TEXT'], coordinates: ['TEXT', z], payoffs: [[[0,0],[0,1]],[[1,0],[0,0]]]},
			agent: {type: blackwell, label: 'TEXT'}, compare: [{type: blackwell, label: 'TEXT'}, fixed], opponent: {type: fixed, label: 'TEXT'}}`},
		commands: [][]string{{"compare", "s.yaml"}, {"run", "s.yaml"}, {"solve", "s.yaml", "--direction", "1,1"}},
	},
	{
		name: "witness", expectedStatus: statusFailed,
		files: map[string]string{"s.yaml": `{name: 'TEXT', target: {type: box, max: 0},
			game: {opponent_actions: [z, 'TEXT'], payoffs: [[1, 2], [2, 1]]}}`},
		commands: [][]string{{"check", "s.yaml"}},
	},
	{
		name: "players", plotKinds: []string{"joint", "path"},
		files: map[string]string{"s.yaml": `{name: 'TEXT', rounds: 5, strategies: {type: hedge, label: 'TEXT'},
			game: {players: ['TEXT', z], actions: [['TEXT', z], [z, 'TEXT']], payoffs: [[[0,0],[7,2]],[[2,7],[6,6]]]}}`},
		commands: [][]string{{"run", "s.yaml"}},
	},
	{
		name:     "matrix headings",
		files:    map[string]string{"m.csv": ";'TEXT';z\n'TEXT';1;0\nz;0;1\n"},
		commands: [][]string{{"run", "m.csv", "--rounds", "5"}, {"solve", "m.csv"}},
	},
	{
		name:     "data headings",
		files:    map[string]string{"d.csv": "'TEXT',z\n0.1,0.9\n0.2,0.4\n", "s.yaml": "game: {type: experts, data: d.csv, values: losses}"},
		commands: [][]string{{"run", "s.yaml"}, {"compare", "s.yaml"}},
	},
	{
		name:     "nfg",
		files:    map[string]string{"g.nfg": "NFG 1 R 'TEXT' { 'TEXT' \"z\" } { { 'TEXT' \"z\" } { \"y\" \"z\" } }\n0 0 2 7 7 2 6 6\n"},
		commands: [][]string{{"run", "g.nfg", "--rounds", "5"}},
	},
	{
		name: "expectation", expectedStatus: statusFailed,
		files: map[string]string{"s.yaml": `{game: {actions: ['TEXT', z], payoffs: [[1, 0], [0, 1]]}, rounds: 5,
			agent: {type: fixed, label: 'TEXT'}, expect: ['EXPRESSION']}`},
		commands: [][]string{{"run", "s.yaml"}},
	},
	{
		name: "sweep", plotKinds: []string{"convergence"},
		files:    map[string]string{"s.yaml": `{game: {payoffs: [[1, 0], [0, 1]]}, rounds: 5, compare: [hedge, fixed]}`},
		commands: [][]string{{"compare", "s.yaml", "--vary", "opponent.label=['TEXT', z]", "--set", "opponent={type: fixed}"}},
	},
	{
		name: "file name", isLinuxOnly: true, skippedText: "space", // data with a line break is inline data
		files:    map[string]string{"TEXT.csv": "y,z\n0.1,0.9\n0.2,0.4\n", "s.yaml": "game: {type: experts, data: 'TEXT.csv', values: losses}"},
		commands: [][]string{{"run", "s.yaml"}},
	},
	{
		name: "errors", expectedStatus: statusBadInput, isLinuxOnly: true,
		files: map[string]string{"m.csv": "1,0\n0,1\n", "key.yaml": `{'TEXT': 1}`, "cell.csv": "1,0\n0,'TEXT'\n"},
		commands: [][]string{
			{"run", "key.yaml"}, {"solve", "cell.csv"}, {"check", "./TEXT"}, {"report", "./TEXT"}, {"list", "--", "TEXT"},
			{"example", "--", "TEXT"}, {"run", "--zTEXT"}, {"zTEXT"}, {"run", "m.csv", "--expect", "TEXT"},
			{"run", "m.csv", "--output", "TEXT/z"}, {"run", "m.csv", "--format", "TEXT"}, {"run", "m.csv", "--plot", "TEXT"},
			{"run", "m.csv", "--strategy", "zTEXT"}, {"run", "m.csv", "--set", "TEXT=1"},
		},
	},
	{
		name: "external player", expectedStatus: statusUnfinished, isLinuxOnly: true,
		files:    map[string]string{"m.csv": "1,0\n0,1\n", "words": "TEXT\n"},
		commands: [][]string{{"run", "m.csv", "--strategy", "{type: external, name: p}", "--command", "p=cat words >&2; cat words"}},
	},
}

// expandTemplate substitutes text into a file or an argument, with the quoting of language.
func expandTemplate(template, language, text string) string {
	quote := strconv.QuoteToASCII
	switch language {
	case ".csv":
		quote = func(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }
	case ".nfg":
		quote = func(text string) string { return `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(text) + `"` }
	}
	literal, _ := json.Marshal(text)
	return strings.NewReplacer("'TEXT'", quote(text), "'TEXT.csv'", quote(text+".csv"), "TEXT", text,
		"'EXPRESSION'", quote(fmt.Sprintf("mix[%s] > 1", literal))).Replace(template)
}

// runInProcess runs a command line in this process.
func runInProcess(t *testing.T, args ...string) (stdout, stderr string, status int) {
	file, err := os.Create("stdout")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	defer func(original *os.File) { os.Stdout = original }(os.Stdout)
	os.Stdout = file
	var messages strings.Builder
	root := newRootCommand()
	root.SetArgs(args)
	root.SetErr(&messages)
	status = executeCommand(root, &messages)
	return readFile(t, "stdout"), messages.String(), status
}

func readFile(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

type outputKey struct{ command, format string }

// collectOutputs returns every output of the case's commands for text.
func (c inputCase) collectOutputs(t *testing.T, text textCase) map[outputKey]string {
	t.Chdir(t.TempDir())
	for name, template := range c.files {
		if err := os.WriteFile(expandTemplate(name, "", text.input), []byte(expandTemplate(template, filepath.Ext(name), text.input)), 0o666); err != nil {
			t.Skipf("no file can have this name: %.80s", err)
		}
	}
	outputs := map[outputKey]string{}
	for i, template := range c.commands {
		name := strings.Join(template, " ")
		var args []string
		for _, arg := range template {
			args = append(args, expandTemplate(arg, "", text.input))
		}
		runFormat := func(format, file string, extraArgs ...string) (isSuccessful bool) {
			stdout, stderr, status := runInProcess(t, append(args[:len(args):len(args)], extraArgs...)...)
			outputs[outputKey{name, "stderr"}] += stderr
			// Whether a PDF or PNG can show a text depends on the installed fonts.
			isFontMissing := (format == "pdf" || format == "png") && strings.Contains(stderr, "no installed font")
			if status != c.expectedStatus && (status != statusBadInput || !text.isInvalid && !isFontMissing) {
				t.Fatalf("%s %s: status %d: %.400s", name, extraArgs, status, stderr)
			}
			if isSuccessful = status <= statusFailed; isSuccessful {
				if outputs[outputKey{name, format}] = stdout; file != "" {
					outputs[outputKey{name, format}] = readFile(t, file)
				}
			}
			return isSuccessful
		}
		if !runFormat("table", "") {
			continue
		}
		for _, format := range []string{"markdown", "csv", "json"} {
			runFormat(format, "", "--format", format)
		}
		if args[0] == "check" || args[0] == "solve" {
			continue
		}
		runFormat("junit", "j.xml", "--junit", "j.xml", "--output", "saved.json")
		if savedTable, stderr, _ := runInProcess(t, "report", "saved.json"); savedTable != outputs[outputKey{name, "table"}] {
			t.Errorf("%s: report prints another table: %.400s", name, stderr)
		}
		if i > 0 {
			continue
		}
		for _, kind := range c.plotKinds {
			name = template[0] + " " + kind
			runFormat("plot", "", "--plot-kind", kind, "--plot", "-", "--output", "unread")
			for _, format := range []string{"svg", "pdf", "png"} {
				if format == "svg" || text.includesPNGAndPDF && kind == c.plotKinds[0] {
					runFormat(format, "p."+format, "--plot-kind", kind, "--plot", "p."+format)
				}
			}
		}
	}
	return outputs
}

func TestUserTextIsEscapedInEveryFormat(t *testing.T) {
	for _, c := range inputCases {
		if c.isLinuxOnly && runtime.GOOS != "linux" {
			continue
		}
		baselineOutputs := c.collectOutputs(t, textCase{input: "baseline"})
		for _, text := range textCases {
			if text.name == c.skippedText {
				continue
			}
			t.Run(c.name+"/"+text.name, func(t *testing.T) {
				for key, output := range c.collectOutputs(t, text) {
					parseOutput := readerOfFormat[key.format]
					actual, err := parseOutput(output)
					if err != nil {
						t.Errorf("%s: %v in\n%.2000s", key, err, output)
						continue
					}
					expected, _ := parseOutput(baselineOutputs[key])
					if actual.structure != expected.structure {
						t.Errorf("%s: the text changed the structure:\n%.2000s", key, output)
					}
					expectedText := cmp.Or(text.expected, text.input)
					if key.format == "json" {
						expectedText = text.input
					}
					// Text may be truncated or rejected, and error messages quote it in several ways.
					isExempt := text.name == "long" && key.format != "json" || text.name == "not utf-8" || key.format == "stderr" && c.expectedStatus != statusFailed
					if !isExempt && strings.Contains(expected.text, "baseline") && !strings.Contains(actual.text, expectedText) {
						t.Errorf("%s: %.40q is missing from\n%.2000s", key, expectedText, output)
					}
				}
			})
		}
	}
}
