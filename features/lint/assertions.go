package lint

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
)

var mutings = map[steps.Muting]string{
	steps.Swallowed: "Its failure is caught and dropped.",
	steps.Unawaited: "It is in a promise that the test never waits for.",
	steps.Uncalled:  "Its matcher is never called.",
}

var countsAssertions = regexp.MustCompile(`(?i)plan$|assertions$`)

func cannotFail(s *subject) []problem {
	var problems []problem
	// Where assertions are counted, or another branch fails, a constant one marks a place that must be reached.
	hasMarkers := slices.ContainsFunc(s.checks(), func(check *steps.Node) bool {
		return check.Assert == steps.Fail || countsAssertions.MatchString(check.Text)
	})
	for _, check := range s.checks() {
		if hasMarkers && check.Muted == steps.Live && !slices.ContainsFunc(check.Kids, func(kid *steps.Node) bool { return !isLiteral(kid) }) {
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
	if actual, expected, ok := equality(check); ok && isLiteral(actual) && spelled(actual) == spelled(expected) {
		return "It compares a constant with itself."
	}
	if check.Assert != steps.Truthy || len(check.Kids) != 1 {
		return ""
	}
	if alwaysTrue(check.Kids[0]) {
		return "Its condition is always true."
	}
	switch operator, sides := comparison(check.Kids[0]); {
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

// saysNoThrow matches the name, or a comment, of a test that passes by running to its end.
var saysNoThrow = regexp.MustCompile(`(?i)(not?|n.?t|never|without|used to)[\W_]*(\w+[\W_]+)?(throw|rais|crash|panic|fail|error|exception|hang|block|leak)|smoke|compiles`)

var docstringAfterHeader = regexp.MustCompile(`(?s):\s*\n\s*[rR]?(""".*?"""|'''.*?''')`)

// docstring returns what a Python test says of itself.
func (s *subject) docstring() string {
	lines := strings.SplitAfterN(string(s.document.Content), "\n", s.EndLine+1)
	end := min(s.EndLine, len(lines))
	return docstringAfterHeader.FindString(strings.Join(lines[min(max(s.Line-1, 0), end):end], ""))
}

func noAssertion(s *subject) []problem {
	if s.Body == nil || s.Disabled || len(s.checks()) > 0 || saysNoThrow.MatchString(s.Name) || saysNoThrow.MatchString(s.docstring()) {
		return nil
	}
	if slices.ContainsFunc(s.document.Comments, func(comment source.Comment) bool {
		return s.Line-1 <= comment.EndLine && comment.Line <= s.EndLine && saysNoThrow.MatchString(comment.Text)
	}) {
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
