//go:build go1.21

// Package harness is built into test binaries. It runs the steps of a job one at a time in one process, so that
// parallel tests cannot overlap, and tells guards and child processes which test is running.
package harness

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

const (
	// JobEnv names the variable that holds the path of the job. Guards know by it that the harness drives them.
	JobEnv = "GUTCHECK_GO_PLAN"

	runEnv  = "GUTCHECK_RUN"
	testEnv = "GUTCHECK_TEST"
)

// Step is one run of one test.
type Step struct {
	// Name is that of the test function, and Label is what its hits are reported under.
	Name, Label string
	// File, Key and Rerun are for its events. A step with no File is reported to nobody.
	File, Key string
	Rerun     int
	// Mutant and Samples are the new content of the run folder's files, or "" to leave them.
	Mutant, Samples string
	// Vital ends the job if this step does not pass.
	Vital bool
}

// event is as package host describes it.
type event struct {
	Type         string `json:"gutcheck"`
	File, Key    string
	Rerun        int
	Labels       []string
	Status       string
	Message      string
	Milliseconds float64
}

func (s Step) report(kind, status, message string, took time.Duration) {
	line, err := json.Marshal(event{kind, s.File, s.Key, s.Rerun, []string{s.Label}, status, message, took.Seconds() * 1000})
	check(err)
	fmt.Fprintf(stdout, "\n%s\n", line)
}

// filters pass on the user's -run and -skip, which must not apply to the test that drives the job.
var filters = map[string]string{"test.run": "GUTCHECK_GO_RUN", "test.skip": "GUTCHECK_GO_SKIP"}

// The tests may replace any of these.
var (
	stdout = os.Stdout
	flags  = flag.CommandLine
	folder = os.Getenv(runEnv)
	shared = os.Getenv(testEnv)
)

// Drive makes m run the job in place of its tests. With no job, as in a test's own child, it does nothing.
func Drive(m *testing.M) {
	content, err := os.ReadFile(os.Getenv(JobEnv))
	if err != nil {
		return
	}
	check(os.Unsetenv(JobEnv))
	var job struct{ Steps []Step }
	check(json.Unmarshal(content, &job))
	all := clone(m)
	keep(m, "")
	*list[testing.InternalTest](m, "tests") = []testing.InternalTest{{Name: "gutcheck", F: func(*testing.T) {
		for name, variable := range filters {
			if pattern := os.Getenv(variable); pattern != "" {
				check(flags.Set(name, pattern))
			}
		}
		for _, step := range job.Steps {
			step.report("test", "", "", 0)
		}
		for _, step := range job.Steps {
			if !runStep(all, step) && step.Vital {
				return
			}
		}
	}}}
}

func runStep(all *testing.M, step Step) (passed bool) {
	if step.Mutant != "" {
		write("mutant", step.Mutant)
		write("samples.json", step.Samples)
	}
	announce(step.Label)
	step.report("begin", "", "", 0)
	started := time.Now()
	status, message := runTest(clone(all), step.Name)
	step.report("end", status, message, time.Since(started))
	announce(shared)
	return status == "passed"
}

func runTest(m *testing.M, name string) (status, message string) {
	keep(m, name)
	var ran testing.TB
	exampleRan := false
	if tests := *list[testing.InternalTest](m, "tests"); len(tests) > 0 {
		body := tests[0].F
		tests[0].F = func(t *testing.T) { ran = t; body(t) }
	}
	if targets := *list[testing.InternalFuzzTarget](m, "fuzzTargets"); len(targets) > 0 {
		body := targets[0].Fn
		targets[0].Fn = func(f *testing.F) { ran = f; body(f) }
	}
	if examples := *list[testing.InternalExample](m, "examples"); len(examples) > 0 {
		body := examples[0].F
		examples[0].F = func() { exampleRan = true; body() }
	}
	switch code := m.Run(); {
	case exampleRan && code != 0, ran != nil && ran.Failed():
		return "failed", ""
	case exampleRan, ran != nil && !ran.Skipped():
		return "passed", ""
	}
	return "skipped", skipReason(ran)
}

var logPrefix = regexp.MustCompile(`(?m)^\s*\S+\.go:\d+: ?`)

// skipReason is the last thing that a test logged, which package testing prints only under -v.
func skipReason(ran testing.TB) string {
	if ran == nil {
		return ""
	}
	output := reflect.ValueOf(ran).Elem().FieldByName("output")
	if output.Kind() != reflect.Slice {
		return ""
	}
	entries := logPrefix.Split(string(output.Bytes()), -1)
	return strings.TrimSpace(entries[len(entries)-1])
}

// announce names the running test to guards, to children, and to children that get no environment.
func announce(label string) {
	check(os.Setenv(runEnv, folder))
	check(os.Setenv(testEnv, label))
	write("test-"+strconv.Itoa(os.Getpid()), label)
	flags.VisitAll(func(guards *flag.Flag) {
		if strings.HasPrefix(guards.Name, "test.gutcheck.") {
			check(guards.Value.Set(label))
		}
	})
}

var files = map[string]*os.File{}

// write keeps its files open and never empties one: some file systems flush a file that is rewritten from nothing.
func write(name, content string) {
	var err error
	if files[name] == nil {
		files[name], err = os.OpenFile(filepath.Join(folder, name), os.O_WRONLY|os.O_CREATE, 0o600)
		check(err)
	}
	_, err = files[name].WriteAt([]byte(content), 0)
	check(err)
	check(files[name].Truncate(int64(len(content))))
}

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "gutcheck:", err)
		os.Exit(2)
	}
}

func clone(m *testing.M) *testing.M {
	copied := new(testing.M)
	reflect.ValueOf(copied).Elem().Set(reflect.ValueOf(m).Elem())
	return copied
}

// list reaches into testing.M, which offers no way to choose its tests.
func list[T any](m *testing.M, field string) *[]T {
	return (*[]T)(reflect.ValueOf(m).Elem().FieldByName(field).Addr().UnsafePointer())
}

// keep leaves m with only the test of that name, in lists of its own.
func keep(m *testing.M, name string) {
	only(list[testing.InternalTest](m, "tests"), func(test testing.InternalTest) bool { return test.Name == name })
	only(list[testing.InternalFuzzTarget](m, "fuzzTargets"), func(test testing.InternalFuzzTarget) bool { return test.Name == name })
	only(list[testing.InternalExample](m, "examples"), func(test testing.InternalExample) bool { return test.Name == name })
}

func only[T any](tests *[]T, wanted func(T) bool) {
	var kept []T
	for _, test := range *tests {
		if wanted(test) {
			kept = append(kept, test)
		}
	}
	*tests = kept
}
