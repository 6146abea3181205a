package runners

import "gutcheck/runners/internal/cargo"

func init() { table = append(table, cargo.Runner{}) }
