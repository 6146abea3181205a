// Package oracle reads what a test's source says that it checks.
package oracle

import (
	"maps"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/secret"
	"gutcheck/internal/source"
	"gutcheck/internal/steps"
	"gutcheck/internal/text"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
	"gutcheck/langs/intent"
	"gutcheck/probe/result"
)

const (
	existenceWays = steps.NullTested | steps.TruthTested
	emptyWays     = steps.SelfCompared | steps.TypeTested | existenceWays | steps.ErrorGuarded
)

// Oracle is what a test's source says of its interest in one function.
type Oracle struct {
	// Shape is set when the test is empty for the function, as far as its source shows.
	Shape result.Shape
	// AssertsNothing is set when it has no assertion that can fail, whether or not it calls the function itself.
	AssertsNothing bool
	// CallsIt is set when the test, or a helper of its file, calls the function or reads it by name.
	CallsIt        bool
	ChecksResult   bool
	PresenceOnly   bool
	WantsErrorOnly bool
	// IgnoresValue is set when it asks only whether there is an error or a result, and checks nothing else.
	IgnoresValue bool
}

// HasAssertion reports whether a test has one at all, even one that cannot fail. "assert True" only marks the end.
func HasAssertion(sources *catalog.Catalog, written catalog.Written) bool {
	reading, contents := sources.Reading(written.Document, written.Test), outline(written)
	return reading.Asserts || contents.OnlyReportsAMismatch() || callsUnseenHelper(sources, written) ||
		slices.ContainsFunc(contents.Checks(), func(check *steps.Node) bool { return !list.Every(check.Kids, (*steps.Node).IsLiteral) })
}

func outline(written catalog.Written) steps.Contents {
	return steps.Outline(written.Test.Body, written.Document.Helpers)
}

func callsUnseenHelper(sources *catalog.Catalog, written catalog.Written) bool {
	return slices.ContainsFunc(calledNames(sources.Reading(written.Document, written.Test)), func(name string) bool {
		return sources.IsHelper(written.Document.Path, name)
	})
}

// MayBeEmpty reports whether a test may be empty for anything that it calls.
func MayBeEmpty(sources *catalog.Catalog, written catalog.Written) bool {
	reading := sources.Reading(written.Document, written.Test)
	return !written.Test.Disabled && slices.ContainsFunc(slices.Collect(maps.Values(reading.Uses)), func(use steps.Use) bool {
		return mayBeEmpty(reading, use) || leavesResultUnused(sources, written, use)
	})
}

// mayBeEmpty is the cheap first test of a use: most are ruled out without looking at another file.
func mayBeEmpty(reading steps.Reading, use steps.Use) bool {
	return !reading.Asserts || (use.Ways.Only(emptyWays|steps.FieldTested) && use.Ways != steps.ErrorGuarded)
}

// Read says what a test's source does with a function whose guard saw the given hit.
func Read(sources *catalog.Catalog, written catalog.Written, function *source.Function, seen trial.Hit) Oracle {
	if written.Test == nil {
		return Oracle{}
	}
	reading, path := sources.Reading(written.Document, written.Test), written.Document.Path
	use, direct := useOf(sources, written, function)
	use.Ways = settleFields(sources, written, function, use)
	s := Oracle{
		CallsIt:        direct,
		ChecksResult:   use.Ways&^steps.InputChecked != 0,
		WantsErrorOnly: (use.Ways &^ steps.InputChecked).Only(steps.ErrorWanted),
		AssertsNothing: !reading.Asserts && !callsUnseenHelper(sources, written),
	}
	isProjectCall := func(name string) bool { return len(sources.Callees(path, name)) > 0 }
	mayBeAbsent := function.MayBeAbsent || seen.Absent
	s.PresenceOnly = (use.Ways &^ (steps.InputChecked | steps.ErrorWanted)).Only(existenceWays|steps.ErrorGuarded|steps.TypeTested) &&
		(use.Ways&steps.ErrorGuarded != 0 || (mayBeAbsent && use.Ways&existenceWays != 0))
	s.IgnoresValue = ignoresValue(use, isProjectCall)
	switch {
	case !direct:
	case leavesResultUnused(sources, written, use):
		if !passesThrough.MatchString(text.Words(written.Test.Name + " " + function.Name)) {
			s.Shape = result.ResultUnused
		}
	case !mayBeEmpty(reading, use):
	case !reading.Asserts:
		if s.AssertsNothing && list.Every(use.PassedTo, isProjectCall) {
			s.Shape = result.CannotFail
		}
	case use.DistinctCalls > 0 && (len(seen.Calls) != use.DistinctCalls || seen.MayOmitCalls()):
	case len(use.PassedTo) > 0 || slices.ContainsFunc(use.Through, isProjectCall):
	case slices.ContainsFunc(use.LaterChecks, func(names []string) bool { return !slices.ContainsFunc(names, isProjectCall) }):
		// An assertion on no project function's result may be about this one's effect: a mock, a file, the output.
	default:
		s.Shape = shapeOf(use.Ways, function, seen)
	}
	if s.Shape != "" && (assertsStaticTypes(written) || reading.Asserts && intent.SaysNoCrash(written)) {
		s.Shape = ""
	}
	return s
}

// ignoresValue reports whether a test throws the value away and looks at the error alone, as a table with wantErr may.
func ignoresValue(use steps.Use, isProjectCall func(string) bool) bool {
	readsError := func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(use.PassedTo, name) && !isProjectCall(name) })
	}
	return use.Ways != 0 && use.Ways&steps.InputChecked == 0 && !use.KeepsValue && list.Every(use.LaterChecks, readsError)
}

func shapeOf(ways steps.Way, function *source.Function, seen trial.Hit) result.Shape {
	// A constructor is a function that returns nothing and is called by its class's name.
	isConstructor := function.Returns != source.ReturnsValue && len(function.CalledAs) > 0
	canBeFalsy := seen.Kind != trial.Other && !isConstructor
	switch {
	case function.Returns != source.ReturnsValue && !isConstructor:
		return ""
	case ways&existenceWays != 0 && (function.MayBeAbsent || (seen.Absent && !isConstructor)):
		return ""
	case ways&steps.TruthTested != 0 && canBeFalsy:
		return ""
	case ways&steps.SelfCompared != 0 && isConstructor:
		return "" // that two equal objects compare equal is a fair test of their class
	case ways&steps.SelfCompared != 0:
		return result.SelfComparison
	case ways&steps.TypeTested != 0:
		return result.TypeOnly
	}
	return result.ExistenceOnly
}

// useOf merges all that a test does with the names that may stand for a function.
func useOf(sources *catalog.Catalog, written catalog.Written, function *source.Function) (use steps.Use, direct bool) {
	reading, path := sources.Reading(written.Document, written.Test), written.Document.Path
	names := slices.Sorted(maps.Keys(reading.Uses))
	answering := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !slices.ContainsFunc(sources.LocalNames(path, name), func(name string) bool { return catalog.Answers(function, name) })
	})
	// Following re-exports reads more files, so it is only done for a test that may be empty.
	if slices.ContainsFunc(names, func(name string) bool { return reading.Uses[name].Called && mayBeEmpty(reading, reading.Uses[name]) }) {
		for _, name := range calledNames(reading) {
			if slices.ContainsFunc(sources.Callees(path, name), func(d catalog.Definition) bool { return d.Function == function }) {
				answering = append(answering, name)
			}
		}
	}
	for _, name := range list.Distinct(answering) {
		use.Add(reading.Uses[name])
	}
	return use, len(answering) > 0
}

func calledNames(reading steps.Reading) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(reading.Uses)), func(name string) bool { return name == "" || !reading.Uses[name].Called })
}

// Callees lists the project functions that a test may call directly.
func Callees(sources *catalog.Catalog, written catalog.Written) []catalog.Definition {
	var callees []catalog.Definition
	for _, name := range slices.Sorted(maps.Keys(sources.Reading(written.Document, written.Test).Uses)) {
		for _, callee := range sources.Callees(written.Document.Path, name) {
			if !slices.Contains(callees, callee) {
				callees = append(callees, callee)
			}
		}
	}
	return callees
}

// Pin is an assertion, in the test's own style, of a result that the test saw. It is empty if there is none to show.
func Pin(sources *catalog.Catalog, written catalog.Written, function *source.Function, seen trial.Hit) string {
	i := slices.IndexFunc(seen.Calls, func(call trial.Call) bool { return call.Result != "" && !secret.Masked(call.Args+call.Result) })
	if i < 0 || !seen.Present || function.Returns != source.ReturnsValue {
		return ""
	}
	use, _ := useOf(sources, written, function)
	call := use.Callee
	if use.Called {
		call += "(" + seen.Calls[i].Args + ")"
	}
	return strings.NewReplacer("{call}", call, "{result}", seen.Calls[i].Result).Replace(written.Test.Pin)
}
