// Package judge gives the verdicts of docs/verdicts.md. It is a pure function of the plan and the log, and no other
// package decides one. Every verdict needs evidence of its own, so a log that was cut short only leaves more unknown.
package judge

import (
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
)

// Verdicts is all that a log shows.
type Verdicts struct {
	// Functions are those that get a row.
	Functions   []Function
	Accusations []Accusation
	Lines       []Line
	Failures    []Failure
}

// All judges every target and every test.
func All(log *evidence.Log) Verdicts {
	verdicts := Verdicts{Lines: list.Map(log.Targets(plan.Line), judgeLine), Failures: failures(log)}
	functions := log.Targets(plan.Changed, plan.Called, plan.Capped)
	slices.SortStableFunc(functions, func(a, b *evidence.Target) int { return strings.Compare(a.Function.Name, b.Function.Name) })
	for _, t := range functions {
		hasRow := t.Role != plan.Called || t.ExplainsTest()
		if !hasRow && len(t.Suspects()) == 0 {
			continue
		}
		verdict := judgeFunction(t)
		verdicts.Accusations = addAccusations(verdicts.Accusations, accused(verdict))
		if hasRow {
			verdicts.Functions = append(verdicts.Functions, withAdvisories(log, verdict))
		}
	}
	return verdicts
}
