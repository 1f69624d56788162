package experiment

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"sync"

	"github.com/approachsim/approachsim/pkg/engine"
)

// traceWriter writes the steps of every run. A run that PlayAll has abandoned may
// still call writeStep, so stopWriting must precede any other use of the output.
type traceWriter struct {
	encoder         *jsontext.Encoder
	hasReplications bool
	mutex           sync.Mutex
	isStopped       bool
}

func (t *traceWriter) writeStep(step *engine.Step, replication int) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.isStopped {
		return context.Canceled
	}
	if t.hasReplications {
		step.Replication = replication
	}
	return json.MarshalEncode(t.encoder, step)
}

func (t *traceWriter) stopWriting() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.isStopped = true
}
