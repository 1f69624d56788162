package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/approachsim/approachsim/internal/textio"
)

// resolveOutput returns the unopened output for the value path of flag. "" and "-" are standard output.
func resolveOutput(flag, path string) (*output, error) {
	if path == "" || path == "-" {
		info, _ := os.Stdout.Stat()
		return &output{name: "standard output", info: info, stream: os.Stdout}, nil
	}
	o := &output{name: flag + " " + textio.EscapeControls(path), path: path}
	info, err := os.Stat(path)
	if err == nil {
		o.info = info
		// A file that the shell opened as a standard stream is written through it, never replaced.
		for _, stream := range []*os.File{os.Stderr, os.Stdout} {
			if streamInfo, err := stream.Stat(); err == nil && isSameFile(info, streamInfo) {
				o.stream = stream
			}
		}
		if !info.Mode().IsRegular() {
			return o, nil
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return o, wrapWriteError(o.name, err)
	}
	if o.path, err = resolveSymlinks(path); err != nil {
		return o, wrapWriteError(o.name, err)
	}
	if descriptor, found := parseDescriptorPath(o.path); found && o.stream == nil {
		o.stream = os.NewFile(descriptor, path)
		// An empty write fails if the descriptor is closed or read-only.
		if _, err := o.stream.Write(nil); err != nil {
			return o, wrapWriteError(o.name, err)
		}
	}
	return o, nil
}

// parseDescriptorPath returns N if a path, with its directory resolved, is /dev/fd/N.
func parseDescriptorPath(path string) (descriptor uintptr, found bool) {
	number, err := strconv.ParseUint(filepath.Base(path), 10, 31)
	if err != nil {
		return 0, false
	}
	directory, err := filepath.EvalSymlinks("/dev/fd")
	return uintptr(number), err == nil && filepath.Dir(path) == directory
}

// resolveSymlinks returns the real path of a file that need not exist yet, or of the file
// descriptor that leads to it. The caller must have excluded a symlink cycle.
func resolveSymlinks(path string) (string, error) {
	for {
		directory, name := filepath.Split(path)
		directory, err := filepath.EvalSymlinks(directory + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(directory, name)
		link, err := os.Readlink(path)
		if _, isDescriptor := parseDescriptorPath(path); err != nil || isDescriptor {
			return filepath.Abs(path)
		}
		if path = link; !filepath.IsAbs(link) {
			path = directory + string(filepath.Separator) + link
		}
	}
}

// overwritesFile reports whether file is a regular file that the output would overwrite.
func (o *output) overwritesFile(file fs.FileInfo) bool {
	return o.info != nil && file != nil && file.Mode().IsRegular() && os.SameFile(o.info, file)
}

// checkOverwrites returns an error if an output would overwrite an input or another output.
func checkOverwrites(outputs []*output, inputs []string) error {
	for i, o := range outputs {
		for _, input := range inputs {
			info, _ := os.Stat(input)
			if input == "-" {
				input = "standard input"
				info, _ = os.Stdin.Stat()
			}
			if o.overwritesFile(info) {
				return fmt.Errorf("%s would overwrite an input (%s); choose another file", o.name, textio.EscapeControls(input))
			}
		}
		for _, other := range outputs[:i] {
			// Both are "-", which checkStandardOutput has allowed.
			if o.path == "" && other.path == "" {
				continue
			}
			if o.overwritesFile(other.info) || o.info == nil && o.path != "" && o.path == other.path {
				return fmt.Errorf("%s and %s are the same file; give each its own", other.name, o.name)
			}
		}
	}
	return nil
}
