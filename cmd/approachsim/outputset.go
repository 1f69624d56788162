package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/approachsim/approachsim/internal/render"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/plot"
)

// outputFlags are the format and the destinations of a command's outputs.
type outputFlags struct {
	format      render.Format
	output      string
	trace       string
	junit, plot string
	plotOptions plot.Options
}

func (f *outputFlags) registerOutputFlags(cmd *cobra.Command) {
	cmd.Flags().VarP(&f.format, "format", "f", "table, markdown, csv or json (default: by the\nextension of --output, or else table)")
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write the report to `FILE`")
}

var formatOfExtension = map[string]render.Format{".md": render.Markdown, ".csv": render.CSV, ".json": render.JSON}

// outputSet is a command's open outputs. One that was not requested is nil.
type outputSet struct {
	format                     render.Format
	report, trace, junit, plot *output
	all                        []*output
	// isQuiet suppresses messages once the trace's reader has closed its pipe.
	isQuiet bool
}

// openOutputs opens every output before the work starts, so that an error is found early.
// inputs are the paths that must not be overwritten, with "-" for standard input.
func (f *outputFlags) openOutputs(ctx context.Context, inputs []string) (*outputSet, error) {
	o := &outputSet{format: f.format}
	if o.format == "" {
		if plot.IsImage(f.output) {
			return nil, fmt.Errorf("--output writes the report, which is text; to draw %s, use --plot", f.output)
		}
		o.format = formatOfExtension[strings.ToLower(filepath.Ext(f.output))]
	}
	hasReport := f.output != "" || f.trace != "-" && f.junit != "-"
	if err := f.checkStandardOutput(o.format, hasReport); err != nil {
		return nil, err
	}
	var resolveError error
	resolve := func(flag, path string, isRequested bool) (out *output) {
		if isRequested && resolveError == nil {
			out, resolveError = resolveOutput(flag, path)
			o.all = append(o.all, out)
		}
		return out
	}
	o.trace = resolve("--trace", f.trace, f.trace != "")
	o.report = resolve("--output", f.output, hasReport)
	o.plot = resolve("--plot", f.plot, f.plot != "")
	o.junit = resolve("--junit", f.junit, f.junit != "")
	if err := cmp.Or(resolveError, checkOverwrites(o.all, inputs)); err != nil {
		return nil, err
	}
	for _, out := range o.all {
		if err := out.openDestination(ctx); err != nil {
			o.close()
			return nil, err
		}
	}
	return o, nil
}

// checkStandardOutput allows only one output on standard output, or a table followed by a plot.
func (f *outputFlags) checkStandardOutput(format render.Format, hasReport bool) error {
	var stdoutFlags []string
	for _, flag := range [][2]string{{"--trace", f.trace}, {"--junit", f.junit}, {"--plot", f.plot}} {
		if flag[1] == "-" {
			stdoutFlags = append(stdoutFlags, flag[0])
		}
	}
	switch {
	case len(stdoutFlags) > 1:
		return fmt.Errorf("%s - and %s - both take standard output; give one of them a file", stdoutFlags[0], stdoutFlags[1])
	case len(stdoutFlags) == 0, f.output != "" && f.output != "-":
	case f.plot == "-" && (format == "" || format == render.Table):
	case hasReport || format != "":
		return fmt.Errorf("%s - takes standard output; give the report a file with --output", stdoutFlags[0])
	}
	return nil
}

// writeAndCommit writes and commits the report r, unless ctx is done first.
func (o *outputSet) writeAndCommit(ctx context.Context, r render.Report) error {
	if err := o.report.writeContent(ctx, func(w io.Writer) error { return render.Write(w, o.format, r) }); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return errInterrupted
	}
	return o.commitFiles(nil)
}

// commitFiles commits every output. If one is incomplete, or failure is the error of a
// discarded one, it replaces no file and redirects the others to .partial paths.
func (o *outputSet) commitFiles(failure error) error {
	for _, out := range slices.Clone(o.all) {
		failure = errors.Join(failure, o.discardOnError(out, out.flushAndSync()))
	}
	if failure != nil {
		o.redirectAll("another output is incomplete")
	}
	for _, out := range o.all {
		failure = errors.Join(failure, out.commitFile())
	}
	return failure
}

// discardOnError closes out and removes it from o if err is not nil. It returns err.
func (o *outputSet) discardOnError(out *output, err error) error {
	if err != nil {
		out.close()
		o.all = slices.DeleteFunc(o.all, func(other *output) bool { return other == out })
	}
	return err
}

func (o *outputSet) redirectAll(reason string) {
	for _, out := range o.all {
		if path := out.redirectPartial(); path != "" && !o.isQuiet {
			fmt.Fprintln(os.Stderr, textio.EscapeControls(out.name+": "+reason+", so it goes to "+path))
		}
	}
}

func (o *outputSet) close() {
	for _, out := range o.all {
		out.close()
	}
}

func (o *outputSet) writeOrDiscard(ctx context.Context, out *output, write func(io.Writer) error) error {
	return o.discardOnError(out, out.writeContent(ctx, write))
}
