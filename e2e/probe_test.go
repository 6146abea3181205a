// Package e2e_test tests the gutcheck command from outside, with real runners.
package e2e_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/probe"
)

const twoModules = `
runner: node
-- base/package.json --
{"type": "module", "scripts": {"test": "node --test"}}
-- base/src/rate.mjs --
export function rate(zone) {
  return zone * 2;
}
-- base/src/price.mjs --
import { rate } from './rate.mjs';

export function price(zone) {
  return rate(zone) + 100;
}

export function clean(text) {
  return text.trim();
}
-- src/rate.mjs --
export function rate(zone) {
  return zone > 9 ? 50 : zone * 2;
}
-- src/price.mjs --
import { rate } from './rate.mjs';

export function price(zone) {
  return rate(zone) + 120;
}

export function clean(text) {
  return text.trim().toLowerCase();
}
-- src/label.mjs --
export function label(zone) {
  return 'zone ' + zone;
}
-- test/price.test.mjs --
import assert from 'node:assert/strict';
import test from 'node:test';
import { clean, price } from '../src/price.mjs';

test('prices a zone', () => assert.equal(price(2), 124));
test('cleans a name', () => assert.equal(clean('oslo'), 'oslo'));
-- test/label.test.mjs --
import assert from 'node:assert/strict';
import test from 'node:test';
import { label } from '../src/label.mjs';

test('labels a zone', () => assert.equal(label(2), 'zone 2'));
`

// probeVerbosely returns the report and the commands that were run for it.
func probeVerbosely(t testing.TB, repo *fixture.Repo, flags ...string) (probe.Report, string) {
	t.Helper()
	result := repo.Gutcheck(append([]string{"--since", "base", "--json", "--verbose"}, flags...)...)
	var report probe.Report
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &report), result.Stderr)
	return report, result.Stderr
}

func statuses(report probe.Report) map[string]string {
	byName := map[string]string{}
	for _, row := range report.Changes {
		byName[row.Function] = strings.TrimSpace(string(row.Status) + " " + string(row.Evidence.Reason))
	}
	return byName
}

func TestAnyInputInvalidatesTheMemo(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, twoModules)
	probeVerbosely(t, repo)
	repeat, commands := probeVerbosely(t, repo)
	assert.True(t, repeat.Memoized)
	assert.Empty(t, commands)
	for _, edit := range []string{
		"echo '// note' >>src/rate.mjs", "echo '// note' >>test/label.test.mjs", "echo {} >package-lock.json",
		"echo /data >>.git/info/exclude; mkdir data; echo 1 >data/fixture", "echo 'jobs = 1' >gutcheck.toml",
	} {
		repo.Shell(edit)
		report, _ := probeVerbosely(t, repo)
		assert.False(t, report.Memoized, edit)
	}
}

func TestDeepSaysWhetherAChangeIsPinned(t *testing.T) {
	t.Parallel()
	report, _ := probeVerbosely(t, fixture.New(t, twoModules), "--deep")
	pinned, identity := map[string]bool{}, map[string]bool{}
	for _, row := range report.Changes {
		if row.ChangePinned != nil {
			pinned[row.Function] = *row.ChangePinned
		}
		if row.IdentitySurvives != nil {
			identity[row.Function] = *row.IdentitySurvives
		}
	}
	assert.Equal(t, map[string]bool{"price": true, "rate": false, "clean": false}, pinned)
	assert.Subset(t, identity, map[string]bool{"clean": true, "price": false})
}

func TestWhatALimitCutsOffIsNotProbed(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, twoModules)
	capped, _ := probeVerbosely(t, repo, "--max-probes", "1")
	assert.Equal(t, [2]int{1, 3}, [2]int{capped.Summary.Proven, capped.Summary.NotProbed})
	assert.False(t, capped.Complete)

	repo.Shell(`echo "test('waits', () => new Promise((done) => setTimeout(done, 600000)));" >>test/price.test.mjs`)
	late, _ := probeVerbosely(t, repo, "--time-budget", "2")
	assert.Equal(t, "unverifiable not-probed", statuses(late)["price"])
	assert.False(t, late.Complete)
}

func TestTestsThatImportBuildOutput(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, twoModules)
	repo.Shell(`echo /dist >.gitignore; sed -i 's|../src/|../dist/|' test/*`)
	report, _ := probeVerbosely(t, repo, "--build-command", "cp -r src dist")
	assert.Equal(t, 4, report.Summary.Proven, statuses(report))
	assert.NoDirExists(t, filepath.Join(repo.Dir, "dist"))
}

func TestBadInputNamesTheCauseAndTheFix(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, twoModules)
	repo.Shell(`git clone -q --depth 1 --no-single-branch "file://$PWD" ../shallow && git -C ../shallow fetch -q --depth 1 origin tag base; mkdir ../plain`)
	for _, c := range []struct {
		args       []string
		cause, fix string
	}{
		{[]string{"../plain"}, "not in a git repository", "git init"},
		{[]string{"--since", "mian"}, `unknown ref "mian"`, "git fetch"},
		{[]string{"../shallow", "--since", "base"}, "lacks the merge base", "--unshallow"},
		{[]string{"--runner", "tape"}, `"tape"`, "vitest"},
		{[]string{"--runner", "jest"}, "jest", "install"},
		{[]string{"--files", "nowhere"}, `"nowhere"`, "commas"},
		{[]string{"--build-command", "echo no compiler; exit 9"}, "no compiler", "fix this"},
	} {
		result := repo.Gutcheck(c.args...)
		assert.Equal(t, 2, result.Code, c.args)
		assert.Empty(t, result.Stdout, c.args)
		assert.Contains(t, result.Stderr, c.cause)
		assert.Contains(t, result.Stderr, c.fix)
	}
}
