package client

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	largestPayload = 64 << 20 // some hold the agent's whole last message
	payloadWait    = 5 * time.Second
)

// Event is what a client says when a session starts or an agent stops.
type Event struct {
	Session string
	// Dirs are the folders that the agent works in, best first, and Project the one in which its session began, if known.
	Dirs    []string
	Project string
	// Subagent is the id of the subagent that stops.
	Subagent string
	// Resumed is set for a start in the middle of a session, and Forked for that of a copy of another.
	Resumed, Forked bool
	// Continuing is set when a hook has already sent the agent back in this turn, and NewTurn when none has.
	Continuing, NewTurn bool
	// Paused is set when the agent only waits for background work.
	Paused bool
	// NoClaim says why an agent that stops is not claiming to be done.
	NoClaim string
}

// payload reads a field of an unexpected type as absent, since clients change them.
type payload map[string]any

func (p payload) text(keys ...string) string {
	for _, key := range keys {
		if value, _ := p[key].(string); value != "" {
			return value
		}
	}
	return ""
}

func (p payload) counts(key string) bool {
	n, _ := p[key].(float64)
	return n > 0
}

// Read decodes the event on a hook's stdin, and returns it with the client that really sent it.
func (c Client) Read(stdin io.Reader) (Event, Client, error) {
	p, err := decode(stdin)
	if err != nil {
		return Event{}, c, fmt.Errorf("the hook's input is not a JSON object: %w", err)
	}
	c = p.sender(c)
	event := Event{
		Session: p.text("conversation_id", "conversationId", "session_id", "sessionId"),
		Dirs:    p.dirs(c), Project: os.Getenv(c.projectVariable),
		Resumed: slices.Contains([]string{"resume", "compact"}, p.text("source")), Forked: p.text("source") == "fork",
		NoClaim: p.noClaim(),
	}
	event.Continuing = c.turns == flagged && (p["stop_hook_active"] == true || p.counts("loop_count") || p.counts("executionNum"))
	event.NewTurn = c.turns == stopsOnce || p["stop_hook_active"] == false || p["loop_count"] == 0.0 || p["executionNum"] == 0.0
	if strings.EqualFold(p.eventName(), subagentStop) {
		event.Subagent = cmp.Or(p.text("agent_id"), "unnamed")
	} else {
		event.Paused = p.waits() // a subagent is shown its parent's list
	}
	return event, c, nil
}

func (p payload) eventName() string { return p.text("hook_event_name", "hookEventName") }

// sender knows the clients that also run the hooks in another's files.
func (p payload) sender(c Client) Client {
	inClaudes, textTime := c.Name == claude.Name, p.text("timestamp") != ""
	switch {
	case inClaudes && p.text("cursor_version") != "":
		return cursor
	case inClaudes && textTime && p.text("stop_reason") != "":
		return copilot
	case (inClaudes || c.Name == copilot.Name) && textTime && p.eventName() != "" && p.text("stop_reason", "stopReason") == "":
		return vscode
	case inClaudes && p.text("prompt_id") != "":
		// A block is shown as an error. Every version that sends this key also takes feedback.
		c.block = func(reason string) object { return addedContext(cmp.Or(p.eventName(), "Stop"), reason) }
	}
	return c
}

func (p payload) noClaim() string {
	switch {
	case p.text("permission_mode") == "plan" || p.text("status") == "plan":
		return "planning, with no leave to edit"
	case !slices.Contains([]string{"", "completed", "done", "NO_TOOL_CALL", "model_stop"}, p.text("status", "terminationReason")):
		return "cancelled, or ended by an error"
	}
	return ""
}

// waits leaves out shells and monitors, since a development server never ends.
func (p payload) waits() bool {
	tasks, _ := p["background_tasks"].([]any)
	return p["fullyIdle"] == false || slices.ContainsFunc(tasks, func(entry any) bool {
		fields, _ := entry.(map[string]any)
		return slices.Contains([]string{"subagent", "workflow", "teammate"}, payload(fields).text("type")) &&
			slices.Contains([]string{"", "running", "pending"}, payload(fields).text("status"))
	})
}

var drive = regexp.MustCompile(`^/([A-Za-z]:/)`)

func (p payload) dirs(c Client) []string {
	var dirs []string
	for _, key := range []string{"workspace_roots", "workspacePaths"} {
		roots, _ := p[key].([]any)
		for _, root := range roots {
			dir, _ := root.(string)
			if address, err := url.Parse(dir); err == nil && address.Scheme == "file" {
				dir = address.Path
			}
			dirs = append(dirs, drive.ReplaceAllString(dir, "$1"))
		}
	}
	dirs = slices.DeleteFunc(append(dirs, p.text("cwd")), func(dir string) bool { return dir == "" })
	if len(dirs) == 0 && c.Name == cursor.Name {
		return []string{cmp.Or(os.Getenv("CURSOR_PROJECT_DIR"), ".")}
	} else if len(dirs) == 0 {
		return []string{"."}
	}
	return dirs
}

// decode reads one value and does not wait for the end of the input, which some clients leave open.
func decode(stdin io.Reader) (payload, error) {
	var p payload
	done := make(chan error, 1)
	go func() {
		limited := &io.LimitedReader{R: stdin, N: largestPayload}
		input := bufio.NewReader(limited)
		for r, _, err := input.ReadRune(); err == nil; r, _, err = input.ReadRune() {
			if !strings.ContainsRune("\ufeff \t\r\n", r) {
				_ = input.UnreadRune()
				break
			}
		}
		err := json.NewDecoder(input).Decode(&p)
		if err != nil && limited.N == 0 {
			err = fmt.Errorf("it does not end within the limit of %d MiB", largestPayload>>20)
		}
		done <- err
	}()
	select {
	case err := <-done:
		if errors.Is(err, io.EOF) {
			return nil, nil
		}
		return p, err
	case <-time.After(payloadWait):
		return nil, fmt.Errorf("none came in %s", payloadWait)
	}
}

// Sample is a payload of either event that every client's adapter reads, for trying an installed hook.
func Sample(session, dir string) []byte {
	sample, _ := json.Marshal(object{"session_id": session, "cwd": dir})
	return sample
}
