package kotlin

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/jvm"
	"gutcheck/langs/internal/mutate"
	"gutcheck/langs/internal/syntax"
)

// Switch writes an if, which is an expression here.
func (Dialect) Switch(kind source.MutationKind, mutated, on string) (before, after string) {
	if kind == source.CallRemoved {
		return "if (!" + on + ") { ", " }"
	}
	return "(if (" + on + ") (" + mutated + ") else ", ")"
}

func mutants(content []byte, functions []function) []mutate.Mutant {
	var bodies []*mutate.Node
	for _, f := range functions {
		returned := []*syntax.Node{f.expression()}
		for _, jump := range f.own("jump_expression") {
			if jump.Child("return") != nil {
				returned = append(returned, jump.Kid(0))
			}
		}
		bodies = append(bodies, mutate.From(f.body, func(n *syntax.Node) mutate.Node {
			view := view(n)
			if slices.Contains(returned, n) && view.Form != mutate.Opaque && !view.Fails && !hasModifier(f.node, "tailrec") {
				view.Others = jvm.OtherResults(n, f.result)
			}
			return view
		}))
	}
	return mutate.List(content, bodies, mutate.Dialect{
		True: "true", False: "false", NoCall: unit, PrintSwap: printSwap, InPlace: []source.Skip{source.Equivalent},
	})
}

var forms = map[string]mutate.Form{
	"class_body": mutate.Opaque, "function_declaration": mutate.Opaque, "annotation": mutate.Opaque, "when_condition": mutate.Opaque,
	"string_literal": mutate.Opaque, "function_value_parameters": mutate.Opaque,
	"boolean_literal": mutate.Boolean, "call_expression": mutate.Call, "parenthesized_expression": mutate.Group,
	"comparison_expression": mutate.Operation, "equality_expression": mutate.Operation, "conjunction_expression": mutate.Operation,
	"disjunction_expression": mutate.Operation, "additive_expression": mutate.Operation, "multiplicative_expression": mutate.Operation,
	"assignment": mutate.Operation, "statements": mutate.Block, "control_structure_body": mutate.Block,
	"if_expression": mutate.Branch, "while_statement": mutate.Loop, "do_while_statement": mutate.Loop,
}

func view(n *syntax.Node) mutate.Node {
	if n.Damaged || n.Is("call_expression") && n.Kid(0).Text() == "contract" {
		return mutate.Node{Form: mutate.Opaque}
	}
	view := mutate.Node{Form: forms[n.Type], Tested: n.Parent.Is("if_expression", "while_statement", "do_while_statement") && condition(n.Parent) == n}
	view.Fixed = (view.Tested || isBinary(n.Parent) || n.Parent.Is("parenthesized_expression")) && casts(n)
	switch n.Type {
	case "boolean_literal":
		view.Fixed = n.Parent.Is("while_statement", "do_while_statement")
	case "jump_expression":
		view.Fails = n.Child("throw") != nil
	case "annotated_lambda": // the message of require and check
		view.Fails = throwers[n.Parent.Parent.Kid(0).Kid(0).Text()] != ""
	case "call_expression":
		view.Callee = n.Kid(0).Text()
		view.Fails = view.Callee == "assert" || view.Callee == "error" || view.Callee == "TODO"
		view.Removable = isStatement(n) && !casts(n) && view.Callee != "error" && view.Callee != "TODO"
	}
	return view
}

func printSwap(swap *mutate.Mutant) bool {
	n := swap.Node.Tree()
	if swap.With == "||" && isBinary(n.Parent) {
		swap.Replacement = "(" + swap.Replacement + ")"
	}
	if !isBinary(n) || len(swap.Node.Children) != 2 || !fitsOneLine(first(n)) || !fitsOneLine(last(n)) {
		return false
	}
	if swap.Kind == source.ArithmeticSwapped {
		return isArithmetic(n)
	}
	return !casts(n)
}

// fitsOneLine refuses text in which a line break may end a statement or belong to a string.
func fitsOneLine(n *syntax.Node) bool {
	return n.Line == n.EndLine || !strings.Contains(n.Text(), "{") && !strings.Contains(n.Text(), `"""`)
}

var smartCast = regexp.MustCompile(`\bis\b|\bnull\b|Null|!!|\bas\b|\?\.|\?:`)

// casts reports whether code after an expression may rely on a smart cast that it makes, which a switch would lose.
func casts(n *syntax.Node) bool { return smartCast.MatchString(n.Text()) }

// isArithmetic leaves out strings, which "-" does not take, and constants, whose type depends on where they stand.
func isArithmetic(n *syntax.Node) bool {
	isText := func(operand *syntax.Node) bool {
		return operand.Is("string_literal", "character_literal") || operand.Is("simple_identifier") && n.Ancestor("source_file").Has(func(declared *syntax.Node) bool {
			return declared.Is("parameter", "class_parameter", "variable_declaration") &&
				declared.Child("simple_identifier").Text() == operand.Text() && declaredType(declared) == "String"
		})
	}
	for chain := n; isBinary(chain); chain = first(chain) {
		if isText(first(chain)) || isText(last(chain)) {
			return false
		}
	}
	return n.Has(func(inner *syntax.Node) bool { return inner.Is("simple_identifier") })
}

// isStatement reports whether nothing takes the value of an expression: the last one of a lambda or branch may be used.
func isStatement(n *syntax.Node) bool {
	list := n.Parent
	switch {
	case !list.Is("statements"):
		return false
	case list.Kid(-1) != n, list.Parent.Is("function_body", "anonymous_initializer", "secondary_constructor"):
		return true
	case !list.Parent.Is("control_structure_body"):
		return false
	}
	owner := list.Parent.Parent
	return owner.Is("for_statement", "while_statement", "do_while_statement") || owner.Is("if_expression") && isStatement(owner)
}
