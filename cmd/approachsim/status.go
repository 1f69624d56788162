package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/approachsim/approachsim/internal/textio"
)

const (
	statusSuccess     = 0
	statusFailed      = 1
	statusBadInput    = 2
	statusUnfinished  = 3
	statusInterrupted = 130
	// statusClosedPipe is 128 + SIGPIPE, as a shell reports it.
	statusClosedPipe = 141
)

// exitError carries an exit status. Any other error has statusBadInput.
type exitError struct {
	status int
	cause  error // nil if there is no message to print
}

func (e *exitError) Error() string {
	if e.cause == nil {
		return ""
	}
	return e.cause.Error()
}

func (e *exitError) Unwrap() error { return e.cause }

var (
	errInterrupted       = &exitError{statusInterrupted, errors.New("interrupted")}
	errExpectationFailed = &exitError{status: statusFailed}
	errTracePipeClosed   = &exitError{status: statusClosedPipe}
)

func newUnfinishedError(cause error) error { return &exitError{statusUnfinished, cause} }

// newPanicError converts a recovered panic to an error with statusUnfinished.
func newPanicError(recovered any) error {
	return newUnfinishedError(fmt.Errorf("internal error, please report it with the scenario: %v", recovered))
}

// reportError prints an error and returns its exit status.
func reportError(stderr io.Writer, err error) int {
	if err == nil {
		return statusSuccess
	}
	if message := strings.TrimSpace(err.Error()); message != "" {
		fmt.Fprint(stderr, "approachsim: ")
		for line := range strings.SplitSeq(message, "\n") {
			fmt.Fprintln(stderr, textio.EscapeControls(line))
		}
	}
	if exit, ok := errors.AsType[*exitError](err); ok {
		return exit.status
	}
	return statusBadInput
}
