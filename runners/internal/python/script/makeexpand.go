package script

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"gutcheck/internal/list"
)

// expand replaces a Makefile's references by their values.
func (m makefile) expand(text string) string {
	if m.depth++; m.depth > 2*deepest || m.calls.Add(1) > 10*mostCalls {
		return unknown
	}
	var expanded strings.Builder
	for {
		before, after, found := strings.Cut(text, "$")
		if expanded.WriteString(before); !found || after == "" {
			return expanded.String()
		}
		switch end := closing(after); {
		case after[0] == '$':
			text = after[1:]
			expanded.WriteByte('$')
		case end > 0:
			text = after[end+1:]
			expanded.WriteString(m.reference(after[1:end]))
		default:
			text = after[1:]
		}
	}
}

// closing returns the index of the bracket that closes the one at the start of text, or 0.
func closing(text string) int {
	open := 0
	for i, char := range text {
		switch char {
		case '(', '{':
			open++
		case ')', '}':
			open--
		}
		if open <= 0 {
			return i
		}
	}
	return 0
}

func (m makefile) reference(text string) string {
	name, rest, isFunction := strings.Cut(text, " ")
	if !isFunction {
		return m.expand(m.value(m.expand(name)))
	}
	switch rest = strings.TrimSpace(m.expand(rest)); name {
	case "strip":
		return rest
	case "abspath", "realpath":
		return m.abs(rest)
	case "wildcard":
		return strings.Join(list.Filter(strings.Fields(rest), func(file string) bool { _, err := os.Stat(m.abs(file)); return err == nil }), " ")
	case "or":
		return cmp.Or(list.Map(strings.Split(rest, ","), strings.TrimSpace)...)
	case "shell":
		var output strings.Builder
		m.interpret(rest, "sh", nil, &output)
		return strings.Join(strings.Fields(output.String()), " ")
	}
	return unknown
}

// conditions are the open ones of a Makefile, outermost first.
type conditions []branch

// branch says whether the present branch of a condition holds, and whether any has.
type branch struct{ holds, held bool }

func (c conditions) active() bool {
	return !slices.ContainsFunc(c, func(each branch) bool { return !each.holds })
}

// follow reports whether a line is one of a condition. A define is one that never holds.
func (c *conditions) follow(line string, holds func(keyword, condition string) bool) bool {
	keyword, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
	switch last := len(*c) - 1; {
	case slices.Contains([]string{"ifeq", "ifneq", "ifdef", "ifndef", "define"}, keyword):
		now := keyword != "define" && holds(keyword, strings.TrimSpace(rest))
		*c = append(*c, branch{now, now})
	case keyword == "else" && last >= 0:
		keyword, rest, _ = strings.Cut(strings.TrimSpace(rest), " ")
		open := &(*c)[last]
		open.holds = !open.held && (keyword == "" || holds(keyword, strings.TrimSpace(rest)))
		open.held = open.held || open.holds
	case (keyword == "endif" || keyword == "endef") && last >= 0:
		*c = (*c)[:last]
	default:
		return false
	}
	return true
}
