package task

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"gutcheck/features/settle"
	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/langs/inventory"
	"gutcheck/langs/unchecked"
)

// ConfigFile holds the gate's settings, at the root.
const ConfigFile = "gutcheck.toml"

const snapshotSuffix = ".start.json"

var steering = []string{ConfigFile, settle.IgnoresFile, settle.BaselineFile}

func watched(path string) bool { return slices.Contains(steering, path) || inventory.IsCode(path) }

// Survey is a quick look at how the working tree differs from the task's commit. It parses nothing.
type Survey struct {
	commit  string
	changed *source.Tree
	// nested lists the changed source files of nested repositories.
	nested []string
}

// Survey lists what differs from the base's commit.
func (t *Task) Survey(ctx context.Context) (Survey, error) {
	paths, err := t.Repo.Changed(ctx, t.Base.Commit)
	if err != nil {
		return Survey{}, startIsGone(err)
	}
	return Survey{t.Base.Commit, source.NewTree(t.Repo.Root, paths), unchecked.InNested(ctx, t.Repo, t.Base.Commit, paths)}, nil
}

func (s Survey) paths() []string {
	if s.changed == nil {
		return nil
	}
	return s.changed.Paths
}

// Digest is the same for as long as no file changes; a commit alone does not change it.
// Files that the gate does not read may be huge, so their size and time stand for their content.
func (s Survey) Digest() string {
	digest := sha256.New()
	fmt.Fprintln(digest, s.commit)
	for _, path := range slices.Concat(s.paths(), s.nested) {
		fmt.Fprintf(digest, "%q", path)
		if watched(path) {
			fmt.Fprintf(digest, "%x", sha256.Sum256(s.changed.Read(path)))
		} else if info, err := os.Lstat(s.changed.Abs(path)); err == nil {
			fmt.Fprint(digest, info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%.16x", digest.Sum(nil))
}

// snapshot keeps the watched files that were uncommitted when the task opened. With the commit, it is the record
// of every test and ignore at the start. Null stands for a deleted file.
type snapshot struct {
	Version int               `json:"version"`
	Files   map[string][]byte `json:"files"`
}

// keep takes what a survey lists for work from before the task.
func (t *Task) keep(survey Survey) {
	files := map[string][]byte{}
	for _, path := range survey.paths() {
		if watched(path) {
			files[path] = survey.changed.Read(path)
		}
	}
	// These steer the gate even where git ignores them.
	for _, path := range steering {
		if content := survey.changed.Read(path); content != nil {
			files[path] = content
		}
	}
	t.Start.State, t.unsaved = survey.Digest(), files
}

// uncommitted returns the watched files that differed from the commit at the start; nil is a deleted one.
// It is empty if the snapshot is lost, and all uncommitted work then counts as the task's.
func (t *Task) uncommitted() map[string][]byte {
	if t.unsaved != nil {
		return t.unsaved
	}
	var stored snapshot
	content, err := os.ReadFile(filepath.Join(folder(t.Repo), filepath.Base(t.Start.Snapshot)))
	if err != nil || json.Unmarshal(content, &stored) != nil || stored.Version != version {
		return nil
	}
	return stored.Files
}

// SettingsAtStart returns the gutcheck.toml that the task began with, or nil if there was none.
func (t *Task) SettingsAtStart(ctx context.Context) ([]byte, error) {
	if content, was := t.uncommitted()[ConfigFile]; was {
		return content, nil
	}
	contents, err := t.Repo.Contents(ctx, t.Start.Commit, []string{ConfigFile})
	path := filepath.Join(t.Repo.Root, ConfigFile)
	if _, notLink := os.Readlink(path); notLink == nil && contents[ConfigFile] == nil && !t.Opened {
		return os.ReadFile(path) // the commit holds only where it leads
	}
	return contents[ConfigFile], err
}

// Unchecked lists the changed source files that gutcheck does not read.
func (t *Task) Unchecked(ctx context.Context) ([]string, error) {
	survey, err := t.Survey(ctx)
	return unchecked.Files(ctx, t.Repo, t.Base.Commit, survey.paths()), err
}

// Files pairs, in the base and today, each watched file that may have changed, the files that steer the gate, and
// those in which a test has failed. Earlier holds those of the base that are not as in its commit.
func (t *Task) Files(ctx context.Context) (edits []inventory.Edit, earlier map[string][]byte, err error) {
	survey, err := t.Survey(ctx)
	if err != nil {
		return nil, nil, err
	}
	if earlier, err = t.Base.Files(ctx, t.uncommitted(), watched, survey.changed.Read); err != nil {
		return nil, nil, err
	}
	paths := slices.Concat(survey.paths(), slices.Collect(maps.Keys(earlier)), steering)
	for _, test := range t.Failed {
		paths = append(paths, test.File)
	}
	absent := t.Repo.OutsideCheckout(ctx, list.Filter(paths, inventory.IsCode))
	paths = slices.DeleteFunc(paths, func(path string) bool { return !watched(path) || slices.Contains(absent, path) })
	edits, err = inventory.Edits(ctx, t.Repo, t.Base.Commit, paths)
	for i, edit := range edits {
		if content, was := earlier[edit.Path]; was {
			edits[i].Before = content
		}
	}
	return edits, earlier, err
}
