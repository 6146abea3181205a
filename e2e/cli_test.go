package e2e_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
)

// cartProject has one proven function, one hollow and one untested.
const cartProject = `runner: node
-- base/package.json --
{"type": "module", "scripts": {"test": "node --test"}}
-- src/cart.js --
export function total(prices) {
  return prices.reduce((sum, price) => sum + price, 0);
}
export function tax(cents) {
  return cents / 5;
}
export function label(name) {
  return name.trim();
}
-- test/cart.test.js --
import { test } from "node:test";
import assert from "node:assert";
import { total, tax } from "../src/cart.js";
test("adds up", () => {
  assert.equal(total([2, 3]), total([2, 3]));
});
test("takes a fifth", () => {
  assert.equal(tax(100), 20);
});
`

const cartSummary = "2 new tests: 1 catches wrong values, 1 hollow. 3 functions changed since base: 1 proven, 1 hollow, 1 untested."

func TestReportAndReceipts(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, cartProject)
	result := repo.Gutcheck("--since", "base")
	assert.Equal(t, 1, result.Code, result.Stderr)
	assert.True(t, strings.HasPrefix(result.Stdout, "✗ "+cartSummary+"\n\n  hollow  test/cart.test.js:4  adds up"), result.Stdout)
	assert.NotContains(t, result.Stdout, "tax", "only problems are listed")

	hollow := repo.Gutcheck("--explain", "test/cart.test.js:5")
	assert.Equal(t, 1, hollow.Code, hollow.Stderr)
	assert.Regexp(t, `(?s)high value  987654321  survived.*gutted: passed.*pins today's result.*total\(\[2, ?3\]\), 5\)`, hollow.Stdout)
	_, replay, _ := strings.Cut(hollow.Stdout, "replay ")
	replay, _, _ = strings.Cut(replay, "\n")
	withGutcheckOnPath(t, repo)
	assert.Contains(t, repo.Shell(replay+" || true"), "987654321  survived")

	for _, place := range []string{"src/cart.js:5", "test/cart.test.js:8"} {
		sound := repo.Gutcheck("--explain=" + place)
		assert.Equal(t, 0, sound.Code, sound.Stderr)
		assert.Regexp(t, `(?s)proven  src/cart.js:4  tax.*987654321  caught.*takes a fifth.*gutted: failed.*987654321.*20`, sound.Stdout)
	}
	assert.Equal(t, 2, repo.Gutcheck("--explain", "test/cart.test.js:1").Code)

	unchanged := repo.Gutcheck("--since", "HEAD")
	assert.Equal(t, fixture.Result{Stdout: "○ Nothing changed in the code since HEAD, so nothing was checked.\n"}, unchanged)
}

func withGutcheckOnPath(t *testing.T, repo *fixture.Repo) {
	t.Helper()
	repo.Env = append(repo.Env, "PATH="+filepath.Dir(fixture.Binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func TestMergedShardsEqualTheUnshardedRun(t *testing.T) {
	t.Parallel()
	repo, saved := fixture.New(t, cartProject), t.TempDir()
	args := []string{"report", "--json"}
	for _, shard := range []string{"1", "2", "3"} {
		args = append(args, filepath.Join(saved, shard+".json"))
		result := repo.Gutcheck("--since=base", "--lines", "--shard", shard+"/3", "--json", "--output", args[len(args)-1])
		require.Less(t, result.Code, 2, result.Stderr)
	}
	assert.JSONEq(t, repo.Gutcheck("--since=base", "--lines", "--json").Stdout, repo.Gutcheck(args...).Stdout)
	assert.Contains(t, repo.Gutcheck(args[:4]...).Stderr, "shard 3/3 is missing")
}

func TestDemoNeedsOnlyGoAndGit(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, "runner: go")
	tools := t.TempDir()
	repo.Shell(`ln -s "$(go env GOROOT)/bin/go" "$(command -v git)" ` + strconv.Quote(tools))
	repo.Env = append(repo.Env, "PATH="+tools, "GUTCHECK_CACHE_DIR="+t.TempDir())
	result := repo.Gutcheck("--demo")
	assert.Equal(t, 0, result.Code, result.Stderr)
	assert.Contains(t, result.Stdout, "3 new tests: 1 pins the change, 1 catches wrong values, 1 hollow.")
	assert.Contains(t, result.Stdout, "hollow  cart_test.go:23  TestTotal")
	assert.Contains(t, result.Stdout, "unpinned  cart.go:4  ShipsFree")
}

func TestAnInterruptLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("sends a signal")
	}
	repo, pidFile := fixture.New(t, cartProject), filepath.Join(t.TempDir(), "pid")
	repo.Write("test/cart.test.js", repo.Read("test/cart.test.js")+`import fs from "node:fs";
test("waits", () => { fs.writeFileSync(`+strconv.Quote(pidFile)+`, String(process.pid)); return new Promise(() => setInterval(tax, 50)); });`)
	before, cmd := repo.State(), repo.Command("--since", "base", "--json", "--output", "run.json", "--allow-write", pidFile)
	require.NoError(t, cmd.Start())
	var pid int
	require.Eventually(t, func() bool {
		content, _ := os.ReadFile(pidFile)
		pid, _ = strconv.Atoi(string(content))
		return pid > 0
	}, 2*time.Minute, 20*time.Millisecond)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.Error(t, cmd.Wait())
	assert.Equal(t, 130, cmd.ProcessState.ExitCode())
	assert.Equal(t, before, repo.State())
	assert.Eventually(t, func() bool {
		test, err := os.FindProcess(pid)
		status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
		return err != nil || test.Signal(syscall.Signal(0)) != nil || strings.Contains(string(status), "zombie")
	}, 10*time.Second, 20*time.Millisecond, "the test's process still runs")
}

func TestExplainShowsOnlyTheFailuresOfItsFunction(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.addTotal(soundTotal + "test('wrong total', () => { assert.equal(total(1, 1), 2); });\n" + "test('bystander', () => { assert.equal(1, 2); });\n")
	s.Shell("git add -A && git commit -qm total")
	receipt := s.want(0, "--explain", "total.mjs:1")
	assert.Contains(t, receipt, "wrong total")
	assert.NotContains(t, receipt, "bystander")
	assert.Regexp(t, `^ *failing +total.test.mjs:6 +bystander`, s.want(0, "--explain", "total.test.mjs:6"))
}
