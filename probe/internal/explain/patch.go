package explain

import (
	"fmt"

	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/judge"
	"gutcheck/probe/result"
)

// Patch says what the tests made of a patch. The error is for tests that do not work without it.
func Patch(verdict judge.Patch, log *evidence.Log) (result.Patch, error) {
	w, m := writer{log: log, plan: log.Plan}, verdict.Mutant
	if err := w.unfitForPatch(verdict); err != nil {
		return result.Patch{}, err
	}
	patch := result.Patch{
		Schema: result.Schema, File: w.plan.Shown(m.Target.Document.Path), Killed: m.Caught(), KilledBy: []result.FailingTest{}, Tests: len(verdict.Tried),
	}
	for _, c := range verdict.Killers {
		patch.KilledBy = append(patch.KilledBy, result.FailingTest{Finding: findingOf(c.Test), Test: w.reference(c.Test), Message: shortened(m.Under(c).Message)})
	}
	switch {
	case len(verdict.Tried) == 0:
		patch.Detail = "No test reaches this file."
	case patch.Killed || verdict.AllGreen:
	case m.LoadFailure != "":
		patch.Detail = "The patched code does not compile or load, which is no kill:\n" + shortened(m.LoadFailure)
	case len(m.Refused) > 0:
		patch.Detail = fmt.Sprintf("The patched code was refused %s, which is no kill.", m.Refused[0])
	default:
		patch.Detail = "Under the patch a test timed out, could not load the file, or did not fail every time, which is no kill."
	}
	return patch, nil
}

func (w writer) unfitForPatch(verdict judge.Patch) error {
	if len(verdict.Failing) > 0 {
		c := verdict.Failing[0]
		if c.NeedsAccess() {
			return fmt.Errorf("%q was refused %s with no patch. %s", c.Name, c.File.Refused[0], allowing(c.File.Refused))
		}
		return fmt.Errorf("%q fails with no patch; get it to pass first:\n%s", c.Name, shortened(c.FailureText()))
	}
	for _, file := range w.log.Files() {
		if file.Broken != "" && len(verdict.Tried) == 0 {
			return fmt.Errorf("%s does not load with no patch; fix that first:\n%s", w.plan.Shown(file.File), shortened(file.Broken))
		}
	}
	return nil
}
