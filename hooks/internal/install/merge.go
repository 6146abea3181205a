package install

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tailscale/hujson"

	"gutcheck/hooks/internal/client"
	"gutcheck/internal/proc"
)

// hookCommand splits a gate hook's command line into the program and the rest.
var hookCommand = regexp.MustCompile(`^(.+?)(\s+gate\s(?:.*\s)?--(?:harness|hook)[= ].*)$`)

// hookFile is one client's settings, open for editing.
type hookFile struct {
	*document
	client.Client
	// program is how the hooks call gutcheck, as shell text.
	program string
}

const startWords, stopWords = "gate open", "gate"

// commandLine calls a hook. One that was there keeps the flags that a person gave it.
func commandLine(c client.Client, program, words, was string) string {
	if match := hookCommand.FindStringSubmatch(was); match != nil {
		return program + match[2]
	}
	return fmt.Sprint(program, " ", words, " ", proc.Quote("--harness="+c.Name), c.Layout.Suffix)
}

// event is one of the hooks.
type event struct{ name, words string }

func (f hookFile) events() []event {
	events := []event{{f.Layout.StartEvent, startWords}, {f.Layout.StopEvent, stopWords}}
	if f.Layout.SubagentEvent != "" {
		events = append(events, event{f.Layout.SubagentEvent, stopWords})
	}
	return events
}

// sectioned is set if the lists of handlers stand under a key of the file, and not at its top.
func (f hookFile) sectioned() bool { return f.Layout.Section != "" && !f.Layout.Triggered }

// list returns the object that holds an event's list, and the list's key.
func (f hookFile) list(e event) (holder node, key string) {
	switch {
	case f.Layout.Triggered:
		return f.root, f.Layout.Section
	case f.sectioned():
		return f.root.get(f.Layout.Section), e.name
	}
	return f.root, e.name
}

// validate refuses a file whose hooks are not where the client keeps them, before any edit.
func (f hookFile) validate() error {
	for _, e := range f.events() {
		holder, key := f.list(e)
		if !holder.absent() && holder.object() == nil {
			return fmt.Errorf("%q is not an object", f.Layout.Section)
		}
		if list := holder.get(key); !list.absent() && list.array() == nil {
			if f.sectioned() {
				key = f.Layout.Section + "." + key
			}
			return fmt.Errorf("%q is not a list", key)
		}
	}
	return nil
}

func (f hookFile) isOurs(handler node) bool {
	match := hookCommand.FindStringSubmatch(f.commandOf(handler))
	return match != nil && (match[1] == f.program || strings.Contains(match[1], "gutcheck"))
}

// action returns the part of a handler that holds its command.
func (f hookFile) action(handler node) node {
	if f.Layout.Triggered {
		return handler.get("action")
	}
	return handler
}

func (f hookFile) commandOf(handler node) string {
	return f.action(handler).get(f.Layout.CommandKey).literal().String()
}

// ours returns gutcheck's handlers of an event.
func (f hookFile) ours(e event) []node {
	holder, key := f.list(e)
	handlers := holder.get(key).elements()
	if f.Layout.Grouped {
		groups := handlers
		handlers = nil
		for _, group := range groups {
			handlers = append(handlers, group.get("hooks").elements()...)
		}
	}
	return slices.DeleteFunc(handlers, func(handler node) bool {
		return !f.isOurs(handler) || f.Layout.Triggered && handler.get("trigger").literal().String() != e.name
	})
}

func (f hookFile) installed() (found hooks, err error) {
	if start := f.ours(f.events()[0]); len(start) > 0 {
		found.start = f.commandOf(start[0])
	}
	if stop := f.ours(f.events()[1]); len(stop) > 0 {
		found.stop, found.timeout = f.commandOf(stop[0]), f.timeoutOf(stop[0])
	}
	isOn := func(key string) bool { return f.root.get(key).literal().Bool() }
	switch {
	case f.Layout.Version != "" && string(f.root.get("version").literal()) != f.Layout.Version:
		err = fmt.Errorf(`must have "version": %s`, f.Layout.Version)
	case isOn("disableAllHooks") || isOn("hooksDisabled") || f.root.get("hooksConfig").get("enabled").literal().Kind() == 'f':
		err = errors.New("turns all hooks off: remove that setting")
	}
	return found, err
}

func (f hookFile) unit() time.Duration {
	if f.Layout.Milliseconds {
		return time.Millisecond
	}
	return time.Second
}

func (f hookFile) timeoutOf(handler node) time.Duration {
	return time.Duration(handler.get(f.Layout.TimeoutKey).literal().Float() * float64(f.unit()))
}

// add puts in the hooks. One that is there keeps any longer time-out.
func (f hookFile) add(timeout time.Duration) {
	if f.Layout.Version != "" {
		f.root.ensure("version", hujson.Literal(f.Layout.Version))
	}
	for _, e := range f.events() {
		if len(f.ours(e)) == 0 {
			f.addHandler(e)
		}
		for _, handler := range f.ours(e) {
			command := commandLine(f.Client, f.program, e.words, f.commandOf(handler))
			if command != f.commandOf(handler) {
				f.action(handler).set(f.Layout.CommandKey, hujson.String(command))
			}
			if first, _, _ := strings.Cut(f.program, " "); f.Layout.CommandKey == "bash" && !strings.ContainsAny(first, `'"=`) { // a bare word suits PowerShell too
				handler.set("powershell", hujson.String(command))
			}
			if f.timeoutOf(handler) < timeout {
				handler.set(f.Layout.TimeoutKey, hujson.Int(int64((timeout+f.unit()-1)/f.unit())))
			}
			if f.Layout.LimitKey != "" && e.words == stopWords {
				handler.ensure(f.Layout.LimitKey, hujson.Literal("null"))
			}
		}
	}
}

func (f hookFile) addHandler(e event) {
	like := ""
	if stops := f.ours(f.events()[1]); len(stops) > 0 && e.words == stopWords { // a subagent is held to the same terms
		like = f.commandOf(stops[0])
	}
	if f.sectioned() {
		f.root.ensure(f.Layout.Section, &hujson.Object{})
	}
	holder, key := f.list(e)
	handler := holder.ensure(key, &hujson.Array{}).push()
	switch {
	case f.Layout.Grouped:
		handler = handler.ensure("hooks", &hujson.Array{}).push()
	case f.Layout.Triggered:
		handler.set("name", hujson.String("gutcheck-"+strings.ToLower(e.name)))
		handler.set("trigger", hujson.String(e.name))
		handler = handler.ensure("action", &hujson.Object{})
	}
	for _, fixed := range f.Layout.Fixed {
		handler.set(fixed[0], hujson.String(fixed[1]))
	}
	handler.set(f.Layout.CommandKey, hujson.String(commandLine(f.Client, f.program, e.words, like)))
}

// remove takes out our hooks, and whatever held nothing else. It reports whether the file is left with no setting.
func (f hookFile) remove() (empty bool) {
	emptied := false
	for _, e := range f.events() {
		isOurs := f.isOurs
		if f.Layout.Grouped {
			isOurs = func(group node) bool { return removeFrom(group.get("hooks"), f.isOurs) }
		}
		if holder, key := f.list(e); removeFrom(holder.get(key), isOurs) {
			holder.deleteMember(key)
			emptied = !f.sectioned() || len(holder.object().Members) == 0
		}
	}
	if !emptied {
		return false
	}
	if f.sectioned() {
		f.root.deleteMember(f.Layout.Section)
	}
	left := len(f.root.object().Members)
	return f.value.IsStandard() && (left == 0 || left == 1 && f.Layout.Version != "" && f.root.get("version").Value != nil)
}

// removeFrom deletes the matching elements of a list, and reports whether that emptied it.
func removeFrom(list node, matches func(node) bool) (emptied bool) {
	for i, element := range slices.Backward(list.elements()) {
		if matches(element) {
			list.deleteElement(i)
			emptied = len(list.elements()) == 0
		}
	}
	return emptied
}
