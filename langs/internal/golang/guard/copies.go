//go:build go1.21

package guard

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"sort"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"
)

// tree is a value as probe/internal/difference/value has it.
type tree struct {
	Kind   string  `json:"k"`
	Text   string  `json:"v,omitempty"`
	Type   string  `json:"t,omitempty"`
	From   string  `json:"m,omitempty"`
	Parts  []*tree `json:"c,omitempty"`
	Like   *tree   `json:"z,omitempty"`
	ID     string  `json:"i,omitempty"`
	Name   string  `json:"n,omitempty"`
	Pass   string  `json:"p,omitempty"`
	Hidden bool    `json:"h,omitempty"`
	Boxed  bool    `json:"x,omitempty"`
}

const (
	mostNodes    = 3000
	deepestNode  = 40
	longestValue = 20_000
)

// uncopyable is the panic for a value that no tree can hold.
type uncopyable string

const tooLarge uncopyable = "too large"

var (
	timeType  = reflect.TypeOf(time.Time{})
	plainType = reflect.TypeOf(errors.New(""))
)

// copier writes live values as trees, and builds fresh copies from those. It knows the types and functions that it saw.
type copier struct {
	types  map[string]reflect.Type
	shared map[string]reflect.Value
	seen   map[address]*tree
	left   int
	// isOutcome leaves out what parts share, and what cannot be looked into.
	isOutcome bool
	// imagining counts the examples that are being written.
	imagining int
}

type address struct {
	at   uintptr
	kind reflect.Type
}

func (c *copier) write(isOutcome bool, values ...reflect.Value) []*tree {
	c.seen, c.left, c.isOutcome, c.imagining = map[address]*tree{}, mostNodes, isOutcome, 0
	var nodes []*tree
	for _, value := range values {
		nodes = append(nodes, c.node(value, 0))
	}
	return nodes
}

// opened makes a field readable and settable, exported or not.
func opened(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem()
}

func addressable(value reflect.Value) reflect.Value {
	if value.CanAddr() {
		return value
	}
	placed := reflect.New(value.Type()).Elem()
	placed.Set(value)
	return placed
}

// isShared reports whether values of a type are passed on as they are.
func isShared(kind reflect.Type) bool {
	name := strings.TrimPrefix(kind.String(), "*")
	switch name {
	case "regexp.Regexp", "time.Location", "log.Logger", "slog.Logger", "reflect.rtype", "template.Template":
		return true
	}
	return kind.Kind() == reflect.Func || strings.HasPrefix(name, "context.") || kind.Kind() == reflect.Pointer && kind.Implements(errorType) && isLibrary(kind.Elem())
}

func (c *copier) node(value reflect.Value, depth int) *tree {
	if c.left--; c.left < 0 || depth > deepestNode {
		panic(tooLarge)
	}
	kind := value.Type()
	n := &tree{Type: kind.String(), From: kind.Kind().String()}
	switch {
	case isNil(value):
		if n.Kind, n.Text = "nil", "nil"; kind.Kind() == reflect.Pointer || kind.Kind() == reflect.Slice || kind.Kind() == reflect.Map {
			n.Like = c.example(kind, depth)
		}
	case kind.Kind() == reflect.Interface:
		if err, isError := value.Interface().(error); isError && c.isOutcome && (kind == errorType || value.Elem().Type() == plainType) && !isNil(value.Elem()) {
			return &tree{Kind: "error", Text: err.Error(), Type: "error"}
		}
		c.types[value.Elem().Type().String()] = value.Elem().Type()
		n = c.node(value.Elem(), depth+1)
		n.Boxed = true
	case isShared(kind):
		if n.Kind = "shared"; !c.isOutcome {
			n.Text = n.Type + strconv.Itoa(c.left)
			c.shared[n.Text] = value
		}
	case kind == timeType:
		moment, _ := value.Interface().(time.Time)
		n.Kind, n.Text = "made", moment.Location().String()
		n.Parts = []*tree{c.node(reflect.ValueOf(moment.Unix()), depth), c.node(reflect.ValueOf(moment.Nanosecond()), depth)}
		c.shared["zone "+n.Text] = reflect.ValueOf(moment.Location())
	case kind.Kind() == reflect.Pointer:
		return c.pointer(n, value, depth)
	case !scalar(n, value):
		c.composite(n, value, depth)
	}
	return n
}

// example writes a value of a type for a place that holds none.
func (c *copier) example(kind reflect.Type, depth int) (like *tree) {
	if c.isOutcome || c.imagining > 0 || depth > 3 {
		return nil
	}
	left := c.left
	c.imagining++
	defer func() { c.imagining, c.left, _ = 0, left, recover() }()
	switch {
	case kind.Kind() == reflect.Pointer && !isLibrary(kind.Elem()):
		return c.node(reflect.New(kind.Elem()).Convert(kind), depth)
	case kind.Kind() == reflect.Slice:
		return c.node(reflect.MakeSlice(kind, 1, 1), depth)
	case kind.Kind() == reflect.Map:
		made := reflect.MakeMap(kind)
		made.SetMapIndex(reflect.Zero(kind.Key()), reflect.Zero(kind.Elem()))
		return c.node(made, depth)
	}
	return nil
}

func (c *copier) pointer(n *tree, value reflect.Value, depth int) *tree {
	at := address{value.Pointer(), value.Type()}
	if earlier := c.seen[at]; earlier != nil {
		if earlier.ID == "" && c.isOutcome {
			earlier.ID = strconv.Itoa(depth)
		} else if earlier.ID == "" {
			earlier.ID = strconv.Itoa(c.left)
		}
		return &tree{Kind: "again", Text: earlier.ID, Type: n.Type}
	}
	c.seen[at] = n
	if n.Kind, n.Parts = "pointer", []*tree{c.node(value.Elem(), depth+1)}; c.isOutcome {
		delete(c.seen, at)
	}
	return n
}

func scalar(n *tree, value reflect.Value) bool {
	switch kind := value.Kind(); {
	case kind == reflect.Bool:
		n.Kind, n.Text = "bool", strconv.FormatBool(value.Bool())
	case value.CanInt():
		n.Kind, n.Text = "int", strconv.FormatInt(value.Int(), 10)
	case value.CanUint():
		n.Kind, n.Text = "int", strconv.FormatUint(value.Uint(), 10)
	case value.CanFloat():
		if n.Kind, n.Text = "float", strconv.FormatFloat(value.Float(), 'g', -1, value.Type().Bits()); math.IsInf(value.Float(), 0) {
			n.Text = strings.TrimPrefix(n.Text, "+") + "inity"
		}
	case kind == reflect.String && utf8.ValidString(value.String()):
		n.Kind, n.Text = "text", value.String()
	case kind == reflect.String:
		n.Kind, n.Text = "bytes", characters([]byte(value.String()))
	case kind == reflect.Slice && value.Type().Elem().Kind() == reflect.Uint8:
		n.Kind, n.Text = "bytes", characters(value.Bytes())
	default:
		return false
	}
	if len(n.Text) > longestValue {
		panic(tooLarge)
	}
	return true
}

func characters(content []byte) string {
	runes := make([]rune, len(content))
	for i, b := range content {
		runes[i] = rune(b)
	}
	return string(runes)
}

func (c *copier) composite(n *tree, value reflect.Value, depth int) {
	switch kind := value.Type(); {
	case kind.Kind() == reflect.Slice || kind.Kind() == reflect.Array:
		if n.Kind = "list"; kind.Kind() == reflect.Array {
			n.Kind = "tuple"
		}
		for i := 0; i < value.Len(); i++ {
			n.Parts = append(n.Parts, c.node(value.Index(i), depth+1))
		}
	case kind.Kind() == reflect.Map:
		n.Kind = "map"
		for _, key := range c.sortedKeys(value) {
			n.Parts = append(n.Parts, &tree{Kind: "tuple", Parts: []*tree{c.node(key, depth+1), c.node(value.MapIndex(key), depth+1)}})
		}
	case kind.Kind() == reflect.Struct && !isLive(kind):
		c.record(n, addressable(value), depth)
	case c.isOutcome:
		n.Kind = "shared"
	default:
		panic(uncopyable("a " + n.Type))
	}
	if len(n.Parts) == 0 && (n.Kind == "list" || n.Kind == "map") {
		if like := c.example(value.Type(), depth); like != nil {
			n.Like = like.Parts[0]
		}
	}
}

// isLive reports whether a type stands for something outside the process, or for the test itself.
func isLive(kind reflect.Type) bool {
	path := kind.PkgPath()
	return path == "os" || path == "testing" || path == "internal/poll" || kind.String() == "sql.DB" || kind.String() == "sync.WaitGroup"
}

func (c *copier) record(n *tree, value reflect.Value, depth int) {
	n.Kind = "record"
	for i := 0; i < value.NumField(); i++ {
		// A copy gets a lock of its own, which nobody holds.
		switch field := value.Type().Field(i); field.Type.String() {
		case "sync.Mutex", "sync.RWMutex", "sync.Pool":
		default:
			if field.Name != "_" && (value.Type().String() != "strings.Builder" || field.Name != "addr") {
				part := c.node(opened(value.Field(i)), depth+1)
				part.Name, part.Hidden = field.Name, !field.IsExported()
				n.Parts = append(n.Parts, part)
			}
		}
	}
}

func (c *copier) sortedKeys(of reflect.Value) []reflect.Value {
	keys := of.MapKeys()
	if len(keys) > mostNodes {
		panic(tooLarge)
	}
	texts := make([][]byte, len(keys))
	apart := copier{types: c.types, shared: c.shared}
	for i, key := range keys {
		texts[i], _ = json.Marshal(apart.write(true, key)) // it holds only texts and lists
	}
	sort.Sort(byText{keys, texts})
	return keys
}

type byText struct {
	keys  []reflect.Value
	texts [][]byte
}

func (s byText) Len() int           { return len(s.keys) }
func (s byText) Less(i, j int) bool { return bytes.Compare(s.texts[i], s.texts[j]) < 0 }
func (s byText) Swap(i, j int) {
	s.keys[i], s.keys[j], s.texts[i], s.texts[j] = s.keys[j], s.keys[i], s.texts[j], s.texts[i]
}

// build sets a zero value. It panics if the type has no value like the node.
func (c *copier) build(target reflect.Value, n *tree, built map[string]reflect.Value) {
	switch kind := target.Type(); {
	case kind.Kind() == reflect.Interface && n.From != "interface":
		inner := reflect.New(c.types[n.Type]).Elem()
		c.build(inner, n, built)
		target.Set(inner)
	case n.Kind == "nil":
	case n.Kind == "shared":
		target.Set(c.shared[n.Text])
	case n.Kind == "again":
		target.Set(built[n.Text])
	case n.Kind == "made":
		var seconds, nanoseconds int64
		setScalar(reflect.ValueOf(&seconds).Elem(), n.Parts[0])
		setScalar(reflect.ValueOf(&nanoseconds).Elem(), n.Parts[1])
		zone, _ := c.shared["zone "+n.Text].Interface().(*time.Location)
		target.Set(reflect.ValueOf(time.Unix(seconds, nanoseconds).In(zone)))
	case n.Kind == "pointer":
		target.Set(reflect.New(kind.Elem()))
		built[n.ID] = target
		c.build(target.Elem(), n.Parts[0], built)
	case n.Kind == "record":
		for _, part := range n.Parts {
			c.build(opened(target.FieldByName(part.Name)), part, built)
		}
	case n.Kind == "map":
		target.Set(reflect.MakeMap(kind))
		for _, pair := range n.Parts {
			key, element := reflect.New(kind.Key()).Elem(), reflect.New(kind.Elem()).Elem()
			c.build(key, pair.Parts[0], built)
			c.build(element, pair.Parts[1], built)
			if target.MapIndex(key).IsValid() {
				panic("a literal cannot have a key twice")
			}
			target.SetMapIndex(key, element)
		}
	case n.Kind == "list" || n.Kind == "tuple":
		if n.Kind == "list" {
			target.Set(reflect.MakeSlice(kind, len(n.Parts), len(n.Parts)))
		}
		for i, part := range n.Parts {
			c.build(target.Index(i), part, built)
		}
	default:
		setScalar(target, n)
	}
}

func setScalar(target reflect.Value, n *tree) {
	var err error
	switch {
	case n.Kind == "bool":
		target.SetBool(n.Text == "true")
	case n.Kind == "text":
		target.SetString(n.Text)
	case n.Kind == "bytes":
		content := make([]byte, 0, utf8.RuneCountInString(n.Text))
		for _, r := range n.Text {
			content = append(content, byte(r))
		}
		target.Set(reflect.ValueOf(content).Convert(target.Type()))
	case target.CanInt():
		var whole int64
		whole, err = strconv.ParseInt(n.Text, 10, target.Type().Bits())
		target.SetInt(whole)
	case target.CanUint():
		var whole uint64
		whole, err = strconv.ParseUint(n.Text, 10, target.Type().Bits())
		target.SetUint(whole)
	default:
		var number float64
		number, err = strconv.ParseFloat(n.Text, target.Type().Bits())
		target.SetFloat(number)
	}
	if err != nil {
		panic(err)
	}
}
