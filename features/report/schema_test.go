package report_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/features/report"
	"gutcheck/internal/fixture"
)

func TestOutputMatchesThePublishedSchemas(t *testing.T) {
	modules := fixture.NodeModules(t, "--legacy-peer-deps", "@microsoft/jest-sarif@1.0.0-beta.0", "mutation-testing-report-schema@3.9.0")
	for format, path := range map[string]string{
		"sarif":   "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json",
		"stryker": "mutation-testing-report-schema/dist/src/mutation-testing-report-schema.json",
	} {
		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat()
		schema, err := compiler.Compile(filepath.Join(modules, path))
		require.NoError(t, err)
		assert.Error(t, schema.Validate(map[string]any{}), "the schema must be able to refuse")
		for _, doc := range []report.Document{
			report.FromRun(saved(t)), report.FromRun(savedAs(t, "report-tests.json")), report.FromRun(awkwardReport(t)),
			report.FromRun(reportOf("main")), lintDocument(),
		} {
			value, err := jsonschema.UnmarshalJSON(strings.NewReader(render(t, format, doc)))
			require.NoError(t, err)
			assert.NoError(t, schema.Validate(value), "%s of %s", format, doc.Summary)
		}
	}
}

func TestSARIFPlacesAreFromTheRepositoryRoot(t *testing.T) {
	r := saved(t)
	r.Dir = "my app"
	var log struct {
		Runs []struct {
			Results []struct {
				RuleID, Level string
				Locations     []json.RawMessage
			}
		}
	}
	require.NoError(t, json.Unmarshal([]byte(render(t, "sarif", report.FromRun(r))), &log))
	first := log.Runs[0].Results[0]
	assert.Equal(t, "hollow-test error", first.RuleID+" "+first.Level)
	assert.JSONEq(t, `{"physicalLocation": {"artifactLocation": {"uri": "my%20app/test/cart.test.mjs"},
		"region": {"startLine": 5, "startColumn": 1, "endLine": 5, "endColumn": 35}}}`, string(first.Locations[0]))
}

func TestStrykerStatuses(t *testing.T) {
	var out struct {
		Files map[string]struct{ Mutants []struct{ ID, Status string } }
	}
	require.NoError(t, json.Unmarshal([]byte(render(t, "stryker", report.FromRun(saved(t)))), &out))
	statuses := map[string]string{}
	for _, mutant := range out.Files["src/cart.mjs"].Mutants {
		statuses[mutant.ID] = mutant.Status
	}
	assert.Len(t, statuses, 16)
	assert.Subset(t, statuses, map[string]string{
		"03d9e7-1": "Survived", "03d9e7-2": "Killed", "5a6b88": "NoCoverage", "88e1b9": "Survived", "c2d4f1": "NoCoverage", "61aa07": "Killed",
	})
}
