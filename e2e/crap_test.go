package e2e_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
)

// crapProject is one of the projects on which the coverage readers are tested, with more header lines and files.
func crapProject(t *testing.T, language, header, files string) *fixture.Repo {
	t.Helper()
	archive, err := os.ReadFile(filepath.Join(fixture.Root(), "features", "crap", "testdata", language+".txtar"))
	require.NoError(t, err)
	return fixture.New(t, header+"\n"+string(archive)+files)
}

func coverageByFunction(t *testing.T, result fixture.Result) map[string]float64 {
	t.Helper()
	var report struct {
		Functions []struct {
			Fn       string
			Coverage float64
		}
	}
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &report), result.Stderr)
	found := map[string]float64{}
	for _, function := range report.Functions {
		found[function.Fn] = function.Coverage
	}
	return found
}

func testScript(command string) string {
	return "-- package.json --\n" + `{"scripts": {"test": "` + command + `"}}` + "\n"
}

func TestCrapRunsEachRunnersCoverage(t *testing.T) {
	t.Parallel()
	const calls = "('prices', (t) => { price(10, true); outer([]); t.pass?.(); });\n"
	const imports = "-- test/price.test.js --\nimport { price, outer } from '../src/price.js';\n"
	const cases = "from shop.price import outer, price\nclass Prices(TestCase):\n    def test(self): price(10, True), outer([])\n"
	js := map[string]float64{"price": 0.5, "refund": 0, "outer": 1, "outer.inner": 0, "sign": 0, "unused": 0}
	byLines := maps.Clone(js)
	byLines["sign"] = 1 // bun counts only lines, and this function's one line runs to declare it
	python := map[string]float64{"price": 0.5, "refund": 0, "outer": 1, "outer.inner": 0}
	for name, test := range map[string]struct {
		language, header, files string
		want                    map[string]float64
	}{
		"node":    {"js", "runner: node", testScript("node --test"), js},
		"mocha":   {"js", "runner: mocha", testScript("nyc mocha"), js},
		"jest":    {"js", "runner: jest", testScript("jest"), js},
		"jasmine": {"js", "runner: jasmine", testScript("jasmine test/*.js"), js},
		"bun":     {"js", "runner: bun", testScript("bun test"), byLines},
		"deno": {"js", "runner: deno", testScript("deno test -R --unstable-detect-cjs") +
			"-- test/price.test.js --\nconst { price, outer } = require('../src/price');\nDeno.test" + calls, js},
		"ava": {"js", "runner: ava", testScript("ava") +
			"-- test/price.test.js --\nconst { price, outer } = require('../src/price');\nrequire('ava')" + calls, js},
		"vitest": {"js", "runner: vitest\npackages: vitest@4.1.12 @vitest/coverage-v8@4.1.12", testScript("vitest") +
			imports + "import { it } from 'vitest';\nit" + calls, js},
		"TypeScript through tsx": {"js", "runner: mocha\nsetup: mv src/price.js src/price.ts && mv test/price.test.js test/price.test.ts",
			testScript("tsx --test test/*.ts") + imports + "import { it } from 'node:test';\nit" + calls, js},
		"pytest-cov":  {"py", "runner: pytest", "-- pytest.ini --\n[pytest]\naddopts = --cov=shop --cov-fail-under=99\n", python},
		"coverage.py": {"py", "runner: pytest\npackages: pytest==9.2.0 coverage==7.18.0", "", python},
		"unittest":    {"py", "runner: django", "-- test.sh --\npython -m unittest\n-- tests/test_cases.py --\nfrom unittest import TestCase\n" + cases, python},
		"django": {"py", "runner: django", "-- tests/__init__.py --\n-- tests/test_price.py --\nfrom django.test import TestCase\n" + cases + `-- manage.py --
from django.conf import settings
from django.core.management import execute_from_command_line
settings.configure(DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "shop"}})
execute_from_command_line()
`, python},
		"go":    {"go", "runner: go", "", map[string]float64{"Price": 0.5, "Refund": 0, "Outer": 1, "Outer.inner": 0, "Nothing": 1}},
		"maven": {"java", "runner: maven", "", map[string]float64{"Price.price": 0.5, "Price.refund": 0}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := crapProject(t, test.language, test.header, test.files)
			before := repo.State()
			result := repo.Gutcheck("crap", "--json")
			assert.Equal(t, test.want, coverageByFunction(t, result))
			assert.Contains(t, result.Stdout, `"warnings": []`)
			assert.Equal(t, before, repo.State())
		})
	}
}

func TestCrapSaysWhatIsMissing(t *testing.T) {
	t.Parallel()
	for want, repo := range map[string]*fixture.Repo{
		"add @vitest/coverage-v8@4": crapProject(t, "js", "runner: vitest", testScript("vitest")),
		"swift test":                crapProject(t, "swift", "", ""),
		"undefined: missing":        crapProject(t, "go", "runner: go", "-- broken_test.go --\npackage shop\n\nvar _ = missing\n"),
	} {
		result := repo.Gutcheck("crap")
		assert.Equal(t, 2, result.Code)
		assert.Contains(t, result.Stderr, want)
	}
}

func TestCrapScopeAndSettings(t *testing.T) {
	t.Parallel()
	repo := crapProject(t, "js", "", "")
	crap := func(args ...string) fixture.Result {
		return repo.Gutcheck(append([]string{"crap", "--lcov", "exports/jest.lcov"}, args...)...)
	}
	failed := crap("src")
	assert.Equal(t, 1, failed.Code)
	assert.Contains(t, failed.Stdout, "12.0           3        0%  test   refund  src/price.js:11\n")
	assert.Equal(t, 0, crap("src/unused.js").Code)
	assert.Equal(t, 0, crap("--exclude", "price.js").Code)
	assert.Contains(t, crap("--since", "HEAD").Stdout, "No function changed.")

	repo.Write("src/price.js", strings.NewReplacer("0.9", "0.8", "pay less", "save").Replace(repo.Read("src/price.js")))
	repo.Shell("git mv src/unused.js src/moved.js")
	assert.Equal(t, map[string]float64{"price": 0.5}, coverageByFunction(t, crap("--since", "HEAD", "--json")))

	repo.Write("gutcheck.toml", "[crap]\nthreshold = 12\ncoverage-floor = 70\n")
	assert.Equal(t, 1, crap().Code)
	assert.Equal(t, 0, crap("--coverage-floor", "0").Code)
	assert.Equal(t, 1, crap("--coverage-floor", "0", "--threshold", "11").Code)
	assert.Equal(t, 2, crap("--threshold", "0").Code)
}

func TestCrapAsksXcrunForAResultBundle(t *testing.T) {
	t.Parallel()
	repo := crapProject(t, "swift", "setup: chmod +x bin/xcrun", `-- Test.xcresult/Info.plist --
-- bin/xcrun --
#!/bin/sh
[ "$1 $2 $3 $4" = "xccov view --report --json" ] && [ -f "$5/Info.plist" ] || { echo "no coverage in $5" >&2; exit 1; }
cat exports/xcode.xcresult
`)
	repo.Env = append(repo.Env, "PATH="+filepath.Join(repo.Dir, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	result := repo.Gutcheck("crap", "--xcresult", "Test.xcresult", "--json")
	assert.Equal(t, 1, result.Code)
	assert.Equal(t, map[string]float64{"Till.price": 4.0 / 6, "Till.refund": 0}, coverageByFunction(t, result))
	assert.Contains(t, repo.Gutcheck("crap", "--xcresult", "Sources").Stderr, "no coverage in")
	assert.NotContains(t, repo.Gutcheck("--json").Stdout, "Till.price", "Swift is never probed")
}
