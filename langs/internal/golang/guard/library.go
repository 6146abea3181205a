//go:build go1.21

package guard

import (
	"context"
	"io"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// isLibrary reports whether a type is of the standard library, whose import paths start with no domain name.
func isLibrary(kind reflect.Type) bool {
	first, _, _ := strings.Cut(kind.PkgPath(), "/")
	own, _, _ := strings.Cut(ownPath, "/")
	return first != "" && first != own && first != "main" && !strings.Contains(first, ".")
}

// fillLibrary builds the standard types that only their own methods can set.
func (b builder) fillLibrary(target reflect.Value) bool {
	if !isLibrary(target.Type()) {
		return false
	}
	text := ""
	switch target.Type().String() {
	case "time.Time":
		target.Set(reflect.ValueOf(b.time()))
		return true
	case "time.Month":
		target.SetInt(int64(pick(b, time.January, time.December)))
		return true
	case "time.Weekday":
		target.SetInt(int64(pick(b, time.Sunday, time.Saturday)))
		return true
	case "time.Location":
		target.Set(reflect.ValueOf(time.FixedZone(wrongText, pick(b, 83_220, -83_220))).Elem())
		return true
	case "atomic.Int32", "atomic.Int64", "atomic.Uint32", "atomic.Uint64":
		field := target.FieldByName("v")
		return b.fill(reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem())
	case "bytes.Buffer", "strings.Builder":
		_, err := target.Addr().Interface().(io.StringWriter).WriteString(b.text())
		return err == nil
	case "strings.Reader":
		target.Set(reflect.ValueOf(strings.NewReader(b.text())).Elem())
		return true
	case "big.Int", "big.Float", "big.Rat":
		text = strconv.FormatInt(b.number(), 10)
	case "net.IP", "netip.Addr":
		text = pick(b, "203.0.113.255", "192.0.2.0") // reserved for documentation
	case "regexp.Regexp":
		text = pick(b, "^"+wrongText+"$", "")
	default:
		return false
	}
	parser, ok := target.Addr().Interface().(interface{ UnmarshalText([]byte) error })
	return ok && parser.UnmarshalText([]byte(text)) == nil
}

// time differs in every part between the two values, and lies on either side of any likely date.
func (b builder) time() time.Time {
	return pick(b, time.Date(2199, 12, 30, 23, 58, 57, hugeNumber, time.UTC), time.Date(1801, 1, 2, 0, 1, 2, 0, time.UTC))
}

// plainTypes are what an empty interface was most likely seen to hold.
var plainTypes = Hints{
	"", false, 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
	float32(0), 0.0, []byte(nil), []string(nil), []int(nil), []float64(nil), []any(nil),
	map[string]any(nil), map[string]string(nil), map[string]int(nil), time.Time{}, time.Duration(0),
}

// stream implements the small interfaces of io and fmt.
type stream struct {
	*strings.Reader
	text string
}

func (s stream) String() string               { return s.text }
func (stream) Write(data []byte) (int, error) { return len(data), nil }
func (stream) Close() error                   { return nil }

// implement fills an interface with the type that was seen, or failing that with any that fits.
func (b builder) implement(target reflect.Value, seen string) bool {
	kind := target.Type()
	if kind == errorType {
		if !b.inRecord { // a record's error stays nil, as one beside a value does
			target.Set(reflect.ValueOf(errWrong))
		}
		return !b.inRecord
	}
	if found := b.candidate(kind, seen); found != nil {
		target.Set(b.build(found))
		// A caller may assert the type that it used to get.
		return kind.NumMethod() > 0 || seen == "" || seen == seenPath || seen == found.String()
	}
	for _, value := range []any{stream{strings.NewReader(b.text()), b.text()}, context.Background()} {
		if reflect.TypeOf(value).Implements(kind) {
			target.Set(reflect.ValueOf(value))
			return true
		}
	}
	return false
}

func (b builder) candidate(kind reflect.Type, seen string) (found reflect.Type) {
	lists := []Hints{b.hints}
	if kind.NumMethod() == 0 {
		lists, found = append(lists, plainTypes), reflect.TypeOf("")
	}
	for _, list := range lists {
		for _, hint := range list {
			if _, isEnum := hint.(Enum); isEnum {
				continue
			}
			options := []reflect.Type{reflect.TypeOf(hint)}
			if options[0].Kind() == reflect.Pointer {
				options = []reflect.Type{options[0].Elem(), options[0]}
			}
			for _, option := range options {
				switch {
				case !option.Implements(kind) || b.building(options[0]):
				case option.String() == seen:
					return option
				case found == nil:
					found = option
				}
			}
		}
	}
	return found
}
