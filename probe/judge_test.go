package probe

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

var (
	green    = observation{status: trial.Passed, gutted: true, depth: freshProcess}
	warm     = observation{status: trial.Passed, gutted: true, depth: wholeFile}
	quick    = observation{status: trial.Passed, gutted: true, depth: inSeries}
	missed   = observation{status: trial.Passed, depth: freshProcess}
	red      = observation{status: trial.Failed, gutted: true, caught: true}
	redOnce  = observation{status: trial.Failed, gutted: true}
	crash    = observation{status: trial.Crashed, gutted: true, caught: true}
	standIn  = observation{status: trial.Failed, gutted: true, caught: true, standIn: true}
	hang     = observation{status: trial.TimedOut}
	checking = stance{checksResult: true}
	typeOnly = stance{checksResult: true, shape: TypeOnly}
)

func saw(s stance, high, low observation) *witness {
	return &witness{
		test: &test{TestResult: trial.TestResult{Outcome: trial.Outcome{Status: trial.Passed}}},
		seen: trial.Hit{Present: true}, stance: s, under: map[source.Value]*observation{source.High: &high, source.Low: &low},
	}
}

func with(w *witness, change func(*witness)) *witness {
	change(w)
	return w
}

func throwing(w *witness) { w.seen = trial.Hit{Threw: true} }

func TestJudge(t *testing.T) {
	for name, c := range map[string]struct {
		witnesses []*witness
		status    Status
		reason    Reason
	}{
		"both caught":                    {[]*witness{saw(checking, red, red)}, Proven, ""},
		"two tests catch one each":       {[]*witness{saw(checking, red, green), saw(checking, green, red)}, Proven, ""},
		"one caught and the other hangs": {[]*witness{saw(checking, red, hang)}, Proven, ""},
		"one survives":                   {[]*witness{saw(checking, red, warm)}, OneSided, ReasonOneDirection},
		"an empty test":                  {[]*witness{saw(typeOnly, green, green)}, Hollow, ""},
		"an error path is no rescue":     {[]*witness{saw(typeOnly, green, green), with(saw(checking, red, red), throwing)}, Hollow, ""},
		"only the error path":            {[]*witness{with(saw(checking, red, red), throwing)}, OneSided, ReasonErrorPath},
		"only presence":                  {[]*witness{saw(stance{checksResult: true, presenceOnly: true}, green, green)}, OneSided, ReasonPresenceOnly},
		"no test":                        {nil, Untested, ReasonUnreached},
		"passed through":                 {[]*witness{saw(stance{}, green, green)}, Untested, ReasonUnnoticed},
		"a relation":                     {[]*witness{saw(checking, green, green)}, Unverifiable, ReasonRelationUnbound},
		"an empty test crashes":          {[]*witness{saw(typeOnly, crash, crash)}, Unverifiable, ReasonCrashOnly},
		"an empty test and a stand-in":   {[]*witness{saw(typeOnly, standIn, standIn)}, Unverifiable, ReasonCrashOnly},
		"a red that was not repeated":    {[]*witness{saw(checking, redOnce, redOnce)}, Unverifiable, ReasonNoEvidence},
		"green without the mutant":       {[]*witness{saw(typeOnly, missed, missed)}, Unverifiable, ReasonNoEvidence},
		"green on the fast path alone":   {[]*witness{saw(typeOnly, quick, quick)}, Unverifiable, ReasonNoEvidence},
		"green in no fresh process":      {[]*witness{saw(typeOnly, warm, warm)}, Unverifiable, ReasonRelationUnbound},
		"another test gave no evidence":  {[]*witness{saw(typeOnly, green, green), saw(checking, hang, green)}, Unverifiable, ReasonNoEvidence},
		"a flaky red":                    {[]*witness{with(saw(checking, red, red), func(w *witness) { w.unstable = true })}, Unverifiable, ReasonFlaky},
		"a failing test":                 {[]*witness{with(saw(checking, red, red), func(w *witness) { w.Status = trial.Failed })}, Unverifiable, ReasonFailing},
		"no assertion, and nothing else": {[]*witness{saw(stance{shape: CannotFail, alone: true, isSubject: true}, green, green)}, Hollow, ""},
		"no assertion, but another call": {[]*witness{saw(stance{shape: CannotFail}, green, green)}, Untested, ReasonUnnoticed},
	} {
		t.Run(name, func(t *testing.T) {
			function := &source.Function{Values: []source.Value{source.High, source.Low}}
			v := judge(&record{function: function, witnesses: c.witnesses, exhausted: true, confirmed: true})
			assert.Equal(t, c.status, v.status)
			assert.Equal(t, c.reason, v.reason)
		})
	}
}

func TestAnUnfinishedProbeOnlyProves(t *testing.T) {
	function := &source.Function{Values: []source.Value{source.High, source.Low}}
	assert.Equal(t, Proven, judge(&record{function: function, witnesses: []*witness{saw(checking, red, red)}}).status)
	for _, w := range []*witness{saw(checking, red, quick), saw(typeOnly, green, green)} {
		assert.Equal(t, ReasonNotProbed, judge(&record{function: function, witnesses: []*witness{w}}).reason)
	}
	unconfirmed := &record{function: function, witnesses: []*witness{saw(typeOnly, green, green)}, exhausted: true}
	assert.Equal(t, ReasonNotProbed, judge(unconfirmed).reason)
}

func TestSpreadSharesACapAmongTheLists(t *testing.T) {
	lists := [][]int{{1, 2, 3, 4, 5, 6}, {7}, {8, 9}}
	assert.Equal(t, []int{1, 4, 7, 8, 9}, spread(lists, 5))
	assert.Equal(t, []int{1, 7}, spread(lists, 2))
	assert.Len(t, spread(lists, 0), 9)
}
