package main

import (
	"context"
	"io"
	"strings"
	"testing"
	"testing/synctest"
)

func TestInterruptedWriteLeavesDestinationEmpty(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		resume := make(chan struct{})
		var destination strings.Builder
		err := makeInterruptible(ctx, func(w io.Writer) error {
			cancel()
			<-resume
			_, err := w.Write(make([]byte, 1<<20))
			return err
		})(&destination)
		close(resume)
		synctest.Wait()
		if err != errInterrupted || destination.Len() > 0 {
			t.Errorf("actual error %v and %d bytes, expected errInterrupted and none", err, destination.Len())
		}
	})
}
