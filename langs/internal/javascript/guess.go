package javascript

import (
	"slices"
	"strings"
)

// guessed is what the syntax of an expression says of its value.
type guessed struct {
	shape *shape // nil if it says nothing
	// present is set only when the value is surely neither null nor undefined: a test that it exists is then empty.
	present bool
}

const maxGuessDepth = 8

// resultKinds gives the kind of result of the built-in functions and methods that always have one.
var resultKinds = byWord(map[string]string{
	"string": "String toString toFixed toPrecision toLowerCase toUpperCase toLocaleString toLocaleDateString toISOString " +
		"trim trimStart trimEnd padStart padEnd replace replaceAll repeat join substring substr charAt normalize " +
		"stringify encodeURIComponent decodeURIComponent encodeURI decodeURI digest",
	"number":  "Number parseInt parseFloat round floor ceil trunc abs min max pow sqrt random indexOf findIndex getTime now localeCompare",
	"boolean": "Boolean includes startsWith endsWith some every has test isArray isInteger isFinite isNaN hasOwn",
	"list":    "map filter flat flatMap split sort toSorted reverse toReversed keys values entries",
	"record":  "fromEntries assign",
	"unknown": "reduce slice concat from freeze structuredClone all",
})

func (m *module) guess(function *node) guessed { return m.guessResult(function, 0) }

func (m *module) guessResult(function *node, depth int) guessed {
	body := function.Get("body")
	all := m.guessEither(depth, returned(function)...)
	all.present = all.present && (!body.Is("statement_block") || !fallsThrough(body))
	return all
}

func (m *module) guessEither(depth int, branches ...*node) guessed {
	all := guessed{present: true}
	for _, branch := range branches {
		one := m.guessValue(branch, depth+1)
		all.present = all.present && one.present
		if all.shape.kind() == "unknown" {
			all.shape = one.shape
		}
	}
	return all
}

func surely(kind string) guessed { return guessed{&shape{Kind: kind}, true} }

var literalKinds = byWord(map[string]string{
	"string":  "string template_string",
	"number":  "number update_expression",
	"boolean": "true false",
	"regexp":  "regex",
	"unknown": "this class new_expression jsx_element jsx_self_closing_element",
})

func (m *module) guessValue(n *node, depth int) guessed {
	n = settled(n)
	switch {
	case n == nil || depth > maxGuessDepth:
	case literalKinds[n.Type] != "":
		return surely(literalKinds[n.Type])
	case isFunction(n):
		return guessed{&shape{Kind: "function", Of: m.guessResult(n, depth).shape}, true}
	case n.Is("array"):
		return guessed{&shape{Kind: "list", Of: m.guessValue(n.Kid(0), depth+1).shape}, true}
	case n.Is("object"):
		return m.guessRecord(n, depth)
	case n.Is("ternary_expression"):
		return m.guessEither(depth, n.Get("consequence"), n.Get("alternative"))
	case n.Is("unary_expression", "binary_expression"):
		return m.guessOperation(n, depth)
	case n.Is("call_expression"):
		return m.guessCall(n, depth)
	case n.Is("member_expression") && n.Get("optional_chain") == nil && slices.Contains([]string{"length", "size"}, n.Get("property").Text()):
		return surely("number")
	case n.Is("identifier", "shorthand_property_identifier"):
		if values := assignedValues(n); len(values) > 0 {
			return m.guessEither(depth, values...)
		}
	}
	return guessed{}
}

func (m *module) guessRecord(object *node, depth int) guessed {
	record := surely("record")
	for _, field := range object.Kids() {
		name, value := keyName(field.Get("key")), field.Get("value")
		if field.Is("shorthand_property_identifier") {
			name, value = field.Text(), field
		}
		if value != nil {
			record.shape.Items = append(record.shape.Items, m.guessValue(value, depth+2).shape.named(name))
		}
	}
	return record
}

func (m *module) guessOperation(n *node, depth int) guessed {
	left, right := n.Get("left"), n.Get("right")
	switch operator(n) {
	case "void":
		return guessed{}
	case "typeof":
		return surely("string")
	case "!", "delete", "==", "===", "!=", "!==", "<", "<=", ">", ">=", "in", "instanceof":
		return surely("boolean")
	case "&&":
		return m.guessEither(depth, right, left)
	case "||", "??":
		return m.guessValue(right, depth+1)
	case "+":
		if m.guessValue(left, depth+1).shape.kind() == "string" || m.guessValue(right, depth+1).shape.kind() == "string" {
			return surely("string")
		}
	}
	return surely("number")
}

func (m *module) guessCall(call *node, depth int) guessed {
	callee, name := bare(call.Get("function")), calleeName(call)
	if local := m.values[name]; callee.Is("identifier") && local != nil {
		if local.Is("variable_declarator") {
			local = bare(local.Get("value"))
		}
		if isFunction(local) && !isGenerator(local) {
			return m.guessResult(local, depth+1)
		}
	}
	if callee.Text() == "Promise.resolve" {
		return m.guessValue(at(arguments(call), 0), depth+1)
	}
	if last := bare(at(arguments(call), 0)); name == "then" && isFunction(last) {
		return m.guessResult(last, depth+1)
	}
	if kind := resultKinds[name]; kind != "" && !strings.Contains(callee.Text(), "?.") && (!callee.Is("identifier") || m.isGlobal(name)) {
		return surely(kind)
	}
	return guessed{}
}

// assignedValues lists all that a variable is given, with nil for a declaration that gives it nothing.
// It is empty for a parameter, or a variable of another module.
func assignedValues(variable *node) []*node {
	name := variable.Text()
	for scope := variable.Parent; scope != nil; scope = scope.Parent {
		if isFunction(scope) && slices.ContainsFunc(parameters(scope), func(p *node) bool { return slices.Contains(boundNames(p), name) }) {
			return nil
		}
		if declaration := declarationIn(scope, name); declaration != nil {
			return valuesOf(declaration, scope)
		}
	}
	return nil
}

func declarationIn(scope *node, name string) *node {
	if !scope.Is("statement_block", "program") {
		return nil
	}
	for _, statement := range scope.Children {
		if statement.Is("export_statement") {
			statement = statement.Kid(-1)
		}
		if isFunction(statement) && statement.Get("name").Text() == name {
			return statement
		}
		if statement.Is("lexical_declaration", "variable_declaration") {
			for _, declarator := range statement.Children {
				if declarator.Get("name").Text() == name {
					return declarator
				}
			}
		}
	}
	return nil
}

func valuesOf(declaration, scope *node) []*node {
	if isFunction(declaration) {
		return []*node{declaration}
	}
	values, name := []*node{declaration.Get("value")}, declaration.Get("name").Text()
	if declaration.Parent.Child("const") == nil {
		scope.Walk(func(n *node) bool {
			if n.Is("assignment_expression") && n.Get("left").Text() == name {
				values = append(values, n.Get("right"))
			}
			return true
		})
	}
	return values
}
