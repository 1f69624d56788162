package external

import (
	"errors"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

func newShellCommand(command string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	// cmd has its own rules for quotes: with /S it drops just the outer pair.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /D /S /C "` + command + `"`}
	return cmd
}

// startProcessGroup starts cmd in a job object, and returns a function that kills it and its
// descendants. A process group of its own keeps the console's Ctrl-C from it.
func startProcessGroup(cmd *exec.Cmd) (kill func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	kill = func() {
		windows.TerminateJobObject(job, 1)
		windows.CloseHandle(job)
	}
	cmd.SysProcAttr.CreationFlags = windows.CREATE_NEW_PROCESS_GROUP
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	var refused error
	err = cmd.Process.WithHandle(func(process uintptr) {
		refused = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	if err = errors.Join(err, refused); err != nil {
		cmd.Process.Kill()
		cmd.Wait()
		kill()
		return nil, err
	}
	return kill, nil
}
