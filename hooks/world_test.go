package hooks

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"gutcheck/features/config"
	"gutcheck/internal/fixture"
	"gutcheck/internal/git"
	"gutcheck/internal/proc"
	"gutcheck/probe"
)

var hollowTest = regexp.MustCompile(`^test\('([\w-]+)'.*assert\.ok`)

// readingProbe stands in for the test runs alone: a changed test is hollow if it calls assert.ok.
func readingProbe(ctx context.Context, options probe.Options) (probe.Report, error) {
	repo := git.Repo{Root: options.Dir}
	base, err := repo.MergeBase(ctx, options.Since)
	if err != nil {
		return probe.Report{}, err
	}
	paths, _ := repo.Changed(ctx, base)
	before, err := repo.Contents(ctx, base, paths)
	report := probe.Report{Schema: 1, Base: base, Complete: true}
	for _, path := range paths {
		content, _ := os.ReadFile(filepath.Join(repo.Root, path))
		for i, line := range strings.Split(string(content), "\n") {
			if found := hollowTest.FindStringSubmatch(line); found != nil && !bytes.Contains(before[path], []byte(line)) {
				test := probe.HollowTest{Test: probe.Test{Place: probe.Place{File: path, Line: i + 1}, Name: found[1]}}
				test.ID = found[1]
				report.Hollow = append(report.Hollow, test)
			}
		}
	}
	return report, err
}

const testHeader = "import test from 'node:test';\nimport assert from 'node:assert';\n"

// shellWords are those of a world's scripts. Each adds one test to a file, or makes one sound.
const shellWords = `
add() { [ -f "$1.test.mjs" ] || printf "` + testHeader + `" >"$1.test.mjs"; echo "test('$2', () => { assert.$3(f('$2'), 1); });" >>"$1.test.mjs"; }
hollow() { add "$1" "$2" ok; }
sound() { add "$1" "$2" equal; }
repair() { sed -i.old "/'$1'/s/assert.ok/assert.equal/" *.test.mjs; rm *.old; }
commit() { git add -A; git commit -q --allow-empty -m "work $RANDOM" "$@"; }
theirs() { (cd "$COLLEAGUE"; git fetch -q; git checkout -q --detach origin/main; hollow "$1" "$2"; commit; git push -q origin "HEAD:refs/heads/${3:-main}"); }
`

// world is a checkout with a remote and a colleague, and an agent that speaks as Claude Code does.
type world struct {
	*fixture.Repo
	t            *testing.T
	session, cwd string
}

// newWorld runs a script for what happened before the session.
func newWorld(t *testing.T, before string) *world {
	fixture.Need(t, "git")
	w := &world{Repo: fixture.New(t, "commit: no\n"), t: t, session: "first"}
	w.cwd = w.Dir
	w.Env = append(w.Env, "COLLEAGUE="+filepath.Join(filepath.Dir(w.Dir), "colleague"))
	w.run(`export GIT_COMMITTER_DATE='2020-01-01T00:00:00Z'; rm -rf .git; git init -q -b main
		echo .claude >.git/info/exclude; echo '*.mjs merge=union' >.git/info/attributes
		sound shared first; sound shared second; commit
		git clone -q --bare . ../origin.git; git clone -q ../origin.git "$COLLEAGUE"
		git remote add origin "$PWD/../origin.git"; git fetch -q; git branch -q -u origin/main
		` + before)
	return w
}

func (w *world) run(script string) string {
	w.t.Helper()
	return w.Shell(shellWords + proc.Quote("cd", w.cwd) + "\n" + script)
}

// enter makes a work tree as Claude Code does, from the remote's main branch.
func (w *world) enter(name string) {
	path := filepath.Join(w.Dir, ".claude", "worktrees", name)
	w.run("git fetch -q; " + proc.Quote("git", "worktree", "add", "-q", "--no-track", "-b", name, path, "origin/main"))
	w.cwd = path
}

type fields = map[string]any

type said struct{ Reason, SystemMessage string }

func (w *world) raw(client, name string, more fields) string {
	w.t.Helper()
	event := fields{"session_id": w.session, "cwd": w.cwd, "hook_event_name": name}
	maps.Copy(event, more)
	payload, err := json.Marshal(event)
	require.NoError(w.t, err)
	var stdout strings.Builder
	settings := func(file config.File, root string) (merged config.Config, err error) {
		err = merged.MergeFile(file, root, nil)
		return merged, err
	}
	Hook{
		Client: client, Start: name == "SessionStart", Settings: settings, prober: readingProbe,
		Stdin: bytes.NewReader(payload), Stdout: &stdout, Stderr: &bytes.Buffer{},
	}.Run(w.t.Context())
	require.NotContains(w.t, stdout.String(), "could not run")
	return strings.TrimSpace(stdout.String())
}

func (w *world) send(name string, more fields) (reply said) {
	w.t.Helper()
	require.NoError(w.t, json.Unmarshal([]byte(w.raw("claude", name, more)), &reply))
	return reply
}

func (w *world) start(source string) { w.send("SessionStart", fields{"source": source}) }

// stop is the first of a turn, and again one that follows a block.
func (w *world) stop() said  { return w.send("Stop", fields{"stop_hook_active": false}) }
func (w *world) again() said { return w.send("Stop", fields{"stop_hook_active": true}) }

func inBackground(kind string) fields {
	return fields{"stop_hook_active": false, "background_tasks": []fields{{"id": "b1", "type": kind, "status": "running"}}}
}

func (w *world) subagentStops(id string, continuing bool) said {
	event := inBackground("subagent")
	event["agent_id"], event["stop_hook_active"] = id, continuing
	return w.send("SubagentStop", event)
}

var cardName = regexp.MustCompile(`HOLLOW \S+ (\S+)`)

// held names the tests that the agent is sent back for.
func (s said) held() (names []string) {
	for _, card := range cardName.FindAllStringSubmatch(s.Reason, -1) {
		names = append(names, card[1])
	}
	return names
}

func (s said) String() string { return fmt.Sprint(s.Reason, s.SystemMessage) }
