// Package install puts the gate's hooks into each client's settings, takes them out, and checks that they work.
package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gutcheck/hooks/internal/client"
	"gutcheck/internal/git"
	"gutcheck/internal/proc"
	"gutcheck/internal/store"
)

const (
	// DefaultTimeout is the time within which a hook answers.
	DefaultTimeout = 90 * time.Second
	// grace is how much longer the client waits, since a hook that it kills gives no verdict.
	grace = 30 * time.Second
)

// Setup is where the hooks go, and what they call.
type Setup struct {
	Clients []client.Client
	// Repo is the project. With Home set, the hooks go into the user's own settings instead.
	Repo git.Repo
	Home string
	// Local picks the project's file that is not shared.
	Local bool
	// Server, if set, is the command of the MCP server, which is registered in place of the hooks.
	Server []string
	// Program is how the hooks call gutcheck, as shell text.
	Program string
	// Timeout is the gate's own; 0 means the default.
	Timeout time.Duration
	Out     io.Writer
}

// editor is a file that holds gutcheck's part among a client's settings.
type editor interface {
	add(timeout time.Duration)
	// remove reports whether the file is left with no setting.
	remove() (empty bool)
	bytes() []byte
	// installed returns, beside the hooks, what in the file would keep them from running.
	installed() (hooks, error)
}

// hooks are the command lines in a file, and how long the client waits for the second.
type hooks struct {
	start, stop string
	timeout     time.Duration
}

// target is one client's file as it was found.
type target struct {
	editor
	client.Client
	path, shown string
	original    []byte
}

func (s Setup) timeout() time.Duration { return cmp.Or(s.Timeout, DefaultTimeout) }

func (s Setup) what() string {
	if s.Server != nil {
		return "MCP server"
	}
	return "hooks"
}

func (s Setup) open(c client.Client) (t target, err error) {
	if s.Server != nil {
		t.path = s.serverPath(c)
	} else {
		t.path, c.Layout = inUse(c, s.hookPath(c))
	}
	t.Client, t.shown = c, s.shown(t.path)
	if t.original, err = os.ReadFile(t.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return t, err
	}
	if t.editor, err = s.parse(c, t.original); err != nil {
		return t, fmt.Errorf("%s is malformed: %w", t.shown, err)
	}
	return t, nil
}

func (s Setup) parse(c client.Client, content []byte) (editor, error) {
	if c.Plugin && s.Server == nil {
		return parsePlugin(content, c, s.Program)
	}
	doc, err := parseDocument(content, c.Layout.Commented || s.Server != nil)
	if err != nil {
		return nil, err
	}
	if s.Server != nil {
		file := serverFile{doc, c.Servers, s.Server}
		return file, file.validate()
	}
	file := hookFile{doc, c, s.Program}
	return file, file.validate()
}

// openAll comes before any write, so that one malformed file leaves all of them as they were.
func (s Setup) openAll() ([]target, error) {
	var targets []target
	var problems []error
	for _, c := range s.Clients {
		if s.Server != nil && s.serverPath(c) == "" {
			continue
		}
		t, err := s.open(c)
		targets, problems = append(targets, t), append(problems, err)
	}
	if err := errors.Join(problems...); err != nil {
		return nil, fmt.Errorf("%w\nNothing was written: mend that, and run this again", err)
	}
	return targets, nil
}

// Install merges the hooks into each client's file, and says what a person must still do.
func (s Setup) Install() error {
	targets, err := s.openAll()
	if err != nil {
		return err
	}
	for _, t := range targets {
		t.add(s.timeout() + grace)
		state := "already in"
		if !bytes.Equal(t.bytes(), t.original) {
			state = "written to"
			if err := store.WriteShared(t.path, t.bytes()); err != nil {
				return err
			}
		}
		fmt.Fprintf(s.Out, "%s: %s %s %s\n", t.Title, s.what(), state, t.shown)
		if s.Server == nil {
			fmt.Fprintf(s.Out, "  %s\n", s.advice(t.Client))
		}
	}
	for _, c := range s.Clients {
		if s.Server != nil && s.serverPath(c) == "" {
			fmt.Fprintf(s.Out, "%s: nothing written. In the client, add an MCP server with the command: %s\n", c.Title, proc.Quote(s.Server...))
		}
	}
	return nil
}

func (s Setup) advice(c client.Client) string {
	switch {
	case s.Local:
		return c.Trust + " Keep that file out of git."
	case c.LocalFile != "" && s.Home == "":
		return c.Trust + " Only a session that starts at the root reads that file: for subfolders, install with --local or --user."
	}
	return c.Trust
}

// Uninstall removes gutcheck's hooks and no other, and a file that held nothing else.
func (s Setup) Uninstall() error {
	targets, err := s.openAll()
	if err != nil {
		return err
	}
	removed := false
	for _, t := range targets {
		before := t.bytes()
		empty := t.remove()
		if bytes.Equal(t.bytes(), before) {
			continue
		}
		if info, statErr := os.Lstat(t.path); empty && statErr == nil && (info.Mode().IsRegular() || len(t.bytes()) == 0) {
			err = os.Remove(t.path)
			if folder := filepath.Dir(t.path); folder != s.Repo.Root {
				_ = os.Remove(folder) // only an empty one goes
			}
		} else {
			err = store.WriteShared(t.path, t.bytes())
		}
		if err != nil {
			return err
		}
		removed = true
		fmt.Fprintf(s.Out, "%s: %s removed from %s\n", t.Title, s.what(), t.shown)
	}
	if !removed {
		fmt.Fprintf(s.Out, "No gutcheck %s was installed.\n", strings.TrimSuffix(s.what(), "s"))
	}
	return nil
}
