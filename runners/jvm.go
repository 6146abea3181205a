package runners

import "gutcheck/runners/internal/jvm"

func init() { table = append(table, jvm.Maven{}, jvm.Gradle{}) }
