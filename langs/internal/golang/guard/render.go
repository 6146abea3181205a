//go:build go1.21

package guard

import (
	"reflect"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
)

const (
	maxText   = 200
	maxString = 60
	elided    = "…"
)

// alone reports whether memory behind pointers and slices can be read: no race detector is watching,
// and there is no room for a goroutine besides the main one, the harness, a test and a subtest.
func alone() bool { return !raceEnabled && driven && runtime.NumGoroutine() <= 4 }

func renderArgs(text []byte, args []any, spread bool) []byte {
	for i, arg := range args {
		value := reflect.ValueOf(arg)
		last := spread && i == len(args)-1
		if last && value.Len() == 0 || len(text) > maxText {
			break
		}
		if i > 0 {
			text = append(text, ", "...)
		}
		if _, unnamed := arg.(Unnamed); unnamed {
			text = append(text, '_')
		} else if text = renderSafely(text, value, alone()); last {
			text = append(text, "..."...)
		}
	}
	return text
}

// renderResults leaves out a nil error or a true flag that stands beside a value.
func renderResults(text []byte, shape string, results []any, follow bool) []byte {
	valuesOnly := strings.ContainsAny(shape, "vp") && endingOf(shape, results) == present
	for i, result := range results {
		if valuesOnly && (shape[i] == errorResult || shape[i] == okResult) {
			continue
		}
		if len(text) > 0 {
			text = append(text, ", "...)
		}
		text = renderSafely(text, reflect.ValueOf(result), follow)
	}
	return text
}

func renderSafely(text []byte, value reflect.Value, follow bool) (rendered []byte) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // a slice may be a view of unmapped memory
	defer func() {
		if recover() != nil {
			rendered = append(text, elided...)
		}
	}()
	return render(text, value, follow, true)
}

// render writes a value as Go source. It calls none of the value's methods, and never reads a map's entries,
// since a concurrent write to the map would end the process.
func render(text []byte, value reflect.Value, follow, typed bool) []byte {
	switch kind := value.Kind(); {
	case len(text) > maxText:
		return append(text, elided...)
	case isNil(value):
		return append(text, "nil"...)
	case kind == reflect.Bool:
		return strconv.AppendBool(text, value.Bool())
	case value.CanInt():
		return strconv.AppendInt(text, value.Int(), 10)
	case value.CanUint():
		return strconv.AppendUint(text, value.Uint(), 10)
	case value.CanFloat():
		return renderFloat(text, value.Float(), value.Type().Bits())
	case kind == reflect.String:
		return renderString(text, value.String())
	case kind == reflect.Interface:
		return render(text, value.Elem(), follow, true)
	case kind == reflect.Pointer && follow:
		return renderPointer(text, value.Elem())
	case kind == reflect.Slice && follow && value.Type().Elem().Kind() == reflect.Uint8:
		return renderBytes(text, value)
	}
	if typed {
		text = append(text, value.Type().String()...)
	}
	return append(renderParts(append(text, '{'), value, follow), '}')
}

func renderParts(text []byte, value reflect.Value, follow bool) []byte {
	switch kind := value.Kind(); {
	case kind == reflect.Array || kind == reflect.Slice && follow:
		for i := 0; i < value.Len(); i++ {
			if len(text) > maxText {
				return append(text, elided...)
			}
			text = render(separate(text), value.Index(i), follow, false)
		}
		return text
	case kind == reflect.Struct && !isLibrary(value.Type()):
		for i := 0; i < value.NumField(); i++ {
			if len(text) > maxText {
				return append(text, elided...)
			}
			if name := value.Type().Field(i).Name; name != "_" && !isNil(value.Field(i)) {
				text = render(append(append(separate(text), name...), ": "...), value.Field(i), follow, true)
			}
		}
		return text
	case (kind == reflect.Slice || kind == reflect.Map && follow) && value.Len() == 0:
		return text
	}
	return append(text, elided...)
}

func separate(text []byte) []byte {
	if text[len(text)-1] == '{' {
		return text
	}
	return append(text, ", "...)
}

func renderPointer(text []byte, target reflect.Value) []byte {
	switch name := target.Type().String(); {
	case name == "errors.errorString" || name == "fmt.wrapError":
		return append(renderString(append(text, "errors.New("...), target.Field(0).String()), ')')
	case target.Kind() == reflect.Struct:
		return render(append(text, '&'), target, true, true)
	}
	return append(render(append(text, "new("...), target, true, true), ')')
}

func renderFloat(text []byte, number float64, bits int) []byte {
	if number > -1e15 && number < 1e15 && (number > 1e-6 || number < -1e-6) {
		return strconv.AppendFloat(text, number, 'f', -1, bits)
	}
	return strconv.AppendFloat(text, number, 'g', -1, bits)
}

func renderString(text []byte, value string) []byte {
	if len(value) > maxString {
		return append(strconv.AppendQuote(text, value[:maxString]), elided...)
	}
	return strconv.AppendQuote(text, value)
}

func renderBytes(text []byte, value reflect.Value) []byte {
	const digits = "0123456789abcdef"
	text = append(text, `[]byte("`...)
	for i := 0; i < value.Len(); i++ {
		switch c := byte(value.Index(i).Uint()); {
		case i == maxString:
			return append(text, `"`+elided+")"...)
		case c < ' ' || c > '~' || c == '"' || c == '\\':
			text = append(text, '\\', 'x', digits[c>>4], digits[c&15])
		default:
			text = append(text, c)
		}
	}
	return append(text, `")`...)
}
