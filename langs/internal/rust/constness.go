package rust

import (
	"bytes"
	"path"
	"regexp"
	"slices"

	"gutcheck/internal/cargotoml"
	"gutcheck/internal/source"
)

// runsAtCompileTime says why a function's guard would run in the compiler, if it would.
// A const fn that only run-time code calls simply loses its const.
func (w *rewrite) runsAtCompileTime(function *node) string {
	if owner := cargotoml.Owner(w.file.tree, w.file.file); owner != nil && owner.Lib.ProcMacro {
		return "it runs in the compiler, as part of a procedural macro"
	}
	if !hasModifier(function, "const") {
		return ""
	}
	owner := lastSegment(ownerOf(function).Get("type"))
	for _, caller := range constantCalls(w.file.tree)[function.Get("name").Text()] {
		if caller == "" || caller == owner || owner == "" && !isConstructor(caller) {
			return "it is a const fn that constants are computed with"
		}
	}
	return ""
}

type constantCallsKey struct{}

var mayBeConstant = regexp.MustCompile(`\b(const|static|enum)\b|;[^\]\n]*\(`)

// constantCalls returns, for each name that is called at compile time, what stood before its "::". That is "" for
// a method call, which may be of any type.
func constantCalls(tree *source.Tree) map[string][]string {
	return source.Cached(tree, constantCallsKey{}, func() map[string][]string {
		calls := map[string][]string{}
		for _, file := range tree.Paths {
			if path.Ext(file) != ".rs" {
				continue
			}
			if content := tree.Read(file); !bytes.Contains(content, []byte("(")) || !mayBeConstant.Match(content) {
				continue
			}
			parseFile(tree, file).root.Walk(func(n *node) bool {
				if isConstantContext(n) {
					addCalls(n, calls)
					return false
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

func addCalls(context *node, calls map[string][]string) {
	context.Walk(func(n *node) bool {
		callee := n.Get("function")
		switch path := segments(callee); {
		case n.Is("identifier") && n.Parent.Is("token_tree"):
			calls[n.Text()] = append(calls[n.Text()], "")
		case callee.Is("field_expression"):
			calls[callee.Get("field").Text()] = append(calls[callee.Get("field").Text()], "")
		case len(path) > 0:
			name, before := path[len(path)-1], slices.Concat([]string{"self"}, path)[len(path)-1]
			if before == "Self" {
				before = lastSegment(n.Ancestor("impl_item").Get("type"))
			}
			calls[name] = append(calls[name], before)
		}
		return !n.Is("closure_expression")
	})
}
