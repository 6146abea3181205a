package rust

import (
	"fmt"
	"slices"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/blocks"
)

var blockGrammar = blocks.Grammar{
	IsFunction: func(n *node) bool {
		return n.Is("function_item") || n.Is("closure_expression", "async_block") && n.Ancestor("function_item") != nil
	},
	Body: statementsOf,
	IsIdle: func(n *node) bool {
		if n.Is("expression_statement") && lastSegment(n.Kid(0).Get("macro")) == "unreachable" {
			return true
		}
		return isItem(n) || n.Is("const_item", "static_item") || lastSegment(n.Get("macro")) == "unreachable" || isConditional(n)
	},
	Interrupts: func(n *node) bool {
		// A macro may hide a return, and a future may be dropped where it waits.
		return n.Is("return_expression", "break_expression", "continue_expression", "try_expression", "await_expression") ||
			n.Is("macro_invocation") && !slices.Contains(formatting, lastSegment(n.Get("macro"))) && lastSegment(n.Get("macro")) != "vec"
	},
	IsHandler: isHandler,
}

// Blocks implements source.Marker.
func (Language) Blocks(tree *source.Tree, path string, content []byte) []source.Block {
	module, err := moduleWith(tree, path, content)
	if err != nil {
		return nil
	}
	return blocks.Plain(blockGrammar.Find(module.body))
}

// statementsOf leaves out the bodies that run in the compiler, or that a build may not have.
func statementsOf(n *node) (statements []*node, isBody bool) {
	switch {
	case n.Is("block"):
		statements = n.Kids()
	case n.Field == "value" && n.Parent.Is("match_arm"), n.Field == "body" && n.Parent.Is("closure_expression"),
		n.Is("if_expression") && n.Parent.Is("else_clause"):
		statements = []*node{n}
	default:
		return nil, false
	}
	for outer := n; outer != nil && !outer.Is("function_item"); outer = outer.Parent {
		if isConstantContext(outer) || isConditional(outer) {
			return nil, false
		}
	}
	return statements, true
}

// isConditional reports whether a statement or an arm has a cfg. An arm holds its attributes.
func isConditional(n *node) bool {
	return n.Parent.Is("block", "match_block") && attribute(n, "cfg") != nil ||
		n.Is("match_arm") && slices.ContainsFunc(n.Kids(), func(kid *node) bool {
			return kid.Is("attribute_item") && kid.Child("attribute").Kid(0).Text() == "cfg"
		})
}

// isHandler finds the branch for an Err that does not hand the error on.
func isHandler(body *node) bool {
	variant := func(pattern *node) string { return lastSegment(pattern.Get("type")) }
	switch owner := body.Parent; {
	case owner.Is("match_arm") && variant(owner.Get("pattern").Kid(0)) == "Err":
	case body.Field == "consequence" && variant(owner.Get("condition").Get("pattern")) == "Err":
	case owner.Is("let_declaration") && body.Field == "alternative" && variant(owner.Get("pattern")) == "Ok":
	default:
		return false
	}
	return !body.Has(func(n *node) bool {
		return lastSegment(n.Get("function")) == "Err" || slices.Contains([]string{"bail", "panic"}, lastSegment(n.Get("macro")))
	})
}

// marks puts a hit before the first statement of each block.
func (w *rewrite) marks(marks []source.Mark, refused map[int]string) {
	for id, found := range blockGrammar.Marked(w.file.body, marks, refused) {
		function := found.Body.Ancestor("function_item")
		if reason := w.makeRunTime(function); reason != "" {
			refused[id] = reason
			continue
		}
		hit := fmt.Sprintf("let _ = %s; ", isOn(id))
		if !found.Body.Is("block") {
			w.wrap(function, found.Body.Span, "{ "+hit, " }")
			continue
		}
		// The span goes to the end of the body, so that the switches of the first statement nest inside it.
		span := source.Span{Start: found.Body.Child("{").Span.End, End: found.Body.Span.End - 1}
		if found.First != nil {
			span.Start = found.First.Span.Start
			if attributes := slices.DeleteFunc(slices.Clone(preamble(found.First)), (*node).IsComment); len(attributes) > 0 {
				span.Start = attributes[0].Span.Start
			}
		}
		w.wrap(function, span, hit, "")
	}
}
