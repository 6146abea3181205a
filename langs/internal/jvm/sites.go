package jvm

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/syntax"
)

// Site is a line mutant. Its switch holds a mutated copy of the expression beside the original.
type Site struct {
	source.Mutation
	// Inline is the Replacement on one line, so that the copy moves no line.
	Inline string
}

// Sites collects the line mutants of a file.
type Sites struct {
	List []Site
	// OneLine returns a node's text with no line break in it, or false.
	OneLine func(*syntax.Node) (string, bool)
}

// Replace adds a mutant that puts a constant in place of a node, unless an earlier one does the same.
func (s *Sites) Replace(node *syntax.Node, kind source.MutationKind, constant string) {
	same := func(site Site) bool { return site.Span == node.Span && site.Replacement == constant }
	if node.Text() != constant && !slices.ContainsFunc(s.List, same) {
		s.List = append(s.List, Site{source.Mutation{Kind: kind, Span: node.Span, Original: node.Text(), Replacement: constant}, constant})
	}
}

// Condition adds the mutants of a condition. That of a loop is never made true, which could only hang.
func (s *Sites) Condition(node *syntax.Node, loop bool) {
	if !loop {
		s.Replace(node, source.ConditionTrue, "true")
	}
	s.Replace(node, source.ConditionFalse, "false")
}

// Clause adds the mutant that takes an operand of && or || out of the decision, unless it continues their chain.
func (s *Sites) Clause(operand *syntax.Node, operator string) {
	for operand.Is("parenthesized_expression") {
		operand = operand.Kid(0)
	}
	clause, joins := source.ClauseOf(operator)
	if joins && operand != nil && operand.Child(operator) == nil && operand.Text() != "true" && operand.Text() != "false" {
		s.Replace(operand, clause.Kind, clause.With)
	}
}

// Boolean adds the mutant of a boolean literal.
func (s *Sites) Boolean(node *syntax.Node) {
	if node.Text() == "true" {
		s.Replace(node, source.BooleanFlipped, "false")
	} else {
		s.Replace(node, source.BooleanFlipped, "true")
	}
}

var returned = map[string][]string{
	"boolean": {"true", "false"}, "int": {"0"}, "long": {"0L"}, "double": {"0.0"}, "float": {"0f"}, "string": {`""`},
}

// Returned adds the mutants of a returned value whose type has an obvious other value.
func (s *Sites) Returned(node *syntax.Node, typeName string) {
	if text := node.Text(); text == "true" || text == "false" || text == "null" || text == "0" {
		return
	}
	for _, constant := range returned[strings.ToLower(typeName)] {
		s.Replace(node, source.ReturnReplaced, constant)
	}
}

// Binary adds the mutants of an operator. With grouped set, an "||" in place of "&&" gets parentheses.
func (s *Sites) Binary(node, left, operator, right *syntax.Node, grouped bool) {
	inlineLeft, leftFits := s.OneLine(left)
	inlineRight, rightFits := s.OneLine(right)
	if !leftFits || !rightFits || isNeutral(operator.Text(), right.Text()) {
		return
	}
	text, start := node.Text(), node.Span.Start
	for _, swap := range source.Swaps(operator.Text()) {
		replacement := text[:operator.Span.Start-start] + swap.With + text[operator.Span.End-start:]
		if grouped && swap.With == "||" {
			replacement = "(" + replacement + ")"
		}
		s.List = append(s.List, Site{
			source.Mutation{Kind: swap.Kind, Span: node.Span, Original: text, Replacement: replacement, Left: left.Text(), Right: right.Text()},
			inlineLeft + " " + swap.With + " " + inlineRight,
		})
	}
}

// isNeutral reports whether swapping the operator could change nothing.
func isNeutral(operator, right string) bool {
	return right == "0" && (operator == "+" || operator == "-") || right == "1" && (operator == "*" || operator == "/")
}

var logging = regexp.MustCompile(`^(this\.)?(\w*(?:log|Log|LOG|logger|Logger|LOGGER)|Timber|System\s*\.\s*(out|err))\s*(\([^()]*\))?\s*\.|` +
	`^print(ln)?\s*\(|^\w+\.printStackTrace\(`)

// IsLogging reports whether the text of a call only logs.
func IsLogging(call string) bool {
	match := logging.FindStringSubmatch(call)
	// A catalog or a dialog is no log.
	return match != nil && (!strings.HasSuffix(match[2], "log") || strings.Trim(match[2], "_") == "log")
}

// Flatten returns a node's text with its comments and line breaks turned into spaces.
func Flatten(node *syntax.Node) string {
	text := []byte(node.Text())
	node.Walk(func(n *syntax.Node) bool {
		if n.IsComment() {
			copy(text[n.Span.Start-node.Span.Start:], strings.Repeat(" ", n.Span.End-n.Span.Start))
		}
		return true
	})
	return strings.NewReplacer("\r", " ", "\n", " ").Replace(string(text))
}

// Contains reports whether the node or one below it passes the test.
func Contains(node *syntax.Node, test func(*syntax.Node) bool) bool {
	found := false
	node.Walk(func(n *syntax.Node) bool {
		found = found || test(n)
		return !found
	})
	return found
}
