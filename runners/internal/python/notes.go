package python

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"gutcheck/internal/source"
	"gutcheck/runners/internal/host"
)

// notes are what only the Python shims say during a job.
type notes struct {
	broken map[string]string // by file or folder; "" is the whole project
	strays map[string]string
	// order has the test files as they are run, which is known once they are collected.
	order     []string
	collected bool
	// endless is set when a guard gave up before any test was collected.
	endless bool
	// unfit is set when the server has run the function that the job is to gut, and so did nothing.
	unfit bool
}

func (n *notes) take(next *host.Event) {
	switch next.Type {
	case "broken":
		n.broken[next.File] = next.Message
	case "list":
		n.collected, n.order = true, next.Files
	case "stalled":
		n.endless = !n.collected
	case "unfit":
		n.unfit = true
	case "stray":
		_ = json.Unmarshal(next.Detail, &n.strays) // the shim wrote it
	}
}

// whyBroken returns the reason why a test file did not load, or "".
func (n *notes) whyBroken(file string, seen *host.Transcript) string {
	for _, place := range slices.Backward(slices.Sorted(maps.Keys(n.broken))) {
		if source.Within(file, cmp.Or(place, ".")) {
			return n.broken[place]
		}
	}
	if !n.collected && !n.endless && !seen.Expired {
		return cmp.Or(host.LastWords(seen.Output), "the runner ended before it had collected the tests")
	}
	return ""
}

// strayError says that the tests ran another copy of the changed code.
func (n *notes) strayError() error {
	if len(n.strays) == 0 {
		return nil
	}
	file := slices.Min(slices.Collect(maps.Keys(n.strays)))
	return fmt.Errorf("the tests import %s in place of %s, so they cannot notice a change in it: "+
		"install the project in editable mode (pip install -e .)", n.strays[file], file)
}
