package spell

import (
	"cmp"
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gutcheck/probe/internal/difference/value"
)

// golang takes a call's results as one Tuple with no Type.
type golang struct{ *page }

var (
	packageClause = regexp.MustCompile(`(?m)^package (\w+)`)
	qualifiedName = regexp.MustCompile(`(\w+)\.(\w+)`)
)

func packageOf(source string) string {
	if match := packageClause.FindStringSubmatch(source); match != nil {
		return match[1]
	}
	return ""
}

// typeName writes a type, or any qualified name, as the tests' package would.
func (g golang) typeName(name string) string {
	own := packageOf(g.Tests)
	if g.forReading {
		own = packageOf(g.Source)
	}
	g.failed = g.failed || strings.Contains(name, "/")
	return qualifiedName.ReplaceAllStringFunc(strings.ReplaceAll(name, "[]uint8", "[]byte"), func(qualified string) string {
		from, bare, _ := strings.Cut(qualified, ".")
		if from == own {
			return bare
		}
		g.failed = g.failed || !token.IsExported(bare)
		return qualified
	})
}

func (g golang) reaches(record, field *value.Value) bool {
	return g.forReading || !field.Hidden || strings.HasPrefix(record.Type, packageOf(g.Tests)+".")
}

func (g golang) literal(v *value.Value) string {
	switch v.Kind {
	case value.Nil:
		if v.Boxed && v.Type != "" && v.From != "interface" {
			return "(" + g.typeName(v.Type) + ")(nil)"
		}
		return "nil"
	case value.Bool, value.Int, value.Float, value.Text, value.Bytes:
		return g.scalar(v)
	case value.List, value.Tuple, value.Map, value.Record:
		return g.composite(v)
	case value.Pointer:
		if v.Parts[0].Is(value.Record, value.List, value.Tuple, value.Map) {
			return "&" + g.literal(v.Parts[0])
		}
		return fmt.Sprintf("&[]%s{%s}[0]", g.typeName(v.Parts[0].Type), g.literal(v.Parts[0]))
	case value.Made:
		g.failed = g.failed || v.Text != "UTC" && v.Text != "Local"
		return fmt.Sprintf("time.Unix(%s).%s()", strings.Join(g.literals(v.Parts), ", "), v.Text)
	case value.Error:
		return g.unwritable("error(" + strconv.Quote(v.Text) + ")")
	default:
		if v.Type == "context.backgroundCtx" {
			return "context.Background()"
		}
		return g.unwritable(cmp.Or(g.typeName(v.Type), "…"))
	}
}

func (g golang) scalar(v *value.Value) string {
	written := cmp.Or(map[string]string{"NaN": "math.NaN()", "Infinity": "math.Inf(1)", "-Infinity": "math.Inf(-1)"}[v.Text], v.Text)
	needsType := v.Boxed || v.Pass == value.Receiver || written != v.Text && v.Type != "float64"
	switch v.Kind {
	case value.Text:
		written = strconv.Quote(v.Text)
	case value.Bytes:
		written, needsType = quoteBytes(v), needsType || v.From != "string"
	default:
	}
	if needsType && !slices.Contains([]string{"int", "string", "bool"}, v.Type) {
		return g.typeName(v.Type) + "(" + written + ")"
	}
	return written
}

func isZero(v *value.Value) bool {
	if v.Is(value.Record, value.Tuple) && !v.Boxed {
		return !slices.ContainsFunc(v.Parts, func(part *value.Value) bool { return !isZero(part) })
	}
	return v.Is(value.Nil) || !v.Boxed && (v.Is(value.Text) && v.Text == "" || v.Is(value.Int, value.Float, value.Bool) && (v.Text == "0" || v.Text == "false"))
}

func (g golang) composite(v *value.Value) string {
	var parts []string
	for _, part := range v.Parts {
		switch {
		case v.Is(value.Map):
			parts = append(parts, strings.Join(g.literals(part.Parts), ": "))
		case !v.Is(value.Record):
			parts = append(parts, g.literal(part))
		case !isZero(part):
			g.failed = g.failed || !g.reaches(v, part)
			parts = append(parts, part.Name+": "+g.literal(part))
		}
	}
	if v.Type == "" {
		return strings.Join(parts, ", ")
	}
	return g.typeName(v.Type) + "{" + strings.Join(parts, ", ") + "}"
}

func (g golang) call(call *value.Value, texts []string) string {
	callee := ""
	if len(texts) > 0 && call.Parts[0].Pass == value.Receiver {
		if callee = texts[0]; call.Parts[0].Is(value.Nil) {
			callee = "(" + g.typeName(call.Parts[0].Type) + ")(nil)"
		} else if !identifier.MatchString(callee) && !strings.HasSuffix(callee, ")") {
			callee = "(" + callee + ")"
		}
		callee, texts = callee+"."+g.Name, texts[1:]
		g.typeName(packageOf(g.Source) + "." + g.Name) // fails for a method that the tests cannot reach
	} else {
		callee = g.typeName(packageOf(g.Source) + "." + g.Name)
	}
	if len(texts) > 0 && call.Parts[len(call.Parts)-1].Pass == value.Spread {
		texts[len(texts)-1] += "..."
	}
	return callee + "(" + strings.Join(texts, ", ") + ")"
}

func (g golang) comparable(v *value.Value) bool {
	return !v.Is(value.Shared, value.Again, value.Error, value.Made) && v.Type != "" && (v.Kind != value.Float || v.Text != "NaN") &&
		(v.Kind != value.Record || !slices.ContainsFunc(v.Parts, func(field *value.Value) bool { return !g.reaches(v, field) })) || v.Is(value.Nil)
}

// inside writes the choice of a result as a digit after the hole.
func (g golang) inside(expression string, outer *value.Value, index int) string {
	if outer.Boxed {
		expression += ".(" + g.typeName(outer.Type) + ")"
	}
	switch part := outer.Parts[index]; {
	case outer.Type == "" && expression == hole:
		return hole + strconv.Itoa(index)
	case outer.Type == "" && len(outer.Parts) == 1:
		return expression
	case outer.Is(value.Pointer) && part.Is(value.Record):
		return expression
	case outer.Is(value.Pointer):
		return "(*" + expression + ")"
	case outer.Is(value.Record) && g.reaches(outer, part):
		return expression + "." + part.Name
	case outer.Is(value.List, value.Tuple):
		return fmt.Sprintf("%s[%d]", expression, index)
	}
	return ""
}

func (golang) measure(expression string, today, other *value.Value) (string, *value.Value) {
	switch {
	case today.Is(value.Error):
		return expression, today
	case other.Is(value.Nil) && other.From != "slice" && other.From != "map":
		return "(" + expression + " != nil)", &value.Value{Kind: value.Bool, Text: "true"}
	case today.Is(value.Made):
		return expression + ".Unix()", today.Parts[0]
	case today.Is(value.List, value.Map) && !today.Boxed && other != nil && len(today.Parts) != len(other.Parts):
		return "len(" + expression + ")", whole(len(today.Parts))
	case today.Type == "" && len(today.Parts) == 0: // the other version panics
		return "", &value.Value{}
	}
	return "", nil
}

func (g golang) bind(name, literal string) string { return name + " := " + literal }

func (g golang) throws(call string, _ value.Outcome) string {
	if strings.HasPrefix(g.Pin, "assert.") {
		return "assert.Panics(t, func() { " + call + " })"
	}
	return "func() {\n\tdefer func() {\n\t\tif recover() == nil {\n\t\t\tt.Error(\"no panic\")\n\t\t}\n\t}()\n\t" + call + "\n}()"
}

func (g golang) equals(call, expression string, want *value.Value, today value.Outcome) string {
	if expression == "" {
		return call + " // must not panic"
	}
	before, start := call+"\n", ""
	if at := strings.Index(expression, hole); at >= 0 {
		names := slices.Repeat([]string{"_"}, len(today.Result.Parts))
		names[expression[at+1]-'0'] = "got"
		before, start, expression = "", strings.Join(names, ", ")+" := "+call+"; ", expression[:at]+"got"+expression[at+2:]
	}
	typed := *want
	typed.Boxed = want.Boxed || want.Is(value.Bytes)
	condition := ""
	switch isPlain := want.Is(value.Bool, value.Int, value.Float, value.Text) || g.literal(&typed) == "nil"; {
	case want.Is(value.Error):
		condition = fmt.Sprintf("%s == nil || %[1]s.Error() != %q", expression, want.Text)
	case strings.HasPrefix(g.Pin, "assert.") && strings.HasPrefix(start, "got := ") && expression == "got" && !want.Is(value.Nil):
		return fill(g.Pin, call, g.literal(&typed))
	case isPlain:
		condition = expression + " != " + g.literal(&typed)
	default:
		condition = fmt.Sprintf("!reflect.DeepEqual(%s, %s)", expression, g.literal(&typed))
	}
	return fmt.Sprintf("%sif %s%s {\n\tt.Errorf(\"got %%v\", %s)\n}", before, start, condition, expression)
}
