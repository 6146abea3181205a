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
	// Dirs are the folders that may be the project, best first.
	Dirs []string
	// Resumed is set for a start in the middle of a session.
	Resumed bool
	// Continuing is set when a hook has already sent the agent back.
	Continuing bool
	// Aborted is set when the agent was cancelled or failed, and so makes no claim to be done.
	Aborted bool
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

// Read decodes the event on a hook's stdin, and returns it with the client that really sent it:
// Cursor and Copilot also run the hooks in Claude Code's settings.
func (c Client) Read(stdin io.Reader) (Event, Client, error) {
	p, err := decode(stdin)
	if err != nil {
		return Event{}, c, fmt.Errorf("the hook's input is not a JSON object: %w", err)
	}
	switch {
	case c.Name == claude.Name && p.text("cursor_version") != "":
		c = cursor
	case c.Name == claude.Name && p.text("timestamp") != "" && p.text("stop_reason") != "":
		c = copilot
	}
	ending := p.text("status", "terminationReason")
	return Event{
		Session:    p.text("conversation_id", "conversationId", "session_id", "sessionId"),
		Dirs:       p.dirs(c),
		Resumed:    slices.Contains([]string{"resume", "compact"}, p.text("source")),
		Continuing: p["stop_hook_active"] == true || p.counts("loop_count") || p.counts("executionNum"),
		Aborted:    !slices.Contains([]string{"", "completed", "NO_TOOL_CALL", "model_stop"}, ending),
	}, c, nil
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
