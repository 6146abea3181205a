//go:build unix

package host

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// prelude lets a shell script stand in for a shim: say TYPE [FILE [KEY [MORE]]].
const prelude = `say() { echo "{\"gutcheck\":\"$1\",\"file\":\"$2\",\"key\":\"$3\"${4:+,$4}}"; }
pass() { say begin $1 $2 "\"rerun\":${3:-0}"; say end $1 $2 "\"rerun\":${3:-0},\"status\":\"${4:-passed}\""; }
`

const short = 300 * time.Millisecond

func shim(t *testing.T, script string) *Process {
	t.Helper()
	launcher := &proc.Launcher{}
	process := &Process{
		Workspace: trial.Workspace{Launcher: launcher, State: t.TempDir()},
		Command:   proc.Command{Args: []string{"sh", "-c", prelude + script}},
	}
	t.Cleanup(launcher.Close)
	t.Cleanup(process.Stop)
	return process
}

func do(t *testing.T, process *Process, job Job) *Transcript {
	t.Helper()
	seen, err := process.Do(t.Context(), &job)
	require.NoError(t, err)
	return seen
}

func sketch(result trial.Result) (lines []string) {
	for _, test := range result.Tests {
		lines = append(lines, strings.TrimSpace(test.ID.String()+" "+string(test.Status)))
	}
	return lines
}

func TestAWarmProcessTakesJobsUntilItIsSpent(t *testing.T) {
	t.Parallel()
	process := shim(t, `read job; echo first >&2; say done; read job; echo "$job"; say done "" "" '"spent":true'; sleep 60`)
	assert.True(t, do(t, process, Job{}).Done)
	assert.True(t, process.Alive())
	var printed string
	assert.True(t, do(t, process, Job{Files: []string{"a"}, Adapt: func(next *Event) { printed = next.Printed }}).Done)
	assert.JSONEq(t, `{"id":2,"list":false,"files":["a"],"folder":""}`, printed)
	assert.False(t, process.Alive())
}

func TestJobsAndEventsMayTravelInFiles(t *testing.T) {
	t.Parallel()
	process := shim(t, `for id in 1 2; do
		until grep -q "\"id\":$id" "$JOB"; do sleep 0.01; done
		say fatal
		{ say list "" "" "\"files\":[\"$id\"]"; say done; } >>"$(dirname "$JOB")/events-$id.jsonl"
	done; sleep 60`)
	process.JobEnv, process.EventFile = "JOB", true
	assert.Equal(t, []string{"1"}, do(t, process, Job{}).Listed)
	assert.Equal(t, []string{"2"}, do(t, process, Job{Last: true}).Listed)
	assert.False(t, process.Alive())
	left, err := os.ReadDir(process.Workspace.State)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestLimits(t *testing.T) {
	t.Parallel()
	const hangs = `echo "$(say test a x; say test a y; say begin a x '"rerun":1')"; sleep 60`
	for name, job := range map[string]Job{
		"of the job":    {Limit: short, FreeStart: true},
		"of an event":   {Patience: short, FreeStart: true},
		"of an attempt": {Reruns: []Rerun{{Number: 2}, {Number: 1, Limit: short}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			process := shim(t, "sleep 0.5; "+hangs)
			result := Transcripts{do(t, process, job)}.Result([]string{"a"}, nil)
			assert.True(t, result.TimedOut)
			assert.Equal(t, []string{"a::x timeout", "a::y"}, sketch(result), "the start does not count")
			assert.False(t, process.Alive())
		})
	}
	t.Run("with the start", func(t *testing.T) {
		t.Parallel()
		assert.True(t, do(t, shim(t, "sleep 60"), Job{Limit: short, Files: slices.Repeat([]string{"never read"}, 1e5)}).Expired)
	})
	t.Run("that has passed", func(t *testing.T) {
		t.Parallel()
		process := shim(t, "")
		assert.True(t, do(t, process, Job{Limit: Left(short, short)}).Expired)
		assert.Nil(t, process.running)
	})
}

func TestCancellingStopsTheProcess(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	process := shim(t, "say load; sleep 60")
	_, err := process.Do(ctx, &Job{Adapt: func(*Event) { cancel() }})
	require.ErrorIs(t, err, context.Canceled)
	assert.False(t, process.Alive())
}

func TestAProcessThatCannotStart(t *testing.T) {
	t.Parallel()
	seen := do(t, shim(t, `printf '\033[31mno settings\033[0m\n' >&2; exit 3`), Job{})
	assert.True(t, seen.NeverStarted())
	assert.Equal(t, "no settings", seen.Explanation())
	assert.Equal(t, 3, seen.Exit.Code)

	missing := shim(t, "")
	missing.Command.Args = []string{filepath.Join(t.TempDir(), "missing")}
	_, err := missing.Do(t.Context(), &Job{})
	require.ErrorContains(t, err, "missing")
}

func TestRunGoesOnAfterADeath(t *testing.T) {
	t.Parallel()
	scripts := []string{
		`say test a x; say test a y; say test a z; pass a x; say begin a y; exit 1`,
		`say test a x; say test a z; pass a x 0 failed; pass a z; say finish a; say load b; echo cannot load >&2; exit 1`,
		`say test c x; pass c x; say done`,
	}
	var asked []string
	files := []string{"a", "b", "c"}
	all, err := Run(Job{Files: files}, 1, func(job Job, earlier Transcripts) (*Transcript, error) {
		_, unreached := earlier.Progress("a")
		asked = append(asked, fmt.Sprint(job.Files, job.Skip, unreached))
		return do(t, shim(t, scripts[len(earlier)]), job), nil
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"[a b c] [] []", "[a b c] [a::y] [z]", "[c] [a::y] []"}, asked)
	result := all.Result(files, nil)
	assert.Equal(t, []string{"a::x passed", "a::y", "a::z passed", "c::x passed"}, sketch(result))
	assert.Equal(t, map[string]string{"b": "cannot load"}, result.Broken)
}

func TestRunGivesUpOnAFileThatKeepsDying(t *testing.T) {
	t.Parallel()
	processes := func(restarts int, culprit func(int) int) int {
		all, err := Run(Job{Files: []string{"a"}}, restarts, func(job Job, earlier Transcripts) (*Transcript, error) {
			return do(t, shim(t, fmt.Sprint("say test a x; say test a y; say begin a ", culprit(len(earlier)))), job), nil
		})
		require.NoError(t, err)
		return len(all)
	}
	assert.Equal(t, 3, processes(2, func(n int) int { return n }))
	assert.Equal(t, 2, processes(math.MaxInt, func(int) int { return 0 }), "the same test again is no progress")
}

func TestWhoGetsAHit(t *testing.T) {
	t.Parallel()
	seen := do(t, shim(t, `hit() { say ${2:-hit} "${3-a}" "" "\"hits\":{\"$1\":{}}"; }
		say test a x; say test a y; hit 1; hit 2 shared ""
		say begin a x '"labels":["fixture"]'; hit 3; say end a x '"status":"passed"'
		hit 4; pass a y; hit 5; say group a
		say begin a y; hit 6; say end a y '"status":"failed"'; hit 7`), Job{})
	result := Transcripts{seen}.Result([]string{"a"}, map[string]trial.Hits{"": {8: {}}, "fixture": {9: {}}, "a::y": {10: {}}})
	assert.Equal(t, []string{"a::x passed", "a::y failed"}, sketch(result), "namesakes pass only together")
	assert.Equal(t, trial.Hits{3: {}, 9: {}}, result.Tests[0].Hits)
	assert.Equal(t, trial.Hits{4: {}, 6: {}, 10: {}}, result.Tests[1].Hits)
	assert.Equal(t, trial.Hits{1: {}, 2: {}, 5: {}, 7: {}, 8: {}}, result.Shared["a"])
}

func rerunsOf(files ...string) (reruns []trial.Rerun) {
	high := trial.Mutant{Guard: 1, Value: source.High}
	for _, file := range files {
		reruns = append(reruns, trial.Rerun{Test: trial.TestID{File: file, Key: "x"}, Mutants: []trial.Mutant{{}, high, {}}})
	}
	return reruns
}

func statuses(outcomes [][]trial.Outcome) (lines []string) {
	for _, own := range outcomes {
		var words []trial.Status
		for _, outcome := range own {
			words = append(words, outcome.Status)
		}
		lines = append(lines, fmt.Sprintf("%q", words))
	}
	return lines
}

func TestRerunsGoOnInAnotherProcess(t *testing.T) {
	t.Parallel()
	scripts := []string{
		`pass a x 1; pass a x 1 crashed`,
		`pass a x 1; pass b x 2 failed; pass c x 3; say begin c x '"rerun":3'`,
		`pass d x 4`,
		`say load e`,
		``,
	}
	var asked []string
	files := []string{"a", "b", "c", "d", "e", "f"}
	outcomes, err := RerunTogether(rerunsOf(files...), [][]string{files}, func(job Job) (*Transcript, map[string]trial.Hits, error) {
		asked = append(asked, fmt.Sprint(job.Files, len(job.Reruns[0].Mutants)))
		return do(t, shim(t, scripts[len(asked)-1]), job), nil, nil
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"[a b c d e f] 3", "[a b c d e f] 1", "[d e f] 3", "[e f] 3", "[f] 3"}, asked)
	assert.Equal(t, []string{`["passed" "crashed" "passed"]`, `["failed"]`, `["passed" ""]`, `["passed"]`, `[]`, `[]`}, statuses(outcomes))
}

func TestARerunEndsAtAFailedControlOrATimeOut(t *testing.T) {
	ends := map[string][]trial.Status{
		"a": {trial.Passed, trial.Failed, trial.Passed}, "b": {trial.Skipped, trial.Failed}, "c": {trial.Passed, trial.TimedOut, trial.Passed},
	}
	outcomes, err := RerunSingly(rerunsOf("a", "b", "c"), func(rerun trial.Rerun, index int) (trial.Outcome, error) {
		return trial.Outcome{Status: ends[rerun.Test.File][index]}, nil
	})
	require.NoError(t, err)
	assert.Equal(t, []string{`["passed" "failed" "passed"]`, `["skipped"]`, `["passed" "timeout"]`}, statuses(outcomes))
}

func TestPool(t *testing.T) {
	t.Parallel()
	pool := Pool[*Process]{Size: 3}
	var all []*Process
	for range 4 {
		process := shim(t, "say done; sleep 60")
		do(t, process, Job{})
		pool.Release(process)
		all = append(all, process)
	}
	assert.False(t, all[0].Alive(), "the oldest makes room")
	all[3].Stop()
	taken, _ := pool.Take(nil)
	assert.Same(t, all[2], taken)
	_, found := pool.Take(func(process *Process) bool { return process == taken })
	assert.False(t, found)
	pool.Close()
	assert.Equal(t, []bool{false, true}, []bool{all[1].Alive(), all[2].Alive()})
}

func TestAFloodCostsNoMemoryAndALongEventIsWhole(t *testing.T) {
	box, long := newInbox(), strings.Repeat("x", 4*keptOutput)
	for chunk := range slices.Chunk([]byte(long+long+"the end\n"+`{"gutcheck":"end","message":"`+long+"\"}\n"), 4096) {
		_, _ = box.Write(chunk)
	}
	events, _ := box.take()
	require.Len(t, events, 1)
	assert.Len(t, events[0].Message, len(long))
	assert.LessOrEqual(t, len(events[0].Printed), 2*keptOutput)
	assert.True(t, strings.HasSuffix(events[0].Printed, "the end\n"))
}

func FuzzEvents(f *testing.F) {
	f.Add(`@"test","key":"x"}`+"\n"+`@"begin","key":"x"}`+"\ntext\n"+`@"hit","hits":{"1":{}}}`+"\n"+`@"end","key":"x","status":"failed"}`+"\n@", uint8(9))
	f.Fuzz(func(t *testing.T, output string, piece uint8) {
		read := func(size int) []string {
			box, seen := newInbox(), newTranscript(Job{Adapt: func(next *Event) { next.File = "a" }})
			for chunk := range slices.Chunk([]byte(strings.ReplaceAll(output, "@", string(eventStart))), size) {
				_, _ = box.Write(chunk)
			}
			events, printed := box.take()
			for _, next := range events {
				seen.add(next)
			}
			seen.close("", printed)
			return sketch(Transcripts{seen}.Result([]string{"a"}, nil))
		}
		assert.Equal(t, read(1<<30), read(int(piece)+1), "a pipe may cut the output anywhere")
	})
}
