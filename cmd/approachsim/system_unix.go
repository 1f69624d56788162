//go:build unix

package main

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

func isDiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

func isSameFile(a, b fs.FileInfo) bool { return os.SameFile(a, b) }
