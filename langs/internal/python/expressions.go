package python

import (
	"slices"
	"strings"

	"gutcheck/internal/steps"
	"gutcheck/langs/internal/syntax"
)

var logicalOperators = map[string]string{"and": "&&", "or": "||"}

func (l lowerer) expressions(nodes []*syntax.Node) []*steps.Node {
	lowered := make([]*steps.Node, len(nodes))
	for i, n := range nodes {
		lowered[i] = l.expression(n)
	}
	return lowered
}

func (l lowerer) expression(n *syntax.Node) *steps.Node {
	if n = unwrapped(n); n == nil {
		return node(steps.Operator, "missing", nil)
	}
	switch n.Type {
	case "identifier":
		return node(steps.Name, n.Text(), n)
	case "none":
		return node(steps.Null, "None", n)
	case "true", "false", "integer", "float", "ellipsis":
		return node(steps.Const, n.Text(), n)
	case "string", "concatenated_string":
		return l.text(n)
	case "await":
		return l.expression(n.Kid(0))
	case "attribute":
		if lastName(n) == "__class__" {
			return node(steps.TypeOf, "", n, l.expression(n.Get("object")))
		}
		return node(steps.Member, lastName(n), n, l.expression(n.Get("object")))
	case "subscript", "list_splat", "dictionary_splat":
		return node(steps.Part, "", n, l.expressions(n.Kids())...)
	case "list", "set", "tuple", "expression_list", "dictionary", "pair":
		return node(steps.Literal, strings.Replace(n.Type, "expression_list", "tuple", 1), n, l.expressions(n.Kids())...)
	case "keyword_argument":
		return node(steps.Literal, n.Get("name").Text()+"=", n, l.expression(n.Get("value")))
	case "call":
		return l.call(n, false)
	case "lambda":
		return l.function(n)
	case "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression":
		return l.comprehension(n)
	case "assignment", "augmented_assignment", "named_expression":
		return l.assignment(n)
	}
	return l.operation(n)
}

func (l lowerer) operation(n *syntax.Node) *steps.Node {
	operator := n.Get("operator").Text()
	switch n.Type {
	case "comparison_operator":
		return l.comparisons(n)
	case "not_operator":
		operator = "!"
	case "boolean_operator":
		operator = logicalOperators[operator]
	case "unary_operator":
		if n.Kid(0).Is("integer", "float") {
			return node(steps.Const, n.Text(), n)
		}
		operator = "unary " + operator
	case "slice":
		operator = n.Text()
	case "binary_operator":
	default:
		operator = n.Type
	}
	return node(steps.Operator, operator, n, l.expressions(n.Kids())...)
}

// text lowers an f-string as a call that formats its parts.
func (l lowerer) text(n *syntax.Node) *steps.Node {
	constant := node(steps.Const, n.Text(), n)
	formatted := builtinCall("format", n, constant)
	n.Walk(func(part *syntax.Node) bool {
		if part.Is("interpolation") {
			formatted.Kids = append(formatted.Kids, l.expression(part.Kid(0)))
		}
		return !part.Is("interpolation")
	})
	if len(formatted.Kids) == 2 {
		return constant
	}
	return formatted
}

func builtinCall(name string, at *syntax.Node, arguments ...*steps.Node) *steps.Node {
	call := node(steps.Call, "", at, append([]*steps.Node{node(steps.Name, name, at)}, arguments...)...)
	call.Builtin = true
	return call
}

func (l lowerer) assignment(n *syntax.Node) *steps.Node {
	target := n.Kid(0)
	switch {
	case n.Is("named_expression"):
		return node(steps.Operator, ":=", n, l.bind(target, l.expression(n.Get("value"))), l.expression(target))
	case n.Get("right") == nil:
		return l.bind(target, nil)
	case n.Is("augmented_assignment"):
		return node(steps.Operator, "+=", n, l.expression(target), node(steps.Const, n.Get("operator").Text(), n), l.expression(n.Get("right")))
	case n.Get("right").Is("assignment"): // a = b = value
		return node(steps.Block, "", n, l.assignment(n.Get("right")), l.bind(target, l.expression(n.Get("right").Get("left"))))
	}
	// a, b = f(x), f(x)
	targets, values := target.Kids(), unwrapped(n.Get("right"))
	if target.Is("pattern_list") && values.Is("expression_list") && len(targets) == len(values.Kids()) && !mentionsAny(values, boundNames(target)) {
		pairs := node(steps.Block, "", n)
		for i, value := range values.Kids() {
			pairs.Kids = append(pairs.Kids, l.bind(targets[i], l.expression(value)))
		}
		return pairs
	}
	return l.bind(target, l.expression(values))
}

func mentionsAny(n *syntax.Node, names []string) bool {
	return slices.ContainsFunc(boundNames(n), func(name string) bool { return slices.Contains(names, name) })
}

// comparisons lowers a chain, a < b < c, to a conjunction.
func (l lowerer) comparisons(n *syntax.Node) *steps.Node {
	operands, operators := n.Kids(), comparisonOperators(n)
	if len(operands) != len(operators)+1 {
		return node(steps.Operator, n.Type, n, l.expressions(operands)...)
	}
	var chain *steps.Node
	for i, operator := range operators {
		link := l.comparison(operator, operands[i], operands[i+1])
		if chain != nil {
			link = node(steps.Operator, "&&", n, chain, link)
		}
		chain = link
	}
	return chain
}

// comparisonOperators returns what stands between a comparison's operands, such as "<" or "not in".
func comparisonOperators(n *syntax.Node) []string {
	var operators []string
	for i, child := range n.Children {
		if child.Named {
			continue
		}
		words := strings.Join(strings.Fields(child.Text()), " ")
		if i > 0 && !n.Children[i-1].Named {
			operators[len(operators)-1] += " " + words
		} else {
			operators = append(operators, words)
		}
	}
	return operators
}

func (l lowerer) comparison(operator string, left, right *syntax.Node) *steps.Node {
	actual := l.expression(l.withoutTolerance(left))
	if actual.Kind == steps.TypeOf && (operator == "is" || operator == "==" || operator == "in") && l.isBuiltinType(right) {
		return node(steps.TypeTest, right.Text(), left, actual.Kids...)
	}
	// None, True and False are singletons, so identity with them is equality.
	if unwrapped(right).Is("none", "true", "false") || unwrapped(left).Is("none") {
		operator = strings.NewReplacer("is not", "!=", "is", "==").Replace(operator)
	}
	return node(steps.Operator, operator, left, actual, l.expression(l.withoutTolerance(right)))
}

// withoutTolerance returns the value in pytest.approx(value).
func (l lowerer) withoutTolerance(n *syntax.Node) *syntax.Node {
	if first := n.Get("arguments").Kid(0); l.origin(calleeOf(n)) == "pytest.approx" && first != nil && !first.Is("keyword_argument") {
		return first
	}
	return n
}

func (l lowerer) comprehension(n *syntax.Node) *steps.Node {
	loop := n.Child("for_in_clause")
	if len(n.Kids()) == 2 && n.Get("body").Text() == loop.Get("left").Text() { // [x async for x in items] only gathers them
		return builtinCall(n.Type, n, l.expression(loop.Get("right")))
	}
	return node(steps.Operator, n.Type, n, l.clauses(n.Kids()[1:], n.Get("body")))
}

// clauses lowers the for and if clauses of a comprehension around its element.
func (l lowerer) clauses(clauses []*syntax.Node, element *syntax.Node) *steps.Node {
	if len(clauses) == 0 {
		return l.expression(element)
	}
	clause, inner := clauses[0], l.clauses(clauses[1:], element)
	if !clause.Is("for_in_clause") {
		return node(steps.Operator, clause.Type, clause, l.expression(clause.Kid(0)), inner)
	}
	each := node(steps.Each, "", clause, l.expression(clause.Get("right")), inner)
	each.Names = boundNames(clause.Get("left"))
	return each
}
