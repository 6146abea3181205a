package kotlin

import (
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/jvm"
	"gutcheck/langs/internal/syntax"
)

// guard hands the body to an inline function of the stub, which sees what it returns:
//
//	fun f(a: Int) = Guard.enter(7, a).inferred(false) { a + 1 }
//	fun f(a: Int): Int { return Guard.enter(7, a).around<Int>({ object : Type<Int>() {} }, false) g@{ return@g a + 1 } }
//
// The first fallback is a plain if, which sees no results.
func (f function) guard(edits *source.Edits, guard jvm.Guard) bool {
	if guard.Fallback > 1 {
		return false
	}
	enter := fmt.Sprintf("%s.Guard.enter(%s)", guard.Stub, strings.Join(slices.Insert(f.arguments(), 0, fmt.Sprint(guard.ID)), ", "))
	plain, span := f.isPlain(guard), f.guardedSpan()
	switch {
	case f.result == unit:
		f.skip(edits, span, guard, enter, plain)
	case f.result == "":
		method := "inferred"
		if plain || f.isGeneric() {
			method = "sampled"
		}
		guard.Wrap(edits, span, fmt.Sprintf(" %s.%s(%t) { ", enter, method, guard.ReturnsPath()), " } ")
	case plain:
		test := fmt.Sprintf("%s.takeIf { it.on() }?.let { return it.wrong<%s>(%s, %t) }; ", enter, f.result, f.typeToken(guard), guard.ReturnsPath())
		return f.returnEarly(edits, span, guard, test)
	default:
		f.surround(edits, span, guard, enter)
	}
	return true
}

// isPlain reports whether the guard has to do without a try, in which neither a tail call nor Compose may stand.
func (f function) isPlain(guard jvm.Guard) bool {
	_, composable := annotations(f.node)["Composable"]
	return guard.Fallback > 0 || composable || hasModifier(f.node, "tailrec")
}

func (f function) typeToken(guard jvm.Guard) string {
	return fmt.Sprintf("object : %s.Type<%s>() {}", guard.Stub, f.result)
}

func (f function) returnEarly(edits *source.Edits, span source.Span, guard jvm.Guard, test string) bool {
	switch {
	case f.node.Is("lambda_literal"):
		return false
	case f.expression() != nil:
		// Only a block can return early, and "return" has to share a line with the start of its expression.
		edits.Replace(f.body.Child("=").Span, "{")
		guard.Wrap(edits, span, test+"return ", " }")
	default:
		guard.Wrap(edits, span, test, "")
	}
	return true
}

func (f function) surround(edits *source.Edits, span source.Span, guard jvm.Guard, enter string) {
	label := guard.Variable()
	before := fmt.Sprintf(" %s.around<%s>({ %s }, %t) %s@{ ", enter, f.result, f.typeToken(guard), guard.ReturnsPath(), label)
	after := " } "
	if f.expression() == nil && !f.node.Is("lambda_literal") {
		// A block may end in a loop that only returns, which is no value for a lambda.
		before, after = " return"+before, `; @Suppress("UNREACHABLE_CODE") `+guard.Stub+".Guard.unreachable() } "
	}
	guard.Wrap(edits, span, before, after)
	for _, jump := range f.own("jump_expression") {
		if keyword := jump.Child("return"); keyword != nil {
			edits.Replace(keyword.Span, "return@"+label+" ")
		}
	}
}

func (f function) skip(edits *source.Edits, span source.Span, guard jvm.Guard, enter string, plain bool) {
	call, thrown := guard.Variable(), "null"
	if class := f.thrown(); class != "" && guard.Fallback == 0 {
		thrown = class + "::class"
	}
	before := fmt.Sprintf(" val %s = %s; if (%[1]s.skips(%[3]s)) { %s} else { ", call, enter, thrown, f.unsetProperties(guard))
	after := " } "
	if thrown != "null" && !plain {
		before += "try { "
		after = fmt.Sprintf(` } catch (%serror: kotlin.Throwable) { %[1]s.tell("threw", %[1]serror); throw %[1]serror } } `, call)
	}
	if f.expression() != nil {
		edits.Replace(f.body.Child("=").Span, "{")
		before, after = before+"return ", after+"}"
	}
	guard.Wrap(edits, span, before, after)
}

// guardedSpan is the expression or the inside of the braces, less a lambda's parameters and a contract, which come first.
func (f function) guardedSpan() source.Span {
	if expression := f.expression(); expression != nil {
		return expression.Span
	}
	span := source.Span{Start: f.body.Child("{").Span.End, End: f.body.Child("}").Span.Start}
	if arrow := f.body.Child("->"); arrow != nil {
		span.Start = arrow.Span.End
	}
	if statements := f.body.Child("statements"); statements.Kid(0).Kid(0).Text() == "contract" {
		span.Start = span.End
		if next := statements.Kid(1); next != nil {
			span.Start = next.Span.Start
		}
	}
	return span
}

// arguments leaves out the parameters that may be inlined, which cannot be stored.
func (f function) arguments() []string {
	declaration := f.node
	if f.node.Is("anonymous_initializer") {
		declaration = f.node.Parent.Parent
	}
	var names []string
	for _, parameter := range parameters(declaration) {
		identifier := parameter.Child("simple_identifier").Text()
		if identifier != "_" && (!hasModifier(f.node, "inline") || isPlainType(declaredType(parameter))) {
			names = append(names, identifier)
		}
	}
	return names
}

// isPlainType is false for all that could be a function type under another name.
func isPlainType(text string) bool {
	return slices.Contains([]string{"Int", "Long", "Double", "Float", "Boolean", "Char", "String", "List", "Set", "Map", "T"}, simpleName(text)) &&
		!strings.Contains(text, "->")
}

// isGeneric reports whether an inferred type may be a type parameter.
func (f function) isGeneric() bool {
	if f.node.Is("getter") && property(f.node).Child("type_parameters") != nil {
		return true
	}
	for outer := f.node; outer != nil; outer = outer.Parent {
		if outer.Child("type_parameters") != nil {
			return true
		}
	}
	return false
}

// unsetProperties assigns the properties that a constructor would set, since Kotlin insists that all are.
func (f function) unsetProperties(guard jvm.Guard) string {
	if !f.node.Is(constructorTypes...) {
		return ""
	}
	assigned := map[string]bool{}
	for _, assignment := range f.own("assignment") {
		assigned[strings.TrimPrefix(assignment.Kid(0).Text(), "this.")] = true
	}
	var text strings.Builder
	for _, member := range f.node.Parent.Kids() {
		if identifier := member.Child("variable_declaration").Child("simple_identifier").Text(); assigned[identifier] && isBlank(member) {
			fmt.Fprintf(&text, "this.%s = %s.Guard.unset(); ", identifier, guard.Stub)
		}
	}
	return text.String()
}

func isBlank(member *syntax.Node) bool {
	return member.Is("property_declaration") && member.Child("=", "property_delegate") == nil && !hasModifier(member, "lateinit")
}
