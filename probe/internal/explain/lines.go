package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/text"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/judge"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/result"
)

func (w writer) lineMutant(v judge.Line) result.LineMutant {
	t := v.Mutant.Target
	mutant := result.LineMutant{
		Finding: result.Finding{ID: t.ID}, Place: w.place(t.Document.Path, 0), Function: t.Function.Name,
		Kind: string(t.Edit.Kind), Original: t.Edit.Original, Replacement: t.Edit.Replacement, Status: v.Status,
	}
	mutant.Line, mutant.Column = t.Document.Position(t.Edit.Span.Start)
	mutant.EndLine, mutant.EndColumn = t.Document.Position(t.Edit.Span.End)
	switch v.Status {
	case result.MutantKilled:
		seen := v.Mutant.Under(v.Tests[0])
		mutant.KilledBy, mutant.KilledHow = new(w.reference(v.Tests[0].Test)), "exception"
		if mutant.Detail = text.FirstLine(shortened(seen.Message)); seen.Status == trial.Failed {
			mutant.KilledHow = "assertion"
		}
	case result.MutantUncovered:
		mutant.Missing = "no test runs this code"
	case result.MutantSurvived:
		mutant.CoveredBy, mutant.Inputs = w.references(v.Tests), w.inputsOf(t.Definition, v.Tests)
		mutant.Contrast = w.contrast(t)
		mutant.Missing = missingCase(t.Edit.Mutation, list.Every(v.Tests, func(c *cover) bool { return c.Uninfected }))
	case result.MutantInconclusive:
		mutant.Reason, mutant.Detail = v.Obstacle.Reason, cmp.Or(shortened(v.Obstacle.Detail), wordings[v.Obstacle.Reason].detail)
	default:
		mutant.Detail = shortened(v.Obstacle.Detail)
	}
	return mutant
}

func (w writer) skippedMutant(m catalog.Mutant) result.SkippedMutant {
	skipped := result.SkippedMutant{
		ID: m.ID, Place: w.place(m.In.Document.Path, 0), Function: m.In.Function.Name,
		Kind: string(m.Kind), Original: m.Original, Replacement: m.Replacement, Reason: string(m.Skip),
	}
	skipped.Line, skipped.Column = m.In.Document.Position(m.Span.Start)
	return skipped
}

// inputsOf gives the calls that some tests made of a changed function.
func (w writer) inputsOf(function catalog.Definition, tests []*cover) []string {
	for _, t := range w.log.Targets(plan.Changed) {
		if t.Definition == function {
			own := list.Map(tests, func(c *cover) *cover { return t.CoverOf(c.Test) })
			return callsSeen(t.Function.Name, slices.DeleteFunc(own, func(c *cover) bool { return c == nil }))
		}
	}
	return nil
}

// missingCase says what no test does, given that a mutant survived. Only an infection check can show that no test has the case at all.
func missingCase(m source.Mutation, neverMet bool) string {
	oneLine := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	original, left, right := oneLine(m.Original), oneLine(m.Left), oneLine(m.Right)
	switch {
	case m.Kind == source.ComparisonMoved && neverMet:
		return fmt.Sprintf("no test has %s == %s", left, right)
	case m.Kind == source.ComparisonMoved && left != "":
		return fmt.Sprintf("no test checks a case where %s == %s", left, right)
	case m.Kind == source.LogicSwapped && left != "":
		return fmt.Sprintf("no test checks a case where just one of %s and %s is true", left, right)
	case m.Kind == source.ConditionTrue && neverMet:
		return fmt.Sprintf("no test has a case where %s is false", original)
	case m.Kind == source.ConditionFalse && neverMet:
		return fmt.Sprintf("no test has a case where %s is true", original)
	}
	return fmt.Sprintf(cmp.Or(map[source.MutationKind]string{
		source.ConditionTrue:     "no test checks a case where %s is false",
		source.ConditionFalse:    "no test checks a case where %s is true",
		source.ClauseTrue:        "no test checks a case where only %s is false",
		source.ClauseFalse:       "no test checks a case where only %s is true",
		source.ComparisonNegated: "no test checks what %s decides",
		source.ReturnReplaced:    "no test checks the returned %s",
		source.CallRemoved:       "no test checks the effect of %s",
	}[m.Kind], "no test checks a result that depends on %s"), original)
}
