package gotest

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/gotest/harness"
)

const keptOutput = 64 << 10

// transcript reads a test binary's standard output as it comes, and keeps the clock of the running step.
type transcript struct {
	steps     []step
	clock     *time.Timer
	idleLimit time.Duration

	outcomes []trial.Outcome
	running  bool
	began    time.Time
	line     []byte
	text     []byte // the end of what was printed since the last marker
}

func (t *transcript) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		if t.line = appendTail(t.line, piece); piece[len(piece)-1] != '\n' {
			continue
		}
		if event, ok := bytes.CutPrefix(t.line, []byte(harness.Marker)); !ok || !t.read(string(event)) {
			t.text = appendTail(t.text, t.line)
		}
		t.line = t.line[:0]
	}
	return len(data), nil
}

// appendTail forgets the start of a flood.
func appendTail(text, more []byte) []byte {
	if text = append(text, more...); len(text) > 2*keptOutput {
		return append(text[:0], text[len(text)-keptOutput:]...)
	}
	return text
}

// read takes in a marker, if it is the one that must come next.
func (t *transcript) read(event string) bool {
	index := len(t.outcomes)
	if !t.running && index < len(t.steps) && event == fmt.Sprintln("begin", index) {
		t.running, t.began, t.text = true, time.Now(), t.text[:0]
		if limit := t.steps[index].limit; limit > 0 {
			t.clock.Reset(limit)
		}
		return true
	}
	var outcome trial.Outcome
	if _, err := fmt.Sscanf(event, fmt.Sprint("end ", index, " %s %d"), &outcome.Status, &outcome.Duration); err != nil || !t.running {
		return false
	}
	if outcome.Status == trial.Failed {
		outcome.Message = failureText(t.text)
	}
	t.outcomes, t.running, t.text = append(t.outcomes, outcome), false, t.text[:0]
	t.clock.Reset(t.idleLimit)
	return true
}

// failureText drops what a test printed before the testing package's report, and the binary's closing word.
func failureText(output []byte) string {
	text := strings.ToValidUTF8(string(output), "\uFFFD")
	text = text[max(0, strings.Index(text, "--- FAIL: ")):]
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(text), "FAIL"))
}
