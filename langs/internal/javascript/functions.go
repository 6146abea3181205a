package javascript

import (
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// function is a function that gets a verdict of its own.
type function struct {
	node            *node
	name, qualified string
	calledAs        []string
	isRegistered    bool
	unlisted        int
}

// functions lists the named functions and the handlers at any depth, and the anonymous ones that no other function holds.
func (m *module) functions() []function {
	var found []function
	tests, unlisted := m.inSourceTests(), map[string]int{}
	var visit func(n *node, outer string, isNested bool)
	visit = func(n *node, outer string, isNested bool) {
		switch {
		case n == tests:
			return
		case isFunction(n) && n.Get("body") != nil:
			f, ok := m.name(n, outer, isNested)
			if f.unlisted = unlisted[f.qualified]; ok && onlyDeclares(n) {
				unlisted[f.qualified]++
			} else if ok {
				found = append(found, f)
			}
			if ok && !f.isRegistered {
				outer, isNested = f.qualified, true
			}
		case isClass(n), n.Is("object", "internal_module"):
			outer = qualify(outer, holderName(n))
		}
		for _, child := range n.Children {
			visit(child, outer, isNested)
		}
	}
	visit(m.root, "", false)
	return found
}

func qualify(outer, name string) string {
	if outer == "" || name == "" {
		return outer + name
	}
	return outer + "." + name
}

const defaultName = "default"

func defaultExport(path string) string { return defaultName + "@" + path }

func (m *module) name(n *node, outer string, isNested bool) (function, bool) {
	own := keyName(n.Get("name"))
	bound := bindingName(wrapped(n, isNested))
	f := function{node: n, name: own}
	if bound == defaultName {
		f.calledAs = []string{defaultExport(m.path)}
	}
	if bound != "" && (bound != defaultName || own == "") {
		f.name, own = bound[strings.LastIndexByte(bound, '.')+1:], bound
		if inner := n.Get("name").Text(); inner != "" && inner != f.name {
			f.calledAs = append(f.calledAs, inner)
		}
	}
	if isConstructor(n) {
		f.calledAs = m.classNames(n.Parent.Parent)
	}
	if own == "" {
		if f.isRegistered = isNested; isNested {
			own = handlerName(n)
		} else {
			own = callbackName(n)
		}
		f.name = own
	}
	f.qualified = qualify(outer, own)
	return f, own != ""
}

func isConstructor(n *node) bool {
	return n.Parent.Is("class_body") && n.Child("static") == nil && unquote(n.Get("name")) == "constructor"
}

func (m *module) classNames(class *node) []string {
	var names []string
	for _, name := range []string{class.Get("name").Text(), bindingName(class)} {
		if name == defaultName {
			name = defaultExport(m.path)
		} else {
			name = name[strings.LastIndexByte(name, '.')+1:]
		}
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func keyName(key *node) string {
	if key.Is("computed_property_name") && isString(key.Kid(0)) {
		key = key.Kid(0)
	}
	return unquote(key)
}

func holderName(n *node) string {
	if name := n.Get("name"); name != nil {
		return name.Text()
	}
	if name := bindingName(n); name != defaultName {
		return name
	}
	return ""
}

var targetPrefixes = compile(`^(module\.)?exports\.|^this\.|\bprototype\.|\.prototype$`)

// bindingName returns the name that an expression is given, with the object that it is assigned into: "Router.find".
func bindingName(n *node) string {
	n = outermost(n)
	parent := n.Parent
	switch {
	case parent.Is("export_statement") && parent.Child("default", "=") != nil:
		return defaultName
	case parent.Is("variable_declarator") && parent.Get("name").Is("identifier"):
		return parent.Get("name").Text()
	case parent.Is("pair") && n.Field == "value":
		return keyName(parent.Get("key"))
	case isField(parent) && n.Field == "value":
		return keyName(parent.Get("name")) + keyName(parent.Get("property"))
	case parent.Is("assignment_expression", "augmented_assignment_expression") && n.Field == "right":
		target := targetName(parent.Get("left"))
		if target == "module.exports" || target == "exports" {
			return defaultName
		}
		return targetPrefixes().ReplaceAllString(target, "")
	}
	return ""
}

func targetName(target *node) string {
	switch target = bare(target); {
	case target.Is("identifier", "this"):
		return target.Text()
	case target.Is("member_expression"):
		return qualify(targetName(target.Get("object")), target.Get("property").Text())
	case target.Is("subscript_expression") && isString(target.Get("index")):
		return qualify(targetName(target.Get("object")), unquote(target.Get("index")))
	case target.Is("subscript_expression"):
		return qualify(targetName(target.Get("object")), "["+strings.ReplaceAll(target.Get("index").Text(), ".", " ")+"]")
	}
	return ""
}

var knownWrapper = compile(`^(memo|forwardRef|useCallback|observer|memoize\w*|debounce|throttle|once|curry|cache|promisify)$`)

// wrapped returns the calls around a function that stand for it: memo(forwardRef(f)). At the top level, any
// plain function is taken for a wrapper; a method, as in items.map(f), is not.
func wrapped(n *node, isNested bool) *node {
	for {
		list := outermost(n).Parent
		if !list.Is("arguments") || !list.Parent.Is("call_expression") {
			return n
		}
		call := list.Parent
		isOnlyFunction := !slices.ContainsFunc(list.Kids(), func(other *node) bool { return bare(other) != n && isFunction(bare(other)) })
		isPlain := !isNested && !bare(call.Get("function")).Is("member_expression")
		if !isOnlyFunction || (!isPlain && !knownWrapper().MatchString(calleeName(call))) {
			return n
		}
		n = call
	}
}

// callbackName names an anonymous function after the call that takes it: app.get('/users').
func callbackName(n *node) string {
	list := outermost(n).Parent
	if !list.Is("arguments") {
		return "(anonymous)"
	}
	callee := list.Parent.Kid(0)
	name := targetName(callee)
	if name == "" {
		return "(anonymous)"
	}
	if label := list.Kid(0); isString(label) {
		return name + "('" + unquote(label) + "')"
	}
	return name + "()"
}

func (m *module) describe(f function) source.Function {
	n := f.node
	result := m.resultOf(n)
	described := source.Function{
		Name: f.name, Qualified: f.qualified, CalledAs: f.calledAs, Registered: f.isRegistered, Unlisted: f.unlisted,
		Line: n.Line, EndLine: n.EndLine, Span: n.Span,
		Digest:  digest(slices.Concat(decoratorsBefore(n), n.Children)...),
		Returns: result.returns, MayBeAbsent: result.mayBeAbsent, Untyped: result.untyped, Delegates: result.untyped && delegates(n),
		Values: m.valuesFor(n, result), TakesIdentity: takesIdentity(n, result), Complexity: m.complexity(n),
	}
	if name := n.Get("name"); name != nil {
		described.Line = name.Line // below any decorators
	}
	if hasDoubtfulBounds(n) {
		described.Doubt = "its syntax could not be read"
	}
	return described
}

// decoratorsBefore returns a method's decorators where the grammar makes them its siblings.
func decoratorsBefore(n *node) []*node {
	if !n.Parent.Is("class_body") {
		return nil
	}
	members := n.Parent.Kids()
	end := slices.Index(members, n)
	start := end
	for start > 0 && members[start-1].Is("decorator") {
		start--
	}
	return members[start:end]
}

// hasDoubtfulBounds reports whether a syntax error may have moved the end of the body, or hidden one of its returns.
func hasDoubtfulBounds(function *node) bool {
	body := function.Get("body")
	doubtful := body.Damaged && !body.Is("statement_block")
	body.Walk(func(n *node) bool {
		if n.Missing && n.Is("}", ")", "]") || n.Is("ERROR") && (strings.ContainsAny(n.Text(), "{}`") || strings.Contains(n.Text(), "return")) {
			doubtful = true
		}
		if n.Damaged && n.Is("return_statement") {
			doubtful = true
		}
		return n.Damaged
	})
	return doubtful
}

func (m *module) complexity(function *node) int {
	count := 1
	function.Walk(func(n *node) bool {
		if n != function && isFunction(n) {
			_, isOwn := m.name(n, "", true)
			return !isOwn
		}
		switch n.Type {
		case "if_statement", "for_statement", "for_in_statement", "while_statement", "do_statement", "switch_case",
			"catch_clause", "ternary_expression", "&&", "||", "??", "&&=", "||=", "??=":
			count++
		}
		return true
	})
	return count
}
