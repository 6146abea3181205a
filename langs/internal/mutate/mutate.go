package mutate

import (
	"cmp"
	"iter"
	"slices"

	"gutcheck/internal/source"
)

// Dialect is how a language spells its mutants.
type Dialect struct {
	True, False string
	// NoCall takes the place of what is Removable.
	NoCall string
	// PrintSwap gets each mutant of an operator, written with just that operator changed. It mends the text where
	// the language needs more, such as parentheses, and refuses a swap that would not compile or only joins texts.
	PrintSwap func(*Mutant) bool
	// InPlace lists the skipped swaps that are not Aside, since ids that users have stored count them.
	InPlace []source.Skip
}

// Mutant is a line mutant, with what a language needs to write its switch.
type Mutant struct {
	source.Mutation
	Node *Node
	// With is the operator, or else the value, that takes the place of the original.
	With string
	// Aside is set for one that is skipped, or stands where the code fails. See Mutations.
	Aside bool
}

type swap struct {
	kind source.MutationKind
	with string
}

// swaps lists the mutants of each operator, as any of the languages spells it.
var swaps = map[string][]swap{
	"<":      {{source.ComparisonNegated, ">="}, {source.ComparisonMoved, "<="}},
	"<=":     {{source.ComparisonNegated, ">"}, {source.ComparisonMoved, "<"}},
	">":      {{source.ComparisonNegated, "<="}, {source.ComparisonMoved, ">="}},
	">=":     {{source.ComparisonNegated, "<"}, {source.ComparisonMoved, ">"}},
	"==":     {{source.ComparisonNegated, "!="}},
	"!=":     {{source.ComparisonNegated, "=="}},
	"===":    {{source.ComparisonNegated, "!=="}},
	"!==":    {{source.ComparisonNegated, "==="}},
	"is":     {{source.ComparisonNegated, "is not"}},
	"is not": {{source.ComparisonNegated, "is"}},
	"in":     {{source.ComparisonNegated, "not in"}},
	"not in": {{source.ComparisonNegated, "in"}},
	"&&":     {{source.LogicSwapped, "||"}},
	"||":     {{source.LogicSwapped, "&&"}},
	"and":    {{source.LogicSwapped, "or"}},
	"or":     {{source.LogicSwapped, "and"}},
	"+":      {{source.ArithmeticSwapped, "-"}},
	"-":      {{source.ArithmeticSwapped, "+"}},
	"*":      {{source.ArithmeticSwapped, "/"}},
	"/":      {{source.ArithmeticSwapped, "*"}},
	"//":     {{source.ArithmeticSwapped, "*"}},
	"%":      {{source.ArithmeticSwapped, "*"}},
	"+=":     {{source.ArithmeticSwapped, "-="}},
	"-=":     {{source.ArithmeticSwapped, "+="}},
	"*=":     {{source.ArithmeticSwapped, "/="}},
	"/=":     {{source.ArithmeticSwapped, "*="}},
	"++":     {{source.ArithmeticSwapped, "--"}},
	"--":     {{source.ArithmeticSwapped, "++"}},
}

type lister struct {
	Dialect
	content string
	found   []Mutant
}

// List returns the mutants of a file's functions, outer ones before those inside them, which is how switches nest.
func List(content []byte, functions []*Node, dialect Dialect) []Mutant {
	l := lister{Dialect: dialect, content: string(content)}
	for _, function := range functions {
		l.visit(function)
	}
	return l.found
}

func (l *lister) text(n *Node) string { return l.content[n.Span.Start:n.Span.End] }

func (l *lister) visit(n *Node) {
	for _, child := range n.Children {
		child.parent = n
	}
	if l.onlyLogs(n) {
		n.Skip = source.Logging
	}
	for _, other := range n.Others {
		l.replace(n, source.ReturnReplaced, other)
	}
	l.constants(n)
	if n.Removable {
		l.replace(n, source.CallRemoved, l.NoCall)
	}
	for i := range min(len(n.Operators), len(n.Children)) {
		l.swapOperator(n, i)
	}
	for _, child := range n.Children {
		child.Skip, child.Fails = cmp.Or(child.Skip, n.Skip), child.Fails || n.Fails
		l.visit(child)
	}
}

// constants puts true and false in place of a literal, a condition or a clause. Nothing is made true that might
// keep a loop going for ever.
func (l *lister) constants(n *Node) {
	switch chain := n.holder(Group); {
	case n.Fixed:
	case n.is(Boolean) && l.text(n) == l.True:
		l.replace(n, source.BooleanFlipped, l.False)
	case n.is(Boolean):
		l.replace(n, source.BooleanFlipped, l.True)
	case n.Tested:
		if !n.holder(Group, Block).is(Loop) {
			l.replace(n, source.ConditionTrue, l.True)
		}
		l.replace(n, source.ConditionFalse, l.False)
	case n.is(Group), chain.operator() == n.operator(), !chain.is(Operation) || chain.Defaults:
	// Swapping the operator is not enough: a test of either operand kills that.
	case (chain.operator() == "&&" || chain.operator() == "and") && !chain.steersLoop():
		l.replace(n, source.ClauseTrue, l.True)
	case (chain.operator() == "||" || chain.operator() == "or") && !chain.steersLoop():
		l.replace(n, source.ClauseFalse, l.False)
	}
}

func (l *lister) mutant(n *Node, kind source.MutationKind, with string) Mutant {
	return Mutant{source.Mutation{Kind: kind, Span: n.Span, Original: l.text(n), Replacement: with, Skip: n.Skip}, n, with, n.Fails || n.Skip != ""}
}

func (l *lister) replace(n *Node, kind source.MutationKind, with string) {
	m := l.mutant(n, kind, with)
	if m.Skip == source.Logging && l.decidesByCall(n) {
		m.Skip = ""
	}
	if m.Original != with {
		l.found = append(l.found, m)
	}
}

func (l *lister) swapOperator(n *Node, index int) {
	operator := n.Operators[index]
	for _, each := range swaps[operator.Text] {
		m := l.mutant(n, each.kind, each.with)
		m.Replacement = l.content[n.Span.Start:operator.Span.Start] + each.with + l.content[operator.Span.End:n.Span.End]
		if m.Left = l.text(n.Children[index]); index+1 < len(n.Children) {
			m.Right = l.text(n.Children[index+1])
		}
		if why := l.whySkipped(m, operator.Text); why != "" && m.Skip == "" {
			m.Skip, m.Aside = why, m.Aside || !slices.Contains(l.InPlace, why)
		}
		if l.PrintSwap(&m) {
			l.found = append(l.found, m)
		}
	}
}

// Mutations returns the mutants in the order in which ids tell equal ones apart: by place, with those that are Aside
// last. Users store ids, so that must not change.
func Mutations(mutants []Mutant) []source.Mutation {
	rank := map[bool]int{true: 1}
	var mutations []source.Mutation
	for _, m := range slices.SortedStableFunc(slices.Values(mutants), func(a, b Mutant) int {
		return cmp.Or(rank[a.Aside]-rank[b.Aside], a.Span.Start-b.Span.Start)
	}) {
		mutations = append(mutations, m.Mutation)
	}
	return mutations
}

// Switches pairs the switches with their mutants, in the order of List, and refuses any that has none.
func Switches(switches []source.Switch, list func() []Mutant, refused map[int]string) iter.Seq2[source.Switch, Mutant] {
	return func(yield func(source.Switch, Mutant) bool) {
		if len(switches) == 0 {
			return
		}
		left := map[source.Mutation]source.Switch{}
		for _, wanted := range switches {
			left[wanted.Mutation] = wanted
		}
		for _, m := range list() {
			wanted, ok := left[m.Mutation]
			if delete(left, m.Mutation); ok && !yield(wanted, m) {
				return
			}
		}
		for _, wanted := range left {
			refused[wanted.ID] = "the code that it changes was not found"
		}
	}
}
