// Package runners is the table of the test runners that gutcheck drives. It serves gutcheck's own packages.
package runners

import (
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/cargo"
	"gutcheck/runners/internal/gotest"
	"gutcheck/runners/internal/jvm"
	"gutcheck/runners/internal/node"
	"gutcheck/runners/internal/python"
)

// All returns every runner. Where two claim one folder and one test file, the earlier one gets it.
func All() []trial.Runner {
	return append(node.Runners(), python.Pytest, python.Django, python.Unittest, gotest.Runner{}, jvm.Maven{}, jvm.Gradle{}, cargo.Runner{})
}
