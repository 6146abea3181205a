package command

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/trial"
)

func FuzzJUnitXML(f *testing.F) {
	f.Add([]byte(`<?xml version="1.0" encoding="latin1"?><testsuites><testsuite name="s" file="a.py"><testsuite name="t">` +
		`<testcase name="a[1]" classname="a.B" time="1,000.5"><failure type="AssertionError" message="m">x</failure></testcase>` +
		`<testcase name="b"><skipped/><error/></testcase></testsuite></testsuite></testsuites>`))
	f.Add([]byte(`<testsuite><testcase time="-1"/><testcase time="NaN"/><testcase time="1e99"/></testsuite>`))
	f.Fuzz(func(t *testing.T, content []byte) {
		for _, reported := range parseReport(content) {
			outcome := reported.outcome()
			assert.Equal(t, reported.Skipped == nil && len(reported.Failures)+len(reported.Errors) == 0, outcome.Status == trial.Passed)
			assert.GreaterOrEqual(t, outcome.Duration.Seconds(), 0.0, "time limits are made from it")
		}
	})
}
