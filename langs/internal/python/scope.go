package python

import (
	"maps"
	"slices"

	"gutcheck/langs/internal/syntax"
)

var (
	comprehensions = []string{"list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"}
	scopes         = append([]string{"function_definition", "lambda", "class_definition"}, comprehensions...)
)

func isScope(n *syntax.Node) bool { return n.Named && n.Is(scopes...) }

// bindings maps the names that a module, function, class or comprehension binds to a node that does so.
func bindings(scope *syntax.Node) map[string]*syntax.Node {
	found := map[string]*syntax.Node{}
	for _, name := range parameterNames(scope) {
		found[name] = scope
	}
	bind := func(target, by *syntax.Node) {
		target.Walk(func(n *syntax.Node) bool {
			if n.Is("identifier") {
				found[n.Text()] = by
			}
			return !n.Is("attribute", "subscript")
		})
	}
	isComprehension := scope.Is(comprehensions...)
	scope.Walk(func(n *syntax.Node) bool {
		switch {
		case n == scope:
			return true
		case n.Is("for_in_clause") && n.Parent == scope, n.Is("assignment", "augmented_assignment", "for_statement"):
			bind(n.Get("left"), n)
		case n.Is("named_expression") && !isComprehension, n.Is("function_definition", "class_definition"):
			bind(n.Get("name"), n)
		case n.Is("as_pattern", "splat_pattern", "delete_statement"), n.Is("except_clause", "except_group_clause") && n.Child("as") != nil:
			bind(boundPart(n), n)
		case n.Is("dotted_name") && len(n.Kids()) == 1 && n.Parent.Is("case_pattern", "keyword_pattern", "union_pattern"):
			bind(n, n)
		case n.Is("type_alias_statement"):
			bind(n.Kid(0), n)
		case n.Is("import_statement", "import_from_statement"):
			for _, each := range n.Kids() {
				if each.Field == "name" {
					found[importedName(each)] = each
				}
			}
		}
		return !isScope(n) || n.Is(comprehensions...)
	})
	for _, name := range outerDeclarations(scope) {
		delete(found, name[1])
	}
	return found
}

func boundPart(n *syntax.Node) *syntax.Node {
	if n.Kid(-1).Is("block") {
		return n.Kid(-2)
	}
	return n.Kid(-1)
}

func importedName(clause *syntax.Node) string {
	if alias := clause.Get("alias"); alias != nil {
		return alias.Text()
	}
	return clause.Kid(0).Text()
}

// outerDeclarations lists a function's global and nonlocal names, each after its kind.
func outerDeclarations(function *syntax.Node) [][2]string {
	var found [][2]string
	for _, statement := range ownNodes(function, "global_statement", "nonlocal_statement") {
		for _, name := range statement.Kids() {
			found = append(found, [2]string{statement.Type, name.Text()})
		}
	}
	return found
}

// bindingsAround joins the bindings of the module and the functions that hold a node.
func bindingsAround(n *syntax.Node) map[string]*syntax.Node {
	if n = n.Ancestor("module", "function_definition", "lambda"); n == nil {
		return map[string]*syntax.Node{}
	}
	found := bindingsAround(n)
	maps.Copy(found, bindings(n))
	return found
}

// freeNames lists the variables that code in a scope takes from around it.
func freeNames(scope *syntax.Node) []string {
	var used []string
	var visit func(n *syntax.Node) bool
	visit = func(n *syntax.Node) bool {
		switch {
		case n.Is("import_statement", "import_from_statement"):
			return false
		case n.Is("identifier") && n.Field != "attribute" && (n.Field != "name" || n.Parent.Is("named_expression")) && !n.Parent.Is("parameters", "lambda_parameters"):
			used = append(used, n.Text())
		case isScope(n) && n != scope:
			used = append(used, freeNames(n)...)
			if !n.Is(comprehensions...) { // what stands before the body is read out here
				for _, kid := range n.Kids() {
					if kid.Field != "body" {
						kid.Walk(func(part *syntax.Node) bool { return !isTypedName(part) && visit(part) })
					}
				}
			}
			n.Child("for_in_clause").Get("right").Walk(visit)
			return false
		}
		return true
	}
	if body := scope.Get("body"); body != nil && !scope.Is(comprehensions...) {
		body.Walk(visit)
	} else {
		scope.Walk(visit)
	}
	own := bindings(scope)
	// A class's names are not seen by its methods, and may be read from outside before they are set.
	used = slices.DeleteFunc(used, func(name string) bool { return own[name] != nil && !scope.Is("class_definition") })
	slices.Sort(used)
	return slices.Compact(used)
}

// isTypedName holds for the name of a parameter that has a type or stars.
func isTypedName(n *syntax.Node) bool {
	return n.Is("identifier") && n.Parent.Is("typed_parameter") || n.Is("list_splat_pattern", "dictionary_splat_pattern")
}
