package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// output is a buffered destination. A regular file is written to a temporary file in its
// directory, which replaces it only when complete. A pipe or device is written directly.
type output struct {
	*bufio.Writer
	name string      // for messages, such as "--trace t.jsonl"
	path string      // with symlinks resolved for a regular file; "" for standard output
	info fs.FileInfo // nil if path does not exist
	// After openDestination, exactly one of stream and temp is set. Before it,
	// stream is an inherited descriptor or nil.
	stream    *os.File
	temp      *tempFile
	isPartial bool // set by redirectPartial
}

// openDestination prepares o for writing, without modifying its destination.
func (o *output) openDestination(ctx context.Context) (err error) {
	isRegular := o.info != nil && o.info.Mode().IsRegular()
	switch {
	case o.stream != nil:
	case o.info != nil && !isRegular:
		// Opening a named pipe blocks until it has a reader.
		o.stream, err = runInterruptibly(ctx, func() (*os.File, error) { return os.OpenFile(o.path, os.O_WRONLY, 0) })
	default:
		o.temp = &tempFile{destination: o.path, replaced: o.info}
		err = o.temp.checkWritable()
	}
	if err == errInterrupted || isDiskFull(err) {
		return classifyWriteError(o.name, err)
	} else if err != nil {
		return wrapWriteError(o.name, err)
	}
	var writer io.Writer = interruptibleWriter{ctx, o.stream}
	if o.temp != nil {
		writer = o.temp
	} else if isRegular {
		writer = o.stream
	}
	o.Writer = bufio.NewWriterSize(writer, 256<<10)
	return nil
}

// tempFile is a temporary file in the directory of its destination. It is created
// at the first write, so that SIGKILL before then leaves nothing.
type tempFile struct {
	destination string
	replaced    fs.FileInfo // nil if the destination does not exist
	file        *os.File
}

func (t *tempFile) checkWritable() error {
	if t.replaced != nil {
		// A rename would replace even a read-only file.
		probe, err := os.OpenFile(t.destination, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		probe.Close()
	}
	defer t.removeFile()
	return t.createOnce()
}

func (t *tempFile) createOnce() (err error) {
	if t.file != nil {
		return nil
	}
	mode := fs.FileMode(0o666)
	if t.replaced != nil {
		mode = t.replaced.Mode().Perm()
	}
	path := filepath.Join(filepath.Dir(t.destination), "approachsim-"+rand.Text()[:12]+".tmp")
	t.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err == nil && t.replaced != nil {
		// Chmod overrides the umask. It may fail on a file system without modes.
		_ = t.file.Chmod(mode)
	}
	return err
}

func (t *tempFile) Write(data []byte) (int, error) {
	if err := t.createOnce(); err != nil {
		return 0, err
	}
	return t.file.Write(data)
}

func (t *tempFile) syncAndClose() error {
	if err := t.createOnce(); err != nil {
		return err
	}
	if err := t.file.Sync(); err != nil {
		return err
	}
	return t.file.Close()
}

func (t *tempFile) removeFile() {
	if t.file != nil {
		t.file.Close()
		os.Remove(t.file.Name())
		t.file = nil
	}
}

// wrapWriteError replaces the path in err, which may be a temporary file's, with name.
func wrapWriteError(name string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", name, err)
}

// classifyWriteError attaches an exit status to err. A closed pipe is not an error,
// since its reader needs no more output.
func classifyWriteError(name string, err error) error {
	if err == nil || isClosedPipe(err) {
		return nil
	} else if err == errInterrupted {
		return err
	}
	return newUnfinishedError(wrapWriteError(name, err))
}

// flushAndSync flushes the buffer and closes the temporary file. ENOSPC may appear only here.
func (o *output) flushAndSync() error {
	err := o.Flush()
	if err == nil && o.temp != nil {
		err = o.temp.syncAndClose()
	}
	return classifyWriteError(o.name, err)
}

// commitFile renames the temporary file to its destination, and keeps it if that fails.
func (o *output) commitFile() error {
	if o.temp == nil {
		return nil
	}
	path := o.temp.file.Name()
	o.temp.file = nil
	err := classifyWriteError(o.name, os.Rename(path, o.temp.destination))
	if err != nil && isExistingPath(path) {
		return fmt.Errorf("%w; its contents are saved in %s", err, path)
	}
	return err
}

// redirectPartial changes the destination to an unused path such as result.partial.json,
// and returns it, so that an incomplete output never takes the requested path. It returns ""
// for a stream, or if it was already called.
func (o *output) redirectPartial() string {
	if o.temp == nil || o.isPartial {
		return ""
	}
	extension := filepath.Ext(o.temp.destination)
	stem := strings.TrimSuffix(o.temp.destination, extension) + ".partial"
	path := stem + extension
	for number := 2; isExistingPath(path); number++ {
		path = fmt.Sprintf("%s-%d%s", stem, number, extension)
	}
	o.temp.destination, o.isPartial = path, true
	return path
}

func isExistingPath(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// close releases the output, and removes an uncommitted temporary file.
func (o *output) close() {
	if o.temp != nil {
		o.temp.removeFile()
	} else if o.stream != os.Stdout && o.stream != os.Stderr {
		o.stream.Close()
	}
}

// writeContent calls write on o and flushes it. It does nothing if o is nil.
func (o *output) writeContent(ctx context.Context, write func(io.Writer) error) error {
	if o == nil {
		return nil
	}
	if ctx.Done() != nil {
		write = makeInterruptible(ctx, write)
	}
	err := write(o)
	if flushError := o.Flush(); flushError != nil {
		return classifyWriteError(o.name, flushError)
	} else if err != nil && err != errInterrupted {
		return newUnfinishedError(fmt.Errorf("%s: %w", o.name, err))
	}
	return err
}
