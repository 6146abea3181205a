package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"gutcheck/internal/proc"
	"gutcheck/internal/text"
	"gutcheck/probe"
)

var statusColors = map[probe.Status]color.Attribute{
	probe.Proven: color.FgGreen, probe.Hollow: color.FgRed, probe.OneSided: color.FgYellow,
	probe.Untested: color.FgYellow, probe.Unverifiable: color.FgBlue,
}

var testColors = map[probe.TestStatus]color.Attribute{
	probe.TestPins: color.FgGreen, probe.TestCatches: color.FgGreen,
	probe.TestIdle: color.FgBlue, probe.TestSkipped: color.FgBlue, probe.TestUnverifiable: color.FgBlue,
}

// Explain writes the receipt for everything in a report: the wrong values, each test's results, and how to replay them.
func Explain(w io.Writer, r probe.Report, style Style) error {
	s := &screen{Style: style}
	for _, test := range r.Tests {
		if test.Status != probe.TestHollow && test.Status != probe.TestFailing {
			s.line()
			s.heading(string(test.Status), testColors[test.Status], s.where(test.Place), test.Name, test.ID)
			s.receipt(Finding{Finding: test.Finding, Message: test.Evidence.Detail, Advice: test.Evidence.Advice}, test.Evidence)
		}
	}
	for _, test := range r.Hollow {
		f := hollowFinding(test)
		f.Facts = nil // the receipt has them in full
		s.line()
		s.heading("hollow test", color.FgRed, s.where(test.Place), test.Name, test.ID)
		s.receipt(f, receiptOf(r, test))
	}
	for _, test := range slices.Concat(r.Failing, r.OtherFailing) {
		f := FailingFinding(test)
		f.Facts = facts(Fact{"runner", strings.TrimSpace(test.Message)})
		s.findings([]Finding{f})
	}
	for _, change := range r.Changes {
		s.line()
		s.heading(string(change.Status), statusColors[change.Status], s.where(change.Place), nameOf(change), change.ID)
		f := Finding{Finding: change.Finding, Message: change.Evidence.Detail, Advice: change.Evidence.Advice}
		f.Facts = facts(oldBodyFact(s.Dir, change))
		if shown := hollowTestsOf(r, change); len(shown) > 0 && !ranOthers(change, shown) {
			s.receipt(Finding{Finding: change.Finding, Message: cmp.Or(f.Message, HollowFunction.Summary)}, probe.Evidence{})
		} else {
			s.receipt(f, change.Evidence)
		}
	}
	for _, f := range Findings(r) {
		if f.Column > 0 || f.Rule == UnpinnedChange || f.Rule == UnrunLines || f.Rule == IdentitySurvives {
			s.findings([]Finding{f})
		}
	}
	s.warnings(r.Warnings)
	_, err := io.WriteString(w, strings.Trim(s.out.String(), "\n")+"\n")
	return err
}

// receiptOf prefers the test's row, which adds what it did on the old code.
func receiptOf(r probe.Report, test probe.HollowTest) probe.Evidence {
	if i := slices.IndexFunc(r.Tests, func(row probe.ChangedTest) bool { return row.ID == test.ID && row.Status == probe.TestHollow }); i >= 0 {
		return r.Tests[i].Evidence
	}
	return test.Evidence
}

// ranOthers says whether a function's receipt would add to those of its hollow tests.
func ranOthers(change probe.Change, hollow []probe.HollowTest) bool {
	for _, value := range change.Evidence.Values {
		for _, run := range value.Runs {
			if !slices.ContainsFunc(hollow, func(test probe.HollowTest) bool { return test.Test == run.Test }) {
				return true
			}
		}
	}
	return false
}

func (s *screen) receipt(f Finding, evidence probe.Evidence) {
	if f.Message != "" {
		s.sentence(pad("", bodyIndent), bodyIndent, f.Message)
	}
	for _, value := range evidence.Values {
		s.wrongValue(value)
	}
	if len(evidence.Values) > 0 {
		s.line()
	}
	if evidence.Replay != "" && s.elsewhere() {
		evidence.Replay = "(" + proc.Quote("cd", s.Dir) + " && " + evidence.Replay + ")"
	}
	f.Facts = append(f.Facts, facts(
		Fact{"real calls", strings.Join(evidence.Calls, "\n")}, Fact{"note", strings.Join(evidence.Notes, "\n")}, Fact{"replay", evidence.Replay},
	)...)
	s.facts(bodyIndent, f.evidence(s.Dir))
	s.advice(f.Advice, f.Code)
}

func (s *screen) wrongValue(value probe.WrongValue) {
	const runIndent, mostMessage = bodyIndent + 2, 1500
	hue := cmp.Or(map[probe.Fate]color.Attribute{probe.Caught: color.FgGreen, probe.Survived: color.FgRed}[value.Fate], color.FgBlue)
	s.line()
	s.line(pad("", bodyIndent), s.paint(valueName(value), color.Faint), "  ", s.paint(value.Text, color.Bold), "  ", s.paint(string(value.Fate), hue))
	for _, run := range value.Runs {
		s.line(pad("", runIndent), s.paint(s.where(run.Place), color.FgCyan), "  ", s.paint(run.Name))
		s.line(pad("", runIndent+2), s.paint(history(value, run)))
		if message := strings.TrimSpace(run.Message); message != "" {
			s.verbatim(pad("", runIndent+2), runIndent+2, text.Clip(message, mostMessage), color.Faint)
		}
	}
}

func valueName(value probe.WrongValue) string {
	name := value.Direction + " value"
	switch {
	case isOldCode(value):
		return "with"
	case value.StandIn:
		name = value.Direction + " stand-in"
	}
	if value.Function != "" {
		name += " of " + value.Function
	}
	return name
}

func isOldCode(value probe.WrongValue) bool { return value.Direction == "old" }

// history tells one test's results in the order of its runs.
func history(value probe.WrongValue, run probe.TestRun) string {
	under := "gutted"
	if isOldCode(value) {
		under = "old code"
	}
	told := "before: " + cmp.Or(run.Before, "not run") + " → " + under + ": " + cmp.Or(run.Gutted, "not run")
	if run.After != "" {
		told += " → after: " + run.After
	}
	if run.Discounted != "" {
		told += " (" + string(run.Discounted) + ": this says nothing of the value)"
	}
	return told
}
