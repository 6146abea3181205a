//go:build go1.21

// Package guard is the run-time of Go guards and switches. Its source is copied into each guarded module.
//
// The build constraint on each file sets its language version, whatever the module's go line says. Nothing that
// guards call is generic, since old modules could not call it.
package guard

import (
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync/atomic"
)

const (
	runEnv  = "GUTCHECK_RUN"
	testEnv = "GUTCHECK_TEST"
	// planEnv is set for a test binary that the runner's harness drives.
	planEnv = "GUTCHECK_GO_PLAN"

	pageSize = 256
)

// step is the stretch of time in which one test runs with one mutant.
type step struct {
	test     string
	mutant   int
	value    string
	small    bool
	sample   sample
	counting atomic.Pointer[bool]
	pages    [1024]atomic.Pointer[[pageSize]atomic.Pointer[record]]
}

var (
	current    atomic.Pointer[step] // nil outside a probe
	folder     string
	hits       *os.File
	driven     bool
	processors = runtime.GOMAXPROCS(0)
	ownPath    = reflect.TypeOf(Call{}).PkgPath()
)

// join takes part in the run that the environment names, or else the one published in the state folder.
// A file that is generated beside this one calls it.
func join(state string) {
	test := os.Getenv(testEnv)
	if folder = os.Getenv(runEnv); folder == "" {
		folder = read(state, "current")
	}
	if folder == "" {
		return
	}
	name := filepath.Join(folder, "hits-"+strconv.Itoa(os.Getpid())+".jsonl")
	var err error
	if hits, err = os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err != nil {
		return
	}
	if driven = os.Getenv(planEnv) != ""; driven {
		// A binary holds one copy of this package for each guarded module, and the flags are where the harness finds them all.
		flag.Func("test.gutcheck."+ownPath, "", begin)
	} else if test == "" {
		test = read(folder, "test-"+strconv.Itoa(os.Getppid())) // the test gave its child an environment of its own
	}
	_ = begin(test)
}

// begin starts a step under the mutant that the run folder now names.
func begin(test string) error {
	next := &step{test: test}
	if fields := strings.Fields(read(folder, "mutant")); len(fields) == 3 {
		next.mutant, _ = strconv.Atoi(fields[0])
		next.value, next.small = fields[1], fields[2] == "1"
	}
	if next.mutant != 0 {
		next.sample = findSample(read(folder, "samples.json"), test)
	}
	current.Store(next)
	return nil
}

func read(dir, name string) string {
	content, _ := os.ReadFile(filepath.Join(dir, name))
	return string(content)
}

// slot returns where the current step keeps what it knows of a guard or switch, or nil outside a probe.
func slot(id int) (*step, *atomic.Pointer[record]) {
	s := current.Load()
	if s == nil || id/pageSize >= len(s.pages) {
		return nil, nil
	}
	page := &s.pages[id/pageSize]
	if page.Load() == nil {
		page.CompareAndSwap(nil, new([pageSize]atomic.Pointer[record]))
	}
	return s, &page.Load()[id%pageSize]
}

// find returns the record of a guard or switch, and reports the first visit. It returns nil outside a probe.
func find(id int) *record {
	s, place := slot(id)
	if s == nil {
		return nil
	}
	if place.Load() == nil && place.CompareAndSwap(nil, &record{id: id, step: s}) {
		place.Load().reportPlain()
	}
	return place.Load()
}

// countingAllocations reports whether testing.AllocsPerRun is at work. Building a wrong value allocates, which would
// fail such a test whatever the value, so those calls are left alone. It is known by its limit of one processor;
// reading the stack allocates too, so that is done once, during its warm-up call.
func (s *step) countingAllocations() bool {
	if processors == 1 || runtime.GOMAXPROCS(0) != 1 {
		s.counting.Store(nil)
		return false
	}
	if s.counting.Load() == nil {
		counting := strings.Contains(string(debug.Stack()), "testing.AllocsPerRun(")
		s.counting.Store(&counting)
	}
	counting := s.counting.Load()
	return counting != nil && *counting
}
