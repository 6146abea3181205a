package lint

import (
	"fmt"
	"slices"
	"strings"

	"gutcheck/features/report"
	"gutcheck/internal/steps"
)

type rule struct {
	report.Rule
	check func(*subject) []problem
}

type problem struct {
	line    int
	message string
}

func advice(id, summary, help string) report.Rule {
	return report.Rule{ID: id, Summary: summary, Help: help, Level: report.Warning}
}

var rules = []rule{
	{check: derivations, Rule: advice("wrong-derivation", "A comment that works out the expected value disagrees with its arithmetic or with the assertion.",
		"Work the value out again, and correct the comment or the assertion.")},
	{check: fallbacks, Rule: advice("masking-fallback", "A fallback to an empty value makes a missing result pass for an empty one.",
		"Drop the fallback, so that the test fails when the call returns nothing.")},
	{check: contradictions, Rule: advice("contradiction", "Two assertions give the same call different values.",
		"Correct the arguments or the expected value of one of them.")},
	{check: cannotFail, Rule: advice("cannot-fail", "The assertion cannot fail the test.",
		"Assert something that a wrong result would break, and let its failure reach the runner.")},
	{check: volatileExpectations, Rule: advice("volatile-expectation", "The expected value comes from the real clock or a random source.",
		"Fix the clock or the seed, or pass the value in.")},
	{check: noAssertion, Rule: advice("no-assertion", "The test asserts nothing.",
		"Assert its result or effect. If not throwing is the point, say so in an assertion, its name or a comment.")},
	{check: focused, Rule: advice("focused-test", "The test is focused, so the others around it do not run.", "Remove the .only.")},
}

// Rules lists the rules' ids.
func Rules() []string {
	var ids []string
	for _, r := range rules {
		ids = append(ids, r.ID)
	}
	return ids
}

func activeRules(options Options) ([]rule, error) {
	for _, id := range options.Disable {
		if !slices.Contains(Rules(), id) {
			return nil, fmt.Errorf("unknown lint rule %q: choose from %s", id, strings.Join(Rules(), ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(rules), func(r rule) bool { return slices.Contains(options.Disable, r.ID) }), nil
}

func focused(s *subject) []problem {
	if !s.Focused {
		return nil
	}
	return []problem{{s.Line, "It is focused, so the other tests of its file do not run."}}
}

// checks lists the assertions written in the test.
func (s *subject) checks() []*steps.Node {
	var checks []*steps.Node
	s.Body.Walk(func(node *steps.Node) bool {
		if node.Kind == steps.Check {
			checks = append(checks, node)
		}
		return true
	})
	return checks
}

// resolved returns the expression that a variable holds, if the test gives it just one value, and else the node.
func (s *subject) resolved(node *steps.Node) *steps.Node {
	if node == nil || node.Kind != steps.Name {
		return node
	}
	if binds := s.binds(node.Text); len(binds) == 1 && len(binds[0].Kids) == 1 && len(binds[0].Names) == 1 && binds[0].Kind == steps.Bind && !binds[0].Parts {
		return binds[0].Kids[0]
	}
	return node
}

func (s *subject) binds(name string) []*steps.Node {
	var binds []*steps.Node
	s.Body.Walk(func(node *steps.Node) bool {
		if slices.Contains(node.Names, name) {
			binds = append(binds, node)
		}
		return true
	})
	return binds
}
