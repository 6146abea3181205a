package javascript

import "slices"

// declarations maps the names that a node declares for the code inside it to what declares them.
func declarations(scope *node) map[string]*node {
	found := map[string]*node{}
	bind := func(pattern, by *node) {
		for _, name := range boundNames(pattern) {
			found[name] = by
		}
	}
	switch {
	case isFunction(scope):
		for _, pattern := range parameters(scope) {
			bind(pattern, scope)
		}
		if scope.Is("function_expression", "generator_function") {
			bind(scope.Get("name"), scope)
		}
	case scope.Is("class"):
		found[scope.Get("name").Text()] = scope
	case scope.Is("catch_clause"):
		bind(scope.Get("parameter"), scope)
	case scope.Is("for_in_statement") && scope.Child("const", "let", "var") != nil:
		bind(scope.Get("left"), scope)
	case scope.Is("program", "statement_block", "for_statement"):
		declareAll(found, scope.Kids())
	case scope.Is("switch_body"):
		for _, clause := range scope.Kids() {
			declareAll(found, clause.Kids())
		}
	}
	if isFunction(scope) || scope.Is("program") {
		scope.Walk(func(n *node) bool {
			if n.Is("variable_declaration") {
				declareAll(found, []*node{n})
			} else if n.Is("for_in_statement") && n.Child("var") != nil {
				bind(n.Get("left"), n)
			}
			return n == scope || !isFunction(n)
		})
	}
	return found
}

func declareAll(found map[string]*node, statements []*node) {
	for _, statement := range statements {
		switch {
		case statement.Is("export_statement"), statement.Is("expression_statement") && statement.Kid(0).Is("internal_module"):
			declareAll(found, statement.Kids())
		case statement.Is("lexical_declaration", "variable_declaration"):
			for _, declarator := range statement.Kids() {
				for _, name := range boundNames(declarator.Get("name")) {
					found[name] = declarator
				}
			}
		case statement.Is("import_statement"):
			statement.Walk(func(n *node) bool {
				if n.Is("identifier") && (n.Field != "name" || n.Parent.Get("alias") == nil) {
					found[n.Text()] = statement
				}
				return n.Child("type") == nil
			})
		case statement.Is("function_declaration", "generator_function_declaration", "class_declaration",
			"abstract_class_declaration", "enum_declaration", "internal_module"):
			found[statement.Get("name").Text()] = statement
		}
	}
}

// declarationsAround does the same for all the scopes that hold a node.
func declarationsAround(n *node) map[string]*node {
	found := map[string]*node{}
	for scope := n.Parent; scope != nil; scope = scope.Parent {
		for name, by := range declarations(scope) {
			if found[name] == nil {
				found[name] = by
			}
		}
		for _, member := range scope.Kids() {
			if name := member.Child("private_property_identifier"); scope.Is("class_body") && name != nil {
				found[name.Text()] = member
			}
		}
	}
	return found
}

// freeNames lists the variables and private names that a function takes from around it. JSX may take React.
func freeNames(function *node) []string {
	var free []string
	var visit func(n *node, scopes []map[string]*node)
	visit = func(n *node, scopes []map[string]*node) {
		name := ""
		switch {
		case n.Is("type_annotation", "type_arguments", "type_parameters", "decorator"), n.Parent == function && n.Field == "name":
			return
		case n.Is("jsx_opening_element", "jsx_self_closing_element"):
			name = "React"
		case n.Is("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern", "private_property_identifier"):
			name = n.Text()
		}
		if name != "" && !slices.Contains(free, name) && !slices.ContainsFunc(scopes, func(s map[string]*node) bool { return s[name] != nil }) {
			free = append(free, name)
		}
		if own := declarations(n); len(own) > 0 {
			scopes = append(slices.Clip(scopes), own)
		}
		for _, child := range n.Children {
			visit(child, scopes)
		}
	}
	visit(function, nil)
	return free
}
