package check

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"gutcheck/features/settle"
	"gutcheck/internal/git"
	"gutcheck/internal/store"
	"gutcheck/probe"
)

const recordVersion = 1

// record is the last whole report for a folder, before any finding was settled.
type record struct {
	Version int `json:"version"`
	// Scope holds the options that must be the same for the report to count. The others may only be wider.
	Scope       scope        `json:"scope"`
	Lines       bool         `json:"lines"`
	Regressions bool         `json:"regressions"`
	Report      probe.Report `json:"report"`
}

type scope struct {
	Exclude     []string `json:"exclude,omitempty"`
	Runner      string   `json:"runner,omitempty"`
	TestCommand string   `json:"testCommand,omitempty"`
}

func scopeOf(options probe.Options) scope {
	return scope{append([]string(nil), options.Exclude...), options.Runner, options.TestCommand}
}

func recordPath(repo git.Repo) string {
	return filepath.Join(repo.GitDir, "gutcheck", "reports", fmt.Sprintf("%.8x.json", sha256.Sum256([]byte(repo.Prefix))))
}

// forget comes before a run, so that one that fails or is killed leaves no older success standing.
// Its error stops no run, since an agent's sandbox may make the git directory read-only.
func forget(repo git.Repo) error {
	if _, err := os.Stat(recordPath(repo)); err != nil {
		return nil
	}
	if err := os.Remove(recordPath(repo)); err != nil && !os.IsNotExist(err) {
		return fmt.Errorf("an older report could not be cleared, and still stands: %w", err)
	}
	return nil
}

// remember may fail, as in a read-only checkout: the probe's result stands, and a gate that requires a report holds.
func remember(repo git.Repo, options probe.Options, report probe.Report) {
	report.Sources = nil
	_ = store.WriteJSON(recordPath(repo), record{recordVersion, scopeOf(options), options.Lines, options.Regressions, report})
}

// Recorded returns the report that Run last completed, if it covers the options and no input has changed since.
// It starts no test.
func Recorded(ctx context.Context, options probe.Options) (report probe.Report, found bool, err error) {
	repo, err := git.Open(ctx, options.Dir)
	if err != nil {
		return report, false, err
	}
	content, _ := os.ReadFile(recordPath(repo)) // a missing or damaged record is no record
	last, covers := parseRecord(content, options)
	if !covers {
		return report, false, nil
	}
	today, err := probe.Fingerprint(ctx, options)
	if err != nil || today != last.Fingerprint {
		return report, false, err
	}
	decisions, err := settle.Read(repo.Root)
	if err != nil {
		return report, false, err
	}
	decisions.Apply(&last)
	return last, true, nil
}

// recordedBase returns the base of a last report in which the id is a changed test, or a proven function whose edit is
// not checked. Without that base, a probe would not see the same finding.
func recordedBase(repo git.Repo, id string) string {
	isTest := func(test probe.ChangedTest) bool { return test.ID == id }
	isEdit := func(c probe.Change) bool {
		return c.ID == id && c.Status == probe.Proven && (c.Unpinned() || len(c.UnrunLines) > 0)
	}
	folder := filepath.Dir(recordPath(repo))
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		var last record
		content, _ := os.ReadFile(filepath.Join(folder, file.Name()))
		if json.Unmarshal(content, &last) == nil && (slices.ContainsFunc(last.Report.Tests, isTest) || slices.ContainsFunc(last.Report.Changes, isEdit)) {
			return last.Report.Base
		}
	}
	return ""
}

func parseRecord(content []byte, options probe.Options) (report probe.Report, covers bool) {
	var last record
	covers = json.Unmarshal(content, &last) == nil && last.Version == recordVersion && reflect.DeepEqual(last.Scope, scopeOf(options)) &&
		(last.Lines || !options.Lines) && (last.Regressions || !options.Regressions)
	return last.Report, covers
}
