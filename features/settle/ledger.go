// Package settle keeps the decisions that people and agents record about findings, and applies them to a report.
package settle

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"gutcheck/internal/store"
	"gutcheck/internal/text"
	"gutcheck/probe"
)

// The ledgers' files, at the root of the repository.
const (
	IgnoresFile  = ".gutcheck-ignores.json"
	BaselineFile = ".gutcheck-baseline.json"
)

const ledgerVersion = 1

var notInAnID = regexp.MustCompile(`[^0-9a-z]`)

// Entry is the decision on one finding. File and Name are for whoever reviews it: only the ID is matched.
type Entry struct {
	ID string `json:"id"`
	// Kind, of an ignore, is what the ID names.
	Kind probe.FoundKind `json:"kind,omitempty"`
	// File is relative to the repository's root.
	File string `json:"file"`
	Name string `json:"name"`
	// Status, in the baseline, is what was found.
	Status string `json:"status,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Proposed marks an ignore that an agent asked for and no person has confirmed.
	Proposed bool `json:"proposed,omitempty"`
}

// Ledger is the entries of one file, by ID.
type Ledger map[string]Entry

type ledgerFile struct {
	Version  int     `json:"version"`
	Findings []Entry `json:"findings"`
}

// Load reads a ledger of the repository at root. There need not be one.
func Load(root, name string) (Ledger, error) {
	content, err := os.ReadFile(filepath.Join(root, name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return Parse(name, content)
}

// Parse is Load for content in hand.
func Parse(name string, content []byte) (Ledger, error) {
	ledger := Ledger{}
	if content = text.Decode(content); len(bytes.TrimSpace(content)) == 0 {
		return ledger, nil
	}
	var file ledgerFile
	if err := json.Unmarshal(content, &file); err != nil {
		return nil, fmt.Errorf("%s is damaged (%w): mend it, or restore it from git", name, err)
	}
	if file.Version != ledgerVersion {
		return nil, fmt.Errorf("%s has version %d, and this gutcheck reads version %d: mend it, or upgrade gutcheck", name, file.Version, ledgerVersion)
	}
	for i, entry := range file.Findings {
		if entry.ID == "" {
			return nil, fmt.Errorf("%s: finding %d has no id: give it one, or remove it", name, i+1)
		}
		if notInAnID.MatchString(entry.ID) {
			return nil, fmt.Errorf("%s: finding %d has the id %q, which can match nothing: copy it as the report shows it", name, i+1, entry.ID)
		}
		ledger[entry.ID] = entry
	}
	return ledger, nil
}

// Entries are sorted by file, so that branches which settle findings in different files merge.
func (l Ledger) Entries() []Entry {
	entries := make([]Entry, 0, len(l))
	for _, entry := range l {
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	return entries
}

// Save replaces the ledger's file.
func (l Ledger) Save(root, name string) error {
	var content bytes.Buffer
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(ledgerFile{ledgerVersion, l.Entries()}); err != nil {
		return err
	}
	return store.WriteShared(filepath.Join(root, name), content.Bytes())
}

// String names the finding for a message.
func (e Entry) String() string { return text.Line(fmt.Sprintf("%s (%s, %s)", e.ID, e.Name, e.File)) }
