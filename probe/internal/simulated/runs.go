package simulated

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
)

func (p Project) run(log *evidence.Log, request evidence.Request, alone bool) evidence.Entry {
	entry := evidence.Entry{Request: request, Alone: alone}
	chance := rand.New(rand.NewPCG(p.Seed, uint64(len(log.Entries()))))
	switch request.Kind {
	case evidence.Instrument:
		entry.Refused = map[int]string{}
		for _, old := range log.Plan.InRole(plan.OldBody) {
			entry.Refused[old.Switch] = p.OldBodyRefusal
		}
	case evidence.Open:
		files := slices.Sorted(slices.Values(list.Distinct(list.Map(p.Tests, func(t Test) string { return t.id().File }))))
		entry.Opened = evidence.Opened{Located: true, TestFiles: files, CanRerun: !p.NoRerun}
	case evidence.Rerun:
		test := p.Tests[slices.IndexFunc(p.Tests, func(t Test) bool { return t.id() == request.Rerun.Test })]
		for _, on := range request.Rerun.Mutants {
			entry.Outcomes = append(entry.Outcomes, test.outcome(log.Plan, situation(log.Plan, request, on.Value), chance))
		}
	default:
		for _, test := range list.Filter(p.Tests, func(t Test) bool { return slices.Contains(request.Files, t.id().File) }) {
			var value source.Value
			if request.Kind == evidence.Mutated {
				value = request.Mutants[0].Value
			}
			outcome := test.outcome(log.Plan, situation(log.Plan, request, value), chance)
			if slices.Contains(request.Run.Skip, test.id()) {
				outcome = trial.Outcome{}
			} else if slices.Contains(request.Run.Skip, trial.TestID{File: test.id().File, Key: test.After}) {
				outcome.Status = test.Alone
			}
			entry.Result.Tests = append(entry.Result.Tests, trial.TestResult{ID: test.id(), Name: test.Name, Title: test.Name, Outcome: outcome})
		}
	}
	if p.Tamper != nil {
		p.Tamper(&entry)
	}
	return entry
}

// situation is the key of Test.Under for a run.
func situation(planned *plan.Plan, request evidence.Request, value source.Value) string {
	switch {
	case request.Kind == evidence.Unguarded:
		return "unguarded"
	case request.Kind == evidence.AtStart:
		return "start"
	case value == "":
		return ""
	}
	target := planned.Targets[request.Mutants[0].Target]
	switch target.Role {
	case plan.Line:
		value = "line"
	case plan.OldBody:
		value = "old"
	case plan.OldBodies:
		return "old bodies"
	case plan.Base:
		return "base"
	default:
	}
	return target.Function.Name + " " + string(value)
}

func (t Test) outcome(planned *plan.Plan, situation string, chance *rand.Rand) trial.Outcome {
	outcome := trial.Outcome{Status: cmp.Or(t.Under[situation], t.Under[""], trial.Passed), Duration: t.Duration, Hits: trial.Hits{}}
	if chance.Float64() < t.Chance && (len(t.Wavers) == 0 || slices.Contains(t.Wavers, situation)) {
		outcome.Status = trial.Failed
	} else if outcome.Status.Red() {
		outcome.Message = t.Message
	}
	seen := t.Seen
	seen.Present = !seen.Absent && !seen.Threw
	for _, target := range planned.Targets {
		if target.Role == plan.Mark {
			code := string(target.Document.Content[target.Span().Start:])
			isOwn := target.Document.Role == source.TestCode || slices.Contains(t.Reaches, target.Function.Name)
			if isOwn && !slices.ContainsFunc(t.Misses, func(start string) bool { return strings.HasPrefix(code, start) }) {
				outcome.Hits[target.Guard] = trial.Hit{}
			}
		} else if slices.Contains(t.Reaches, target.Function.Name) || (target.Role == plan.OldBodies && situation == "old bodies") {
			outcome.Hits[target.Switch] = seen
			if target.InfectionCheck != 0 {
				outcome.Hits[target.InfectionCheck] = trial.Hit{}
			}
		}
	}
	return outcome
}
