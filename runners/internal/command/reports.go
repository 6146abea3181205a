package command

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
)

// reportFiles lists the files that JUnitXML names: itself, the XML files of that folder, or the matches of a glob.
func (s *session) reportFiles() []string {
	base, pattern := s.abs(s.dir), s.JUnitXML
	if inside, err := filepath.Rel(s.Tree.Root, pattern); err == nil && filepath.IsLocal(inside) {
		base, pattern = s.Root, inside
	}
	if filepath.IsAbs(pattern) {
		base = ""
	}
	plain := filepath.Join(base, pattern)
	if info, err := os.Stat(plain); err == nil && !info.IsDir() {
		return []string{plain}
	} else if err == nil {
		pattern += "/**/*.xml"
	}
	// The copy's own path must not be read as a glob.
	start, glob := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(pattern)))
	start = filepath.Join(base, filepath.FromSlash(start))
	matches, _ := doublestar.Glob(os.DirFS(start), glob, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	for i, match := range matches {
		matches[i] = filepath.Join(start, filepath.FromSlash(match))
	}
	slices.Sort(matches)
	return matches
}

// clearReports removes the old reports from the copy, and returns the time stamps of all other matching files.
// Those are the user's, or something else that a wide glob has caught.
func (s *session) clearReports() map[string]time.Time {
	stale := map[string]time.Time{}
	if s.JUnitXML == "" {
		return stale
	}
	root, _ := filepath.EvalSymlinks(s.Root)
	for _, file := range s.reportFiles() {
		actual, _ := filepath.EvalSymlinks(file)
		inside, err := filepath.Rel(root, actual)
		if err == nil && filepath.IsLocal(inside) && !s.Tree.Has(filepath.ToSlash(inside)) && len(readReport(file)) > 0 {
			_ = os.Remove(file) // if it stays, its time stamp keeps it out
		}
		if info, err := os.Stat(file); err == nil {
			stale[file] = info.ModTime()
		}
	}
	return stale
}

// fromReports gives each test its result. Nothing tells which test made a hit, so all files share them.
func (s *session) fromReports(exit proc.Exit, hits trial.Hits, stale map[string]time.Time) trial.Result {
	result := trial.Result{Shared: map[string]trial.Hits{wholeCommand: hits}, TimedOut: exit.TimedOut}
	if exit.TimedOut || exit.OutOfMemory || exit.Code < 0 {
		return result
	}
	repeats := map[trial.TestID]int{}
	for _, file := range s.reportFiles() {
		if info, err := os.Stat(file); err != nil || info.ModTime().Equal(stale[file]) {
			continue
		}
		for _, reported := range readReport(file) {
			test := indexOf(s.Tree, s.dir).result(reported)
			if repeats[test.ID]++; repeats[test.ID] > 1 {
				test.ID.Key += fmt.Sprintf(" #%d", repeats[test.ID])
			}
			result.Tests, result.Shared[test.ID.File] = append(result.Tests, test), hits
		}
	}
	return result
}
