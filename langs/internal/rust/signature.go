package rust

import (
	"cmp"
	"slices"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// signature is a function with its types resolved.
type signature struct {
	function   *node
	name       string
	scope      *scope
	parameters []parameter
	returned   written // has no node if the function declares no result
	result     shape
}

// parameter has no name if it is a pattern, or a self that is borrowed.
type parameter struct {
	name   string
	typ    written
	isSelf bool
}

func signatureOf(file *module, function *node) *signature {
	scope := scopeOf(file, function)
	s := &signature{function: function, name: function.Get("name").Text(), scope: scope, returned: scope.of(function.Get("return_type"))}
	s.result = s.returned.shape()
	for _, n := range function.Get("parameters").Kids() {
		pattern := n.Get("pattern")
		switch {
		case n.Is("self_parameter") && n.Child("&") == nil:
			s.parameters = append(s.parameters, parameter{"self", scope.bound["Self"], true})
		case n.Is("self_parameter") || pattern.Is("self"):
			s.parameters = append(s.parameters, parameter{isSelf: true})
		case pattern.Is("identifier") && attribute(n, "cfg") == nil:
			s.parameters = append(s.parameters, parameter{name: pattern.Text(), typ: scope.of(n.Get("type"))})
		case n.Is("parameter"):
			s.parameters = append(s.parameters, parameter{})
		}
	}
	return s
}

func (s *signature) body() *node { return s.function.Get("body") }

func (s *signature) isVoid() bool { return s.returned.node == nil || s.result.isUnit() }

// formatter returns the name of the Formatter to which a fmt method writes its real result, or "".
func (s *signature) formatter() string {
	for _, p := range s.parameters {
		if s.result.isResult() && lastSegment(p.typ.node.Get("type")) == "Formatter" {
			return p.name
		}
	}
	return ""
}

func (s *signature) returns() source.Returns {
	switch {
	case s.isVoid() && panics(s.body()), s.result.isResult() && s.result.holdsNothing() && s.formatter() == "":
		return source.ReturnsError
	case s.isVoid():
		return source.ReturnsNothing
	}
	return source.ReturnsValue
}

func panics(body *node) bool {
	return slices.ContainsFunc(body.Own([]string{"macro_invocation"}, "function_item", "closure_expression"), func(n *node) bool {
		return slices.Contains([]string{"panic", "assert", "assert_eq", "assert_ne"}, lastSegment(n.Get("macro")))
	})
}

func (s *signature) mayBeAbsent() bool { return s.result.name == "Option" || s.result.isResult() }

// present returns the type that is left when any Option and Result are taken off.
func (s *signature) present() shape {
	result := s.result
	for range maxDepth {
		if result.name == "Option" || result.isResult() {
			result = result.arg(0).shape()
		}
	}
	return result
}

func (s *signature) kind() trial.Kind {
	result := s.present()
	if result.node.Is("reference_type") {
		result = result.scope.of(result.node.Get("type")).shape()
	}
	switch {
	case numbers[result.name][0] != "":
		return trial.Number
	case result.name == "bool":
		return trial.Boolean
	case result.name == "str" || result.name == "String" || s.formatter() != "":
		return trial.Text
	}
	return trial.Other
}

// isDefault reports whether a generic parameter is bound by Default.
func (s *signature) isDefault(name string) (found bool) {
	for _, item := range []*node{s.function, ownerOf(s.function)} {
		for _, bound := range slices.Concat(item.Get("type_parameters").Kids(), item.Child("where_clause").Kids()) {
			found = found || name != "" && bound.Get("left").Text() == name &&
				slices.ContainsFunc(bound.Get("bounds").Kids(), func(trait *node) bool { return lastSegment(trait) == "Default" })
		}
	}
	return found
}

// isDefaultOf reports whether a type's default may call this function, and so could not stand in for its result.
func (s *signature) isDefaultOf(typ shape) bool {
	return (s.name == "default" || s.name == "new") && typ.item != nil && !derives(typ.item, "Default") &&
		s.scope.bound["Self"].shape().same(typ.definition)
}

// manner says how wrong values may be built.
type manner struct{ guess, constant, standIn bool }

// wrong returns the high or low value. It is not ok where there is none.
func (s *signature) wrong(high bool, how manner) value {
	b := &builder{site: s, high: high, guess: how.guess, constant: how.constant, moved: map[string]bool{}, budget: 400}
	switch returns := s.returns(); {
	case s.isVoid() && high:
		return literal("()")
	case returns == source.ReturnsNothing:
		return value{}
	case s.isVoid():
		return value{code: "panic!(" + sentinel + ")", words: "a panic"}
	case s.formatter() != "":
		return b.text("").in(s.formatter()+".write_str(%s)", "%s")
	case returns == source.ReturnsError && !high && len(s.result.args) == 2:
		b.high = true
		return b.build(s.result.arg(1), "").in(std+"::result::Result::Err(%s)", "Err(%s)")
	case returns == source.ReturnsError && !high:
		return b.ofError(s.result).in(std+"::result::Result::Err(%s)", "Err(%s)")
	case how.standIn && returns == source.ReturnsValue:
		return s.plainStandIn()
	}
	if built := b.build(s.returned, s.name); built.ok() {
		return built
	}
	return s.lastResort(b)
}

func (s *signature) plainStandIn() value {
	standIn := value{byDefault, "Default::default()", true}
	if s.result.isResult() {
		return standIn.in(std+"::result::Result::Ok(%s)", "Ok(%s)")
	}
	if s.isDefaultOf(s.result) {
		return value{}
	}
	return standIn
}

// lastResort returns self or an argument from a function that could otherwise not be gutted, such as a builder's method.
func (s *signature) lastResort(b *builder) value {
	if s.borrowsSelf(s.result) {
		return value{"self", "self", true}
	}
	if s.result.isResult() {
		return b.argument(s.result.arg(0).shape()).in(std+"::result::Result::Ok(%s)", "Ok(%s)")
	}
	return cmp.Or(b.argument(s.result), s.firstElement())
}

// firstElement returns the start of a slice argument, for a function that picks one element.
func (s *signature) firstElement() value {
	wanted, code := s.result, "%s[0].clone()"
	if wanted.node.Is("reference_type") {
		wanted, code = wanted.scope.of(wanted.node.Get("type")).shape(), "&%s[0]"
	}
	for _, p := range s.parameters {
		if element := p.typ.node.Get("type").Get("element"); element != nil && sameType(s.scope.of(element).shape(), wanted) {
			return value{p.name, p.name, true}.in(code, "%s[0]")
		}
	}
	return value{}
}

// borrowsSelf reports whether the function's borrowed self has a type.
func (s *signature) borrowsSelf(typ shape) bool {
	self, pointee := s.function.Get("parameters").Child("self_parameter"), typ.node.Get("type")
	return self.Child("&") != nil && typ.node.Is("reference_type") &&
		(typ.node.Child("mutable_specifier") == nil || self.Child("mutable_specifier") != nil) &&
		(pointee.Text() == "Self" && typ.scope == s.scope || typ.scope.of(pointee).shape().same(s.scope.bound["Self"].shape().definition))
}

// values lists the wrong values that are worth a run.
func (s *signature) values() []source.Value {
	var values []source.Value
	seen := []string{s.wholeBody()}
	high, low := s.wrong(true, manner{guess: true}), s.wrong(false, manner{guess: true})
	// Where both come to one value, it is kept as the one that it really is.
	if high.code == low.code && high.standIn && !low.standIn {
		high = value{}
	}
	for i, wrong := range []value{high, low} {
		if wrong.ok() && !slices.Contains(seen, wrong.words) {
			values, seen = append(values, []source.Value{source.High, source.Low}[i]), append(seen, wrong.words)
		}
	}
	return values
}

// identity returns the first argument, if it could be the result and never simply is.
func (s *signature) identity() value {
	i := slices.IndexFunc(s.parameters, func(p parameter) bool { return !p.isSelf })
	if i < 0 || !sameType(s.parameters[i].typ.shape(), s.result) {
		return value{}
	}
	name := s.parameters[i].name
	if slices.ContainsFunc(s.exits(), func(result *node) bool { return result.Text() == name }) {
		return value{}
	}
	return literal(name)
}

// exits lists the expressions whose value the function may return.
func (s *signature) exits() []*node {
	results := tails(s.body())
	for _, early := range returnsIn(s.body()) {
		results = append(results, tails(early.Kid(0))...)
	}
	return results
}

// returnsIn lists the return expressions that leave the function with this body, outermost first.
func returnsIn(body *node) []*node {
	return body.Own([]string{"return_expression"}, "function_item", "closure_expression", "async_block")
}

// tails lists the expressions that may give an expression its value, through blocks and branches.
func tails(n *node) []*node {
	switch {
	case n == nil || n.Is("let_declaration", "return_expression") || n.Is("expression_statement") && n.Child(";") != nil:
		return nil
	case n.Is("block", "unsafe_block", "else_clause", "expression_statement"):
		return tails(n.Kid(-1))
	case n.Is("if_expression"):
		return append(tails(n.Get("consequence")), tails(n.Get("alternative"))...)
	case n.Is("match_expression"):
		var found []*node
		for _, arm := range n.Get("body").Kids() {
			found = append(found, tails(arm.Get("value"))...)
		}
		return found
	}
	return []*node{n}
}
