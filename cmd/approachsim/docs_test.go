package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/approachsim/approachsim/internal/fixture"
)

// TestManualRuns executes the code blocks of each page in order. CONTRIBUTING.md
// documents the block attributes.
func TestManualRuns(t *testing.T) {
	for _, page := range readManual(t) {
		t.Run(page.path, func(t *testing.T) {
			t.Parallel()
			r := pageRunner{t, t.TempDir()}
			r.copyDirectory("testdata/docs", ".")
			r.copyDirectory("scenarios", "scenarios")
			r.copyDirectory("examples", "examples")
			r.copyDirectory("docs/img", "docs/img")
			for _, b := range page.blocks {
				r.runBlock(b)
			}
		})
	}
}

// pageRunner executes the code blocks of one page in the temporary directory dir.
type pageRunner struct {
	*testing.T
	directory string
}

func (r pageRunner) copyDirectory(source, destination string) {
	if err := os.CopyFS(filepath.Join(r.directory, destination), fixture.Must(fs.Sub(projectFS, source))); err != nil {
		r.Fatal(err)
	}
}

func (r pageRunner) writeFile(name, text string) {
	if err := os.WriteFile(filepath.Join(r.directory, name), []byte(text), 0o666); err != nil {
		r.Fatal(err)
	}
}

func (r pageRunner) runBlock(b codeBlock) {
	if name := b.attributes["file"]; name != "" {
		r.writeFile(name, b.text)
	}
	switch {
	case b.attributes["by"] != "":
		if script := fixture.Must(fs.ReadFile(projectFS, b.attributes["by"])); !strings.Contains(string(script), b.pagePath) {
			r.Errorf("%s: %s does not read this page", b.location, b.attributes["by"])
		}
	case b.language == "go":
		r.assertLines(b, string(fixture.Must(fs.ReadFile(projectFS, b.attributes["from"]))), b.text, strings.TrimSpace)
	case b.language == "yaml":
		r.runScenario(b)
	case b.language == "sh":
		r.runShell(b, b.text)
	case b.language == "console":
		for _, step := range strings.Split("\n"+b.text, "\n$ ")[1:] {
			command := firstCommandPattern.FindString(step)
			// Other architectures use fused multiply-add, so their output differs from the transcripts.
			if output, succeeded := r.runShell(b, command); succeeded && runtime.GOARCH == "amd64" {
				r.assertLines(b, output, step[len(command):], func(line string) string { return line })
			}
		}
	}
}

var (
	firstCommandPattern = regexp.MustCompile(`^(.*[\\|]\n)*.*`)
	exitStatusPattern   = regexp.MustCompile(`# exit status (\d+)`)
	optionalToolPattern = regexp.MustCompile(`\b(jq|parallel|python3)\b`)
)

func (r pageRunner) runShell(b codeBlock, script string) (output string, succeeded bool) {
	for _, tool := range append(optionalToolPattern.FindAllString(script, -1), "bash") {
		if _, err := exec.LookPath(tool); err != nil {
			r.Logf("%s: skipped because %s is not on PATH", b.location, tool)
			return "", false
		}
	}
	cmd := exec.CommandContext(r.Context(), "bash", "-e", "-o", "pipefail", "-c", exitStatusPattern.ReplaceAllString(script, "&& exit 99 || test $$? = $1 #"))
	cmd.Dir, cmd.Env = r.directory, append(os.Environ(), "GORACE=atexit_sleep_ms=0", "PARALLEL_HOME="+r.directory, "GITHUB_STEP_SUMMARY=")
	text, err := cmd.CombinedOutput()
	if err != nil {
		r.Errorf("%s: %v\n%s", b.location, err, text)
	}
	return string(text), err == nil
}

// runScenario runs the scenario in b. With on=NAME, its keys override those of scenarios/NAME.yaml.
func (r pageRunner) runScenario(b codeBlock) {
	keys := map[string]yaml.Node{}
	mergeKeys := func(text []byte) {
		if err := yaml.Unmarshal(text, &keys); err != nil {
			r.Fatalf("%s: %v", b.location, err)
		}
	}
	if base := b.attributes["on"]; base != "" {
		mergeKeys(fixture.Must(fs.ReadFile(projectFS, "scenarios/"+base+".yaml")))
	}
	mergeKeys([]byte(b.text))
	if keys["opponent"].Value == "worst-case" {
		mergeKeys([]byte("opponent: {type: worst-case, effort: 0.02}"))
	}
	r.writeFile("block.yaml", string(fixture.Must(yaml.Marshal(keys))))
	r.runShell(b, "approachsim run block.yaml && approachsim compare block.yaml --replications 1")
}

// assertLines checks that actual contains the lines of expected in order, compared after
// normalizeLine. Blank lines and "..." in expected are skipped.
func (r pageRunner) assertLines(b codeBlock, actual, expected string, normalizeLine func(string) string) {
	remainingLines := strings.Split(actual, "\n")
	for line := range strings.SplitSeq(expected, "\n") {
		if text := strings.TrimSpace(line); text == "" || text == "..." {
			continue
		}
		i := slices.IndexFunc(remainingLines, func(other string) bool { return normalizeLine(other) == normalizeLine(line) })
		if i < 0 {
			r.Errorf("%s: expected line\n%s\nis missing from actual text\n%s", b.location, line, actual)
			return
		}
		remainingLines = remainingLines[i+1:]
	}
}
