package github_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/features/github"
	"gutcheck/features/github/standin"
	"gutcheck/features/report"
	"gutcheck/internal/fixture"
)

func newJob(t *testing.T, event string, env map[string]string) github.Job {
	t.Helper()
	path := filepath.Join(t.TempDir(), "event.json")
	require.NoError(t, os.WriteFile(path, []byte(event), 0o644))
	job, err := github.NewJob(func(name string) string {
		if name == "GITHUB_EVENT_PATH" {
			return path
		}
		return env[name]
	})
	require.NoError(t, err)
	return job
}

// publish returns what the job's log would show.
func publish(t *testing.T, env map[string]string, doc report.Document) string {
	t.Helper()
	var log strings.Builder
	require.NoError(t, newJob(t, standin.Event, env).Publish(t.Context(), &log, doc, true))
	return log.String()
}

func TestOneCommentIsKeptPastManyOthers(t *testing.T) {
	api := standin.New(t)
	for range 150 {
		api.Add("visitor", "<!-- gutcheck-report -->\npasted")
	}
	api.Add(standin.Bot, "another action's comment")
	publish(t, api.Env, report.Document{Summary: "first run"})
	publish(t, api.Env, report.Document{Summary: "second run"})
	publish(t, api.Env, report.Document{Summary: "second run"})
	require.Len(t, api.Bodies(), 152)
	assert.Contains(t, api.Bodies()[151], "second run")
	assert.Equal(t, []string{"POST", "PATCH"}, api.Writes())

	publish(t, api.Env, report.Document{Summary: "another folder", Dir: "web"})
	assert.Equal(t, []string{"POST", "PATCH", "POST"}, api.Writes())
}

func TestAPersonsOrAnAppsTokenFindsItsOwnComment(t *testing.T) {
	for _, login := range []string{"release-account", "reviewer[bot]"} {
		api := standin.New(t)
		api.Login = login
		api.Add(standin.Bot, "<!-- gutcheck-report -->\nold")
		publish(t, api.Env, report.Document{Summary: "first run"})
		publish(t, api.Env, report.Document{Summary: "second run"})
		assert.Equal(t, []string{"POST", "PATCH"}, api.Writes(), login)
		assert.Contains(t, api.Bodies()[0], "old")
	}
}

func TestALongReportFitsTheCommentAndTheSummary(t *testing.T) {
	api := standin.New(t)
	summary := filepath.Join(t.TempDir(), "summary.md")
	api.Env["GITHUB_STEP_SUMMARY"] = summary
	finding := report.Finding{Rule: report.HollowTest, Message: strings.Repeat("é", 1000)}
	log := publish(t, api.Env, report.Document{Findings: slices.Repeat([]report.Finding{finding}, 600)})
	assert.NotContains(t, log, "not posted")
	assert.Contains(t, api.Bodies()[0], "cut short")
	written, err := os.ReadFile(summary)
	require.NoError(t, err)
	assert.InDelta(t, 1_000_000, len(written), 1<<20-1_000_000)
}

func TestARefusedCommentIsOnlyAWarning(t *testing.T) {
	api := standin.New(t)
	api.ReadOnly = true
	assert.Contains(t, publish(t, api.Env, report.Document{}), "::warning title=gutcheck::The comment was not posted (GitHub answered 403")
	assert.Contains(t, publish(t, nil, report.Document{}), "GITHUB_TOKEN is not set")
}

func TestTheTokenStaysWithTheAPI(t *testing.T) {
	api, other := standin.New(t), standin.New(t)
	api.LinksTo = other.Env["GITHUB_API_URL"]
	for range 101 {
		api.Add("visitor", "hello")
	}
	assert.Contains(t, publish(t, api.Env, report.Document{}), "on another server")
	assert.Empty(t, api.Writes())
}

func TestNoCommentUnlessAskedOnAPullRequest(t *testing.T) {
	api := standin.New(t)
	var log strings.Builder
	require.NoError(t, newJob(t, standin.Event, api.Env).Publish(t.Context(), &log, report.Document{}, false))
	require.NoError(t, newJob(t, "{}", api.Env).Publish(t.Context(), &log, report.Document{}, true))
	assert.Empty(t, api.Writes())
	assert.NotContains(t, log.String(), "::warning")
}

func TestSinceFindsTheEventsBaseFromAShallowCheckout(t *testing.T) {
	fixture.Need(t, "git")
	origin := fixture.New(t, "")
	origin.Shell(`git checkout -q -b topic && git commit -q --allow-empty -m one && git commit -q --allow-empty -m two
		git checkout -q main && git commit -q --allow-empty -m later && git checkout -q -b merged && git merge -q --no-ff -m merge topic`)
	id := func(ref string) string { return strings.TrimSpace(origin.Shell("git rev-parse " + ref)) }
	pull := map[string]any{"pull_request": map[string]any{"base": map[string]string{"sha": id("base")}, "head": map[string]string{"sha": id("topic")}}}
	push := func(before string) map[string]any {
		return map[string]any{"before": before, "repository": map[string]string{"default_branch": "main"}}
	}
	for name, c := range map[string]struct {
		branch, wanted, since string
		event                 map[string]any
	}{
		"the merge commit": {branch: "merged", event: pull, since: id("main")},
		"the head commit":  {branch: "topic", event: pull, since: id("base")},
		"a given ref":      {branch: "topic", event: pull, wanted: "origin/main", since: "origin/main"},
		"a push":           {branch: "topic", event: push(id("topic~2")), since: id("topic~2")},
		"a new branch":     {branch: "topic", event: push(strings.Repeat("0", 40)), since: "origin/main"},
		"a forced push":    {branch: "topic", event: push(strings.Repeat("1", 40)), since: "origin/main"},
		"a merge queue":    {branch: "merged", event: map[string]any{"merge_group": map[string]string{"base_sha": id("main")}}, since: id("main")},
	} {
		checkout := t.TempDir()
		origin.Shell(fmt.Sprintf(`git clone -q --depth 1 --no-tags --branch %s "file://$PWD" %q`, c.branch, checkout))
		event, err := json.Marshal(c.event)
		require.NoError(t, err)
		since, err := newJob(t, string(event), nil).Since(t.Context(), checkout, c.wanted)
		assert.NoError(t, err, name)
		assert.Equal(t, c.since, since, name)
	}
	_, err := newJob(t, "{}", nil).Since(t.Context(), origin.Dir, "no-such-branch")
	assert.ErrorContains(t, err, "no-such-branch")
}
