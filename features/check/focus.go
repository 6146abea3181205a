package check

import (
	"slices"

	"gutcheck/internal/list"
	"gutcheck/probe"
)

// keepTestInFocus leaves what bears on the test that was asked about. With a base, the probe has judged it against the
// whole change, since it may pin any part of that.
func keepTestInFocus(options probe.Options, r *probe.Report) {
	if options.Focus.File == "" || r.Base == "" || len(r.Tests) != 1 {
		return
	}
	row := r.Tests[0]
	ran := func(value probe.WrongValue) bool {
		return slices.ContainsFunc(value.Runs, func(run probe.TestRun) bool { return run.Place == row.Place })
	}
	own := func(test probe.FailingTest) bool {
		return test.ID == row.ID || test.Place == probe.Place{File: row.File, Line: 1}
	}
	r.Changes = list.Filter(r.Changes, func(c probe.Change) bool { return slices.ContainsFunc(c.Evidence.Values, ran) })
	r.Hollow = list.Filter(r.Hollow, func(test probe.HollowTest) bool { return test.ID == row.ID })
	r.Failing, r.OtherFailing = list.Filter(r.Failing, own), list.Filter(r.OtherFailing, own)
	r.Mutants = slices.DeleteFunc(r.Mutants, func(m probe.LineMutant) bool {
		return !slices.ContainsFunc(r.Changes, func(c probe.Change) bool { return c.File == m.File && c.Line <= m.Line && m.Line <= c.EndLine })
	})
	r.Tally()
}
