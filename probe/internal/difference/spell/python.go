package spell

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gutcheck/probe/internal/difference/value"
)

type python struct{ *page }

// items names the field that holds the contents of an instance whose class derives from a collection.
const items = "<items>"

func (p python) literal(v *value.Value) string {
	switch v.Kind {
	case value.Bool:
		return map[string]string{"true": "True", "false": "False"}[v.Text]
	case value.Float:
		if special, ok := map[string]string{"NaN": "nan", "Infinity": "inf", "-Infinity": "-inf"}[v.Text]; ok {
			return `float("` + special + `")`
		}
		return v.Text + map[bool]string{false: ".0"}[strings.ContainsAny(v.Text, ".e")]
	case value.Text:
		return quote(v.Text, '"')
	case value.Bytes:
		return p.wrapped(v, "b"+quoteBytes(v), "bytes")
	case value.Choice:
		return p.name(v) + "." + v.Text
	case value.List, value.Tuple, value.Set, value.Map:
		return p.collection(v)
	case value.Made:
		return p.name(v) + "(" + strings.Join(p.arguments(v.Parts, p.literals(v.Parts)), ", ") + ")"
	case value.Error:
		return p.name(v) + "(" + quote(v.Text, '"') + ")"
	case value.Record:
		return p.object(v)
	case value.Shared:
		if v.From != "" {
			return p.name(v)
		}
		return p.unwritable("<" + v.Type + ">")
	case value.Again:
		return p.unwritable("...")
	default:
		return v.Text
	}
}

// name returns a class or function as the tests write it, and imports it if they do not.
func (p python) name(v *value.Value) string {
	top, _, _ := strings.Cut(v.Type, ".")
	if p.failed = p.failed || strings.Contains(v.Type, "<"); p.forReading || v.From == "builtins" {
		return v.Type
	}
	isImported := regexp.MustCompile(`(?m)^(from \S+ import (\([^)]*|.*)|class )\b` + regexp.QuoteMeta(top) + `\b(?:$|[^ ]| [^a])`).MatchString(p.Tests)
	if isImported {
		return v.Type
	}
	if module, _, ok := strings.Cut(p.qualified(top), "."+top); ok && regexp.MustCompile(`(?m)^(from \S+ )?import .*\b`+regexp.QuoteMeta(module)+`$`).MatchString(p.Tests) {
		return module + "." + v.Type
	}
	if line := "from " + v.From + " import " + top; !slices.Contains(p.setUp, line) {
		p.setUp = slices.Insert(p.setUp, 0, line)
	}
	return v.Type
}

func (p python) wrapped(v *value.Value, literal, plain string) string {
	if v.Type == plain {
		return literal
	}
	return p.name(v) + "(" + literal + ")"
}

func (p python) collection(v *value.Value) string {
	if v.Is(value.Map) {
		var pairs []string
		for _, pair := range v.Parts {
			pairs = append(pairs, strings.Join(p.literals(pair.Parts), ": "))
		}
		return p.wrapped(v, "{"+strings.Join(pairs, ", ")+"}", "dict")
	}
	parts := strings.Join(p.literals(v.Parts), ", ")
	switch {
	case v.Type == "tuple" || v.Type == "":
		return "(" + parts + map[int]string{1: ","}[len(v.Parts)] + ")"
	case v.Is(value.Set) && parts == "":
		return v.Type + "()"
	case v.Is(value.Set):
		return p.wrapped(v, "{"+parts+"}", "set")
	}
	return p.wrapped(v, "["+parts+"]", "list")
}

func (p python) object(v *value.Value) string {
	fields := p.literals(v.Parts)
	for i, field := range v.Parts {
		if v.Built == value.Literal {
			fields[i] = quote(field.Name, '"') + ": " + fields[i]
		} else if field.Name != items {
			fields[i] = field.Name + "=" + fields[i]
		}
	}
	switch {
	case v.Built == value.Literal:
		return "{" + strings.Join(fields, ", ") + "}"
	case v.Built == value.ByKeywords || p.forReading:
		return p.name(v) + "(" + strings.Join(fields, ", ") + ")"
	}
	class := p.name(v)
	name := fmt.Sprintf("%s_%d", strings.ToLower(v.Type[strings.LastIndexByte(v.Type, '.')+1:]), len(p.setUp))
	p.setUp = append(p.setUp, fmt.Sprintf("%s = %s.__new__(%[2]s)", name, class))
	if contents := v.Part(items); contents != nil {
		p.setUp = append(p.setUp, fmt.Sprintf("%s.%s(%s, %s)", contents.Type, map[bool]string{true: "extend", false: "update"}[contents.Is(value.List)], name, fields[0]))
		fields = fields[1:]
	}
	if v.Built != value.BySlots {
		p.setUp = append(p.setUp, fmt.Sprintf("vars(%s).update(%s)", name, strings.Join(fields, ", ")))
		return name
	}
	for _, field := range fields {
		key, content, _ := strings.Cut(field, "=")
		p.setUp = append(p.setUp, fmt.Sprintf("object.__setattr__(%s, %q, %s)", name, key, content))
	}
	return name
}

// arguments leaves out those that have their default, and names those after one that is left out.
func (p python) arguments(parts []*value.Value, texts []string) (written []string) {
	spreads := slices.ContainsFunc(parts, func(part *value.Value) bool { return part.Pass == value.Spread && len(part.Parts) > 0 })
	for i, part := range parts {
		switch isNamed := part.Pass == value.Keyword || part.Default != nil && !spreads; {
		case isNamed && value.Same(part, part.Default) && texts[i] != part.Name:
		case isNamed:
			written = append(written, part.Name+"="+texts[i])
		case part.Pass == value.Spread || part.Pass == value.Keywords:
			if len(part.Parts) > 0 {
				written = append(written, part.Pass+texts[i])
			}
		default:
			written = append(written, texts[i])
		}
	}
	return written
}

func (p python) call(call *value.Value, texts []string) string {
	callee, parts := "", call.Parts
	if len(parts) > 0 && parts[0].Pass == value.Receiver {
		callee, parts, texts = texts[0]+"."+p.Name, parts[1:], texts[1:]
		p.failed = p.failed || strings.HasPrefix(p.Name, "__") && !strings.HasSuffix(p.Name, "__")
	} else {
		callee = p.name(call)
	}
	if call.Text == value.Getter {
		return callee
	}
	return callee + "(" + strings.Join(p.arguments(parts, texts), ", ") + ")"
}

func (python) comparable(v *value.Value) bool {
	return !v.Is(value.Again, value.Error) && (v.Kind != value.Shared || v.From != "") && (v.Kind != value.Record || v.Built == value.Literal) &&
		(v.Kind != value.Float || v.Text != "NaN")
}

func (python) inside(expression string, outer *value.Value, index int) string {
	switch part := outer.Parts[index]; {
	case outer.Is(value.Record) && outer.Built == value.Literal:
		return expression + "[" + quote(part.Name, '"') + "]"
	case part.Name == items:
		return fmt.Sprintf("%s.copy(%s)", part.Type, expression)
	case outer.Is(value.Record):
		return expression + "." + part.Name
	case outer.Is(value.List, value.Tuple):
		return fmt.Sprintf("%s[%d]", expression, index)
	}
	return ""
}

func (python) measure(expression string, today, other *value.Value) (string, *value.Value) {
	switch isSameType := other != nil && today.Type == other.Type; {
	case today.Is(value.Error) && isSameType:
		return "str(" + expression + ")", &value.Value{Kind: value.Text, Text: today.Text}
	case !isSameType && today.Type != "" && today.Kind != value.Shared:
		return "type(" + expression + ").__qualname__", &value.Value{Kind: value.Text, Text: today.Type}
	case isSameType && len(today.Parts) != len(other.Parts) && today.Is(value.Record) && today.Built == "":
		return "len(vars(" + expression + "))", whole(len(today.Parts))
	case isSameType && len(today.Parts) != len(other.Parts) && (today.Kind != value.Record || today.Built == value.Literal):
		return "len(" + expression + ")", whole(len(today.Parts))
	}
	return "", nil
}

func (python) bind(name, literal string) string { return name + " = " + literal }

func (p python) finished(call string, today value.Outcome) string {
	switch {
	case today.Drained:
		return "list(" + call + ")"
	case today.Awaited:
		return "(await " + call + ")"
	}
	return call
}

func (p python) throws(call string, today value.Outcome) string {
	class, pattern := p.name(today.Error), quote("^"+regexp.QuoteMeta(today.Error.Text)+"$", '"')
	if strings.HasPrefix(p.Pin, "self.") {
		return fmt.Sprintf("with self.assertRaisesRegex(%s, %s):\n    %s", class, pattern, p.finished(call, today))
	}
	if !strings.Contains(p.Tests, "\nimport pytest\n") && !strings.HasPrefix(p.Tests, "import pytest\n") {
		p.setUp = slices.Insert(p.setUp, 0, "import pytest")
	}
	return fmt.Sprintf("with pytest.raises(%s, match=%s):\n    %s", class, pattern, p.finished(call, today))
}

func (p python) equals(call, expression string, want *value.Value, today value.Outcome) string {
	pin, before := "assert {call} == {result}", ""
	switch isSingle := want.Is(value.Bool, value.Nil); {
	case strings.HasPrefix(p.Pin, "self."):
		pin = cmp.Or(map[bool]string{true: "self.assertIs({call}, {result})"}[isSingle], p.Pin)
	case isSingle:
		pin = "assert {call} is {result}"
	}
	if call = p.finished(call, today); !strings.Contains(expression, hole) {
		before = call + "\n"
	}
	return before + fill(pin, strings.Replace(expression, hole, call, 1), p.literal(want))
}
