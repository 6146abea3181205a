package result

// ChangedTest is the verdict on one new or edited test.
type ChangedTest struct {
	Finding
	Test
	EndLine int `json:"endLine"`
	// New is set if its file had no test of that name at the base.
	New    bool       `json:"new"`
	Status TestStatus `json:"status"`
	// Reason says why it is skipped, idle or unverifiable. That of a hollow test is its shape.
	Reason   Reason   `json:"reason"`
	Evidence Evidence `json:"evidence"`
}

// TestStatus is a changed test's verdict.
type TestStatus string

// The verdicts. A test gets the first that fits.
const (
	TestFailing      TestStatus = "failing"      // it fails with no mutant
	TestSkipped      TestStatus = "skipped"      // it does not run here
	TestPins         TestStatus = "pins"         // it fails on the old code
	TestHollow       TestStatus = "hollow"       // it catches no wrong value, and has a shape
	TestCatches      TestStatus = "catches"      // a wrong value turns it red
	TestIdle         TestStatus = "idle"         // nothing that was tried makes it fail, and it has no shape
	TestUnverifiable TestStatus = "unverifiable" // the evidence is short
)

// TestSummary counts the rows of Report.Tests.
type TestSummary struct {
	Tests        int `json:"tests"`
	Failing      int `json:"failing"`
	Skipped      int `json:"skipped"`
	Pins         int `json:"pins"`
	Hollow       int `json:"hollow"`
	Catches      int `json:"catches"`
	Idle         int `json:"idle"`
	Unverifiable int `json:"unverifiable"`
}

func summarizeTests(tests []ChangedTest) TestSummary {
	count := map[TestStatus]int{}
	for _, test := range tests {
		count[test.Status]++
	}
	return TestSummary{
		Tests: len(tests), Failing: count[TestFailing], Skipped: count[TestSkipped], Pins: count[TestPins], Hollow: count[TestHollow],
		Catches: count[TestCatches], Idle: count[TestIdle], Unverifiable: count[TestUnverifiable],
	}
}
