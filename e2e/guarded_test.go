package e2e_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/probe"
)

// In a form, $S stands for a statement, $I for an integer and $B for a condition. t and p print what they pass on, so
// the output shows the order and the number of evaluations. These forms read the same in every language.
var (
	sharedForms = map[string]string{
		"I": `a|b|c|t($I)|t($I)|$I + $I|$I -\n$I|$I * 2|-($I)|($I) % 3`,
		"B": `$I > $I|$I <= $I|p($B)|p($B) && $B|!($B)`,
	}
	leafForms   = map[string]string{"S": "", "I": "a|b|c", "B": "a > b|c <= 1"}
	placeholder = regexp.MustCompile(`\$[SIB]`)
)

// generator writes random programs from one language's forms.
type generator struct {
	*rand.Rand
	parts map[string]string
}

func (g generator) forms(kind string) []string {
	return strings.Split(strings.TrimSpace(g.parts[kind]), "\n")
}

func (g generator) fill(form string, depth int) string {
	return placeholder.ReplaceAllStringFunc(form, func(hole string) string {
		kind := hole[1:]
		forms := g.forms(kind)
		switch {
		case kind == "S" && depth <= 0:
			forms = forms[:1]
		case depth <= 0:
			forms = strings.Split(leafForms[kind], "|")
		case kind == "B":
			forms = append(forms, "$B ||\\n$B")
			fallthrough
		case kind == "I":
			forms = append(forms, strings.Split(sharedForms[kind], "|")...)
		}
		return g.fill(forms[g.IntN(len(forms))], depth-1)
	})
}

// program has each form of function three times, and calls them all.
func (g generator) program() string {
	var definitions, calls string
	forms := g.forms("functions")
	for i := range 3 * len(forms) {
		definition, call, _ := strings.Cut(strings.ReplaceAll(forms[i%len(forms)], "_N_", strconv.Itoa(i)), " @@ ")
		definitions += strings.ReplaceAll(g.fill(definition, 3), `\n`, "\n") + "\n"
		calls += strings.Replace(g.parts["call"], "CALL", call, 1)
	}
	return strings.NewReplacer("DEFINITIONS", definitions, "CALLS", calls).Replace(g.parts["program"])
}

// Python's guards have such a test beside them. GUTCHECK_TEST_SEED gives other programs.
func TestGuardedProgramsBehaveAsBefore(t *testing.T) {
	t.Parallel()
	seed, _ := strconv.ParseUint(os.Getenv("GUTCHECK_TEST_SEED"), 10, 64)
	for _, language := range []string{"javascript", "go", "java", "kotlin", "rust"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(filepath.Join("testdata", "generated", language+".txtar"))
			require.NoError(t, err)
			g, project := generator{rand.New(rand.NewPCG(seed, 0)), map[string]string{}}, &txtar.Archive{Comment: archive.Comment}
			for _, file := range archive.Files {
				if g.parts[file.Name] = string(file.Data); strings.HasPrefix(file.Name, "base/") {
					project.Files = append(project.Files, file)
				}
			}
			compareWithGuards(t, fixture.New(t, string(txtar.Format(project))), g.program())
		})
	}
}

// compareWithGuards runs a program twice in one probe: as it is, and with every guard and switch in. The command then
// fails, so that no mutant is ever tried.
func compareWithGuards(t *testing.T, repo *fixture.Repo, program string) {
	t.Helper()
	out, build, run := t.TempDir(), "true", ""
	for _, name := range []string{"plain", "guarded"} {
		named := strings.NewReplacer("NAME", name).Replace
		repo.Write(named(repo.Header["file"][0]), named(program))
		for _, command := range repo.Header["build"] {
			build += " && { " + named(command) + "; }"
		}
		run += named(repo.Header["run"][0]) + " >" + filepath.Join(out, name) + " || echo crashed >>" + filepath.Join(out, name) + "; "
	}
	report, log := probeVerbosely(t, repo, "--no-self-check", "--allow-write", out, "--lines", "--exclude", "plain*", "--check-command", build, "--test-command", run+"exit 1")
	plain, err := os.ReadFile(filepath.Join(out, "plain"))
	require.NoError(t, err, log)
	guarded, err := os.ReadFile(filepath.Join(out, "guarded"))
	require.NoError(t, err)
	assert.Equal(t, string(plain), string(guarded))
	assert.NotContains(t, string(plain), "crashed")

	require.Greater(t, len(report.Changes), 15)
	for _, row := range report.Changes {
		if row.Function != "main" {
			assert.Equal(t, probe.ReasonFailing, row.Evidence.Reason, "the guard of %s was in and ran: %s", row.Qualified, row.Evidence.Detail)
		}
	}
	require.Greater(t, len(report.Mutants), 50)
	for _, mutant := range report.Mutants {
		assert.NotEqual(t, probe.MutantInvalid, mutant.Status, "%s → %s: %s", mutant.Original, mutant.Replacement, mutant.Detail)
	}
}
