package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// stopTimeout is how long a step may continue after a signal before it is abandoned.
// Three steps can follow one signal: play, its last measurement, and the plot.
const stopTimeout = 300 * time.Millisecond

// newSignalContext returns a context that the first signal cancels, so that temporary
// files and external players are cleaned up. A second signal kills the process.
func newSignalContext() (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// External players do not receive the terminal's SIGHUP. Under nohup, play continues.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// runInterruptibly runs work that cannot be canceled. If work is still running stopTimeout
// after ctx is done, runInterruptibly abandons it and returns errInterrupted.
func runInterruptibly[Result any](ctx context.Context, work func() (Result, error)) (Result, error) {
	var result, zero Result
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if recovered := recover(); recovered != nil {
				err = newPanicError(recovered)
			}
			done <- err
		}()
		result, err = work()
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return result, err
	case <-time.After(stopTimeout):
		return zero, errInterrupted
	}
}

// makeInterruptible returns a version of write that is abandoned stopTimeout
// after ctx is done. A pipe prevents the abandoned call from writing to the destination.
func makeInterruptible(ctx context.Context, write func(io.Writer) error) func(io.Writer) error {
	return func(destination io.Writer) error {
		reader, writer := io.Pipe()
		defer reader.Close()
		go func() {
			_, err := runInterruptibly(ctx, func() (struct{}, error) {
				buffered := bufio.NewWriterSize(writer, 32<<10)
				if err := write(buffered); err != nil {
					return struct{}{}, err
				}
				return struct{}{}, buffered.Flush()
			})
			writer.CloseWithError(err)
		}()
		// bufio.Writer.ReadFrom would record an error of write as the destination's own.
		_, err := io.Copy(struct{ io.Writer }{destination}, reader)
		return err
	}
}

// interruptibleWriter abandons a write that blocks after ctx is done, as on a pipe
// whose reader has stalled.
type interruptibleWriter struct {
	ctx    context.Context
	writer io.Writer
}

func (w interruptibleWriter) Write(data []byte) (int, error) {
	return runInterruptibly(w.ctx, func() (int, error) { return w.writer.Write(data) })
}
