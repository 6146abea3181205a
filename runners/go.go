package runners

import "gutcheck/runners/internal/gotest"

func init() { table = append(table, gotest.Runner{}) }
