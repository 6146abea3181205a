package e2e_test

import (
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
	"go.yaml.in/yaml/v3"

	"gutcheck/features/github/standin"
	"gutcheck/internal/fixture"
	"gutcheck/internal/proc"
)

func readOwnYAML(t *testing.T, name string, into any) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(fixture.Root(), name))
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(content, into))
}

func runBash(t *testing.T, repo *fixture.Repo, script string, env map[string]string) fixture.Result {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = repo.Dir, slices.Clone(repo.Env)
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return fixture.Finish(t, cmd)
}

// actionsJob runs the shell steps of action.yml as the Actions runner would, against a stand-in for the API.
type actionsJob struct {
	repo *fixture.Repo
	api  *standin.API
	temp string
}

var inputExpression = regexp.MustCompile(`^\$\{\{ inputs\.([\w-]+) }}$`)

func (j actionsJob) step(t *testing.T, id string, with map[string]string) fixture.Result {
	t.Helper()
	type step struct {
		ID, Run string
		Env     map[string]string
	}
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct{ Steps []step }
	}
	readOwnYAML(t, "action.yml", &action)
	env := maps.Clone(j.api.Env)
	maps.Copy(env, map[string]string{
		"RUNNER_TEMP": j.temp, "GITHUB_ACTION_PATH": fixture.Root(), "GITHUB_EVENT_PATH": filepath.Join(j.temp, "event.json"),
		"GITHUB_OUTPUT": filepath.Join(j.temp, "output"), "GITHUB_STEP_SUMMARY": filepath.Join(j.temp, "summary.md"), "GITHUB_TOKEN": "",
	})
	inputs := map[string]string{}
	for name, input := range action.Inputs {
		inputs[name] = strings.ReplaceAll(input.Default, "${{ github.token }}", j.api.Env["GITHUB_TOKEN"])
	}
	maps.Copy(inputs, with)
	found := action.Runs.Steps[slices.IndexFunc(action.Runs.Steps, func(s step) bool { return s.ID == id })]
	require.NotContains(t, found.Run, "${{", "an expression in a script would let an input become code")
	for name, value := range found.Env {
		if match := inputExpression.FindStringSubmatch(value); match != nil {
			require.Contains(t, inputs, match[1])
			value = inputs[match[1]]
		}
		if value == "${{ steps.probe.outputs.report }}" {
			value = j.reports(t)[len(j.reports(t))-1]
		}
		if strings.Contains(value, "github.action_") { // these are empty for a local action
			value = ""
		}
		env[name] = value
	}
	return runBash(t, j.repo, found.Run, env)
}

// reports lists the report output of each probe step so far.
func (j actionsJob) reports(t *testing.T) (paths []string) {
	output, err := os.ReadFile(filepath.Join(j.temp, "output"))
	require.NoError(t, err)
	for line := range strings.Lines(string(output)) {
		if path, ok := strings.CutPrefix(strings.TrimSpace(line), "report="); ok {
			paths = append(paths, path)
		}
	}
	return paths
}

func TestGitHubAction(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, cartProject)
	job := actionsJob{repo, standin.New(t), t.TempDir()}
	event := `{"pull_request": {"number": 7, "base": {"sha": "` + strings.TrimSpace(repo.Shell("git rev-parse base")) + `"}}}`
	require.NoError(t, os.WriteFile(filepath.Join(job.temp, "event.json"), []byte(event), 0o644))
	// As in a container job, whose checkout is another user's, and one that builds for another system.
	repo.Env = append(repo.Env, "GIT_TEST_ASSUME_DIFFERENT_OWNER=1", "GOOS=plan9")
	for _, id := range []string{"download", "build", "probe"} {
		result := job.step(t, id, nil)
		require.Equal(t, 0, result.Code, result.Stderr)
	}
	assert.Contains(t, repo.Shell(proc.Quote("cat", filepath.Join(job.temp, "output"))), "build=true\n", "a local action has no release")
	published := job.step(t, "publish", map[string]string{"sarif-file": "out dir/gutcheck.sarif"})
	assert.Equal(t, 1, published.Code, published.Stderr)
	assert.Contains(t, published.Stdout, "::error file=test/cart.test.js,line=4,title=gutcheck%3A hollow::adds up")
	assert.Contains(t, repo.Read("out dir/gutcheck.sarif"), `"ruleId": "hollow-test"`)
	assert.Contains(t, repo.Shell("cat "+proc.Quote(filepath.Join(job.temp, "summary.md"))), "| ✅ proven | `tax` |")
	require.Len(t, job.api.Bodies(), 1)
	assert.Contains(t, job.api.Bodies()[0], "`adds up`")

	repo.Shell("rm -r 'out dir'")
	require.Equal(t, 0, job.step(t, "probe", map[string]string{"since": "HEAD"}).Code)
	assert.Contains(t, repo.Shell(proc.Quote("cat", job.reports(t)[0])), "adds up", "a second use leaves the first one's report")
	shards := t.TempDir()
	for _, shard := range []string{"1/2", "2/2"} {
		require.Equal(t, 0, job.step(t, "probe", map[string]string{"shard": shard, "since": "base", "max-probes": "9"}).Code)
		repo.Shell(proc.Quote("cp", job.reports(t)[len(job.reports(t))-1], shards))
	}
	job.api.ReadOnly = true
	fork := job.step(t, "publish", map[string]string{"reports": shards, "fail-on-hollow": "false"})
	assert.Equal(t, 0, fork.Code, fork.Stderr)
	assert.Contains(t, fork.Stdout, cartSummary)
	assert.Contains(t, fork.Stdout, "The comment was not posted")

	unknown := job.step(t, "publish", map[string]string{"reports": shards, "fail-on": "unpinned,no such"})
	assert.Equal(t, 2, unknown.Code)
	assert.Contains(t, unknown.Stderr, `invalid argument "unpinned,no such"`)

	broken := job.step(t, "probe", map[string]string{"since": "no such; $(ref)"})
	assert.Equal(t, 2, broken.Code)
	assert.Contains(t, broken.Stdout, `::error title=gutcheck::unknown ref "no such; $(ref)"`)

	repo.Env = append(repo.Env, "GITHUB_EVENT_NAME=pull_request_target")
	assert.Contains(t, job.step(t, "probe", nil).Stdout, "::error title=gutcheck::on pull_request_target")
}

func TestGitLabJob(t *testing.T) {
	t.Parallel()
	var pipeline map[string]struct {
		Rules     []struct{ If string }
		Script    []string
		Artifacts struct {
			Paths   []string
			Reports struct{ Codequality string }
		}
	}
	readOwnYAML(t, "ci/gitlab.yml", &pipeline)
	repo, job := fixture.New(t, cartProject), pipeline["gutcheck"]
	withGutcheckOnPath(t, repo)
	script := strings.Join(job.Script, "\n")
	assert.Equal(t, 2, runBash(t, repo, script, map[string]string{"CI_MERGE_REQUEST_DIFF_BASE_SHA": "unknown"}).Code)
	result := runBash(t, repo, script, map[string]string{"CI_MERGE_REQUEST_DIFF_BASE_SHA": "base"})
	assert.Equal(t, 1, result.Code, result.Stderr)
	assert.Contains(t, result.Stdout, cartSummary)
	assert.Contains(t, repo.Read(job.Artifacts.Reports.Codequality), `"check_name": "gutcheck/hollow-test"`)
	assert.Contains(t, repo.Read(job.Artifacts.Paths[0]), "adds up")

	target := pipeline["gutcheck-target"]
	assert.Equal(t, "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH", target.Rules[0].If)
	runBash(t, repo, strings.Join(target.Script, "\n"), nil)
	assert.JSONEq(t, "[]", repo.Read(target.Artifacts.Reports.Codequality))
}

func TestPreCommitRefusesAHollowTest(t *testing.T) {
	t.Parallel()
	preCommit := filepath.Join(fixture.Venv(t, "pre-commit==4.3.0"), "bin", "pre-commit")
	hooks := fixture.New(t, "setup: cp "+proc.Quote(filepath.Join(fixture.Root(), ".pre-commit-hooks.yaml"))+" .")
	repo := fixture.New(t, "commit: no\n"+cartProject)
	withGutcheckOnPath(t, repo)
	repo.Env = append(repo.Env, "PRE_COMMIT_HOME="+t.TempDir())
	repo.Write(".pre-commit-config.yaml", "repos: [{repo: '"+hooks.Dir+"', rev: '"+strings.TrimSpace(hooks.Shell("git rev-parse HEAD"))+"', hooks: [{id: gutcheck-system}]}]\n")
	repo.Shell(proc.Quote(preCommit) + " install && git add -A")
	refused := runBash(t, repo, "git commit -m hollow", nil)
	assert.Equal(t, 1, refused.Code)
	assert.Contains(t, refused.Stderr, "hollow  test/cart.test.js:4  adds up")

	repo.Shell("git commit -q --no-verify -m hollow")
	for _, inCI := range []string{" run --from-ref base --to-ref HEAD", " run --all-files"} {
		result := runBash(t, repo, proc.Quote(preCommit)+inCI, nil)
		assert.Equal(t, 1, result.Code, inCI)
		assert.Contains(t, result.Stdout, "hollow  test/cart.test.js:4  adds up", inCI)
	}
	other := strings.TrimSpace(repo.Shell("git commit-tree -p base -m other base^{tree}"))
	elsewhere := runBash(t, repo, "gutcheck pre-commit", map[string]string{"PRE_COMMIT_FROM_REF": "base", "PRE_COMMIT_TO_REF": other})
	assert.Contains(t, elsewhere.Stderr, "check it out")

	repo.Write("test/cart.test.js", strings.Replace(repo.Read("test/cart.test.js"), "total([2, 3]));", "5);", 1))
	assert.Contains(t, repo.Shell("git commit -am sound"), "Passed")
}
