// Approachsim simulates repeated games with vector payoffs, and measures how
// strategies approach a target set.
package main

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// version is set by the linker in a release build. The default is the module version.
var version string

func main() {
	// With a SIGPIPE handler, a write to a closed pipe returns EPIPE instead of killing
	// the process, so temporary files are still removed.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(executeCommand(newRootCommand(), os.Stderr))
}

// executeCommand runs a command line and returns its exit status.
func executeCommand(root *cobra.Command, stderr io.Writer) (status int) {
	defer func() {
		if recovered := recover(); recovered != nil {
			status = reportError(stderr, newPanicError(recovered))
		}
	}()
	// cobra ignores or misreports errors in writing help, version and completions, so they are buffered.
	var cobraOutput bytes.Buffer
	root.SetOut(&cobraOutput)
	ctx, stop := newSignalContext()
	err := root.ExecuteContext(ctx)
	stop()
	_, writeError := cobraOutput.WriteTo(os.Stdout)
	return reportError(stderr, cmp.Or(err, classifyWriteError("standard output", writeError)))
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "approachsim",
		Short: "Simulate repeated games with vector payoffs",
		Long: `approachsim plays repeated games with vector payoffs. It shows how close each
strategy brings the average payoff to a target set, together with the guarantee
from Blackwell approachability.

Exit status: 0 success, 1 an expectation failed or check found the target not
approachable, 2 invalid usage or input, 3 could not finish or decide,
130 interrupted.`,
		Example: `  approachsim example queues | approachsim run -
  approachsim example queues > queues.yaml
  approachsim compare queues.yaml --rounds 1e5
  approachsim check queues.yaml
  approachsim list strategies`,
		Version:           getVersion(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: rejectEmptyFlags,
	}
	root.SetVersionTemplate("approachsim {{.Version}}\n")
	root.SetFlagErrorFunc(wrapFlagError)
	cobra.EnableCommandSorting = false
	root.AddCommand(newRunCommand(), newCompareCommand(), newCheckCommand(), newSolveCommand(), newReportCommand(), newListCommand(), newExampleCommand(), newSchemaCommand())
	for _, cmd := range root.Commands() {
		registerCompletions(cmd)
	}
	return root
}

func getVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
