package spell

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gutcheck/probe/internal/difference/value"
)

type javascript struct{ *page }

// noPrototype is the Type of an object that has none.
const noPrototype = "null"

func (j javascript) literal(v *value.Value) string {
	parts := func() string { return strings.Join(j.literals(v.Parts), ", ") }
	switch v.Kind {
	case value.Text:
		return quote(v.Text, '\'')
	case value.Int:
		return v.Text + map[string]string{"bigint": "n"}[v.Type]
	case value.Bytes:
		return fmt.Sprintf("%s.from(%s)", v.Type, strings.ReplaceAll(fmt.Sprintf("%d", bytesOf(v)), " ", ", "))
	case value.List, value.Tuple:
		return "[" + parts() + "]"
	case value.Set, value.Map:
		return "new " + v.Type + "([" + parts() + "])"
	case value.Made:
		return cmp.Or(v.Text, "new "+v.Type+"("+parts()+")")
	case value.Error:
		return "new " + j.class(v.Type) + "(" + quote(v.Text, '\'') + ")"
	case value.Record:
		return j.object(v)
	case value.Shared, value.Again:
		return j.unwritable(cmp.Or(v.Type, "…"))
	default:
		return v.Text
	}
}

var builtInError = regexp.MustCompile(`^(Type|Range|Syntax|URI|Reference)?Error$`)

func (j javascript) class(name string) string {
	if builtInError.MatchString(name) {
		return name
	}
	if written := j.qualified(name); written != "" {
		return written
	}
	return j.unwritable(name)
}

func isUnderSymbol(field *value.Value) bool {
	return field.Hidden && strings.HasPrefix(field.Name, "@@")
}

func (j javascript) object(v *value.Value) string {
	var fields []string
	if v.Type == noPrototype && !j.forReading {
		fields = append(fields, "__proto__: null")
	}
	for _, field := range v.Parts {
		key := field.Name
		switch {
		case isUnderSymbol(field):
			key = j.unwritable("[" + key[2:] + "]")
		case key == "__proto__":
			key = "['__proto__']"
		case !identifier.MatchString(key):
			key = quote(key, '\'')
		}
		fields = append(fields, key+": "+j.literal(field))
	}
	written := strings.Replace("{ "+strings.Join(fields, ", ")+" }", "{  }", "{}", 1-min(1, len(fields)))
	switch {
	case v.Built == value.Literal:
		return written
	case j.forReading:
		return v.Type + " " + written
	}
	return fmt.Sprintf("Object.assign(Object.create(%s.prototype), %s)", j.class(v.Type), written)
}

func (j javascript) call(call *value.Value, parts []string) string {
	var callee string
	if len(parts) > 0 && call.Parts[0].Pass == value.Receiver {
		callee, parts = parts[0]+"."+j.Name, parts[1:]
		if strings.HasPrefix(callee, "{") {
			callee = "(" + strings.TrimSuffix(callee, "."+j.Name) + ")." + j.Name
		}
	} else {
		callee = j.class(cmp.Or(call.Type, j.Name))
	}
	for len(parts) > 0 && parts[len(parts)-1] == "undefined" {
		parts = parts[:len(parts)-1]
	}
	if j.failed = j.failed || strings.HasPrefix(j.Name, "#"); call.Text == value.Getter {
		return callee
	}
	return map[string]string{value.Constructor: "new "}[call.Text] + callee + "(" + strings.Join(parts, ", ") + ")"
}

func (javascript) comparable(v *value.Value) bool {
	return !v.Is(value.Shared, value.Again, value.Error) && !slices.ContainsFunc(v.Parts, isUnderSymbol) &&
		(v.Kind != value.Record || v.Built == value.Literal) && v.Type != "URL" && v.Type != "URLSearchParams"
}

func (javascript) inside(expression string, outer *value.Value, index int) string {
	switch name := outer.Parts[index].Name; {
	case isUnderSymbol(outer.Parts[index]):
	case outer.Is(value.Record) && identifier.MatchString(name):
		return expression + "." + name
	case outer.Is(value.Record):
		return expression + "[" + quote(name, '\'') + "]"
	case outer.Is(value.List, value.Tuple):
		return fmt.Sprintf("%s[%d]", expression, index)
	case outer.Is(value.Map):
		return fmt.Sprintf("[...%s][%d]", expression, index)
	}
	return ""
}

func (javascript) measure(expression string, today, other *value.Value) (string, *value.Value) {
	text := func(content string) *value.Value { return &value.Value{Kind: value.Text, Text: content} }
	isSameType := other != nil && today.Kind == other.Kind && today.Type == other.Type
	switch {
	case today.Is(value.Error) && (!isSameType || today.Text != other.Text):
		return expression + ".message", text(today.Text)
	case today.Is(value.Made) && strings.HasPrefix(today.Type, "URL"):
		return "String(" + expression + ")", today.Parts[0]
	case !isSameType && today.Is(value.Record) && today.Built == "":
		return expression + ".constructor.name", text(today.Type)
	case other == nil || isSameType && len(today.Parts) == len(other.Parts):
	case today.Is(value.List):
		return expression + ".length", whole(len(today.Parts))
	case today.Is(value.Set, value.Map):
		return expression + ".size", whole(len(today.Parts))
	case today.Is(value.Record) && isSameType:
		return "Object.keys(" + expression + ").length", whole(len(today.Parts))
	}
	return "", nil
}

func (javascript) bind(name, literal string) string { return "const " + name + " = " + literal + ";" }

func (j javascript) throws(call string, today value.Outcome) string {
	if today.Drained {
		call = "[..." + call + "]"
	}
	message, pin := quote(today.Error.Text, '\''), j.pin()
	j.failed = j.failed || today.Error.Kind != value.Error
	forms := [2]string{"assert.throws(() => %s, { message: %s });", "await assert.rejects(%s, { message: %s });"}
	switch {
	case strings.Contains(pin, ".toEqual("):
		forms = [2]string{"expect(() => %s).toThrow(%s);", "await expect(%s).rejects.toThrow(%s);"}
	case strings.Contains(pin, ".to.deep."):
		forms = [2]string{"expect(() => %s).to.throw(%s);", "expect(await %s.catch((error) => error.message)).to.equal(%s);"}
	case strings.Contains(pin, ".should."):
		forms = [2]string{"(() => %s).should.throw(%s);", "(await %s.catch((error) => error.message)).should.eql(%s);"}
	case strings.HasPrefix(pin, "t.deepEqual"):
		forms = [2]string{"t.throws(() => %s, { message: %s });", "await t.throwsAsync(%s, { message: %s });"}
	case strings.HasPrefix(pin, "t.assert"):
		forms = [2]string{"t." + forms[0], strings.Replace(forms[1], "assert", "t.assert", 1)}
	}
	if today.Awaited {
		return fmt.Sprintf(forms[1], call, message)
	}
	return fmt.Sprintf(forms[0], call, message)
}

func (j javascript) pin() string {
	return strings.NewReplacer("(await {call}).should", "{call}.should", "await ", "").Replace(cmp.Or(j.Pin, "expect({call}).toEqual({result});"))
}

func (j javascript) equals(call, expression string, want *value.Value, today value.Outcome) string {
	if today.Awaited {
		call = "await " + call
	}
	pin, before := j.pin(), ""
	switch {
	case !strings.Contains(expression, hole):
		before = call + ";\n"
	case today.Drained:
		call = "[..." + call + "]"
	case today.Awaited && (expression != hole || strings.HasPrefix(pin, "{call}")):
		call = "(" + call + ")"
	}
	if len(want.Parts) > 0 || want.Is(value.Record, value.List) { // toEqual overlooks what is undefined
		pin = strings.Replace(pin, ".toEqual(", ".toStrictEqual(", 1)
	}
	return before + fill(pin, strings.Replace(expression, hole, call, 1), j.literal(want))
}
