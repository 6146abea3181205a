package javascript

import (
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// mutation is a line mutant with the expression that it changes.
type mutation struct {
	source.Mutation
	node *node
	// with is the operator, or else the value, that takes the place of the original.
	with string
}

// Mutations implements source.Mutator.
func (Language) Mutations(tree *source.Tree, path string, content []byte) ([]source.Mutation, error) {
	m, err := parseModule(tree, path, content)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	var all []source.Mutation
	for _, each := range m.mutations() {
		all = append(all, each.Mutation)
	}
	return all, nil
}

func (m *module) mutations() []mutation {
	var all []mutation
	done := 0
	for _, f := range m.functions() {
		if f.node.Span.Start < done || f.node.Damaged {
			continue
		}
		done = f.node.Span.End
		f.node.Walk(func(n *node) bool {
			if isNoise(n) {
				return false
			}
			all = append(all, m.mutationsOf(n)...)
			return true
		})
	}
	return all
}

var (
	logging = compile(`(?i)^(.*\.)?#?_?(console|log|logger|logging|debug|trace|tracer|metrics|telemetry)(\.\w+)?$|` +
		`^(.*\.)?(warn|debuglog|emitWarning|captureStackTrace|deprecate)$|^(assert|invariant)(\.\w+)?$`)
	errorClass = compile(`(Error|Exception)$`)
)

// isNoise reports whether mutants in a node would not be worth a test: logging, error messages and types.
func isNoise(n *node) bool {
	switch n.Type {
	case "type_annotation", "type_arguments", "type_parameters", "type_alias_declaration", "interface_declaration",
		"enum_declaration", "literal_type", "decorator", "throw_statement":
		return true
	case "call_expression":
		callee := targetName(n.Get("function"))
		return logging().MatchString(callee) && !strings.HasPrefix(callee, "Math.") && isDropped(n)
	case "new_expression":
		return errorClass().MatchString(n.Get("constructor").Text())
	case "if_statement":
		return n.Get("alternative") == nil && onlyLogs(n.Get("consequence"))
	}
	return false
}

func onlyLogs(n *node) bool {
	if n.Is("statement_block") {
		return !slices.ContainsFunc(n.Kids(), func(statement *node) bool { return !onlyLogs(statement) })
	}
	return n.Is("expression_statement") && n.Kid(0).Is("call_expression") && isNoise(n.Kid(0))
}

func (m *module) mutationsOf(n *node) []mutation {
	if !n.Named || n.Is("parenthesized_expression", "expression_statement", "empty_statement", "statement_block") || n.IsComment() {
		return nil
	}
	var all []mutation
	replace := func(kind source.MutationKind, with string) {
		all = append(all, mutation{source.Mutation{Kind: kind, Span: n.Span, Original: n.Text(), Replacement: with}, n, with})
	}
	outer := n
	for outer.Parent.Is("parenthesized_expression") || outer.Parent.Is("expression_statement") && outer.Parent.Field == "condition" {
		outer = outer.Parent
	}
	isReturned := outer.Parent.Is("return_statement") || (outer.Field == "body" && outer.Parent.Is("arrow_function"))
	switch {
	case n.Is("true", "false") && outer.Field != "condition":
		replace(source.BooleanFlipped, map[string]string{"true": "false", "false": "true"}[n.Type])
	case n.Is("true", "false"):
	case isClause(outer):
		clause, _ := source.ClauseOf(operator(outer.Parent))
		replace(clause.Kind, clause.With)
	case outer.Field == "condition" && isLoop(outer.Parent): // always true would only time out
		replace(source.ConditionFalse, "false")
	case outer.Field == "condition", isReturned && m.guessValue(n, 0).shape.kind() == "boolean":
		replace(source.ConditionTrue, "true")
		replace(source.ConditionFalse, "false")
	case isReturned:
		if with := m.otherResult(n); with != "" {
			replace(source.ReturnReplaced, with)
		}
	case outer.Parent.Is("expression_statement") && settled(n).Is("call_expression") && !settled(n).Get("function").Is("super"):
		replace(source.CallRemoved, "void 0")
	}
	return append(all, m.operatorMutations(n)...)
}

// isClause reports whether an expression is one operand of a chain of && or ||. A chain that supplies a literal
// default or stands as a statement is no decision, and that of a loop might never end without it.
func isClause(operand *node) bool {
	chain := operand.Parent
	if _, joins := source.ClauseOf(operator(chain)); !joins || operator(bare(operand)) == operator(chain) {
		return false
	}
	for isLogical(outermost(chain).Parent) {
		chain = outermost(chain).Parent
	}
	last := bare(chain.Get("right"))
	isDefault := literalKinds[last.Type] != "" || last.Is("array", "object", "null", "assignment_expression") || isNothing(last) || isFunction(last)
	return !isDefault && !outermost(chain).Parent.Is("expression_statement") && !chain.InConditionOf(loops...)
}

// otherResult returns what to return in place of an expression, or "" if nothing is surely different and of use.
func (m *module) otherResult(n *node) string {
	function := enclosingFunction(n)
	if isNothing(n) || n.Is("null") || m.resultOf(function).returns != source.ReturnsValue {
		return ""
	}
	// A concise callback often returns what nobody reads.
	if bare(function.Get("body")) == n && outermost(function).Parent.Is("arguments", "jsx_expression") && n.Is("assignment_expression", "augmented_assignment_expression", "update_expression") {
		return ""
	}
	switch {
	case n.Is("number") && n.Text() == "0":
		return "1"
	case n.Is("number"):
		return "0"
	case isString(n) && unquote(n) == "":
		return `"gutcheck"`
	case n.Is("string", "template_string"):
		return `""`
	case n.Is("array") && len(n.Kids()) > 0:
		return "[]"
	}
	return "undefined"
}

func (m *module) operatorMutations(n *node) []mutation {
	left, right, symbol := n.Get("left"), n.Get("right"), n.Get("operator")
	if !n.Is("binary_expression", "augmented_assignment_expression") || symbol.Is("in", "*=", "/=") {
		return nil
	}
	var all []mutation
	for _, each := range source.Swaps(symbol.Text()) {
		if m.isPointless(n, each) {
			continue
		}
		text, start := n.Text(), n.Span.Start
		replacement := text[:symbol.Span.Start-start] + each.With + text[symbol.Span.End-start:]
		if each.Kind == source.LogicSwapped {
			replacement = groupedLogic(n, each.With)
		}
		all = append(all, mutation{source.Mutation{
			Kind: each.Kind, Span: n.Span, Original: text, Replacement: replacement, Left: left.Text(), Right: right.Text(),
		}, n, each.With})
	}
	return all
}

// groupedLogic writes a swapped && or || with the parentheses that keep its operands and its place.
func groupedLogic(n *node, with string) string {
	grouped := func(operand *node) string {
		if with == "&&" && isLogical(operand) && operator(operand) == "||" {
			return "(" + operand.Text() + ")"
		}
		return operand.Text()
	}
	text := grouped(n.Get("left")) + " " + with + " " + grouped(n.Get("right"))
	if with == "||" && isLogical(n.Parent) && operator(n.Parent) == "&&" {
		return "(" + text + ")"
	}
	return text
}

// steersLoop reports whether an expression is part of a loop's condition or step.
func steersLoop(n *node) bool {
	for n.Parent.Is("parenthesized_expression", "binary_expression", "sequence_expression", "expression_statement") {
		n = n.Parent
	}
	return isLoop(n.Parent) && (n.Field == "condition" || n.Field == "increment")
}

var loops = []string{"for_statement", "while_statement", "do_statement"}

func isLoop(n *node) bool { return n.Is(loops...) }

// isPointless reports whether a swap changes nothing, makes nonsense of a text, or would only make a loop endless.
func (m *module) isPointless(n *node, s source.Swap) bool {
	left, right := bare(n.Get("left")), bare(n.Get("right"))
	switch s.Kind {
	case source.LogicSwapped:
		return s.With == "||" && steersLoop(n)
	case source.ArithmeticSwapped:
		if n.Is("augmented_assignment_expression") && steersLoop(n) {
			return true
		}
		isText := func(operand *node) bool { return m.guessValue(operand, 0).shape.kind() == "string" }
		isScaling := s.With == "*" || s.With == "/"
		return isText(left) || isText(right) || (!isScaling && right.Text() == "0") || (isScaling && right.Text() == "1" && operator(n) != "%")
	case source.ComparisonMoved:
		return picksEitherOperand(n, left.Text(), right.Text())
	}
	return false
}

// picksEitherOperand recognizes a minimum, maximum or clamp, which gives the same result when the operands are equal.
func picksEitherOperand(comparison *node, left, right string) bool {
	areOperands := func(a, b *node) bool {
		return a.Text() == left && b.Text() == right || a.Text() == right && b.Text() == left
	}
	branch := outermost(comparison).Parent
	if branch.Is("ternary_expression") {
		return areOperands(branch.Get("consequence"), branch.Get("alternative"))
	}
	then := branch.Get("consequence")
	if then.Is("statement_block") && len(then.Kids()) == 1 {
		then = then.Kid(0)
	}
	assignment := then.Kid(0)
	return branch.Get("alternative") == nil && assignment.Is("assignment_expression") && areOperands(assignment.Get("left"), assignment.Get("right"))
}
