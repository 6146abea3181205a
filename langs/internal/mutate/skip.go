package mutate

import (
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/convention"
)

// onlyLogs reports whether a node is a call of a logger, or holds nothing else.
func (l *lister) onlyLogs(n *Node) bool {
	parts := n.Children
	switch n.Form {
	case Call:
		return convention.IsLogging(n.Callee)
	case Branch:
		parts = n.ways()
	case Block, Group:
	default:
		return false
	}
	return len(parts) > 0 && !slices.ContainsFunc(parts, func(part *Node) bool { return !l.onlyLogs(part) })
}

// decidesByCall recognizes the save() of "if (!save()) log.warn()". A constant in its place does away with the call.
func (l *lister) decidesByCall(n *Node) bool {
	for above := n; above != nil; above = above.parent {
		if above.is(Call) && convention.IsLogging(above.Callee) {
			return false
		}
	}
	return !l.onlyLogs(n) && n.has(func(part *Node) bool { return part.is(Call) && part.Callee != "len" && !l.onlyLogs(part) })
}

// whySkipped looks at the swap of an operator.
func (l *lister) whySkipped(m Mutant, operator string) source.Skip {
	switch sign := strings.TrimSuffix(operator, "="); {
	case m.Kind == source.ComparisonMoved && l.picksAnOperand(m):
		return source.Equivalent
	case m.Kind != source.ArithmeticSwapped:
	case m.Right == "0" && (sign == "+" || sign == "-"), m.Right == "1" && (sign == "*" || sign == "/"):
		return source.Equivalent
	case (sign != operator || m.Right == "") && l.isLoopCounter(m.Node, m.Left):
		return source.Hangs
	}
	return ""
}

// picksAnOperand recognizes a minimum, a maximum, a clamp or an absolute value: with equal operands both ways agree.
func (l *lister) picksAnOperand(m Mutant) bool {
	branch := m.Node.holder(Group)
	if !branch.is(Branch) || !m.Node.isCondition() && !m.Node.parent.isCondition() || len(m.Node.Children) != 2 {
		return false
	}
	picked := branch.ways()
	if len(picked) == 1 && picked[0].inside(Block).operator() == "=" {
		picked = picked[0].inside(Block).Children
	}
	if len(picked) != 2 {
		return false
	}
	first, second := l.text(picked[0].inside(Block)), l.text(picked[1].inside(Block))
	areOperands := func(a, b string) bool { return a == m.Left && (b == m.Right || m.Right == "0" && b == "-"+m.Left) }
	return areOperands(first, second) || areOperands(second, first)
}

// isLoopCounter reports whether a loop around a step tests its variable.
func (l *lister) isLoopCounter(step *Node, variable string) bool {
	isVariable := func(part *Node) bool { return l.text(part) == variable && l.content[part.Span.Start-1] != '.' }
	for loop := step.parent; loop != nil; loop = loop.parent {
		at := slices.IndexFunc(loop.Children, (*Node).isCondition)
		// What stands before a condition that is not last runs once.
		if loop.is(Loop) && at >= 0 && loop.Children[at].has(isVariable) && (at == len(loop.Children)-1 || step.Span.Start > loop.Children[at].Span.Start) {
			return true
		}
	}
	return false
}
