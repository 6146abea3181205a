package javascript

import (
	"strconv"
	"strings"
)

// shape is a type as the run-time reads it; see Shape in its types.d.ts. A nil shape is unknown.
type shape struct {
	Kind   string   `json:"t"`
	Name   string   `json:"name,omitempty"`
	Class  string   `json:"class,omitempty"`
	Of     *shape   `json:"of,omitempty"`
	Key    *shape   `json:"key,omitempty"`
	Items  []*shape `json:"items,omitempty"`
	Values []any    `json:"values,omitempty"`
	// members are the names of an enum's Values, where they have names.
	members []string
	// isPresent marks an unknown type that surely excludes null and undefined.
	isPresent bool
}

func (s *shape) kind() string {
	if s == nil {
		return "unknown"
	}
	return s.Kind
}

// present stands for a type of which only that is known.
func present() *shape { return &shape{Kind: "unknown", isPresent: true} }

func (s *shape) isKnown() bool { return s != nil && (s.Kind != "unknown" || s.isPresent) }

// settled returns what a promise resolves to, or else the shape itself.
func (s *shape) settled() *shape {
	if s.kind() == "promise" {
		return s.Of
	}
	return s
}

// named returns the shape as a field of a record.
func (s *shape) named(name string) *shape {
	field := shape{Kind: "unknown"}
	if s != nil {
		field = *s
	}
	field.Name = name
	return &field
}

// isEnd reports whether an expression is the first member of an enum, or the last.
func (s *shape) isEnd(n *node, first bool) bool {
	index := len(s.Values) - 1
	if first {
		index = 0
	}
	if n.Is("member_expression") && index < len(s.members) {
		return n.Get("property").Text() == s.members[index]
	}
	value, ok := constantValue(n)
	return ok && value == s.Values[index]
}

// constantValue returns the value of a string or number literal.
func constantValue(n *node) (any, bool) {
	if isString(n) {
		return unquote(n), true
	}
	text := strings.NewReplacer("_", "", " ", "").Replace(n.Text())
	if whole, err := strconv.ParseInt(text, 0, 64); err == nil {
		return float64(whole), true
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && !n.Is("identifier")
}
