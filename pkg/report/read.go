package report

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/engine"
)

// The limits on a saved result, above the largest that a scenario can give.
// docs/scenarios.md states them.
const (
	maxResultBytes = 4 << 30
	maxValueBytes  = 500 << 20 // of the scenario, or of one checkpoint
	maxRecords     = 2_000_000 // runs and checkpoints together
)

// Read reads a result that was saved as JSON, and validates it. Its
// errors begin with name. The saved summary is skipped, since the runs give it.
func Read(name string, source io.Reader) (*Result, error) {
	r := resultReader{text: textio.NewDecodingReader(source, maxResultBytes)}
	r.decoder = jsontext.NewDecoder(&r)
	err := r.readResult()
	_, isSyntaxError := errors.AsType[*jsontext.SyntacticError](err)
	switch version := r.result.FormatVersion; {
	case version > FormatVersion:
		err = fmt.Errorf("format_version %d is newer than this program's %d; use a later approachsim", version, FormatVersion)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("cut off: the file ends before the result does")
	case isSyntaxError:
		err = fmt.Errorf("not a result saved with --format json, or damaged: %s", strings.TrimPrefix(err.Error(), "jsontext: "))
	case err != nil:
	case r.typeError != nil && r.hasVersion:
		err = fmt.Errorf("damaged: %w", r.typeError)
	case version < 1:
		err = errors.New("not a result of run or compare: it has no format_version of 1 or more")
	default:
		if err = r.result.validate(); err != nil {
			err = fmt.Errorf("damaged: %w", err)
		}
	}
	if err != nil {
		return nil, textio.WrapReadError(name, err)
	}
	return &r.result, nil
}

// resultReader decodes a checkpoint at a time, so that a large file is never entirely in memory.
type resultReader struct {
	text         io.Reader
	fetchedBytes int64
	decoder      *jsontext.Decoder

	result      Result
	hasVersion  bool // the file has the key format_version
	recordCount int
	// typeError is for the first value of the wrong type. Reading continues after it,
	// since a later format_version may explain it.
	typeError error
}

// Read supplies the decoder, and limits the bytes that it has buffered but not yet decoded.
func (r *resultReader) Read(p []byte) (int, error) {
	if r.fetchedBytes-r.decoder.InputOffset() > maxValueBytes {
		return 0, fmt.Errorf("one value is past the limit of %d MiB", maxValueBytes>>20)
	}
	n, err := r.text.Read(p)
	r.fetchedBytes += int64(n)
	return n, err
}

func (r *resultReader) readResult() error {
	result := &r.result
	destinations := map[string]any{
		"format_version": &result.FormatVersion, "scenario": &result.Scenario, "about": &result.About,
		"partial": &result.Partial, "shard": &result.Shard,
	}
	err := r.readObject("not a result saved with --format json", func(key string) error {
		r.hasVersion = r.hasVersion || key == "format_version"
		switch destination, isKnown := destinations[key]; {
		case isKnown:
			return r.decodeValue(key, destination)
		case key == "runs":
			return r.readArray("damaged: runs", r.readRun)
		}
		return r.decoder.SkipValue()
	})
	if err != nil {
		return err
	}
	if _, err := r.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return errors.New("more text follows the result; give each result a file of its own")
	}
	// Varied values and scenarios are compared as text. They were parsed, so Compact cannot fail.
	_ = result.Scenario.Compact()
	for _, point := range result.About.Sweep {
		compactValues(point.Varied)
	}
	return nil
}

// readRun collects a run's other members while its checkpoints are decoded one by one.
func (r *resultReader) readRun() error {
	path := "runs[" + strconv.Itoa(len(r.result.Runs)+1) + "]"
	var run Run
	var checkpoints []engine.Checkpoint
	otherMembers := map[string]jsontext.Value{}
	err := r.readObject("damaged: "+path, func(key string) error {
		if key != "checkpoints" {
			value, err := r.decoder.ReadValue()
			otherMembers[key] = value.Clone()
			return err
		}
		return r.readArray("damaged: "+path+": checkpoints", func() error {
			checkpoints = append(checkpoints, engine.Checkpoint{})
			return cmp.Or(r.decodeValue(path, &checkpoints[len(checkpoints)-1]), r.countRecord())
		})
	})
	if err != nil {
		return err
	}
	text, err := json.Marshal(otherMembers, jsontext.PreserveRawStrings(true))
	if err == nil {
		err = r.recordTypeError(path, json.Unmarshal(text, &run))
	}
	run.Checkpoints = checkpoints
	r.result.Runs = append(r.result.Runs, run)
	return cmp.Or(err, r.countRecord())
}

func (r *resultReader) countRecord() error {
	if r.recordCount++; r.recordCount > maxRecords {
		return fmt.Errorf("past the limit of %d runs and checkpoints in all", maxRecords)
	}
	return nil
}

// readObject calls readValue with each key of an object.
func (r *resultReader) readObject(location string, readValue func(key string) error) error {
	return r.readContainer(jsontext.BeginObject, jsontext.EndObject, location+": expected a JSON object", func() error {
		key, err := r.decoder.ReadToken()
		if err != nil {
			return err
		}
		return readValue(key.String())
	})
}

func (r *resultReader) readArray(location string, readElement func() error) error {
	return r.readContainer(jsontext.BeginArray, jsontext.EndArray, location+": expected a list", readElement)
}

func (r *resultReader) readContainer(begin, end jsontext.Token, mismatchMessage string, readNext func() error) error {
	token, err := r.decoder.ReadToken()
	if err == nil && token.Kind() != begin.Kind() {
		return errors.New(mismatchMessage)
	}
	for err == nil && r.decoder.PeekKind() != end.Kind() {
		err = readNext()
	}
	if err == nil {
		_, err = r.decoder.ReadToken()
	}
	return err
}

// decodeValue reads the whole value first, so that the decoder is past it after a type error.
func (r *resultReader) decodeValue(path string, destination any) error {
	value, err := r.decoder.ReadValue()
	if err != nil {
		return err
	}
	return r.recordTypeError(path, json.Unmarshal(value, destination))
}

// recordTypeError stores an error about a value's type, and returns any other.
func (r *resultReader) recordTypeError(path string, err error) error {
	semantic, isTypeError := errors.AsType[*json.SemanticError](err)
	if !isTypeError {
		return err
	}
	if r.typeError == nil {
		r.typeError = fmt.Errorf("%s%s: unexpected %s", path, semantic.JSONPointer, kindNames[semantic.JSONKind])
	}
	return nil
}

var kindNames = map[jsontext.Kind]string{
	'n': "null", 'f': "false", 't': "true", '"': "string", '0': "number", '{': "object", '[': "list",
}

func compactValues(varied map[string]jsontext.Value) {
	for key, value := range varied {
		_ = value.Compact()
		varied[key] = value
	}
}
