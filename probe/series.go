package probe

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"time"

	"gutcheck/internal/source"
	"gutcheck/internal/text"
	"gutcheck/internal/trial"
)

// The fast path: one test, rerun by itself under several mutants. It can prove, and never accuses.

const (
	quickTest        = 100 * time.Millisecond
	slowTest         = time.Second
	screenedTests    = 12
	screeningTime    = 3 * time.Second
	seriesLimitFloor = 2 * time.Second
)

// signature is in a failure's text only if a wrong value got there, which no flaky test can fake.
var signature = regexp.MustCompile(`987,?654,?321|gutcheck-wrong`)

// rerun is one series to run. A screening runs each value once, and finds reds for another series to repeat.
type rerun struct {
	target  *target
	witness *witness
	values  []source.Value
	rounds  int // 0 for a screening
}

// gutInSeries tries each target's most promising tests, then screens some more, repeating every red found.
func (x *experiment) gutInSeries(ctx context.Context, targets []*target) error {
	const mostRounds = 5 // where reds keep failing to repeat, whole files are the quicker way
	for range mostRounds {
		var reruns []rerun
		for _, t := range filter(targets, func(t *target) bool { return len(t.open()) > 0 }) {
			if repeats := x.repeatsFor(t); len(repeats) > 0 {
				reruns = append(reruns, repeats...)
			} else if t.seriesRounds < 2 {
				reruns = append(reruns, x.firstTries(t, t.seriesRounds > 0)...)
				t.seriesRounds++
			}
		}
		if len(reruns) == 0 {
			return nil
		}
		if err := x.runSeries(ctx, reruns); err != nil {
			return err
		}
	}
	return nil
}

func (x *experiment) canRerun(w *witness) bool {
	ok := w.unit.project.abilities().Rerun != nil
	return ok && !x.options.Isolate && w.usable() && !w.shared && !w.repeatsSetUp && !w.noSeries
}

// repeatsFor picks, for each open value, the cheapest test whose red has not been repeated yet.
func (x *experiment) repeatsFor(t *target) []rerun {
	var reruns []rerun
	for _, value := range t.open() {
		leads := t.where(func(w *witness) bool { return x.canRerun(w) && t.tellingRed(w, value) && !w.under[value].doubted })
		if len(leads) > 0 {
			cheapest := slices.MinFunc(leads, func(a, b *witness) int { return cmp.Compare(a.Duration, b.Duration) })
			reruns = append(reruns, rerun{t, cheapest, []source.Value{value}, redsNeeded(cheapest, 1)})
		}
	}
	return reruns
}

func (x *experiment) firstTries(t *target, screening bool) []rerun {
	open := t.open()
	untried := t.where(func(w *witness) bool {
		return x.canRerun(w) && !w.indifferent && slices.ContainsFunc(open, func(value source.Value) bool { return w.under[value] == nil })
	})
	slices.SortStableFunc(untried, func(a, b *witness) int { return cmp.Or(a.promise()-b.promise(), cmp.Compare(a.Duration, b.Duration)) })
	var reruns []rerun
	var cost time.Duration
	for i, w := range untried {
		switch cost += w.Duration; {
		case screening && i < screenedTests && (i == 0 || cost < screeningTime):
			reruns = append(reruns, rerun{t, w, open, 0})
		case !screening && i == 0 && w.seen.Kind == trial.Number && len(open) > 1 && t.only == "":
			reruns = append(reruns, rerun{t, w, open, 1}) // both reds will most likely show their number
		case !screening && (i == 0 || (len(reruns) == 1 && opposes(w, untried[0]))):
			reruns = append(reruns, rerun{t, w, open, redsNeeded(w, len(open))})
		}
	}
	return reruns
}

// How likely a test is to catch a value, the likeliest first.
const (
	checksTheResult = iota
	passesThrough
	checksPresence
	unpromising
	hopeless
)

func (w *witness) promise() int {
	switch {
	case w.indifferent:
		return hopeless
	case w.onErrorPath() || w.stance.shape != "" || w.stance.assertsNothing:
		return unpromising
	case w.stance.presenceOnly:
		return checksPresence
	case w.stance.checksResult:
		return checksTheResult
	}
	return passesThrough
}

// opposes reports whether two tests saw different booleans, so that each may catch what the other cannot.
func opposes(a, b *witness) bool {
	return a.seen.Kind == trial.Boolean && len(a.seen.Calls) > 0 && len(b.seen.Calls) > 0 && a.seen.Calls[0].Result != b.seen.Calls[0].Result
}

// redsNeeded is how often a value must fail a test, so that one that fails at random does not pass for a catch.
// Where reruns are slow it is the least that a proof takes.
func redsNeeded(w *witness, values int) int {
	const reds, leastReds = 4, 2
	switch {
	case w.Duration > slowTest:
		return max(1, leastReds/values)
	case w.Duration > quickTest:
		return reds / values
	}
	return reds
}

func (r rerun) mutants() []trial.Mutant {
	var control trial.Mutant
	mutants := []trial.Mutant{control}
	// Two controls come first, or a test that passes every other time would seem to catch everything.
	for range max(r.rounds, 1) {
		for _, value := range r.values {
			if r.rounds > 0 {
				mutants = append(mutants, control)
			}
			mutants = append(mutants, r.target.mutantFor(value, r.witness))
		}
	}
	return mutants
}

// mutantFor builds the value from what one test saw, or from what any did.
func (t *target) mutantFor(value source.Value, preferred *witness) trial.Mutant {
	mutant := trial.Mutant{Guard: t.guard, Value: value, Small: t.attempt(value).small}
	for _, w := range append([]*witness{preferred}, t.witnesses...) {
		if w == nil || len(w.seen.Sample) == 0 {
			continue
		}
		if w.seen.Present || mutant.Sample == nil {
			mutant.Sample = w.seen.Sample
		}
		if w.seen.Present {
			break
		}
	}
	return mutant
}

func (x *experiment) runSeries(ctx context.Context, reruns []rerun) error {
	for _, p := range x.projects {
		own := filter(reruns, func(r rerun) bool { return r.witness.unit.project == p })
		if len(own) == 0 {
			continue
		}
		x.progress("rerunning %s with wrong values", text.Count(len(own), "test"))
		series := make([]trial.Rerun, len(own))
		for i, r := range own {
			series[i] = trial.Rerun{Test: r.witness.ID, Mutants: r.mutants(), Limit: seriesLimitFloor + 10*r.witness.Duration}
		}
		outcomes, err := x.jail.Rerun(ctx, p.session, series)
		if x.lostFolder(ctx, p, err) {
			err = x.repair(ctx)
		}
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			return err
		}
		outcomes = append(outcomes, make([][]trial.Outcome, max(0, len(own)-len(outcomes)))...)
		for i, r := range own {
			r.note(series[i].Mutants, outcomes[i])
		}
	}
	return nil
}

// note records a series. A red is a catch only if every control passed and it came each time.
func (r rerun) note(mutants []trial.Mutant, outcomes []trial.Outcome) {
	t, w := r.target, r.witness
	for _, value := range r.values {
		if seen := w.under[value]; seen != nil && r.rounds > 0 {
			seen.doubted = true
		}
	}
	byValue, reds := map[source.Value][]trial.Outcome{}, 0
	for i, outcome := range outcomes[:min(len(outcomes), len(mutants))] {
		t.discountRunaway(&outcome)
		if mutants[i].Guard == 0 && outcome.Status != trial.Passed {
			w.noSeries = true
			return
		}
		if _, hit := outcome.Hits[t.guard]; hit && outcome.Status.Red() {
			reds++
		}
		byValue[mutants[i].Value] = append(byValue[mutants[i].Value], outcome)
	}
	w.noSeries = w.noSeries || len(outcomes) < 2
	for _, value := range r.values {
		if runs := byValue[value]; len(runs) > 0 {
			r.noteValue(value, runs, reds >= 2)
		}
	}
}

func (r rerun) noteValue(value source.Value, runs []trial.Outcome, twoReds bool) {
	t, w := r.target, r.witness
	isRed := func(o trial.Outcome) bool { _, hit := o.Hits[t.guard]; return hit && o.Status.Red() }
	hit, gutted := runs[0].Hits[t.guard]
	seen := &observation{status: runs[0].Status, message: runs[0].Message, gutted: gutted, standIn: hit.StandIn}
	enough := len(runs) >= redsNeeded(w, len(r.values)) || signature.MatchString(seen.message)
	seen.caught = r.rounds > 0 && twoReds && enough && every(runs, isRed)
	if slices.ContainsFunc(runs, isRed) && !every(runs, isRed) {
		w.noSeries = true
	}
	earlier := w.under[value]
	if earlier != nil && !seen.caught {
		return
	}
	w.under[value] = seen
	t.noteValue(value, hit)
	if seen.status == trial.TimedOut {
		t.noteTimeOut(value)
	}
}

func (t *target) noteValue(value source.Value, hit trial.Hit) {
	if attempt := t.attempt(value); attempt.text == "" || (attempt.standIn && hit.Wrong != "" && !hit.StandIn) {
		attempt.text, attempt.standIn = hit.Wrong, hit.StandIn
	}
}

// noteTimeOut starts a value again with a small number, once, since a huge one can hang a sound test.
func (t *target) noteTimeOut(value source.Value) {
	attempt := t.attempt(value)
	attempt.timedOut = true
	mayHoldNumber := !t.any(func(w *witness) bool { return w.seen.Kind == trial.Boolean || w.seen.Kind == trial.Text })
	if attempt.small || t.only != "" || t.Function.Returns != source.ReturnsValue || !mayHoldNumber || t.caught(value) {
		return
	}
	attempt.small, attempt.text, t.seriesRounds = true, "", 0
	clear(attempt.ran)
	for _, w := range t.witnesses {
		delete(w.under, value)
	}
}
