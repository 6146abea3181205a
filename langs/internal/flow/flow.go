// Package flow finds the line mutants that behave as the original does, by reasoning within their function: the checks
// before a mutant rule out the case in which it differs, or both ways of its branch end alike in that case.
//
// It takes reading a field to have no effect, and a number that is compared with a literal not to be NaN. Of whatever
// else it cannot read it assumes the worst, which keeps the mutant.
package flow

import (
	"slices"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/syntax"
)

// Rules are what a language's syntax tree does not show.
type Rules struct {
	// LooseEquality means that == converts its operands, and === is the plain comparison.
	LooseEquality bool
	// AssignmentDeclares means that a name is local to the function that assigns to it.
	AssignmentDeclares bool
	// MethodsChangeValues means that a method may change even a number or a string that it is called on.
	MethodsChangeValues bool
}

// Each mutant costs a walk of its function, so a larger one is left alone.
const largestFunction = 32 << 10

// Equivalent returns those of a file's mutations that change nothing. A nil root, of a file that was not read, has none.
func Equivalent(root *syntax.Node, rules Rules, mutations []source.Mutation) []source.Mutation {
	functions := map[*syntax.Node]*function{}
	return slices.DeleteFunc(slices.Clone(mutations), func(m source.Mutation) bool {
		holder := functionAround(root, m.Span)
		if holder == nil || holder.Damaged || holder.Span.End-holder.Span.Start > largestFunction {
			return true
		}
		if functions[holder] == nil {
			functions[holder] = lowerFunction(holder, rules)
		}
		return !functions[holder].isUnchangedBy(m)
	})
}

func functionAround(root *syntax.Node, span source.Span) (innermost *syntax.Node) {
	root.Walk(func(n *syntax.Node) bool {
		holds := n.Span.Start <= span.Start && span.End <= n.Span.End
		if holds && isFunction(n) {
			innermost = n
		}
		return holds
	})
	return innermost
}

func (f *function) isUnchangedBy(m source.Mutation) bool {
	site := f.bySpan[m.Span]
	if site == nil || f.jumpsAnywhere || !site.isPure() {
		return false
	}
	choice := site.decides()
	// Outside a condition, "a || b" may give a itself rather than its truth.
	if choice == nil && !site.compares() {
		return false
	}
	known := f.knowledgeAt(site)
	difference := known.difference(site, m.Kind)
	if difference == nil {
		return false
	}
	if !satisfiable(difference, known.facts) {
		return true
	}
	known.facts = append(known.facts, difference)
	return choice != nil && choice.kids[0].isPure() && known.endsAlike(choice)
}

// difference gives the case in which a mutant has another value than its site, or nil for a kind that has no such case.
// Where that case makes the operands equal, they are taken to be from now on.
func (k *knowledge) difference(site *node, kind source.MutationKind) *formula {
	toTrue := kind == source.ConditionTrue || kind == source.ClauseTrue
	toFalse := kind == source.ConditionFalse || kind == source.ClauseFalse
	switch {
	case site.compares() && kind == source.ComparisonMoved, site.operator == "!=" && toTrue:
		left, right := site.kids[0], site.kids[1]
		equal := k.comparison(left, "==", right)
		k.equate(left, right)
		return equal
	case toTrue, toFalse:
		return k.truthIs(site, toFalse)
	}
	return nil
}
