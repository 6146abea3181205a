package probe

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAFailureThatWasNotRecheckedIsOnlyAWarning(t *testing.T) {
	x := &experiment{}
	report := Report{Complete: true, Failing: []FailingTest{{Test: Test{Place{"a.test.js", 3}, "reads its source"}}}}
	x.withholdFailures(&report)
	assert.Empty(t, report.Failing)
	assert.False(t, report.Complete)
	assert.Equal(t, []string{`"reads its source" in a.test.js failed, and no time was left to run it without the guards`}, x.warnings)
}
