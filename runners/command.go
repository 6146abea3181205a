package runners

import (
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/command"
)

// Command returns the runner for a project's own test command, in any language. The check command, which compiles,
// and the path or glob of the JUnit XML reports may be empty.
func Command(test, check, junitXML string) trial.Runner {
	return command.Runner{Test: test, Check: check, JUnitXML: junitXML}
}
