// Package client holds what differs between coding agents: where each keeps its hooks, and how it talks to them.
package client

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Client is one coding agent's contract.
type Client struct {
	Name, Title string
	// File holds its hooks, relative to the project, and UserFile relative to the home folder.
	File, UserFile string
	Layout         Layout
	// Trust says what a person must still do before the hooks run.
	Trust string

	// block, pass, note and context build its replies. It may have no way to show a note or to take context.
	block   func(reason string) object
	pass    object
	note    func(reply object, note string) []object
	context func(text string) object
}

// Layout is the shape of a client's hook file.
type Layout struct {
	// Section is the top-level key of the events.
	Section, StartEvent, StopEvent string
	// Grouped lists hold groups, each with the handlers under "hooks". The others hold the handlers themselves.
	Grouped bool
	// Versioned files need "version": 1, and Commented ones may hold comments.
	Versioned, Commented bool
	// Fixed are the keys and values that each handler starts with.
	Fixed                  [][2]string
	CommandKey, TimeoutKey string
	// Milliseconds is the unit of the time-out, if not seconds.
	Milliseconds bool
	// Suffix ends the command line.
	Suffix string
	// InFolder is set when the command runs in the folder of the hook file, not the project's.
	InFolder bool
}

type object = map[string]any

// Names lists the clients.
func Names() []string {
	var names []string
	for _, c := range table {
		names = append(names, c.Name)
	}
	return names
}

// Named returns a client. With an unknown name it returns, beside the error, one whose replies suit most.
func Named(name string) (Client, error) {
	if at := slices.IndexFunc(table, func(c Client) bool { return c.Name == name }); at >= 0 {
		return table[at], nil
	}
	return claude, fmt.Errorf("unknown client %q: choose from %s", name, strings.Join(Names(), ", "))
}

// Reply is a hook's answer. The zero Reply lets the agent go on in silence.
type Reply struct {
	// Block sends the agent back with that text, and Context is told to it at the start of a session.
	Block, Context string
	// Note is for the person.
	Note string
}

// Write prints a reply to the start or the stop event, with none but the client's own keys.
// A note goes to stderr if the client has no other way to show it.
func (c Client) Write(stdout, stderr io.Writer, start bool, reply Reply) {
	final := object{}
	switch {
	case start && reply.Context != "" && c.context != nil:
		final = c.context(reply.Context)
	case !start && reply.Block != "":
		final = c.block(reply.Block)
	case !start && c.pass != nil:
		final = c.pass
	}
	lines := []object{final}
	if reply.Note != "" && c.note != nil {
		lines = c.note(final, reply.Note)
	} else if reply.Note != "" {
		fmt.Fprintln(stderr, reply.Note)
	}
	encoder := json.NewEncoder(stdout)
	encoder.SetEscapeHTML(false)
	for _, line := range lines {
		_ = encoder.Encode(line) // a client that has gone cannot be told
	}
}

// Blocks reports whether a hook's output sends this client's agent back.
func (c Client) Blocks(output string) bool {
	const anyReason = "?"
	lines := strings.Split(strings.TrimSpace(output), "\n")
	var got object
	if json.Unmarshal([]byte(lines[len(lines)-1]), &got) != nil {
		return false
	}
	for key, want := range c.block(anyReason) {
		if value, _ := got[key].(string); value == "" || want != anyReason && want != value {
			return false
		}
	}
	return true
}
