package main

import (
	"fmt"
	"math"
	"os"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/approachsim/approachsim/internal/experiment"
)

// attachProgressBar makes e draw a bar on standard error once it has played for a second.
// It does nothing unless that is a terminal, and trace is not written to one.
func attachProgressBar(e *experiment.Experiment, trace *output) (removeBar func()) {
	isTerminal := func(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
	if !isTerminal(os.Stderr) || os.Getenv("TERM") == "dumb" || trace != nil && trace.stream != nil && isTerminal(trace.stream) {
		return func() {}
	}
	var container *mpb.Progress
	var bar *mpb.Bar
	startTime := time.Now()
	e.ReportProgress = func(rounds int64) {
		if time.Since(startTime) < time.Second {
			return
		}
		if bar == nil {
			rate := decor.Any(func(s decor.Statistics) string { return formatRate(s.Current, s.Total, time.Since(startTime)) })
			container = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(32))
			bar = container.AddBar(e.CountRounds(), mpb.BarRemoveOnComplete(),
				mpb.PrependDecorators(decor.NewPercentage("%d", decor.WC{W: 4})), mpb.AppendDecorators(rate))
		}
		bar.SetCurrent(rounds)
	}
	return func() {
		if bar != nil {
			bar.Abort(true)
			container.Wait()
		}
	}
}

// formatRate returns the mean rounds per second, and the remaining time at that rate.
func formatRate(playedRounds, totalRounds int64, elapsed time.Duration) string {
	if playedRounds == 0 {
		return "starting"
	}
	rate := float64(playedRounds) / elapsed.Seconds()
	seconds := float64(totalRounds-playedRounds) / rate
	const secondsPerDay = 24 * 60 * 60
	remaining := fmt.Sprintf("%.0f days", seconds/secondsPerDay)
	if seconds < 3*secondsPerDay {
		remaining = (time.Duration(math.Ceil(seconds)) * time.Second).String()
	}
	unit := ""
	for _, prefix := range []string{"k", "M", "G"} {
		if rate >= 999.5 {
			rate, unit = rate/1000, prefix
		}
	}
	return fmt.Sprintf("%.3g%s rounds/s, %s left", rate, unit, remaining)
}
