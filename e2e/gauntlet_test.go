package e2e_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/proc"
)

const shippingStory = `
runner: go
-- go.mod --
module example.com/shop

go 1.24
-- story.md --
Orders under 50 pay 5 for shipping.
`

const feature = `Feature: shipping
  Scenario: small order
    Then 49 pays 5
  Scenario: large order
    Then 50 pays 0
  Scenario: empty order
    Then 0 pays 0
`

// gauntletRun drives the run "fees" as an orchestrator and its agents would.
type gauntletRun struct {
	*fixture.Repo
	t     *testing.T
	stage string
	work  string
}

func (g *gauntletRun) call(code int, says string, args ...string) string {
	g.t.Helper()
	result := g.Gutcheck(append([]string{"gauntlet"}, args...)...)
	require.Equal(g.t, code, result.Code, "%v\n%s%s", args, result.Stdout, result.Stderr)
	require.Contains(g.t, result.Stdout+result.Stderr, says)
	return result.Stdout
}

func (g *gauntletRun) begin(stage string, flags ...string) string {
	g.t.Helper()
	out := g.call(0, "TASK: fees "+stage, append([]string{"stage", "fees", stage}, flags...)...)
	g.stage, g.work = stage, regexp.MustCompile(`WORKTREE: (.*)`).FindStringSubmatch(out)[1]
	return out
}

func (g *gauntletRun) sh(script string) string {
	g.t.Helper()
	return g.Shell("cd " + proc.Quote(g.work) + "\n" + script)
}

func (g *gauntletRun) write(name, content string) {
	g.t.Helper()
	g.Write(filepath.Join(strings.TrimPrefix(g.work, g.Dir), name), content)
}

func (g *gauntletRun) commit() {
	g.t.Helper()
	g.sh("git add -A; git commit -q --allow-empty -m Work -m 'By " + g.stage + ".'; echo Done by " + g.stage + " >>.gauntlet/report.md")
}

func (g *gauntletRun) refused(says string, flags ...string) string {
	g.t.Helper()
	return g.call(1, says, append([]string{"handoff", "fees", g.stage}, flags...)...)
}

func (g *gauntletRun) pass() {
	g.t.Helper()
	g.call(4, "AUDIT_REQUIRED", "handoff", "fees", g.stage)
	g.call(0, "QUEUED", "handoff", "fees", g.stage)
	assert.Equal(g.t, g.sh("git rev-parse HEAD"), g.Shell("git rev-parse gauntlet/fees"))
}

func shippingTest(checks ...string) string {
	return "package shop\n\nimport \"testing\"\n\nfunc TestShipping(t *testing.T) {\n\tif " +
		strings.Join(checks, " {\n\t\tt.Fail()\n\t}\n\tif ") + " {\n\t\tt.Fail()\n\t}\n}\n"
}

func TestAStoryRunsTheGauntlet(t *testing.T) {
	t.Parallel()
	g := &gauntletRun{Repo: fixture.New(t, shippingStory), t: t}
	checkout := func() string { return g.Shell("git status --porcelain; git rev-parse HEAD; git ls-files --stage") }
	before := checkout()
	g.call(2, "is not a slug", "start", "../fees", "--story", "story.md")
	g.call(0, "NEXT: gutcheck gauntlet stage fees specifier", "start", "fees", "--story", "story.md", "--qa")
	g.call(2, "exists", "start", "fees", "--story", "story.md")
	g.call(3, "NO_TASK", "stage", "fees", "coder")

	g.specify()
	g.code()
	g.clean()
	g.harden()
	g.verify()

	g.call(0, "NEXT: gutcheck gauntlet finish fees", "status", "fees")
	assert.Equal(t, before, checkout())
	g.call(0, "FINISHED", "finish", "fees")
	assert.Equal(t, "1\n", g.Shell("git worktree list | wc -l"))
	assert.Contains(t, g.Shell("git show gauntlet/fees:shipping.go"), "func Shipping")
	g.call(0, "FINISHED", "finish", "fees", "--purge")
	assert.Empty(t, g.Shell("git for-each-ref refs/gauntlet refs/heads/gauntlet"))
	assert.NoDirExists(t, filepath.Join(g.Dir, ".gauntlet"))
}

func (g *gauntletRun) specify() {
	g.begin("specifier")
	g.write("features/fees.feature", "shipping is cheap\n")
	g.refused("uncommitted files: features/fees.feature")
	g.sh("git add -A; git commit -q -m Specify")
	g.refused(`lacks the line "By specifier."`)
	g.sh("git commit -q --amend -m Specify -m 'By specifier.'")
	g.refused("report.md is missing")
	g.commit()
	g.refused("does not parse")
	g.write("features/fees.feature", strings.Split(feature, "  Scenario: empty")[0])
	g.commit()
	g.refused("has 2 scenarios")
	g.write("features/fees.feature", "\uFEFF"+strings.ReplaceAll(feature, "\n", "\r\n"))
	g.commit()
	g.refused("no numbered steps")
	g.write("features/fees.qa.md", "1. Order for 49.\n2. Order for 50.\n")
	g.write("early.go", "package shop\n")
	g.commit()
	g.refused("changes no code")
	g.sh("git rm -q early.go")
	g.commit()
	g.refused("exited with 7", "--gate", "ls features; exit 7")
	assert.Contains(g.t, g.Read(".gauntlet/runs/fees/specifier/gate.log"), "fees.qa.md")
	g.call(4, "AUDIT_REQUIRED", "handoff", "fees", "specifier")
	g.commit() // a change after the audit asks for another
	g.pass()
}

func (g *gauntletRun) code() {
	g.begin("coder")
	assert.Regexp(g.t, `(?s)under 50.*Done by specifier`, g.Read(".gauntlet/runs/fees/coder/payload.md"))
	g.sh("git reset -q --hard HEAD~1")
	g.commit()
	g.refused("does not descend")
	g.write("draft.txt", "unsaved\n")
	assert.Contains(g.t, g.begin("coder", "--retry"), "KEPT: refs/gauntlet/fees/coder/attempt-1")
	assert.Equal(g.t, "unsaved\n", g.Shell("git show refs/gauntlet/fees/coder/attempt-1:draft.txt"))
	g.sh("echo '# easier' >>features/fees.feature")
	g.commit()
	g.refused("only the specifier may edit features/")
	g.sh("git reset -q --hard HEAD~1")
	g.write("shipping.go", "package shop\n\nfunc Shipping(total int) int {\n\tif total > 0 && total < 50 {\n\t\treturn 5\n\t}\n\treturn 0\n}\n")
	for check, says := range map[string]string{"Shipping(9) != Shipping(9)": "hollow", "Shipping(9) != 6": "fail", "Shipping(": "expected operand"} {
		g.write("shipping_test.go", shippingTest(check))
		g.commit()
		g.refused(says)
	}
	g.write("shipping_test.go", shippingTest("Shipping(9) != 5", "Shipping(90) != 0"))
	g.commit()
	g.killInMidHandoff()
	g.pass()

	g.Shell("git branch -f gauntlet/fees gauntlet/fees~1") // as after a kill between the record and the branch
	g.call(0, "NEXT: gutcheck gauntlet stage fees cleaner", "status", "fees")
	assert.Equal(g.t, g.sh("git rev-parse HEAD"), g.Shell("git rev-parse gauntlet/fees"))
}

func (g *gauntletRun) killInMidHandoff() {
	started := filepath.Join(g.t.TempDir(), "started")
	cmd := g.Command("gauntlet", "handoff", "fees", g.stage, "--gate", "touch "+proc.Quote(started)+"; sleep 600")
	require.NoError(g.t, cmd.Start())
	require.Eventually(g.t, func() bool { _, err := os.Stat(started); return err == nil }, time.Minute, 20*time.Millisecond)
	require.NoError(g.t, cmd.Process.Kill())
	require.Error(g.t, cmd.Wait())
	g.call(0, "NEXT: gutcheck gauntlet handoff fees "+g.stage, "status", "fees")
}

func (g *gauntletRun) clean() {
	g.begin("cleaner")
	g.write("shipping_test.go", shippingTest("Shipping(9) != 5"))
	g.commit()
	g.refused("shipping_test.go lost an assertion")
	g.sh("git reset -q --hard HEAD~1")
	g.write("tangle.go", "package shop\n\nfunc Tangle(a, b, c bool) bool {\n\treturn a && b || b && c\n}\n")
	g.commit()
	g.refused("Tangle")
	g.sh("git rm -q tangle.go")
	g.commit()
	g.pass()
}

func (g *gauntletRun) harden() {
	g.begin("hardener")
	g.commit()
	g.refused("Shipping(50) is 0, and with this edit is 5")
	g.write("shipping_test.go", shippingTest("Shipping(49) != 5", "Shipping(50) != 0"))
	g.commit()
	for _, id := range regexp.MustCompile(`gutcheck verify (\w+)`).FindAllStringSubmatch(g.refused("Shipping(0) is 0, and with this edit is 5"), -1) {
		g.sh("echo '" + id[1] + ": an order is never empty' >>.gauntlet/report.md")
	}
	g.pass()
}

func (g *gauntletRun) verify() {
	g.begin("qa")
	g.commit()
	g.write(".gauntlet/report.md", "PASS small order: 49 gave 5\nPASS large order\n")
	g.refused("large order, empty order")
	g.write(".gauntlet/report.md", "\uFEFFPASS small order: 49 gave 5\r\nPASS\tlarge order : 50 gave 0\r\n\r\n  FAIL empty order: the page hung")
	g.pass()
	g.call(0, "FAIL: empty order", "status", "fees")
}

func TestAStageUsesInstalledPackagesWithItsOwnSource(t *testing.T) {
	t.Parallel()
	fixture.Need(t, "python3")
	g := &gauntletRun{t: t, Repo: fixture.New(t, `
runner: node
setup: mkdir -p node_modules/dep && echo 'exports.n = 1' >node_modules/dep/index.js && ln -s ../own node_modules/own
setup: python3 -m venv --without-pip .venv; site=$(echo .venv/lib/*/site-packages); echo "$PWD/src" >"$site/own.pth"; mkdir "$site/dep"; echo n=1 >"$site/dep/__init__.py"
-- package.json --
{}
-- own/index.js --
exports.n = 2;
-- src/own.py --
n = 2
`)}
	g.call(0, "STARTED", "start", "fees", "--story", "package.json")
	g.begin("specifier")
	g.Shell(": >.git/info/exclude")
	assert.Empty(t, g.sh("git status --porcelain"))
	assert.Equal(t, "1 3\n1 3\n", g.sh(`sed -i s/2/3/ own/index.js src/own.py
		node -e 'console.log(require("dep").n + " " + require("own").n)'
		.venv/bin/python -B -c 'import dep, own; print(dep.n, own.n)'`))
}
