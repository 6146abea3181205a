package lint

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/steps"
	"gutcheck/langs/catalog"
	"gutcheck/langs/intent"
)

var mutings = map[steps.Muting]string{
	steps.Swallowed: "Its failure is caught and dropped.",
	steps.Unawaited: "It is in a promise that the test never waits for.",
	steps.Uncalled:  "Its matcher is never called.",
}

var countsAssertions = regexp.MustCompile(`(?i)plan$|assertions$`)

func cannotFail(s *subject) []problem {
	var problems []problem
	// Where assertions are counted, another branch fails, or not failing is the point, a constant one marks a place that must be reached.
	hasMarkers := slices.ContainsFunc(s.checks(), func(check *steps.Node) bool {
		return check.Assert == steps.Fail || countsAssertions.MatchString(check.Text)
	})
	for _, check := range s.checks() {
		if check.Muted == steps.Live && list.Every(check.Kids, (*steps.Node).IsLiteral) && (hasMarkers || s.mustNotFail()) {
			continue
		}
		if message := whyCannotFail(check); message != "" {
			problems = append(problems, problem{check.Line, message})
		}
	}
	return problems
}

func whyCannotFail(check *steps.Node) string {
	if check.Muted != steps.Live {
		return mutings[check.Muted]
	}
	if actual, expected, ok := check.Equality(); ok && actual.IsLiteral() && actual.Spelled() == expected.Spelled() {
		return "It compares a constant with itself."
	}
	if check.Assert != steps.Truthy || len(check.Kids) != 1 {
		return ""
	}
	if alwaysTrue(check.Kids[0]) {
		return "Its condition is always true."
	}
	switch operator, sides := steps.Comparison(check.Kids[0]); {
	case operator == ">=" && isLength(sides[0]) && isNumber(sides[1], 0),
		operator == "<=" && isLength(sides[1]) && isNumber(sides[0], 0),
		operator == ">" && isLength(sides[0]) && isNumber(sides[1], -1):
		return "A length is never below zero."
	}
	return ""
}

func alwaysTrue(condition *steps.Node) bool {
	switch {
	case condition == nil:
		return false
	case condition.Kind == steps.Const:
		return !slices.Contains([]string{"false", "0", `""`, "''", "``", ""}, strings.ToLower(condition.Text))
	case condition.Kind == steps.Operator && condition.Text == "||":
		return slices.ContainsFunc(condition.Kids, alwaysTrue)
	case condition.Kind == steps.Operator && condition.Text == "!" && len(condition.Kids) == 1:
		return condition.Kids[0].Kind == steps.Const && strings.EqualFold(condition.Kids[0].Text, "false")
	}
	// Such as Python's assert (condition, "message").
	return condition.Kind == steps.Literal && slices.ContainsFunc(condition.Kids, func(kid *steps.Node) bool { return kid.Kind != steps.Part })
}

func isLength(node *steps.Node) bool {
	name := node.Callee()
	if node.Kind == steps.Member {
		name = node.Text
	}
	return slices.Contains([]string{"length", "len", "size"}, name)
}

func isNumber(node *steps.Node, want float64) bool {
	number, ok := numberOf(node)
	return ok && number == want
}

func (s *subject) mustNotFail() bool {
	return intent.MustNotFail(catalog.Written{Document: s.document, Test: s.Test}, "")
}

func noAssertion(s *subject) []problem {
	if s.Body == nil || s.Disabled || len(s.checks()) > 0 || s.mustNotFail() {
		return nil
	}
	reading := steps.Read(s.Body, s.document.Helpers)
	if reading.Asserts {
		return nil
	}
	for name, use := range reading.Uses {
		if use.Called && s.sources.IsHelper(s.document.Path, name) {
			return nil
		}
	}
	return []problem{{s.Line, "It has no assertion, so it passes whatever the code returns."}}
}
