package e2e_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/probe"
)

func contrastOf(row probe.Change) string {
	d := row.Difference
	switch {
	case row.Agreed():
		return "agrees"
	case row.Comparison != nil:
		return row.Comparison.Doubt
	case d == nil:
		return "not compared"
	}
	subject := d.Call
	if d.Part != "" {
		subject = "After " + d.Call + ", " + d.Part
	}
	return fmt.Sprintf("%s%s is %s, was %s", map[bool]string{true: "own: "}[d.OwnInput], subject, d.Today, d.Other)
}

// Each project has an edit of every kind. Its header says what must come of each, and how a test is added and run.
func TestDifferencesAreFoundAndTheirAssertionsHold(t *testing.T) {
	for _, language := range []string{"javascript", "python", "go"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			archive, err := os.ReadFile(filepath.Join("testdata", "differences", language+".txtar"))
			require.NoError(t, err)
			repo := fixture.New(t, string(archive))
			command := repo.Command("--since", "base", "--json")
			command.Env = append(command.Env, "SHOP_API_TOKEN=k8Zq3vXw9LmT2pRd7YcB")
			result := fixture.Finish(t, command)
			assert.NotContains(t, strings.ToLower(result.Stdout), "k8zq3v")
			var report probe.Report
			require.NoError(t, json.Unmarshal([]byte(result.Stdout), &report), result.Stderr)

			var found []string
			tests, pasted := repo.Read(repo.Header["tests"][0]), 0
			for _, row := range report.Changes {
				if found = append(found, row.Function+" | "+contrastOf(row)); row.Difference != nil && row.Function != "header" {
					require.NotEmpty(t, row.Difference.Assertion, row.Function)
					pasted++
					body := "    " + strings.ReplaceAll(row.Difference.Assertion, "\n", "\n    ")
					tests += "\n" + strings.NewReplacer("NUMBER", strconv.Itoa(pasted), `\n`, "\n", "ASSERTION", body).Replace(repo.Header["paste"][0]) + "\n"
				}
			}
			for _, want := range repo.Header["want"] {
				assert.Regexp(t, "(?m)^"+strings.ReplaceAll(regexp.QuoteMeta(want), `\*`, ".*")+"$", strings.Join(found, "\n"))
			}
			if strings.Contains(tests, "reflect.") {
				tests = strings.Replace(tests, "\nimport ", "\nimport \"reflect\"\nimport ", 1)
			}
			repo.Write(repo.Header["tests"][0], tests)
			passed := regexp.MustCompile(`(?m)^(?:ok \d+ - |✔ |PASSED |--- PASS: ).*pasted`)
			assert.Len(t, passed.FindAllString(repo.Shell(repo.Header["run"][0]), -1), pasted, tests)
			onOldCode := repo.Shell("git checkout -q base -- shop.go 2>/dev/null || git checkout -q base -- shop.py 2>/dev/null || git checkout -q base -- shop.mjs; " +
				repo.Header["run"][0] + " || true")
			assert.Contains(t, onOldCode, "pasted")
			assert.Empty(t, passed.FindAllString(onOldCode, -1), tests)
		})
	}
}

func TestARefactoringThatShowsNoDifferenceKeepsTheTick(t *testing.T) {
	s := newShop(t)
	s.Write("tax.mjs", "export function tax(net) {\n  const part = 5;\n  return net / part;\n}\n")
	assert.Regexp(t, `^✓ .*1 function changed since base: 1 proven. tax showed no difference from its old body in \d+ inputs.\n$`, s.Gutcheck("--since", "base").Stdout)
	assert.Regexp(t, `old body +fails no test, and shows no difference in \d+ inputs`, s.want(0, "--since", "base", "--explain", "tax.mjs:1"))
}

func TestTheGateSendsBackADifferenceThatTheTasksTestsMiss(t *testing.T) {
	s := newShop(t)
	s.want(0, "gate", "open")
	s.Write("tax.mjs", fixedTax)
	assert.Regexp(t, `(?s)^gutcheck: done.*tax\(1\) was 0.2 and is now 0`, s.want(0, "gate", "check", "--format", "text"), "it wrote no test")
	assert.Contains(t, s.want(1, "gate", "check", "--strict", "--format", "agent"), "UNPINNED tax.mjs:1 tax")
	s.fixTax(missesTheFix)
	assert.Regexp(t, `(?s)not done.*UNPINNED tax.mjs:1 tax.*write: assert.deepStrictEqual\(tax\(1\), 0\);`, s.want(1, "gate", "check", "--format", "agent"))
	s.fixTax(pinsTheFix)
	s.want(0, "gate", "check")
}
