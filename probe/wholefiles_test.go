package probe

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/trial"
)

func TestARedInATestThatNeverReachedTheFunctionIsDoubtedBesideOtherJobs(t *testing.T) {
	u := unit{file: "a_test.go"}
	bystander := &test{unit: u}
	bystander.Status = trial.Passed
	traced := map[unit]*tracedFile{u: {tests: []*test{bystander}}}
	ended := func(status trial.Status) *job {
		return &job{target: &target{}, units: []unit{u}, result: trial.Result{Tests: []trial.TestResult{{Outcome: trial.Outcome{Status: status}}}}}
	}
	assert.True(t, ended(trial.Failed).inDoubt(false, traced))
	assert.False(t, ended(trial.Failed).inDoubt(true, traced))
	assert.False(t, ended(trial.Passed).inDoubt(false, traced))
}

func TestATestFileNamedForPartOfASourceFileIsNearer(t *testing.T) {
	const source = "src/_termui_impl.py"
	assert.Greater(t, nearnessOf("tests/test_termui.py", source), nearnessOf("tests/test_basic.py", source))
}
