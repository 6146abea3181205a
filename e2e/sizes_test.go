package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/fixture"
)

func TestAFilePastTheLimitsIsNamed(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, oneFunction)
	repo.Write("src/big.mjs", "export const big = () => 1;\n"+strings.Repeat("\n", 8<<20))
	repo.Write("src/deep.mjs", "export const deep = () => "+strings.Repeat("(", 6000)+"1"+strings.Repeat(")", 6000))
	repo.Write("src/deeper.go", "package src\nfunc Deep() int { return "+strings.Repeat("(", 200_000)+"1"+strings.Repeat(")", 200_000)+" }")
	report, _ := probeVerbosely(t, repo, "--no-self-check")
	assert.Equal(t, map[string]string{"fee": "proven"}, statuses(report))
	assert.Regexp(t, `big.mjs .*over 8 MiB.*\n.*deep.mjs.*nests more than 5000.*\n.*deeper.go .*nests deeper`, strings.Join(report.Warnings, "\n"))
	assert.Equal(t, []string{"src/big.mjs", "src/deep.mjs", "src/deeper.go"}, report.Unread)
	assert.False(t, report.Complete)
}

func TestAChangeThatIsAllPastTheLimitsIsRefused(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	big := "export const big = () => 1;\n" + strings.Repeat("\n", 8<<20)
	s.Write("big.mjs", big)
	assert.Regexp(t, `(?s)^○ 1 file could not be read, and went unchecked\.\n.*over 8 MiB.*exclude it`, s.want(2, "--since", "HEAD"))
	assert.Contains(t, s.want(2, "gate", "check"), "could not tell whether the task is done. 1 file could not be read")
	assert.Contains(t, s.want(0, "--since", "HEAD", "--exclude", "big.mjs"), "Nothing changed")
	s.Write("big.mjs", "// @generated\n"+big)
	assert.Contains(t, s.want(0, "--since", "HEAD"), "Nothing changed")
}

func TestThousandsOfTestsOfOneFunction(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, oneFunction)
	repo.Write("test/fee.test.mjs", `import assert from 'node:assert/strict';
import test from 'node:test';
import { fee } from '../src/fee.mjs';

for (let weight = 1; weight <= 2000; weight++) {
  test('a parcel that weighs '.repeat(5) + weight, () => {
    for (let call = 0; weight === 2000 && call < 1e6; call++) fee(weight);
    assert.ok(fee(weight) < 10000);
  });
}`)
	report, _ := probeVerbosely(t, repo, "--no-self-check")
	assert.Equal(t, map[string]string{"fee": "one-sided one-direction"}, statuses(report))
}
