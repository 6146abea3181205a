package gauntlet

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func FuzzSpecAndQAReport(f *testing.F) {
	f.Add([]byte("Feature: a\n Scenario: one\n  Given x\n Rule: r\n  Scenario Outline: two\n   When <a>\n   Examples:\n   |a|\n   |1|\n"), "1. PASS one: saw it\r\n## two\nFAILED: no")
	f.Add([]byte("Feature: a\n Scenario: caf\xe9\n  Given x\n"), "PASS caf\xe9: saw it")
	f.Fuzz(func(t *testing.T, feature []byte, report string) {
		names, err := scenarioNames(feature)
		if err != nil {
			return
		}
		failed, unreported := qaResults(report, names)
		assert.Subset(t, names, slices.Concat(failed, unreported))
		_, unreported = qaResults("", names)
		assert.Equal(t, names, unreported)
	})
}
