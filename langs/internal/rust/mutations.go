package rust

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// mutant is a line mutant of a function. Its code is the replacement on one line.
type mutant struct {
	source.Mutation
	function *node
	code     string
}

// Mutations implements source.Mutator.
func (Language) Mutations(tree *source.Tree, path string, content []byte) ([]source.Mutation, error) {
	module, err := moduleWith(tree, path, content)
	if err != nil {
		return nil, err
	}
	var mutations []source.Mutation
	for _, found := range mutantsIn(module) {
		mutations = append(mutations, found.Mutation)
	}
	return mutations, nil
}

func mutantsIn(file *module) []mutant {
	var mutants []mutant
	for _, function := range functionsIn(file.body) {
		if !isTest(function) && !isTestCode(function) && !function.Damaged {
			m := &mutator{signature: signatureOf(file, function)}
			m.body().Walk(m.visit)
			m.results()
			mutants = append(mutants, m.found...)
		}
	}
	slices.SortStableFunc(mutants, func(a, b mutant) int { return a.Span.Start - b.Span.Start })
	return mutants
}

// mutator finds the mutants of one function.
type mutator struct {
	*signature
	found []mutant
}

// add notes a mutant whose replacement is written by a function, from the texts of nodes.
func (m *mutator) add(kind source.MutationKind, n *node, write func(text func(*node) string) string) {
	next := mutant{source.Mutation{Kind: kind, Span: n.Span, Original: n.Text(), Replacement: write((*node).Text)}, m.function, write(oneLine)}
	if n.Is("binary_expression", "compound_assignment_expr") {
		next.Left, next.Right = n.Get("left").Text(), n.Get("right").Text()
	}
	if !strings.Contains(next.code, "\n") && next.Replacement != next.Original {
		m.found = append(m.found, next)
	}
}

func (m *mutator) replace(kind source.MutationKind, n *node, replacement string) {
	m.add(kind, n, func(func(*node) string) string { return replacement })
}

func (m *mutator) visit(n *node) bool {
	switch {
	case isNoise(n):
		return false
	case n.Is("if_expression", "while_expression", "match_pattern"):
		m.condition(n)
	case n.Is("binary_expression", "compound_assignment_expr"):
		m.operator(n)
		m.clauses(n)
	case n.Is("boolean_literal"):
		m.replace(source.BooleanFlipped, n, map[string]string{"true": "false", "false": "true"}[n.Text()])
	case n.Is("expression_statement") && n.Child(";") != nil && isRemovable(n.Kid(0)):
		m.replace(source.CallRemoved, n, "")
	}
	return true
}

var (
	logging = regexp.MustCompile(`^(e?print(ln)?|dbg|trace|debug|info|warn|error|log|event|span|debug_assert\w*|log_\w+)$`)
	// tuning names the calls that only affect speed or memory.
	tuning = strings.Fields("with_capacity reserve reserve_exact shrink_to_fit drop sleep yield_now")
)

// isNoise reports whether no test should be asked to notice a change under a node, or none can be switched there.
func isNoise(n *node) bool {
	switch {
	case n.Is("function_item", "attribute_item", "type_arguments", "macro_invocation") || isConstantContext(n):
		return true
	case n.Field == "pattern" && !n.Is("match_pattern"), n.Parent.Is("match_pattern") && n.Field != "condition":
		return true
	case n.Is("call_expression"):
		return slices.Contains(tuning, calleeName(n)) || logging.MatchString(calleeName(n)) && n.Parent.Is("expression_statement")
	case n.Is("if_expression"):
		return onlyLogs(n) || lastSegment(n.Get("condition").Get("macro")) == "cfg"
	}
	return n.Parent.Is("block") && attribute(n, "cfg") != nil
}

func calleeName(call *node) string {
	callee := call.Get("function")
	if callee.Is("generic_function") {
		callee = callee.Get("function")
	}
	return lastSegment(callee) + callee.Get("field").Text()
}

func onlyLogs(n *node) bool {
	switch {
	case n.Is("if_expression"):
		return onlyLogs(n.Get("consequence")) && (n.Get("alternative") == nil || onlyLogs(n.Get("alternative")))
	case n.Is("block", "else_clause", "expression_statement"):
		return len(n.Kids()) > 0 && !slices.ContainsFunc(n.Kids(), func(kid *node) bool { return !onlyLogs(kid) })
	}
	return logging.MatchString(lastSegment(n.Get("macro")))
}

func isRemovable(n *node) bool {
	for n.Is("try_expression", "await_expression") {
		n = n.Kid(0)
	}
	name := calleeName(n)
	return n.Is("call_expression") && name != "exit" && name != "abort" && !slices.Contains(tuning, name) && !logging.MatchString(name)
}

func (m *mutator) condition(n *node) {
	condition := n.Get("condition")
	if condition == nil || condition.Is("let_condition", "let_chain", "boolean_literal") {
		return
	}
	if !n.Is("while_expression") {
		m.replace(source.ConditionTrue, condition, "true")
	}
	m.replace(source.ConditionFalse, condition, "false")
}

func (m *mutator) operator(n *node) {
	left, operator, right := n.Get("left"), n.Get("operator").Text(), n.Get("right")
	swap := func(kind source.MutationKind, to string) {
		m.add(kind, n, func(text func(*node) string) string {
			first := text(left)
			// A cast before "<" would read as the start of type arguments.
			if to == "&&" && left.Get("operator").Text() == "||" || to == "<" && holds(left, "type_cast_expression") {
				first = "(" + first + ")"
			}
			if to == "||" && n.Parent.Get("operator").Text() == "&&" {
				return "(" + first + " || " + text(right) + ")"
			}
			return first + " " + to + " " + text(right)
		})
	}
	for _, each := range source.Swaps(operator) {
		isPointless := each.Kind == source.ComparisonMoved && picksAnOperand(n) ||
			each.Kind == source.ArithmeticSwapped && !isArithmetic(left, operator, right)
		if !isPointless {
			swap(each.Kind, each.With)
		}
	}
}

// clauses takes each operand of && or || out in turn, but not in a loop's condition, which might then never end.
func (m *mutator) clauses(n *node) {
	operator := n.Get("operator").Text()
	clause, joins := source.ClauseOf(operator)
	if !joins || n.InConditionOf("while_expression") {
		return
	}
	for _, operand := range []*node{n.Get("left"), n.Get("right")} {
		for operand.Is("parenthesized_expression") {
			operand = operand.Kid(0)
		}
		if operand.Get("operator").Text() != operator && !operand.Is("boolean_literal") && lastSegment(operand.Get("macro")) != "cfg" {
			m.replace(clause.Kind, operand, clause.With)
		}
	}
}

// picksAnOperand recognizes a minimum, maximum or clamp, where it makes no difference which of two equals is taken.
func picksAnOperand(comparison *node) bool {
	choice := comparison.Parent
	if !choice.Is("if_expression") || len(choice.Get("consequence").Kids()) != 1 {
		return false
	}
	operands := []string{oneLine(comparison.Get("left")), oneLine(comparison.Get("right"))}
	taken := []string{oneLine(choice.Get("consequence").Kid(0)), oneLine(choice.Get("alternative").Kid(0).Kid(0))}
	if store := choice.Get("consequence").Kid(0).Kid(0); store.Is("assignment_expression") && choice.Get("alternative") == nil {
		taken = []string{oneLine(store.Get("left")), oneLine(store.Get("right"))}
	}
	return slices.Equal(slices.Sorted(slices.Values(operands)), slices.Sorted(slices.Values(taken)))
}

var textual = regexp.MustCompile(`^(&|r?#*"|format!)|to_string\(\)$|to_owned\(\)$|as_str\(\)$|^String::`)

// isArithmetic leaves out the joining of text, and operands that make the swap change nothing.
func isArithmetic(left *node, operator string, right *node) bool {
	neutral := "0"
	if strings.ContainsAny(operator, "*/") {
		neutral = "1"
	}
	isConstant := left.Is("integer_literal") && right.Is("integer_literal") && left.Ancestor("reference_expression") != nil
	return !textual.MatchString(left.Text()) && !textual.MatchString(right.Text()) && !isConstant &&
		(operator == "%" || numberSuffix.ReplaceAllString(right.Text(), "") != neutral)
}

// results replaces each value that the function returns. Where there is only one, gutting has already done that.
func (m *mutator) results() {
	results := m.exits()
	if len(results) < 2 {
		return
	}
	for _, result := range results {
		isHidden := result.Is("boolean_literal", "loop_expression", "while_expression", "for_expression") ||
			result.Is("macro_invocation") && !slices.Contains([]string{"format", "vec", "matches"}, lastSegment(result.Get("macro")))
		for outer := result.Parent; outer != m.function && !isHidden; outer = outer.Parent {
			isHidden = isNoise(outer)
		}
		if replacement := m.otherResult(result); replacement != "" && !isHidden {
			m.replace(source.ReturnReplaced, result, replacement)
		}
	}
}

// otherResult returns a plain value of the function's type that a result is not, or "".
func (m *mutator) otherResult(result *node) string {
	choices := map[string][]string{
		"Option": {"None"}, "String": {"String::new()", `String::from("gutcheck")`}, "Vec": {"Vec::new()"},
		"bool": {"false"}, "f32": {"0.0", "1.0"}, "f64": {"0.0", "1.0"},
	}[m.result.name]
	switch {
	case choices == nil && numbers[m.result.name][0] != "":
		choices = []string{"0", "1"}
	case m.result.node.Is("reference_type") && m.result.node.Get("type").Text() == "str":
		choices = []string{`""`, `"gutcheck"`}
	case m.returns() == source.ReturnsError && m.result.isResult() && calleeName(result) == "Err":
		choices = []string{"Ok(())"}
	}
	for _, choice := range choices {
		if m.words(parseAt(1, "const _: _ = "+choice+";").Kid(0).Get("value")) != m.words(result) {
			return choice
		}
	}
	return ""
}
