package gotest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/langs"
)

// start lays out an archive as the user's tree and as a copy, with the functions of m.go guarded from 1.
func start(t testing.TB, archive string, env ...string) *session {
	t.Helper()
	fixture.Need(t, "go")
	root, copied, state := filepath.Join(t.TempDir(), "tree"), filepath.Join(t.TempDir(), "copy"), t.TempDir()
	files := map[string][]byte{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		files[file.Name] = file.Data
	}
	writeAll(t, root, files)
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return !filepath.IsLocal(name) })
	tree := source.NewTree(root, slices.Collect(maps.Keys(files)))
	maps.Copy(files, guard(t, tree, state))
	writeAll(t, copied, files)

	launcher := &proc.Launcher{Env: append(os.Environ(), env...)}
	t.Cleanup(launcher.Close)
	workspace := trial.Workspace{Tree: tree, Root: copied, State: state, Cache: t.TempDir(), Guarded: []string{"m.go"}, Launcher: launcher, Jobs: 2}
	started, err := Runner{}.Start(t.Context(), workspace, ".")
	require.NoError(t, err)
	return started.(*session)
}

func guard(t testing.TB, tree *source.Tree, state string) map[string][]byte {
	t.Helper()
	language, _ := langs.For("m.go")
	job := source.FileJob{Path: "m.go", Content: tree.Read("m.go")}
	parsed, err := language.Parse(tree, job.Path, job.Content)
	require.NoError(t, err)
	for i, function := range parsed.Functions {
		job.Guards = append(job.Guards, source.Guard{ID: i + 1, Function: function})
	}
	guarded, err := language.Instrument(source.Job{Tree: tree, State: state, Files: []source.FileJob{job}})
	require.NoError(t, err)
	return guarded.Files
}

func writeAll(t testing.TB, root string, files map[string][]byte) {
	t.Helper()
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), content, 0o600))
	}
}

func sketch(outcome trial.Outcome) string {
	return fmt.Sprint(outcome.Status, slices.Sorted(maps.Keys(outcome.Hits)))
}

func sketches(t *testing.T, s *session, run trial.Run) (lines []string, result trial.Result) {
	t.Helper()
	result, err := s.Run(t.Context(), run)
	require.NoError(t, err)
	for _, test := range result.Tests {
		lines = append(lines, test.Name+" "+sketch(test.Outcome))
	}
	return lines, result
}

const troubled = `-- go.mod --
module example.com/m

go 1.22

require example.com/outside v0.0.0

replace example.com/outside => ../outside
-- ../outside/go.mod --
module example.com/outside
-- ../outside/outside.go --
package outside

const One = 1
-- m.go --
package m

import "example.com/outside"

func One() int   { return outside.One }
func Two() int   { return 1 + 1 }
func Seed() int  { return 3 + 0 }
func Done() bool { return Seeded > 0 }

var Seeded = Seed()
-- a_test.go --
package m

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

var cached int

func ExampleOne() {
	fmt.Println(One())
	// Output: 1
}

func FuzzTwo(f *testing.F) {
	f.Add(2)
	f.Fuzz(func(t *testing.T, n int) { _ = Two() / n })
}

func TestFills(t *testing.T)   { t.Parallel(); time.Sleep(5 * time.Millisecond); cached = One() }
func TestOverlaps(t *testing.T) { t.Parallel(); t.Run("a", func(t *testing.T) { t.Parallel(); Two() }) }
func TestPanics(t *testing.T)  { go func() { _ = []int{}[Two()] }(); time.Sleep(time.Minute) }
func TestExits(t *testing.T)   { log.Fatal("no database") }
func TestFloods(t *testing.T)  { fmt.Print(strings.Repeat("\xff", 1<<20)); t.Error("the reason") }
func TestChecks(t *testing.T)  { if cached != 1 { t.Error(cached) } }
func TestLong(t *testing.T)    { if testing.Short() { t.Skip() } }
func TestUnwanted(t *testing.T) { t.Error() }

func TestChild(t *testing.T) {
	if os.Getenv("CHILD") != "" {
		Two()
		return
	}
	child := exec.Command(os.Args[0], "-test.run=TestChild")
	child.Env = []string{"CHILD=1"}
	if err := child.Run(); err != nil {
		t.Error(err)
	}
}
-- b_test.go --
package m

import "testing"

func TestAfterOtherFile(t *testing.T) { if cached != 1 { t.Error(cached) } }
-- c_test.go --
package m_test

import (
	"testing"
	"time"

	"example.com/m"
)

var runs int

func TestMain(t *testing.T)   { _ = []int{0, 1}[m.One()] }
func TestOnce(t *testing.T)   { if runs++; runs > 1 { t.Error() } }
func TestSpins(t *testing.T)  { for !m.Done() {} }
func TestSleeps(t *testing.T) { time.Sleep(time.Duration(m.Two()) * time.Microsecond) }
-- d_test.go --
package m

import "testing"

func TestAlwaysPanics(t *testing.T) { var absent *int; t.Log(*absent) }
-- plan9_plan9_test.go --
package m
-- broken/x_test.go --
package broken

func helper() int { return "" }
-- nested/go.mod --
module example.com/nested
-- nested/x_test.go --
package nested
-- testdata/x_test.go --
`

func TestSession(t *testing.T) {
	s := start(t, troubled, "GOFLAGS=-buildvcs=false -short -skip=Unwanted -count=3")
	rerun := func(name string, mutants ...trial.Mutant) trial.Rerun {
		return trial.Rerun{Test: trial.TestID{File: "c_test.go", Key: name}, Mutants: mutants, Limit: time.Minute}
	}

	t.Run("lists the files that go builds", func(t *testing.T) {
		files, err := s.TestFiles(t.Context())
		require.NoError(t, err)
		assert.Equal(t, []string{"a_test.go", "b_test.go", "broken/x_test.go", "c_test.go", "d_test.go"}, files)
	})
	t.Run("goes on after a crash or a failed control in a rerun", func(t *testing.T) {
		var control trial.Mutant
		sleeps := rerun("TestSleeps", trial.Mutant{Guard: 2, Value: source.High}, control)
		sleeps.Limit = 300 * time.Millisecond
		outcomes, err := s.Rerun(t.Context(), []trial.Rerun{
			rerun("TestMain", control, trial.Mutant{Guard: 1, Value: source.High}, control),
			rerun("TestOnce", control, control, control),
			rerun("TestSpins", trial.Mutant{Guard: 4, Value: source.Low, Sample: json.RawMessage(`"rare|bool"`)}, control),
			sleeps,
			rerun("TestSleeps", trial.Mutant{Guard: 2, Value: source.High, Small: true}),
		})
		require.NoError(t, err)
		var got []string
		for _, one := range outcomes {
			var runs []string
			for _, outcome := range one {
				runs = append(runs, sketch(outcome))
			}
			got = append(got, strings.Join(runs, " "))
		}
		assert.Equal(t, []string{"passed[1] crashed[1] passed[1]", "passed[] failed[]", "timeout[4]", "timeout[2]", "passed[2]"}, got)
		assert.Less(t, outcomes[2][0].Duration, time.Minute/2, "the guard ends an endless loop before the limit does")
	})
	t.Run("stops at the limit", func(t *testing.T) {
		lines, result := sketches(t, s, trial.Run{Files: []string{"c_test.go"}, Mutant: trial.Mutant{Guard: 4, Value: source.Low}, Limit: 2 * time.Second})
		assert.Equal(t, []string{"TestMain passed[1]", "TestOnce passed[]", "TestSpins timeout[4]", "TestSleeps []"}, lines)
		assert.True(t, result.TimedOut)
	})
	t.Run("gives each test its own result and hits", func(t *testing.T) {
		lines, result := sketches(t, s, trial.Run{Files: []string{"a_test.go", "broken/x_test.go"}, Alone: true})
		assert.Equal(t, []string{
			"TestFills passed[1]", "TestOverlaps passed[2]", "TestPanics crashed[2]", "TestExits crashed[]", "TestFloods failed[]",
			"TestChecks passed[]", "TestLong skipped[]", "TestUnwanted skipped[]", "TestChild passed[2 3]", "FuzzTwo passed[2]", "ExampleOne passed[1]",
		}, lines)
		assert.Contains(t, result.Tests[2].Message, "panic: runtime error: index out of range")
		assert.Contains(t, result.Tests[3].Message, "no database")
		assert.Regexp(t, `^--- FAIL: TestFloods .*\n +a_test.go:\d+: the reason$`, result.Tests[4].Message)
		assert.Contains(t, result.Shared["a_test.go"], 3)
		assert.Contains(t, result.Broken["broken/x_test.go"], "broken/x_test.go:3")
	})
	t.Run("does not credit a failing file with what the others reach", func(t *testing.T) {
		lines, result := sketches(t, s, trial.Run{Files: []string{"d_test.go"}})
		assert.Equal(t, []string{"TestAlwaysPanics crashed[]"}, lines)
		assert.Equal(t, []int{3}, slices.Sorted(maps.Keys(result.Shared["d_test.go"])))
		assert.Regexp(t, `\[running\]:\nexample.com/m.TestAlwaysPanics.*\n\t.*d_test.go:5.*$`, result.Tests[0].Message)
	})
	t.Run("runs a test after the other files that it needs", func(t *testing.T) {
		lines, _ := sketches(t, s, trial.Run{Files: []string{"b_test.go"}})
		assert.Equal(t, []string{"TestAfterOtherFile passed[]"}, lines)
		lines, result := sketches(t, s, trial.Run{Files: []string{"b_test.go"}, Mutant: trial.Mutant{Guard: 1, Value: source.Low}})
		assert.Equal(t, []string{"TestAfterOtherFile failed[]"}, lines)
		assert.Equal(t, "-987654321", result.Shared["b_test.go"][1].Wrong)
	})
}

func TestAGuardedPackageThatDoesNotBuild(t *testing.T) {
	s := start(t, "-- go.mod --\nmodule m\n-- m.go --\npackage m\n\nfunc One() int {\n\treturn missing\n}\n-- m_test.go --\npackage m\n")
	_, err := s.Run(t.Context(), trial.Run{Files: []string{"m_test.go"}})
	failure, ok := errors.AsType[*trial.BuildError](err)
	require.True(t, ok, "%v", err)
	assert.Equal(t, []trial.Place{{File: "m.go", Line: 4, Column: 9}}, failure.Places)
}

func TestCallsAreWrittenForTheTestsOwnPackage(t *testing.T) {
	hits := trial.Hits{1: {Calls: []trial.Call{{Args: `[]cart.Item{{Name: "a \" cart.B"}}, 1.5`, Result: "&minicart.Total{}"}}}}
	assert.Equal(t, trial.Call{Args: `[]Item{{Name: "a \" cart.B"}}, 1.5`, Result: "&minicart.Total{}"}, unqualified(hits, "cart")[1].Calls[0])
}

func TestAMissingGoCommand(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := Runner{}.Locate(t.Context(), nil, "api")
	assert.ErrorContains(t, err, "api is a Go module, but go is not on PATH")
}

// BenchmarkRerun reports what five reruns of a test cost, against one process of its binary.
func BenchmarkRerun(b *testing.B) {
	s := start(b, strings.ReplaceAll(string(planted), "cart.go", "m.go"))
	high := trial.Mutant{Guard: 1, Value: source.High}
	asked := slices.Repeat([]trial.Rerun{{Test: trial.TestID{File: "cart_test.go", Key: "TestCountItems"}, Mutants: []trial.Mutant{{}, {}, high, {}, high}}}, 20)
	_, err := s.Rerun(b.Context(), asked)
	require.NoError(b, err)
	var plain, reruns time.Duration
	for b.Loop() {
		exit, err := s.workspace.Launcher.Run(b.Context(), proc.Command{Args: []string{s.packages["."].binary}})
		require.NoError(b, err)
		started := time.Now()
		_, err = s.Rerun(b.Context(), asked)
		require.NoError(b, err)
		plain, reruns = plain+exit.Duration, reruns+time.Since(started)
	}
	b.ReportMetric(float64(reruns)/float64(len(asked))/float64(plain), "processes/rerun")
}
