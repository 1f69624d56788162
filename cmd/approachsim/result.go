package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/approachsim/approachsim/internal/expect"
	"github.com/approachsim/approachsim/internal/render"
	"github.com/approachsim/approachsim/pkg/plot"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// registerResultFlags adds the flags that test and plot a result.
func (f *outputFlags) registerResultFlags(cmd *cobra.Command, expressions *[]string) {
	flags := cmd.Flags()
	flags.StringArrayVar(expressions, "expect", nil, "exit with 1 unless `EXPR` holds at the last round")
	flags.StringVar(&f.junit, "junit", "", "write the outcome of each expectation to `FILE`\nas JUnit XML")
	flags.StringVar(&f.plot, "plot", "", "draw a plot in `FILE`: .svg, .png or .pdf, or -\nfor the terminal")
	flags.StringVar(&f.plotOptions.Kind, "plot-kind", "", "the `KIND` of plot: convergence (the default),\npath or joint")
	flags.StringVar(&f.plotOptions.Metric, "metric", "", "the `FIELD` to plot, such as regret")
	flags.StringVar(&f.plotOptions.Axes, "axes", "", "the two coordinates of a path, or players of a\njoint plot, as `X,Y`")
}

func (f *outputFlags) checkPlot(about scenario.About, labels ...string) error {
	if f.plot != "" {
		return plot.CheckOptions(f.plot, f.plotOptions, about, labels...)
	}
	if f.plotOptions != (plot.Options{}) {
		return errors.New("--plot-kind, --metric and --axes go with --plot; add --plot FILE, or --plot - for the terminal")
	}
	return nil
}

// pendingResult is a result that has yet to be tested and written.
type pendingResult struct {
	result       *report.Result
	expectations expect.Expectations
	// isUnsaved is set if the result exists only in memory, so a signal must not cancel its report.
	isUnsaved bool
	// playError is the error that ended play early, if any.
	playError error
}

// finalizeResult calls writeResult, with a partial result redirected to .partial files.
// The exit status is that of a signal, else of playError, else of writeResult.
func (f *outputFlags) finalizeResult(ctx context.Context, cmd *cobra.Command, out *outputSet, pending pendingResult) error {
	if pending.result.Partial {
		out.redirectAll("the result is partial")
	}
	err := f.writeResult(ctx, cmd, out, pending)
	if playError := pending.playError; playError != nil {
		if err == nil || err == errExpectationFailed || err == errInterrupted {
			err = playError
		} else {
			err = errors.Join(playError, err)
		}
	}
	switch {
	case ctx.Err() == nil:
		return err
	case err == nil || err == errExpectationFailed:
		return errInterrupted
	}
	return &exitError{statusInterrupted, err}
}

// writeResult evaluates the expectations and writes every output. If only an
// expectation fails, it returns errExpectationFailed.
func (f *outputFlags) writeResult(ctx context.Context, cmd *cobra.Command, out *outputSet, pending pendingResult) error {
	result, reportCtx, stopNotice := pending.result, ctx, func() {}
	if pending.isUnsaved {
		reportCtx, stopNotice = context.WithoutCancel(ctx), scheduleSavingNotice(ctx, cmd)
	}
	defer stopNotice()
	withoutPlotRounds := result.OmitPlotRounds()
	verdicts, err := runInterruptibly(reportCtx, func() (expect.Verdicts, error) { return pending.expectations.Evaluate(withoutPlotRounds), nil })
	if err != nil {
		return err
	}
	rendered := &render.Result{Result: withoutPlotRounds, Verdicts: verdicts}
	if out.format == render.JSON {
		rendered.Result = result
	}
	writeError := errors.Join(
		out.writeOrDiscard(reportCtx, out.report, func(w io.Writer) error { return render.Write(w, out.format, rendered) }),
		out.writeOrDiscard(reportCtx, out.junit, func(w io.Writer) error { return render.WriteJUnit(w, verdicts) }))
	stopNotice()
	if reportCtx.Err() != nil {
		return errInterrupted
	}
	// A plot error, such as no data, appears only after play, and must not discard the report.
	plotError := out.writeOrDiscard(ctx, out.plot, func(w io.Writer) error { return plot.Write(w, f.plot, result, f.plotOptions) })
	if plotError == errInterrupted {
		plotError = errors.New("interrupted before the plot was drawn")
	}
	if err := out.commitFiles(writeError); err != nil {
		return errors.Join(err, plotError)
	}
	failures := verdicts.FilterFailures()
	for _, failure := range failures {
		cmd.PrintErrln(failure)
	}
	if plotError == nil && len(failures) > 0 {
		return errExpectationFailed
	}
	return plotError
}

// scheduleSavingNotice prints a notice if stop is not called within stopTimeout after ctx is done.
func scheduleSavingNotice(ctx context.Context, cmd *cobra.Command) (stop func()) {
	savingCtx, stop := context.WithCancel(context.Background())
	go func() {
		if _, err := runInterruptibly(ctx, func() (struct{}, error) { return <-savingCtx.Done(), nil }); err != nil {
			cmd.PrintErrln("saving the result; a second signal discards it")
		}
	}()
	return stop
}
