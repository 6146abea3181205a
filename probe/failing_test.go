package probe

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/git"
	"gutcheck/internal/proc"
	"gutcheck/internal/sandbox"
)

func TestAFailureThatTimeLeftInDoubtIsOnlyAWarning(t *testing.T) {
	for rechecked, warning := range map[bool]string{
		false: `"a.test.js" in a.test.js failed, and no time was left to run it without the guards`,
		true:  `"a.test.js" in a.test.js fails, and no time was left to see whether it did before the change`,
	} {
		in := &inputs{options: Options{Regressions: true}, repo: git.Repo{Root: "/project", Prefix: "."}, base: "base"}
		x := newExperiment(&lab{inputs: in, launcher: &proc.Launcher{}, copy: &sandbox.Copy{Root: "/copy"}}, &scope{}, &plan{})
		x.traced[unit{file: "a.test.js"}], x.rechecked = &tracedFile{broken: "it does not load"}, rechecked
		report := Report{Complete: true}
		x.addFailures(&report)
		assert.Empty(t, report.OtherFailing)
		assert.False(t, report.Complete)
		assert.Equal(t, []string{warning}, x.warnings)
	}
}
