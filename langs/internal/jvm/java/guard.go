package java

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/jvm"
	"gutcheck/langs/internal/syntax"
)

var boxes = map[string]string{
	"boolean": "Boolean", "byte": "Byte", "short": "Short", "char": "Character", "int": "Integer", "long": "Long",
	"float": "Float", "double": "Double",
}

// guard turns
//
//	int f(int a) { return a + 1; }
//
// into the following, on the same lines. The first fallback leaves the body alone, and so sees no results.
//
//	int f(int a) {final Guard g = new Guard(7, new Object[] {a}); if (g.on()) {return g.wrong(new Type<Integer>() {});}
//	    try { {int r = a + 1; g.saw(r); return r;} } catch (Throwable e) {g.threw(e); throw e;}}
func (f function) guard(edits *source.Edits, guard jvm.Guard) bool {
	if guard.Fallback > 1 {
		return false
	}
	call, watches := guard.Variable(), guard.Fallback == 0
	before := fmt.Sprintf("final %s.Guard %s = new %[1]s.Guard(%[3]d, new java.lang.Object[] {%s}); ",
		guard.Stub, call, guard.ID, strings.Join(f.arguments(), ", "))
	if f.node.Get("parameters").Child("spread_parameter") != nil {
		before = `@java.lang.SuppressWarnings("varargs") ` + before
	}
	after := ""
	if f.result == void {
		// No return, since a compact constructor may not have one.
		before += fmt.Sprintf("if (%s.skips(%s)) {%s} else {", call, f.thrownClass(guard), f.unsetFields())
		after = "}"
	} else {
		before += fmt.Sprintf("if (%s.on()) {return %[1]s.wrong(%s, %t);} ", call, f.typeToken(guard), guard.ReturnsPath())
	}
	if watches {
		before += "try {"
		after = fmt.Sprintf("} catch (java.lang.Throwable %serror) {%[1]s.threw(%[1]serror); throw %[1]serror;}", call) + after
	}
	before, after = before+guard.Held.Before, guard.Held.After+after
	if !f.body.Is("block", "constructor_body") {
		opening, closing := "", ";"
		if f.result != void {
			opening, closing = f.returning(call, watches)
		}
		edits.Wrap(f.body.Span, "{"+before+opening+" ", closing+after+"}")
		return true
	}
	edits.Wrap(f.guardedSpan(), before, after)
	for _, statement := range f.own("return_statement") {
		if watches && f.result != void && !statement.Damaged {
			opening, closing := f.returning(call, watches)
			edits.Replace(statement.Child("return").Span, opening)
			edits.Replace(statement.Child(";").Span, closing)
		}
	}
	return true
}

// returning gives the text around a returned expression. A local of the declared type converts it as a return does.
func (f function) returning(call string, watches bool) (before, after string) {
	switch {
	case !watches:
		return "return", ";"
	case f.result == "":
		return "return " + call + ".saw(", ");"
	}
	return fmt.Sprintf("{%s %sresult =", f.result, call), fmt.Sprintf("; %s.saw(%[1]sresult); return %[1]sresult;}", call)
}

// guardedSpan is a lambda's expression, or the inside of the braces less a call of super or this, which has to come first.
func (f function) guardedSpan() source.Span {
	if !f.body.Is("block", "constructor_body") {
		return f.body.Span
	}
	span := source.Span{Start: f.body.Span.Start + 1, End: f.body.Span.End - 1}
	if delegation := f.body.Child("explicit_constructor_invocation"); delegation != nil {
		span.Start = delegation.Span.End
	}
	return span
}

func (f function) arguments() []string {
	declaration := f.node
	if f.node.Is("compact_constructor_declaration") {
		declaration = f.node.Ancestor("record_declaration")
	}
	return slices.DeleteFunc(parameterNames(declaration), func(name string) bool { return name == "_" || name == "" })
}

func (f function) typeToken(guard jvm.Guard) string {
	if f.result == "" {
		return "null"
	}
	return fmt.Sprintf("new %s.Guard.Type<%s>() {}", guard.Stub, cmp.Or(boxes[f.result], f.result))
}

func (f function) thrownClass(guard jvm.Guard) string {
	if thrown := f.thrown(); thrown.Is("object_creation_expression") && guard.Fallback == 0 {
		return typeText(thrown.Get("type")) + ".class"
	}
	return "null"
}

// unsetFields assigns their defaults to the fields that a constructor would set, since final ones must be assigned.
func (f function) unsetFields() string {
	if !f.node.Is("constructor_declaration") || f.body.Child("explicit_constructor_invocation").Get("constructor").Is("this") {
		return ""
	}
	assigned := map[string]bool{}
	for _, assignment := range f.own("assignment_expression") {
		target := assignment.Get("left")
		if target.Get("object").Is("this") {
			target = target.Get("field")
		}
		assigned[target.Text()] = true
	}
	var text strings.Builder
	for _, field := range blankFields(f.node.Ancestor(classTypes...), f.node.Parent) {
		if assigned[field.name] {
			fmt.Fprintf(&text, "this.%s = %s; ", field.name, field.zero)
		}
	}
	return text.String()
}

type field struct{ name, zero string }

// blankFields lists a record's components, and the instance fields among members that have no initializer.
func blankFields(class, members *syntax.Node) []field {
	var fields []field
	add := func(declarator, typeNode *syntax.Node) {
		zero := "null"
		if typeName := typeNode.Text() + declarator.Get("dimensions").Text(); typeName == "boolean" {
			zero = "false"
		} else if boxes[typeName] != "" {
			zero = "0"
		}
		fields = append(fields, field{declarator.Get("name").Text(), zero})
	}
	for _, component := range class.Get("parameters").Kids() {
		add(cmp.Or(component.Child("variable_declarator"), component), component.Get("type"))
	}
	for _, member := range members.Kids() {
		if !member.Is("field_declaration") || member.Child("modifiers").Child("static") != nil {
			continue
		}
		for _, declarator := range member.Kids() {
			if declarator.Is("variable_declarator") && declarator.Get("value") == nil {
				add(declarator, member.Get("type"))
			}
		}
	}
	return fields
}
