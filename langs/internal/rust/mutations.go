package rust

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/mutate"
)

// Mutations implements source.Mutator.
func (Language) Mutations(tree *source.Tree, path string, content []byte) ([]source.Mutation, error) {
	module, err := moduleWith(tree, path, content)
	if err != nil {
		return nil, err
	}
	return mutate.Mutations(mutantsIn(module, content)), nil
}

func mutantsIn(file *module, content []byte) []mutate.Mutant {
	var functions []*mutate.Node
	for _, function := range functionsIn(file.body) {
		if isTest(function) || isTestCode(function) || function.Damaged {
			continue
		}
		s := signatureOf(file, function)
		results := s.exits()
		functions = append(functions, mutate.From(s.body(), func(n *node) mutate.Node {
			view := view(n)
			// Where there is only one result, gutting has already replaced it.
			if len(results) > 1 && slices.Contains(results, n) {
				view.Others = s.otherResults(n)
			}
			return view
		}))
	}
	return mutate.List(content, functions, mutate.Dialect{True: "true", False: "false", PrintSwap: printSwap, InPlace: []source.Skip{source.Hangs}})
}

var forms = map[string]mutate.Form{
	"function_item": mutate.Opaque, "attribute_item": mutate.Opaque, "type_arguments": mutate.Opaque, "token_tree": mutate.Opaque,
	"boolean_literal": mutate.Boolean, "call_expression": mutate.Call, "macro_invocation": mutate.Call, "parenthesized_expression": mutate.Group,
	"binary_expression": mutate.Operation, "assignment_expression": mutate.Operation, "compound_assignment_expr": mutate.Operation,
	"block": mutate.Block, "expression_statement": mutate.Block, "else_clause": mutate.Block,
	"if_expression": mutate.Branch, "while_expression": mutate.Loop,
}

func view(n *node) mutate.Node {
	view := mutate.Node{Form: forms[n.Type], Tested: n.Field == "condition", Fixed: n.Is("let_condition", "let_chain") || isConfiguration(n)}
	switch {
	case isConstantContext(n), n.Field == "pattern" && !n.Is("match_pattern"), n.Parent.Is("match_pattern") && n.Field != "condition",
		n.Is("if_expression") && isConfiguration(n.Get("condition")), n.Parent.Is("block") && attribute(n, "cfg") != nil:
		view.Form = mutate.Opaque
	case n.Is("macro_invocation"):
		view.Callee = n.Get("macro").Text() + "!"
	case n.Is("call_expression"):
		view.Callee = n.Get("function").Text()
	case n.Is("arguments") && reservesRoom.MatchString(n.Parent.Get("function").Text()):
		view.Skip = source.Equivalent
	case n.Is("expression_statement"):
		view.Removable = n.Child(";") != nil && isRemovable(n.Kid(0))
	}
	return view
}

var reservesRoom = regexp.MustCompile(`^(\w+::)*(Vec|VecDeque|String|HashMap|HashSet|BinaryHeap)(::<.*>)?::with_capacity$`)

func isConfiguration(n *node) bool { return lastSegment(n.Get("macro")) == "cfg" }

func calleeName(call *node) string {
	callee := call.Get("function")
	if callee.Is("generic_function") {
		callee = callee.Get("function")
	}
	return lastSegment(callee) + callee.Get("field").Text()
}

// isRemovable leaves out the calls that never return, which the types of the code around them rely on.
func isRemovable(n *node) bool {
	for n.Is("try_expression", "await_expression") {
		n = n.Kid(0)
	}
	return n.Is("call_expression") && !slices.Contains([]string{"exit", "abort"}, lastSegment(n.Get("function")))
}

var textual = regexp.MustCompile(`^(&|r?#*"|format!)|to_string\(\)$|to_owned\(\)$|as_str\(\)$|^String::`)

// printSwap leaves out the joining of text, and a constant that is borrowed for longer than a switch lives.
func printSwap(swap *mutate.Mutant) bool {
	n := swap.Node.Tree()
	swap.Replacement = swapped(n, swap.With, (*node).Text)
	isConstant := n.Get("left").Is("integer_literal") && n.Get("right").Is("integer_literal") && n.Ancestor("reference_expression") != nil
	return !strings.Contains(swapped(n, swap.With, oneLine), "\n") &&
		(swap.Kind != source.ArithmeticSwapped || !textual.MatchString(swap.Left) && !textual.MatchString(swap.Right) && !isConstant)
}

// swapped writes an operation with another operator, from the texts of its operands.
func swapped(n *node, with string, text func(*node) string) string {
	left := n.Get("left")
	first := text(left)
	// A cast before "<" would read as the start of type arguments.
	if with == "&&" && left.Get("operator").Text() == "||" || with == "<" && holds(left, "type_cast_expression") {
		first = "(" + first + ")"
	}
	if with == "||" && n.Parent.Get("operator").Text() == "&&" {
		return "(" + first + " || " + text(n.Get("right")) + ")"
	}
	return first + " " + with + " " + text(n.Get("right"))
}

// otherResults returns a plain value of the function's type that a result is not, if there is one.
func (s *signature) otherResults(result *node) []string {
	choices := map[string][]string{
		"Option": {"None"}, "String": {"String::new()", `String::from("gutcheck")`}, "Vec": {"Vec::new()"},
		"bool": {"false"}, "f32": {"0.0", "1.0"}, "f64": {"0.0", "1.0"},
	}[s.result.name]
	switch {
	case result.Is("boolean_literal", "loop_expression", "while_expression", "for_expression"),
		result.Is("macro_invocation") && !slices.Contains([]string{"format", "vec", "matches"}, lastSegment(result.Get("macro"))):
		return nil
	case choices == nil && numbers[s.result.name][0] != "":
		choices = []string{"0", "1"}
	case s.result.node.Is("reference_type") && s.result.node.Get("type").Text() == "str":
		choices = []string{`""`, `"gutcheck"`}
	case s.returns() == source.ReturnsError && s.result.isResult() && calleeName(result) == "Err":
		choices = []string{"Ok(())"}
	}
	for _, choice := range choices {
		if s.words(parseAt(1, "const _: _ = "+choice+";").Kid(0).Get("value")) != s.words(result) {
			return []string{choice}
		}
	}
	return nil
}
