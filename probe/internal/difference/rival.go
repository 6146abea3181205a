package difference

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"gutcheck/internal/list"
	"gutcheck/internal/secret"
	"gutcheck/probe/internal/difference/spell"
	"gutcheck/probe/internal/difference/value"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/result"
)

// rival is a version that today's code is compared with.
type rival struct {
	*plan.Target
	plan     *plan.Plan
	contests []*contest
	// refusal says why it is not tried, and doubt why agreement would say too little.
	refusal, doubt string
	// agreed counts the inputs on which both versions gave the same, and reached how many of those ran each mark.
	agreed  int
	reached map[int]int
	// goals are the marks of the changed lines, or a line mutant's switch and infection check.
	goals   []int
	witness *witness
	wavered bool
}

// witness is the best input so far on which the versions differ.
type witness struct {
	result.Difference
	contest         *contest
	test            string
	input           *value.Value
	today, other    json.RawMessage
	throws, crashes bool
	foundAt         time.Time
	// due is set while a fresh process is to confirm it.
	due, confirmed bool
}

var (
	// refused matches the errors of a call that confinement, or the machine, stopped.
	refused = regexp.MustCompile(`(?i)\bE(?:CONN\w+|ACCES|PERM|NOTFOUND|AI_AGAIN|ROFS)\b|permission denied|not permitted|connection refused|fetch failed|` +
		`name resolution|no such host|MemoryError|RecursionError|Maximum call stack|Invalid (?:string|array) length|out of memory`)
	crashed = regexp.MustCompile(`"crash": ?true`)
	shared  = regexp.MustCompile(`"k": ?"shared"`)
	word    = regexp.MustCompile(`[\w$]+`)
)

func newRival(p *plan.Plan, t *plan.Target) *rival {
	r := &rival{Target: t, plan: p, reached: map[int]int{}}
	if t.Old == nil {
		r.goals = []int{t.Switch, t.InfectionCheck}
	}
	for _, mark := range p.InRole(plan.Mark) {
		if t.Old != nil && mark.Definition == t.Definition && len(mark.Lines) > 0 {
			r.goals = append(r.goals, mark.Guard)
		}
	}
	r.refusal = r.refusalInSource()
	return r
}

// switches has an old body checked with all the others too. A caller and its helper may have traded work, and then
// the old one beside the new other is a version that never existed.
func (r *rival) switches() [3]int {
	if r.Old != nil && len(r.plan.InRole(plan.OldBody)) > 1 {
		return [3]int{r.Switch, r.Guard, r.Old.All}
	}
	return [3]int{r.Switch, r.Guard, 0}
}

// rank orders witnesses by their use to a reader.
func (w *witness) rank() int {
	asserts := w.Assertion != ""
	return slices.Index([]bool{asserts && w.OwnInput, asserts && !w.throws, asserts && !w.crashes, w.OwnInput, !w.crashes, true}, true)
}

func (r *rival) wants(isOwn bool) bool {
	w := r.witness
	return w == nil || !w.due && !w.confirmed && (w.rank() > 1 || isOwn && !w.OwnInput)
}

// hear takes in one trial, and reports whether that gave a better witness.
func (r *rival) hear(t *talk, tried candidate, seen attempt) bool {
	other, differs := seen.Others[r.Switch]
	switch {
	case seen.Trouble != "" && (!isNull(seen.Today) || strings.HasPrefix(seen.Trouble, "a call")):
		r.doubt = seen.Trouble
	case isNull(seen.Today) || !slices.Contains(seen.Reached, r.Guard):
	case isRefused(seen.Today) || isRefused(other):
		r.doubt = "it needs what tests are refused, or more memory than there is"
	case bytes.Contains(seen.Today, t.contest.place) || bytes.Contains(other, t.contest.place):
		r.doubt = "a call depends on the folder that it runs in"
	case differs && isNull(other):
		r.doubt, r.wavered = "a version gave two outcomes for one input", true
	case differs:
		return r.weigh(&witness{contest: t.contest, test: t.test, input: tried.input, today: seen.Today, other: other}, tried.isOwn)
	case !crashed.Match(seen.Today):
		r.agreed++
		for _, id := range seen.Reached {
			r.reached[id]++
		}
		if r.doubt == "" && (shared.Match(seen.Today) || tried.input.Has(isOpaque)) {
			r.doubt = "it takes or gives a function or the like, whose use is not compared"
		}
		if r.doubt == "" && tried.isOwn && tried.input.Has(t.contest.varier.LeavesAlone) {
			r.doubt = "private fields were not varied"
		}
	}
	return false
}

func isOpaque(v *value.Value) bool {
	return v.Is(value.Shared) && !strings.HasPrefix(v.Type, "context.")
}

func isRefused(outcome json.RawMessage) bool {
	return bytes.Contains(outcome, []byte(`"error"`)) && refused.Match(outcome)
}

func (r *rival) weigh(w *witness, isOwn bool) bool {
	known := r.witness
	if known != nil && (known.due || known.confirmed || known.rank() <= 1 && !isOwn && w.input.Size() >= known.input.Size()) {
		return false
	}
	var today, other value.Outcome
	if json.Unmarshal(w.today, &today) != nil || json.Unmarshal(w.other, &other) != nil || today.Crash && other.Crash {
		return false
	}
	if r.Old != nil && other.Crash && r.lacksName(other.Error) {
		r.doubt = "its old body needs a name that is gone"
		return false
	}
	var isDifferent bool
	if w.Difference, isDifferent = spell.Difference(w.contest.setting(w.test), w.input, today, other); !isDifferent {
		r.doubt = "the outcomes differ in a way that an equality does not see"
		return false
	}
	w.OwnInput, w.throws, w.crashes, w.foundAt = isOwn, today.Error != nil, today.Crash, time.Now()
	if known != nil && cmp.Or(w.rank()-known.rank(), w.input.Size()-known.input.Size()) >= 0 {
		return false
	}
	r.witness = w
	return true
}

func (r *rival) lacksName(thrown *value.Value) bool {
	return slices.Contains([]string{"ReferenceError", "NameError", "ImportError"}, thrown.Type) ||
		slices.ContainsFunc(word.FindAllString(thrown.Text, -1), func(name string) bool { return len(name) > 3 && r.plan.IsGoneName(name) })
}

// confirmations is higher for a function that is known to use chance, where an outcome may only be the likely one.
func (r *rival) confirmations() int {
	if r.wavered {
		return 40
	}
	return 3
}

// confirm takes the trials of the witness in a fresh process. A later call may still bring what the input needs.
func (r *rival) confirm(attempts []attempt, wanted int) {
	w := r.witness
	if len(attempts) == wanted && list.Every(attempts, func(seen attempt) bool {
		return bytes.Equal(seen.Today, w.today) && bytes.Equal(seen.Others[r.Switch], w.other)
	}) {
		w.due, w.confirmed = false, true
	}
}

func (r *rival) finding() Finding {
	mask := r.plan.Secrets.Text
	if w := r.witness; w != nil && w.confirmed {
		d := w.Difference
		d.Call, d.Part, d.Today, d.Other, d.Assertion = mask(d.Call), mask(d.Part), mask(d.Today), mask(d.Other), mask(d.Assertion)
		if secret.Masked(d.Assertion) {
			d.Assertion = ""
		}
		return Finding{Target: r.Index, Contrast: result.Contrast{Difference: &d}, Test: mask(w.test)}
	}
	found := Declined(r.Index, mask(r.whyUnsure()))
	found.Comparison.Inputs = r.agreed
	return found
}

// whyUnsure is "" only where agreement speaks for the whole change.
func (r *rival) whyUnsure() string {
	const enough = 100
	if r.refusal != "" {
		return r.refusal
	}
	c := r.contests[0]
	switch {
	case r.witness != nil:
		return "a difference could not be confirmed"
	case r.doubt != "" || c.obstacle != "":
		return cmp.Or(c.obstacle, r.doubt)
	case c.visits == 0:
		return "it cannot be called again from its own body"
	case r.agreed == 0:
		return "no input ran it to an end"
	case c.varier.Unfilled() != "":
		return "no value was found for " + c.varier.Unfilled()
	case r.Old == nil:
		return ""
	case len(c.outcomes) < 2:
		return "every input had the same outcome"
	case len(r.goals) == 0 || slices.ContainsFunc(r.goals, func(mark int) bool { return r.reached[mark] == 0 }):
		return "they did not run every changed line"
	case !c.exhausted && slices.ContainsFunc(r.goals, func(mark int) bool { return r.reached[mark] < enough }):
		return "too few of them ran the changed lines"
	case r.Function.Complexity > r.Old.Function.Complexity: // marks do not see the arms of ?: and &&
		return "it has more branches than before, and some may not have run"
	case hasOtherEffects(r.Document, r.versions()):
		return "it may have effects that are not compared"
	}
	return ""
}
