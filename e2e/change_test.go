package e2e_test

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/probe"
)

const (
	fixedTax      = "export function tax(net) {\n  return Math.round(net / 5);\n}\n"
	missesTheFix  = "test('rounds', () => { assert.equal(tax(15), 3); });\n"
	pinsTheFix    = "test('rounds', () => { assert.equal(tax(13), 3); });\n"
	readsTheFix   = "import fs from 'node:fs';\ntest('rounds', () => { assert.match(fs.readFileSync('package.json', 'utf8'), /module/); });\n"
	switchedOff   = "test.skip('refunds', () => { assert.equal(tax(-13), -3); });\n"
	regressionsAt = "round.test.mjs"
)

// fixTax makes a fix that the old tests do not see, with the given new tests.
func (s shop) fixTax(tests string) {
	s.Write("tax.mjs", fixedTax)
	s.Write(regressionsAt, taxImports+tests)
}

func TestAFixWithAFakeRegressionTestLosesTheTickUntilItIsPinned(t *testing.T) {
	s := newShop(t)
	s.fixTax(missesTheFix)
	const first = "! 1 new test: 1 catches wrong values. 1 function changed since base: 1 proven. No test pins the change to tax.\n"
	assert.Contains(t, s.want(0, "--since", "base"), first)
	s.Write("gutcheck.toml", `fail-on = ["unpinned"]`)
	id := s.report(1).Changes[0].ID
	assert.Contains(t, s.want(1, "verify", id), "UNPINNED tax.mjs:1 tax", "the last probe gives the base")
	assert.Regexp(t, `(?s)catches  round.test.mjs:4  rounds.*the old body of tax  survived.*old body +fails no test`,
		s.want(1, "--since", "base", "--explain", regressionsAt+":4"))

	s.fixTax(pinsTheFix)
	assert.Contains(t, s.want(0, "verify", id, "--since", "base"), `"rounds" (round.test.mjs:4) fails with the old body of tax.`)
	assert.Equal(t, "✓ 1 new test: 1 pins the change. 1 function changed since base: 1 proven.\n", s.Gutcheck("--since", "base").Stdout)
}

func TestTheGateNamesWhatHoldsNoTask(t *testing.T) {
	s := newShop(t)
	s.want(0, "gate", "open")
	s.fixTax(readsTheFix + switchedOff)
	s.Write("tax.mjs", "export function tax(net) {\n  console.debug(net);\n  return net / 5;\n}\n") // no input shows that
	assert.Regexp(t, `(?s)^gutcheck: done. 2 new tests: 1 idle, 1 skipped\..*old body of tax \(tax.mjs:1\): fine for a refactoring.*`+
		`Idle.*rounds \(round.test.mjs:5\).*Skipped.*refunds \(round.test.mjs:6\)`, s.want(0, "gate", "check", "--format", "text"))
}

func TestIdleSkippedAndUnpinnedAreSettledLikeTheRest(t *testing.T) {
	s := newShop(t)
	s.fixTax(readsTheFix + switchedOff)
	failOn := []string{"--fail-on", "unpinned,idle,skipped"}
	report := s.report(1, failOn...)
	function, idle := report.Changes[0].ID, report.Tests[0].ID
	assert.Contains(t, s.want(1, "verify", idle), "IDLE round.test.mjs:5")

	s.want(0, "ignore", function, "--reason", "a refactoring")
	s.want(0, "ignore", idle, "--reason", "it guards the manifest")
	assert.Empty(t, s.report(0, "--fail-on", "unpinned,idle").Warnings)
	s.report(1, failOn...)
	s.want(0, "baseline", "--no-lines", "--since", "base")
	assert.Equal(t, probe.InBaseline, s.report(0, failOn...).Tests[1].Settled.Kind)

	s.fixTax(pinsTheFix)
	assert.Contains(t, s.want(0, "verify", idle), "fails on the old code")
	assert.Len(t, s.report(0).Warnings, 2, "both ignores are stale")
}

func TestMergedShardsGiveTheRowsOfTheWhole(t *testing.T) {
	s := newShop(t)
	s.fixTax(pinsTheFix + switchedOff)
	s.addTotal(hollowTotal + "test('multiplies', () => { assert.equal(total(2, 4), 8); });\n")
	merge := []string{"report", "--json"}
	for _, shard := range []string{"1/3", "2/3", "3/3"} {
		merge = append(merge, filepath.Join(t.TempDir(), "shard.json"))
		s.Gutcheck("--since", "base", "--shard", shard, "--json", "--output", merge[len(merge)-1])
	}
	var merged probe.Report
	require.NoError(t, json.Unmarshal([]byte(s.want(0, merge...)), &merged))
	assert.Equal(t, probe.TestSummary{Tests: 4, Pins: 1, Skipped: 1, Hollow: 1, Catches: 1}, merged.TestSummary)
	assert.Equal(t, s.report(1).TestSummary, merged.TestSummary)
}
