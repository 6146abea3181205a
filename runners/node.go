package runners

import "gutcheck/runners/internal/node"

func init() { table = append(table, node.Runners()...) }
