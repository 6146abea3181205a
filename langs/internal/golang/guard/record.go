//go:build go1.21

package guard

import (
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

const renderedCalls = 6

// ending is a set of the ways in which calls ended.
type ending uint8

const (
	present ending = 1 << iota
	absent
	threw
)

// record is what one guard saw in one step. It owns its buffers, so that tests which count allocations still pass.
type record struct {
	id    int
	step  *step
	calls atomic.Int64
	// settled is set once a value was seen, or the wrong one reported.
	settled atomic.Bool
	// quiet is set once there is nothing left to learn or do.
	quiet atomic.Bool

	mutex   sync.Mutex
	endings ending
	kind    string
	types   []byte
	entered int
	buffers *buffers
}

type buffers struct {
	args   [renderedCalls][maxText + 64]byte
	result [maxText + 64]byte
	extra  [4 * maxText]byte
}

// Call is one watched call.
type Call struct {
	record *record
	args   []byte // nil if the call is not one of those that are written down
}

// Unnamed stands for an argument whose parameter has no name.
type Unnamed struct{}

// Enter notes the arguments of a call. They do not escape.
func Enter(id int, args ...any) Call { return enter(id, args, false) }

// EnterVariadic is Enter for a function whose last argument is spread.
func EnterVariadic(id int, args ...any) Call { return enter(id, args, true) }

func enter(id int, args []any, spread bool) Call {
	r := find(id)
	if r == nil || r.calls.Load() > watchedCalls {
		return Call{record: r}
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.entered == renderedCalls {
		return Call{record: r}
	}
	if r.buffers == nil {
		r.buffers = new(buffers)
	}
	r.entered++
	return Call{r, renderArgs(r.buffers.args[r.entered-1][:0], args, spread)}
}

// Leave notes how the call ended. A deferred closure must call it directly.
func (c Call) Leave(shape string, results ...any) {
	r := c.record
	if r == nil {
		return
	}
	end := endingOf(shape, results)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if c.args == nil && r.endings&end != 0 {
		return
	}
	if unwinding() {
		end = threw
	}
	if c.args == nil && r.endings&end != 0 {
		return
	}
	if end == present && r.endings&present == 0 {
		r.kind, r.types = kindOf(shape, results), appendTypes(nil, results)
	}
	r.endings |= end
	r.settled.Store(r.endings&present != 0 || shape == "")
	if c.args == nil {
		r.report(nil)
		return
	}
	extra := appendJSON(append(r.buffers.extra[:0], `,"calls":[{"args":`...), c.args)
	if end != threw {
		extra = appendJSON(append(extra, `,"result":`...), renderResults(r.buffers.result[:0], shape, results, alone()))
	}
	r.report(append(extra, "}]"...))
}

func endingOf(shape string, results []any) ending {
	end := absent
	for i, result := range results {
		switch value := reflect.ValueOf(result); shape[i] {
		case errorResult:
			if !isNil(value) {
				return absent
			}
			if strings.Trim(shape, "e") == "" {
				end = present
			}
		case okResult:
			if !value.Bool() {
				return absent
			}
			end = present
		default:
			if !isNil(value) {
				end = present
			}
		}
	}
	return end
}

func isNil(value reflect.Value) bool {
	switch value.Kind() {
	case reflect.Invalid:
		return true
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Func, reflect.Chan, reflect.Interface:
		return value.IsNil()
	}
	return false
}

func kindOf(shape string, results []any) string {
	if strings.Count(shape, "v")+strings.Count(shape, "p") != 1 {
		return "other"
	}
	switch kind := reflect.ValueOf(results[strings.IndexAny(shape, "vp")]).Kind(); {
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.String:
		return "text"
	case kind >= reflect.Int && kind <= reflect.Complex128:
		return "number"
	}
	return "other"
}

// unwinding reports whether a panic ran the guard's deferred closure. Calling recover would end the panic.
func unwinding() bool {
	var callers [1]uintptr
	// The frames skipped are Callers, unwinding, Leave and the closure.
	if runtime.Callers(4, callers[:]) == 0 {
		return false
	}
	name := runtime.FuncForPC(callers[0] - 1).Name()
	return strings.HasPrefix(name, "runtime.") && name != "runtime.deferreturn"
}

func (r *record) reportPlain() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.report(nil)
}

func (r *record) reportWrong(wrong []byte, standIn bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.report(strconv.AppendBool(append(appendJSON([]byte(`,"wrong":`), wrong), `,"standIn":`...), standIn))
}

var output struct {
	sync.Mutex
	line [4096]byte
}

// report appends all that is known, and any extra fields, as one line of hits. The caller holds the record's lock.
func (r *record) report(extra []byte) {
	output.Lock()
	defer output.Unlock()
	line := strconv.AppendInt(append(output.line[:0], `{"guard":`...), int64(r.id), 10)
	line = appendJSON(append(line, `,"test":`...), r.step.test)
	if r.endings != 0 {
		line = strconv.AppendBool(append(line, `,"present":`...), r.endings&present != 0)
		line = strconv.AppendBool(append(line, `,"absent":`...), r.endings&absent != 0)
		line = strconv.AppendBool(append(line, `,"threw":`...), r.endings&threw != 0)
		line = appendJSON(append(line, `,"kind":`...), r.kind)
		pace := rare
		if r.calls.Load() >= busyCalls {
			pace = busy
		}
		line = append(appendEscaped(append(append(line, `,"sample":"`...), pace...), r.types), '"')
	}
	_, _ = hits.Write(append(append(line, extra...), "}\n"...)) // a lost hit is only lost evidence
}

func appendJSON[Text string | []byte](line []byte, text Text) []byte {
	return append(appendEscaped(append(line, '"'), text), '"')
}

func appendEscaped[Text string | []byte](line []byte, text Text) []byte {
	const digits = "0123456789abcdef"
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"' || c == '\\':
			line = append(line, '\\', c)
		case c < ' ':
			line = append(line, '\\', 'u', '0', '0', digits[c>>4], digits[c&15])
		default:
			line = append(line, c)
		}
	}
	return line
}
