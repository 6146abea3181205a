// Package value is the form in which the guards of every language hand over arguments and results, and take inputs.
// A run-time writes a live value as such a tree, and builds a fresh copy from it for every call.
package value

import (
	"encoding/json"
	"slices"
)

// Kind says how a Value is read.
type Kind string

// The kinds.
const (
	Nil     Kind = "nil"  // Text is its spelling
	Bool    Kind = "bool" // Text is "true" or "false"
	Int     Kind = "int"
	Float   Kind = "float"
	Text    Kind = "text"
	Bytes   Kind = "bytes"  // each character of Text is one byte
	Choice  Kind = "choice" // Text names one of an enum's Options
	List    Kind = "list"
	Set     Kind = "set"
	Tuple   Kind = "tuple"   // a list of fixed length
	Map     Kind = "map"     // each part is a Tuple of key and value
	Record  Kind = "record"  // each part has a Name
	Pointer Kind = "pointer" // it has one part
	Made    Kind = "made"    // a library's value, whose parts are the arguments that make it
	Shared  Kind = "shared"  // a function or the like, which is not copied or looked into; Text is its key
	Again   Kind = "again"   // the value whose ID is Text
	Error   Kind = "error"   // Text is its message
	Call    Kind = "call"    // its parts are the receiver and the arguments; Text is its style
)

// The styles of a Call.
const (
	Function    = "function" // with a receiver, a method
	Getter      = "getter"
	Constructor = "new"
	Unnamed     = "unnamed" // a test could not make this call: the function is local, or a decorator stands before it
)

// The ways to pass a part of a Call, besides by position.
const (
	Receiver = "self"
	Keyword  = "="
	Spread   = "*"
	Keywords = "**"
)

// Value is one node. Values are never changed: With gives a changed copy.
type Value struct {
	Slot
	Kind Kind   `json:"k"`
	Text string `json:"v,omitempty"`
	// Type is the class or type, as the language spells it, and From its module. For Go, From is the kind of type.
	Type    string   `json:"t,omitempty"`
	From    string   `json:"m,omitempty"`
	Parts   []*Value `json:"c,omitempty"`
	Options []string `json:"o,omitempty"`
	// Like is an element that an empty collection could have, or a value that could stand in place of a Nil.
	Like *Value `json:"z,omitempty"`
	ID   string `json:"i,omitempty"`
	// Built says how a Record is written. Without it, the fields are put into a blank object.
	Built string `json:"b,omitempty"`
}

// The ways in which a Record is built.
const (
	Literal    = "literal"  // a plain object or dict, which may have any keys
	ByKeywords = "keywords" // its class takes its fields by name
	BySlots    = "slots"    // the fields are set one by one
)

// Slot is what belongs to a value's place, and stays when another takes it.
type Slot struct {
	Name string `json:"n,omitempty"`
	Pass string `json:"p,omitempty"`
	// Hidden is set for a private field, whose class may hold it to rules that are not known.
	Hidden bool `json:"h,omitempty"`
	// Boxed is set where Go has an interface, so that a literal must spell its type.
	Boxed bool `json:"x,omitempty"`
	// Default is what a parameter has if it is left out.
	Default *Value `json:"d,omitempty"`
}

// Outcome is how one call ended.
type Outcome struct {
	Result *Value `json:"result"`
	// Error is what was thrown. Crash is set if the language itself threw it.
	Error *Value `json:"error"`
	Crash bool   `json:"crash"`
	// After has, for each part of the call, what became of it, or nil if it stayed as it was.
	After []*Value `json:"after"`
	// Awaited is set if the call gave a promise, and Drained if it gave an iterator, whose elements are the Result.
	Awaited bool `json:"awaited"`
	Drained bool `json:"drained"`
}

// Path leads from a value to one inside it, by positions in Parts.
type Path []int

// At returns the value at the end of a path.
func (v *Value) At(path Path) *Value {
	for _, i := range path {
		v = v.Parts[i]
	}
	return v
}

// With returns a copy that has another value at the end of a path.
func (v *Value) With(path Path, other *Value) *Value {
	if len(path) == 0 {
		placed := *other
		placed.Slot = v.Slot
		return &placed
	}
	parts := slices.Clone(v.Parts)
	parts[path[0]] = parts[path[0]].With(path[1:], other)
	return v.WithParts(parts...)
}

// WithParts returns a copy with other parts.
func (v *Value) WithParts(parts ...*Value) *Value {
	changed := *v
	changed.Parts = parts
	return &changed
}

// WithText returns a copy with another text.
func (v *Value) WithText(text string) *Value {
	changed := *v
	changed.Text = text
	return &changed
}

// Named returns a copy that is a field or parameter of that name.
func (v *Value) Named(name string) *Value {
	changed := *v
	changed.Slot = Slot{Name: name}
	return &changed
}

// Part returns the part with a name, or nil.
func (v *Value) Part(name string) *Value {
	if i := slices.IndexFunc(v.Parts, func(part *Value) bool { return part.Name == name }); i >= 0 {
		return v.Parts[i]
	}
	return nil
}

// Is reports whether the value has one of the kinds.
func (v *Value) Is(kinds ...Kind) bool { return v != nil && slices.Contains(kinds, v.Kind) }

// Has reports whether the value, or one inside it, fits.
func (v *Value) Has(fits func(*Value) bool) bool {
	return v != nil && (fits(v) || slices.ContainsFunc(v.Parts, func(part *Value) bool { return part.Has(fits) }))
}

// Same reports whether two values have the same content, wherever they stand.
func Same(a, b *Value) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && a.Text == b.Text && a.Type == b.Type &&
		slices.EqualFunc(a.Parts, b.Parts, func(x, y *Value) bool { return x.Name == y.Name && Same(x, y) })
}

// Size is about the length of the value as source text.
func (v *Value) Size() int {
	if Same(v, v.Default) {
		return 0
	}
	size := 2 + len(v.Text)
	for _, part := range v.Parts {
		size += part.Size()
	}
	return size
}

// JSON is the value as a run-time reads it.
func (v *Value) JSON() json.RawMessage {
	encoded, _ := json.Marshal(v) // it holds only texts and lists
	return encoded
}
