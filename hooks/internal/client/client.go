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
	// LocalFile, if it has one, is a project's file that is not shared.
	File, UserFile, LocalFile string
	Home                      Home
	// FromMainTree is set if it reads File in the main work tree only.
	FromMainTree bool
	// Hides lists the files, relative to File's folder, whose hooks it stops reading once File exists.
	Hides []string
	// Plugin is set if File is a program that calls the hooks. Otherwise it has a Layout.
	Plugin  bool
	Layout  Layout
	Servers Servers
	// Marks are files by which a project shows that it uses the client, and UserMark one in the home folder.
	Marks    []string
	UserMark string
	// Trust says what a person must still do before the hooks run.
	Trust string
	// PlainContext is set if it gives a start hook's output to the agent as it is.
	PlainContext bool

	// projectVariable names the folder in which the session began.
	projectVariable string
	turns           turns
	// block, pass, note and context build its replies. It may have no way to show a note or to take context.
	block   func(reason string) object
	pass    object
	note    func(reply object, note string) []object
	context func(text string) object
}

// Home is a variable that moves a client's files: its value replaces the start of their path in the home folder.
type Home struct{ Variable, Replaces string }

// Servers is where a client lists its MCP servers.
type Servers struct {
	// File and UserFile are empty where that is not JSON, or is the client's live state.
	File, UserFile, Section string
	// Type is the entry's, if it needs one. With OneList, "command" holds the arguments too.
	Type    string
	OneList bool
}

// turns says how a stop shows whether it follows a block.
type turns int

const (
	flagged turns = iota
	// overflagged is for a client whose older versions say so at every stop.
	overflagged
	// stopsOnce is for a client that calls no hook again in a turn that was blocked.
	stopsOnce
)

// Layout is the shape of a client's hook file.
type Layout struct {
	// Section is the top-level key of the events, or empty if they stand at the top.
	Section, StartEvent, StopEvent string
	// SubagentEvent is set if its subagents may have work trees of their own.
	SubagentEvent string
	// Grouped lists hold groups, each with the handlers under "hooks". The others hold the handlers themselves.
	Grouped bool
	// Triggered files have one list, in which each handler names its event and holds its command under "action".
	Triggered bool
	// Version is the JSON that the file needs under "version". Commented files may hold comments.
	Version   string
	Commented bool
	// LimitKey names a limit on how often the stop hook may block, which is lifted: the gate has its own.
	LimitKey string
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
	case start && c.PlainContext:
		fmt.Fprint(stdout, reply.Context)
		fmt.Fprint(stderr, reply.Note)
		return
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
