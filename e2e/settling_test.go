package e2e_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/probe"
)

func (s shop) report(code int, args ...string) (report probe.Report) {
	s.t.Helper()
	result := s.Gutcheck(append([]string{"--since", "base", "--json"}, args...)...)
	require.Equal(s.t, code, result.Code, result.Stderr)
	require.NoError(s.t, json.Unmarshal([]byte(result.Stdout), &report))
	return report
}

func TestVerifyAFunctionAndItsTest(t *testing.T) {
	s := newShop(t)
	s.addTotal(hollowTotal)
	report := s.report(1)
	function, test := report.Changes[0].ID, report.Hollow[0].ID
	s.Shell("git add -A && git commit -qm total")
	for _, id := range []string{function, test} {
		assert.Contains(t, s.want(1, "verify", id), "HOLLOW total.test.mjs:4")
	}
	s.addTotal(failingTotal)
	assert.Contains(t, s.want(1, "verify", test), "FAILING total.test.mjs:4")
	s.addTotal(strings.Replace(soundTotal, "test(", "test.skip(", 1))
	assert.Contains(t, s.want(1, "verify", test), "SKIPPED total.test.mjs:4")
	s.addTotal("\n\n" + soundTotal)
	for _, id := range []string{function, test} {
		assert.Equal(t, id+` is caught: "totals" (total.test.mjs:6) fails when total is gutted.`+"\n", s.want(0, "verify", id))
	}
	assert.Contains(t, s.want(2, "verify", "nonesuch"), "no function, test or line mutant has this id")
}

func TestAProposalFreesTheGateAndAnIgnoreTheProbe(t *testing.T) {
	s := newShop(t)
	s.want(0, "gate", "open")
	s.addTotal(hollowTotal)
	id := s.cardID(s.want(1, "gate", "check"))
	assert.Contains(t, s.want(2, "ignore", id), "--reason")

	s.want(0, "ignore", id, "--propose", "--reason", "a smoke test")
	assert.Regexp(t, "proposes to ignore "+id+".*a smoke test", s.want(0, "gate", "check"))
	assert.Equal(t, &probe.Settlement{Kind: probe.Proposed, Reason: "a smoke test"}, s.report(1).Changes[0].Settled)

	s.want(0, "ignore", id)
	assert.Equal(t, &probe.Settlement{Kind: probe.Ignored, Reason: "a smoke test"}, s.report(0).Hollow[0].Settled)
	s.want(1, "verify", id)

	s.addTotal(soundTotal)
	assert.Regexp(t, "stale ignore "+id+".*no longer hollow", s.report(0).Warnings)
	s.Shell("rm total.test.mjs")
	assert.Regexp(t, "stale ignore "+id+".*is gone", s.report(0).Warnings)
	s.want(0, "ignore", "--remove", id)
	assert.Empty(t, s.report(0).Warnings)
}

func TestTheBaselineHoldsNoGateAndATaskCannotAddToIt(t *testing.T) {
	s := newShop(t)
	s.addTotal(hollowTotal)
	assert.Contains(t, s.want(0, "baseline", "--no-lines"), "now holds 2 findings")
	assert.Equal(t, probe.InBaseline, s.report(0).Hollow[0].Settled.Kind)
	s.Shell("git add -A && git commit -qm backlog")

	s.want(0, "gate", "open", "--session", "s")
	s.Write("total.mjs", strings.Replace(s.Read("total.mjs"), "price * count", "count * price", 1))
	s.want(0, "gate", "check", "--session", "s")

	s.addTotal(hollowTotal + strings.Replace(hollowTotal, "totals", "again", 1))
	s.want(0, "baseline", "--no-lines")
	held := s.want(1, "gate", "check", "--session", "s")
	assert.Regexp(t, `(?s)HOLLOW total.test.mjs:5 again.*A task cannot add to the baseline`, held)
	assert.NotContains(t, held, "total.test.mjs:4")

	s.want(0, "gate", "open")
	assert.Contains(t, s.want(2, "baseline"), "a task is open")
}

func TestAStrictTaskMustSettleEachLineMutant(t *testing.T) {
	s := newShop(t)
	s.want(0, "gate", "open", "--strict")
	const tests = shopHeader + "import { free } from './free.mjs';\n" +
		"test('far apart', () => { assert.equal(free(500), true); assert.equal(free(1), false); });\n"
	s.Write("free.mjs", "export function free(total) {\n  return total >= 100;\n}\n")
	s.Write("free.test.mjs", tests)
	held := s.want(1, "gate", "check")
	assert.Contains(t, held, "SURVIVED free.mjs:2")
	id := s.cardID(held)
	s.want(1, "verify", id)

	s.want(0, "ignore", id, "--propose", "--reason", "the edge is not specified")
	assert.Contains(t, s.want(0, "gate", "check"), "1 survived")
	s.want(0, "ignore", id, "--remove")

	s.Write("free.test.mjs", tests+"test('at the edge', () => { assert.equal(free(100), true); });\n")
	assert.Contains(t, s.want(0, "verify", id), `"at the edge" (free.test.mjs:5) fails`)
	s.want(0, "gate", "check")
}
