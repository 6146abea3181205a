//go:build go1.21

package guard

import (
	"errors"
	"reflect"
	"regexp"
	"strings"
	"unsafe"
)

const (
	wrongText   = "gutcheck-wrong"
	hugeNumber  = 987654321
	smallNumber = 7
	// maxDepth bounds how many pointers, lists and records a value nests.
	maxDepth = 8
	// maxParts bounds how many of them it has in all.
	maxParts = 5000
)

var (
	errWrong  = errors.New(wrongText)
	errorType = reflect.TypeOf(&errWrong).Elem()
)

// builder makes the high or the low value of any type.
type builder struct {
	high, small bool
	hints       Hints
	path        bool
	inRecord    bool
	outer       *nesting
	parts       *int
}

// nesting lists the types that are being built, innermost first.
type nesting struct {
	kind  reflect.Type
	depth int
	outer *nesting
}

// result fills one result, and reports whether that is more than a stand-in.
// For an interface, seen is the name of the type that the real function returned.
func (b builder) result(target reflect.Value, path bool, seen string) (genuine bool) {
	defer func() {
		if recover() != nil {
			target.SetZero()
			genuine = false
		}
	}()
	b.path, b.parts = path, new(int)
	if target.Kind() == reflect.Interface {
		return b.implement(target, seen)
	}
	return b.fill(target)
}

func (b builder) build(kind reflect.Type) reflect.Value {
	value := reflect.New(kind).Elem()
	b.fill(value)
	return value
}

func (b builder) fill(target reflect.Value) bool {
	if b.fillEnum(target) || b.fillLibrary(target) || b.fillScalar(target) {
		return true
	}
	if !b.descend(target.Type()) {
		return false
	}
	switch kind := target.Type(); kind.Kind() {
	case reflect.Pointer:
		if b.building(kind.Elem()) {
			return false
		}
		target.Set(reflect.New(kind.Elem()))
		return b.fill(target.Elem())
	case reflect.Slice:
		b.fillSlice(target)
	case reflect.Array:
		if target.Len() > 0 {
			b.fill(target.Index(0))
		}
		for filled := 1; filled < target.Len(); filled *= 2 {
			reflect.Copy(target.Slice(filled, target.Len()), target.Slice(0, filled))
		}
	case reflect.Map:
		if target.Set(reflect.MakeMap(kind)); b.high {
			target.SetMapIndex(b.build(kind.Key()), b.build(kind.Elem()))
		}
	case reflect.Struct:
		return b.fillRecord(target)
	case reflect.Chan:
		b.fillChannel(target)
	case reflect.Func:
		b.fillFunc(target)
	case reflect.Interface:
		return b.implement(target, "")
	default:
		return false
	}
	return true
}

func (b *builder) descend(kind reflect.Type) bool {
	next := &nesting{kind: kind, outer: b.outer}
	if b.outer != nil {
		next.depth = b.outer.depth + 1
	}
	b.outer = next
	*b.parts++
	return next.depth < maxDepth && (*b.parts < maxParts || next.depth < 3)
}

func (b builder) building(kind reflect.Type) bool {
	for level := b.outer; level != nil; level = level.outer {
		if level.kind == kind {
			return true
		}
	}
	return false
}

func (b builder) fillEnum(target reflect.Value) bool {
	for _, hint := range b.hints {
		if enum, ok := hint.(Enum); ok && reflect.TypeOf(enum.First) == target.Type() {
			target.Set(reflect.ValueOf(pick(b, enum.First, enum.Last)))
			return true
		}
	}
	return false
}

func pick[T any](b builder, high, low T) T {
	if b.high {
		return high
	}
	return low
}

func (b builder) number() int64 {
	if b.small {
		return pick[int64](b, smallNumber, -smallNumber)
	}
	return pick[int64](b, hugeNumber, -hugeNumber)
}

func (b builder) text() string {
	if b.path {
		return pick(b, wrongText+"-high", wrongText+"-low")
	}
	return pick(b, wrongText, "")
}

func (b builder) fillScalar(target reflect.Value) bool {
	switch number := b.number(); {
	case target.Kind() == reflect.Bool:
		target.SetBool(b.high)
	case target.Kind() == reflect.String:
		target.SetString(b.text())
	case target.CanInt():
		largest := int64(1)<<(target.Type().Bits()-1) - 1
		target.SetInt(max(-largest-1, min(number, largest)))
	case target.CanUint():
		target.SetUint(min(uint64(max(number, 0)), uint64(1)<<target.Type().Bits()-1))
	case target.CanFloat():
		target.SetFloat(float64(number))
	case target.CanComplex():
		target.SetComplex(complex(float64(number), float64(number)))
	default:
		return false
	}
	return true
}

func (b builder) fillSlice(target reflect.Value) {
	element := target.Type().Elem()
	if element == reflect.TypeOf(byte(0)) {
		target.SetBytes([]byte(b.text()))
		return
	}
	target.Set(reflect.MakeSlice(target.Type(), 0, 1))
	// A tree's node has no children, rather than nil ones.
	recursive := b.building(element) || element.Kind() == reflect.Pointer && b.building(element.Elem())
	if b.high && !recursive {
		target.Set(reflect.Append(target, b.build(element)))
	}
}

// fillRecord leaves alone the private state of the standard library and of protocol buffers: a wrong mutex hangs.
func (b builder) fillRecord(target reflect.Value) bool {
	kind, filled := target.Type(), false
	b.inRecord = true
	for i := 0; i < kind.NumField(); i++ {
		field := kind.Field(i)
		private := isLibrary(kind) || kind.Field(0).Type.Name() == "MessageState"
		if field.Name == "_" || private && !field.IsExported() {
			continue
		}
		b.path = namesPath(field.Name)
		filled = b.fill(reflect.NewAt(field.Type, unsafe.Pointer(target.Field(i).UnsafeAddr())).Elem()) || filled
	}
	return filled || kind.NumField() == 0
}

var (
	pathName    = regexp.MustCompile(`(path|dir|directory|directories|folder|root|home|cwd|(^|_)location|(^|[^o])file)s?(_*names?)?(_*$|_+(for|of|from)(_|$))`)
	capitalized = regexp.MustCompile(`[A-Z][a-z]+`)
)

func namesPath(name string) bool {
	return pathName.MatchString(strings.ToLower(capitalized.ReplaceAllString(name, "_${0}_")))
}

// fillChannel closes a stream, so that its reader ends. A record's channel stays open for the record's methods.
func (b builder) fillChannel(target reflect.Value) {
	kind := target.Type()
	channel := reflect.MakeChan(reflect.ChanOf(reflect.BothDir, kind.Elem()), 64)
	if kind.ChanDir() != reflect.SendDir && !b.inRecord {
		if b.high {
			channel.Send(b.build(kind.Elem()))
		}
		channel.Close()
	}
	target.Set(channel.Convert(kind))
}

func (b builder) fillFunc(target reflect.Value) {
	kind := target.Type()
	b.outer, b.inRecord = nil, false
	target.Set(reflect.MakeFunc(kind, func(args []reflect.Value) []reflect.Value {
		if isIterator(kind) && b.high {
			args[0].Call(b.buildAll(kind.In(0).NumIn(), kind.In(0).In))
		}
		return b.buildAll(kind.NumOut(), kind.Out)
	}))
}

func (b builder) buildAll(count int, kind func(int) reflect.Type) []reflect.Value {
	values := make([]reflect.Value, count)
	for i := range values {
		switch values[i] = reflect.New(kind(i)).Elem(); {
		case kind(i) != errorType:
			b.result(values[i], b.path, "")
		case count == 1 && !b.high:
			values[i].Set(reflect.ValueOf(errWrong))
		}
	}
	return values
}

func isIterator(kind reflect.Type) bool {
	if kind.NumIn() != 1 || kind.NumOut() != 0 || kind.In(0).Kind() != reflect.Func {
		return false
	}
	yield := kind.In(0)
	return yield.NumOut() == 1 && yield.Out(0).Kind() == reflect.Bool && !yield.IsVariadic()
}
