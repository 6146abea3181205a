package report_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/features/report"
)

func FuzzSavedReport(f *testing.F) {
	f.Add([]byte(`{"schema":1,"shard":{"index":1,"count":1},"sources":{"a":"x\ny"},"changes":[{"file":"a","line":1,"endLine":2,"fn":"f","status":"hollow",` +
		`"evidence":{"blocks":[{"file":"a","line":2}],"values":[{"direction":"high","fate":"survived","runs":[{"file":"a","line":2}]}]}}],` +
		`"hollow":[{"file":"a","line":2,"endLine":2,"survivors":["f"]}],"failing":[{"file":"a","line":1}],` +
		`"mutants":[{"file":"a","line":1,"column":1,"endLine":2,"endColumn":2,"status":"survived","killedBy":{}}]}`))
	f.Add([]byte(`{"schema":1,"sources":{"a":"x"},"changes":[{"file":"a","line":-1,"endLine":9}],"mutants":[{"file":"a","line":9,"column":9,"endColumn":1,"status":"survived"}]}`))
	f.Fuzz(func(t *testing.T, content []byte) {
		parsed, err := report.Parse(content)
		if err != nil {
			return
		}
		for _, format := range report.Formats() {
			shown := render(t, format, report.FromRun(parsed))
			assert.NotContains(t, shown, "\x1b", format)
			if strings.Contains("json sarif gitlab stryker", format) {
				assert.True(t, json.Valid([]byte(shown)), format)
			}
		}
	})
}
