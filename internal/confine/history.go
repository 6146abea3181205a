package confine

import (
	"slices"
	"sync"

	"gutcheck/internal/trial"
)

// history is what test files are refused with no mutant. A test may shrug off a refusal, or its neighbour may need
// a database, and neither must cost it its catches.
type history struct {
	mutex sync.Mutex
	files map[string]*fileHistory
}

type fileHistory struct {
	// usual counts the refusals of the last control run, and harmless those of the last that was green.
	usual, harmless map[trial.Refusal]int
	// settled is set once the file has passed, or has been tried with all of the home folder.
	settled bool
}

func (h *history) of(file string) *fileHistory {
	if h.files == nil {
		h.files = map[string]*fileHistory{}
	}
	if h.files[file] == nil {
		h.files[file] = &fileHistory{}
	}
	return h.files[file]
}

func (h *history) note(files []string, result trial.Result, refused []tally) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	counts := map[trial.Refusal]int{}
	for _, t := range refused {
		counts[t.Refusal] = t.times
	}
	// A test that is skipped may have skipped itself for want of its server.
	failed := failing(result)
	green := len(failed) == 0 && !result.TimedOut && !slices.ContainsFunc(result.Tests, func(t trial.TestResult) bool { return t.Status != trial.Passed })
	for _, file := range files {
		known := h.of(file)
		known.settled = known.settled || !slices.Contains(failed, file)
		if known.usual = counts; green {
			known.harmless = counts
		}
	}
}

// unusual keeps what was refused more often than in the last control run. For a control run, that is the last green one.
func (h *history) unusual(files []string, refused []tally, isControl bool) []tally {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return slices.DeleteFunc(refused, func(t tally) bool {
		return slices.ContainsFunc(files, func(file string) bool {
			if isControl {
				return t.times <= h.of(file).harmless[t.Refusal]
			}
			return t.times <= h.of(file).usual[t.Refusal]
		})
	})
}

// allHarmless reports whether the tests' files were refused the same things in a run in which all their tests passed.
func (h *history) allHarmless(reruns []trial.Rerun, refused []tally) bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return !slices.ContainsFunc(refused, func(t tally) bool {
		return !slices.ContainsFunc(reruns, func(r trial.Rerun) bool { return h.of(r.Test.File).harmless[t.Refusal] > 0 })
	})
}

// neverPassed reports, once, that one of the files has never passed.
func (h *history) neverPassed(files []string) (never bool) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for _, file := range files {
		never, h.of(file).settled = never || !h.of(file).settled, true
	}
	return never
}
