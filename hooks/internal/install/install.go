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
	"time"

	"gutcheck/hooks/internal/client"
	"gutcheck/internal/git"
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
	// Program is how the hooks call gutcheck, as shell text.
	Program string
	// Timeout is the gate's own; 0 means the default.
	Timeout time.Duration
	Out     io.Writer
}

// target is one client's file as it was found.
type target struct {
	hookFile
	path, shown string
	original    []byte
}

func (s Setup) timeout() time.Duration { return cmp.Or(s.Timeout, DefaultTimeout) }

func (s Setup) open(c client.Client) (target, error) {
	t := target{path: filepath.Join(s.Repo.Root, c.File), shown: c.File}
	if s.Home != "" {
		t.path, t.shown = filepath.Join(s.Home, c.UserFile), "~/"+c.UserFile
	}
	var err error
	if t.original, err = os.ReadFile(t.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return t, err
	}
	doc, err := parseDocument(t.original, c.Layout.Commented)
	if err == nil {
		t.hookFile = hookFile{doc, c, s.Program}
		err = t.validate()
	}
	if err != nil {
		return t, fmt.Errorf("%s is malformed: %w", t.shown, err)
	}
	return t, nil
}

// openAll comes before any write, so that one malformed file leaves all of them as they were.
func (s Setup) openAll() ([]target, error) {
	var targets []target
	var problems []error
	for _, c := range s.Clients {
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
		fmt.Fprintf(s.Out, "%s: hooks %s %s\n  %s\n", t.Title, state, t.shown, t.Trust)
	}
	return nil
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
		if info, statErr := os.Lstat(t.path); empty && statErr == nil && info.Mode().IsRegular() {
			err = os.Remove(t.path)
			_ = os.Remove(filepath.Dir(t.path)) // only an empty folder goes
		} else {
			err = store.WriteShared(t.path, t.bytes())
		}
		if err != nil {
			return err
		}
		removed = true
		fmt.Fprintf(s.Out, "%s: hooks removed from %s\n", t.Title, t.shown)
	}
	if !removed {
		fmt.Fprintln(s.Out, "No gutcheck hook was installed.")
	}
	return nil
}
