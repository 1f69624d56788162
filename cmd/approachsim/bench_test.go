package main

import (
	"encoding/json/v2"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/scenarios"
)

// BenchmarkCommand times whole command lines, from their files to their reports.
func BenchmarkCommand(b *testing.B) {
	b.Chdir(b.TempDir())
	write := func(name, text string) {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	for _, example := range scenarios.ListExamples() {
		write(example.Name+".yaml", strings.ReplaceAll(example.Text, "opponent: worst-case", "opponent: adversary"))
	}
	rng, rows := fixture.NewRand(7), make([]string, 1000)
	for i := range rows {
		cells := make([]string, len(rows))
		for j := range cells {
			cells[j] = fmt.Sprintf("%.6f", rng.Float64())
		}
		rows[i] = strings.Join(cells, ",")
	}
	write("1000.csv", strings.Join(rows, "\n"))
	write("1000.json", `{"game": {"payoffs": [[`+strings.Join(rows, "],\n[")+"]]}}")
	write("50.yaml", fmt.Sprintf("game: {payoffs: %s}\ntarget: {type: box, max: 0}", fixture.Must(json.Marshal(fixture.DrawAntisymmetric(rng, 50, 4)))))

	for _, line := range []string{
		"run queues.yaml --opponent worst-case",
		"run queues.yaml",
		"run queues.yaml --rounds 1e6",
		"run queues.yaml --rounds 1e6 --trace trace.jsonl",
		"run three-players.yaml --rounds 1e6",
		"run 1000.csv --strategy regret-matching --opponent adversary --rounds 1000",
		"run 1000.json --strategy regret-matching --opponent adversary --rounds 1000",
		"solve 1000.csv",
		"check queues.yaml",
		"check 50.yaml",
		"compare queues.yaml --plot plot.svg",
		"compare queues.yaml --plot plot.png",
		"compare queues.yaml --plot plot.pdf --plot-kind path",
		"run chicken.yaml --plot plot.svg --plot-kind joint",
	} {
		b.Run(line, func(b *testing.B) {
			for b.Loop() {
				root := newRootCommand()
				root.SetArgs(strings.Fields(line + " --output report.txt"))
				if status := executeCommand(root, os.Stderr); status != 0 {
					b.Fatalf("exit status %d", status)
				}
			}
		})
	}
}
