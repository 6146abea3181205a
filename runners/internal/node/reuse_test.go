package node

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/trial"
)

// A module in a folder called node_modules is loaded once for each worker, as any dependency is.
const reusedProject = `
-- package.json --
{}
-- vitest.config.mjs --
export default { test: { globals: true } };
-- deps/node_modules/tidy/index.cjs --
exports.page = [];
exports.models = [];
afterEach(() => { exports.page.length = 0; });
-- src/count.js --
export const seen = [];
-- clean.test.js --
import tidy from './deps/node_modules/tidy/index.cjs';
import { seen } from './src/count.js';
const found = [seen.length, globalThis.cached, process.env.LEFT, vi.isFakeTimers()];
test('starts clean', () => {
  expect([...found, tidy.page.length]).toEqual([0, undefined, undefined, false, 0]);
  seen.push(1); tidy.page.push(1); globalThis.cached = process.env.LEFT = 'x';
  setInterval(() => tidy.page.push(2), 3000);
});
afterAll(() => { vi.useFakeTimers(); });
-- once.test.js --
import tidy from './deps/node_modules/tidy/index.cjs';
if (tidy.models.push('user') > 1) throw new Error('cannot overwrite a model');
test('loads once', () => {});
-- holds.test.js --
import { createServer } from 'node:net';
test('keeps a port', () => new Promise((done) => createServer().listen(0, '127.0.0.1', done).unref()));
-- opens.test.js --
import { openSync } from 'node:fs';
test('keeps a file open', () => { openSync('package.json'); });
-- locks.test.js --
import { execFileSync } from 'node:child_process';
import { openSync } from 'node:fs';
test('keeps a lock', () => { execFileSync('flock', ['3'], { stdio: [0, 1, 2, openSync('package.json')] }); });
-- polls.test.js --
import { double } from './src/lib.cjs';
const patiently = (check) => vi.waitFor(check, { timeout: 50_000 });
test('polls in vain', () => patiently(() => expect(double(1)).toBe(2)), 60_000);
test('polls for a timer', () => {
  let value = double(1);
  setTimeout(() => { value = 2; }, 600);
  return patiently(() => expect(value).toBe(2));
}, 60_000);
-- slow.test.js --
import { double } from './src/lib.cjs';
test('waits', () => vi.waitFor(() => expect(double(1) < 3).toBe(true), { timeout: 800 }));
test('shows it', () => expect(double(1)).toBe(2));
test('ignores it', () => { double(1); });
-- src/lib.cjs --
function double(x) { return x * 2; }
module.exports = { double };
`

func TestVitestReusesItsLastWorker(t *testing.T) {
	opened, _ := open(t, vitest, reusedProject)
	run := func(file string, reuse bool) trial.Result {
		result, err := opened.Run(t.Context(), trial.Run{Files: []string{file}, Alone: true, Reuse: reuse})
		require.NoError(t, err)
		require.NotEmpty(t, result.Tests, result.Broken)
		require.Equal(t, trial.Passed, result.Tests[0].Status, result.Tests[0].Message)
		return result
	}
	rerun := func(test trial.TestResult, mutants ...trial.Mutant) string {
		outcomes, err := opened.Rerun(t.Context(), []trial.Rerun{{Test: test.ID, Mutants: mutants}})
		require.NoError(t, err)
		return statuses(outcomes[0])
	}
	var control trial.Mutant

	clean := run("clean.test.js", false).Tests[0]
	assert.True(t, run("clean.test.js", true).Reused)
	assert.Equal(t, "passed passed", rerun(clean, control, control), "the dependency's hook still cleans up")
	assert.Empty(t, opened.spoilt)
	assert.False(t, run("clean.test.js", false).Reused)

	assert.Equal(t, "passed", rerun(run("once.test.js", false).Tests[0], control), "a new worker takes over")

	assert.Equal(t, 3, run("once.test.js", true).Tests[0].Line, "so it does for a whole file")
	assert.Positive(t, run("clean.test.js", true).Tests[0].Line)

	run("holds.test.js", false)
	assert.False(t, run("holds.test.js", true).Reused)

	if runtime.GOOS == "linux" {
		run("locks.test.js", false)
		assert.False(t, run("opens.test.js", true).Reused)
		assert.True(t, run("opens.test.js", true).Reused, "a file with no lock is in nobody's way")
	}

	polled, err := opened.Run(t.Context(), trial.Run{Files: []string{"polls.test.js"}, Mutant: gutted(guardDouble), Limit: 30 * time.Second})
	require.NoError(t, err)
	assert.Contains(t, byName(polled)["polls in vain"].Message, "expected 987654321 to be 2", "waitFor gives up, in its own words")
	assert.Equal(t, trial.Passed, byName(polled)["polls for a timer"].Status)

	slow, wrong := byName(run("slow.test.js", false)), gutted(guardDouble)
	excerpt, err := opened.Run(t.Context(), trial.Run{Files: []string{"slow.test.js"}, Skip: []trial.TestID{slow["waits"].ID}, Alone: true, Reuse: true})
	require.NoError(t, err)
	assert.True(t, excerpt.Reused)
	assert.NotContains(t, opened.spoilt, "slow.test.js", "a test that was left out has not failed")
	rounds := []trial.Mutant{control, wrong, control, wrong, control, wrong}
	assert.Equal(t, "passed passed", rerun(slow["ignores it"], rounds...), "a green ends the rounds")
	assert.Equal(t, "passed failed passed failed", rerun(slow["waits"], rounds...), "so do slow reds")
	assert.Equal(t, "passed failed passed failed", rerun(slow["shows it"], rounds...), "and those that show the value")
}
