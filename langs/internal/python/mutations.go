package python

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/syntax"
)

var (
	// reportingCall only tells people what is going on, or waits.
	reportingCall = regexp.MustCompile(`^(print|pprint(\.pprint)?|(time|asyncio)\.sleep|sleep|gc\.collect|` +
		`traceback\.print_\w+|sys\.std(err|out)\.flush|.*\.isEnabledFor)$`)
	typeOnly = regexp.MustCompile(`\bTYPE_CHECKING\b|\bsys\.(version_info|platform)\b|\bos\.name\b`)
)

// Mutations lists the line mutants inside the file's functions.
func (Language) Mutations(_ *source.Tree, _ string, content []byte) ([]source.Mutation, error) {
	root, err := parse(content)
	if err != nil {
		return nil, err
	}
	var found mutations
	root.Walk(func(n *syntax.Node) bool {
		if !n.Is("function_definition", "lambda") {
			return true
		}
		if !isNoise(n) {
			n.Get("body").Walk(found.visit)
		}
		return false
	})
	slices.SortStableFunc(found, func(a, b source.Mutation) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return found, nil
}

type mutations []source.Mutation

func (m *mutations) visit(n *syntax.Node) bool {
	if isNoise(n) {
		return false
	}
	if n.Damaged {
		return true
	}
	switch n.Type {
	case "if_statement", "elif_clause", "while_statement":
		m.condition(n.Get("condition"), !n.Is("while_statement"))
	case "conditional_expression":
		m.condition(n.Kid(1), true)
	case "if_clause":
		m.condition(n.Kid(0), true)
	case "comparison_operator":
		m.comparison(n)
	case "boolean_operator":
		m.logic(n)
		m.clauses(n)
	case "binary_operator":
		m.arithmetic(n)
	case "true", "false":
		if !n.Parent.Is("while_statement") {
			m.add(source.BooleanFlipped, n, map[string]string{"True": "False", "False": "True"}[n.Text()])
		}
	case "return_statement":
		m.returned(unwrapped(n.Kid(0)))
	case "augmented_assignment":
		if operator := n.Get("operator").Text(); (operator == "+=" || operator == "-=") && isNumber(n.Get("right")) && !stepsLoop(n) {
			m.add(source.ArithmeticSwapped, n.Get("right"), "-"+operand(unwrapped(n.Get("right"))))
		}
	case "expression_statement":
		m.removeCall(n)
	}
	return true
}

// isNoise is true of code whose mutants no test should have to catch, or that is not evaluated as it stands.
func isNoise(n *syntax.Node) bool {
	switch n.Type {
	case "ERROR", "type", "decorator", "parameters", "lambda_parameters", "case_pattern", "string", "assert_statement", "raise_statement":
		return true
	case "function_definition":
		return hasDecorator(n, compilers...)
	case "call":
		return isReporting(n)
	case "if_statement":
		return typeOnly.MatchString(n.Get("condition").Text()) || !n.Damaged && onlyLogs(n)
	}
	return false
}

func isReporting(call *syntax.Node) bool {
	name := call.Get("function").Text()
	return logging.MatchString(name) || reportingCall.MatchString(name)
}

// onlyLogs is true of an if statement with nothing but logging in its branches.
func onlyLogs(statement *syntax.Node) bool {
	for _, part := range statement.Kids()[1:] {
		for _, step := range cmp.Or(part.Child("block"), part).Kids() {
			if !step.Is("expression_statement") || !logging.MatchString(step.Kid(0).Get("function").Text()) {
				return false
			}
		}
	}
	return true
}

// add records a mutant of an expression. Parentheses are no part of an expression in Python's own tree.
func (m *mutations) add(kind source.MutationKind, n *syntax.Node, replacement string) *source.Mutation {
	n = unwrapped(n)
	*m = append(*m, source.Mutation{Kind: kind, Span: n.Span, Original: n.Text(), Replacement: replacement})
	return &(*m)[len(*m)-1]
}

// swap records the mutant that has other text in place of the operator between two operands.
func (m *mutations) swap(swap source.Swap, whole, left, right *syntax.Node) {
	var tokens []*syntax.Node
	for _, child := range left.Parent.Children {
		if !child.Named && child.Span.Start >= left.Span.End && child.Span.End <= right.Span.Start {
			tokens = append(tokens, child)
		}
	}
	if len(tokens) == 0 {
		return
	}
	from, to := tokens[0].Span.Start-whole.Span.Start, tokens[len(tokens)-1].Span.End-whole.Span.Start
	added := m.add(swap.Kind, whole, whole.Text()[:from]+swap.With+whole.Text()[to:])
	added.Left, added.Right = left.Text(), right.Text()
}

// condition leaves out "while True", which never ends, and a condition that binds a name, which would then be unbound.
func (m *mutations) condition(n *syntax.Node, mayHold bool) {
	if n = unwrapped(n); n == nil || n.Is("true", "false", "integer") || strings.Contains(n.Text(), ":=") {
		return
	}
	if mayHold {
		m.add(source.ConditionTrue, n, "True")
	}
	m.add(source.ConditionFalse, n, "False")
}

func (m *mutations) comparison(n *syntax.Node) {
	operands, operators := n.Kids(), comparisonOperators(n)
	for i, operator := range operators[:min(len(operators), len(operands)-1)] {
		for _, swap := range source.Swaps(operator) {
			if swap.Kind != source.ComparisonMoved || !clamps(n) {
				m.swap(swap, n, operands[i], operands[i+1])
			}
		}
	}
}

// clamps is true of "a if a > b else b" and "if a > b: a = b", which give the same at the boundary either way.
func clamps(comparison *syntax.Node) bool {
	holder, first, second := comparison.Parent, "", ""
	if holder.Is("conditional_expression") && holder.Kid(1) == comparison {
		first, second = holder.Kid(0).Text(), holder.Kid(2).Text()
	} else if body := holder.Get("consequence").Kids(); len(body) == 1 && holder.Get("alternative") == nil {
		first, second = body[0].Child("assignment").Get("left").Text(), body[0].Child("assignment").Get("right").Text()
	}
	left, right := comparison.Kid(0).Text(), comparison.Kid(-1).Text()
	return first == left && second == right || first == right && second == left
}

// logic mutates a chain, "a or b or c", as a whole: Python's own tree has no node for a part of it.
func (m *mutations) logic(n *syntax.Node) {
	operator, chain := n.Get("operator").Text(), n
	for chain.Parent.Is("boolean_operator") && chain.Parent.Get("operator").Text() == operator {
		chain = chain.Parent
	}
	for _, swap := range source.Swaps(operator) {
		m.swap(swap, chain, n.Get("left"), n.Get("right"))
	}
}

// clauses takes each operand out in turn. A chain that supplies a literal default or stands as a statement is no
// decision, and that of a loop might never end without it.
func (m *mutations) clauses(n *syntax.Node) {
	whole := n
	for whole.Parent.Is("boolean_operator", "parenthesized_expression") {
		whole = whole.Parent
	}
	isDefault := unwrapped(unwrapped(whole).Get("right")).Is("string", "integer", "float", "none", "true", "false", "list", "tuple", "dictionary", "set", "lambda")
	if isDefault || whole.Parent.Is("expression_statement") || n.InConditionOf("while_statement") {
		return
	}
	operator := n.Get("operator").Text()
	clause, _ := source.ClauseOf(operator)
	for _, operand := range []*syntax.Node{unwrapped(n.Get("left")), unwrapped(n.Get("right"))} {
		if operand.Get("operator").Text() != operator && !operand.Is("true", "false") && !strings.Contains(operand.Text(), ":=") {
			m.add(clause.Kind, operand, clause.With)
		}
	}
}

// arithmetic leaves out the joining and formatting of texts and lists, whose mutants only crash.
func (m *mutations) arithmetic(n *syntax.Node) {
	operator, right := n.Get("operator").Text(), n.Get("right")
	isNeutral := right.Text() == "0" && (operator == "+" || operator == "-") || right.Text() == "1" && operator != "+" && operator != "-"
	if isNeutral || joinsSequences(n) {
		return
	}
	for _, swap := range source.Swaps(operator) {
		m.swap(swap, n, n.Get("left"), right)
	}
}

func joinsSequences(n *syntax.Node) bool {
	if n = unwrapped(n); n.Is("binary_operator") {
		return joinsSequences(n.Get("left")) || joinsSequences(n.Get("right"))
	}
	return n.Is("string", "concatenated_string", "list", "tuple", "list_comprehension") || calleeOf(n).Text() == "str" ||
		n.Child("slice") != nil
}

// stepsLoop is true of an assignment that moves the while loop around it toward its end, which its mutant would never reach.
func stepsLoop(assignment *syntax.Node) bool {
	return mentionsAny(assignment.Ancestor("while_statement").Get("condition"), boundNames(assignment.Get("left")))
}

// isNumber is true of what is plainly a number, so that it can be negated.
func isNumber(n *syntax.Node) bool {
	if n = unwrapped(n); n.Is("binary_operator") {
		return n.Get("operator").Is("*", "/", "//", "-") && !joinsSequences(n)
	}
	return n.Is("integer", "float") && n.Text() != "0" || n.Is("call") && calleeOf(n).Text() == "len"
}

func operand(n *syntax.Node) string {
	if n.Is("binary_operator") {
		return "(" + n.Text() + ")"
	}
	return n.Text()
}

// returned replaces a result by the empty value of its type where the source shows that, and else by None.
func (m *mutations) returned(value *syntax.Node) {
	switch {
	case isNone(value), value.Is("true", "false"), emptyValue.MatchString(value.Text()), value.Text() == "NotImplemented":
	case value.Is("comparison_operator", "not_operator"):
		m.add(source.ReturnReplaced, value, "True")
		m.add(source.ReturnReplaced, value, "False")
	case value.Is("string", "concatenated_string") && !strings.ContainsAny(value.Child("string_start").Text(), "bB"):
		m.add(source.ReturnReplaced, value, `""`)
	case value.Is("list", "list_comprehension"):
		m.add(source.ReturnReplaced, value, "[]")
	case value.Is("dictionary", "dictionary_comprehension"):
		m.add(source.ReturnReplaced, value, "{}")
	case value.Text() == "0":
		m.add(source.ReturnReplaced, value, "1")
	case value.Is("integer", "float") && value.Text() != "0.0":
		m.add(source.ReturnReplaced, value, "0")
	case !strings.Contains(value.Text(), "yield") && returnsOf(value.Ancestor("function_definition")) == source.ReturnsValue:
		m.add(source.ReturnReplaced, value, "None")
	}
}

func (m *mutations) removeCall(statement *syntax.Node) {
	value := unwrapped(statement.Kid(0))
	call := value
	if call.Is("await") {
		call = call.Kid(0)
	}
	if len(statement.Kids()) == 1 && call.Is("call") && !isReporting(call) && lastName(calleeOf(call)) != "__init__" {
		m.add(source.CallRemoved, value, "None")
	}
}
