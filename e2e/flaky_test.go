package e2e_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"gutcheck/internal/fixture"
	"gutcheck/probe"
)

// Every run of every test fails one time in five, by a draw from the seed and the number of draws so far.
// The draw is in a preloaded hook, since an assertion that the tests' source shows would keep any from being empty.
// No function deserves proven, and only total deserves hollow.
const flakyProject = `
runner: node
-- base/package.json --
{"type": "module", "scripts": {"test": "node --import ./chance.mjs --test"}}
-- base/chance.mjs --
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { appendFileSync, statSync } from 'node:fs';
import { afterEach } from 'node:test';

afterEach(() => {
  appendFileSync(process.env.DRAWS, '.');
  const draw = createHash('sha256').update(process.env.SEED + ':' + statSync(process.env.DRAWS).size).digest();
  assert.ok(draw.readUInt32BE() % 5 !== 0, 'the service did not answer');
});
-- src/cart.mjs --
export const total = (price, count) => price * count;
export const fee = (weight) => weight * 2;
export const key = (name) => name.toLowerCase();
export function touch(cart) {
  cart.seen = true;
}
-- test/cart.test.mjs --
import assert from 'node:assert/strict';
import test from 'node:test';
import { fee, key, total, touch } from '../src/cart.mjs';

test('total', () => { assert.equal(total(2, 3), total(2, 3)); });
test('fee', () => { assert.ok(fee(2) > 0); });
test('key', () => { assert.equal(key('A'), key('a')); });
test('touch', () => { const cart = { items: 1 }; touch(cart); assert.equal(cart.items, 1); });
`

// BenchmarkFlakyTests counts the wrong verdicts in -benchtime=Nx probes, with the seeds 1 to N.
func BenchmarkFlakyTests(b *testing.B) {
	repo := fixture.New(b, flakyProject)
	env, draws := repo.Env, b.TempDir()
	counts := map[string]float64{"false-proven": 0, "false-hollow": 0, "true-hollow": 0}
	for seed := 1; b.Loop(); seed++ {
		repo.Env = append(env, fmt.Sprint("SEED=", seed), "DRAWS="+filepath.Join(draws, fmt.Sprint(seed)))
		report, _ := probeVerbosely(b, repo, "--no-cache", "--no-self-check", "--allow-write", draws)
		for _, row := range report.Changes {
			switch {
			case row.Status == probe.Proven:
				b.Logf("seed %d: %s is proven", seed, row.Function)
				counts["false-proven"]++
			case row.Status == probe.Hollow && row.Function == "total":
				counts["true-hollow"]++
			case row.Status == probe.Hollow:
				b.Logf("seed %d: %s is hollow", seed, row.Function)
				counts["false-hollow"]++
			}
		}
	}
	for unit, count := range counts {
		b.ReportMetric(count, unit)
	}
}
