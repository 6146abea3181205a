// Package judge gives the verdicts of docs/verdicts.md. It is a pure function of the plan and the log, and no other
// package decides one. Every verdict needs evidence of its own, so a log that was cut short only leaves more unknown.
package judge

import (
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/result"
)

// Verdicts is all that a log shows.
type Verdicts struct {
	// Functions are those that get a row.
	Functions   []Function
	Tests       []Test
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
		verdict := Function{Target: t}
		if t.Role != plan.Called || t.ExplainsTest() {
			verdict = judgeFunction(t)
			verdict.Change = judgeChange(log, t)
			if verdict.Status == result.Untested || verdict.Status == result.OneSided || verdict.Reason == result.ReasonRelationUnbound {
				verdict.FarFiles = t.Untried()
			}
			verdicts.Functions = append(verdicts.Functions, verdict)
		}
		verdicts.Accusations = addAccusations(verdicts.Accusations, accused(verdict))
	}
	verdicts.Accusations = append(verdicts.Accusations, absent(log)...)
	if log.Plan.JudgesTests() {
		verdicts.Tests = list.Map(log.Plan.OwnTests(), func(written catalog.Written) Test { return judgeTest(log, written, verdicts) })
	}
	return verdicts
}
