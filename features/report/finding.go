// Package report words a probe's result, or any list of findings, in every format.
package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/proc"
	"gutcheck/internal/text"
	"gutcheck/probe"
)

// Finding is one problem, in words that every format shares. Its texts are raw: each format escapes them.
type Finding struct {
	probe.Finding
	probe.Place
	// Column, EndLine and EndColumn are 0 where the finding is about its whole line.
	Column, EndLine, EndColumn int
	Rule                       Rule
	// Subject names the test or the function.
	Subject string
	// Message says what was seen, and Facts back it up.
	Message string
	Facts   []Fact
	// Advice says what to do, and Code is the assertion to write.
	Advice, Code string
	// Verify is the command that shows the finding is fixed.
	Verify string
	// Differs is set if the message gives an input on which two versions differ.
	Differs bool

	// tests are those that the finding rests on. Their paths depend on the format.
	tests []probe.Test
}

// Fact is one piece of evidence. Its Text may have several lines.
type Fact struct{ Label, Text string }

const (
	mostListed  = 3
	mostCode    = 160
	pinsCaution = "This pins today's result: check that it is the right one."
)

// Findings lists a report's problems, worst first and those in the baseline last. Ignored ones are left out.
func Findings(r probe.Report) []Finding {
	found := slices.DeleteFunc(allFindings(r), func(f Finding) bool { return f.settledAs(probe.Ignored) })
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.rank(), b.rank()), differsFirst(a, b)) })
	return found
}

func allFindings(r probe.Report) []Finding {
	var found []Finding
	for _, test := range r.Hollow {
		f := hollowFinding(test)
		if hasRow(r, test.ID) {
			f.Verify = verifySince(r, test.ID)
		}
		found = append(found, f)
	}
	for _, test := range r.Failing {
		found = append(found, FailingFinding(test))
	}
	for _, test := range r.OtherFailing {
		f := FailingFinding(test)
		if test.FailedBefore {
			f.Message = "It failed before the change too."
		} else if !isWholeFile(test) {
			f.Message = "The test did not change, and fails on the code as it is."
		}
		found = append(found, f)
	}
	for _, change := range r.Changes {
		if change.Status != probe.Proven && (change.Status != probe.Hollow || len(hollowTestsOf(r, change)) == 0) {
			found = append(found, changeFinding(change))
		}
		found = append(found, editFindings(r, change)...)
	}
	found = append(found, testFindings(r)...)
	for _, mutant := range r.Mutants {
		if rule, missed := mutantRules[mutant.Status]; missed {
			found = append(found, mutantFinding(mutant, rule))
		}
	}
	return found
}

// hollowTestsOf returns the tests that stand for a hollow function, which is then no finding of its own.
func hollowTestsOf(r probe.Report, change probe.Change) []probe.HollowTest {
	var tests []probe.HollowTest
	for _, test := range r.Hollow {
		named := slices.Contains(test.Survivors, change.Function) || slices.Contains(test.Survivors, change.Qualified)
		if named && slices.ContainsFunc(change.Evidence.Blocks, func(block probe.Test) bool { return block.Place == test.Place }) {
			tests = append(tests, test)
		}
	}
	return tests
}

func hollowFinding(test probe.HollowTest) Finding {
	var values []string
	for _, value := range test.Evidence.Values {
		values = append(values, value.Text)
	}
	f := Finding{
		Finding: test.Finding, Place: test.Place, Rule: HollowTest, Subject: test.Name, Code: test.Assertion, Verify: verify(test.ID),
		Message: cmp.Or(test.Evidence.Detail, HollowTest.Summary),
		Facts:   facts(Fact{"passes with", strings.Join(values, "  and  ")}),
		Advice:  cmp.Or(test.Evidence.Advice, HollowTest.Help),
	}
	if len(test.Survivors) > 1 {
		f.Facts = append(f.Facts, Fact{"functions", strings.Join(test.Survivors, ", ")})
	}
	if f.Code != "" && test.Shape == probe.NeverAsserts {
		f.Advice += " " + pinsCaution
	} else if f.Code != "" {
		f.Advice = "Assert the real result. " + pinsCaution
	}
	return f
}

// FailingFinding words a test that fails with no mutant.
func FailingFinding(test probe.FailingTest) Finding {
	const mostLines, mostCharacters = 8, 800
	lines := slices.DeleteFunc(strings.Split(test.Message, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	f := Finding{
		Finding: test.Finding, Place: test.Place, Rule: FailingTest, Subject: test.Name, Verify: verify(test.ID),
		Message: FailingTest.Summary, Advice: FailingTest.Help,
		Facts: facts(Fact{"runner", text.Clip(strings.Join(lines[:min(len(lines), mostLines)], "\n"), mostCharacters)}),
	}
	if isWholeFile(test) {
		f.Message = "The file does not load, so none of its tests ran."
		f.Advice = "Run it with the project's own test command. Fix the error, or install what is missing or too old."
	}
	return f
}

func isWholeFile(test probe.FailingTest) bool { return test.Name == test.File && test.Line == 1 }

func changeFinding(change probe.Change) Finding {
	evidence := change.Evidence
	rule := cmp.Or(map[probe.Status]Rule{
		probe.Hollow: HollowFunction, probe.OneSided: OneSided, probe.Untested: Untested,
	}[change.Status], Unverifiable)
	if evidence.Reason == probe.ReasonNotProbed {
		rule = NotProbed
	}
	return Finding{
		Finding: change.Finding, Place: change.Place, Rule: rule, Subject: nameOf(change), Verify: verify(change.ID),
		Message: cmp.Or(evidence.Detail, rule.Summary), Advice: cmp.Or(evidence.Advice, rule.Help),
		tests: evidence.Blocks,
	}
}

var mutantRules = map[probe.MutantStatus]Rule{
	probe.MutantSurvived: SurvivedMutant, probe.MutantUncovered: UncoveredMutant, probe.MutantInconclusive: InconclusiveMutant,
}

func mutantFinding(mutant probe.LineMutant, rule Rule) Finding {
	f := Finding{
		Finding: mutant.Finding, Place: mutant.Place, Column: mutant.Column, EndLine: mutant.EndLine, EndColumn: mutant.EndColumn,
		Rule: rule, Subject: mutant.Function, Message: rule.Summary, Advice: rule.Help, Verify: verify(mutant.ID),
		Facts: facts(Fact{"edit", editOf(mutant)}, Fact{"inputs", listSome(mutant.Inputs)}, Fact{"why", mutant.Detail}),
		tests: mutant.CoveredBy,
	}
	if mutant.Reason == probe.ReasonNotProbed {
		f.Message, f.Advice = "No test was run with this edit to the line.", "Run again to carry on, or raise --time-budget."
	}
	if mutant.Missing != "" && rule == SurvivedMutant {
		f.Advice = "Add the missing case: " + mutant.Missing
	}
	f.addContrast(mutant.Contrast)
	return f
}

func editOf(mutant probe.LineMutant) string {
	short := func(code string) string { return text.Clip(strings.Join(strings.Fields(code), " "), mostCode) }
	return short(mutant.Original) + "  →  " + cmp.Or(short(mutant.Replacement), "(removed)")
}

func facts(all ...Fact) []Fact {
	return slices.DeleteFunc(all, func(fact Fact) bool { return fact.Text == "" })
}

func listTests(dir string, tests []probe.Test) string {
	var names []string
	for _, test := range tests {
		names = append(names, whereFrom(dir, test.Place)+"  "+strings.ReplaceAll(test.Name, "\n", `\n`))
	}
	return listSome(names)
}

func listSome(items []string) string {
	if more := len(items) - mostListed; more > 0 {
		items = append(items[:mostListed:mostListed], fmt.Sprintf("and %d more", more))
	}
	return strings.Join(items, "\n")
}

func verify(id string) string {
	if id == "" {
		return ""
	}
	return "gutcheck verify " + id
}

// verifySince is verify for a finding that only a comparison with the base shows.
func verifySince(r probe.Report, id string) string {
	if id == "" || r.Base == "" {
		return verify(id)
	}
	return verify(id) + " " + proc.Quote("--since", shortCommit(r.Base))
}

func nameOf(change probe.Change) string { return cmp.Or(change.Qualified, change.Function) }

func where(place probe.Place) string {
	if place.Line == 0 {
		return place.File
	}
	return fmt.Sprintf("%s:%d", place.File, place.Line)
}

// whereFrom gives a place in dir as it is reached from outside.
func whereFrom(dir string, place probe.Place) string {
	if place.File != "" {
		place.File = filepath.ToSlash(filepath.Join(dir, place.File))
	}
	return where(place)
}

func (f Finding) rank() int {
	rank := slices.Index(worstFirst, f.Rule)
	if excused(f.Finding) {
		rank += len(worstFirst)
	}
	return rank
}

// excused says that a person has settled a finding. One that an agent only proposes to ignore still counts.
func excused(f probe.Finding) bool { return f.Settled != nil && f.Settled.Kind != probe.Proposed }

func stillOpen(findings []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return excused(f.Finding) })
}

func (f Finding) settledAs(kind probe.SettlementKind) bool {
	return f.Settled != nil && f.Settled.Kind == kind
}

func (f Finding) label() string { return cmp.Or(f.Rule.Label, f.Rule.ID) }

func (f Finding) level() Level {
	if excused(f.Finding) {
		return Note
	}
	return f.Rule.Level
}

// evidence is the Facts, the tests with dir before their paths, and the decision that settled the finding.
func (f Finding) evidence(dir string) []Fact {
	return slices.Concat(f.Facts, facts(Fact{"tests", listTests(dir, f.tests)}, Fact{"settled", settlement(f.Settled)}))
}

func settlement(settled *probe.Settlement) string {
	if settled == nil {
		return ""
	}
	words := map[probe.SettlementKind]string{
		probe.Ignored: "ignored", probe.Proposed: "an agent proposes to ignore it", probe.InBaseline: "in the baseline",
	}[settled.Kind]
	if settled.Reason == "" {
		return words
	}
	return words + ": " + settled.Reason
}

// prose is the whole finding as plain lines, for formats that have one text field.
func (f Finding) prose(dir string) string {
	lines := []string{strings.TrimPrefix(f.Subject+": "+f.Message, ": ")}
	for _, fact := range f.evidence(dir) {
		lines = append(lines, fact.Label+": "+fact.Text)
	}
	return text.Visible(strings.TrimSpace(strings.Join(append(lines, f.Advice, f.Code), "\n")))
}
