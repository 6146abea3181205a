//go:build go1.21

package guard

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// The guards' part in probe/internal/difference: hand over a test's call, then call each version on the inputs that come.

const (
	hangTime      = 250 * time.Millisecond
	answerTime    = 10 * time.Second
	comparedCalls = 2000
)

// repeats says which version runs next, after today's and the rival's. No counter or toggle keeps in step with it.
var repeats = []bool{true, false, false, true, true, true, false, true, false, false}

// ownCall is one call of ours, during which the guards answer to it alone.
type ownCall struct {
	version int
	stopped atomic.Bool
	mutex   sync.Mutex
	reached map[int]bool
}

var running atomic.Pointer[ownCall]

// reach ends the call if it has taken too long, which an endless loop with a mark in it comes to see.
func (t *ownCall) reach(id int) (isOn bool) {
	if t.stopped.Load() {
		runtime.Goexit()
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.reached[id] = true
	return id == t.version
}

// line is this process's end of the talk.
var line struct {
	sync.Mutex
	from          int64
	asks, answers *os.File
	calls         map[int]int
	told          map[string]bool
	copier        copier
}

type answer struct {
	Inputs []*tree
	Rivals [][3]int
	Ms     float64
	Done   bool
}

type attempt struct {
	Today   json.RawMessage         `json:"today"`
	Reached []int                   `json:"reached"`
	Others  map[int]json.RawMessage `json:"others"`
	Trouble string                  `json:"trouble"`
}

func openLine() bool {
	var samples struct {
		Default struct {
			Folder    string
			Functions []int
		}
	}
	if line.calls != nil {
		return line.answers != nil
	}
	line.calls, line.told = map[int]int{}, map[string]bool{}
	line.copier = copier{types: map[string]reflect.Type{}, shared: map[string]reflect.Value{}}
	line.from = time.Now().UnixNano()%(1<<30)<<22 | int64(os.Getpid())
	err := json.Unmarshal([]byte(read(folder, "samples.json")), &samples)
	for _, id := range samples.Default.Functions {
		line.calls[id] = comparedCalls
	}
	if err == nil {
		line.asks, err = os.OpenFile(filepath.Join(samples.Default.Folder, "asks"), os.O_WRONLY|os.O_APPEND, 0)
	}
	if err == nil {
		line.answers, _ = os.OpenFile(filepath.Join(samples.Default.Folder, "answers-"+strconv.FormatInt(line.from, 10)), os.O_RDONLY|os.O_CREATE, 0o600)
	}
	return line.answers != nil
}

func tell(id int, message map[string]any) {
	message["from"], message["function"] = line.from, id
	_ = json.NewEncoder(line.asks).Encode(message) // then no answer comes
}

func ask(id int, message map[string]any) (got answer) {
	tell(id, message)
	var text bytes.Buffer
	for deadline := time.Now().Add(answerTime); !bytes.HasSuffix(text.Bytes(), []byte("\n")) && time.Now().Before(deadline); {
		if count, _ := text.ReadFrom(line.answers); count == 0 {
			time.Sleep(100 * time.Microsecond)
		}
	}
	if json.Unmarshal(text.Bytes(), &got) != nil {
		return answer{Done: true}
	}
	return got
}

func isNews(text string) bool {
	known := line.told[text]
	line.told[text] = true
	return !known
}

// Offer hands over a call of a function, with the names of its parameters. A receiver comes first, with the name ".".
func Offer(id int, names string, function any, args ...any) {
	if !line.TryLock() {
		return
	}
	defer line.Unlock()
	if !openLine() || line.calls[id] == 0 {
		return
	}
	line.calls[id]--
	t := talk{&line.copier, reflect.ValueOf(function)}
	call, obstacle := t.describe(strings.Split(names, ","), args)
	if obstacle != "" {
		if isNews(strconv.Itoa(id) + obstacle) {
			tell(id, map[string]any{"obstacle": "an argument cannot be copied: it is " + obstacle})
		}
		return
	}
	if text, _ := json.Marshal(call); !isNews(strconv.Itoa(id) + string(text)) {
		return
	}
	got := ask(id, map[string]any{"test": current.Load().test, "call": call})
	for len(got.Inputs) > 0 {
		started := time.Now()
		trials := t.batch(got)
		got = ask(id, map[string]any{"trials": trials, "ms": time.Since(started).Seconds() * 1000})
	}
	if got.Done {
		line.calls[id] = 0
	}
}

type talk struct {
	*copier
	function reflect.Value
}

func (t talk) describe(names []string, args []any) (call *tree, obstacle string) {
	defer func() {
		if why := recover(); why != nil {
			obstacle = fmt.Sprint(why)
		}
	}()
	values := t.parameters()
	for i, arg := range args {
		if arg != nil {
			values[i].Set(reflect.ValueOf(arg))
		}
	}
	call = &tree{Kind: "call", Text: "function", Parts: t.write(false, values...)}
	for i, part := range call.Parts {
		if part.Name = names[i]; names[i] == "." {
			part.Name, part.Pass = "", "self"
		} else if i == len(args)-1 && t.function.Type().IsVariadic() {
			part.Pass = "*"
		}
	}
	return call, ""
}

func (t talk) parameters() []reflect.Value {
	values := make([]reflect.Value, t.function.Type().NumIn())
	for i := range values {
		values[i] = reflect.New(t.function.Type().In(i)).Elem()
	}
	return values
}

// batch runs on a goroutine of its own. If that cannot be stopped the process ends, before it fills the memory.
func (t talk) batch(got answer) (attempts []attempt) {
	ended := make(chan struct{})
	limit := time.Duration(got.Ms * float64(time.Millisecond))
	go func() {
		defer close(ended)
		deadline := time.Now().Add(limit)
		for _, input := range got.Inputs {
			attempts = append(attempts, attempt{Trouble: "a call did not end"})
			if attempts[len(attempts)-1] = t.attempt(input, got.Rivals); time.Now().After(deadline) {
				return
			}
		}
	}()
	defer running.Store(nil)
	for wait := limit + hangTime; wait < limit+4*hangTime; wait += hangTime {
		select {
		case <-ended:
			return attempts
		case <-time.After(wait):
			if call := running.Load(); call != nil {
				call.stopped.Store(true)
			}
		}
	}
	println("gutcheck: gave up on an endless loop")
	os.Exit(3)
	return nil
}

func (t talk) attempt(input *tree, rivals [][3]int) (seen attempt) {
	defer func() {
		if why := recover(); why == tooLarge {
			seen = attempt{Trouble: "a call gave too much to compare"}
		} else if why != nil { // no value of its type is like that
			seen = attempt{}
		}
	}()
	var before [][]byte
	for _, value := range t.copyOf(input) {
		text, _ := json.Marshal(t.write(true, value)[0])
		before = append(before, text)
	}
	today, reached := t.outcome(input, before, 0)
	gives := func(version int, wanted []byte) bool {
		again, _ := t.outcome(input, before, version)
		return bytes.Equal(again, wanted)
	}
	seen = attempt{Today: today, Others: map[int]json.RawMessage{}}
	for id := range reached {
		seen.Reached = append(seen.Reached, id)
	}
	for _, rival := range rivals {
		if !reached[rival[1]] {
			continue
		}
		if other, _ := t.outcome(input, before, rival[0]); !bytes.Equal(other, today) {
			isSteady := rival[2] == 0 || gives(rival[2], other)
			for _, isRival := range repeats {
				isSteady = isSteady && (isRival && gives(rival[0], other) || !isRival && gives(0, today))
			}
			if seen.Others[rival[0]] = other; !isSteady {
				seen.Others[rival[0]] = json.RawMessage("null")
			}
		}
	}
	return seen
}

func (t talk) copyOf(input *tree) []reflect.Value {
	values, built := t.parameters(), map[string]reflect.Value{}
	for i, part := range input.Parts {
		t.build(values[i], part, built)
	}
	return values
}

func (t talk) outcome(input *tree, before [][]byte, version int) (text []byte, reached map[int]bool) {
	var end struct {
		Result *tree             `json:"result,omitempty"`
		Error  *tree             `json:"error,omitempty"`
		Crash  bool              `json:"crash,omitempty"`
		After  []json.RawMessage `json:"after"`
	}
	values, call := t.copyOf(input), &ownCall{version: version, reached: map[int]bool{}}
	running.Store(call)
	if results, thrown := t.call(values); thrown != nil {
		_, end.Crash = thrown.(runtime.Error)
		end.Error = &tree{Kind: "text", Text: fmt.Sprint(thrown), Type: "string"}
	} else {
		end.Result = &tree{Kind: "tuple", Parts: t.write(true, results...)}
	}
	for i, value := range values {
		after, _ := json.Marshal(t.write(true, value)[0])
		if bytes.Equal(after, before[i]) {
			after = []byte("null")
		}
		end.After = append(end.After, after)
	}
	running.Store(&ownCall{reached: map[int]bool{}}) // goroutines that the call left behind write to that one
	call.mutex.Lock()
	defer call.mutex.Unlock()
	text, _ = json.Marshal(end)
	return text, call.reached
}

func (t talk) call(values []reflect.Value) (results []reflect.Value, thrown any) {
	defer func() { thrown = recover() }()
	if t.function.Type().IsVariadic() {
		return t.function.CallSlice(values), nil
	}
	return t.function.Call(values), nil
}
