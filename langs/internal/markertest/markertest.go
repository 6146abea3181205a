// Package markertest checks a source.Marker against the language's real run-time.
//
// A subject is source text in which «old¦new» gives both versions of a place, and in which each line that does not
// run has the word UNRUN, and the first line of each handler the word HANDLER.
package markertest

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// Language is what is under test.
type Language interface {
	source.Language
	source.Marker
}

// The ranges of ids above those of guards.
const firstOld, allOld, firstMark, firstSwitch = 1000, 2000, 3000, 4000

var versions = regexp.MustCompile(`(?s)«(.*?)¦(.*?)»`)

// Project is an archive of subjects, with the shell commands that build and run it.
type Project struct {
	Language            Language
	Archive, Build, Run string
	// Mutator, if set, has its switches put in too.
	Mutator source.Mutator
}

// lay writes one version of the project, "$1" for the old and "$2" for the new.
func (p Project) lay(t *testing.T, version string) *source.Tree {
	t.Helper()
	files := map[string][]byte{}
	for _, file := range txtar.Parse([]byte(p.Archive)).Files {
		files[file.Name] = versions.ReplaceAll(file.Data, []byte(version))
	}
	tree := source.NewTree(t.TempDir(), slices.Collect(maps.Keys(files)))
	write(t, tree, files)
	return tree
}

func write(t *testing.T, tree *source.Tree, files map[string][]byte) {
	t.Helper()
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(tree.Abs(name)), 0o755))
		require.NoError(t, os.WriteFile(tree.Abs(name), content, 0o600))
	}
}

func shell(t *testing.T, tree *source.Tree, script string, env ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", "-ec", script)
	command.Dir, command.Env = tree.Root, append(os.Environ(), env...)
	out, err := command.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

// Everything asks for a guard in each function of a file, a mark in each block, and the old body of each edited function.
func Everything(t require.TestingT, language Language, tree *source.Tree, path string, old, content []byte) source.FileJob {
	file, err := language.Parse(tree, path, content)
	require.NoError(t, err)
	before, err := language.Parse(tree, path, old)
	require.NoError(t, err)
	job := source.FileJob{Path: path, Content: content}
	for i, function := range file.Functions {
		guard := source.Guard{ID: i + 1, Function: function}
		at := slices.IndexFunc(before.Functions, func(f source.Function) bool { return f.Qualified == function.Qualified })
		if at >= 0 && before.Functions[at].Digest != function.Digest {
			guard.Old = &source.OldBody{ID: firstOld + i, All: allOld, Content: old, Function: before.Functions[at]}
		}
		job.Guards = append(job.Guards, guard)
	}
	for i, block := range language.Blocks(tree, path, content) {
		job.Marks = append(job.Marks, source.Mark{ID: firstMark + i, Block: block})
	}
	return job
}

func (p Project) instrument(t *testing.T, path string) (*source.Tree, source.FileJob, source.Instrumented) {
	t.Helper()
	tree := p.lay(t, "$2")
	job := Everything(t, p.Language, tree, path, p.lay(t, "$1").Read(path), tree.Read(path))
	if p.Mutator != nil {
		mutations, err := p.Mutator.Mutations(tree, path, job.Content)
		require.NoError(t, err)
		for i, mutation := range mutations {
			job.Switches = append(job.Switches, source.NewSwitch(firstSwitch+2*i, firstSwitch+2*i+1, mutation))
		}
	}
	done, err := p.Language.Instrument(source.Job{Tree: tree, Root: tree.Root, State: tree.Root, Files: []source.FileJob{job}})
	require.NoError(t, err)
	return tree, job, done
}

// guarded builds the project with one file instrumented, and returns a way to run it with a switch on.
func (p Project) guarded(t *testing.T, path string) (source.FileJob, []byte, func(id int) (string, trial.Hits)) {
	t.Helper()
	tree, job, done := p.instrument(t, path)
	require.Empty(t, done.Refused)
	write(t, tree, done.Files)
	shell(t, tree, p.Build)
	return job, done.Files[path], func(id int) (string, trial.Hits) {
		folder, err := trial.OpenFolder(tree.Root, trial.Run{Mutant: trial.Mutant{Guard: id, Value: source.High}})
		require.NoError(t, err)
		defer folder.Close()
		return shell(t, tree, p.Run, folder.Env()), folder.Hits()[""]
	}
}

func (p Project) plain(t *testing.T, version string) string {
	t.Helper()
	tree := p.lay(t, version)
	shell(t, tree, p.Build)
	return shell(t, tree, p.Run)
}

// CheckMarks requires that marks change no output, and that they tell which lines ran and which are handlers.
func (p Project) CheckMarks(t *testing.T, path string) {
	t.Helper()
	job, _, run := p.guarded(t, path)
	output, hits := run(0)
	assert.Equal(t, p.plain(t, "$2"), output)
	checkHits(t, job, hits)
}

// CheckBoth does the work of CheckMarks and CheckOldBodies with fewer builds, for a slow compiler.
func (p Project) CheckBoth(t *testing.T, path string) {
	t.Helper()
	job, hits := p.checkOldBodies(t, path)
	checkHits(t, job, hits)
}

func checkHits(t *testing.T, job source.FileJob, hits trial.Hits) {
	t.Helper()
	lines := strings.Split(string(job.Content), "\n")
	lineAt := func(offset int) string { return lines[bytes.Count(job.Content[:offset], []byte("\n"))] }
	var unrun, handlers []string
	for _, mark := range job.Marks {
		if _, isHit := hits[mark.ID]; !isHit {
			for _, span := range mark.Block.Spans {
				unrun = append(unrun, lineAt(span.Start))
			}
		}
		if mark.Block.Handler {
			handlers = append(handlers, lineAt(mark.Block.Spans[0].Start))
		}
	}
	with := func(word string) []string {
		return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !strings.Contains(line, word) })
	}
	assert.ElementsMatch(t, with("UNRUN"), slices.Compact(unrun))
	assert.ElementsMatch(t, with("HANDLER"), handlers)
}

// CheckOldBodies requires that the switches give the output of each version. Each edit must change a line of it.
// The word "bygone" must not be readable in the guarded file.
func (p Project) CheckOldBodies(t *testing.T, path string) {
	t.Helper()
	p.checkOldBodies(t, path)
}

// checkOldBodies returns the hits of the run with no switch on.
func (p Project) checkOldBodies(t *testing.T, path string) (source.FileJob, trial.Hits) {
	t.Helper()
	job, guarded, run := p.guarded(t, path)
	assert.NotContains(t, string(guarded), "bygone")
	today, todaysHits := run(0)
	assert.Equal(t, p.plain(t, "$2"), today)
	before, hits := run(allOld)
	assert.Equal(t, p.plain(t, "$1"), before)
	assert.Contains(t, hits, allOld)
	for _, guard := range job.Guards {
		if guard.Old != nil {
			one, hits := run(guard.Old.ID)
			assert.NotContains(t, []string{today, before}, one, guard.Function.Qualified)
			assert.Contains(t, hits, guard.Old.ID, guard.Function.Qualified)
			assert.Contains(t, hits, guard.ID, guard.Function.Qualified)
		}
	}
	return job, todaysHits
}

// Refusal returns why the old body of the last edited function of a file is left out.
func (p Project) Refusal(t *testing.T, path string) string {
	t.Helper()
	_, job, done := p.instrument(t, path)
	for _, guard := range slices.Backward(job.Guards) {
		if guard.Old != nil {
			return done.Refused[guard.Old.ID]
		}
	}
	require.Fail(t, "no function was edited")
	return ""
}
