package javascript

import (
	"slices"
	"strings"
)

// link is one step of a chain such as expect(x).not.toBe(1).
type link struct {
	name string // "" for a call of the step before, as in test.each(rows)(title)
	// call is the call of this step, if it is called, and subject the expression that it is read from.
	call, subject *node
}

// chain is a run of names, property reads and calls, from left to right.
type chain []link

func chainOf(n *node) chain {
	switch n = bare(n); {
	case n.Is("member_expression"):
		return append(chainOf(n.Get("object")), link{name: n.Get("property").Text(), subject: n.Get("object")})
	case n.Is("call_expression"):
		links := chainOf(n.Get("function"))
		if last := &links[len(links)-1]; last.call == nil {
			last.call = n
			return links
		}
		return append(links, link{call: n})
	case n.Is("identifier", "this"):
		return chain{{name: n.Text()}}
	}
	return chain{{}}
}

func (c chain) last() link { return c[len(c)-1] }

func (c chain) index(names ...string) int {
	return slices.IndexFunc(c, func(l link) bool { return slices.Contains(names, l.name) })
}

func (c chain) has(names ...string) bool { return c.index(names...) >= 0 }

func (c chain) String() string {
	names := make([]string, len(c))
	for i, l := range c {
		names[i] = l.name
	}
	return strings.Join(names, ".")
}

// arguments returns those of every call in the chain.
func (c chain) arguments() []*node {
	var all []*node
	for _, l := range c {
		all = append(all, arguments(l.call)...)
	}
	return all
}

var (
	testLibraries   = []string{"node:test", "ava", "vitest", "@jest/globals", "mocha", "bun:test", "tap", "tape", "chai"}
	assertLibraries = []string{"assert", "assert/strict", "node:assert", "node:assert/strict", "power-assert"}
)

// canonical returns a chain as if its first name had been imported without renaming: "assert.equal" for a bare
// equal from node:assert, and "expect" for chai.expect.
func (m *module) canonical(n *node) chain {
	c := chainOf(n)
	if reworded := m.inDenosWords(c); reworded != nil {
		return reworded
	}
	from, isImported := m.imports[c[0].name]
	isWhole := from.name == "*" || from.name == defaultName
	switch {
	case !isImported:
	case slices.Contains(assertLibraries, from.specifier) && (isWhole || from.name == "strict"):
		c[0].name = "assert"
	case slices.Contains(assertLibraries, from.specifier):
		c = slices.Concat(chain{{name: "assert"}, {name: from.name, call: c[0].call}}, c[1:])
	case !slices.Contains(testLibraries, from.specifier):
	case !isWhole:
		c[0].name = from.name
	case len(c) > 1 && c[0].call == nil && slices.Contains([]string{"test", "it", "describe", "suite", "expect", "assert"}, c[1].name):
		c = c[1:]
	case from.specifier != "chai":
		c[0].name = "test"
	}
	return c
}
