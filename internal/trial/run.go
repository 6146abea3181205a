package trial

import (
	"encoding/json"
	"time"

	"gutcheck/internal/source"
)

// Mutant says which guard or switch is on. The zero Mutant is the unmutated control.
type Mutant struct {
	Guard int          `json:"guard"`
	Value source.Value `json:"value"`
	// Small asks for 7 or -7 in place of a huge number, after a time-out.
	Small bool `json:"small,omitempty"`
	// Sample is the Hit.Sample to build the value from, in a test that has none of its own or saw no present result.
	Sample json.RawMessage `json:"sample,omitempty"`
}

// Run asks for whole test files, in their usual order, with the mutant on before any project code loads.
// No module state carries over from an earlier run.
type Run struct {
	Files  []string
	Mutant Mutant
	// Skip lists tests of those files whose results are not wanted. A runner may leave them out.
	Skip []TestID
	// Rewritten is set when the mutant is the source in the copy, and not a switch.
	Rewritten bool
	// Samples holds each test's own Hit.Sample for the mutant's guard, by TestID.String.
	Samples map[string]json.RawMessage
	// Usual holds the time of each slow test with no mutant, by TestID.String, so that it is not taken to be left waiting.
	Usual map[string]time.Duration
	// Fresh demands a new runner process, with nothing kept warm.
	Fresh bool
	// Reuse allows a worker that has run other files, if the project's own modules are loaded anew. With no
	// mutant, a file that fails there is run again in a new one.
	Reuse bool
	// Alone promises that nothing else runs in the copy, so the run may be published as "current".
	Alone bool
	// Limit bounds the whole run, build time aside; 0 means none. When it passes, the results so far are returned.
	Limit time.Duration
}

// IsControl reports whether the run has no mutant of either kind.
func (r Run) IsControl() bool { return r.Mutant.Guard == 0 && !r.Rewritten }

// SkipNames gives Skip as shims take it.
func (r Run) SkipNames() (names []string) {
	for _, id := range r.Skip {
		names = append(names, id.String())
	}
	return names
}

// Rerun asks for one test to be run several times in a row in a warm process, with its set-up and tear-down, each
// time with the next mutant on. Project code may already be loaded. Nothing else runs in the copy meanwhile.
type Rerun struct {
	Test    TestID
	Mutants []Mutant
	// Limit bounds each of those runs, start-up aside.
	Limit time.Duration
}

// SlowReds is the time after which a rerun may stop, at the end of a round, if it has two reds that took so long in all.
const SlowReds = 1500 * time.Millisecond

// TestID identifies one test as the runner runs it. Key is unique in the file and the same on every run.
type TestID struct {
	File string `json:"file"`
	Key  string `json:"key"`
}

// String is the test's name in the guard protocol.
func (id TestID) String() string { return id.File + "::" + id.Key }

// Result is what one Run saw.
type Result struct {
	// Tests holds every test that was collected, in the order run. One test's crash must not hide the others.
	Tests []TestResult
	// Shared holds the hits outside any test, by test file: at import, in a suite's set-up, or wherever the
	// runner cannot tell tests apart. Code that loads once for several files counts for each of them.
	Shared map[string]Hits
	// Broken gives the runner's text for each test file that did not load.
	Broken map[string]string
	// TimedOut is set when the run hit its Limit.
	TimedOut bool
	// Preparing is the time that went on building, which Run.Limit leaves out.
	Preparing time.Duration
	// Reused is set when the runner took up Run.Reuse, so that what an earlier file left behind may have failed a test.
	Reused bool
	// Refused is what confinement refused while the run lasted. Runners leave it empty; confine.Jail.Run fills it.
	Refused []Refusal
}

// TestResult is one test in one Run.
type TestResult struct {
	ID TestID
	// Name is the full name, for people.
	Name string
	// Title and Suite are matched with source.Test's Name (or Pattern) and Suite.
	Title string
	Suite []string
	// Line is any line within the test's definition in the original source, or 0 if that is not known for sure.
	Line int
	// DeclaredIn is the file that holds the definition, if that is not ID.File: an inherited test.
	DeclaredIn string
	Outcome
}

// Outcome is how one run of one test ended.
type Outcome struct {
	Status Status
	// Message is the runner's own failure text, or the reason for a skip.
	Message  string
	Duration time.Duration
	// Hits are the guards and switches reached by the test, its own set-up and its child processes.
	Hits Hits
}

// Status is the end of a test. The zero Status is no evidence.
type Status string

// The statuses.
const (
	Unfinished Status = ""        // never started, or its process was killed
	Passed     Status = "passed"  // ran to its end
	Failed     Status = "failed"  // by an assertion, a snapshot or a missing expected error
	Crashed    Status = "crashed" // by any other exception or panic, in its body or set-up; or it was LeftWaiting
	Skipped    Status = "skipped" // also to-do, and expected to fail
	TimedOut   Status = "timeout" // by our limit, the runner's own, or the guard's limit on calls
)

// LeftWaiting is the Message of a test that a shim ended, since it waited under a mutant with nothing running.
const LeftWaiting = "the test was left waiting, with nothing running that could answer it"

// Red reports whether the test ran and failed.
func (s Status) Red() bool { return s == Failed || s == Crashed }
