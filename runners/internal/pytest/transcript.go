package pytest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// transcript is what a server said during one job. Runs of tests are known by their labels.
type transcript struct {
	files     []string
	broken    map[string]string // by file or folder; "" is the whole project
	collected bool
	tests     []collectedTest
	outcomes  map[string]trial.Outcome
	fixtures  map[string][]string // the labels of the shared fixtures that a test used
	strays    map[string]string
	running   string
	timedOut  bool
	output    string
}

func newTranscript() *transcript {
	return &transcript{broken: map[string]string{}, outcomes: map[string]trial.Outcome{}, fixtures: map[string][]string{}}
}

func (t *transcript) add(next event) {
	switch next.Event {
	case "file":
		t.files = append(t.files, next.File)
	case "broken":
		t.broken[next.File] = next.Text
	case "collected":
		t.collected, t.tests = true, next.Tests
	case "start":
		t.running, t.outcomes[next.Label] = next.Label, trial.Outcome{}
	case "fixtures":
		t.fixtures[next.Label] = next.Labels
	case "end":
		t.running = ""
		t.outcomes[next.Label] = trial.Outcome{
			Status: next.Status, Message: next.Text, Duration: time.Duration(next.Seconds * float64(time.Second)),
		}
	case "endless":
		t.timedOut = t.timedOut || !t.collected
		t.endRunning()
	case "stray":
		t.strays = next.Origins
	}
}

// timeOut records that the job was cut short.
func (t *transcript) timeOut() {
	t.timedOut = true
	t.endRunning()
}

func (t *transcript) endRunning() {
	if t.running != "" {
		t.outcomes[t.running], t.running = trial.Outcome{Status: trial.TimedOut}, ""
	}
}

// whyBroken returns the reason why a test file did not load, or "".
func (t *transcript) whyBroken(file string) string {
	for _, place := range slices.Backward(slices.Sorted(maps.Keys(t.broken))) {
		if source.Within(file, cmp.Or(place, ".")) {
			return t.broken[place]
		}
	}
	if !t.collected && !t.timedOut {
		return cmp.Or(t.output, "pytest ended before it had collected the tests")
	}
	return ""
}

// strayError says that the tests ran another copy of the changed code.
func (t *transcript) strayError() error {
	if len(t.strays) == 0 {
		return nil
	}
	file := slices.Min(slices.Collect(maps.Keys(t.strays)))
	return fmt.Errorf("the tests import %s in place of %s, so they cannot notice a change in it: "+
		"install the project in editable mode (pip install -e .)", t.strays[file], file)
}
