package install

import (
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

// event is one of the two hooks.
type event struct{ name, words string }

func (f hookFile) events() []event {
	return []event{{f.Layout.StartEvent, "gate open"}, {f.Layout.StopEvent, "gate"}}
}

// validate refuses a file whose hooks are not where the client keeps them, before any edit.
func (f hookFile) validate() error {
	absent := func(n node) bool { return n.Value == nil || n.literal().Kind() == 'n' }
	section := f.root.get(f.Layout.Section)
	if !absent(section) && section.object() == nil {
		return fmt.Errorf("%q is not an object", f.Layout.Section)
	}
	for _, e := range f.events() {
		if list := section.get(e.name); !absent(list) && list.array() == nil {
			return fmt.Errorf("%q is not a list", f.Layout.Section+"."+e.name)
		}
	}
	return nil
}

func (f hookFile) isOurs(handler node) bool {
	match := hookCommand.FindStringSubmatch(f.commandOf(handler))
	return match != nil && (match[1] == f.program || strings.Contains(match[1], "gutcheck"))
}

func (f hookFile) commandOf(handler node) string {
	return handler.get(f.Layout.CommandKey).literal().String()
}

// ours returns gutcheck's handlers of an event.
func (f hookFile) ours(e event) []node {
	handlers := f.root.get(f.Layout.Section).get(e.name).elements()
	if f.Layout.Grouped {
		groups := handlers
		handlers = nil
		for _, group := range groups {
			handlers = append(handlers, group.get("hooks").elements()...)
		}
	}
	return slices.DeleteFunc(handlers, func(handler node) bool { return !f.isOurs(handler) })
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

// add puts in both hooks. One that is there keeps the flags that a person gave it, and any longer time-out.
func (f hookFile) add(timeout time.Duration) {
	if f.Layout.Versioned {
		f.root.ensure("version", hujson.Int(1))
	}
	for _, e := range f.events() {
		if len(f.ours(e)) == 0 {
			f.addHandler(e)
		}
		for _, handler := range f.ours(e) {
			command := f.program + hookCommand.FindStringSubmatch(f.commandOf(handler))[2]
			if command != f.commandOf(handler) {
				handler.set(f.Layout.CommandKey, hujson.String(command))
			}
			if f.Layout.CommandKey == "bash" && !strings.ContainsAny(f.program, `'"`) { // a bare word suits PowerShell too
				handler.set("powershell", hujson.String(command))
			}
			if f.timeoutOf(handler) < timeout {
				handler.set(f.Layout.TimeoutKey, hujson.Int(int64((timeout+f.unit()-1)/f.unit())))
			}
		}
	}
}

func (f hookFile) addHandler(e event) {
	handler := f.root.ensure(f.Layout.Section, &hujson.Object{}).ensure(e.name, &hujson.Array{}).push()
	if f.Layout.Grouped {
		handler = handler.ensure("hooks", &hujson.Array{}).push()
	}
	for _, fixed := range f.Layout.Fixed {
		handler.set(fixed[0], hujson.String(fixed[1]))
	}
	handler.set(f.Layout.CommandKey, hujson.String(fmt.Sprint(f.program, " ", e.words, " ", proc.Quote("--harness="+f.Name), f.Layout.Suffix)))
}

// remove takes out our hooks, and whatever held nothing else. It reports whether the file is left with no setting.
func (f hookFile) remove() (empty bool) {
	section, emptied := f.root.get(f.Layout.Section), false
	for _, e := range f.events() {
		isOurs := f.isOurs
		if f.Layout.Grouped {
			isOurs = func(group node) bool { return removeFrom(group.get("hooks"), f.isOurs) }
		}
		if removeFrom(section.get(e.name), isOurs) {
			section.deleteMember(e.name)
			emptied = len(section.object().Members) == 0
		}
	}
	if !emptied {
		return false
	}
	f.root.deleteMember(f.Layout.Section)
	left := len(f.root.object().Members)
	return f.value.IsStandard() && (left == 0 || left == 1 && f.Layout.Versioned && f.root.get("version").Value != nil)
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
