// Package result holds what a probe reports, in the form that its JSON has. Package probe gives the same names.
package result

import (
	"hash/fnv"

	"gutcheck/internal/text"
)

// Schema is the version of the Report's JSON form. Fields are only ever added within one version.
const Schema = 1

// Report is the result of one probe. Paths are relative to the probed folder, with forward slashes.
type Report struct {
	Schema int `json:"schema"`
	// Runner is the first of Runners, the runners that were used.
	Runner  string   `json:"runner"`
	Runners []string `json:"runners"`
	// Dir is the probed folder, relative to the repository's root.
	Dir string `json:"dir"`
	// Since is the ref as given, and Base the merge base that it led to.
	Since string `json:"since,omitempty"`
	Base  string `json:"base,omitempty"`
	// Fingerprint identifies the base and the content of every input file; see the function of that name.
	Fingerprint string `json:"fingerprint"`
	// Revision identifies the base and the changed source alone, so it is the same on every machine.
	Revision string `json:"revision"`
	Shard    Shard  `json:"shard,omitzero"`
	// Narrowed is set when only named files, or one function or test, were probed.
	Narrowed bool `json:"narrowed,omitempty"`

	Changes []Change `json:"changes"`
	// Tests has a row for each changed test. It is empty if there is no base to compare with, and no test in focus.
	Tests   []ChangedTest `json:"tests"`
	Hollow  []HollowTest  `json:"hollow"`
	Failing []FailingTest `json:"failing"`
	// OtherFailing lists the unchanged tests that were run and failed with no mutant.
	OtherFailing []FailingTest `json:"otherFailing"`
	// Mutants and Score are set with Options.Lines.
	Mutants []LineMutant `json:"mutants,omitzero"`
	Score   *Score       `json:"score,omitempty"`
	// SkippedMutants were not tried.
	SkippedMutants []SkippedMutant `json:"skippedMutants,omitempty"`

	Summary     Summary     `json:"changeSummary"`
	TestSummary TestSummary `json:"testSummary"`
	Totals
	// ChangedFiles and ChangedTests count the changed source and test files, and the changed tests.
	ChangedFiles int `json:"changedFileCount"`
	ChangedTests int `json:"changedTestCount"`
	// Unread lists the changed files that are too large or too deeply nested to be read. Warnings says which it is.
	Unread []string `json:"unread,omitempty"`
	// Unchecked lists the changed source files in a language that gutcheck does not read, or in a nested repository.
	Unchecked []string `json:"unchecked,omitempty"`
	// Complete is false if a cap or the time budget cut the probe short, or a file is unread.
	Complete bool `json:"complete"`
	// Unfinished is set when the probe was stopped with runs left to make. The next one carries on from there.
	Unfinished bool     `json:"unfinished,omitempty"`
	Warnings   []string `json:"warnings,omitempty"`
	// Sources holds the text of each file in Changes, Tests and Hollow, so that a saved report renders without the tree.
	Sources map[string]string `json:"sources,omitempty"`
	// Memoized is set when the report was remembered and nothing was run.
	Memoized bool `json:"memoized,omitempty"`
}

// Place is a line of a file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Shard is share Index (from 1) of Count. The zero Shard is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// Has reports whether a finding belongs to the share.
func (s Shard) Has(id string) bool {
	hash := fnv.New32a()
	hash.Write([]byte(id))
	return s.Count <= 1 || int(hash.Sum32()%uint32(s.Count)) == s.Index-1
}

// Finding is what every kind of finding has.
type Finding struct {
	// ID is short, and survives edits elsewhere in the file.
	ID string `json:"id"`
	// Settled is set when someone has decided that the finding holds no gate.
	Settled *Settlement `json:"settled,omitempty"`
}

// Settlement is a recorded decision about a finding.
type Settlement struct {
	Kind   SettlementKind `json:"kind"`
	Reason string         `json:"reason,omitempty"`
}

// SettlementKind says who decided, and what.
type SettlementKind string

// The kinds of settlement.
const (
	Ignored    SettlementKind = "ignored"  // a person's decision
	Proposed   SettlementKind = "proposed" // an agent's: still counted as missed, and shown to the person
	InBaseline SettlementKind = "baseline" // backlog
)

// Change is the verdict on one changed function.
type Change struct {
	Finding
	Place
	EndLine   int      `json:"endLine"`
	Function  string   `json:"fn"`
	Qualified string   `json:"qualified"`
	Language  string   `json:"language"`
	Status    Status   `json:"status"`
	Evidence  Evidence `json:"evidence"`
	// RegisteredIn is the id of the function that registers this one, a handler with no name.
	RegisteredIn string `json:"registeredIn,omitempty"`
	// UnrunLines are its changed lines that no test runs, if some test runs the function.
	UnrunLines []int `json:"unrunLines,omitempty"`
	// ChangePinned says whether a test fails with its old body in place. It is nil for a new function, and where that
	// is not known.
	ChangePinned *bool `json:"changePinned,omitempty"`
	// PinnedBy is such a test.
	PinnedBy *Test `json:"pinnedBy,omitempty"`
	// UntriedFiles counts the unchanged test files, far from it, that were not run for its findings.
	UntriedFiles int `json:"untriedFiles,omitempty"`
	// Contrast is with the old body of an unpinned function.
	Contrast
	// IdentitySurvives, with Options.Deep, says whether the tests pass when it returns its first argument.
	IdentitySurvives *bool `json:"identitySurvives,omitempty"`
}

// LeftOut ends a message that speaks of all tests, where some files were not run.
func (c Change) LeftOut() string {
	if c.UntriedFiles == 0 {
		return ""
	}
	return " That leaves out " + text.Count(c.UntriedFiles, "distant test file") + ", which --all-tests runs too."
}

// Unpinned reports whether the function was edited, and every test passes with its old body.
func (c Change) Unpinned() bool { return c.ChangePinned != nil && !*c.ChangePinned }

// Status is a function's verdict.
type Status string

// The verdicts.
const (
	Proven       Status = "proven"
	OneSided     Status = "one-sided"
	Hollow       Status = "hollow"
	Untested     Status = "untested"
	Unverifiable Status = "unverifiable"
)

// Evidence is the receipt for a verdict.
type Evidence struct {
	Reason Reason `json:"reason"`
	// Detail says what was seen, and Advice what to do, each in a sentence.
	Detail string `json:"detail,omitempty"`
	Advice string `json:"advice,omitempty"`
	// Blocks are the tests that the verdict rests on.
	Blocks []Test `json:"blocks"`
	// Values are the wrong values tried.
	Values []WrongValue `json:"values,omitempty"`
	// Calls are calls seen with no mutant, such as "total([1, 2]) → 3".
	Calls []string `json:"calls,omitempty"`
	// Notes are cautions, such as that a proof rests on one value or on exceptions.
	Notes []string `json:"notes,omitempty"`
	// Replay is a shell command, for the probed folder, that runs this probe again in fresh processes.
	Replay string `json:"replay,omitempty"`
}

// Test names a test. Line is where its definition starts, or 0 if that is not known.
type Test struct {
	Place
	Name string `json:"name"`
}

// WrongValue is what happened under one wrong value.
type WrongValue struct {
	// Direction is "high", "low", "empty" or, for the code at the base, "old", and Text the value in short.
	Direction string `json:"direction"`
	// Function is the one that was broken. It is set in the receipt of a changed test.
	Function string `json:"fn,omitempty"`
	Text     string `json:"text"`
	StandIn  bool   `json:"standIn,omitempty"`
	Fate     Fate   `json:"fate"`
	// Runs are the telling ones first, and may be cut short.
	Runs []TestRun `json:"runs"`
}

// Fate is what became of a wrong value.
type Fate string

// The fates.
const (
	Caught     Fate = "caught"
	Survived   Fate = "survived"
	NoEvidence Fate = "no-evidence"
)

// TestRun is one test before, under and after a wrong value: "passed", "failed" (an assertion), "crashed"
// (another exception), "skipped", "timeout", or "" where it did not run.
type TestRun struct {
	Test
	Before  string `json:"before"`
	Gutted  string `json:"gutted"`
	After   string `json:"after,omitempty"`
	Message string `json:"message,omitempty"`
	// Discounted is set for a red that says nothing of the value.
	Discounted Reason `json:"discounted,omitempty"`
}

// HollowTest is a test that passes whatever the functions in Survivors return. One that uses nothing of the project has none.
type HollowTest struct {
	Finding
	Test
	EndLine   int      `json:"endLine"`
	Survivors []string `json:"survivors"`
	Shape     Shape    `json:"shape"`
	// Assertion pins the result seen today, in the test's own style. It is empty if no result was seen.
	Assertion string `json:"assertion,omitempty"`
	// Evidence holds this test's own runs under the first survivor's wrong values.
	Evidence Evidence `json:"evidence"`
}

// Shape is the way in which a test is empty.
type Shape string

// The shapes.
const (
	SelfComparison   Shape = "self-comparison"
	TypeOnly         Shape = "type-only"
	ExistenceOnly    Shape = "existence-only"
	CannotFail       Shape = "cannot-fail"
	NeverAsserts     Shape = "never-asserts"
	ResultUnused     Shape = "result-unused"
	SubjectNeverRuns Shape = "subject-never-runs"
)

// FailingTest is a test that fails with no mutant. A test file that does not load is one, at line 1.
type FailingTest struct {
	Finding
	Test
	Message string `json:"message"`
	// FailedBefore, with Options.Regressions, is set if it failed, or did not load, before the change too.
	FailedBefore bool `json:"failedBefore,omitempty"`
}

// LineMutant is one small edit of a changed line, and what the tests made of it.
type LineMutant struct {
	Finding
	Place
	// Columns count characters from 1, and the end is exclusive.
	Column      int          `json:"column"`
	EndLine     int          `json:"endLine"`
	EndColumn   int          `json:"endColumn"`
	Function    string       `json:"fn"`
	Kind        string       `json:"kind"`
	Original    string       `json:"original"`
	Replacement string       `json:"replacement"`
	Status      MutantStatus `json:"status"`
	// KilledBy is the test that failed, and KilledHow "assertion" or "exception".
	KilledBy  *Test  `json:"killedBy,omitempty"`
	KilledHow string `json:"killedHow,omitempty"`
	// Detail is the failure text, or why the mutant is invalid or inconclusive.
	Detail string `json:"detail,omitempty"`
	// Reason says why it is inconclusive.
	Reason Reason `json:"reason,omitempty"`
	// CoveredBy, Inputs and Missing describe a survivor: the tests that ran it, the calls that they made, and
	// the case that none of them has, such as "no test has total == 100".
	CoveredBy []Test   `json:"coveredBy,omitempty"`
	Inputs    []string `json:"inputs,omitempty"`
	Missing   string   `json:"missing,omitempty"`
	Contrast
}

// Hung reports whether the mutant is inconclusive because the tests ran under it, and hung or crashed.
func (m LineMutant) Hung() bool {
	return m.Reason == ReasonTimeout || m.Reason == ReasonCrashOnly || m.Reason == ReasonNoEvidence
}

// SkippedMutant is a line mutant that was not tried.
type SkippedMutant struct {
	ID string `json:"id"`
	Place
	Column      int    `json:"column"`
	Function    string `json:"fn"`
	Kind        string `json:"kind"`
	Original    string `json:"original"`
	Replacement string `json:"replacement"`
	// Reason is "logging", "equivalent" or "hangs".
	Reason string `json:"reason"`
}

// MutantStatus is a line mutant's result.
type MutantStatus string

// The results.
const (
	MutantKilled       MutantStatus = "killed"
	MutantSurvived     MutantStatus = "survived"
	MutantUncovered    MutantStatus = "uncovered"
	MutantInvalid      MutantStatus = "invalid"
	MutantInconclusive MutantStatus = "inconclusive"
)
