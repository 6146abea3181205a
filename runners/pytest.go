package runners

import "gutcheck/runners/internal/pytest"

func init() { table = append(table, pytest.Runner{}) }
