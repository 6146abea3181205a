package rust

import (
	"path"
	"regexp"
	"slices"

	"gutcheck/internal/cargotoml"
	"gutcheck/internal/source"
)

// makeRunTime prepares a function for code that needs the run-time, or says why that would run in the compiler.
// A const fn that no constant depends on simply loses its const, along with the const fns that call it.
func (w *rewrite) makeRunTime(function *node) (refusal string) {
	if owner := cargotoml.Owner(w.file.tree, w.file.file); owner != nil && owner.Lib.ProcMacro {
		return "it runs in the compiler, as part of a procedural macro"
	}
	chain := []*node{function}
	for i := 0; i < len(chain) && hasModifier(function, "const"); i++ {
		for _, call := range constantCalls(w.file.tree)[chain[i].Get("name").Text()] {
			if !call.mayMean(chain[i]) {
				continue
			}
			caller := w.functions[call.context.Span.Start]
			if call.file != w.file.file || caller == nil {
				return "it is a const fn that constants may be computed with"
			}
			if !slices.Contains(chain, caller) {
				chain = append(chain, caller)
			}
		}
	}
	for _, next := range chain {
		if keyword := next.Child("function_modifiers").Child("const"); keyword != nil && !slices.Contains(w.touched, next) {
			w.edits.Replace(keyword.Span, "")
		}
		w.touch(next)
	}
	return ""
}

// constantCall is a call that may run at compile time.
type constantCall struct {
	file    string
	context *node // the constant or const fn that holds it
	// qualifier is what stands before its "::": "self" for a bare name, "." for a method, and "" if unknown.
	qualifier string
}

func (c constantCall) mayMean(function *node) bool {
	owner := lastSegment(ownerOf(function).Get("type"))
	if owner == "" {
		return c.qualifier != "." && !isConstructor(c.qualifier)
	}
	return c.qualifier == "" || c.qualifier == "." || c.qualifier == owner
}

type constantCallsKey struct{}

var mayBeConstant = regexp.MustCompile(`\b(const|static|enum|const_\w+)\b|;[^\]\n]*\(`)

// constantCalls returns the repository's compile-time calls, by the name that is called.
func constantCalls(tree *source.Tree) map[string][]constantCall {
	return source.Cached(tree, constantCallsKey{}, func() map[string][]constantCall {
		calls := map[string][]constantCall{}
		for _, file := range tree.Paths {
			if path.Ext(file) != ".rs" || !mayBeConstant.Match(tree.Read(file)) {
				continue
			}
			parseFile(tree, file).root.Walk(func(n *node) bool {
				if isConstantContext(n) {
					addCalls(file, n, calls)
				}
				return true
			})
		}
		return calls
	})
}

func isConstantContext(n *node) bool {
	return n.Is("const_item", "static_item", "const_block", "enum_variant") || n.Field == "length" ||
		n.Is("block") && n.Parent.Is("type_arguments") || n.Is("function_item") && hasModifier(n, "const") ||
		n.Is("token_tree") && (n.Child("const") != nil || isConstAssertion(lastSegment(n.Parent.Get("macro"))))
}

var isConstAssertion = regexp.MustCompile(`^const_`).MatchString

func addCalls(file string, context *node, calls map[string][]constantCall) {
	add := func(name, qualifier string) {
		calls[name] = append(calls[name], constantCall{file, context, qualifier})
	}
	context.Walk(func(n *node) bool {
		callee := n.Get("function")
		switch path := append([]string{"self"}, segments(callee)...); {
		case n.Is("identifier") && n.Parent.Is("token_tree"):
			add(n.Text(), "")
		case callee.Is("field_expression"):
			add(callee.Get("field").Text(), ".")
		case len(path) > 1 && path[len(path)-2] == "Self":
			add(path[len(path)-1], lastSegment(n.Ancestor("impl_item").Get("type")))
		case len(path) > 1:
			add(path[len(path)-1], path[len(path)-2])
		}
		return !n.Is("closure_expression")
	})
}
