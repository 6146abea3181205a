package e2e_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/fixture"
	"gutcheck/internal/proc"
)

func TestStopsWhenTheFirstFilesFailToLoadForOneCause(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ runner, source, test, text string }{
		"python": {"pytest", "fee.py --\nimport missing_module\ndef fee(n): return 2 * n", "test_%d.py", "from fee import fee\ndef test_fee(): assert fee(1) == 2"},
		"node": {
			"node", "fee.mjs --\nimport 'missing_module';\nexport const fee = (n) => 2 * n;", "a%d.test.mjs",
			"import test from 'node:test';\nimport { fee } from '../fee.mjs';\ntest('fee', () => fee(1));",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			archive := "runner: " + c.runner + "\n-- base/package.json --\n{\"scripts\": {\"test\": \"node --test\"}}\n-- " + c.source + "\n"
			for i := range 40 {
				archive += fmt.Sprintf("-- base/part%d/"+c.test+" --\n%s\n", i, i, c.text)
			}
			result := fixture.New(t, archive).Gutcheck("--since", "base", "--verbose", "--no-self-check")
			assert.Equal(t, 2, result.Code)
			assert.Regexp(t, `(?s)no test could be run.*missing_module`, result.Stderr)
			assert.Less(t, strings.Count(result.Stderr, " && env "), 15, result.Stderr)
		})
	}
}

// In each workspace, rates is tested only from app, and nothing leads from other to either.
const goWorkspace = `
runner: go
-- base/go.work --
go 1.24
use (
	./app
	./other
	./rates
)
-- base/rates/go.mod --
module example.com/rates
go 1.24
-- base/app/go.mod --
module example.com/app
go 1.24
-- base/other/go.mod --
module example.com/other
go 1.24
-- base/other/other_test.go --
package other
import "testing"
func TestOther(t *testing.T) {}
-- rates/fee.go --
package rates
func Fee(weight int) int { return weight * 2 }
func Refund(weight int) int { return weight * 3 }
-- base/app/fee_test.go --
package app
import ("testing"; "example.com/rates")
func TestFee(t *testing.T) {
	if rates.Fee(2) != 4 { t.Fail() }
}
`

const uvMember = `
[project]
name = "%s"
version = "1.0"
description = "A member"
requires-python = ">=3.10"
dependencies = [%s]
[build-system]
requires = ["flit_core==3.12.0"]
build-backend = "flit_core.buildapi"
`

var uvWorkspace = `
-- base/pyproject.toml --
[dependency-groups]
dev = ["pytest==9.2.0"]
[tool.uv]
workspace.members = ["packages/*"]
sources.rates.workspace = true
-- base/Makefile --
test:
	WEIGHT=2 uv run pytest
-- base/packages/rates/pyproject.toml --` + fmt.Sprintf(uvMember, "rates", "") + `-- base/packages/app/pyproject.toml --` +
	fmt.Sprintf(uvMember, "app", `"rates"`) + `-- base/packages/other/pyproject.toml --` + fmt.Sprintf(uvMember, "other", "") + `
-- base/packages/app/src/app/__init__.py --
-- base/packages/other/src/other/__init__.py --
-- base/packages/other/tests/test_other.py --
def test_other(): pass
-- packages/rates/src/rates/__init__.py --
def Fee(weight): return weight * 2
def Refund(weight): return weight * 3
-- base/packages/app/tests/test_fee.py --
import os, rates
def test_fee(): assert rates.Fee(int(os.environ["WEIGHT"])) == 4
`

func TestAWorkspaceStartsOnlyTheMembersThatMatter(t *testing.T) {
	t.Parallel()
	for name, archive := range map[string]string{"go": goWorkspace, "uv": uvWorkspace} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := fixture.New(t, archive)
			if name == "uv" {
				repo.Shell(proc.Quote(filepath.Join(fixture.Venv(t, "uv==0.13.15", "poetry==2.5.3"), "bin", "uv")) + " sync --all-packages")
			}
			report, log := probeVerbosely(t, repo)
			assert.Equal(t, map[string]string{"Fee": "proven", "Refund": "untested unreached"}, statuses(report))
			assert.Regexp(t, `\bapp\b`, log)
			assert.NotRegexp(t, `\bother\b`, log)
		})
	}
}
