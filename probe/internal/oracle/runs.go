package oracle

import (
	"regexp"
	"slices"

	"gutcheck/internal/list"
	"gutcheck/internal/steps"
	"gutcheck/internal/text"
	"gutcheck/langs/catalog"
	"gutcheck/langs/intent"
)

var (
	countsAssertions = regexp.MustCompile(`(?i)\b(plan|assertions|hasAssertions|done)$`)
	timer            = regexp.MustCompile(`^(setTimeout|setImmediate|setInterval|nextTick|queueMicrotask|requestAnimationFrame|Timer|call_later|time\.AfterFunc)$`)
	environment      = regexp.MustCompile(`\b(platform|win(dows|32)?|linux|mac|macos|darwin|posix|unix|os|goos|arch|env|environ\w*|getenv|ci|sys|process|runtime|` +
		`(un)?available|(un)?support\w*|installed|enabled|disabled|configured|version|which|look path|exists|skip\w*|root|admin|gpu|cuda|docker|online|tty|detect\w*|probe)\b`)
)

// DoubtfulAssertions gives the offsets of a test's assertions, in its own file, if it can pass with none of them run
// because of what the project's code gives. Otherwise it gives none.
func DoubtfulAssertions(sources *catalog.Catalog, written catalog.Written) []int {
	reached := sources.Reading(written.Document, written.Test).Reached
	isDoubtful := func(one steps.Reached) bool {
		return one.Check.At > 0 && isInSight(one.Check) && !mustNotBeReached(one) && hangsOnProject(sources, written, one.Gates)
	}
	if len(reached) == 0 || written.Test.Disabled || !list.Every(reached, isDoubtful) || list.Every(reached, looksForOffenders) ||
		callsUnseenHelper(sources, written) || intent.SaysNoCrash(written) {
		return nil
	}
	return list.Distinct(list.Map(reached, func(one steps.Reached) int { return one.Check.At }))
}

func isInSight(check *steps.Node) bool {
	return len(check.Kids) > 0 && !countsAssertions.MatchString(check.Text)
}

func mustNotBeReached(one steps.Reached) bool {
	return one.Constant || one.Check.Assert == steps.Fail
}

// looksForOffenders reports whether an assertion wants something not to be there, so that an empty loop is a fair pass.
func looksForOffenders(one steps.Reached) bool {
	_, expected, isEquality := one.Check.Equality()
	wantsNothing := isEquality && (expected.Kind == steps.Null || expected.Kind == steps.Literal && len(expected.Kids) == 0)
	isOnError := slices.ContainsFunc(one.Gates, func(gate steps.Gate) bool { return gate.Kind == steps.Handler || slices.Contains(gate.On, "catch") })
	return one.Check.RulesOut() || wantsNothing || isOnError && one.Check.Assert == steps.Truthy && one.Check.Kids[0].Text == "!"
}

// hangsOnProject reports whether the project's code, or a timer, decides a gate, and the machine decides none.
func hangsOnProject(sources *catalog.Catalog, written catalog.Written, gates []steps.Gate) bool {
	hangs := false
	for _, gate := range gates {
		decides := slices.ContainsFunc(gate.On, func(name string) bool {
			return gate.Kind == steps.Callback && timer.MatchString(name) || isProjectCall(sources, written, name)
		})
		asksTheMachine := slices.ContainsFunc(gate.On, func(name string) bool { return environment.MatchString(text.Words(name)) })
		if gate.Kind == steps.Branch && !decides || gate.Kind != steps.Callback && asksTheMachine {
			return false
		}
		hangs = hangs || decides
	}
	return hangs
}

func isProjectCall(sources *catalog.Catalog, written catalog.Written, name string) bool {
	return name != "" && len(sources.Callees(written.Document.Path, name)) > 0
}

// SaysItMustNotFail reports whether a test's name, or a comment in or above it, says that not failing is its point.
func SaysItMustNotFail(written catalog.Written, fullName string) bool {
	return intent.MustNotFail(written, fullName)
}
