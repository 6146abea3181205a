package probe

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/trial"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/explain"
	"gutcheck/probe/internal/judge"
	"gutcheck/probe/internal/schedule"
	"gutcheck/probe/internal/simulated"
)

func TestTimeLeftFollowsThePace(t *testing.T) {
	start := time.Now()
	functions, files := pace{"function", start}, pace{"test file", start}
	assert.Equal(t, "0 of 9 functions done: ", functions.describe(0, 9, start.Add(time.Minute)))
	assert.Equal(t, "3 of 9 functions done, about 20 s left: ", functions.describe(3, 9, start.Add(10*time.Second)))
	assert.Equal(t, "1 of 5 test files done, about 4 min left for these: ", files.describe(1, 5, start.Add(time.Minute)))
	assert.Equal(t, "8 of 9 functions done, about 30 s left: ", functions.describe(8, 9, start.Add(time.Minute)))
	assert.Empty(t, functions.describe(0, 1, start))
}

func TestAHollowTestIsToldBeforeTheProbeEnds(t *testing.T) {
	project := simulated.Project{
		Source: "export function f(x) { return { n: x }; }\nexport function g(x) { return { m: x }; }\n", NoRerun: true,
		Tests: []simulated.Test{
			{Name: "empty", Body: "expect(typeof f(1)).toBe('object')", Reaches: []string{"f"}},
			{Name: "sound", Body: "expect(g(1)).toEqual({ m: 1 })", Reaches: []string{"g"}, Under: map[string]trial.Status{"g high": trial.Failed, "g low": trial.Failed}},
		},
	}
	log := project.Log(t)
	var known Report
	var stages []string
	options := Options{Progress: func(stage string) { stages = append(stages, stage) }, Interim: func(r Report) { known = r }}
	progress := newTracker(options, log, func(verdicts judge.Verdicts) Report { return explain.Report(verdicts, log, "", nil) })
	project.Finish(t, log, func(log *evidence.Log) evidence.Batch {
		if len(known.Hollow) > 0 {
			return evidence.Batch{}
		}
		progress.nextCount = time.Time{}
		progress.update()
		progress.stage("running")
		return schedule.Next(log)
	})
	require.Len(t, known.Hollow, 1)
	assert.NotEmpty(t, schedule.Next(log).Requests)
	assert.Contains(t, stages, "0 of 2 functions done: running")
	assert.Equal(t, "1 of 2 functions done, about 5 s left: running", stages[len(stages)-1])
}
