package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"gutcheck/features/settle"
	"gutcheck/internal/git"
	"gutcheck/internal/source"
	"gutcheck/internal/text"
	"gutcheck/probe"
)

// Ignore records the decision that a finding of the repository at root needs no test, or an agent's proposal of that.
// With no reason it confirms a proposal.
func Ignore(ctx context.Context, root, id, reason string, propose bool) (settle.Entry, error) {
	found, err := probe.Locate(ctx, probe.Options{Dir: root}, id)
	if err != nil {
		return settle.Entry{}, err
	}
	entry := settle.Entry{ID: id, Kind: found.Kind, File: found.File, Name: found.Name, Proposed: propose}
	if lines := strings.Split(string(source.NewTree(root, nil).Read(found.File)), "\n"); found.Kind == probe.FoundMutant && found.Line <= len(lines) {
		entry.Name += ": " + text.Clip(strings.TrimSpace(lines[found.Line-1]), 100)
	}
	err = editIgnores(ctx, root, func(ignores settle.Ledger) error {
		old, listed := ignores[id]
		entry.Reason = cmp.Or(strings.TrimSpace(reason), old.Reason)
		switch {
		case listed && !old.Proposed && propose:
			return fmt.Errorf("%s is already ignored: there is nothing to propose", id)
		case entry.Reason == "":
			return errors.New("say why it needs no test, with --reason TEXT")
		}
		ignores[id] = entry
		return nil
	})
	return entry, err
}

// Unignore takes back an ignore or a proposal.
func Unignore(ctx context.Context, root, id string) (entry settle.Entry, err error) {
	err = editIgnores(ctx, root, func(ignores settle.Ledger) error {
		if entry = ignores[id]; entry.ID == "" {
			return fmt.Errorf("%s is not in %s: see that file for the ids", id, settle.IgnoresFile)
		}
		delete(ignores, id)
		return nil
	})
	return entry, err
}

// editIgnores takes turns with other processes: agents run their commands side by side.
func editIgnores(ctx context.Context, root string, edit func(settle.Ledger) error) error {
	repo, err := git.Open(ctx, root)
	if err != nil {
		return err
	}
	turn := flock.New(filepath.Join(repo.GitDir, "gutcheck-ignores.lock"))
	_ = turn.Lock() // an agent's sandbox may keep it out of the git directory, and the edit is still wanted
	defer func() { _ = turn.Close() }()
	ignores, err := settle.Load(root, settle.IgnoresFile)
	if err != nil {
		return err
	}
	if err := edit(ignores); err != nil {
		return err
	}
	return ignores.Save(root, settle.IgnoresFile)
}
