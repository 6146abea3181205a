package result

// Reason says why a function is not simply proven or hollow, or a test did not catch anything.
type Reason string

// The reasons.
const (
	ReasonOneDirection    Reason = "one-direction"    // one-sided: one value is caught and the other survives
	ReasonErrorPath       Reason = "error-path"       // one-sided: tests only see it throw or return nothing
	ReasonPresenceOnly    Reason = "presence-only"    // one-sided: tests only check that a result is there
	ReasonUnreached       Reason = "unreached"        // untested: no test runs it
	ReasonUnnoticed       Reason = "unnoticed"        // untested: tests run it, and none is about it
	ReasonRelationUnbound Reason = "relation-unbound" // every value survives tests that are not empty
	ReasonCrashOnly       Reason = "crash-only"       // tests that check nothing crash, or their files do not load
	ReasonTimeout         Reason = "timeout"          // its tests hang when it is gutted
	ReasonFlaky           Reason = "flaky"            // its tests do not give the same result twice
	ReasonFailing         Reason = "failing"          // only failing tests reach it
	ReasonNeedsAccess     Reason = "needs-access"     // its tests were refused a write or a connection
	ReasonNotProbed       Reason = "not-probed"       // cut off by a cap or the time budget
	ReasonNoRunner        Reason = "no-runner"        // the tests that might reach it cannot be run
	ReasonNotBuilt        Reason = "not-built"        // the build that the tests use leaves it out
	ReasonNoGuard         Reason = "no-guard"         // it cannot be gutted
	ReasonNoEvidence      Reason = "no-evidence"      // the reruns did not reach it or did not finish

	ReasonSwitchedOff Reason = "switched-off"  // skipped test: its source says to skip it
	ReasonNotRun      Reason = "not-run"       // skipped test: the runner leaves it out here; also the function that it tests
	ReasonMustNotFail Reason = "must-not-fail" // idle test: it has no assertion, and not failing is its point
	ReasonNoFunction  Reason = "no-function"   // idle test: it runs no function that was broken
)
