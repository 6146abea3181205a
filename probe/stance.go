package probe

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
)

const (
	existenceWays = steps.NullTested | steps.TruthTested
	emptyWays     = steps.SelfCompared | steps.TypeTested | existenceWays | steps.ErrorGuarded
)

// mayBeEmpty is the cheap first test of a use: most are ruled out without looking at another file.
func mayBeEmpty(reading steps.Reading, use steps.Use) bool {
	return !reading.Asserts || (use.Ways.Only(emptyWays) && use.Ways != steps.ErrorGuarded)
}

// readStance says what a test's source does with a function whose guard saw the given hit.
func readStance(sources *catalog.Catalog, written catalog.Written, function *source.Function, seen trial.Hit) stance {
	if written.Test == nil {
		return stance{}
	}
	reading, path := sources.Reading(written.Document, written.Test), written.Document.Path
	use, direct := useOf(sources, written, function)
	s := stance{
		checksResult:   use.Ways&^steps.InputChecked != 0,
		wantsErrorOnly: (use.Ways &^ steps.InputChecked).Only(steps.ErrorWanted),
		assertsNothing: !reading.Asserts && !slices.ContainsFunc(calledNames(reading), func(name string) bool { return sources.IsHelper(path, name) }),
	}
	isProjectCall := func(name string) bool { return len(sources.Callees(path, name)) > 0 }
	mayBeAbsent := function.MayBeAbsent || seen.Absent
	s.presenceOnly = (use.Ways &^ (steps.InputChecked | steps.ErrorWanted)).Only(existenceWays|steps.ErrorGuarded|steps.TypeTested) &&
		(use.Ways&steps.ErrorGuarded != 0 || (mayBeAbsent && use.Ways&existenceWays != 0))
	s.ignoresValue = ignoresValue(use, isProjectCall)
	switch {
	case !direct || !mayBeEmpty(reading, use) || assertsStaticTypes(written):
	case !reading.Asserts:
		if s.assertsNothing && every(use.PassedTo, isProjectCall) {
			s.shape = CannotFail
		}
	case len(use.PassedTo) > 0 || slices.ContainsFunc(use.Through, isProjectCall):
	case slices.ContainsFunc(use.LaterChecks, func(names []string) bool { return !slices.ContainsFunc(names, isProjectCall) }):
		// An assertion on no project function's result may be about this one's effect: a mock, a file, the output.
	default:
		s.shape = shapeOf(use.Ways, function, seen)
	}
	return s
}

// ignoresValue reports whether a test throws the value away and looks at the error alone, as a table with wantErr may.
func ignoresValue(use steps.Use, isProjectCall func(string) bool) bool {
	readsError := func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(use.PassedTo, name) && !isProjectCall(name) })
	}
	return use.Ways != 0 && use.Ways&steps.InputChecked == 0 && !use.KeepsValue && every(use.LaterChecks, readsError)
}

func shapeOf(ways steps.Way, function *source.Function, seen trial.Hit) Shape {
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
		return SelfComparison
	case ways&steps.TypeTested != 0:
		return TypeOnly
	}
	return ExistenceOnly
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
	for _, name := range answering {
		use.Add(reading.Uses[name])
	}
	return use, len(answering) > 0
}

func calledNames(reading steps.Reading) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(reading.Uses)), func(name string) bool { return name == "" || !reading.Uses[name].Called })
}

// projectCallees lists the project functions that a test may call directly.
func projectCallees(sources *catalog.Catalog, written catalog.Written) []catalog.Definition {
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

var notLetters = regexp.MustCompile(`[^\pL\pN]+`)

func squeezed(name string) string { return strings.ToLower(notLetters.ReplaceAllString(name, "")) }

// isSubject reports whether a test is about a function: its name mentions it, or it calls no other.
// A test whose source cannot be read may be about any function that test code mentions.
func isSubject(sources *catalog.Catalog, w *witness, function *source.Function) bool {
	if w.written.Document == nil {
		return len(sources.Mentioning(sources.Files(source.TestCode), function.Name)) > 0
	}
	if w.written.Test == nil || w.written.Test.Body == nil {
		return sources.Mentions(w.written.Document.Path, function.Name)
	}
	if mentions(w.Title, function.Name) || slices.ContainsFunc(w.Suite, func(suite string) bool { return squeezed(suite) == squeezed(function.Name) }) {
		return true
	}
	reading := sources.Reading(w.written.Document, w.written.Test)
	callees := func(name string) []catalog.Definition { return sources.Callees(w.written.Document.Path, name) }
	calls := func(name string) bool {
		return slices.ContainsFunc(callees(name), func(d catalog.Definition) bool { return d.Function == function })
	}
	// A test that calls no project function itself checks what its fixtures and hooks got.
	return (slices.ContainsFunc(calledNames(reading), calls) || reading.Asserts && sources.Mentions(w.written.Document.Path, function.Name)) &&
		every(calledNames(reading), func(name string) bool { return calls(name) || len(callees(name)) == 0 })
}

var wordStart = regexp.MustCompile(`(\p{Ll}|\pN)(\p{Lu})`)

// mentions matches whole words, in any spelling: "drop empty" mentions dropEmpty, and "catalog" does not mention log.
func mentions(title, name string) bool {
	words := func(text string) string {
		return strings.ToLower(strings.TrimSpace(notLetters.ReplaceAllString(wordStart.ReplaceAllString(text, "$1 $2"), " ")))
	}
	return words(name) != "" && strings.Contains(" "+words(title)+" ", " "+words(name)+" ")
}

// aboutSameness matches the name of a test whose point is that a second call gives what the first did.
var aboutSameness = regexp.MustCompile(`(?i)determin|stab(le|ility)|idempoten|cach|memoi[sz]|consisten|reproduc|repeat|same|pure|` +
	`mutat|modif|clobber|unchanged|twice|side.?effect|reus(e|ab)|stateless`)
