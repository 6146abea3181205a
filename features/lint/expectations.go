package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/steps"
)

func fallbacks(s *subject) []problem {
	var problems []problem
	for _, check := range s.checks() {
		actual, expected, ok := check.Equality()
		if !ok {
			continue
		}
		if actual = s.resolved(actual); isLength(actual) && isNumber(expected, 0) {
			actual = s.resolved(measured(actual))
		} else if !isEmpty(expected) {
			continue
		}
		if call := s.callBehindFallback(actual); call != nil {
			problems = append(problems, problem{check.Line, fmt.Sprintf("It also passes when %s returns nothing, because of the fallback.", call.Callee())})
		}
	}
	return problems
}

// measured returns x of x.length, x.size() or len(x).
func measured(length *steps.Node) *steps.Node {
	last := length.Kids[len(length.Kids)-1]
	if length.Kind == steps.Call && len(length.Kids) == 1 && len(last.Kids) > 0 {
		return last.Kids[0]
	}
	return last
}

var emptyMakers = []string{"emptyList", "emptyMap", "emptySet", "listOf", "mapOf", "setOf", "list", "dict", "set"}

func isEmpty(node *steps.Node) bool {
	return (node.Kind == steps.Literal && len(node.Kids) == 0) || (len(node.Kids) == 1 && slices.Contains(emptyMakers, node.Callee()))
}

// lookUps are library calls for which null is the usual way to say "none".
var lookUps = []string{"match", "exec", "get", "findall"}

func (s *subject) callBehindFallback(node *steps.Node) *steps.Node {
	if node == nil || node.Kind != steps.Operator || (node.Text != "||" && node.Text != "??") || len(node.Kids) != 2 || !isEmpty(node.Kids[1]) {
		return nil
	}
	call := s.resolved(node.Kids[0])
	for (call.Kind == steps.Member || call.Kind == steps.Part) && len(call.Kids) > 0 {
		call = call.Kids[0]
	}
	if call.Callee() == "" || slices.Contains(lookUps, call.Callee()) {
		return nil
	}
	return call
}

var (
	keepsState = regexp.MustCompile(`(?i)^(next|pop|shift|push|read|take|poll|inc|dec|add|put|set|insert|remove|delete|toggle|register|claim|` +
		`acquire|consume|try|gen|create|new|make|uniq|alloc|tick|step|advance|roll|rand|call|send|hit|allow|reserve)|(id|once|count|counter|mock|stub|spy)$`)
	aboutState = regexp.MustCompile(`(?i)twice|second|again|once|successive|sequen|each call|repeat|first|subsequent|increment`)
)

// contradictions finds a call with literal arguments that adjacent assertions give two values. A call whose name,
// receiver or test suggests that it keeps state is left alone.
func contradictions(s *subject) []problem {
	if aboutState.MatchString(s.Name) {
		return nil
	}
	var problems []problem
	s.Body.Walk(func(block *steps.Node) bool {
		expectedBy, callee := map[string]*steps.Node{}, ""
		for _, statement := range block.Kids {
			call, expected := s.literalCase(statement)
			if call == nil || call.Callee() != callee {
				clear(expectedBy) // any other step may change what the call gives
			}
			if call == nil {
				continue
			}
			callee = call.Callee()
			if earlier := expectedBy[call.Spelled()]; earlier != nil && differ(earlier, expected) {
				problems = append(problems, problem{statement.Line,
					fmt.Sprintf("Line %d expects another value from the same call of %s, and nothing happens between them.", earlier.Line, callee)})
			}
			expectedBy[call.Spelled()] = expected
		}
		return true
	})
	return problems
}

func (s *subject) literalCase(statement *steps.Node) (call, expected *steps.Node) {
	if statement == nil || statement.Kind != steps.Check || statement.Muted != steps.Live {
		return nil, nil
	}
	call, expected, ok := statement.Equality()
	if !ok || len(call.Kids) < 2 || call.Callee() == "" || call.Volatile || keepsState.MatchString(call.Callee()) || !expected.IsLiteral() ||
		slices.ContainsFunc(call.Kids[1:], func(argument *steps.Node) bool { return !argument.IsLiteral() }) {
		return nil, nil
	}
	isLocal := func(part *steps.Node) bool {
		return part.Kind == steps.Call || (part.Kind == steps.Name && (len(s.binds(part.Text)) > 0 || part.Text == "self" || part.Text == "this"))
	}
	if call.Kids[0].Contains(isLocal) {
		return nil, nil
	}
	return call, expected
}

var quotes = regexp.MustCompile("[\"'`]")

// differ is false for two spellings of one value, and for any that it cannot work out.
func differ(a, b *steps.Node) bool {
	first, firstIsNumber := numberOf(a)
	second, secondIsNumber := numberOf(b)
	if firstIsNumber && secondIsNumber {
		return first != second
	}
	computed := func(part *steps.Node) bool { return part.Kind == steps.Operator || strings.Contains(part.Text, `\`) }
	plain := func(node *steps.Node) string { return quotes.ReplaceAllString(node.Spelled(), "") }
	return !a.Contains(computed) && !b.Contains(computed) && plain(a) != plain(b)
}

var controlsTime = regexp.MustCompile(`(?i)FakeTimers|setSystemTime|mock\.timers|freez|time_machine|timekeeper|mockdate|synctest|seed|` +
	`(spyOn|stub|patch|setattr|mock\w*)\W.{0,40}(date|time|random|now)`)

// volatileExpectations finds the clock or a random source in an expected value, unless the code was given that same reading.
func volatileExpectations(s *subject) []problem {
	var problems []problem
	for _, check := range s.checks() {
		actual, expected, ok := check.Equality()
		if !ok || (!s.readsWorld(expected) && !s.readsWorld(actual)) {
			continue
		}
		// Which side is the expected one cannot always be told, but it is not the one that calls the code.
		if !s.readsWorld(expected) {
			actual, expected = expected, actual
		}
		if !actual.IsLiteral() && !s.callsProject(expected) && !controlsTime.Match(s.document.Content) {
			problems = append(problems, problem{check.Line, "The expected value is read from the real clock or a random source, apart from the code's own reading."})
		}
	}
	return problems
}

func (s *subject) readsWorld(expression *steps.Node) bool {
	return expression.Contains(func(part *steps.Node) bool {
		return part.Volatile || (part.Kind == steps.Name && s.usesOf(part.Text) == 1 &&
			s.resolved(part).Contains(func(held *steps.Node) bool { return held.Volatile }))
	})

}

func (s *subject) usesOf(name string) int {
	count := 0
	s.Body.Walk(func(node *steps.Node) bool {
		if node.Kind == steps.Name && node.Text == name {
			count++
		}
		return true
	})
	return count
}

// callsProject reports whether the clock's reading is only an input of the code under test.
func (s *subject) callsProject(expression *steps.Node) bool {
	return s.resolved(expression).Contains(func(part *steps.Node) bool {
		return part.Callee() != "" && !part.Builtin && !part.Volatile && slices.ContainsFunc(part.Kids[1:], s.readsWorld)
	})

}
