package external

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"time"
)

const (
	// exitTimeout is the time that a program has to exit once its input is closed.
	exitTimeout = 2 * time.Second
	// stderrTimeout is the time that a failed program has to write to standard error.
	stderrTimeout = 100 * time.Millisecond
)

var errTimeout = errors.New("gave no answer")

// process is a running program, with the pipes to it.
type process struct {
	cmd           *exec.Cmd
	input, output *os.File
	scanner       *bufio.Scanner
	maxLineBytes  int
	timeout       time.Duration

	// ioSequence goes up as each read or write begins and ends, so it is odd during one.
	// The watchdog polls it, so a round sets no timer.
	ioSequence  atomic.Uint64
	hasTimedOut atomic.Bool
	// timedOutInWrite is true if the timeout occurred in a write.
	timedOutInWrite bool

	// exited is closed once the program and its descendants have ended. Only then
	// may stderr and cmd.ProcessState be read.
	exited chan struct{}
	stderr tailBuffer
	// stopWatchdog ends the watchdog, and the program with it.
	stopWatchdog context.CancelFunc
}

// startProcess starts a command, whose lines have at most maxLineBytes bytes. It is killed
// when ctx ends, or when one read or write outlasts the timeout.
func startProcess(ctx context.Context, command string, timeout time.Duration, maxLineBytes int) (*process, error) {
	var readers, writers [3]*os.File
	var err error
	for i := 0; i < len(readers) && err == nil; i++ {
		readers[i], writers[i], err = os.Pipe()
	}
	defer closeAll(readers[0], writers[1], writers[2])
	p := &process{
		cmd: newShellCommand(command), input: writers[0], output: readers[1], scanner: bufio.NewScanner(readers[1]),
		maxLineBytes: maxLineBytes, timeout: timeout, exited: make(chan struct{}),
	}
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = readers[0], writers[1], writers[2]
	var killGroup func()
	if err == nil {
		killGroup, err = startProcessGroup(p.cmd)
	}
	if err != nil {
		closeAll(p.input, p.output, readers[2])
		return nil, err
	}
	p.scanner.Buffer(nil, maxLineBytes)
	ctx, p.stopWatchdog = context.WithCancel(ctx)
	go p.runWatchdog(ctx)
	go p.waitAndCleanUp(killGroup, readers[2])
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close()
	}
}

// waitAndCleanUp collects standard error until the program exits, and kills its descendants.
func (p *process) waitAndCleanUp(killGroup func(), stderr *os.File) {
	defer close(p.exited)
	defer stderr.Close()
	collected := make(chan struct{})
	go func() {
		defer close(collected)
		io.Copy(&p.stderr, stderr)
	}()
	p.cmd.Wait()
	killGroup()
	// A daemon that has left the process group may hold the pipe open indefinitely.
	defer time.AfterFunc(exitTimeout, func() { stderr.Close() }).Stop()
	<-collected
}

// runWatchdog enforces p.timeout. It counts ticks rather than read the clock, so that the
// time for which the simulator is suspended does not count towards the timeout.
func (p *process) runWatchdog(ctx context.Context) {
	defer p.killProcess()
	tick := min(max(p.timeout/10, time.Millisecond), 100*time.Millisecond)
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var lastSequence uint64
	for waited := time.Duration(0); waited < p.timeout; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if step := p.ioSequence.Load(); step == lastSequence && step%2 == 1 {
			waited += tick
		} else {
			lastSequence, waited = step, 0
		}
	}
	p.hasTimedOut.Store(true)
}

// killProcess ends the program, and any read or write that waits for it.
func (p *process) killProcess() {
	p.cmd.Process.Kill()
	closeAll(p.input, p.output)
}

// sendMessage writes a message. It leaves a failure for receiveLine to report, since what a
// program printed before it exited says more than a broken pipe.
func (p *process) sendMessage(message []byte) {
	p.ioSequence.Add(1)
	_, err := p.input.Write(message)
	p.ioSequence.Add(1)
	p.timedOutInWrite = p.timedOutInWrite || err != nil && p.hasTimedOut.Load()
}

// receiveLine returns the next line that is not blank, which is valid until the next
// call. Its error is a predicate whose subject is the program.
func (p *process) receiveLine() ([]byte, error) {
	p.ioSequence.Add(1)
	line := p.readLine()
	p.ioSequence.Add(1)
	switch {
	case p.timedOutInWrite:
		return nil, fmt.Errorf("did not read its input for %s; it must read each message, and answer each play once", p.timeout)
	case p.hasTimedOut.Load():
		return nil, fmt.Errorf("%w within %s", errTimeout, p.timeout)
	case line != nil:
		return line, nil
	case errors.Is(p.scanner.Err(), bufio.ErrTooLong):
		return nil, fmt.Errorf("printed a line of more than %d bytes", p.maxLineBytes)
	case p.waitOrKill(exitTimeout):
		return nil, fmt.Errorf("exited without an answer (%s)", p.cmd.ProcessState)
	}
	return nil, errors.New("closed its standard output without an answer")
}

// readLine returns nil at the end of the output.
func (p *process) readLine() []byte {
	// After an error, a Scanner would return the truncated line.
	for p.scanner.Scan() && p.scanner.Err() == nil {
		if line := bytes.TrimSpace(p.scanner.Bytes()); len(line) > 0 {
			return line
		}
	}
	return nil
}

// stopProcess closes the program's input, gives it time to exit, and ends it. It says
// whether any line that was still unread is one that matches.
func (p *process) stopProcess(matches func(line []byte) bool) bool {
	p.input.Close()
	defer time.AfterFunc(exitTimeout, p.killProcess).Stop()
	for line := p.readLine(); line != nil; line = p.readLine() {
		if matches(line) {
			p.waitOrKill(0)
			return true
		}
	}
	p.waitOrKill(exitTimeout)
	return false
}

// waitOrKill kills the program unless it exits in time, and says whether it did exit.
// Its process group has been killed when waitOrKill returns.
func (p *process) waitOrKill(timeout time.Duration) (exited bool) {
	select {
	case <-p.exited:
		exited = true
	case <-time.After(timeout):
	}
	p.stopWatchdog()
	p.killProcess()
	<-p.exited
	return exited
}
