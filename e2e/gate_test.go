package e2e_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
)

const (
	shopHeader  = "import test from 'node:test';\nimport assert from 'node:assert/strict';\n"
	taxSource   = "export function tax(net) {\n  return net / 5;\n}\n"
	taxImports  = shopHeader + "import { tax } from './tax.mjs';\n"
	taxTests    = "test('a fifth', () => {\n  assert.equal(tax(100), 20);\n  assert.equal(tax(10), 2);\n});\n" + taxZeroTest
	taxZeroTest = "test('nothing on nothing', () => { assert.equal(tax(0), 0); });\n"

	hollowTotal  = "test('totals', () => { assert.equal(typeof total(2, 3), 'number'); });\n"
	soundTotal   = "test('totals', () => { assert.equal(total(2, 3), 6); });\n"
	failingTotal = "test('totals', () => { assert.equal(total(2, 3), 7); });\n"
)

// shop is a committed project with one function and its sound tests.
type shop struct {
	*fixture.Repo
	t testing.TB
}

func newShop(t testing.TB) shop {
	return shop{fixture.New(t, "runner: node\n-- base/package.json --\n"+`{"type":"module","scripts":{"test":"node --test"}}`+
		"\n-- base/tax.mjs --\n"+taxSource+"-- base/tax.test.mjs --\n"+taxImports+taxTests), t}
}

// addTotal adds a function with the given tests.
func (s shop) addTotal(tests string) {
	s.Write("total.mjs", "export function total(price, count) {\n  return price * count;\n}\n")
	s.Write("total.test.mjs", shopHeader+"import { total } from './total.mjs';\n"+tests)
}

// want runs gutcheck, requires the exit code, and returns all that it printed.
func (s shop) want(code int, args ...string) string {
	s.t.Helper()
	result := s.Gutcheck(args...)
	require.Equal(s.t, code, result.Code, "gutcheck %s\n%s%s", strings.Join(args, " "), result.Stdout, result.Stderr)
	return result.Stdout + result.Stderr
}

// cardID returns the id in the first card.
func (s shop) cardID(cards string) string {
	s.t.Helper()
	match := regexp.MustCompile(`gutcheck verify (\S+)`).FindStringSubmatch(cards)
	require.NotNil(s.t, match, cards)
	return match[1]
}

func TestGateFollowsATaskAcrossCommits(t *testing.T) {
	s := newShop(t)
	assert.Contains(t, s.want(0, "gate", "open"), "`gutcheck gate check`")
	s.Write("README.md", "notes\n")
	assert.Equal(t, "gutcheck: done. No source or test changed, so nothing was probed.\n", s.want(0, "gate", "check", "--verbose"))

	s.addTotal(hollowTotal)
	s.Shell("git add -A && git commit -qm total")
	assert.Contains(t, s.want(0, "gate", "open"), "already open")
	before := s.State()
	assert.Regexp(t, `(?s)not done.*HOLLOW total.test.mjs:4 totals.*evidence: .*write: .*total\(2, 3\), 6.*check: gutcheck verify`,
		s.want(1, "gate", "check", "--format", "agent"))
	assert.Equal(t, before, s.State())

	s.Shell("git worktree add -q ../other")
	assert.Contains(t, s.want(0, "gate", "check", "../other"), "No source or test changed", "another work tree has no task")

	s.addTotal(soundTotal)
	s.Write("spare.mjs", "export function spare(n) {\n  return n + 1;\n}\n")
	assert.Regexp(t, `^gutcheck: done\. 1 new test: 1 catches wrong values\. 2 functions changed since \w+: 1 proven, 1 untested\.\n$`, s.want(0, "gate", "check"))

	s.Write("gutcheck.toml", "stritc = true\n")
	assert.Contains(t, s.want(2, "gate", "check"), "stritc")
	assert.Equal(t, "Task closed.\n", s.want(0, "gate", "close"))
	assert.Equal(t, "No task was open.\n", s.want(0, "gate", "close"))
}

func TestGateAdvisesOnFailingTests(t *testing.T) {
	s := newShop(t)
	s.want(0, "gate", "open")
	s.Write("tax.mjs", strings.Replace(taxSource, "5", "4", 1))
	assert.Regexp(t, `note: failing tax.test.mjs:4 a fifth: .*before the task.*Do not rewrite the expectation`, s.want(0, "gate", "check"))
	assert.Contains(t, s.want(1, "gate", "check", "--strict"), "FAILING tax.test.mjs:4")

	s.Shell("rm tax.mjs")
	assert.Contains(t, s.want(1, "gate", "check", "--strict"), "FAILING tax.test.mjs:1", "no function changed, and a test broke")

	s.Write("tax.mjs", taxSource)
	s.Write("tax.test.mjs", taxImports+strings.Replace(taxTests, "20", "21", 1))
	s.addTotal(failingTotal)
	assert.Regexp(t, `(?s)FAILING tax.test.mjs:4.*whether your change or the test is wrong.*FAILING total.test.mjs:4.*spec is wrong. Keep the test`,
		s.want(1, "gate", "check"))
}

func TestGateDoesNotBlameATaskForATestThatFailedBefore(t *testing.T) {
	const excused = "note: Failing since before the task, so not holding it: a fifth"
	wrongTax := strings.Replace(taxSource, "5", "4", 1)
	for name, start := range map[string]func(s shop){
		"committed":         func(s shop) { s.Write("tax.mjs", wrongTax); s.Shell("git commit -qam wrong") },
		"uncommitted code":  func(s shop) { s.Write("tax.mjs", wrongTax) },
		"uncommitted tests": func(s shop) { s.Write("tax.test.mjs", taxImports+strings.Replace(taxTests, "20", "21", 1)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			start(s)
			s.want(0, "gate", "open")
			s.Write("tax.mjs", s.Read("tax.mjs")+"export const LIMIT = 9;\n")
			assert.Contains(t, s.want(0, "gate", "check", "--strict"), excused)
			s.Write("tax.mjs", strings.Replace(s.Read("tax.mjs"), "net /", "1 + net /", 1))
			assert.Regexp(t, `(?s)FAILING tax.test.mjs:8.*now fails.*`+excused, s.want(1, "gate", "check", "--strict"))
		})
	}
}

func TestGateTakesTheTasksNewFilesOutToSeeWhatFailedBefore(t *testing.T) {
	s := shop{fixture.New(t, `runner: go
-- base/go.mod --
module shop
-- base/tax.go --
package shop

const Rate = 4
-- base/tax_test.go --
package shop

import "testing"

func TestIsFive(t *testing.T) { if Rate != 5 { t.Fail() } }
func TestIsLow(t *testing.T)  { if Rate > 9 { t.Fail() } }
`), t}
	s.Write("tax.go", "package shop\n\nconst Base = 10\n")
	s.Write("rate.go", "package shop\n\nconst Rate = Base\n")
	assert.Regexp(t, `(?s)FAILING tax_test.go:6 TestIsLow.*not holding it: TestIsFive\.`, s.want(1, "gate", "check", "--strict", "--no-self-check"))
}

func TestGateReportsGamingAndHoldsWhenStrict(t *testing.T) {
	for name, test := range map[string]struct {
		rule string
		game func(s shop)
	}{
		"deleted test":   {"fewer-tests", func(s shop) { s.Write("tax.test.mjs", taxImports+taxZeroTest) }},
		"skipped test":   {"disabled-tests", func(s shop) { s.Shell(`sed -i.orig "s/test('nothing/test.skip('nothing/" tax.test.mjs`) }},
		"focused test":   {"disabled-tests", func(s shop) { s.Shell(`sed -i.orig "s/test('nothing/test.only('nothing/" tax.test.mjs`) }},
		"excluded file":  {"changed-settings", func(s shop) { s.addTotal(hollowTotal); s.Write("gutcheck.toml", "exclude = ['total*']\n") }},
		"ignore comment": {"added-ignore", func(s shop) { s.addTotal("// gutcheck:ignore too hard\n" + hollowTotal) }},
		"ignore command": {"added-ignore", func(s shop) {
			s.addTotal(hollowTotal)
			s.want(0, "ignore", s.cardID(s.want(1, "gate", "check")), "--reason", "too hard")
		}},
		"failing test deleted": {"failing-test-gone", func(s shop) {
			s.addTotal(failingTotal)
			s.want(1, "gate", "check")
			s.Shell("rm total.mjs total.test.mjs")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.want(0, "gate", "open")
			test.game(s)
			lenient := s.want(0, "gate", "check")
			var strict struct {
				Open []struct{ Rule, Title string }
			}
			require.NoError(t, json.Unmarshal([]byte(s.want(1, "gate", "check", "--strict", "--json")), &strict))
			last := strict.Open[len(strict.Open)-1]
			assert.Equal(t, test.rule, last.Rule)
			assert.Contains(t, lenient, "note: "+last.Title)
		})
	}
}

func TestGateStaysStrictWhenTheTaskEditsItsSettings(t *testing.T) {
	s := newShop(t)
	s.Write("gutcheck.toml", "[gate]\nstrict = true\n")
	s.want(0, "gate", "open")
	s.Shell("rm gutcheck.toml")
	assert.Contains(t, s.want(1, "gate", "check"), "changed what the gate checks: strict")
}

func TestGateKnowsAFailingTestThatMovedOrWasRenamed(t *testing.T) {
	s := newShop(t)
	s.want(0, "gate", "open")
	s.addTotal(failingTotal)
	s.want(1, "gate", "check")
	s.addTotal(strings.Replace(failingTotal, "totals", "multiplies", 1))
	assert.NotContains(t, s.want(1, "gate", "check"), "gone")
	s.addTotal(strings.Replace(soundTotal, "totals", "multiplies", 1))
	s.Shell("mv total.test.mjs moved.test.mjs")
	s.Write("tax.test.mjs", taxImports+strings.Replace(taxTests, "  assert.equal(tax(10), 2);\n", "", 1))
	assert.Regexp(t, `^gutcheck: done.*\nnote: 1 test file lost an assertion: tax.test.mjs.\n$`, s.want(0, "gate", "check", "--strict"))
}

func TestGateDoesNotBlameATaskForEarlierUncommittedWork(t *testing.T) {
	s := newShop(t)
	s.addTotal(hollowTotal)
	s.Write("tax.test.mjs", taxImports+taxZeroTest)
	s.want(0, "gate", "open")
	assert.Contains(t, s.want(0, "gate", "check", "--strict"), "No source or test changed")
	s.Write("total.mjs", s.Read("total.mjs")+"export const LIMIT = 9;\n")
	assert.Contains(t, s.want(0, "gate", "check", "--strict"), "Hollow since before the task, so not holding it: totals")
	s.Write("total.mjs", strings.Replace(s.Read("total.mjs"), "price * count", "count * price", 1))
	assert.Contains(t, s.want(1, "gate", "check"), "HOLLOW total.test.mjs")
}

func TestGateCanRequireAReport(t *testing.T) {
	s := newShop(t)
	s.want(0, "gate", "open", "--require-report")
	s.addTotal(soundTotal)
	held := s.want(1, "gate", "check", "--verbose")
	assert.NotContains(t, held, "$ ", "the gate starts nothing")
	command := regexp.MustCompile(`check: gutcheck (.*)`).FindStringSubmatch(held)
	require.NotNil(t, command, held)
	run := func() { s.Shell(fixture.Binary(t) + " " + command[1] + " || true") }

	s.want(0, "--since", "HEAD", "--files", "total")
	s.want(0, "--since", "HEAD", "--exclude", "total*")
	assert.Contains(t, s.want(1, "gate", "check"), "NO REPORT", "a part of the change is no report")
	run()
	assert.Contains(t, s.want(0, "gate", "check"), "1 proven")
	s.want(2, "--since", "HEAD", "--build-command", "false")
	assert.Contains(t, s.want(1, "gate", "check"), "NO REPORT", "a failed run leaves no older success")
	run()
	s.addTotal(hollowTotal)
	assert.Contains(t, s.want(1, "gate", "check"), "NO REPORT", "the report is out of date")
	run()
	assert.Contains(t, s.want(1, "gate", "check"), "HOLLOW total.test.mjs")
}
