package report

// Level is how much a finding matters. The worst is the least.
type Level int

// The levels.
const (
	Error Level = iota
	Warning
	Note
)

func (l Level) String() string { return [...]string{"error", "warning", "note"}[l] }

// Rule is a kind of finding.
type Rule struct {
	// ID never changes: code scanning tracks alerts by it.
	ID string
	// Label stands before the finding's place. It defaults to the ID.
	Label string
	// Summary says what the kind is, and Help what to do about it in general.
	Summary, Help string
	Level         Level
}

// The rules of a probe.
var (
	HollowTest = Rule{"hollow-test", "hollow", "The test passes whatever its function returns.",
		"Assert the value that the function should return, worked out without calling the function.", Error}
	HollowFunction = Rule{"hollow-function", "hollow", "The function's tests pass whatever it returns.",
		"Assert the value that the function should return, worked out without calling the function.", Error}
	FailingTest = Rule{"failing-test", "failing", "The test fails on the code as it is.",
		"Find out whether the code or the test is wrong, fix that one, and keep the test.", Warning}
	SurvivedMutant = Rule{"survived-mutant", "survived", "The tests pass with this edit to the line.",
		"Add a test that fails with this edit.", Error}
	UncoveredMutant = Rule{"uncovered-mutant", "uncovered", "No test runs this code.",
		"Add a test that gets here and checks the outcome.", Error}
	InconclusiveMutant = Rule{"inconclusive-mutant", "inconclusive", "The tests gave no result with this edit to the line.",
		"Run it again with --isolate. If the edit makes a loop endless, settle it with gutcheck ignore.", Warning}
	OneSided = Rule{"one-sided", "one-sided", "The tests catch only some wrong results of the function.",
		"Add a case that pins the exact result, or the opposite outcome.", Warning}
	Untested = Rule{"untested", "untested", "No test checks the function.",
		"Add a test that calls it and asserts the result.", Warning}
	UnpinnedChange = Rule{"unpinned-change", "unpinned", "The tests also pass with the old body: fine for a refactoring, a gap for a fix.",
		"If behaviour changed, add a test that fails on the old code.", Warning}
	UnrunLines = Rule{"unrun-lines", "unrun", "No test runs some of the function's changed lines.",
		"Add a test that gets there and checks the outcome.", Warning}
	IdleTest = Rule{"idle-test", "idle", "Nothing that was tried makes the test fail.",
		"If it is meant to test the change, call the changed function and assert its result.", Note}
	SkippedTest = Rule{"skipped-test", "skipped", "The test does not run here.",
		"Switch it on, or check it where it runs.", Note}
	UnverifiableTest = Rule{"unverifiable-test", "unverifiable", "The runs gave too little evidence to judge the test.",
		"Read the receipt with gutcheck --explain FILE:LINE.", Note}
	NotProbedTest = Rule{"not-probed-test", "not probed", "A limit ended the probe before this test.",
		"Run again to carry on, or raise --time-budget.", Note}
	IdentitySurvives = Rule{"identity-survives", "identity", "The tests also pass when the function returns its first argument.",
		"Add a case whose result differs from its input.", Note}
	Unverifiable = Rule{"unverifiable", "unverifiable", "The runs gave too little evidence for a verdict.",
		"Read the receipt with gutcheck --explain FILE:LINE.", Note}
	NotProbed = Rule{"not-probed", "not probed", "A limit ended the probe before this function.",
		"Raise --max-probes or --time-budget, or split the work with --shard.", Note}
)

var worstFirst = []Rule{
	HollowTest, HollowFunction, FailingTest, SurvivedMutant, UncoveredMutant, InconclusiveMutant, OneSided, Untested,
	UnpinnedChange, UnrunLines, IdleTest, SkippedTest, IdentitySurvives, Unverifiable, UnverifiableTest, NotProbed, NotProbedTest,
}
