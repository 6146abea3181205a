package kotlin

import (
	"bytes"
	"regexp"
	"slices"

	"gutcheck/langs/internal/blocks"
	"gutcheck/langs/internal/jvm"
	"gutcheck/langs/internal/syntax"
)

// Grammar tells the bodies of Kotlin.
func (Dialect) Grammar() blocks.Grammar {
	return blocks.Grammar{
		IsFunction: func(n *syntax.Node) bool { return n.Is(namedTypes...) || n.Is(closureTypes...) },
		Body:       statementsOf,
		// Nothing may stand before a contract.
		IsIdle: func(n *syntax.Node) bool {
			return n.Is(classTypes...) || n.Is("function_declaration", "type_alias") || n.Is("call_expression") && n.Kid(0).Text() == "contract"
		},
		Interrupts: func(n *syntax.Node) bool {
			// An inlined lambda may return from the function around it.
			return n.Is("jump_expression") || n.Is("lambda_literal") && n.Has(func(inner *syntax.Node) bool { return inner.Is("jump_expression") })
		},
		IsHandler: isHandler,
	}
}

func statementsOf(n *syntax.Node) (statements []*syntax.Node, isBody bool) {
	switch {
	case n.Is("statements"), n.Is("control_structure_body") && n.Child("{") == nil:
		return n.Kids(), true
	case n.Is("catch_block") && n.Child("statements") == nil:
		return nil, true
	case n.Parent.Is("function_body") && n.Parent.Child("=") != nil && n == n.Parent.Kid(-1):
		return []*syntax.Node{n}, true
	}
	return nil, false
}

func isHandler(body *syntax.Node) bool {
	if body.Parent.Is("lambda_literal") {
		callee := body.Parent.Parent.Parent.Parent.Kid(0)
		return callee.Is("navigation_expression") && slices.Contains([]string{"onFailure", "recover", "recoverCatching"}, callee.Kid(-1).Kid(-1).Text())
	}
	return body.Is("catch_block") || body.Parent.Is("catch_block")
}

// goesOn matches the start of a line that belongs to the expression above it.
var goesOn = regexp.MustCompile(`^\s*(\.|\?[.:]|&&|\|\||as\b)`)

// endsExpression matches what may follow a whole branch.
var endsExpression = regexp.MustCompile(`^[ \t\r]*($|[\n;,)\]}]|(else|while)\b)`)

// mark does not take the grammar's word for where a statement starts and ends. In code, comments and literals are blank.
func mark(code []byte, found blocks.Found, stub, hit string) (jvm.Insertion, bool) {
	body := found.Body
	if body.Is("statements", "catch_block") {
		insertion := jvm.Before(found, hit+"; ")
		above := bytes.TrimRight(code[:insertion.Span.Start], " \t")
		startsOne := bytes.ContainsAny(above[len(above)-1:], "{;\n") || bytes.HasSuffix(above, []byte("->"))
		return insertion, startsOne && !goesOn.Match(code[insertion.Span.Start:])
	}
	rest := code[body.Span.End:]
	isWhole := endsExpression.Match(rest) && !goesOn.Match(rest)
	if body.Is("control_structure_body") {
		return jvm.Insertion{Span: body.Span, Before: "{ " + hit + "; ", After: " }"}, isWhole
	}
	return jvm.Insertion{Span: body.Span, Before: "if (" + hit + ") " + stub + ".Guard.unreachable() else (", After: ")"}, isWhole
}
