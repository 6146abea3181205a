package difference

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"time"

	"gutcheck/internal/list"
	"gutcheck/probe/internal/difference/value"
)

// talk is one call of a test, in which the guard waits for inputs.
type talk struct {
	contest *contest
	test    string
	own     *value.Value
	// batch and rivals are those of the last answer.
	batch  []candidate
	rivals []*rival
	rounds int
	// toShrink lists the rivals whose input was just found or shortened.
	toShrink []*rival
	shrinks  int
}

func (c *contest) visit(test string, call *value.Value) *talk {
	c.visits++
	return &talk{contest: c, test: test, own: call}
}

func (t *talk) next() answer {
	const mostShrinks = 60
	c := t.contest
	t.rounds++
	t.batch, t.rivals = nil, c.open(false)
	limit := c.Budget
	switch due := c.due(); {
	case len(due) > 0 && t.rounds <= len(c.rivals):
		if r := c.rivals[t.rounds-1]; !slices.Contains(due, r) {
			return t.next()
		}
		t.rivals = c.rivals[t.rounds-1 : t.rounds]
		t.batch, limit = slices.Repeat([]candidate{{input: t.rivals[0].witness.input}}, t.rivals[0].confirmations()), time.Second
	case !c.searching:
	case t.own != nil:
		t.batch, t.rivals = []candidate{{input: t.own, isOwn: true}}, c.open(true)
		c.isNew(t.own)
		if c.varier.Learn(t.own); len(c.open(false)) > 0 {
			c.adopt(t.own)
		}
		t.own = nil
	case len(t.toShrink) > 0 && t.shrinks < mostShrinks:
		t.rivals, t.toShrink, t.shrinks = t.toShrink[:1], t.toShrink[1:], t.shrinks+1
		shorter := c.varier.Shorter(t.rivals[0].witness.input)
		t.batch = list.Map(shorter[:min(len(shorter), batchSize(t.rivals[0].witness.input))], func(input *value.Value) candidate { return candidate{input: input} })
		if limit /= 8; len(t.batch) == 0 {
			return t.next()
		}
	case len(t.rivals) > 0 && !c.ownOnly && c.obstacle != endedProcess && !c.isSpent(c.share()):
		t.batch, limit = c.candidates(batchSize(c.parents[0])), limit/4
	}
	return answer{
		Inputs: list.Map(t.batch, func(each candidate) json.RawMessage { return each.input.JSON() }),
		Rivals: list.Map(t.rivals, (*rival).switches), Milliseconds: limit.Seconds() * 1000,
		Done: len(c.due()) == 0 && (len(c.open(true)) == 0 || c.visits >= mostVisits || c.spent > 2*patience*c.Budget),
	}
}

func batchSize(like *value.Value) int { return max(8, min(96, 20_000/like.Size())) }

// plainOutcome matches an outcome that is one of few, and so tells the ways through a function apart.
var plainOutcome = regexp.MustCompile(`"k": ?"(?:bool|nil|error|choice)"(?:, ?"v": ?"(?:true|false)")?`)

func (t *talk) hear(attempts []attempt, took time.Duration) {
	c := t.contest
	attempts = attempts[:min(len(attempts), len(t.batch))]
	if len(t.rivals) == 1 && slices.Contains(c.due(), t.rivals[0]) {
		t.rivals[0].confirm(attempts, len(t.batch))
		return
	}
	isShrinking := t.batch[0].parent == nil && !t.batch[0].isOwn
	if !isShrinking {
		c.inputs, c.spent = c.inputs+len(attempts), c.spent+took
	}
	for i, tried := range attempts {
		if isNull(tried.Today) && t.batch[i].isOwn {
			c.obstacle = cmp.Or(c.obstacle, tried.Trouble)
		}
		for _, r := range t.rivals {
			if r.hear(t, t.batch[i], tried) && !t.batch[i].isOwn && !slices.Contains(t.toShrink, r) {
				t.toShrink = append(t.toShrink, r)
			}
		}
		if !isShrinking && !isNull(tried.Today) {
			c.approach(t.batch[i], tried.Reached)
			c.steer(t.batch[i], t.batch[max(0, i-1)], c.way(tried))
		}
	}
}

// way sums up how a call went: by what ran and, while a function has given few outcomes, by which it gave.
func (c *contest) way(tried attempt) string {
	const few = 12
	if len(c.outcomes) <= few {
		c.outcomes[string(tried.Today)] = true
	}
	slices.Sort(tried.Reached)
	if len(c.outcomes) <= few {
		return fmt.Sprint(tried.Reached, string(tried.Today))
	}
	return fmt.Sprint(tried.Reached, string(plainOutcome.Find(tried.Today)))
}

func isNull(outcome json.RawMessage) bool {
	return len(outcome) == 0 || bytes.Equal(outcome, []byte("null"))
}
