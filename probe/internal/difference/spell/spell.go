// Package spell writes a difference as source text: the call, both outcomes, and an assertion that tells them apart.
package spell

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/text"
	"gutcheck/probe/internal/difference/value"
	"gutcheck/probe/result"
)

// Setting is where the call is to be written.
type Setting struct {
	Language string
	// Name is the function's, and Source is its file.
	Name, Source string
	// Tests is the text of the test file, and Pin the way in which it asserts: see source.Test.
	Tests, Pin string
	Names      *Names
}

// Names remembers how one test file writes names, since that is slow to find.
type Names struct{ known map[string]string }

const (
	shortValue       = 100
	longestShown     = 240
	longestAssertion = 1500
)

// dialect is what differs between the languages.
type dialect interface {
	literal(v *value.Value) string
	// call takes the texts of the call's parts.
	call(call *value.Value, parts []string) string
	// comparable reports whether a literal would be equal to this node, if its parts are.
	comparable(v *value.Value) bool
	// inside returns the expression for a part of a value, or "".
	inside(expression string, outer *value.Value, index int) string
	// measure returns an expression and its value that tell two values apart where no part of them does.
	measure(expression string, today, other *value.Value) (string, *value.Value)
	bind(name, literal string) string
	throws(call string, today value.Outcome) string
	// equals takes the expression for the call's outcome, which leads to the value if it has a hole for the result.
	equals(call, expression string, want *value.Value, today value.Outcome) string
}

// hole stands for the call's result in an expression.
const hole = "\x00"

// page is the state of one text.
type page struct {
	Setting
	// forReading asks for a description, where source text would be long or cannot be had.
	forReading bool
	// failed is set once something was written that a test could not run.
	failed bool
	setUp  []string
}

func (p *page) dialect() dialect {
	switch p.Language {
	case "go":
		return golang{p}
	case "python":
		return python{p}
	}
	return javascript{p}
}

// prose matches strings and comments.
var prose = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\x60[^\x60\n]*\x60|(?://|# ).*`)

// qualified returns a name as the tests write it, which may be after that of its module, or "" if they do not use it.
func (p *page) qualified(name string) string {
	if p.forReading {
		return name
	}
	return list.Remembered(&p.Names.known, name, func() string { return p.asWritten(name) })
}

func (p *page) asWritten(name string) string {
	match := regexp.MustCompile(`(?:^|[^\w$.])((?:[\w$]+\.)*` + regexp.QuoteMeta(name) + `)(?:[(.,)<]| \})`).FindStringSubmatch(prose.ReplaceAllString(p.Tests, " "))
	if match == nil {
		return ""
	}
	return match[1]
}

func (p *page) unwritable(description string) string {
	p.failed = true
	return description
}

func (p *page) literals(values []*value.Value) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = p.dialect().literal(v)
	}
	return texts
}

// Difference words two outcomes of a call. It returns false if no equality could tell them apart.
func Difference(setting Setting, call *value.Value, today, other value.Outcome) (result.Difference, bool) {
	reading, writing := &page{Setting: setting, forReading: true}, &page{Setting: setting}
	found := result.Difference{Call: reading.dialect().call(call, list.Map(reading.literals(call.Parts), shown))}
	changed := changedPart(call, today, other)
	switch {
	case today.Error != nil || other.Error != nil:
		if value.Same(today.Error, other.Error) || today.Crash && other.Crash {
			return found, false
		}
		found.Today, found.Other = reading.ending(today), reading.ending(other)
		found.Assertion = writing.assertResult(call, today, other)
	case !alike(today.Result, other.Result):
		found.Part, found.Today, found.Other = reading.contrast("result", today.Result, other.Result)
		found.Assertion = writing.assertResult(call, today, other)
	case changed >= 0:
		name, a, b := nameOf(call, changed), after(call, today, changed), after(call, other, changed)
		found.Part, found.Today, found.Other = reading.contrast(name, a, b)
		found.Part, found.Assertion = cmp.Or(found.Part, name), writing.assertAfter(call, changed, today, b)
	default:
		return found, false
	}
	found.Assertion = strings.Join(append(writing.setUp, found.Assertion), "\n")
	if writing.failed || call.Text == value.Unnamed || len(found.Assertion) > longestAssertion || strings.ContainsRune(found.Assertion, '\uFFFD') {
		found.Assertion = ""
	}
	return found, true
}

func shown(source string) string { return text.Clip(source, longestShown) }

func (p *page) ending(outcome value.Outcome) string {
	if outcome.Error != nil {
		return shown("throws " + p.dialect().literal(outcome.Error))
	}
	return shown(cmp.Or(p.dialect().literal(outcome.Result), "nothing"))
}

// contrast shows two values whole if they are short, and otherwise the part in which they differ.
func (p *page) contrast(name string, today, other *value.Value) (part, a, b string) {
	d, expression := p.dialect(), name
	for today.Size()+other.Size() > shortValue {
		i := firstDifferent(today, other)
		if i < 0 || counterpart(today, other, i) == nil || d.inside(expression, today, i) == "" {
			break
		}
		expression, today, other = d.inside(expression, today, i), today.Parts[i], counterpart(today, other, i)
	}
	if expression != name {
		part = expression
	}
	return part, shown(d.literal(today)), shown(d.literal(other))
}

func (p *page) assertResult(call *value.Value, today, other value.Outcome) string {
	d := p.dialect()
	made := d.call(call, p.literals(call.Parts))
	if today.Error != nil {
		return d.throws(made, today)
	}
	expression, want := p.focus(hole, today.Result, other.Result)
	return d.equals(made, expression, want, today)
}

func (p *page) assertAfter(call *value.Value, changed int, today value.Outcome, other *value.Value) string {
	d, name, parts := p.dialect(), nameOf(call, changed), p.literals(call.Parts)
	if pass := call.Parts[changed].Pass; pass == value.Keywords || today.Drained {
		p.failed = true
	}
	p.setUp, parts[changed] = append(p.setUp, d.bind(name, parts[changed])), name
	expression, want := p.focus(name, after(call, today, changed), other)
	return d.equals(d.call(call, parts), expression, want, today)
}

// focus narrows an expression until its value can be written in short. Other is nil where that version has nothing.
func (p *page) focus(expression string, today, other *value.Value) (string, *value.Value) {
	d := p.dialect()
	isComparable := !today.Has(func(v *value.Value) bool { return !d.comparable(v) })
	if isComparable && (today.Size() <= shortValue || len(today.Parts) == 0) {
		return expression, today
	}
	if i := firstDifferent(today, other); i >= 0 && d.inside(expression, today, i) != "" {
		return p.focus(d.inside(expression, today, i), today.Parts[i], counterpart(today, other, i))
	}
	if measured, want := d.measure(expression, today, other); want != nil {
		return measured, want
	}
	p.failed = p.failed || !isComparable
	return expression, today
}

// firstDifferent returns the position of a part that the other value has not, or -1 if they differ in another way.
func firstDifferent(today, other *value.Value) int {
	if other != nil && (today.Kind != other.Kind || today.Type != other.Type) || today.Is(value.Set, value.Made) {
		return -1
	}
	for i, part := range today.Parts {
		if !alike(part, counterpart(today, other, i)) {
			return i
		}
	}
	return -1
}

func counterpart(today, other *value.Value, i int) *value.Value {
	switch {
	case other == nil:
		return nil
	case today.Is(value.Record):
		return other.Part(today.Parts[i].Name)
	case i < len(other.Parts):
		return other.Parts[i]
	}
	return nil
}

// alike is equality as tests have it: 1 is 1.0, and 0 is -0.
func alike(a, b *value.Value) bool {
	if a.Is(value.Int, value.Float) && b.Is(value.Int, value.Float) && (a.Kind == value.Float || b.Kind == value.Float) {
		x, _ := strconv.ParseFloat(a.Text, 64) // the run-time wrote it
		y, _ := strconv.ParseFloat(b.Text, 64)
		return x == y || a.Text == b.Text
	}
	return a != nil && b != nil && a.Kind == b.Kind && a.Text == b.Text && a.Type == b.Type &&
		slices.EqualFunc(a.Parts, b.Parts, func(x, y *value.Value) bool { return x.Name == y.Name && alike(x, y) })
}

func changedPart(call *value.Value, today, other value.Outcome) int {
	for i := range call.Parts {
		if !alike(after(call, today, i), after(call, other, i)) {
			return i
		}
	}
	return -1
}

func after(call *value.Value, outcome value.Outcome, i int) *value.Value {
	if i < len(outcome.After) && outcome.After[i] != nil {
		return outcome.After[i]
	}
	return call.Parts[i]
}

func nameOf(call *value.Value, i int) string {
	if part := call.Parts[i]; part.Pass != value.Receiver && len(part.Name) > 1 && part.Name != "got" {
		return part.Name
	}
	return "subject"
}

func whole(n int) *value.Value { return &value.Value{Kind: value.Int, Text: strconv.Itoa(n)} }

func fill(pin, call, want string) string {
	return strings.NewReplacer("{call}", call, "{result}", want).Replace(pin)
}

var identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)

// quote escapes only what all three languages read in the same way.
func quote(content string, mark rune) string {
	var quoted strings.Builder
	for _, r := range content {
		switch escaped := strconv.QuoteRune(r); {
		case r == mark || r == '\\':
			quoted.WriteString(`\` + string(r))
		case r == '\'' || strconv.IsPrint(r) || r > 0xffff:
			quoted.WriteRune(r)
		case r == '\a':
			quoted.WriteString(`\x07`)
		default:
			quoted.WriteString(escaped[1 : len(escaped)-1])
		}
	}
	return string(mark) + quoted.String() + string(mark)
}

func bytesOf(v *value.Value) []byte {
	var content []byte
	for _, r := range v.Text {
		content = append(content, byte(r)) //nolint:gosec // each stands for a byte
	}
	return content
}

// quoteBytes serves Go and Python.
func quoteBytes(v *value.Value) string {
	var quoted strings.Builder
	for _, b := range bytesOf(v) {
		escaped := strconv.Quote(string([]byte{b}))
		quoted.WriteString(escaped[1 : len(escaped)-1])
	}
	return `"` + quoted.String() + `"`
}
