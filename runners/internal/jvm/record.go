package jvm

import (
	"cmp"
	"strings"
	"time"

	"gutcheck/internal/trial"
)

// event is one line from the driver.
type event struct {
	Kind string `json:"gutcheck"`
	Key  string
	// Name is the runner's own for a test. Class is that of its instance, and Owner declares its Method.
	Name, Class, Owner, Method string
	Status                     trial.Status
	Message                    string
	Nanos                      int64
	Hit                        struct {
		trial.Hit
		Guard int
		// Loading marks a call from a static initializer, and Endless a guard that gave up.
		Loading, Endless bool
	}
}

// record gathers the events of the requests for one test file.
type record struct {
	file string
	// fileOf maps a class to the file that declares it.
	fileOf map[string]string

	tests   []*trial.TestResult
	byKey   map[string]*trial.TestResult
	running *trial.TestResult
	// shared holds the hits outside any test, and loading those that set up a class.
	shared, loading trial.Hits
	// between holds the hits since the last test ended, while nothing else has happened: JUnit makes the next test's
	// instance before it says that the test starts.
	between trial.Hits
	broken  string
	endless bool
	// strained is set when a test ran out of time or memory, and may have left a thread behind.
	strained bool
}

func newRecord(file string, fileOf map[string]string) *record {
	return &record{file: file, fileOf: fileOf, byKey: map[string]*trial.TestResult{}, shared: trial.Hits{}, loading: trial.Hits{}}
}

func (r *record) add(next event) {
	test := r.byKey[next.Key]
	switch {
	case next.Kind == "hit":
		r.hit(next)
	case next.Kind == "found" && test == nil:
		r.found(next)
	case next.Kind == "start" && test != nil:
		test.Hits.Merge(r.between)
		r.running, r.between, r.endless = test, nil, false
	case next.Kind == "end" && test != nil:
		r.end(test, next)
	case next.Kind == "group":
		r.settle()
	case next.Kind == "broken" && r.running != nil:
		r.end(r.running, next)
	case next.Kind == "broken":
		r.broken, r.strained = next.Message, r.strained || next.Status == trial.TimedOut
	}
}

func (r *record) hit(next event) {
	hits := r.shared
	if r.running != nil {
		hits = r.running.Hits
	} else if r.between != nil {
		hits = r.between
	}
	hits.Add(next.Hit.Guard, next.Hit.Hit)
	if next.Hit.Loading {
		r.loading.Add(next.Hit.Guard, trial.Hit{})
	}
	r.endless = r.endless || next.Hit.Endless
}

func (r *record) found(next event) {
	// Kotlin adds the module's name to that of an internal function.
	method, _, _ := strings.Cut(next.Method, "$")
	test := &trial.TestResult{
		ID: trial.TestID{File: r.file, Key: next.Key}, Title: cmp.Or(method, next.Name), Suite: classChain(next.Owner),
		Outcome: trial.Outcome{Hits: trial.Hits{}},
	}
	test.Name = strings.Join(append(classChain(next.Class), test.Title), ".")
	// The invocations of one method differ only in the runner's name for them.
	if !strings.HasPrefix(next.Name, test.Title) && strings.Contains(next.Key, ":#") {
		test.Name += " " + next.Name
	} else if rest, ok := strings.CutPrefix(next.Name, test.Title+"["); ok {
		test.Name += "[" + rest
	}
	if declared := r.fileOf[next.Owner]; declared != r.file {
		test.DeclaredIn = declared
	}
	r.tests, r.byKey[next.Key] = append(r.tests, test), test
}

func classChain(class string) []string {
	return strings.Split(class[strings.LastIndexByte(class, '.')+1:], "$")
}

func (r *record) end(test *trial.TestResult, next event) {
	test.Status, test.Message, test.Duration = next.Status, next.Message, time.Duration(next.Nanos)
	r.strained = r.strained || next.Status == trial.TimedOut
	if r.endless {
		test.Status = trial.TimedOut
	}
	r.settle()
	r.running, r.between = nil, trial.Hits{}
}

// settle gives up waiting for a test to take the hits since the last one.
func (r *record) settle() {
	r.shared.Merge(r.between)
	r.between = nil
}

// interrupt notes that the JVM was lost, and returns the keys of the tests that it never came to.
func (r *record) interrupt(how ending) []string {
	victim := r.running
	if victim != nil && how == outOfTime {
		victim.Status = trial.TimedOut
	}
	r.running = nil
	if victim == nil {
		return nil // the set-up that was lost would be lost again
	}
	victim.Message = cmp.Or(victim.Message, "the JVM ended during this test")
	var keys []string
	for _, test := range r.tests {
		if test.Status == trial.Unfinished && test.Message == "" {
			keys = append(keys, test.ID.Key)
		}
	}
	return keys
}
