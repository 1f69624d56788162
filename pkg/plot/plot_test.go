package plot

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

const (
	queuesScenario = `
game: {coordinates: [left, "right, far"], payoffs: [[[0, 0], [0, 1]], [[1, 0], [0, 0]]]}
target: {type: box, max: [1/4, 1/4]}
compare: [blackwell, response-based]
opponent: adversary
rounds: 100
`
	penniesScenario     = "game: {actions: [heads, tails], payoffs: [[1, -1], [-1, 1]]}\nopponent: adversary\nrounds: 100\n"
	threePlayerScenario = `
game:
  players: [ann, bo, cy]
  actions: [[a, b], [c, d], [e, f]]
  payoffs: [[[[1,0,0],[0,1,0]],[[0,0,1],[1,1,0]]],[[[0,1,1],[1,0,1]],[[0,0,0],[1,1,1]]]]
strategies: &three [{type: fictitious-play, initial: [0.1, 0.9]}, {type: fictitious-play, initial: [0.5, 0.5]}, {type: fictitious-play, initial: [0.3, 0.7]}]
compare: [*three]
rounds: 1
`
)

func playScenario(t *testing.T, text string) *report.Result {
	t.Helper()
	s, err := scenario.Load("-", scenario.Options{Command: scenario.Compare, Stdin: strings.NewReader(text)})
	if err != nil {
		t.Fatal(err)
	}
	r := report.NewResult(s)
	matches := s.Matches()
	runs, err := engine.PlayAll(context.Background(), engine.Batch{Count: len(matches), Jobs: 1, Match: func(i int) engine.Match { return matches[i] }})
	if err != nil {
		t.Fatal(err)
	}
	for _, run := range runs {
		r.Runs = append(r.Runs, report.Run{Run: *run})
	}
	return r
}

func renderPlot(t *testing.T, filename string, r *report.Result, o Options) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := Write(&b, filename, r, o); err != nil {
		t.Fatal(err)
	}
	if bytes.Contains(b.Bytes(), []byte("NaN")) && getExtension(filename) == ".svg" {
		t.Errorf("%s has a NaN", filename)
	}
	return b.Bytes()
}

// readSVGTexts renders r as SVG, and returns its text nodes.
func readSVGTexts(t *testing.T, r *report.Result, o Options) (texts []string) {
	t.Helper()
	decoder := xml.NewDecoder(bytes.NewReader(renderPlot(t, "plot.svg", r, o)))
	for {
		token, err := decoder.Token()
		if err == io.EOF {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok && len(bytes.TrimSpace(data)) > 0 {
			texts = append(texts, string(data))
		}
	}
}

func TestPlotsContainExpectedLabels(t *testing.T) {
	for _, c := range []struct {
		scenario             string
		options              Options
		expected, unexpected []string
	}{
		{queuesScenario, Options{}, []string{"blackwell", "response-based", "guarantee", "distance", "0", "100"}, nil},
		{queuesScenario, Options{Metric: "steering"}, []string{"response-based", "guarantee"}, []string{"blackwell"}},
		{queuesScenario, Options{Metric: "actual_distance"}, []string{"blackwell"}, []string{"guarantee"}},
		{queuesScenario, Options{Kind: "path", Axes: "right, far,1"}, []string{"average right, far", "average left", "target", "start", "end"}, nil},
		{penniesScenario, Options{Kind: "path", Axes: "agent:tails,opponent"}, []string{"agent: frequency of tails", "opponent: frequency of action 1"}, []string{"target"}},
		{threePlayerScenario, Options{}, []string{"hannan_gap", "correlated_gap", "nash_gap"}, []string{"guarantee"}},
		{threePlayerScenario, Options{Kind: "joint", Axes: "cy,ann"}, []string{"cy", "ann", "e", "b", "0.030", "0.630"}, []string{"bo"}},
	} {
		r := playScenario(t, c.scenario)
		svgTexts, terminalText := readSVGTexts(t, r, c.options), string(renderPlot(t, "-", r, c.options))
		for _, text := range c.expected {
			if !slices.Contains(svgTexts, text) || !strings.Contains(terminalText, text) {
				t.Errorf("%+v: %q is missing from %q or\n%s", c.options, text, svgTexts, terminalText)
			}
		}
		for _, text := range c.unexpected {
			if slices.Contains(svgTexts, text) {
				t.Errorf("%+v: unexpected text %q", c.options, text)
			}
		}
	}
}

func TestJointPlotMarginalizesOtherPlayers(t *testing.T) {
	f, err := newJointPlot(playScenario(t, threePlayerScenario), Options{Kind: "joint", Axes: "3,1"})
	if err != nil {
		t.Fatal(err)
	}
	for i, p := range []float64{0.3, 0.7} {
		for j, q := range []float64{0.1, 0.9} {
			if actual := f.panels[0].weights[i][j]; math.Abs(actual-p*q) > 1e-12 {
				t.Errorf("weight %d,%d is %g, expected %g", i, j, actual, p*q)
			}
		}
	}
}

func TestLogScaleIsMonotonic(t *testing.T) {
	for _, values := range [][]float64{{0}, {1}, {-1}, {-5, -0.001, 0, 0.001, 0.01, 7}, {-3, -2}, {0, 1e-300}, {1e90, 1e100}} {
		s := newLogScale(values)
		a, last := s.buildAxis(""), math.Inf(-1)
		for _, v := range values {
			h := s.transformValue(v)
			if !(h > last && h > a.low && h < a.high) {
				t.Errorf("%v: %g is at %g, after %g, on [%g, %g]", values, v, h, last, a.low, a.high)
			}
			last = h
		}
	}
	s := newLogScale([]float64{0, 0.002, 30})
	for _, tick := range s.buildAxis("").ticks {
		if tick.Label == "0.1" && math.Abs(tick.Value-s.transformValue(0.1)) > 1e-12 {
			t.Errorf("the tick of 0.1 is at %g, and the value at %g", tick.Value, s.transformValue(0.1))
		}
	}
}

func TestDegenerateResultsRender(t *testing.T) {
	for name, text := range map[string]string{
		"always inside": "game: {payoffs: [[[0, 0]]]}\ntarget: {type: point, at: [0, 0]}\nrounds: 10",
		"one round":     strings.Replace(queuesScenario, "100", "1", 1),
		"last round":    queuesScenario + "checkpoints: [100]",
	} {
		r := playScenario(t, text)
		for _, kind := range []string{"convergence", "path"} {
			if svgTexts := readSVGTexts(t, r, Options{Kind: kind}); !slices.Contains(svgTexts, "response-based") {
				t.Errorf("%s, %s: %q", name, kind, svgTexts)
			}
			drawing, _, _ := strings.Cut(string(renderPlot(t, "-", r, Options{Kind: kind})), "└")
			if _, rows, _ := strings.Cut(drawing, "│"); !strings.ContainsAny(rows, "*oE") {
				t.Errorf("%s, %s: nothing is drawn in\n%s", name, kind, drawing)
			}
		}
	}
	r := playScenario(t, penniesScenario)
	for i := range r.Runs[0].Checkpoints {
		r.Runs[0].Checkpoints[i].Regret = new(-0.1)
	}
	if svgTexts := readSVGTexts(t, r, Options{Metric: "regret"}); !slices.Contains(svgTexts, "−0.1") {
		t.Errorf("a negative regret has no tick: %q", svgTexts)
	}
}

func TestTextIsEscapedAndOutputIsDeterministic(t *testing.T) {
	r := playScenario(t, queuesScenario)
	r.About.Name = "</text> & $x^2$ αé 日😀 \x1b[31m\uffff"
	for i := range 10 {
		run := r.Runs[0]
		run.Strategy = fmt.Sprint(strings.Repeat("a long label ", 5), i)
		r.Runs = append(r.Runs, run)
	}
	svgTexts := readSVGTexts(t, r, Options{})
	if !slices.Contains(svgTexts, "</text> & $x^2$ αé 日😀 \\x1b[31m\\uffff") || !slices.Contains(svgTexts, r.Runs[11].Strategy) {
		t.Errorf("SVG text is %q", svgTexts)
	}
	if bytes.ContainsRune(renderPlot(t, "-", r, Options{}), 0x1b) {
		t.Error("a control code reached the terminal")
	}
	r.About.Name = strings.Replace(r.About.Name, "日😀", "", 1)
	for _, filename := range []string{"a.svg", "a.PDF", "a.png"} {
		first := renderPlot(t, filename, r, Options{})
		if !bytes.Equal(first, renderPlot(t, filename, r, Options{})) {
			t.Errorf("%s differs between two renderings", filename)
		}
		if _, err := png.DecodeConfig(bytes.NewReader(first)); (err == nil) != (filename == "a.png") {
			t.Errorf("%s as a PNG: %v", filename, err)
		}
		if filename == "a.PDF" && !bytes.Contains(first, []byte("/CreationDate (D:1970")) {
			t.Error("the PDF has no fixed date")
		}
	}
}

func TestCheckOptionsErrors(t *testing.T) {
	twoPlayers, threePlayers := playScenario(t, queuesScenario).About, playScenario(t, threePlayerScenario).About
	for _, c := range []struct {
		filename string
		options  Options
		about    scenario.About
		expected string
	}{
		{"a.jpg", Options{}, twoPlayers, ".svg, .png or .pdf"},
		{"-", Options{Kind: "pth"}, twoPlayers, `did you mean "path"`},
		{"-", Options{Metric: "distanse"}, twoPlayers, `did you mean "distance"`},
		{"-", Options{Axes: "1,2"}, twoPlayers, "--axes is for"},
		{"-", Options{Kind: "joint"}, twoPlayers, "`strategies`"},
		{"-", Options{Kind: "path", Axes: "lefft,2"}, twoPlayers, `did you mean "left"`},
		{"-", Options{Kind: "path", Axes: "1,3"}, twoPlayers, "from 1 to 2"},
		{"-", Options{Kind: "path", Axes: "left,1"}, twoPlayers, "twice"},
		{"-", Options{Kind: "path", Axes: "1"}, twoPlayers, "two names"},
		{"-", Options{Kind: "path", Axes: "ann:z,bo"}, threePlayers, `unknown action "z"`},
		{"-", Options{Kind: "joint", Metric: "regret"}, threePlayers, "actual_joint"},
	} {
		if err := CheckOptions(c.filename, c.options, c.about); err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("%+v: actual %v, expected %q", c.options, err, c.expected)
		}
	}
}

func TestCheckpointDensityDecreasesWithRunCount(t *testing.T) {
	fewRunRounds, manyRunRounds := SelectCheckpoints(Options{}, 10_000, 2), SelectCheckpoints(Options{}, 10_000, 100_000)
	if len(fewRunRounds) < 60 || len(manyRunRounds) != 9 || !slices.IsSorted(fewRunRounds) || fewRunRounds[len(fewRunRounds)-1] != 10_000 {
		t.Errorf("actual %v and %v", fewRunRounds, manyRunRounds)
	}
}

func TestCaptionMarksPartialResult(t *testing.T) {
	r := playScenario(t, queuesScenario)
	r.Partial, r.About.Name = true, "Queues"
	r.Runs[0].Checkpoints = r.Runs[0].Checkpoints[:2]
	svgTexts := strings.Join(readSVGTexts(t, r, Options{Kind: "path"}), "\n")
	if !strings.Contains(svgTexts, "Partial result: Queues") || !strings.Contains(svgTexts, "to each run's last round") {
		t.Errorf("SVG text is %q", svgTexts)
	}
}

func TestCaptionShowsReplicationRangeAndShard(t *testing.T) {
	r := playScenario(t, queuesScenario)
	r.Runs, r.Shard = append(r.Runs, r.Runs[1], r.Runs[1]), &report.Shard{Index: 1, Count: 2}
	actual := strings.Join(readSVGTexts(t, r, Options{Kind: "path"}), " ")
	for _, expected := range []string{"Shard 1/2: ", "first of 1 to 3 replications", "ends of 0 to 2 more"} {
		if !strings.Contains(actual, expected) {
			t.Errorf("%q is missing from %q", expected, actual)
		}
	}
}

func TestCaptionMarksInexactRegret(t *testing.T) {
	r := playScenario(t, penniesScenario)
	for _, isExact := range []bool{true, false} {
		r.Runs[0].Checkpoints[0].BenchmarkExact = &isExact
		if actual := strings.Join(readSVGTexts(t, r, Options{Metric: "regret"}), " "); strings.Contains(actual, "are bounds") == isExact {
			t.Errorf("benchmark_exact is %v, and SVG text is %q", isExact, actual)
		}
	}
}

func TestZeroThresholdIgnoresLargeValues(t *testing.T) {
	if s := newLogScale([]float64{0.001, 1e15}); s.hasZero {
		t.Errorf("0.001 is drawn as 0 beside 1e15: %+v", s)
	}
}
