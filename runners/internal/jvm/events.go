package jvm

import (
	"cmp"
	"encoding/json"
	"strings"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
)

// detail is what the driver adds to an event.
type detail struct {
	// Class is that of a test's instance, and Owner declares its Method.
	Class, Owner, Method string

	trial.Hit
	Guard int
	// Loading marks a call from a static initializer, and Endless a guard that gave up.
	Loading, Endless bool
}

// adapter completes the driver's events for one test file, since the driver knows only classes.
type adapter struct {
	file string
	// fileOf maps a class to the file that declares it.
	fileOf map[string]string
	// loading gets the hits that set up a class.
	loading trial.Hits
	endless bool
}

func (a *adapter) adapt(next *host.Event) {
	var seen detail
	_ = json.Unmarshal(next.Detail, &seen) // most events have none
	switch next.File = a.file; next.Type {
	case "test":
		a.name(next, seen)
	case "begin":
		a.endless = false
	case "hit":
		next.Hits, a.endless = trial.Hits{seen.Guard: seen.Hit}, a.endless || seen.Endless
		if seen.Loading {
			a.loading.Add(seen.Guard, trial.Hit{})
		}
	case "end":
		if a.endless {
			next.Status = trial.TimedOut
		}
	}
}

// name starts from the runner's own name for a test.
func (a *adapter) name(test *host.Event, seen detail) {
	// Kotlin adds the module's name to that of an internal function.
	method, _, _ := strings.Cut(seen.Method, "$")
	own := test.Name
	test.Title, test.Suite = cmp.Or(method, own), classChain(seen.Owner)
	test.Name = strings.Join(append(classChain(seen.Class), test.Title), ".")
	// The invocations of one method differ only in the runner's name for them.
	if !strings.HasPrefix(own, test.Title) && strings.Contains(test.Key, ":#") {
		test.Name += " " + own
	} else if rest, ok := strings.CutPrefix(own, test.Title+"["); ok {
		test.Name += "[" + rest
	}
	if declared := a.fileOf[seen.Owner]; declared != a.file {
		test.DeclaredIn = declared
	}
}

func classChain(class string) []string {
	return strings.Split(class[strings.LastIndexByte(class, '.')+1:], "$")
}
