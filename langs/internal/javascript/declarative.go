package javascript

import (
	"slices"
	"strings"
)

// onlyDeclares reports whether a function has no behaviour of its own to test.
func onlyDeclares(function *node) bool {
	if isConstructor(function) {
		return onlyDeclaresFields(function)
	}
	return onlyImports(function) || isPlaceholder(function) || function.Ancestor("decorator") != nil && (namesType(function) || namesInverseSide(function))
}

// isPlaceholder is true of "let stop = () => {}", which holds the place of a function that is assigned later.
func isPlaceholder(function *node) bool {
	declarator := outermost(function).Parent
	return declarator.Is("variable_declarator") && declarator.Parent.Child("let") != nil &&
		function.Get("body").Is("statement_block") && len(statementsOf(function)) == 0
}

// onlyImports is true of the function in lazy(() => import('./Page.vue')), and in a table of routes.
func onlyImports(function *node) bool {
	call := onlyResult(function)
	return call.Get("function").Is("import") && isString(at(arguments(call), 0)) && outermost(function).Parent.Is("arguments", "pair")
}

// onlyDeclaresFields is true of "constructor(private store: Store) {}", also if it hands its parameters to super.
func onlyDeclaresFields(constructor *node) bool {
	computes := func(n *node) bool {
		return n.Has(func(n *node) bool { return n.Named && !n.IsComment() && !plainParts[n.Type] })
	}
	return !constructor.Damaged && len(statementsOf(constructor)) == 0 &&
		!slices.ContainsFunc(constructor.Get("body").Kids(), func(statement *node) bool {
			return !statement.Is("empty_statement") && (!isSuperCall(statement) || slices.ContainsFunc(arguments(statement.Kid(0)), computes))
		}) &&
		!slices.ContainsFunc(parametersWithDefaults(constructor), func(p parameter) bool { return p.fallback != nil && p.fallback.Has(isFunction) })
}

var plainParts = map[string]bool{"identifier": true, "spread_element": true, "member_expression": true, "property_identifier": true}

var typeName = compile(`^([\w$]+\.)*[A-Z][A-Za-z\d]*$`)

// namesType is true of "() => User" and "type => [User]".
func namesType(function *node) bool {
	if !isFunction(function) {
		return false
	}
	named := onlyResult(function)
	for named.Is("array") && len(named.Kids()) == 1 {
		named = bare(named.Kid(0))
	}
	root, _, _ := strings.Cut(named.Text(), ".")
	return typeName().MatchString(named.Text()) && !slices.Contains(parameterNames(function), root)
}

// namesInverseSide is true of the second function in @OneToMany(() => Post, (post) => post.author).
func namesInverseSide(function *node) bool {
	list := outermost(function).Parent
	return list.Is("arguments") && list.Kid(1) == outermost(function) && namesType(bare(list.Kid(0))) &&
		propertyPath().MatchString(onlyResult(function).Text())
}
