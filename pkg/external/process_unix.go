//go:build unix

package external

import (
	"os/exec"
	"syscall"
)

func newShellCommand(command string) *exec.Cmd { return exec.Command("/bin/sh", "-c", command) }

// startProcessGroup starts cmd, and returns a function that kills it and its descendants. A
// process group of its own also keeps the terminal's Ctrl-C from it, which would
// otherwise be reported as a crash.
func startProcessGroup(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return func() { syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }, cmd.Start()
}
