package javascript

import (
	"slices"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
)

// helperSet holds the named functions of a test file that stand outside its tests.
type helperSet struct {
	*module
	// byName has nil for a name with several definitions, which is then out of sight.
	byName map[string]*node
	isOne  map[*node]bool
}

func (m *module) findHelpers(root *node) *helperSet {
	h := &helperSet{m, map[string]*node{}, map[*node]bool{}}
	root.Walk(func(n *node) bool {
		if d, ok := m.definitionOf(n); ok && !d.isSuite {
			return false
		}
		function := n
		if n.Is("variable_declarator") {
			function = macroBody(bare(n.Get("value")))
		} else if !n.Is("function_declaration", "generator_function_declaration") {
			return true
		}
		if isFunction(function) {
			name := n.Get("name").Text()
			if _, isTaken := h.byName[name]; isTaken {
				h.byName[name] = nil
			} else {
				h.byName[name] = function
			}
			h.isOne[function] = true
		}
		return true
	})
	return h
}

// macroBody returns the function of an AVA macro, or else the node itself.
func macroBody(n *node) *node {
	if !n.Is("call_expression") || calleeName(n) != "macro" {
		return n
	}
	macro := at(arguments(n), 0)
	for _, member := range macro.Kids() {
		if macro.Is("object") && keyName(member.Get("name")) == "exec" {
			return member
		}
		if keyName(member.Get("key")) == "exec" {
			return member.Get("value")
		}
	}
	return macro
}

func (h *helperSet) lowered() map[string]*steps.Node {
	lowered := map[string]*steps.Node{}
	for name, function := range h.byName {
		if function != nil {
			lowered[name] = (&lowerer{module: h.module, helpers: h}).function(function)
		}
	}
	return lowered
}

var (
	assertingCallee = compile(`(?i)^(assert|expect)$|(^|\.)(assert|should|verify\w*|expect)(\.|$)|^t\.(is|not|true|false|truthy|falsy|deepEqual|like|throws\w*|regex|fail)$`)
	mayAssert       = compile(`(?i)assert|expect|should|\bthrow\b|\bt\.\w+\(|\bfail\b|verify`)
)

// asserts reports whether a call that stands outside any test may be an assertion on behalf of the tests around it.
func (h *helperSet) asserts(call *node) bool {
	c := h.canonical(call)
	if helper := h.byName[c[0].name]; helper != nil {
		return enclosingHook(call) != "" && mayAssert().MatchString(helper.Text())
	}
	isSetUp := c.String() == "expect.extend" || c.last().name == "should" || c.String() == "expect.addSnapshotSerializer"
	return !isSetUp && enclosingFunction(call) != nil && assertingCallee().MatchString(c.String()) ||
		enclosingHook(call) == "after" && h.isUnseenHelper(c[0].name)
}

var hookName = compile(`(?:^|\.)(before|after)(?:Each|All)?(?:\.always)?$`)

// enclosingHook returns "before" or "after" for a node in such a hook.
func enclosingHook(n *node) string {
	for call := n.Ancestor("call_expression"); call != nil; call = call.Ancestor("call_expression") {
		if match := hookName().FindStringSubmatch(targetName(call.Get("function"))); match != nil {
			return match[1]
		}
	}
	return ""
}

type assertingKey struct{ path string }

// isUnseenHelper reports whether a name is test code that may assert, and whose body is not in sight.
func (h *helperSet) isUnseenHelper(name string) bool {
	if function, isDefined := h.byName[name]; isDefined {
		return function == nil
	}
	from, isImported := h.imports[name]
	if !isImported {
		return false
	}
	target, _ := resolve(h.tree, h.path, from.specifier)
	return target != "" && (Language{}).Role(target) != source.Production && source.Cached(h.tree, assertingKey{target}, func() bool {
		content := h.tree.Read(target)
		return mayAssert().Match(content) || reexport().Match(content)
	})
}

var reexport = compile(`export\s*(\*|\{[^}]*\})\s*from`)

// origin says where an imported name comes from.
func (h *helperSet) origin(name string) (isProduction, isThirdParty bool) {
	from, isImported := h.imports[name]
	if !isImported {
		return false, false
	}
	target, isKnown := resolve(h.tree, h.path, from.specifier)
	isTooling := isBuiltinModule(from.specifier) || slices.Contains(testLibraries, from.specifier)
	return target != "" && (Language{}).Role(target) == source.Production, target == "" && isKnown && !isTooling
}
