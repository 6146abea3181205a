package javascript

import (
	"fmt"
	"slices"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/blocks"
)

var blockGrammar = blocks.Grammar{
	IsFunction: isFunction,
	Body:       bodyStatements,
	IsIdle:     isIdle,
	Interrupts: func(n *node) bool {
		return n.Is("return_statement", "throw_statement", "break_statement", "continue_statement", "yield_expression")
	},
	IsHandler: isHandler,
}

// Blocks implements source.Marker.
func (Language) Blocks(_ *source.Tree, path string, content []byte) []source.Block {
	code, dialect := codeOf(path, content)
	root, err := parse(dialect, content, code)
	if err != nil {
		return nil
	}
	return blocks.Plain(slices.DeleteFunc(blockGrammar.Find(root), func(b blocks.Found) bool { return !takesMark(b.Body) }))
}

func bodyStatements(n *node) ([]*node, bool) {
	switch {
	case n.Is("statement_block"):
		return n.Kids(), true
	case n.Is("switch_case", "switch_default"):
		return slices.DeleteFunc(n.Kids(), func(kid *node) bool { return kid.Field == "value" }), true
	case n.Field == "body" && n.Parent.Is("arrow_function", "for_statement", "for_in_statement", "while_statement", "do_statement", "with_statement"),
		n.Field == "consequence" && n.Parent.Is("if_statement"),
		n.Parent.Is("else_clause") && n.Named && !n.IsComment():
		return []*node{n}, true
	}
	return nil, false
}

func isDirective(statement *node) bool {
	return statement.Is("expression_statement") && statement.Kid(0).Is("string")
}

func isSuperCall(statement *node) bool {
	return statement.Is("expression_statement") && statement.Kid(0).Get("function").Is("super")
}

func isIdle(statement *node) bool {
	return isDirective(statement) || statement.Is("empty_statement", "function_declaration", "generator_function_declaration",
		"function_signature", "type_alias_declaration", "interface_declaration", "ambient_declaration")
}

func isHandler(body *node) bool {
	if body.Parent.Is("catch_clause") {
		return true
	}
	if !isFunction(body.Parent) {
		return false
	}
	callback := outermost(body.Parent)
	if !callback.Parent.Is("arguments") {
		return false
	}
	name, position := calleeName(callback.Parent.Parent), slices.Index(callback.Parent.Kids(), callback)
	return name == "catch" && position == 0 || name == "then" && position == 1
}

var (
	hoistedCall  = compile(`^(jest|vi|vitest)\.(mock|hoisted)$`)
	propertyPath = compile(`^[\w$]+(\??\.[\w$]+)+$`)
)

// takesMark is false in the factory of a mock, where Jest allows no outer name, and in a callback such as
// "user => user.name", whose text some libraries read for the name.
func takesMark(body *node) bool {
	if body.Parent.Parent.Is("arguments") && !isHandler(body) && propertyPath().MatchString(body.Text()) {
		return false
	}
	for call := body.Ancestor("call_expression"); call != nil; call = call.Ancestor("call_expression") {
		if callee := call.Get("function"); hoistedCall().MatchString(targetName(callee)) || calleeName(call) == "mock" && callee.Get("object").Is("call_expression") {
			return false
		}
	}
	return true
}

func codeSpan(n *node) source.Span {
	return source.Span{Start: n.Span.Start, End: lastToken(n).Span.End}
}

func (w *rewriter) addMarks(marks []source.Mark) {
	for id, block := range blockGrammar.Marked(w.root, marks, w.refused) {
		hit := fmt.Sprintf(`typeof %s=="function"&&%[1]s(%d)`, enter, id)
		switch first := block.First; {
		case first == nil:
			w.wrap(source.Span{Start: block.Body.Span.End - 1, End: block.Body.Span.End - 1}, ";"+hit+";", "")
		case first == block.Body && first.Parent.Is("arrow_function"):
			w.wrap(first.Span, "("+hit+",", ")")
		case first == block.Body:
			w.wrap(codeSpan(first), "{"+hit+";", "}")
		case isSuperCall(first): // some compilers want it first
			w.wrap(codeSpan(first), "", ";"+hit+";")
		default:
			w.wrap(first.Span, ";"+hit+";", "")
		}
	}
}
