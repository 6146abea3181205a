package e2e_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/proc"
	"gutcheck/probe"
)

// withOwnCache gives the repository's probes a cache folder of their own, which also holds their copy.
func withOwnCache(t *testing.T, repo *fixture.Repo) string {
	t.Helper()
	cache := t.TempDir()
	repo.Env = append(repo.Env, "GUTCHECK_CACHE_DIR="+cache)
	return cache
}

// processesIn lists the command lines of the processes whose working folder is below dir.
func processesIn(dir string) []string {
	var found []string
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if folder, _ := os.Readlink(link); strings.HasPrefix(folder, dir+"/") {
			command, _ := os.ReadFile(filepath.Join(filepath.Dir(link), "cmdline"))
			found = append(found, strings.ReplaceAll(string(command), "\x00", " "))
		}
	}
	return found
}

func assertNoProcessIn(t *testing.T, dir string) {
	t.Helper()
	assert.EventuallyWithT(t, func(c *assert.CollectT) { assert.Empty(c, processesIn(dir)) }, 30*time.Second, 100*time.Millisecond)
}

// pausingProject stops at the step that PAUSE names, says so in the file PAUSED, and waits to be killed.
const pausingProject = `
runner: node
-- base/package.json --
{"type": "module", "scripts": {"test": "node --test"}}
-- base/pause.sh --
[ "$PAUSE" = "$1" ] || exit 0
trap '' INT TERM
echo >"$TMPDIR/litter"; echo >litter; echo >"$PAUSED"
sleep 300 & wait
-- base/gutcheck.toml --
build-command = "sh pause.sh build"
-- src/fee.mjs --
export const fee = (weight) => weight * 2;
-- test/fee.test.mjs --
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import test from 'node:test';
import { fee } from '../src/fee.mjs';

test('charges', () => {
  const charged = fee(2);
  if (process.env.PAUSE) execFileSync('sh', ['pause.sh', charged === 4 ? 'trace' : 'mutant']);
  assert.ok(!existsSync('litter') && !existsSync(tmpdir() + '/litter'));
  assert.equal(charged, 4);
});
`

func TestASignalAtAnyStepLeavesNothingInTheWay(t *testing.T) {
	t.Parallel()
	for signal, code := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGKILL: -1} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			repo := fixture.New(t, pausingProject)
			cache, before := withOwnCache(t, repo), repo.State()
			for _, step := range []string{"build", "trace", "mutant"} {
				paused := filepath.Join(t.TempDir(), "paused")
				cmd := repo.Command("--since", "base", "--no-self-check", "--allow-write", paused)
				cmd.Env = append(cmd.Environ(), "PAUSE="+step, "PAUSED="+paused)
				require.NoError(t, cmd.Start())
				require.Eventually(t, func() bool { _, err := os.Stat(paused); return err == nil }, 3*time.Minute, 20*time.Millisecond, step)
				require.NoError(t, cmd.Process.Signal(signal))
				require.Error(t, cmd.Wait(), step)
				assert.Equal(t, code, cmd.ProcessState.ExitCode(), step)
				assertNoProcessIn(t, cache)
				assert.Equal(t, before, repo.State(), step)
			}
			report, _ := probeVerbosely(t, repo, "--no-self-check")
			assert.Equal(t, map[string]string{"fee": "proven"}, statuses(report))
			assert.False(t, report.Memoized)
		})
	}
}

func TestADaemonThatATestStartsIsEnded(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, oneFunction)
	cache := withOwnCache(t, repo)
	repo.Write("test/fee.test.mjs", repo.Read("test/fee.test.mjs")+`import { spawn } from 'node:child_process';
spawn('sh', ['-c', 'trap "" TERM; sleep 300'], { detached: true, stdio: 'ignore' }).unref();`)
	report, _ := probeVerbosely(t, repo, "--no-self-check")
	assert.Equal(t, map[string]string{"fee": "proven"}, statuses(report))
	assertNoProcessIn(t, cache)
}

// The child stops by itself at 512 MiB and fails the test, which is a red unless the limit ends both first.
const hungryChild = `
runner: node
-- base/package.json --
{"type": "module", "scripts": {"test": "node --test"}}
-- base/drain.mjs --
import { take } from './src/queue.mjs';

const kept = [];
for (const queue = [1]; queue.length > 0 && kept.length < 32; take(queue)) kept.push(Buffer.alloc(16 << 20, 1));
if (kept.length > 1) setTimeout(() => process.exit(1), 1500);
-- base/test/drain.test.mjs --
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import test from 'node:test';

test('drains', () => assert.equal(spawnSync(process.execPath, ['drain.mjs']).status, 0));
-- src/queue.mjs --
export function take(queue) {
  queue.pop();
}
`

func TestTheMemoryLimitIsNoProof(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, hungryChild)
	repo.Env = append(repo.Env, "GUTCHECK_MEMORY_LIMIT=400")
	report, _ := probeVerbosely(t, repo, "--no-self-check", "--all-tests")
	require.Len(t, report.Changes, 1)
	assert.Equal(t, probe.Unverifiable, report.Changes[0].Status)

	repo.Env = append(repo.Env, "GUTCHECK_MEMORY_LIMIT=2G")
	result := repo.Gutcheck("--since", "base")
	assert.Equal(t, 2, result.Code)
	assert.Contains(t, result.Stderr, "whole number of MiB")
}

func TestAWriteToTheUsersTreeIsRefusedAndExplained(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, oneFunction)
	repo.Write("test/fee.test.mjs", repo.Read("test/fee.test.mjs")+`import { writeFileSync } from 'node:fs';
test('saves', () => writeFileSync(`+strconv.Quote(repo.Dir+"/src/fee.mjs")+`, String(fee(1))));`)
	before := repo.State()
	report, _ := probeVerbosely(t, repo, "--no-self-check")
	assert.Equal(t, before, repo.State())
	assert.Equal(t, map[string]string{"fee": "proven"}, statuses(report))
	assert.Empty(t, report.Failing)
	assert.Contains(t, strings.Join(report.Warnings, "\n"), "test/fee.test.mjs was refused a write to ./src/fee.mjs")
}

func TestAFullDiskIsAnErrorAndNoVerdict(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, oneFunction)
	cache := withOwnCache(t, repo)
	if exec.CommandContext(t.Context(), "unshare", "-rm", "mount", "-t", "tmpfs", "none", cache).Run() != nil {
		t.Skip("cannot mount a small file system in a private namespace")
	}
	// The disk fills while the copy is made, and then while the tests run, just before the guard would report.
	repo.Write("test/fee.test.mjs", `import { spawnSync } from 'node:child_process';
if (process.env.FILL) spawnSync('sh', ['-c', 'cat /dev/zero >>"$FILL"']);
`+repo.Read("test/fee.test.mjs"))
	before, out := repo.State(), t.TempDir()
	repo.Shell("unshare -rm sh -c " + proc.Quote(`
		cache=$GUTCHECK_CACHE_DIR
		probe() { "$0" --since base --json --no-self-check --allow-write "$cache/other" >"$1.json" 2>"$1.log"; echo "exit $?" >>"$1.log"; }
		mount -t tmpfs -o size=12k none "$cache" || exit; probe "$1/copy"
		mount -o remount,size=4m "$cache" && mkdir "$cache/other" || exit; FILL=$cache/other/fill probe "$1/tests"
		rm "$cache/other/fill"; probe "$1/next"`, fixture.Binary(t), out))
	read := func(name string) []byte {
		content, err := os.ReadFile(filepath.Join(out, name))
		require.NoError(t, err)
		return content
	}
	for _, step := range []string{"copy", "tests"} {
		assert.Regexp(t, "no space left on device.*free some space.*\nexit 2", string(read(step+".log")))
		assert.Empty(t, string(read(step+".json")), step)
	}
	var report probe.Report
	require.NoError(t, json.Unmarshal(read("next.json"), &report), "%s", read("next.log"))
	assert.Equal(t, map[string]string{"fee": "proven"}, statuses(report))
	assert.Equal(t, before, repo.State())
}

func TestDamageToWhatIsRememberedChangesNoVerdict(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, oneFunction)
	cache := withOwnCache(t, repo)
	first, _ := probeVerbosely(t, repo, "--no-self-check")
	require.Equal(t, map[string]string{"fee": "proven"}, statuses(first))
	for name, damage := range map[string]func(string) string{
		"cut short": func(content string) string { return content[:len(content)/2] },
		"zeroed":    func(content string) string { return strings.Repeat("\x00", len(content)) },
		"edited":    strings.NewReplacer("proven", "hollow", "* 2", "* 3").Replace,
	} {
		require.NoError(t, filepath.WalkDir(cache, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			content, err := os.ReadFile(path)
			require.NoError(t, err)
			return os.WriteFile(path, []byte(damage(string(content))), 0o600)
		}))
		report, _ := probeVerbosely(t, repo, "--no-self-check")
		assert.False(t, report.Memoized, name)
		assert.Equal(t, first.Changes, report.Changes, name)
	}
}

func TestProbesAtOnceTakeTurns(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, oneFunction)
	before := repo.State()
	var outputs [3]strings.Builder
	var probes []*exec.Cmd
	for i := range outputs {
		cmd := repo.Command("--since", "base", "--json", "--no-cache", "--no-self-check")
		cmd.Stdout = &outputs[i]
		require.NoError(t, cmd.Start())
		probes = append(probes, cmd)
	}
	for i, cmd := range probes {
		require.NoError(t, cmd.Wait())
		var report probe.Report
		require.NoError(t, json.Unmarshal([]byte(outputs[i].String()), &report))
		assert.Equal(t, map[string]string{"fee": "proven"}, statuses(report))
	}
	assert.Equal(t, before, repo.State())
}
