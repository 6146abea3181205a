package rust

import (
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/convention"
	"gutcheck/langs/internal/syntax"
)

// Parse implements source.Language.
func (l Language) Parse(tree *source.Tree, path string, content []byte) (*source.File, error) {
	module, err := moduleWith(tree, path, content)
	if err != nil {
		return nil, err
	}
	file := &source.File{Path: path, Role: l.Role(path), Comments: syntax.Comments(module.body), Damaged: module.body.Damaged}
	switch {
	case convention.HasGeneratedHeader(file.Comments, module.body.FirstCodeLine()):
		file.Role = source.Ignored
	case file.Role == source.Production && onlyInTests(module.conditions()):
		file.Role = source.TestCode
	}
	var tests, helpers []*node
	for _, function := range functionsIn(module.body) {
		switch {
		case isTest(function):
			tests = append(tests, function)
		case file.Role == source.TestCode || isTestCode(function):
			helpers = append(helpers, function)
		case file.Role == source.Production:
			file.Functions = append(file.Functions, describe(module, function))
		}
	}
	if file.Role == source.Production {
		file.Functions = append(file.Functions, hiddenFunctions(module.body)...)
		slices.SortStableFunc(file.Functions, func(a, b source.Function) int { return a.Span.Start - b.Span.Start })
	}
	file.Tests, file.Helpers = readTests(module, tests, helpers)
	return file, nil
}

func functionsIn(root *node) []*node {
	return slices.DeleteFunc(root.Own([]string{"function_item"}, "token_tree"), func(n *node) bool { return n.Get("body") == nil })
}

func isTestCode(n *node) bool {
	for outer := n.Ancestor("function_item"); outer != nil; outer = outer.Ancestor("function_item") {
		if isTest(outer) {
			return true
		}
	}
	return onlyInTests(conditions(n)) || attribute(n, "bench") != nil
}

func describe(file *module, n *node) source.Function {
	s := signatureOf(file, n)
	function := source.Function{
		Name: s.name, Qualified: qualified(n), Line: n.Line, EndLine: n.EndLine, Span: n.Span, Digest: digest(n),
		Returns: s.returns(), MayBeAbsent: s.mayBeAbsent(), Values: s.values(), TakesIdentity: s.identity().ok(),
		Complexity: complexity(n), Unbuilt: unbuilt(file, n),
	}
	if !hasSureBounds(n) {
		function.Doubt = "its syntax could not be read"
	}
	return function
}

// hasSureBounds allows syntax errors only inside a body that they leave with its own braces.
func hasSureBounds(function *node) bool {
	body := function.Get("body")
	for _, part := range function.Children {
		if part != body && part.Damaged {
			return false
		}
	}
	depth := 0
	body.Walk(func(n *node) bool {
		if n.Is("{") && !n.Missing {
			depth++
		} else if n.Is("}") && !n.Missing {
			depth--
		}
		return true
	})
	return depth == 0
}

// qualified names a function within its file: "shapes::Circle::area", or "<Circle as Display>::fmt".
func qualified(n *node) string {
	var names []string
	for ; n != nil; n = n.Ancestor("function_item", "impl_item", "trait_item", "mod_item") {
		name := n.Get("name").Text()
		if n.Is("impl_item") {
			name = implName(n)
		}
		names = slices.Insert(names, 0, name)
	}
	return strings.Join(names, "::")
}

func implName(impl *node) string {
	name := lastSegment(impl.Get("type"))
	if name == "" || impl.Get("type_parameters") == nil {
		name = oneLine(impl.Get("type"))
	}
	if trait := impl.Get("trait"); trait != nil {
		return "<" + name + " as " + lastSegment(trait) + oneLine(trait.Get("type_arguments")) + ">"
	}
	return name
}

// hiddenFunctions lists the functions that stand in a macro or in unreadable code, so that none is dropped silently.
func hiddenFunctions(root *node) []source.Function {
	var functions []source.Function
	root.Walk(func(n *node) bool {
		if n.Is("function_item") || n.Is("mod_item", "macro_definition", "macro_invocation") && isTestCode(n) ||
			n.Is("token_tree") && strings.Contains(n.Text(), "#[test]") {
			return false
		}
		doubt := "it is written inside a macro"
		if n.Is("ERROR") {
			doubt = "its syntax could not be read"
		}
		for i := 0; n.Is("token_tree", "token_repetition", "ERROR") && i+1 < len(n.Children); i++ {
			if n.Children[i].Text() == "fn" && n.Children[i+1].Is("identifier", "metavariable") {
				functions = append(functions, hiddenFunction(n.Children[i:], doubt)...)
			}
		}
		return true
	})
	return functions
}

func hiddenFunction(tokens []*node, doubt string) []source.Function {
	end := slices.IndexFunc(tokens, func(n *node) bool { return n.Is(";") || strings.HasPrefix(n.Text(), "{") })
	if end < 0 || tokens[end].Is(";") {
		return nil
	}
	if tokens[end].Is("{") {
		end = len(tokens) - 1
	}
	name, last := tokens[1].Text(), tokens[end]
	macro := tokens[0].Ancestor("macro_definition", "macro_invocation")
	return []source.Function{{
		Name: name, Qualified: strings.TrimPrefix(lastSegment(macro.Kid(0))+"!::"+name, "!::"), Line: tokens[0].Line, EndLine: last.EndLine,
		Span: source.Span{Start: tokens[0].Span.Start, End: last.Span.End}, Digest: digest(tokens[:end+1]...), Complexity: 1, Doubt: doubt,
	}}
}

// complexity counts a match as one branch for each arm but the last.
func complexity(function *node) int {
	count := 1
	function.Get("body").Walk(func(n *node) bool {
		switch {
		case n.Is("if_expression", "while_expression", "for_expression", "try_expression"),
			n.Is("&&", "||") && n.Parent.Is("binary_expression", "let_chain"),
			n.Is("let_declaration") && n.Get("alternative") != nil,
			n.Is("match_pattern") && n.Get("condition") != nil,
			n.Is("match_arm") && n != n.Parent.Kid(-1):
			count++
		}
		return !n.Is("function_item")
	})
	return count
}
