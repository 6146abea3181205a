package install

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"gutcheck/internal/text"
)

const byteOrderMark = "\ufeff"

// document is a JSON settings file. What is not edited keeps its order, spacing and comments.
type document struct {
	value hujson.Value
	root  node
	bom   bool
}

// node is a value in a document, with the layout that new values under it should have.
type node struct {
	*hujson.Value
	// margin is the line break and indentation before the node's closing bracket, and step one level more.
	margin, step string
}

var firstIndent = regexp.MustCompile(`\n([ \t]+)"`)

func parseDocument(content []byte, commented bool) (*document, error) {
	d := &document{bom: bytes.HasPrefix(content, []byte(byteOrderMark))}
	if content = text.Decode(content); len(bytes.TrimSpace(content)) == 0 {
		content = []byte("{}\n")
	}
	var err error
	if d.value, err = hujson.Parse(content); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	d.root = node{&d.value, "\n", "  "}
	if bytes.Contains(content, []byte("\r\n")) {
		d.root.margin = "\r\n"
	}
	if indent := firstIndent.FindSubmatch(content); indent != nil {
		d.root.step = string(indent[1])
	}
	switch {
	case d.root.object() == nil:
		return nil, errors.New("it does not hold a JSON object")
	case hasTrailingComma(&d.value):
		return nil, errors.New("it has a comma before a closing bracket")
	case !commented && !d.value.IsStandard():
		return nil, errors.New("it has a comment, which this client does not read")
	}
	return d, nil
}

// hasTrailingComma relies on hujson's rule that only a last value with a comma after it has AfterExtra.
func hasTrailingComma(root *hujson.Value) bool {
	for value := range root.All() {
		n := node{Value: value}
		if o := n.object(); o != nil && len(o.Members) > 0 && o.Members[len(o.Members)-1].Value.AfterExtra != nil {
			return true
		}
		if a := n.array(); a != nil && len(a.Elements) > 0 && a.Elements[len(a.Elements)-1].AfterExtra != nil {
			return true
		}
	}
	return false
}

func (d *document) bytes() []byte {
	if d.bom {
		return append([]byte(byteOrderMark), d.value.Pack()...)
	}
	return d.value.Pack()
}

func (n node) inner() hujson.ValueTrimmed {
	if n.Value == nil {
		return nil
	}
	return n.Value.Value
}

func (n node) object() *hujson.Object { o, _ := n.inner().(*hujson.Object); return o }
func (n node) array() *hujson.Array   { a, _ := n.inner().(*hujson.Array); return a }

// literal is empty for a node that is absent, an object or an array.
func (n node) literal() hujson.Literal { l, _ := n.inner().(hujson.Literal); return l }

func (n node) absent() bool { return n.Value == nil || n.literal().Kind() == 'n' }

func (n node) child(value *hujson.Value) node { return node{value, n.margin + n.step, n.step} }

// get returns an object's member, whose Value is nil if there is none. Of two with one key the last counts.
func (n node) get(key string) node {
	if o := n.object(); o != nil {
		for i, member := range slices.Backward(o.Members) {
			if keyOf(member) == key {
				return n.child(&o.Members[i].Value)
			}
		}
	}
	return node{}
}

func keyOf(member hujson.ObjectMember) string { return member.Name.Value.(hujson.Literal).String() }

func (n node) elements() []node {
	var elements []node
	if a := n.array(); a != nil {
		for i := range a.Elements {
			elements = append(elements, n.child(&a.Elements[i]))
		}
	}
	return elements
}

// ensure returns an object's member, added with the given value if it is absent or null.
func (n node) ensure(key string, value hujson.ValueTrimmed) node {
	if n.get(key).absent() {
		n.set(key, value)
	}
	return n.get(key)
}

func (n node) set(key string, value hujson.ValueTrimmed) {
	if member := n.get(key); member.Value != nil {
		member.Value.Value = value
		return
	}
	o := n.object()
	o.Members = append(o.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: n.makeRoom(&o.AfterExtra), Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: value},
	})
}

// push adds an empty object to an array.
func (n node) push() node {
	a := n.array()
	a.Elements = append(a.Elements, hujson.Value{BeforeExtra: n.makeRoom(&a.AfterExtra), Value: &hujson.Object{}})
	return n.child(&a.Elements[len(a.Elements)-1])
}

// makeRoom returns what goes before a new last value. Comments before the closing bracket stay where they were.
func (n node) makeRoom(closing *hujson.Extra) hujson.Extra {
	comments := bytes.TrimRight(*closing, " \t\r\n")
	*closing = hujson.Extra(n.margin)
	return hujson.Extra(string(comments) + n.margin + n.step)
}

func (n node) deleteMember(key string) {
	o := n.object()
	for i := len(o.Members) - 1; i >= 0; i-- {
		if keyOf(o.Members[i]) == key {
			next := &o.AfterExtra
			if i+1 < len(o.Members) {
				next = &o.Members[i+1].Name.BeforeExtra
			}
			keepComments(o.Members[i].Name.BeforeExtra, next, len(o.Members) == 1)
			o.Members = slices.Delete(o.Members, i, i+1)
		}
	}
	if len(o.Members) > 0 {
		o.Members[len(o.Members)-1].Value.AfterExtra = nil
	}
}

func (n node) deleteElement(i int) {
	a := n.array()
	next := &a.AfterExtra
	if i+1 < len(a.Elements) {
		next = &a.Elements[i+1].BeforeExtra
	}
	keepComments(a.Elements[i].BeforeExtra, next, len(a.Elements) == 1)
	if a.Elements = slices.Delete(a.Elements, i, i+1); len(a.Elements) > 0 {
		a.Elements[len(a.Elements)-1].AfterExtra = nil
	}
}

// keepComments hands the comments before a value that is being deleted to what follows it.
func keepComments(before hujson.Extra, next *hujson.Extra, only bool) {
	comments := bytes.TrimRight(before, " \t\r\n")
	switch {
	case len(comments) > 0 && !bytes.ContainsRune(*next, '\n'):
		*next = slices.Concat(before, *next)
	case len(comments) > 0:
		*next = slices.Concat(comments, *next)
	case only && next.IsStandard():
		*next = nil
	}
}
