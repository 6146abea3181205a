//go:build go1.21

package guard

import (
	"os"
	"reflect"
	"strings"
)

// What a guard does with one call.
const (
	Idle    = iota // run the body
	Watch          // run the body between Enter and Leave
	Gut            // return what Fill builds
	Echo           // return the first argument
	Compare        // call Offer, and then run the body
)

// A shape has one letter for each result of a function.
const (
	valueResult = 'v'
	pathResult  = 'p'
	errorResult = 'e'
	okResult    = 'k' // the flag of a comma-ok result
)

const (
	watchedCalls = 256
	busyCalls    = 10_000
	giveUpCalls  = 100 * busyCalls
)

// Mode records that a guard was reached, and says what it must do.
func Mode(id int) int {
	if call := running.Load(); call != nil {
		call.reach(id)
		return Idle
	}
	s, place := slot(id)
	if s != nil && s.value == "compare" {
		return Compare
	}
	if s == nil || place.Load() != nil && place.Load().quiet.Load() || s.countingAllocations() {
		return Idle
	}
	r := find(id)
	switch calls := r.calls.Add(1); {
	case id != r.step.mutant:
		return r.unmutated(calls)
	case r.step.value == "identity":
		return Echo
	case calls > giveUpCalls && driven && r.step.sample.rare():
		println("gutcheck: gave up on an endless loop") // the runner reads this as a time-out
		os.Exit(3)
	}
	return Gut
}

// unmutated watches the first calls, and later ones until one gives a value.
func (r *record) unmutated(calls int64) int {
	if calls == busyCalls {
		r.reportPlain()
	}
	if calls <= watchedCalls || !r.settled.Load() {
		return Watch
	}
	r.quiet.Store(calls > busyCalls)
	return Idle
}

// Switch records that a line mutant or a mark was reached, and returns 1 if it is on. Callers compare the result,
// which gives an untyped boolean that fits any boolean type.
func Switch(id int) int {
	if call := running.Load(); call != nil {
		if call.reach(id) {
			return 1
		}
		return 0
	}
	if r := find(id); r != nil && id == r.step.mutant {
		return 1
	}
	return 0
}

// Old reports whether one of the two switches of an old body is on, and records that it was reached if so.
func Old(own, all int) bool {
	if call := running.Load(); call != nil {
		return call.version == own || call.version == all
	}
	s := current.Load()
	return s != nil && (s.mutant == own || s.mutant == all) && find(s.mutant) != nil
}

// Hints name what reflection cannot find. An Enum gives a type's members; any other value gives a type that may
// implement an interface.
type Hints []any

// Enum holds the first and the last constant of a type.
type Enum struct{ First, Last any }

// NoHints is for a function whose results need none.
func NoHints() Hints { return nil }

// Fill stores a wrong value through each of the pointers.
func Fill(id int, shape string, hints Hints, pointers ...any) {
	r := find(id)
	if r == nil {
		return
	}
	b := builder{high: r.step.value != "low", small: r.step.small, hints: hints}
	standIn := false
	for i, pointer := range pointers {
		target := reflect.ValueOf(pointer).Elem()
		switch {
		case shape[i] == okResult:
			target.SetBool(true)
		case shape[i] != errorResult:
			seen := r.step.sample.result(i)
			standIn = !b.result(target, shape[i] == pathResult || seen == seenPath, seen) || standIn
		case !b.high && strings.Trim(shape, "e") == "":
			standIn = !builder{high: true, hints: hints}.result(target, false, "")
		}
	}
	if !r.settled.Swap(true) {
		r.reportWrong(describe(shape, pointers), standIn)
	}
}

// Raise stands for the body of a function that returns nothing and may panic.
func Raise(id int) {
	r := find(id)
	if r == nil || r.step.value != "low" {
		Skip(id)
		return
	}
	if !r.settled.Swap(true) {
		r.reportWrong([]byte("a panic"), false)
	}
	panic(errWrong)
}

// Skip stands for the body of a function that returns nothing.
func Skip(id int) {
	if r := find(id); r != nil && !r.settled.Swap(true) {
		r.reportWrong([]byte("an empty body"), false)
	}
}

// StandIn records that a guard returns zero values.
func StandIn(id int) {
	if r := find(id); r != nil && !r.settled.Swap(true) {
		r.reportWrong([]byte("the zero value"), true)
	}
}

func describe(shape string, pointers []any) []byte {
	results := make([]any, len(pointers))
	for i, pointer := range pointers {
		results[i] = reflect.ValueOf(pointer).Elem().Interface()
	}
	return renderResults(nil, shape, results, true)
}
