// Package runners is the table of the test runners that gutcheck drives. It serves gutcheck's own packages.
package runners

import (
	"slices"

	"gutcheck/internal/trial"
)

var table []trial.Runner

// All returns every runner. Where two claim one folder and one test file, the earlier one gets it.
func All() []trial.Runner { return slices.Clone(table) }
