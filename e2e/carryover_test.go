package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
)

func TestAnEditRerunsOnlyWhatItCanAffect(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, twoModules)
	probeVerbosely(t, repo)
	for _, c := range []struct{ edit, reruns, spares string }{
		{`sed -i "s/'zone ' + zone/'zone '.concat(zone)/" src/label.mjs`, "label.test.mjs", "price.test.mjs"},
		{`sed -i 's/zone \* 2/zone +\nzone/' src/rate.mjs`, "price.test.mjs", "label.test.mjs"},
	} {
		repo.Shell(c.edit)
		warm, commands := probeVerbosely(t, repo)
		assert.Contains(t, commands, c.reruns)
		assert.NotContains(t, commands, c.spares)
		cold, _ := probeVerbosely(t, repo, "--no-cache")
		assert.Equal(t, cold.Changes, warm.Changes)
	}
	repo.Shell(`sed -i 's/zone +/zone * 3 +/' src/rate.mjs`)
	last, _ := probeVerbosely(t, repo)
	assert.Equal(t, "unverifiable failing", statuses(last)["price"])
}

// The last test never runs open, and yet an edit to open can break it.
const oneTestFile = `
runner: node
-- base/package.json --
{"type": "module", "scripts": {"test": "node --test"}}
-- till.mjs --
export const drawer = { cash: 0 };
export function fee(weight) { return weight * 2; }
export function open(float) { drawer.cash = float; return 'open'; }
-- till.test.mjs --
import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import test from 'node:test';
import { drawer, fee, open } from './till.mjs';

test('charges', () => { appendFileSync(process.env.RUNS, 'fee '); assert.equal(fee(2), 4); });
test('opens', () => { appendFileSync(process.env.RUNS, 'open '); assert.equal(open(50), 'open'); });
test('holds the float', () => assert.equal(drawer.cash, 50));
`

func TestAnEditGutsOnlyItsFunctionAndRunsItsTestFileOnce(t *testing.T) {
	t.Parallel()
	repo, log := fixture.New(t, oneTestFile), filepath.Join(t.TempDir(), "runs")
	repo.Env = append(repo.Env, "RUNS="+log)
	probeVerbosely(t, repo)

	require.NoError(t, os.Truncate(log, 0))
	repo.Shell(`sed -i 's/= float;/= +float;/' till.mjs`)
	warm, _ := probeVerbosely(t, repo)
	runs, err := os.ReadFile(log)
	require.NoError(t, err)
	assert.Equal(t, 1, strings.Count(string(runs), "fee"))
	assert.Greater(t, strings.Count(string(runs), "open"), 1)
	assert.Equal(t, map[string]string{"fee": "proven", "open": "proven"}, statuses(warm))

	repo.Shell(`sed -i 's/= +float;/= -float;/' till.mjs`)
	broken, _ := probeVerbosely(t, repo)
	require.Len(t, broken.Failing, 1)
	assert.Equal(t, "holds the float", broken.Failing[0].Name)
}
