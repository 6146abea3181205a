package decide

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/hooks/internal/task"
)

func TestRelease(t *testing.T) {
	const blocked, passed, spent, spentThrice = "blocked", "passed", "it has been sent back 1 time", "it has been sent back 3 times"
	type stop struct {
		state, finding string
		continuing     bool
		want           string
	}
	for name, test := range map[string]struct {
		tries int
		stops []stop
	}{
		"nothing changed":  {3, []stop{{"a", "x", false, blocked}, {"a", "x", true, Unchanged}}},
		"out of tries":     {1, []stop{{"a", "x", false, blocked}, {"b", "y", true, spent}}},
		"three in a row":   {3, []stop{{"a", "x", false, blocked}, {"b", "x", true, blocked}, {"c", "y", true, blocked}, {"d", "z", true, spentThrice}}},
		"a pass resets":    {1, []stop{{"a", "x", false, blocked}, {"b", "", true, passed}, {"c", "x", true, blocked}}},
		"no nagging":       {1, []stop{{"a", "x", false, blocked}, {"b", "x", true, spent}, {"c", "x", false, spent}}},
		"new turn, new":    {1, []stop{{"a", "x", false, blocked}, {"b", "x", true, spent}, {"c", "y", false, blocked}, {"d", "z", true, spent}}},
		"same turn, new":   {1, []stop{{"a", "x", false, blocked}, {"b", "x", true, spent}, {"c", "y", true, spent}}},
		"our count lost":   {1, []stop{{"a", "x", true, spent}}},
		"report came late": {3, []stop{{"a", "no report", false, blocked}, {"a", "x", true, blocked}, {"a", "x", true, Unchanged}}},
	} {
		t.Run(name, func(t *testing.T) {
			var stops task.Stops
			for i, s := range test.stops {
				verdict, got := Verdict{Outcome: Done}, passed
				if s.finding != "" {
					verdict, got = Verdict{Outcome: Held, Open: []Concern{{ID: s.finding}}}, blocked
				}
				if why := Release(&stops, Stop{State: s.state, Continuing: s.continuing, Tries: test.tries}, verdict); why != "" {
					got = why
				}
				assert.Equal(t, s.want, got, "stop %d", i+1)
			}
		})
	}
}

func TestTries(t *testing.T) {
	assert.Equal(t, []int{1, 3, 2}, []int{Tries(0, false), Tries(0, true), Tries(2, true)})
}
