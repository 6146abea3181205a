package judge_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/list"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/judge"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/internal/schedule"
	"gutcheck/probe/result"
)

const seeds = 100

// randomProject has up to five tests of any kind, which do anything under any mutant.
func randomProject(seed uint64, flaky bool) project {
	chance := rand.New(rand.NewPCG(seed, 1))
	pick := func(n int) int { return chance.IntN(n) }
	p := project{Source: justF + justG, Seed: seed, NoRerun: pick(3) == 0, Settings: plan.Settings{Lines: pick(2) == 0}}
	p.Before = []string{"", olderF, olderF + strings.Replace(justG, "m: x", "m: 0", 1)}[pick(3)]
	p.OldBodyRefusal = []string{"", "", "no room"}[pick(3)]
	for i := range 1 + pick(5) {
		added := test{
			Name: fmt.Sprint("case ", i), File: fmt.Sprintf("%c.test.js", 'a'+pick(3)), Old: pick(3) == 0,
			Body:    []string{exact, relation, typeOnly, "f(1); g(1)", "expect(g(1)).toEqual(g(1))", "expect(g(2)).toEqual({ m: 2 })"}[pick(6)],
			Reaches: [][]string{f, f, {"g"}, {"f", "g"}, nil}[pick(5)], Message: []string{"", signature}[pick(2)], Under: under{},
		}
		for _, function := range added.Reaches {
			for _, value := range []string{"high", "low", "line"} {
				added.Under[function+" "+value] = []trial.Status{trial.Passed, trial.Passed, trial.Passed, failed, trial.Crashed, trial.TimedOut}[pick(6)]
			}
		}
		if len(added.Reaches) > 0 && pick(3) == 0 {
			for _, old := range []string{added.Reaches[0] + " old", "old bodies", "base"} {
				added.Under[old] = failed
			}
		}
		if flaky && pick(2) == 0 {
			added.Chance = 0.2
		}
		p.Tests = append(p.Tests, added)
	}
	return p
}

func eachLog(t *testing.T, flaky bool, check func(p project, log *evidence.Log)) {
	t.Parallel()
	for seed := range uint64(seeds) {
		p := randomProject(seed, flaky)
		check(p, p.Probe(t, schedule.Next))
	}
}

// without replays a log, less some entries.
func without(log *evidence.Log, drop func(evidence.Entry) bool) *evidence.Log {
	rest := evidence.New(log.Plan)
	rest.Append(slices.DeleteFunc(slices.Clone(log.Entries()), drop)...)
	return rest
}

// findings gives each verdict that says more than "unknown".
func findings(log *evidence.Log) []string {
	var found []string
	verdicts := judge.All(log)
	for _, function := range verdicts.Functions {
		if function.Status != result.Unverifiable {
			found = append(found, function.Target.Function.Name+" "+verdictOf(function))
		}
	}
	for _, function := range list.Filter(verdicts.Functions, func(f judge.Function) bool { return f.Pinned != nil }) {
		found = append(found, function.Target.Function.Name+" pinned "+pinnedOf(function))
	}
	for _, test := range list.Filter(verdicts.Tests, func(t judge.Test) bool { return t.Status != result.TestUnverifiable }) {
		found = append(found, test.Written.Test.Name+" "+string(test.Status))
	}
	for _, line := range verdicts.Lines {
		if line.Status != result.MutantInconclusive {
			found = append(found, fmt.Sprint(line.Mutant.Target.ID, " ", line.Status))
		}
	}
	return append(found, accusedIn(verdicts)...)
}

func TestNoAccusationWithoutAFreshProcess(t *testing.T) {
	accusations := 0
	eachLog(t, true, func(p project, log *evidence.Log) {
		accusations += len(judge.All(log).Accusations)
		warm := evidence.New(log.Plan)
		for _, entry := range log.Entries() {
			entry.Run.Fresh = false
			warm.Append(entry)
		}
		assert.Empty(t, judge.All(warm).Accusations, "seed %d", p.Seed)
	})
	assert.Positive(t, accusations)
}

func TestNoProofWithoutAControl(t *testing.T) {
	isCaught := func(t *evidence.Target) bool { return !t.Unnoticed() }
	proofs := 0
	eachLog(t, true, func(p project, log *evidence.Log) {
		proofs += len(list.Filter(log.Targets(plan.Changed, plan.Line), isCaught))
		uncontrolled := without(log, func(e evidence.Entry) bool {
			return e.Kind == evidence.Control || (e.Kind == evidence.Rerun && e.Purpose != evidence.Screening)
		})
		assert.Empty(t, list.Filter(uncontrolled.Targets(plan.Changed, plan.Line), isCaught), "seed %d", p.Seed)
	})
	assert.Positive(t, proofs)
}

func TestRunsOfOneMutantNeverChangeTheVerdictOnAnother(t *testing.T) {
	fates := func(t *evidence.Target) []string {
		return list.Map(t.Mutants(), func(m *evidence.Mutant) string { return fmt.Sprint(m.Value, m.Caught(), m.Survives()) })
	}
	eachLog(t, true, func(p project, log *evidence.Log) {
		for i, target := range log.Targets(plan.Changed, plan.Line, plan.OldBody) {
			own := without(log, func(e evidence.Entry) bool {
				return len(e.Mutants) > 0 && !slices.ContainsFunc(e.Mutants, func(m plan.Mutant) bool { return m.Target == target.Index })
			})
			require.Equal(t, fates(target), fates(own.Targets(plan.Changed, plan.Line, plan.OldBody)[i]), "seed %d", p.Seed)
		}
		noLines := without(log, func(e evidence.Entry) bool {
			return len(e.Mutants) > 0 && log.Plan.Targets[e.Mutants[0].Target].Role == plan.Line
		})
		require.Equal(t, list.Map(judge.All(log).Functions, verdictOf), list.Map(judge.All(noLines).Functions, verdictOf), "seed %d", p.Seed)
	})
}

func TestALogCutAtAnyPointGivesNoFalseVerdict(t *testing.T) {
	eachLog(t, false, func(p project, log *evidence.Log) {
		final, cut := findings(log), evidence.New(log.Plan)
		for i, entry := range log.Entries() {
			cut.Append(entry)
			require.Subset(t, final, findings(cut), "seed %d, cut after entry %d", p.Seed, i)
		}
	})
}

func TestAStoredLogCarriesOnToTheSameVerdicts(t *testing.T) {
	eachLog(t, false, func(p project, log *evidence.Log) {
		stored := evidence.Store{Path: t.TempDir() + "/log"}
		require.Empty(t, stored.Entries())
		kept := log.Entries()[:int(p.Seed)%len(log.Entries())]
		stored.Append(kept)
		stored.Append([]evidence.Entry{{Interrupted: true}})
		resumed := p.Log(t)
		resumed.Append(stored.Entries()...)
		require.Len(t, resumed.Entries(), len(kept)+1)
		p.Finish(t, resumed, schedule.Next)
		require.Equal(t, findings(log), findings(resumed), "seed %d", p.Seed)
	})
}

func TestAMutantThatMakesATestFlakyLeavesTheProofAlone(t *testing.T) {
	for seed := range uint64(seeds) {
		verdicts := probe(t, project{Seed: seed, NoRerun: seed%2 == 0, Settings: plan.Settings{Lines: true}, Tests: []test{
			{Name: "sorted", Body: exact, Reaches: f, Under: bothRed, Chance: 0.5, Wavers: []string{"f line"}},
		}})
		require.Equal(t, result.Proven, verdicts.Functions[0].Status, "seed %d", seed)
	}
}

func TestAHollowTestIsFoundAmongFlakyOnes(t *testing.T) {
	const runs = 200
	hollow := 0
	for seed := range uint64(runs) {
		verdicts := probe(t, project{Source: justF + justG, Seed: seed, Tests: []test{
			{Name: "empty", Body: typeOnly, Reaches: f, Chance: 0.2},
			{Name: "relation", Body: "expect(g(1)).toEqual(g(2))", Reaches: []string{"g"}, Chance: 0.2},
			{Name: "neighbour", Body: "expect(x).toBe(1)", Chance: 0.2},
		}})
		require.NotContains(t, list.Map(verdicts.Functions, verdictOf), "proven", "seed %d", seed)
		require.Subset(t, []string{"empty"}, accusedIn(verdicts), "seed %d", seed)
		hollow += len(verdicts.Accusations)
	}
	assert.GreaterOrEqual(t, hollow, 190)
}
