package report

import (
	"cmp"
	"io"
	"strings"

	"github.com/fatih/color"

	"gutcheck/internal/text"
	"gutcheck/probe"
)

var statusColors = map[probe.Status]color.Attribute{
	probe.Proven: color.FgGreen, probe.Hollow: color.FgRed, probe.OneSided: color.FgYellow,
	probe.Untested: color.FgYellow, probe.Unverifiable: color.FgBlue,
}

// Explain writes the receipt for everything in a report: the wrong values, each test's results, and how to replay them.
func Explain(w io.Writer, r probe.Report, style Style) error {
	s := &screen{Style: style}
	for _, test := range r.Hollow {
		f := hollowFinding(test)
		s.heading("hollow test", color.FgRed, s.where(test.Place), test.Name, test.ID)
		s.receipt(f, test.Evidence)
	}
	for _, test := range append(r.Failing, r.OtherFailing...) {
		f := FailingFinding(test)
		f.Facts = facts(Fact{"runner", strings.TrimSpace(test.Message)})
		s.findings([]Finding{f})
		s.line()
	}
	for _, change := range r.Changes {
		s.heading(string(change.Status), statusColors[change.Status], s.where(change.Place), nameOf(change), change.ID)
		f := Finding{Finding: change.Finding, Message: change.Evidence.Detail, Advice: change.Evidence.Advice}
		if len(hollowTestsOf(r, change)) > 0 {
			s.sentence(pad("", bodyIndent), bodyIndent, cmp.Or(f.Message, HollowFunction.Summary))
			s.line()
			continue // the receipts of its tests stand above
		}
		s.receipt(f, change.Evidence)
	}
	for _, f := range Findings(r) {
		if f.Column > 0 || f.Rule == UnpinnedChange || f.Rule == IdentitySurvives {
			s.findings([]Finding{f})
		}
	}
	s.warnings(r.Warnings)
	_, err := io.WriteString(w, strings.Trim(s.out.String(), "\n")+"\n")
	return err
}

func (s *screen) receipt(f Finding, evidence probe.Evidence) {
	if f.Message != "" {
		s.sentence(pad("", bodyIndent), bodyIndent, f.Message)
	}
	for _, value := range evidence.Values {
		s.wrongValue(value)
	}
	s.line()
	f.Facts = facts(Fact{"real calls", strings.Join(evidence.Calls, "\n")}, Fact{"note", strings.Join(evidence.Notes, "\n")}, Fact{"replay", evidence.Replay})
	s.facts(bodyIndent, f.evidence())
	s.advice(f.Advice, f.Code)
	s.line()
}

func (s *screen) wrongValue(value probe.WrongValue) {
	const runIndent, mostMessage = bodyIndent + 2, 1500
	hue := cmp.Or(map[probe.Fate]color.Attribute{probe.Caught: color.FgGreen, probe.Survived: color.FgRed}[value.Fate], color.FgBlue)
	s.line()
	s.line(pad("", bodyIndent), s.paint(valueName(value), color.Faint), "  ", s.paint(value.Text, color.Bold), "  ", s.paint(string(value.Fate), hue))
	for _, run := range value.Runs {
		s.line(pad("", runIndent), s.paint(s.where(run.Place), color.FgCyan), "  ", s.paint(run.Name))
		s.line(pad("", runIndent+2), s.paint(history(run)))
		if message := strings.TrimSpace(run.Message); message != "" {
			s.verbatim(pad("", runIndent+2), runIndent+2, text.Clip(message, mostMessage), color.Faint)
		}
	}
}

func valueName(value probe.WrongValue) string {
	if value.StandIn {
		return value.Direction + " stand-in"
	}
	return value.Direction + " value"
}

// history tells one test's results in the order of its runs.
func history(run probe.TestRun) string {
	told := "before: " + cmp.Or(run.Before, "not run") + " → gutted: " + cmp.Or(run.Gutted, "not run")
	if run.After != "" {
		told += " → after: " + run.After
	}
	if run.Discounted != "" {
		told += " (" + string(run.Discounted) + ": this says nothing of the value)"
	}
	return told
}
