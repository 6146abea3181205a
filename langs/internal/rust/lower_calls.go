package rust

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/steps"
)

var (
	checkName = regexp.MustCompile(`(?i)^(debug_|prop_)?(assert|expect|check|verify|should|must|require|ensure)(_|$)`)
	// builtinMethods are those of the standard library that change nothing. Names that projects often give to
	// their own methods, such as len and get, are not here: a builtin call is nobody's subject.
	builtinMethods = strings.Fields(`clone cloned copied to_string to_owned to_vec as_str as_ref as_slice as_bytes as_deref
		iter into_iter collect chars bytes lines to_lowercase to_uppercase trim abs ok`)
	volatile = regexp.MustCompile(`\b(Instant|SystemTime|Utc|Local|OffsetDateTime)::now\w*$|\b(thread_rng|rand::rng|rand::random|new_v4|from_entropy)$`)
)

func (l *lowering) call(n *node) *steps.Node {
	callee, args := n.Get("function"), l.all(n.Get("arguments").Kids())
	written := oneLine(callee)
	if callee.Is("generic_function") {
		args = append(args, step(n, steps.Const, oneLine(callee.Get("type_arguments"))))
		callee = callee.Get("function")
	}
	var target *steps.Node
	switch name := lastSegment(callee); {
	case callee.Is("field_expression"):
		return l.method(n, callee.Get("field").Text(), l.expression(callee.Get("value")), args)
	case isConstructor(name):
		return step(n, steps.Literal, written, args...)
	case callee.Is("scoped_identifier"):
		target = step(n, steps.Member, name, step(n, steps.Name, oneLine(callee.Get("path"))))
	default:
		target = l.expression(callee)
	}
	made := step(n, steps.Call, "", append([]*steps.Node{target}, args...)...)
	made.Volatile = volatile.MatchString(written)
	made.Builtin = written == "drop" || written == "String::from" || strings.HasSuffix(written, "black_box")
	if strings.Contains(written, "type_name_of_val") || strings.Contains(written, "size_of_val") {
		return step(n, steps.TypeOf, "", args...)
	}
	if _, isInlined := l.helpers[target.Text]; isInlined && target.Kind == steps.Name {
		return made
	}
	return l.checkedIfItMay(n, made)
}

// checkedIfItMay wraps a call that may assert out of sight.
func (l *lowering) checkedIfItMay(at *node, call *steps.Node) *steps.Node {
	name := call.Callee()
	if !checkName.MatchString(name) && !l.asserting[name] && !l.supportAsserting[name] {
		return call
	}
	return check(at, name, steps.Other, call)
}

func (l *lowering) method(n *node, name string, receiver *steps.Node, args []*steps.Node) *steps.Node {
	switch {
	case name == "unwrap" && len(args) == 0, name == "expect" && len(args) == 1:
		return check(n, name, steps.NoError, receiver)
	case name == "unwrap_err" || name == "expect_err":
		return check(n, name, steps.Throws, receiver)
	case name == "is_some" && len(args) == 0:
		return step(n, steps.Operator, "!=", receiver, step(n, steps.Null, "None"))
	case name == "is_none" && len(args) == 0:
		return step(n, steps.Operator, "==", receiver, step(n, steps.Null, "None"))
	case name == "all" && len(args) == 1 && args[0].Kind == steps.Func && len(args[0].Names) == 1:
		element := step(n, steps.Name, "each "+args[0].Names[0])
		each := step(n, steps.Each, "", receiver, step(n, steps.Call, "", args[0], element))
		each.Names = []string{element.Text}
		return each
	}
	made := step(n, steps.Call, "", append([]*steps.Node{step(n, steps.Member, name, receiver)}, args...)...)
	made.Builtin = slices.Contains(builtinMethods, name)
	return l.checkedIfItMay(n, made)
}

// macroArguments reparses a macro's tokens as expressions. A named format argument comes back as an assignment.
func macroArguments(invocation *node) (args []*node, ok bool) {
	array := reparse(invocation.Child("token_tree"), "const _: _ = [", "];").Kid(0).Get("value")
	return array.Kids(), array.Is("array_expression")
}

func (l *lowering) macro(n *node) *steps.Node {
	name := lastSegment(n.Get("macro"))
	if name == "matches" || name == "assert_matches" {
		return l.matchesMacro(n, name)
	}
	args, ok := macroArguments(n)
	if !ok {
		return check(n, name, steps.Other, looseTokens(n.Child("token_tree"))...)
	}
	switch base := strings.TrimPrefix(strings.TrimPrefix(name, "debug_"), "prop_"); {
	case base == "assert" && len(args) > 0:
		return l.truth(n, name, args[0])
	case base == "assert_eq" && len(args) > 1:
		if args[1].Text() == "true" {
			return l.truth(n, name, args[0])
		}
		return check(n, name, steps.Equal, l.all(args[:2])...)
	case base == "assert_ne" && len(args) > 1:
		return check(n, name, steps.Truthy, step(n, steps.Operator, "!=", l.all(args[:2])...))
	case slices.Contains([]string{"panic", "unreachable", "todo", "unimplemented", "bail"}, name):
		return check(n, name, steps.Fail)
	case name == "vec":
		return step(n, steps.Literal, name+n.Child("token_tree").Child(";").Text(), l.all(args)...)
	case name == "dbg" && len(args) == 1:
		return l.expression(args[0])
	case slices.Contains(formatting, name):
		return l.formatted(n, name, args)
	}
	return check(n, name, steps.Other, l.all(args)...)
}

var (
	formatting  = strings.Fields("format print println eprint eprintln dbg concat stringify include_str include_bytes env cfg")
	placeholder = regexp.MustCompile(`\{([A-Za-z_]\w*)[:}]`)
)

func (l *lowering) formatted(n *node, name string, args []*node) *steps.Node {
	made := step(n, steps.Call, "", step(n, steps.Name, name+"!"))
	made.Builtin = true
	for _, arg := range args {
		if arg.Is("assignment_expression") {
			arg = arg.Get("right")
		}
		made.Kids = append(made.Kids, l.expression(arg))
		if arg.Is("string_literal", "raw_string_literal") {
			for _, captured := range placeholder.FindAllStringSubmatch(arg.Text(), -1) {
				made.Kids = append(made.Kids, step(arg, steps.Name, captured[1]))
			}
		}
	}
	return made
}

// truth lowers the assertion of a condition.
func (l *lowering) truth(at *node, name string, condition *node) *steps.Node {
	callee := condition.Get("function")
	switch method := callee.Get("field").Text(); {
	case method == "is_ok" && strings.Contains(callee.Text(), "catch_unwind"):
		return check(at, name, steps.Negative, l.expression(callee.Get("value")))
	case method == "is_ok":
		return check(at, name, steps.NoError, l.expression(callee.Get("value")))
	case method == "is_err":
		return check(at, name, steps.Throws, l.expression(callee.Get("value")))
	case lastSegment(condition.Get("macro")) == "matches":
		return l.matchesMacro(condition, name)
	}
	return check(at, name, steps.Truthy, l.expression(condition))
}

// matchesMacro lowers matches!(value, pattern if guard), as a check if it stands for the named assertion.
func (l *lowering) matchesMacro(n *node, name string) *steps.Node {
	tokens := n.Child("token_tree")
	var match *node
	if comma := tokens.Child(","); comma != nil {
		text, at := tokens.Text(), comma.Span.Start-tokens.Span.Start
		pattern := strings.TrimRight(text[at+1:len(text)-1], ", \t\r\n")
		match = parseAt(tokens.Line, "const _: _ = match ("+text[1:at]+") { "+pattern+"\n => () };").Kid(0).Get("value")
	}
	pattern := match.Get("body").Kid(0).Get("pattern")
	if pattern == nil {
		return check(n, name, steps.Other, looseTokens(tokens)...)
	}
	value := l.expression(match.Get("value"))
	if guard := pattern.Get("condition"); guard != nil || name == "matches" {
		value = step(n, steps.Operator, "matches "+oneLine(pattern), value, l.expression(guard))
	}
	switch {
	case name == "matches":
		return value
	case pattern.Get("condition") != nil:
		return check(n, name, steps.Other, value)
	}
	return matching(n, name, value, pattern.Children[0])
}

// matching checks a value against a pattern. Some(_) and Ok(_) only ask for a result to be there.
func matching(at *node, name string, value *steps.Node, pattern *node) *steps.Node {
	inner := pattern.Kid(1)
	takesAny := pattern.Is("tuple_struct_pattern") && (inner == nil || inner.Is("remaining_field_pattern") || inner.Is("identifier") && !isConstructor(inner.Text()))
	switch variant := pattern.Get("type").Text(); {
	case takesAny && variant == "Some":
		return check(at, name, steps.Truthy, step(at, steps.Operator, "!=", value, step(at, steps.Null, "None")))
	case takesAny && variant == "Ok":
		return check(at, name, steps.NoError, value)
	case variant == "Err":
		return check(at, name, steps.Throws, value)
	}
	return check(at, name, steps.Other, value)
}

// looseTokens finds the names and calls among tokens that are not expressions.
func looseTokens(tokens *node) []*steps.Node {
	var found []*steps.Node
	tokens.Walk(func(n *node) bool {
		for i, kid := range n.Children {
			if !kid.Is("identifier") {
				continue
			}
			name := step(kid, steps.Name, kid.Text())
			if i+1 < len(n.Children) && n.Children[i+1].Child("(") != nil {
				name = step(kid, steps.Call, "", name)
			}
			found = append(found, name)
		}
		return true
	})
	return found
}
